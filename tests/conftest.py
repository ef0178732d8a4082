import gc

import pytest
from hypothesis import HealthCheck, settings

from pooldocs.base.memory import collect_garbage_rarely
from pooldocs.run.rehearsal import prepare_base_system
from previewing import Preview
from support import LAB, SiteFolder

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Keep the garbage collector from searching thousands of collected tests again and again."""
    gc.freeze()
    collect_garbage_rarely()


@pytest.fixture
def site(tmp_path):
    """A site with a small HTCondor pool and an empty home page."""
    config = "site_name: Lab\nplugins: [pooldocs]\n"
    return SiteFolder(tmp_path / "lab").write({"inventory.yml": LAB, "mkdocs.yml": config, "docs/index.md": ""})


@pytest.fixture(scope="session")
def preview_of(tmp_path_factory):
    return lambda site: Preview(site, tmp_path_factory.mktemp("preview"))


@pytest.fixture(scope="session")
def stage():
    """Where the sandbox cannot start, the tests that need it fail. They are never skipped."""
    return prepare_base_system()
