import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pooldocs.base.findings import BadInput
from pooldocs.inventory import Sharing, parse_inventory
from pooldocs.schedulers.htcondor.collector import fetch_slots
from pooldocs.sync import read_output, sources
from pooldocs.sync.labels import candidates
from support import SHARED, needs_samples

CAPTURED = {path.name: path.read_text() for path in Path(__file__).with_name("captured").iterdir()}
LONG, JSON = CAPTURED["condor-25.14-status-busy.long"], CAPTURED["condor-25.14-status-busy.json"]
NODES = CAPTURED["slurm-22.05-scontrol-show-nodes.txt"]
ONE, TWO = "GPU-1a2b3c4d-1111-4aaa-8bbb-000000001080", "GPU-9c0d1e2f-3333-4aaa-8bbb-000000002400"
CSV = f"""\
name, uuid, memory.total [MiB], driver_version
NVIDIA GeForce GTX 1080, {ONE}, 8192 MiB, 560.35.03
NVIDIA TITAN RTX, {TWO}, 24220 MiB, 560.35.03
"""
LIST = f"GPU 0: NVIDIA GeForce GTX 1080 (UUID: {ONE})\nGPU 1: NVIDIA TITAN RTX (UUID: {TWO})\n"
XML = f"""\
<?xml version="1.0" ?>
<!DOCTYPE nvidia_smi_log SYSTEM "nvsmi_device_v12.dtd">
<nvidia_smi_log>
  <driver_version>560.35.03</driver_version>
  <attached_gpus>1</attached_gpus>
  <gpu id="0"><product_name>NVIDIA TITAN RTX</product_name><uuid>{TWO}</uuid>
    <bar1_memory_usage><total>256 MiB</total></bar1_memory_usage>
    <fb_memory_usage><total>24220 MiB</total></fb_memory_usage></gpu>
</nvidia_smi_log>
"""
GOOD = {name: text for name, text in CAPTURED.items() if "compact" not in name} | {"csv": CSV, "list": LIST, "xml": XML}


def hosts(text):
    return read_output(text, "out.txt").hosts


def refusal(text):
    with pytest.raises(BadInput) as caught:
        hosts(text)
    return caught.value.findings[0]


@pytest.mark.parametrize("name", [name for name in GOOD if "status" in name])
def test_a_busy_pool_has_the_cards_of_an_idle_one(name):
    seen = {h.name: (h.driver, h.sharing, [(c.name, c.memory, c.uuid) for c in h.cards]) for h in hosts(GOOD[name])}
    titan_x = "NVIDIA TITAN X (Pascal)", 12288, "GPU-5e6f7a8b-2222-4aaa-8bbb-00000000717a"
    assert seen == {
        "cpu-c.pool.test": (None, None, []),
        "gpu-a.pool.test": ("560.35.03", Sharing("divide", 2), [("NVIDIA GeForce GTX 1080", 8192, ONE), titan_x]),
        "gpu-b.pool.test": ("570.133.07", Sharing("divide", 2), [("NVIDIA TITAN RTX", 24576, TWO)]),
    }


def slot(name, ids, total, *more):
    lines = [f'AssignedGPUs = "{ids}"', 'Machine = "old"', f'Name = "{name}@old"', f"TotalGPUs = {total}", *more]
    return "\n".join([*lines, 'CUDADeviceName = "Tesla T4"', "CUDACapability = 7.5"]) + "\n\n"


WHOLE = "CUDAGlobalMemoryMb = 15360"


@pytest.mark.parametrize(
    ("text", "count", "sharing", "partial"),
    [
        (slot("s1", "CUDA0", 2, WHOLE) + slot("s2", "CUDA1", 2, WHOLE), 2, Sharing(), False),
        (slot("s1", "CUDA0", 2, WHOLE) + slot("s2", "CUDA0", 2, WHOLE), 1, Sharing("repeat", 2), False),
        (slot("s1", "CUDA0,CUDA0", 2, "CUDAGlobalMemoryMb = 7680"), 1, Sharing("divide", 2), False),
        (slot("s1", "CUDA0", 1, WHOLE) + slot("s2", "CUDA0", 1, WHOLE, "BackfillSlot = true"), 1, Sharing(), False),
        (slot("s1", "CUDA0", 2, WHOLE) + slot("s1_1", "CUDA1", 2, WHOLE, "DynamicSlot = true"), 2, Sharing(), False),
        (slot("s1", "CUDA0", 1, WHOLE) * 2, 1, Sharing(), False),
        (slot("s1", "CUDA0,CUDA0,CUDA1", 3, WHOLE), 2, None, False),
        (slot("s1", "CUDA0", 2, WHOLE), 1, None, True),
        (slot("s1", "CUDA0", 1, WHOLE, 'OfflineGPUs = "CUDA1"'), 1, Sharing(), True),
    ],
    ids=["static", "repeat", "divide", "backfill", "dynamic", "twice", "uneven", "slot missing", "offline"],
)
def test_slots_with_flat_attributes(text, count, sharing, partial):
    (host,) = hosts(text)
    assert [(card.name, card.memory, card.capability) for card in host.cards] == [("Tesla T4", 15360, 7.5)] * count
    assert (host.sharing, host.partial) == (sharing, partial)


def test_the_collector_is_asked_for_named_attributes_only():
    ads, asked = [{key.lower(): value for key, value in ad.items()} for ad in json.loads(JSON)], []

    def query(constraint, attributes):
        asked.append(attributes)
        return [{name.lower(): ad[name.lower()] for name in attributes if name.lower() in ad} for ad in ads]

    assert hosts(json.dumps(fetch_slots(query))) == hosts(JSON)
    assert [len(attributes) for attributes in asked] == [14, 4]


@pytest.mark.parametrize(
    "text",
    [
        f"driver_version, memory.total [MiB], index, uuid, name\n560.35.03, 8192, 0, {ONE}, NVIDIA GeForce GTX 1080\n"
        f"560.35.03, 24220, 1, {TWO}, NVIDIA TITAN RTX\n",
        CSV.replace(", ", ";"),
        "Cards of gpu-a\n\n" + CSV.replace("name, uuid", "Name, UUID") + ",,,\n",
        CSV + CSV.partition("\n")[2],
        CSV.replace("memory.total [MiB], driver_version", "Memory Total (MiB), Driver Version"),
        CSV + "WARNING: infoROM is corrupted at gpu 0000:02:00.0\n",
        "$ nvidia-smi --query-gpu=name,uuid,memory.total,driver_version --format=csv,noheader\n"
        + CSV.partition("\n")[2],
    ],
    ids=["order and no units", "semicolons", "title", "loop", "words", "warning", "no header"],
)
def test_forms_of_csv(text):
    (host,) = hosts(text)
    cards = [(card.name, card.memory, card.uuid) for card in host.cards]
    assert (host.driver, cards) == (
        "560.35.03",
        [("NVIDIA GeForce GTX 1080", 8192, ONE), ("NVIDIA TITAN RTX", 24220, TWO)],
    )


@pytest.mark.parametrize("name", GOOD)
@pytest.mark.parametrize("prompt", ["$ ", "me@gpu-a:~$ ", "[root@gpu-a ~]# ", "(base) me@gpu-a:~/my-site$ ", "gpu-a% "])
def test_a_pasted_prompt_changes_nothing(name, prompt):
    assert hosts(f"{prompt}command --query-gpu=name,uuid\n{GOOD[name].rstrip()}\n{prompt}") == hosts(GOOD[name])


@pytest.mark.parametrize(
    ("gres", "labels"),
    [
        ("gpu:a100:2(S:2,7),shard:a100:8(S:0),mps:100", ["a100", "a100"]),
        ("gpu:2", [None, None]),
        ("gpu:k80:1,gpu:1080:no_consume:1,gpufoo:3", ["k80", "1080"]),
        ("(null)", []),
    ],
)
def test_gres(gres, labels):
    assert [card.gres for card in hosts(NODES.replace("gpu:k80:2", gres))[-1].cards] == labels


@pytest.mark.parametrize("name", GOOD)
def test_colours_and_no_break_spaces_change_nothing(name):
    copied = "".join(f"\x1b[32m{line}\x1b[0m\n" for line in GOOD[name].replace(" ", "\xa0").splitlines())
    assert hosts(copied) == hosts(GOOD[name])


def test_both_forms_of_scontrol_agree_whatever_a_comment_says():
    one_line = CAPTURED["slurm-22.05-scontrol-show-nodes-oneliner.txt"].replace("\n", " Comment=was Gres=gpu:9\n")
    assert hosts(one_line) == hosts(NODES)
    assert (hosts(NODES)[-1].partitions, hosts(NODES)[-1].cpus, hosts(NODES)[-1].memory) == (("gpu", "K80q"), 4, 8000)


@pytest.mark.parametrize(
    ("label", "model"),
    [
        ("gtx1080", "NVIDIA GeForce GTX 1080"),
        ("2080ti", "NVIDIA GeForce RTX 2080 Ti"),
        ("rtx8000", "Quadro RTX 8000"),
        ("nvidia_a100-sxm4-80gb", "NVIDIA A100-SXM4-80GB"),
        ("a30_1g.6gb", "NVIDIA A30 MIG 1g.6gb"),
        *((label, None) for label in ("a100", "a100_80gb", "v100", "rtx6000", "pascal", "32gb", "tesla", "1g.5gb")),
    ],
)
def test_a_label_names_a_model_only_where_one_fits(label, model):
    assert (candidates(label)[0] if len(candidates(label)) == 1 else None) == model


BOMB = '<!DOCTYPE a [<!ENTITY a "aa">' + "".join(
    f'<!ENTITY {b} "&{a};&{a};">' for a, b in zip("abc", "bcd", strict=True)
)


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (" \n", "no-hosts", "empty"),
        ("$ condor_status -long\n$ \n", "no-hosts", "empty"),
        ("[\n]\n", "no-hosts", "no ad"),
        ('ClusterId = 3\nMyType = "Job"\n', "no-hosts", "condor_status -long"),
        ("Error: communication error\nCEDAR:6001:Failed to connect\n", "saved-error", "communication error"),
        ("bash: nvidia-smi: command not found\n", "saved-error", "not found"),
        ("Failed to initialize NVML: Driver/library version mismatch\n", "saved-error", "mismatch"),
        ("NVIDIA-SMI has failed because it couldn't communicate with the driver.\n", "saved-error", "has failed"),
        (LIST + "Unable to determine the device handle for gpu 0000:02:00.0: Unknown Error\n", "saved-error", "handle"),
        ("Error: cuInit returned 803\nDetectedGPUs=0\n", "saved-error", "cuInit"),
        ("slurm_load_node error: Unable to contact slurm controller\n", "saved-error", "controller"),
        (CAPTURED["condor-25.14-status-gpus-compact-idle.txt"], "wrong-output", "condor_status -long"),
        (CSV.partition("\n")[2], "wrong-output", "without its header"),
        ("memory.total [MiB], driver_version\n8192 MiB, 560.35.03\n", "wrong-output", "names no card"),
        ("NodeName=a CPUs=4 Gres=gpu:2\n", "wrong-output", "slurm.conf"),
        ("Dear all,\n", "wrong-output", "not recognised"),
        (CSV.partition("\n")[0] + "\n", "truncated", "no card"),
        (CSV[:-5], "truncated", "inside a value"),
        (CSV.replace("24220 MiB", "lots"), "bad-output", "'lots'"),
        (NODES + "NodeNa", "truncated", "inside a name"),
        (CSV + CSV, "bad-output", "second output"),
        (LIST + LIST, "bad-output", "several outputs"),
        (LONG.replace('Machine = "cpu-c', 'Machine = "$(x) c'), "bad-output", "host's name"),
        (LONG.replace("MY.Cpus > 0 && ", "\n&& ", 1), "bad-output", "long lines"),
        (f"{BOMB}]>\n<nvidia_smi_log>&d;</nvidia_smi_log>", "bad-output", "entities"),
        (XML.replace("TITAN", "&d;"), "bad-output", "damaged"),
        ('[{"Machine": ' + "[" * 100_000, "truncated", "JSON"),
        (NODES.replace("gpu:k80:2", "gpu:k80:999999999999"), "limit", "64 cards"),
        ("name\n" + "Tesla T4\n" * 65, "limit", "64 cards"),
        ("name\n" + "Tesla T4\n" * 500_000, "limit", "4 MiB"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_output_is_refused_with_its_cause(text, code, words):
    finding = refusal(text)
    assert (finding.code, words in finding.explanation) == (code, True), finding


@pytest.mark.parametrize("file", ["out.txt", "-"])
def test_the_size_limit(site, monkeypatch, file):
    monkeypatch.setattr(sources, "MAX_OUTPUT", len(LONG) - 1)
    result = site.write({"out.txt": LONG}).pooldocs("sync", file, stdin=LONG)
    assert (result.exit_code, "[limit]" in result.output) == (1, True)


@pytest.mark.parametrize("name", GOOD)
def test_output_that_is_cut_is_refused_or_tells_nothing_false(name):
    """A cut between two hosts or rows leaves no trace, and only leaves some out."""
    text, accepted = GOOD[name], 0
    whole = {host.name: host for host in hosts(text)}
    cuts = range(1, len(text), 1 + len(text) // 300)
    for cut in cuts:
        try:
            seen = hosts(text[:cut])
        except BadInput:
            continue
        accepted += 1
        for host in seen:
            real = whole[host.name]
            if host.name:
                assert host == real, text[:cut][-200:]
            elif "discovery" in name:
                told = [(card.name, card.memory) for card in host.cards if card.name]
                assert told in ([], [(card.name, card.memory) for card in real.cards]), text[:cut]
            else:
                assert host.cards == real.cards[: len(host.cards)], text[:cut]
                assert f"{real.driver}.".startswith(f"{host.driver}."), text[:cut]
    assert accepted < len(cuts) / 5


PIECES = [
    '"',
    "[",
    "]",
    "{",
    "=",
    ",",
    ":",
    "\n",
    "\n\n",
    "<",
    "&",
    "\\",
    "9" * 5000,
    "²",
    "(",
    " MIG ",
    "null",
    "1e999",
    "-1",
]


@pytest.mark.parametrize("name", [name for name in GOOD if "idle" not in name])
@settings(max_examples=80)
@given(st.data())
def test_damaged_output_gives_a_value_or_a_finding(name, data):
    text = GOOD[name]
    spots = [found.start() for found in re.finditer(r"(?i)gpu|gres|total|machine\"? ?[=:]|memory|name", text)]
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.sampled_from(spots)) + data.draw(st.integers(0, 30))
        piece = data.draw(st.sampled_from(PIECES) | st.text(st.characters(exclude_categories=["Cs"]), max_size=3))
        text = text[:at] + piece + text[at + data.draw(st.integers(0, 12)) :]
    try:
        assert hosts(text)
    except BadInput as problem:
        assert problem.findings[0].fix


A100, H100 = "NVIDIA A100-SXM4-40GB", "NVIDIA H100 80GB HBM3 MIG "
PUBLIC = {
    "condor-discovery-flat-mig-9.1.txt": [f"{A100} MIG 1g.5gb"] * 7,
    "condor-discovery-flat-mixed-v100-titanrtx.txt": ["Tesla V100-PCIE-16GB", "NVIDIA TITAN RTX"],
    "condor-discovery-nested-8xa100-mig.txt": [f"{A100} MIG 3g.20gb"] * 2 + [A100] * 7,
    "slurm-scontrol-nodes-rtx8000-20.11.txt": ["Quadro RTX 8000"] * 16,
    "smi-L-h100-mig.txt": [H100 + profile for profile in ("3g.40gb", "2g.20gb", "1g.10gb", "1g.10gb")],
    "smi-csv-allfields-h100-mig.csv": "run `nvidia-smi -L",
    "smi-csv-allfields-l40s.csv": ["NVIDIA L40S"],
    "smi-table-rtx2080s-610.txt": "Run `nvidia-smi --query-gpu",
    "smi-xml-a100-sxm4-v12.xml": "run `nvidia-smi -L",
    "smi-xml-gtx-1070-ti.xml": ["NVIDIA GeForce GTX 1070 Ti"],
    "smi-xml-gtx-1660-ti.xml": ["Graphics Device"],
    "smi-xml-rtx-3080-v13.xml": ["NVIDIA GeForce RTX 3080"],
    "smi-xml-tesla-t4.xml": ["Tesla T4"],
}


@needs_samples
@pytest.mark.parametrize(("name", "expected"), PUBLIC.items())
def test_other_peoples_output(site, name, expected):
    (site.folder / "inventory.yml").unlink()
    arguments = "sync", str(SHARED / "samples/public" / name), *(() if "slurm" in name else ("--host", "node"))
    result = site.pooldocs(*arguments, "--write")
    if isinstance(expected, str):
        assert (result.exit_code, expected in result.output) == (1, True)
        assert not (site.folder / "inventory.yml").exists()
    else:
        assert [card.name for card in parse_inventory(site.read("inventory.yml")).pools[0].cards] == expected
        assert site.pooldocs(*arguments).exit_code == 0
