import json

import pytest

FORMATS = {
    "pipe.md": ("| Partition | Time limit |\n|:--|--:|\n| `quick` | 90 min |\n| `work` | 7 days |\n", 4),
    "bare.md": ("Partition | Time limit\n--- | ---\nquick | 90 min\n**work** (default) | 7 days\n", 4),
    "note.md": ("!!! note\n\n    | Queue | Max walltime |\n    |-|-|\n    | [work](a.md) | 7 days |\n", 5),
    "sideways.md": ("| Partition | quick | work |\n|---|---|---|\n| Time limit | 90 min | 7 days |\n", 3),
    "html.md": (
        "<table>\n<tr><th>Partition<th>Time limit\n<tr><td colspan=2>CPU</td></tr>\n"
        "<tr><td><code>work</code></td>\n<td>7&nbsp;days</td></tr></table>\n",
        5,
    ),
    "myst.md": ("```{list-table}\n:header-rows: 1\n\n* - Partition\n  - Time limit\n* - `work`\n  - 7 days\n```\n", 7),
    "list.rst": (
        ".. list-table:: T\n\n   * - Partition\n     - Time\n       limit\n   * - ``work``\n     - 7 days\n",
        7,
    ),
    "csv.rst": ('.. csv-table::\n   :header: "Partition", "Time limit"\n   :widths: 1, 2\n\n   work, "7 days"\n', 5),
    "grid.rst": (
        "+-----------+--------+\n| Partition | Time   |\n|           | limit  |\n+===========+========+\n"
        "| ``work``  | 7 days |\n+-----------+--------+\n",
        5,
    ),
    "simple.rst": (
        "========= =====\nPartition Time limit\n========= =====\nquick     90 min\nwork      7 days\n========= =====\n",
        5,
    ),
    "grep.md": ("```\n$ sinfo | grep work\nwork*  up 7-00:00:00  2  idle wren[01-02]\n```\n", 3),
    "sinfo.rst": (
        "::\n\n   PARTITION AVAIL  TIMELIMIT  NODES  STATE NODELIST\n   work* up 7-00:00:00 2 idle wren[01-02]\n",
        4,
    ),
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_is_read(found, name):
    text, line = FORMATS[name]
    assert (
        found(text, name)
        == found(f"\ufeff{text}".replace("\n", "\r\n").encode(), name)
        == [(line, "wrong-row", "work")]
    )
    assert found(text.replace("7 days", "2 days").replace("7&", "2&").replace("7-", "2-"), name) == []


def table(key, name, heading, cell):
    return f"| {key} | {heading} |\n|---|---|\n| {name} | {cell} |\n"


@pytest.mark.parametrize(
    ("key", "name", "heading", "right", "wrong"),
    [
        (
            "Partition",
            "work",
            "Max time",
            "2 days;48h;2-00:00:00;2-0;48:00;47:59:59;2d;48;2880 min",
            "3 days;24h;1-00:00;unlimited",
        ),
        ("Partition", "quick", "Time limit", "1.5 hours;1h30m;1 hour 30 minutes;01:30:00", "1 week;2 hrs"),
        ("Partition", "work", "Wall time (hours)", "48", "2;72"),
        ("Partition", "work", "Default / max time", "1 / 48 hrs;30min - 2d", "1 / 96 hrs"),
        ("QOS", "week", "MaxWall", "7 days;1 week;168:00:00", "14 days"),
        ("QOS", "week", "Max GPUs per job", "2", "4"),
        ("Partition", "quick", "Max nodes", "4", "8"),
        ("Partition", "work", "Number of nodes", "20", "24"),
        ("Partition", "work", "RAM/node (GB)", "256;251;240;128 or 256", "128;512"),
        ("Partition", "accel", "GPUs per node", "4;8;4 or 8;4 x A100", "2;2 x A100"),
        ("Partition", "accel", "Total GPUs", "32", "24"),
        ("Nodes", "wren[01-20]", "Memory", "256 GB;251 GiB;257000 MB;256G;5 TB;16 x 16 GB", "192 GB;1 TB"),
        ("Nodes", "wren01 to wren20", "Cores", "64;2 x 32;32 (64 threads);1,280", "48;2 x 20"),
        ("Hosts", "wren01-20", "Count", "20", "16"),
        ("Name", "kite[1\u20114]", "GPUs", "4;16;4\xd7 A100;A100 (4);gpu:a100:4;A100 80GB x4", "2;8x A100;4 x L40S"),
        ("Node", "kite1", "Memory", "512 GB;80 GB", "256 GB"),
        ("Node", "kite1", "GPU memory", "80 GB;320 GB;4 x 80 GB", "40 GB;512 GB"),
        ("GPU", "NVIDIA L40S", "VRAM", "48 GB;45 GiB", "24 GB"),
        ("GPU model", "A100", "Count", "16;4", "12"),
    ],
)
def test_figures_are_read_as_people_write_them(found, key, name, heading, right, wrong):
    def codes(cell):
        return [code for _, code, _ in found(table(key, name, heading, cell))]

    assert [cell for cell in right.split(";") if codes(cell)] == []
    assert [cell for cell in wrong.split(";") if codes(cell) != ["wrong-row"]] == []


@pytest.mark.parametrize(
    "text",
    [
        table("Partition", "work", "Default time", "1 hour"),
        table("Partition", "work", "Max time", "see the QOS, 3 days at most"),
        table("Partition", "work", "Max nodes", "8"),  # the inventory knows no such limit
        table("Partition", "accel", "Max GPUs per user", "8"),
        table("Partition", "work", "Cores", "500"),
        table("Partition", "work", "Number of nodes", "1-4"),
        table("Partition", "work", "Memory per core", "4 GB"),
        table("Partition", "work", "Quota", "1 TB") + "| vault | 2 TB |\n",
        table("QOS", "normal", "Time limit", "3 days"),
        table("Job type", "work", "Time limit", "3 days"),
        table("Nodes", "wren01", "CPUs", "2"),
        table("Nodes", "wren01", "CPU", "2 x AMD EPYC 9354"),
        table("Nodes", "wren01", "Local disk", "900 GB"),
        table("Nodes", "login1", "Memory", "64 GB"),
        table("GPU", "A100", "CUDA cores", "6912"),
        table("GPU", "A100", "# GPUs", "2"),  # as in a benchmark
        table("GPU", "A100 MIG 1g.10gb", "Memory", "10 GB"),
        table("Partition", "accel", "Number of nodes", "4") + "| accel | 2 |\n",
        table("Partition", "accel", "Number of nodes", "4") + "| | 2 |\n",
        table("Partition", "work", "GPUs", "all except L40S"),
        table("Partition", "work", "Time limit", "3 days")
        + "| a1 | 1 |\n| b1 | 1 |\n| c1 | 1 |\n",  # another cluster's
        "| Cluster | Partition | Time limit |\n|-|-|-|\n| Heron | work | 2 days |\n"
        "| Crane | work | 1 day |\n| | old | 1 |\n",
        "| Partition | Wall time | Speed-up |\n|---|---|---|\n| work | 3 hours | 1.0 |\n",
        "Jobs in `work` may run for 7 days.\n",
        "```\nJOBID PARTITION TIMELIMIT NODELIST\n    1 work      1:00:00   wren01\n```\n",
        "```\nPARTITION AVAIL TIMELIMIT NODES STATE NODELIST\nbatch up infinite 2 idle node[1-2]\n```\n",
        "```\nPARTITION AVAIL TIMELIMIT NODES STATE NODELIST\nwork up 2-00:00:00 2 idle wren[01-02]\n"
        "acc up 1-00:00:00 1 mix kite1\n```\n",
    ],
)
def test_it_is_quiet_where_it_cannot_be_sure(found, text):
    assert found(text) == []


def test_an_unclear_column_is_judged_if_another_row_confirms_its_meaning(found):
    assert found(table("Partition", "work", "Nodes", "24") + "| accel | 6 |\n") == [(3, "wrong-row", "work")]


@pytest.mark.parametrize(
    ("host", "gres", "is_wrong"),
    [
        ("wren01", "ssd:1", False),
        ("wren01", "lscratch:nvme:8,mps:10", False),
        ("kite1", "gpu:a100:4(S:0-1),ssd:1", False),
        ("kite1", "gpu:a100:2(S:0),ssd:4", True),
        ("kite1", "shard:a100:4(S:0,1),gpu:2", True),
    ],
)
def test_other_resources_are_not_counted_as_gpus(found, host, gres, is_wrong):
    assert found(f"```\nNODELIST GRES\n{host} {gres}\n```\n") == [(3, "wrong-row", host)] * is_wrong


def test_a_list_of_a_clusters_properties_is_about_its_gpus_only_where_it_says_so(found):
    page = (
        "| Details | Heron |\n|-|-|\n| GPU type | A100 |\n| CPU cores per node | 64 |\n| Total memory | 8 TiB |\n"
        "| Memory per node | 256 GB |\n| GPUs per node | 4 |\n| GPU memory | 80 GB |\n"
    )
    assert found(page) == []
    assert [line for line, _, _ in found(page.replace("| 4 |", "| 2 |").replace("80 GB", "40 GB"))] == [7, 8]


def test_a_host_with_a_hyphen_between_numbers_is_no_range(docs, found):
    docs.replace("inventory.yml", "own1:", "c6-[7-8]:")
    assert found(table("Nodes", "c6-7, c6-8", "Memory", "64 GB")) == []
    assert found(table("Nodes", "c6-7, c6-8", "Memory", "16 GB")) == [(3, "wrong-row", "c6-7, c6-8")]
    assert found("```\nPARTITION NODELIST\nowners c6-7,c6-8\n```\n") == []


def test_a_column_of_our_partitions_has_no_others(found):
    rows = "| `wrok` | 1 |\n| `<group>` | 1 |\n| `lab_labname` | 1 |\n| Others | 1 |\n"
    assert found(table("Partition", "`work`", "Priority", "1") + rows) == [(4, "stale-partition", "wrok")]


@pytest.mark.parametrize(
    ("text", "is_a_gpu"),
    [
        ("On a GPU, run `qcrun H20.inp` or `cat ~/runs/T4/log`.", False),
        ("The tree is in K80.nex.", False),
        ("The GPU job is run_k80.sh.", True),
        ("GPUs of the RTX 3000 series, and the RTX 4000 family.", False),
        ("We have H20/T4 GPUs.", True),
    ],
)
def test_a_file_or_a_generation_is_no_gpu_model(found, text, is_a_gpu):
    assert {code for _, code, _ in found(text)} == ({"stale-model"} if is_a_gpu else set())


def test_a_row_is_right_if_any_pool_agrees(docs, found):
    other = "  egret: {scheduler: slurm, partitions: {work: {max_time: 7 days}}, hosts: {}}\n"
    docs.write({"inventory.yml": docs.read("inventory.yml") + other})
    assert found(table("Partition", "work", "Time limit", "7 days")) == []
    assert found(table("Partition", "work", "Time limit", "5 days")) == [(3, "wrong-row", "work")]


def test_another_pools_gpu_model_does_not_excuse_a_row_of_our_hosts(docs, found):
    other = "  egret: {scheduler: slurm, hosts: {e1: {gpus: [{name: NVIDIA L40S}]}}}\n"
    docs.write({"inventory.yml": docs.read("inventory.yml") + other})
    assert found("| Name | GPU | CPUs |\n|---|---|---|\n| lark1 | L40S | 32 |\n") == [(3, "wrong-row", "lark1")]


def test_a_board_with_two_chips_may_count_as_one_gpu(docs, found):
    docs.replace("inventory.yml", "name: NVIDIA L40S,", "name: AMD Instinct MI250X, memory: 64 GiB,")
    page = "| Node | GPUs | GPU memory |\n|---|---|---|\n| lark1 | 4 | 128 GB |\n| lark2 | 6 | 64 GB |\n"
    assert found(page) == [(4, "wrong-row", "lark2")]


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("storage-partition", {}),
        ("not-a-partition", {}),
        ("partitions-as-verb", {}),
        ("placeholder-partition", {}),
        ("card-in-file-name", {}),
        ("card-family", {}),
        ("other-service-card", {}),
        (
            "hardware-table",
            {5: ["no wren[21-32]", "has 20.", "has 256 GiB."], 6: ["`8 x A100`, but the inventory has 4."]},
        ),
        ("limit-in-text", {5: ["has 2 days."], 6: ["has 1 hour."]}),
        ("pasted-sinfo", {6: ["has 2 days.", "no crow[01-40]"], 7: ["partition `legacy`"]}),
    ],
)
def test_the_cases(site, case, expected):
    answer = json.loads(site.with_case(f"docs/{case}").pooldocs("check", ".", "--format", "json").stdout)
    assert [each["line"] for each in answer["findings"]] == list(expected)
    for each in answer["findings"]:
        assert [words for words in expected[each["line"]] if words not in each["message"]] == []


def test_sinfos_time_limit_is_not_held_to_a_qos(docs, found):
    docs.replace("inventory.yml", "accel: {max_time: 1-00:00:00, max_gpus: 4, qos: [normal]}", "accel: {qos: [week]}")
    listing = "```\nPARTITION AVAIL TIMELIMIT NODES STATE NODELIST\n{} up infinite 1 idle {}\n```\n"
    assert found(listing.format("accel", "kite1")) == []
    assert found(listing.format("work", "wren01")) != []


def test_pasted_output_gives_each_fault_once_and_ends_at_the_next_prompt(found):
    rows = [f"{name} up 7-00:00:00 2 {state} wren[01-02]" for name in ("work", "old") for state in ("idle", "mix")]
    text = "\n".join(["```", "PARTITION AVAIL TIMELIMIT NODES STATE NODELIST", *rows, "login1:$  sinfo -s", "```", ""])
    assert found(text) == [(3, "wrong-row", "work"), (5, "stale-partition", "old")]


SMALL_SIZES = "| GPU | Memory |\n|-|-|\n| A100 | 12 GB |\n"


@pytest.mark.parametrize(
    ("above", "is_compared"),
    [
        ("## Benchmarks", False),
        ("## Job sizes\n\nStart from these.", False),
        ("Requirements\n------------", False),
        ("## Hardware requirements", False),
        ("## What AlphaFold needs", False),
        ("## Hardware\n\nOur nodes have two kinds of GPU. We measured this for one protein:", False),
        ("# Llama\n\n**Memory usage**", False),
        ("## GPUs", True),
        ("## Benchmarks\n\nThey are slow.\n\n## GPUs", True),
        ("## Benchmarks\n\nThe benchmarks ran on the following nodes:", True),
        ("## Requirements\n\nThe model takes 30 GB. These GPUs are available:", True),
        ("## GPUs\n\nSee the benchmarks too. The sizes are:", True),
        ("## GPUs\n\nChoose the one that suits your needs:", True),
    ],
)
def test_the_title_above_a_table_says_whether_it_describes_the_cluster(found, above, is_compared):
    assert [code for _, code, _ in found(f"{above}\n\n{SMALL_SIZES}")] == ["wrong-row"] * is_compared


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.rst",
            ".. list-table:: TITLE\n   :header-rows: 1\n\n   * - GPU\n     - Memory\n   * - A100\n     - 12 GB\n",
        ),
        ("a.rst", "TITLE:\n\n==== ======\nGPU  Memory\n==== ======\nA100 12 GB\n==== ======\n"),
        ("a.md", "<table>\n<caption>TITLE</caption>\n<tr><th>GPU<th>Memory\n<tr><td>A100<td>12 GB\n</table>\n"),
    ],
)
def test_a_caption_is_such_a_title(found, name, text):
    assert [len(found(text.replace("TITLE", title), name)) for title in ("Benchmarks", "GPUs")] == [0, 1]


def test_limits_and_quotas_are_compared_under_any_title(found):
    tables = "| Partition | Max time |\n|-|-|\n| work | 9 days |\n\n| Area | Quota |\n|-|-|\n| home | 5 GB |\n"
    assert [subject for _, _, subject in found(f"## Requirements\n\n{tables}")] == ["work", "home"]
