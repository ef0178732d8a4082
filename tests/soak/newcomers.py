"""The whole series for three typical sites, for `make soak`."""

import pytest

from pooldocs.run import take_walks
from pooldocs.run.rehearsal import Rehearsal
from pooldocs.run.rehearsal.environment_sources import EnvironmentSources
from pooldocs.run.rehearsal.obstacles import why_not_rehearsed
from support import SITES

STAND_INS = EnvironmentSources(only_stand_ins=True)
MOST_KIB_AT_HOME = 1024


@pytest.mark.parametrize("name", ["centre", "containers", "small"])
def test_the_series_builds_and_rehearses(site, stage, name):
    site.with_packaged_series((SITES / f"{name}.yml").read_text())
    built = site.run("mkdocs", "build", "--strict")
    assert built.returncode == 0, built.stdout
    assert site.rehearse_at_length("--once") == ""


def test_with_a_work_area_the_home_folder_stays_nearly_empty(site, stage):
    """The stand-ins for wheels are tiny, so the folders that would cache real downloads must not exist at all."""
    walks = site.with_packaged_series((SITES / "centre.yml").read_text()).open().walks
    first_walks = {walk.page: walk for walk in reversed(walks) if walk.runnable}
    assert len(first_walks) >= 8
    for walk in first_walks.values():
        assert why_not_rehearsed(walk, STAND_INS) == ""
        with Rehearsal(stage, walk.pool, [walk], sources=STAND_INS) as pool:
            pool.scope = "steps"
            (result,) = take_walks([walk], pool, 1)
            assert result.outcome == "passed", result.finding
            size, *names = pool.on(pool.login, "cd; du -sk | cut -f1; find . -mindepth 1").splitlines()
        caches = [name for name in names if name.startswith(("./.cache/", "./.local/lib", "./.conda/pkgs"))]
        visible = [name for name in names if not name.startswith("./.")]
        assert (int(size) < MOST_KIB_AT_HOME, caches, visible) == (True, [], []), walk.page
