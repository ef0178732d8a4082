import os

import pytest

from pooldocs.base.files import write_atomically
from pooldocs.base.findings import BadInput


def test_a_link_and_its_files_mode_are_kept(tmp_path):
    (tmp_path / "real").touch(0o640)
    (tmp_path / "link").symlink_to("real")
    write_atomically(tmp_path / "link", b"new")
    assert ((tmp_path / "real").read_bytes(), (tmp_path / "real").stat().st_mode & 0o777) == (b"new", 0o640)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "real"]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with (tmp_path / "pipe").open("r+b", buffering=0) as pipe:
        write_atomically(tmp_path / "pipe", b"new")
        assert ((tmp_path / "pipe").is_fifo(), pipe.read(3)) == (True, b"new")


def test_a_failed_write_names_the_cause(tmp_path):
    with pytest.raises(BadInput, match="Is a directory"):
        write_atomically(tmp_path, b"new")
