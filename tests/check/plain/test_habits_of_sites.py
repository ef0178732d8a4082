"""Ways of writing that public sites have, each in a text of our own."""

import json

import pytest

from support import SITES, host, inventory_of

STORAGE = """\
    storage:
      home: {path: "~", quota: 50 GB}
      scratch: {path: /scratch/$USER, quota: 10 TB, purge: 90 days}
    qos:"""
SINFO = "```\nPARTITION AVAIL TIMELIMIT NODES STATE NODELIST\n{}\n```\n"


def script(*lines):
    return "\n".join(["```", "#!/bin/bash", *(f"#SBATCH {line}" for line in lines), "hostname", "```", ""])


def messages(tree, text):
    answer = tree.write({"docs/page.md": text}).pooldocs("check", "docs", "--format", "json")
    return [each["message"] for each in json.loads(answer.stdout)["findings"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```{code-block} bash\n---\ncaption: Ada's job\n---\nsrun -p gone hostname\n```", (5, "no-match")),
        ("{{< highlight bash >}}\nsrun -p gone hostname\n{{< /highlight >}}", (2, "no-match")),
        ("{{% code-snippet %}}srun -p gone hostname{{% /code-snippet %}}", (1, "no-match")),
        ("{{< code-tabs >}}\n```\nsrun -p gone hostname\n```\n{{< /code-tabs >}}", (3, "no-match")),
        ('{{<command host="a">}}\nsrun -p gone hostname\n(out)srun --tiem=5 true\n{{</command>}}', (2, "no-match")),
        ("Run `sbatch -p gpu job.sh --exclusive`.", (1, "ignored-command")),
        (script("--workdir=/tmp"), (3, "unknown-command")),
        (script("--constraint=volta,ampere"), (2, "no-match")),
        ("Ask for a P100, that is a P100 16GB.", (1, "stale-model")),
        ("| GPU type | Count | Memory per GPU |\n|-|-|-|\n| V100 | 2 | 90 GB |", (3, "wrong-row")),
        ("```\n#!/bin/bash\n<%\nx = 1\n%>\n#SBATCH -p gone\nhostname\n```", (6, "no-match")),
        (script("--gres=gpu/a100:1"), (3, "bad-request")),
        ("```\n#SBATCH --constraint=kepler\n#SBATCH --constraint=volta\n```", (2, "no-match")),
        (script("--constraint=32gb", "--constraint=volta", "-p gpu", "-G1"), (4, "repeated-command")),
        ("# Jobs\n\n**Deprecated:** the flag `--foo`.\n\nRun `srun -p gone true`.", (5, "no-match")),
        ("# Jobs\n\n- `--old` DEPRECATED: use `--new`\n\nRun `srun -p gone true`.", (5, "no-match")),
        ("## Ask for a K80\n\nThe old login node was replaced in May. Go on.", (1, "stale-model")),
        (script("#SBATCH --time=5"), (3, "ignored-command")),
        (script("--mem-per-core=1G"), (3, "unknown-command")),
        (script("--gpu:1"), (3, "unknown-command")),
        (script("-exclusive"), (3, "unknown-command")),
        ("Run `sbatch -dependency=afterok:12 next.sh`.", (1, "unknown-command")),
        (SINFO.format("Compute* up infinite 4 idle cpu[1-4]"), (3, "stale-partition")),
        (
            SINFO.format(
                "\n".join(f"{name} up 1-00:00:00 1 idle" for name in ["gpu", "batch", "aa", "bb", "cc", "dd"])
            ),
            (5, "stale-partition"),
        ),
    ],
)
def test_a_mistake_is_one_finding(found, text, expected):
    assert found(text) == [expected]


@pytest.mark.parametrize(
    ("option", "advice"),
    [
        ("-ntasks-per-node=4", "Did you mean `--ntasks-per-node`? It needs two hyphens."),
        ("-partition=gpu", "Did you mean `--partition`? It needs two hyphens."),
        ("-job-name=x", "Did you mean `--job-name`? It needs two hyphens."),
        ("--cpus-per=task=2", "Write `--cpus-per-task`."),
        ("--cores-per-task=4", "Did you mean `--cpus-per-task`?"),
        ("--n 4", "Write `-n`."),
    ],
)
def test_the_fix_names_the_option_that_was_meant(tree, option, advice):
    assert [advice in each for each in messages(tree, script(option))] == [True]


def test_a_job_with_a_gpu_is_only_advised_to_take_a_partition_with_gpus(tree):
    assert (
        "Known partitions with GPUs: gpu and owners (restricted)."
        in messages(tree, script("-p batchg", "--gres=gpu:1"))[0]
    )


def test_a_missing_hyphen_is_not_blamed_for_another_mistake_on_its_line(tree):
    found = messages(tree, "Run `srun -exclusive -p gone --mem=lots2 true`.")
    assert sorted("two hyphens" in each for each in found) == [False, False, True]


def test_options_below_an_unreadable_line_are_not_called_missing(tree, found):
    tree.replace("inventory.yml", "    qos:", "    required_options: [--time]\n    qos:")
    assert found(script("-p batch # fine", "-J two words", "--time=5")) == [(4, "bad-request")]


@pytest.mark.parametrize(
    "text",
    [
        script("--account=<<your account>>", "-p batch"),
        script("--account=$SLURM_ACCOUNT", "-p batch"),
        "Give one of `--constraint=volta,ampere`.",
        "Run `srun -p gpu --gpus GPU:N_GPUS nvidia-smi`.",
        "## `--partition=PARTITION_NAME, -p PARTITION_NAME`",
        "Ask for an L40 S.",
        "| GPU | VRAM (GB) | Memory BW (GB/s) |\n|-|-|-|\n| V100 | 32 | 900 |\n| A100 | 80 | 1555 |",
        "| GPU | Memory |\n|-|-|\n| V100 | 7000 |\n| A100 | 9000 |\n| H200 | 11000 |",
        "| Partition | Nodes |\n|-|-|\n| batch | cpu1-cpu9 with gaps |",
        "| Partition | GPUs per node |\n|-|-|\n| gpu | V100, 3x A100 |",
        "```\n#!/bin/bash\n#SBATCH -p batch\n.\n.\n#SBATCH --time=5\nhostname\n```",
        "```{include} _collections/guide/README.md\n```",
        "```\n#!/bin/bash\n<%\nminutes = limit / 60\n-%>\n#SBATCH --time=<%= minutes %>\nhostname\n```",
        "| GPU type | CPUs per GPU | Memory per GPU |\n|-|-|-|\n| V100 | 4 | 60 GB |",
        "Use `sbatch --partition=boblab job.sh`.",
        "## Development nodes\n\n| Name | GPU |\n|-|-|\n| dev1 | NVIDIA A40 |",
        "---\ntitle: Old\ndraft: true\n---\nRun `srun -p gone true`.",
        "Use `sbatch -p labpartition,batch job.sh`.",
        "```\nPartition State Timelimit Elapsed MaxRSS\ngpu COMPLETED 02:30:00 00:11:06 2G\n```",
        "| Profile | Partition | Time limit |\n|-|-|-|\n| Small | gpu | 2 hours |",
        "| Partition | Public nodes | Private nodes |\n|-|-|-|\n| gpu | 1 | 7 |",
        "Our hosts:\n\n- Two login nodes\n    - 1 x NVIDIA Quadro P5000\n",
        "The visualization nodes have two NVIDIA A40 GPUs.",
        "| Day | Talk |\n|-|-|\n| 2019-02-12 | Ask for a K80 |\n| 2019-03-12 | Git |\n| 2019-04-12 | Make |",
    ],
)
def test_what_is_right_is_not_reported(found, text):
    assert found(text) == []


def test_an_a6000_ada_is_an_rtx_6000_ada(tree, found):
    tree.replace("inventory.yml", "NVIDIA L40S", "NVIDIA RTX 6000 Ada Generation")
    assert found("Ask for an A6000 Ada.\n\nAsk for an RTX A6000.") == [(3, "stale-model")]


def test_a_partition_that_is_named_after_a_model_has_it_even_without_gres(tree, found):
    tree.replace("inventory.yml", "partitions: [batch]}", "partitions: [batch, gpu-p100]}")
    assert found("Ask for a P100.\n\nAsk for a K80.") == [(3, "stale-model")]


def test_a_section_may_name_the_gpu_of_a_pool_that_it_names(found):
    text = "# Campus\n\nThis differs from lab.\n\n- Nodes with L40S GPUs\n\n## More\n\n- Nodes with L40S GPUs\n"
    assert found(text) == [(9, "stale-model")]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Use the k80 partition for tests.", [1]),
        ("Use the `k80` partition for tests.\nYour quota is 50 GB.", [1]),
        ("Is your disk full?\nThe long partition can wait.", [2]),
        (script("-p batch  # batch, gpu, long or your own"), [3]),
        ("```\nrstudio.sh -t 4:00:00 -p long\nmkdir -p long\n```", [2]),
        ("## The old_gpu queue\n\nIt was retired in 2023. Use `old_gpu`.", [3]),
        ("* Retired\n    * `old_gpu`\n* `old_gpu` for tests", [3]),
        ("The partition `gpu` (previously `old_gpu`) is open.", []),
        ("These partitions were removed:\n\n- `old_gpu`\n\nUse `old_gpu` for tests.", [5]),
        ("The K80 nodes were removed, so use these instead:\n\n- `old_gpu`", [3]),
        ("# Decommissioned partitions\n\n`old_gpu`\n\n# Today\n\n`old_gpu`", [7]),
    ],
)
def test_a_retired_partition_is_reported_once_unless_the_page_says_that_it_is_gone(tree, found, text, lines):
    tree.replace("inventory.yml", "    qos:", "    retired: {partitions: [k80, long, old_gpu]}\n    qos:")
    assert found(text) == [(line, "stale-partition") for line in lines]


def test_a_retired_host_in_prompts_and_output_is_one_finding_for_each_page(tree, found):
    tree.replace("inventory.yml", "    qos:", "    retired: {hosts: [iron06, iron07]}\n    qos:")
    text = "```\n[ada@iron06 ~]$ ls\n(base) ada@iron06:~$ pwd\n$ ssh ada@iron06\niron07 is up\n```"
    assert found(text) == [(2, "retired-name"), (4, "retired-name")]


def test_a_page_about_a_migration_in_a_past_year_is_history(found):
    pages = dict.fromkeys(["docs/rocky9-migration-2024.md", "docs/migration.md"], "Run `srun -p gone true`.")
    assert found(pages) == [("docs/migration.md", 1, "no-match")]


@pytest.mark.parametrize(
    ("new_gpus", "start", "codes"),
    [(8, "", []), (2, "", ["unfit-image"]), (8, "srun --gpus=1 ", ["unfit-image"])],
)
def test_an_image_that_fails_on_a_few_gpus_is_a_note_unless_a_job_can_get_those(tree, found, new_gpus, start, codes):
    hosts = {
        "a": host({"name": "Tesla K80", "gres": "k80"}),
        "b": host({"name": "A100", "gres": "a100", "count": new_gpus}),
    }
    tree.write({"inventory.yml": inventory_of(hosts, [], scheduler="slurm")})
    text = f"```\n{start}apptainer exec --nv docker://nvidia/cuda:12.4.0-runtime-ubuntu22.04 ./solver\n```"
    assert [code for _, code in found(text)] == codes
    assert "fails on Tesla K80" in tree.pooldocs("check", "docs").output


def test_no_release_is_made_up_for_an_index_that_the_catalog_lacks(tree, found):
    assert found("```\npip install torch --index-url https://download.pytorch.org/whl/cu122\n```") == []
    assert "Whether torch for cu122 runs on the GPUs is unknown" in tree.pooldocs("check", "docs").output


def test_a_file_without_an_ending_is_read_if_only_loads_come_before_its_request(tree, found):
    tree.replace("inventory.yml", "    qos:", "    retired: {partitions: [htc]}\n    qos:")
    files = {"docs/02_srun": "module load R\nsrun -p htc Rscript a.R\n", "docs/NOTES": "Try this:\nsrun -p htc true\n"}
    assert found(files) == [("docs/02_srun", 2, "no-match")]
    assert "has no partition `htc` any more." in tree.pooldocs("check", "docs").output


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("a.rst", ".. csv-table:: Limits\n    :header-rows: 1\n    :file: /data/limits.csv\n"),
        ("a.md", "```{csv-table}\n:file: data/limits.csv\n```\n"),
    ],
)
def test_a_table_that_a_page_takes_from_a_csv_file_is_checked_in_that_file(found, name, page):
    table = '\ufeffPartition,"Max time"\r\n\r\nbatch,2 days\r\n"gpu",3 days\r\n'.encode()
    files = {f"docs/{name}": page, "docs/data/limits.csv": table, "docs/data/unused.csv": table}
    assert found(files) == [("docs/data/limits.csv", 4, "wrong-row")]


@pytest.mark.parametrize(("limit", "expected"), [("1 day ", []), ("2 days", [(4, "wrong-row")])])
def test_a_bar_inside_a_cell_of_a_grid_table_is_no_border(found, limit, expected):
    rule = "+-----------+--------+----------+"
    rows = [
        rule,
        "| Partition | Note   | Max time |",
        rule.replace("-", "="),
        f"| gpu       | | 5 h  | {limit}   |",
        rule,
    ]
    assert found("\n".join(rows), name="page.rst") == expected


def test_a_job_with_fewer_gpus_than_nodes_is_told_so(tree):
    assert "too few GPUs to give each node one" in messages(tree, script("-p gpu", "--nodes=2", "--gpus=1"))[0]


def test_a_command_that_only_one_pool_has_is_judged_by_that_pool(tree, found):
    other = "  south:\n    scheduler: slurm\n    commands: {idev: salloc}\n    hosts: {s1: {partitions: [dev]}}\n  lab:"
    tree.replace("inventory.yml", "  lab:", other)
    assert found("```\nidev -p dev\nsrun -p batch hostname\nidev -p gone\n```") == [(4, "no-match")]


@pytest.mark.parametrize(
    ("heading", "right", "wrong"),
    [("Min/Max Nodes per Job", "1 / 2", "1 / 8"), ("Max Size", "2 nodes", "8 nodes"), ("Max Submit", "50", "20")],
)
def test_more_headings_name_a_limit(tree, found, heading, right, wrong):
    tree.replace("inventory.yml", "gpu: {max_time", "gpu: {max_nodes: 2, max_jobs: 50, max_time")
    table = f"| Partition | {heading} |\n|-|-|\n| gpu | {{}} |"
    assert (found(table.format(right)), found(table.format(wrong))) == ([], [(3, "wrong-row")])


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        (["Home | `/home/<username>` | 20 GB | never", "Scratch | `/scratch/$USER` | 10 TiB | 3 months"], [3]),
        (["$HOME | NFS | 50GB, 1M files | -", "Scratch space | Lustre | 10T | after 30 days"], [4]),
        (["Work | `/scratch/$USER/$JOB` | 1 TB | -"], [3]),
        (["Home directory | NFS | 500 GB | -"], [3]),
        (["Home | students | 20 GB | -", "Home | staff | 50 GB | -"], []),
        (["Home | `/home/groups/<lab>` | 1 TB | -", "Scratch | `/scratch/shared` | 1 TB | 7 days"], []),
        (["Scratch | `/scratch/$USER` | ask us | see below"], []),
    ],
)
def test_a_table_of_storage_is_compared_with_the_inventory(tree, found, rows, lines):
    tree.replace("inventory.yml", "    qos:", STORAGE)
    table = "| Area | Path | Quota | Purged after |\n|-|-|-|-|\n" + "".join(f"| {row} |\n" for row in rows)
    assert found(table) == [(line, "wrong-row") for line in lines]


def test_notes_name_what_is_left_out_and_a_pattern_that_matches_nothing(tree):
    tree.replace("inventory.yml", "pools:", "unchecked_docs: [docs/old/, guide/old/, drafts/]\npools:")
    output = tree.write({"docs/a.md": "", "docs/old/b.md": ""}).pooldocs("check", "docs").output
    assert "Left out by `unchecked_docs` or `--exclude`: docs/old." in output
    assert [line.split("`")[1] for line in output.splitlines() if "matches nothing" in line] == ["guide/old/"]


@pytest.mark.parametrize(("gres", "is_stale"), [("gpu:a10", False), ("gpu:a10:2", True), ("gpu:k80", True)])
def test_a_gpu_type_that_a_narrow_column_has_cut_is_no_other_model(found, gres, is_stale):
    assert found(f"```console\n$ sinfo -o %7G\nGRES\n{gres}\n```") == [(4, "stale-model")] * is_stale


@pytest.mark.parametrize(
    ("partition", "advice"),
    [("a100", "`a100-40gb` or `a100-80gb`?"), ("trial", "`a100_3g.20gb`?"), ("l40", "`a100-40gb`, `a100-80gb` or")],
)
def test_the_suggested_gpu_types_are_those_of_the_jobs_partition(tree, partition, advice):
    tree.write({"inventory.yml": (SITES / "centre.yml").read_text()})
    (message,) = messages(tree, script(f"-p {partition} --nodes=1 --time=5 --gres=gpu:a100:1"))
    assert f"Did you mean {advice}" in message
