"""`sync --environments`, and what the site makes of what it stores."""

import html
import shutil

import pytest

from gpu_files import SITE, below, environment, library, package, torch
from pooldocs.pool.inventory import load_inventory
from pooldocs.run.rehearsal import Rehearsal
from support import OWN_MOUNTS, OWN_PATH, host, inventory_of, pool_of
from syncing import LONG, TRUE, drift

HOSTS = {"old": host("Tesla T4"), "new": host("NVIDIA H100 80GB HBM3")}


def flash(targets="sm_80 sm_90", version="2.8.3", **others):
    code = {"flash_attn_2_cuda": targets, **others}
    return package("flash-attn", version, {f"{name}.so": library(each) for name, each in code.items()})


def lab(site, *installed, packages=("torch==2.8.0+cu126",), **others):
    shutil.rmtree(site.folder / "env", ignore_errors=True)
    environments = {"ours": {"venv": f"{site.folder}/env", "packages": packages}, **others}
    return site.write(
        environment("env", *installed) | {"inventory.yml": inventory_of(HOSTS, environments=environments)}
    )


def compared(site):
    before = site.read("inventory.yml")
    result = site.pooldocs("sync", "--environments")
    assert site.read("inventory.yml") == before
    return result.exit_code, result.output


def written(site):
    """Afterwards the environment is gone, as in CI."""
    result = site.pooldocs("sync", "--environments", "--write")
    assert result.exit_code == 0, result.output
    assert "is unchanged" in site.pooldocs("sync", "--environments", "--write").output
    assert compared(site)[0] == 0
    shutil.rmtree(site.folder / "env")
    return load_inventory(site.folder).pools[0].environments[0]


def test_the_catalogs_build_is_no_drift(site):
    status, output = compared(lab(site, torch()))
    assert (status, "No drift" in output, "filled in by --write" in output) == (0, True, True)
    assert (written(site).python_version, site.codes()) == ("3.11", [])


def test_the_same_version_built_for_other_cards_is_drift_and_an_error(site):
    status, output = compared(lab(site, torch(targets="sm_80 sm_90")))
    assert (status, "has sm_80 sm_90, and was taken to have sm_50" in output, "[no-kernel]" in output) == (
        1,
        True,
        True,
    )
    written(site)
    assert site.codes() == ["no-kernel"]


def test_plain_sync_reads_them_too(site):
    site.write(environment("env", torch(targets="sm_90")))
    site.write({"inventory.yml": TRUE.replace("/shared/envs/pytorch", str(site.folder / "env"))})
    assert drift(site, LONG)[0].startswith("environment pytorch: torch 2.8.0+cu126 has sm_90")


@pytest.mark.parametrize(
    ("now", "words"),
    [
        ([flash("sm_90")], "flash_attn_2_cuda.so of flash-attn 2.8.3 has sm_90, and had sm_80 sm_90"),
        ([flash(version="2.9")], "flash-attn went from 2.8.3 to 2.9"),
        ([], "flash-attn 2.8.3 is gone"),
        ([flash(), package("cupy", "14", {"cub.so": library("sm_90")})], "cupy 14 is new"),
    ],
)
def test_what_differs_from_the_stored_code_is_drift(site, now, words):
    written(lab(site, torch(), flash()))
    status, output = compared(site.write(environment("env", torch(), *now)))
    assert (status, words in output) == (1, True), output
    written(site)


def test_a_listed_package_is_fenced_and_moves_with_its_pin(site):
    plain = {"python": "/envs/plain/bin/python", "torch": "2.8.0+cu126"}
    lab(site, torch(), flash(), packages=["torch==2.8.0+cu126", "Flash_Attn==2.7.0"], plain=plain)
    assert written(site).packages == ("torch==2.8.0+cu126", "Flash_Attn==2.8.3")
    assert site.write({"docs/index.md": "{{ fence_for(pool.environments.ours) }}"}).codes() == []
    assert "Capability >= 8.0" in html.unescape(site.markdown())


def test_without_another_environment_that_is_no_kernel(site):
    assert compared(lab(site, torch(), flash(), packages=["torch==2.8.0+cu126", "flash-attn"]))[0] == 1
    written(site)
    (finding,) = site.open().findings
    assert (finding.code, finding.message) == ("no-kernel", "flash-attn 2.8.3 has no code for Tesla T4 (7.5) on old.")


def test_an_environment_without_a_framework_is_judged_too(site):
    written(lab(site, package("cupy", "14", {"cub.so": library("sm_80 compute_90")}), packages=["cupy==14"]))
    assert "no-kernel" in site.with_series(site.read("inventory.yml")).codes()


NVIDIAS = {
    "nvidia-cufft": {"libcufft.so.12": library("sm_75")},
    "nvidia-cusparselt-cu12": {"libcusparseLt.so.0": library("sm_80")},
    "vision": {"vision.libs/libnvjpeg.a1b2.so.13": library("sm_90")},
}


def test_one_library_or_a_dependency_is_a_caveat_on_that_cards_pages(site):
    installed = [package(name, "1", files) for name, files in NVIDIAS.items()]
    installed += torch(libtorch_cuda_linalg="sm_80 sm_90"), flash()
    written(lab(site, *installed, packages=["torch==2.8.0+cu126", *NVIDIAS]))
    site.with_series(site.read("inventory.yml"))
    findings = [finding for finding in site.open().findings if finding.file == "inventory.yml"]
    assert {finding.code for finding in findings} == {"caveat"}
    assert not any("H100" in finding.message or "cufft" in finding.message for finding in findings)
    assert all(name in str(findings) for name in ("libtorch_cuda_linalg.so", "flash_attn_2_cuda.so"))
    for page in ("pool.md", "gpu-job.md"):
        text = html.unescape(site.markdown(page))
        for name in ("libtorch_cuda_linalg.so", "libcusparseLt.so.0", "flash_attn_2_cuda.so", "libnvjpeg"):
            assert text.count(name) == 1, (page, name)


def test_a_damaged_library_is_unknown_and_never_a_no(site):
    cut = flash("sm_90", other="sm_75")
    cut["other.so"] = cut["other.so"][:500]
    lab(site, torch(), cut, packages=["torch==2.8.0+cu126", "flash-attn"])
    assert "other.so:1: warning [damaged-library]" in compared(site)[1]
    written(site)
    assert set(site.codes()) == {"unknown-build", "caveat"}


def test_what_was_read_does_not_outlive_its_pin(site):
    written(lab(site, torch(targets="sm_90")))
    assert site.replace("inventory.yml", "torch==2.8.0+cu126", "torch==2.7.1+cu126").codes() == ["stale-installed"]


def test_odd_names_stay_text(site):
    written(lab(site, torch(), {"a: b/<xmp>{{ x }}\n#\x07.so": library("sm_90")}))
    page = site.with_series(site.read("inventory.yml")).markdown("pool.md")
    assert ("<xmp>" in page, "<xmp>{{ x }}?#?.so" in html.unescape(page)) == (False, True)


def test_a_missing_framework_and_a_missing_environment_are_told_apart(site):
    status, output = compared(lab(site, flash(), absent={"venv": "/no/such", "torch": "2.8.0"}))
    assert (status, "[not-installed]" in output, "/no/such is not on this machine" in output) == (1, True, True)


def test_conda_by_its_name_and_an_image(site, monkeypatch):
    site.write(below(f"envs/t/{SITE}", torch("2.7.1+cu126")) | {"envs/t/conda-meta/history": ""})
    site.write(below(f"image/opt/conda/{SITE}", torch("2.6.0+cu126")))
    monkeypatch.setenv("CONDA_ENVS_PATH", str(site.folder / "envs"))
    others = {"named": {"conda": "t", "torch": "2.8.0+cu126"}, "image": {"image": f"{site.folder}/image"}}
    written(lab(site, torch(), **others))
    assert [env.torch for env in load_inventory(site.folder).pools[0].environments][1:] == [
        "2.7.1+cu126",
        "2.6.0+cu126",
    ]


@pytest.mark.daemons
def test_through_the_real_lmod(site, stage):
    """In the sandbox, which has one. The module is already loaded there, and another Python is on the PATH."""
    environments = {name: {"modules": [f"{name}/1"], "torch": "2.8.0+cu126"} for name in ("PyTorch", "Gone")}
    site.write(below(f"torch/{SITE}", torch(targets="sm_90")))
    site.write({"modules/PyTorch/1.lua": f'prepend_path("PYTHONPATH", "/opt/pooldocs/lab/torch/{SITE}")'})
    site.write({"inventory.yml": inventory_of(HOSTS, environments=environments)})
    script = f"""
        cp /opt/pooldocs/lab/inventory.yml .
        source /etc/profile.d/lmod.sh
        module use /opt/pooldocs/lab/modules
        module load PyTorch/1
        {OWN_PATH} /envs/0/bin/python -m pooldocs sync --environments --write
    """
    rehearsal = Rehearsal(stage, pool_of({}), mounts=OWN_MOUNTS | {"lab": site.folder})
    rehearsal.bare = True
    with rehearsal:
        output = rehearsal.call(script)
    assert "environment PyTorch: torch 2.8.0+cu126 has sm_90, and was" in output
    assert "Environment Gone was not compared: `module load` fails here" in output
