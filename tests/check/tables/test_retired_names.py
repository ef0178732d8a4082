import pytest


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Submit to the long partition.", "long"),
        ("Submit to the `long`\nqueue.", "long"),
        ("## Long partition", "long"),
        ("The long, main and work partitions are open.", "long main"),
        ("Use the partition long, if you can.", "long"),
        ("Use the [`gpu` partition](a.md), or ask.", "gpu"),
        ("Partition: **long**", "long"),
        ("Jobs in `long` can be preempted by other partitions.", "long"),
        ("Choose `long` or `quick`.", "long"),
        ("The order is work > main > long.", "long main"),
        ("# Partitions\n\n- long: for a week", "long"),
        ("# Queues\n\n## long\n\nFor a week.", "long"),
        ("Add `-p long` to the command.", "long"),
        ("```\nsqueue -u me -p work,long\n```", "long"),
        ("```\nsinfo -plong\n```", "long"),
        ("```\nexport SBATCH_PARTITION=long\n```", "long"),
        ('```python\ncluster = SLURMCluster(queue="long")\n```', "long"),
        ("```yaml\npartition: k80\n```", "k80"),
        ("```\nJOBID PARTITION NAME ST\n   12      long  job  R\n```", "long"),
        ("```\nLOAD  work   74%\nLOAD  long   12%\n```", "long"),
        ("```\n  JobID  Partition  State  Comment\n12           long   DONE\n```", "long"),
        ("# Partitions\n\n- **long**: for a week", "long"),
        ("| Use | Partition |\n|---|---|\n| Training | long |", "long"),
        ("| Name | Use |\n|---|---|\n| work | a |\n| long | b |", "long"),
        ("Choose one:\n\n- work\n- quick\n- long", "long"),
        ("* `long` allows a week\n* `work` allows two days", "long"),
        ("1. **work:** two days\n\n2. **long:** a week,\n   or more\n\n3. ask us", "long"),
        ("- Slurm\n    - accel (GPUs)\n    - long - a week\n- Logins\n- Help\n- News", "long"),
        ("- week: for training\n- debug: for tests", "debug"),
        ("Jobs on gpu_old wait less.", "gpu_old"),
        ("Test with the debug QOS.", "debug"),
        ("```\nsqueue --qos=debug\n```", "debug"),
        ("Ask for the `haswell` feature.", "haswell"),
        ("Add `-C haswell`.", "haswell"),
        ("The data is on rook03.", "rook03"),
        ("See http://rook03.example.org/load.", "rook03"),
        ("We have wren[01-24].", "wren[21-24]"),
        ("```\nssh zeus\n```", "zeus"),
        ("The node gpu1 is slow.", "gpu1"),
        ("Log in to the `zeus` server.", "zeus"),
        ("```\ncondor_status -constraint 'Machine == \"gpu1\"'\n```", "gpu1"),
    ],
)
def test_a_retired_name_is_found(found, text, names):
    assert [subject for _, code, subject in found(f"{text}\n") if code != "stale-model"] == names.split()


@pytest.mark.parametrize(
    "text",
    [
        "A long job waits in its partition.",
        "Expect long queue times, or a long queue.",
        "Each GPU partition has limits, and the gpu partitions are busy.",
        "The main partition of the disk is full.",
        "Short or long jobs run in any partition.",
        "Jobs are **long** or **quick**, whatever their partition.",
        "We partition long inputs.",
        "The type is `long`.",
        "For each partition, clone the `main` branch and run `main.py`.",
        "In that partition, ask for the feature `gpu`.",
        "```\nsrun -p accel -C gpu --gres=gpu:1 python main.py --debug\n```",
        "```\nmkdir -p main long/gpu_old\n```",
        "```c\nint main(long n);  // partition the work\n```",
        "| Node | Features |\n|---|---|\n| kite1 | `gpu` |",
        "| Version | Built for |\n|---|---|\n| 1 | gpu |\n| 2 | gpu |",
        "The `long` partition was removed in May.",
        "Intel's Haswell processors have that feature, as haswell chips do.",
        "The first device is gpu1, and zeus is a sampler. See rook03.log and rook030.",
        "<!-- the long partition -->",
        "- `int`\n- `long`\n- `float`",
        "- quick tests come first\n- long runs come later",
        "- quick\n- long\n- tiny\n- huge\n- odd",
        "- work\n\nThe sizes are:\n\n- long",
        "- work\n    - long",
        "The program has two modes:\n\n- `quick`: one pass\n- `long`: ten passes",
        "## Devices\n\n* accel\n* gpu",
    ],
)
def test_an_ordinary_word_is_no_name(found, text):
    assert found(f"{text}\n") == []


def test_a_name_is_told_from_the_usual_words_and_from_a_file(docs, found):
    docs.replace("inventory.yml", "[long,", "[default, long,").replace("inventory.yml", "zeus,", "old-a.lab,")
    page = "Use the default partition.\n\nUse the `default` partition.\n\nRead old-a.txt.\n\nIt runs on old-a.lab.\n"
    assert found(page) == [(3, "stale-partition", "default"), (7, "retired-name", "old-a")]


def test_a_request_is_reported_once(found):
    text = "```\nsrun -p long a\nsrun -p work --qos=debug a\nsrun -p work -C haswell a\nsrun -p work -w rook01 a\n```\n"
    assert [each[:2] for each in found(text)] == [(line, "no-match") for line in (2, 3, 4, 5)]


def test_a_name_that_another_pool_has_is_retired_only_in_its_own_pools_pages(docs, found):
    docs.replace("inventory.yml", "    storage:", "    docs: [docs/heron.md]\n    storage:")
    other = "  egret: {scheduler: slurm, hosts: {e1: {partitions: [long]}}}\n"
    docs.write({"inventory.yml": docs.read("inventory.yml") + other})
    assert found("Use the `long` partition.\n") == []
    assert found("Use the `long` partition.\n", "heron.md") == [(1, "stale-partition", "long")]


def test_a_sites_own_templates_and_snippets_are_read(docs):
    page = "# Jobs\n\nPool {{ pool }} has the `long` partition.\n\n{{ run('look.sh') }}\n"
    config = "site_name: Lab\nplugins: [pooldocs]\n"
    docs.write({"mkdocs.yml": config, "docs/index.md": page, "snippets/look.sh": "ssh rook02 uptime\n"})
    assert {(each.file, each.line, each.code) for each in docs.open().findings} == {
        ("docs/index.md", 3, "stale-partition"),
        ("snippets/look.sh", 1, "retired-name"),
    }
