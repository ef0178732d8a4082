import zipfile

import pytest

from support import host, inventory_of

VERSION = "__version__ = '2.17.0+cu134'\ncuda: Optional[str] = '13.4'\nraise SystemExit('imported')\n"
LIBRARY = b"\x7fELF sm_52\0" + b"\0" * (8 * 2**20 - 30) + b"ipc_hsm_75 sm_90a sm_120 compute_120\0more"
FILES = {"torch/version.py": VERSION, "torch/lib/libtorch_python.so": LIBRARY}
READ = "torch: 2.17.0+cu134\ncuda: 13.4\narchitectures: sm_75 sm_90a sm_120 compute_120\npython_version: 3.12\n"


def test_the_table_gives_reasons_and_last_releases(site):
    lines = [" ".join(line.split()) for line in site.pooldocs("wheels", "--all").output.splitlines()]
    assert "* 2.8.0+cu126 yes yes yes" in lines
    assert "2.8.0+cu128 ^ no no yes 1,2: has no code for capability 6.1" in lines
    assert (
        "1 NVIDIA GeForce GTX 1080 (capability 6.1, driver 560.35.03): support for it ends with 2.14.1+cu126" in lines
    )


def test_an_unknown_pool_is_misuse(site):
    result = site.pooldocs("wheels", "--pool", "lba")
    assert (result.exit_code, "`lab`" in result.output) == (2, True)


def test_inspecting_a_wheel_needs_no_inventory(site):
    with zipfile.ZipFile(site.folder / "torch-2.17.0-cp312-cp312-linux.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, content in FILES.items():
            wheel.writestr(name, content)
    (site.folder / "inventory.yml").unlink()
    assert site.pooldocs("wheels", "--inspect", "torch-2.17.0-cp312-cp312-linux.whl").output == READ


@pytest.mark.parametrize("path", ["env", "env/bin/python", "env/lib/python3.12/site-packages/torch"])
def test_inspecting_an_environment(site, path):
    site.write({f"env/lib/python3.12/site-packages/{name}": content for name, content in FILES.items()})
    (site.folder / "env/bin").mkdir()
    (site.folder / "env/bin/python").symlink_to("/usr/bin/python3")
    output = site.pooldocs("wheels", "--inspect", path).output
    assert output.startswith(READ)
    assert "GTX 1080 on gpu-a: no, it has no code for capability 6.1" in output


@pytest.mark.parametrize("path", ["docs", "missing", "cut.whl"])
def test_what_is_not_torch_is_a_finding(site, path):
    result = site.write({"cut.whl": b"PK\x03\x04"}).pooldocs("wheels", "--inspect", path)
    assert (result.exit_code, "[no-torch]" in result.output) == (1, True)


def test_another_framework(site):
    site.write({"inventory.yml": inventory_of({"n": host("Tesla K80", driver="470.256.02")}, [])})
    output = site.pooldocs("wheels", "--framework", "TensorFlow").output
    assert ("support for it ends with 2.14.1" in output, "tensorflow==2.14.1 (newest)" in output) == (True, True)


def test_the_recommendation_comes_first_and_the_catalog_only_when_asked(site):
    lines = site.pooldocs("wheels").output.splitlines()
    assert lines[0] == "Builds that run on every GPU: 2.8.0+cu126 (pinned in the inventory), 2.14.1+cu126 (newest)."
    assert len(lines) < 20


@pytest.mark.parametrize(
    "hosts",
    [{"a": host("T4"), "b": host("Future 9000")}, {"a": host("T4"), "b": host("L4", driver=None)}, {"b": host("X")}],
)
def test_it_does_not_claim_every_card_while_one_is_unjudged(site, hosts):
    output = site.write({"inventory.yml": inventory_of(hosts)}).pooldocs("wheels").output
    assert ("every GPU" in output, "on b." in output.splitlines()[1]) == (False, True)


@pytest.mark.parametrize(
    "hosts",
    [
        {},
        {"a": host("T4", driver=None)},
        {"a": host("X"), "b": host("L4", driver=None)},
        {"a": host({"name": "T4", "exclude": "broken"})},
    ],
)
def test_it_recommends_nothing_when_no_gpu_could_be_judged(site, hosts):
    output = site.write({"inventory.yml": inventory_of(hosts)}).pooldocs("wheels").output
    assert output.splitlines()[0] == "No build can be recommended."


@pytest.mark.parametrize(("driver", "is_too_old"), [("570.86.15", True), ("580.95.05", False)])
def test_it_says_why_the_newest_build_for_a_gpu_is_not_the_one_to_take(site, driver, is_too_old):
    site.write({"inventory.yml": inventory_of({"a": host({"name": "NVIDIA L40S"}, driver=driver)}, [])})
    (line,) = (line for line in site.pooldocs("wheels").output.splitlines() if "the newest build for it is" in line)
    assert ("which needs driver 580" in line) == is_too_old
