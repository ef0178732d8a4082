"""A build skips the checks that passed before, and never one whose outcome may have changed."""

import pytest

from pooldocs.base import passed
from pooldocs.check import tutorials
from support import host, inventory_of

JOB = "#!/bin/bash\n#SBATCH --partition=gpu\n#SBATCH --gres=gpu:t4:1\nmodule load gcc/13\nnvidia-smi\n"


@pytest.fixture
def lab(site, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    hosts = {"n1": host({"name": "T4", "gres": "t4"}, partitions=["gpu"])}
    files = {
        "inventory.yml": inventory_of(hosts, [], scheduler="slurm", version="24.05.1", module_list="modules.txt"),
        "modules.txt": "# system: lmod\ngcc/13\n",
        "snippets/job.sbatch": JOB,
        "docs/index.md": '# Job\n\n{{ save("job.sbatch") }}\n',
        "docs/plain.md": "# Plain\n\nAsk for an NVIDIA T4.\n",
    }
    assert site.write(files).codes() == []
    return site


@pytest.fixture
def checked(monkeypatch):
    contexts, check = [], tutorials.check_examples
    monkeypatch.setattr(tutorials, "check_examples", lambda *given: contexts.append(given) or check(*given))
    return contexts


def test_steps_that_passed_are_checked_again_only_by_another_pooldocs(lab, checked, monkeypatch):
    assert (lab.codes(), len(checked)) == ([], 0)
    monkeypatch.setattr(passed, "_program", list)
    assert (lab.codes(), len(checked)) == ([], 1)


@pytest.mark.parametrize(
    ("file", "old", "new", "codes"),
    [
        ("snippets/job.sbatch", "t4:1", "t4:9", {"no-match"}),
        ("inventory.yml", '"gpu"', '"other"', {"no-match"}),
        ("inventory.yml", '"t4"', '"l4"', {"no-match"}),
        ("modules.txt", "gcc/13", "gcc/14", {"stale-module"}),
        ("docs/plain.md", "T4", "K80", {"stale-model"}),
    ],
)
def test_a_change_is_found_in_this_build_and_the_next(lab, file, old, new, codes):
    lab.replace(file, old, new)
    assert codes <= set(lab.codes())
    assert codes <= set(lab.codes())


def test_a_cache_that_is_damaged_or_cannot_be_written_changes_nothing(lab, checked, tmp_path):
    file = tmp_path / "cache/pooldocs/passed-checks"
    file.write_bytes(b"\xff\0 damaged")
    assert (lab.codes(), len(checked)) == ([], 1)
    file.unlink()
    file.mkdir()
    assert (lab.codes(), len(checked)) == ([], 2)
