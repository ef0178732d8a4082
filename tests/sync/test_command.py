from datetime import date
from pathlib import Path

import pytest
import yaml

from pooldocs.base.findings import BadInput
from pooldocs.inventory import load_inventory
from pooldocs.sync import Draft, draft
from support import LAB, SiteFolder

CAPTURED = Path(__file__).with_name("captured")
LONG = (CAPTURED / "condor-25.14-status-idle.long").read_text()
NODES = (CAPTURED / "slurm-22.05-scontrol-show-nodes.txt").read_text()
GTX, RTX = "GPU-1a2b3c4d-1111-4aaa-8bbb-000000001080", "GPU-9c0d1e2f-3333-4aaa-8bbb-000000002400"
OTHER = "GPU-77777777-3333-4aaa-8bbb-000000002400"
TRUE = f"""\
# Our lab.
format: 1
pools:
  lab:
    scheduler: htcondor
    version: 25.14.1
    updated: 2020-01-01
    divide: 2   # halves
    environments:
      pytorch: {{python: /shared/envs/pytorch/bin/python, torch: 2.8.0+cu126}}
    hosts:
      gpu-a:
        cpus: 8
        memory: 33 GiB
        driver: 560.35.03  # since May
        gpus:
          # By the window.
          - {{name: GeForce GTX 1080, uuid: {GTX}}}
          - name: TITAN X (Pascal)
            uuid: GPU-5e6f7a8b-2222-4aaa-8bbb-00000000717a
            exclude: drives the console
      GPU-B:
        cpus: 8
        memory: 32 GiB
        Driver: 570.133.07
        gpus: [{{name: NVIDIA TITAN RTX, memory: 24220 MiB, uuid: {RTX}}}]
      cpu-c: {{cpus: 8, memory: 32 GiB}}
"""
TODAY = TRUE.replace("2020-01-01", str(date.today()))
EMPTY = "format: 1\npools:\n  lab:\n    scheduler: htcondor\n    hosts: {}  # none yet\n"


def drift(site, output, *arguments):
    """The differences. Nothing is written, and the status tells whether there are any."""
    before = site.read("inventory.yml")
    result = site.pooldocs("sync", "-", *arguments, stdin=output)
    lines = [line.strip() for line in result.output.splitlines() if line.startswith("  ")]
    found = [line for line in lines if ": " in line and not line.startswith("Builds")]
    assert (result.exit_code, site.read("inventory.yml")) == (int(bool(found)), before), result.output
    return found


def write(site, output, *arguments):
    """The pool afterwards. A second run changes nothing and finds no drift."""
    result = site.pooldocs("sync", "-", "--write", *arguments, stdin=output)
    assert result.exit_code == 0, result.output
    again = site.pooldocs("sync", "-", "--write", *arguments, stdin=output)
    assert "is unchanged" in again.output and "difference" not in again.output, again.output
    return load_inventory(site.folder).pools[0]


def with_hosts(site, hosts, scheduler="htcondor"):
    text = f"format: 1\npools:\n  lab:\n    scheduler: {scheduler}\n    hosts:\n"
    return site.write({"inventory.yml": text + "".join(f"      {line}\n" for line in hosts)})


def smi(*rows, columns="name, driver_version"):
    return "".join(f"{row}\n" for row in (columns, *rows))


def test_other_spellings_of_one_fact_are_not_drift(site):
    assert drift(site.write({"inventory.yml": TRUE}), LONG) == []
    write(site, LONG)
    assert site.read("inventory.yml") == TODAY


@pytest.mark.parametrize(
    ("true", "stale", "difference"),
    [
        ("Driver: 570.133.07", "Driver: 550.10", "GPU-B: driver changed from 550.10 to 570.133.07"),
        ("divide: 2 ", "divide: 4 ", "pool lab: sharing changed from divide 4 to divide 2 on gpu-a and GPU-B"),
        ("version: 25.14.1", "version: 24.0.1", "pool lab: version changed from 24.0.1 to 25.14.1"),
        ("cpu-c: {cpus: 8", "cpu-c: {cpus: 4", "cpu-c: cpus changed from 4 to 8"),
        (RTX, OTHER, f"GPU-B: NVIDIA TITAN RTX replaced: {OTHER} is now {RTX}"),
        ("console\n", "console\n          - name: Tesla T4\n", "gpu-a: card gone: Tesla T4"),
    ],
)
def test_one_difference_is_reported_and_mended_alone(site, true, stale, difference):
    site.write({"inventory.yml": TRUE.replace(true, stale)})
    assert drift(site, LONG) == [difference]
    write(site, LONG)
    assert site.read("inventory.yml") == TODAY


def test_each_difference_names_its_pages(site):
    pages = {"docs/driver.md": "{{ pool.hosts['gpu-a'].driver }}", "docs/shares.md": "{{ pool.sharing }}"}
    site.write({"inventory.yml": TRUE.replace("560.35.03", "560.28.03").replace("divide: 2", "repeat: 2"), **pages})
    output = site.write({"docs/still.md": "{{ pool.name }}"}).pooldocs("sync", "-", stdin=LONG).output
    assert "to 560.35.03\n    would change docs/driver.md\n" in output
    assert "on gpu-a and GPU-B\n    would change docs/shares.md\n" in output


def test_a_new_card_that_the_pin_cannot_serve_is_written_and_pointed_out(site):
    output = smi("NVIDIA TITAN RTX, 580.65.06", "NVIDIA GeForce RTX 5090, 580.65.06")
    result = site.pooldocs("sync", "-", "--host", "gpu-b", "--write", stdin=output)
    assert (result.exit_code, "[no-kernel]" in result.output) == (0, True)
    assert "          - {name: NVIDIA TITAN RTX}\n          - {name: NVIDIA GeForce RTX 5090}\n" in site.read(
        "inventory.yml"
    )


@pytest.mark.parametrize("start", [None, EMPTY])
def test_a_first_write(site, start):
    site.write({"inventory.yml": start}) if start else (site.folder / "inventory.yml").unlink()
    pool = write(site, LONG)
    assert (pool.version, pool.updated, str(pool.sharing)) == ("25.14.1", date.today(), "divide 2")
    assert [(host.short_name, len(host.cards)) for host in pool.hosts] == [("cpu-c", 0), ("gpu-a", 2), ("gpu-b", 1)]
    assert site.read("inventory.yml").count("divide") == 1
    assert not start or "hosts:  # none yet\n" in site.read("inventory.yml")


def test_a_new_labs_site_is_filled_in_and_checks_clean(site):
    assert site.pooldocs("init", "new").exit_code == 0
    new = SiteFolder(site.folder / "new")
    comments = [line for line in new.read("inventory.yml").splitlines() if line.lstrip().startswith("#")]
    assert len(write(new, LONG).gpus) == 3
    assert [line for line in new.read("inventory.yml").splitlines() if line in comments] == comments
    assert new.pooldocs("check").exit_code == 0


def test_a_file_saved_on_windows_under_the_other_name_stays_so(site):
    (site.folder / "inventory.yml").unlink()
    saved = "\ufeff" + TRUE.replace("      cpu-c: {cpus: 8, memory: 32 GiB}\n", "").replace("\n", "\r\n")
    write(site.write({"inventory.yaml": saved.encode()}), LONG.replace("\n", "\r\n"))
    added = "      cpu-c:\r\n        cpus: 8\r\n        memory: 32768 MiB\r\n"
    assert (site.folder / "inventory.yaml").read_bytes().decode() == saved.replace(
        "2020-01-01", str(date.today())
    ) + added
    assert not (site.folder / "inventory.yml").exists()


def test_a_missing_host_is_mentioned_and_removed_only_on_request(site):
    site.write({"inventory.yml": TRUE + "      asleep: {gpus: [{name: Tesla T4}]}\n"})
    assert drift(site, LONG) == []
    assert "perhaps only switched off: asleep" in site.pooldocs("sync", "-", stdin=LONG).output
    assert "asleep" in write(site, LONG).hosts
    assert drift(site, LONG, "--remove-missing") == ["asleep: host gone"]
    write(site, LONG, "--remove-missing")
    assert site.read("inventory.yml") == TODAY


def test_a_missing_host_keeps_its_sharing(site):
    site.write({"inventory.yml": TRUE.replace("divide: 2", "repeat: 3") + "      asleep: {gpus: [{name: Tesla T4}]}\n"})
    assert [str(host.sharing) for host in write(site, LONG).gpu_hosts] == ["divide 2", "divide 2", "repeat 3"]


def test_an_excluded_card_may_be_hidden_from_the_scheduler(site):
    site.write({"inventory.yml": TRUE.replace("console\n", "console\n          - {name: Tesla T4, exclude: noisy}\n")})
    assert drift(site, LONG) == []


def test_a_card_that_moved_takes_its_exclusion_along(site):
    pool = write(with_hosts(site, [f"old: {{gpus: [{{name: TITAN RTX, uuid: {RTX}, exclude: noisy}}]}}"]), LONG)
    assert [(card.host, card.exclude) for card in pool.cards if card.uuid == RTX] == [("gpu-b", "noisy")]


def test_namesakes_in_two_domains_are_told_apart_by_their_cards(site):
    annex = LONG.replace("pool.test", "annex.test").replace("-8bbb-", "-9999-")
    pool = write(site.write({"inventory.yml": TRUE}), LONG + annex)
    uuids = [pool.hosts[name].cards[0].uuid for name in ("GPU-B", "gpu-b.annex.test")]
    assert (len(pool.hosts), uuids) == (6, [RTX, RTX.replace("-8bbb-", "-9999-")])


def test_a_uuid_that_two_hosts_report_is_written_once(site):
    pool = write(site.write({"inventory.yml": TRUE}), LONG + LONG.replace("gpu-b", "clone"))
    assert [pool.hosts[name].cards[0].uuid for name in ("GPU-B", "clone")] == [RTX, None]


def test_what_a_source_cannot_know_stays(site):
    site.write({"inventory.yml": TRUE})
    write(site, f"GPU 0: TITAN RTX (UUID: {RTX})\n", "--host", "gpu-b.pool.test")
    write(site, 'DetectedGPUs="GPU-9c0d1e2f"\n', "--host", "gpu-b")
    write(site, smi("TITAN X (Pascal), 1", columns="name, index"), "--host", "gpu-a")
    old = LONG.replace("NvidiaDriver", "Other").replace("12080", "13000")
    write(site, old)
    assert site.read("inventory.yml") == TODAY
    assert "gpu-b: the driver offers cuda 13.0" in site.pooldocs("sync", "-", stdin=old).output.lower()


@pytest.mark.parametrize("changed", ["k1", "k2", "k3"])
def test_an_edit_reaches_no_sibling(site, changed):
    hosts = ["k1: &k {driver: 470.10, cpus: 4, gpus: [{name: Tesla K80, gres: k80, count: 2}]}", "k2: *k"]
    with_hosts(site, [*hosts, "k3: {<<: *k, cpus: 8}"], "slurm")
    pool = write(site, smi("Tesla K80, 470.256.02"), "--host", changed)
    expected = {
        name: ("470.256.02", ["k80"]) if name == changed else ("470.10", ["k80"] * 2) for name in pool.hosts.by_name
    }
    assert {host.name: (host.driver, [card.gres for card in host.cards]) for host in pool.hosts} == expected
    assert [host.cpus for host in pool.hosts] == [4, 4, 8]
    assert "&k" in site.read("inventory.yml")


def test_some_cards_of_a_count_change(site):
    with_hosts(site, ["a: {gpus: [{name: RTX 3080, memory: 10 GiB, count: 3, exclude: loud}]}"])
    output = smi("RTX 3080, 10240", "RTX 3080, 12288", columns="name, memory.total [MiB]")
    assert [(card.memory, card.exclude) for card in write(site, output, "--host", "a").cards] == [
        (10240, "loud"),
        (12288, "loud"),
    ]


def test_text_stays_text(site):
    name = 'No: "x" #1 *y {z}'
    write(site, smi(f'"{name.replace(chr(34), chr(34) * 2)}", 535.10'), "--host", "010")
    assert yaml.safe_load(site.read("inventory.yml"))["pools"]["lab"]["hosts"]["010"] == {
        "driver": "535.10",
        "gpus": [{"name": name}],
    }


def test_mig_instances_replace_their_card_and_outlive_a_source_that_cannot_name_them(site):
    with_hosts(site, [f"a: {{gpus: [{{name: NVIDIA A30, uuid: {RTX}}}]}}"])
    listed = f"GPU 0: NVIDIA A30 (UUID: {RTX})\n  MIG 1g.6gb Device 0: (UUID: MIG{GTX[3:]})\n"
    expected = [("NVIDIA A30 MIG 1g.6gb", f"MIG{GTX[3:]}", 8.0)]
    assert [(c.name, c.uuid, c.capability) for c in write(site, listed, "--host", "a").cards] == expected
    pool = write(site, smi("NVIDIA A30, 580.65.06"), "--host", "a")
    assert [(c.name, c.uuid, c.capability) for c in pool.cards] == expected
    assert pool.hosts["a"].driver == "580.65.06"
    whole = smi("NVIDIA A30, Disabled", columns="name, mig.mode.current")
    assert [card.name for card in write(site, whole, "--host", "a").cards] == ["NVIDIA A30"]


def test_an_ambiguous_label_is_never_guessed(site):
    nodes = NODES.replace("gpu:k80:2", "gpu:a100:2")
    result = with_hosts(site, ["cpu1: {}"], "slurm").pooldocs("sync", "-", stdin=nodes)
    assert (result.exit_code, "On gpu3, run `nvidia-smi --query-gpu" in result.output) == (1, True)
    assert list(write(site, nodes).hosts.by_name) == ["cpu1", "gpu1", "gpu2"]
    assert site.pooldocs("sync", "-", stdin=nodes).exit_code == 1
    write(site, smi(*["NVIDIA A100-PCIE-40GB, 580.65.06"] * 2), "--host", "gpu3")
    assert [(c.name, c.gres) for c in write(site, nodes).hosts["gpu3"].cards] == [("NVIDIA A100-PCIE-40GB", "a100")] * 2
    assert drift(site, nodes) == []
    assert drift(site, nodes.replace("gpu,K80q", "gpu")) == ["gpu3: partitions changed from gpu, K80q to gpu"]


@pytest.mark.parametrize(
    ("installed", "pin"), [("2.8.0+cu126", None), ("2.8.0+cu128", "2.8.0+cu128"), ("2.99.0+cu140", "2.99.0+cu140")]
)
def test_the_installed_build_is_compared_with_the_pin(site, installed, pin):
    torch = "env/lib/python3.11/site-packages/torch"
    version = f"__version__ = '{installed}'\ncuda = '{installed[-3:-1]}.{installed[-1]}'\n"
    site.write(
        {f"{torch}/version.py": version, f"{torch}/lib/libtorch_python.so": b"sm_61 sm_75\0", "env/bin/python": ""}
    )
    site.write({"inventory.yml": TRUE.replace("/shared/envs/pytorch", str(site.folder / "env"))})
    expected = [f"environment pytorch: torch {pin} is installed, and the pin is 2.8.0+cu126"] if pin else []
    assert drift(site, LONG)[:1] == expected
    env = write(site, LONG).environments[0]
    assert env.torch == installed
    assert ("architectures: sm_61 sm_75" in site.read("inventory.yml")) == ("2.99" in installed)


@pytest.mark.parametrize(
    ("output", "arguments", "status", "words"),
    [
        (smi("Tesla T4, 580.65.06"), [], 2, "Add --host"),
        (smi("Tesla T4, 580.65.06"), ["--host", "a b"], 2, "letters, digits"),
        (smi("Tesla T4, 580.65.06"), ["--host", "a", "--remove-missing"], 2, "whole pool"),
        (LONG, ["--pool", "lap"], 2, "Did you mean `lab`"),
        (LONG, ["--host", "gpu-z"], 2, "no single host"),
        (NODES, [], 1, "[wrong-pool]"),
        (f"GPU 0: GTX 1080 (UUID: {GTX})\n", ["--host", "gpu-b"], 1, "[wrong-host]"),
        ('DetectedGPUs="GPU-12345678"\n', ["--host", "new"], 1, "[unnamed-card]"),
        (LONG[: len(LONG) // 2], ["--remove-missing"], 1, "[truncated]"),
        ("", ["--remove-missing"], 1, "empty"),
        (LONG.encode("utf-16"), [], 1, "UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_changes_no_file(site, output, arguments, status, words):
    result = site.pooldocs("sync", "-", "--write", *arguments, stdin=output)
    assert (result.exit_code, words in result.output, site.read("inventory.yml")) == (status, True, LAB), result.output


def test_host_picks_one_from_a_pool(site):
    pool = write(site.write({"inventory.yml": EMPTY}), LONG, "--host", "gpu-b")
    assert list(pool.hosts.by_name) == ["gpu-b.pool.test"]


def test_the_pool_is_the_first_that_fits(site):
    site.write({"inventory.yml": LAB + "  campus: {scheduler: slurm, hosts: {gpu1: {}}}\n"})
    write(site, NODES)
    write(site, smi("NVIDIA GeForce GTX 1080, 560.35.03"), "--host", "gpu1")
    assert site.read("inventory.yml").startswith(LAB)
    assert load_inventory(site.folder).pools["campus"].hosts["gpu1"].driver == "560.35.03"


@pytest.mark.parametrize("damage", ["  other: {scheduler: slurm, hosts: {}}\n", "]"])
def test_a_text_that_says_something_else_is_not_written(site, monkeypatch, damage):
    honest = draft.spliced
    monkeypatch.setattr(draft, "spliced", lambda *arguments: honest(*arguments) + damage)
    result = site.pooldocs("sync", "-", "--write", stdin=LONG)
    assert (result.exit_code, "[not-edited]" in result.output, site.read("inventory.yml")) == (1, True, LAB)


def test_an_edit_made_meanwhile_is_not_overwritten(site):
    edited = Draft.open(site.folder).edited([(("pools", "lab", "login"), "submit")])
    site.write({"inventory.yml": TRUE})
    with pytest.raises(BadInput, match="changed while sync ran"):
        edited.save()
    assert site.read("inventory.yml") == TRUE
