"""The home page, the pool page and the glossary, for labs of every shape; and Part 2's archive."""

import base64
import io
import re
import shutil
import tarfile

import markdown
import pytest
from bs4 import BeautifulSoup

from pooldocs.pages.publish import styling
from support import EXAMPLE, LAB, REPOSITORY, SITES, host, inventory_of

T4, K80 = "Tesla T4", "Tesla K80"
PAGES = ("index.md", "pool.md", "glossary.md", "status.md")


@pytest.fixture
def read(site):
    site.write({f"docs/{name}": (REPOSITORY / "docs" / name).read_bytes() for name in PAGES})
    shutil.copytree(REPOSITORY / "snippets/site", site.folder / "snippets/site")

    def page(inventory, name="pool.md"):
        text = site.write({"inventory.yml": inventory}).markdown(name)
        html = markdown.markdown(text, extensions=list(styling.EXTENSIONS), extension_configs=styling.EXTENSIONS)
        return BeautifulSoup(html, "html.parser")

    return page


def rows(page):
    return [[cell.get_text("; ", strip=True) for cell in row("td")] for row in page.select("tbody tr")]


def headings(page):
    return [heading.text for heading in page("h2")]


def test_the_example_lists_cards_hosts_drivers_and_reasons(read):
    page = read(EXAMPLE)
    assert ["NVIDIA TITAN RTX", "24 GiB", "12 GiB", "2", "7.5", "1", "pytorch"] in rows(page)
    assert ["k80-01 and k80-02", "K80q", "16", "128 GiB", f"2 × {K80}", "470.256.02"] in rows(page)  # noqa: RUF001
    kepler = page.select_one("#card-1-tesla-k80")
    assert "Environment current does not run: torch 2.14.1+cu130 has no code for capability 3.7" in kepler.text
    assert "Environment kepler runs" in kepler.text
    assert ["--gres=gpu:k80:1" in lines.text for lines in kepler.select(".pd-lines")] == [True]
    assert "Pool lab runs HTCondor 25.14.1. It has three workers, with three GPUs for jobs." in page.text


@pytest.mark.parametrize(
    ("inventory", "sections", "sentence"),
    [
        (inventory_of({}, pins=()), [], "It has no workers yet."),
        (inventory_of({"a": {}}, pins=()), ["How a job travels", "Workers"], "one worker, with no GPUs"),
        (inventory_of({"a": host(T4)}, pins=()), None, "No environment is listed"),
        (inventory_of({"a": host(T4, driver=None)}), None, "env0 (not confirmed)"),
        (inventory_of({"a": host(T4)}, repeat=3), None, "leave room for the others"),
        (inventory_of({"a": host({"name": T4, "gres": "t4"})}, scheduler="slurm"), None, "--gres=gpu:t4:1"),
    ],
    ids=["empty", "no GPU", "no environment", "no driver", "repeat", "Slurm"],
)
def test_every_lab_gets_pages_that_read(read, inventory, sections, sentence):
    page = read(inventory)
    usual = ["Which GPU can I use?", "Environments", "How a job travels", "Workers"]
    assert headings(page) == (usual if sections is None else sections)
    assert sentence in page.text
    for name in PAGES:
        assert not [odd for odd in ("{", "|", "None", "**") if odd in read(inventory, name).text], name


def test_a_centre_has_its_hosts_portal_and_storage(read):
    page = read((SITES / "centre.yml").read_text())
    assert ["scratch", "/scratch/$USER", "10 TB", "", "after 90 days"] in rows(page)
    assert ["home", "~", "2 GB", "yes", ""] in rows(page)
    assert page.find("a", href="https://ondemand.ridge.example")
    for fact in ("login.ridge.example", "dtn.ridge.example", "first type module load slurm", "use the NVIDIA L40."):
        assert fact in page.text


def test_a_pool_without_those_facts_says_nothing_of_them(read):
    assert not re.search("transfer|portal|files go|internet|first type", read(inventory_of({"a": host(T4)})).text)


def test_a_slurm_lab_is_not_taught_htcondor(read):
    inventory = inventory_of({"a": host(T4)}, scheduler="slurm")
    assert "HTCondor" not in read(inventory).text + read(inventory, "index.md").text
    assert "HTCondor" not in headings(read(inventory, "glossary.md"))


def test_an_excluded_card_is_listed_with_its_reason_and_never_offered(read):
    odd = {"name": 'A | <b>"card"</b> {: x }', "capability": "7.5", "exclude": "drives the *console*"}
    page = read(inventory_of({"a": host(T4, odd)}))
    assert [odd["name"], "a", odd["exclude"]] in rows(page)
    assert [cell.text for cell in page.select("[data-card]")] == [T4]
    assert odd["name"] in page.select_one(".pd-diagram .pd-excluded").text


def test_a_card_whose_hosts_differ_is_judged_for_each_and_filtered_by_its_most(read):
    hosts = {"new": host(T4, divide=2), "old": host({"name": T4, "memory": "15 GiB"}, driver="535.54.03")}
    hosts["new"]["gpus"][0]["memory"] = "15 GiB"
    page = read(inventory_of(hosts, pins=("2.14.1+cu130", "2.8.0+cu126")))
    assert "env0 runs on new:" in page.text
    assert "env0 does not run on old:" in page.text
    offered = page.select_one("[data-offered]")
    assert (offered.text, offered["data-offered"]) == ("7.5 GiB or 15 GiB", "15.0")
    assert [lines["data-gib"] for lines in page.select(".pd-enough")] == ["7.5", "15.0"]


@pytest.mark.parametrize("alike", [True, False])
def test_only_the_names_grow_with_the_pool_and_none_is_missing(read, alike):
    def page(count):
        return read(inventory_of({f"w{n}": host(T4, cpus=1 if alike else n + 1) for n in range(count)}))

    large = page(2000)
    assert "2,000 workers, with 2,000 GPUs" in large.text
    assert len(str(large)) < len(str(page(1000))) + 1000 * len("w1999, ") + 100
    assert len(set(re.findall(r"\bw\d+", large.get_text(" ")))) == 2000


SIZES = {"small": ("GTX 1080", "8119 MiB"), "medium": ("T4", "14917 MiB"), "large": ("TITAN RTX", "24 GiB")}
JOBS = {
    "htcondor": """\
        printf '%s\\n' executable=/bin/hostname transfer_executable=false output=out log=log >job
        echo LINES | base64 -d >>job
        condor_submit job -append 'rank = -TotalMemory' -queue 1 && condor_wait -wait 120 log && cat out
        """,
    "slurm": """\
        { echo '#!/bin/sh'; echo LINES | base64 -d; echo hostname; } | sbatch --wait --output=out && cat out
        """,
}


@pytest.mark.daemons
@pytest.mark.parametrize(("scheduler", "version"), [("htcondor", "25.14.1"), ("slurm", "24.11.4")])
def test_the_lines_for_a_size_get_a_card_with_that_much(site, read, stage, scheduler, version):
    hosts = {}
    for number, (size, (card, memory)) in enumerate(SIZES.items(), 1):
        name = f"n{number}-{size}"  # Slurm takes the first by name, and HTCondor here the one with the least RAM
        hosts[name] = host({"name": card, "memory": memory}, memory=f"{8 * number} GiB")
        if scheduler == "slurm":
            hosts[name]["partitions"] = ["gpu"]
    page = read(inventory_of(hosts, scheduler=scheduler, version=version))
    lines = {size["data-gib"]: size.select_one(".pd-lines").text for size in page.select(".pd-size")}
    assert list(lines) == ["7.9", "14.6", "24.0"]
    steps = ""
    for gib, unwanted in {"14.6": "small", "24.0": "small|medium"}.items():
        job = JOBS[scheduler].replace("LINES", base64.b64encode(lines[gib].encode()).decode())
        check = f"        grep -E 'medium|large' out | grep -vE '{unwanted}' && rm -f log\n"
        site.write({f"snippets/{gib}.sh": job.rstrip(" ") + check})
        steps += f'{{{{ run("{gib}.sh") }}}}\n'
    site.write({"docs/sized.md": f"---\nneeds: gpus\n---\n{steps}"})
    result = site.run("pooldocs", "test", "docs/sized.md")
    assert result.returncode == 0, result.stdout


def test_lines_for_a_size_never_admit_the_size_below(read):
    page = read(inventory_of({"a": host("GTX 1080 Ti", "TITAN X (Pascal)", "TITAN RTX")}))  # 11, 12 and 24 GiB
    assert "GlobalMemoryMb >= 11265" in page.select_one('.pd-size[data-gib="12.0"]').text


def archive_of(site, name):
    return next(content for path, content in site.open().publish().files.items() if path.endswith(f"{name}.tar.gz"))


def test_an_archive_holds_the_folders_that_its_files_need(site):
    site.write(
        {
            "docs/job.md": '{{ run("make.sh") }}\n\n{{ save("go.sh") }}\n',
            "snippets/make.sh": "mkdir -p work/log work/out/a unused ../up && cd work\n",
            "snippets/go.sh": "#!/bin/sh\nls /usr/bin/ ../up/ other/ > ./log/x 2> out/a/y\n",
        }
    )
    with tarfile.open(fileobj=io.BytesIO(archive_of(site, "job-lab"))) as archive:
        assert [member.name for member in archive if member.isdir()] == ["work/log", "work/out/a"]


@pytest.mark.daemons
def test_part_two_runs_as_it_is_once_unpacked(site, stage):
    inventory = LAB.partition("      gpu-a:")[0] + "      w: {driver: 560.35.03, gpus: [{name: Tesla T4}]}\n"
    packed = base64.b64encode(archive_of(site.with_series(inventory), "gpu-job-tesla-t4")).decode()
    site.write(
        {
            "docs/unpacked.md": '---\nneeds: gpus\n---\n{{ run("unpack.sh", expect=["[0, 0]: 128.0"]) }}\n',
            "snippets/unpack.sh": f"""\
                echo {packed} | base64 -d > all.tar.gz
                tar xf all.tar.gz
                cd gpu-job
                condor_submit gpu.submit
                condor_wait -wait 180 log/*.log
                cat log/*.out
                """,
        }
    )
    result = site.run("pooldocs", "test", "docs/unpacked.md")
    assert result.returncode == 0, result.stdout


def test_the_pool_page_gives_no_verdict_on_an_environment_without_a_framework(site):
    page = site.with_packaged_series((SITES / "centre.yml").read_text(), series=["pool"]).markdown("pool.md")
    assert ("Environment `rocm` **runs**" in page, "Environment `cuda` **" in page) == (True, False)
