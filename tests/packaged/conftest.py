import shutil

import pytest

from pooldocs import series
from support import REPOSITORY, SiteFolder, host, inventory_of


@pytest.fixture
def lab(tmp_path):
    """What `new` writes, with one card."""
    assert SiteFolder(tmp_path).pooldocs("new", "our lab").exit_code == 0
    inventory = inventory_of({"n1": host("Tesla T4")}).replace(
        '"pools"', '"vars": {"support": "help@x.example"}, "pools"'
    )
    return SiteFolder(tmp_path / "our lab").write({"inventory.yml": inventory})


@pytest.fixture
def package(tmp_path, monkeypatch):
    """The installed series, in this process. An edit of it is a new release."""
    root = tmp_path / "site-packages"
    for name in ("docs", "snippets", "records", ".github"):
        shutil.copytree(REPOSITORY / name, root / name)
    for name in ("mkdocs.yml", "inventory.yml"):
        shutil.copy(REPOSITORY / name, root)
    monkeypatch.setattr(series, "ROOT", root)
    monkeypatch.setattr(series.files, "ROOT", root)
    return SiteFolder(root)
