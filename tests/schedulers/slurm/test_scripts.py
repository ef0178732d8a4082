"""Reading batch scripts and commands, and what `match` and `check` say about them."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pooldocs.base.findings import errors
from pooldocs.languages.host_lists import compress, expand
from pooldocs.schedulers.slurm import SCHEDULER as slurm
from pooldocs.schedulers.slurm.options import MAX_FINDINGS
from pooldocs.schedulers.slurm.scripts import MAX_LINE, MAX_REQUESTS
from support import host, pool_of

CLUSTER = Path(__file__).with_name("cluster.yml").read_text()
T4 = "-p gpu --gres=gpu:t4:1"
SCRIPT = "#!/bin/bash\n#SBATCH --partition=gpu\n#SBATCH --gres=gpu:t4:1\n\n/envs/new/bin/python train.py\n"


def batch(*lines):
    return "#!/bin/bash\n" + "".join(f"#SBATCH {line}\n" for line in lines) + "true\n"


@pytest.mark.parametrize(
    "text",
    [
        SCRIPT,
        f"me@login:~$ cat job.sh\n{SCRIPT}",
        f"#SBATCH {T4}\n",
        batch("-pgpu", "--gres 'gpu:t4'  # it's the small one"),
        batch("--part gpu", "-G", "t4:1"),
        batch(T4) + "srun --gres=gpu:1 python x.py\n",
        f"srun {T4} python x.py --gres=gpu:9",
        'srun -u \\\n  -p gpu \\\n  --gres="gpu:t4:1" 2>&1 >out --pty bash',
        f"[me@login ~]$ salloc {T4}",
        f'cd x && job="$(sbatch --parsable {T4} --wrap "echo \'$HOME\'")"',
        f"if X=1 timeout 60 /usr/bin/srun {T4} true; then echo srun failed; fi",
        f"sbatch <<'END'\n{SCRIPT}END\n",
        f"cat >job.sh <<END\n{SCRIPT}END\nsbatch job.sh\n",
        "sbatch --gres=gpu:t4:1 <<END\n" + batch("-p gpu", "--gres=gpu:titan:1") + "END\n",
    ],
)
def test_one_request_in_many_spellings(cluster, text):
    matches = slurm.match(text, "job", cluster)
    assert slurm.has_request(text)
    assert [str(finding) for match in matches for finding in match.findings] == []
    assert [(gpu.host, gpu.name) for match in matches for gpu in match.gpus] == [("mixed", "Tesla T4")] * 2


@pytest.mark.parametrize(
    "text", ["echo srun -p x", "# srun -p x", "man sbatch", "cat <<END\nsrun -p x\nEND", "x='\nsrun -p x'", "##SBATCH"]
)
def test_a_mention_is_no_request(text):
    assert not slurm.has_request(text)


@pytest.mark.parametrize(
    ("text", "line", "verdict", "words"),
    [
        (batch("-J x", "-p GPU"), 3, "error no-match", "no partition `GPU`. Did you mean `gpu`?"),
        (batch("-p gpu", "--gres=gpu:titanx:1"), 3, "error no-match", "Did you mean `titan`?"),
        (batch("-p gpu -x n[01-03]"), 2, "error no-match", "no node `n03`"),
        (batch("--partiton=gpu"), 2, "error bad-request", "Did you mean `--partition`?"),
        (batch("--gpu=1"), 2, "error bad-request", "ambiguous"),
        (batch("\N{EN DASH}gres=gpu:1"), 2, "error bad-request", "two plain hyphens"),
        (batch("--unbuffered"), 2, "error bad-request", "Give it to `srun`"),
        (batch("--mem=1.5G"), 2, "error bad-request", "a whole number"),
        (batch("--mem=$MEMORY"), 2, "error bad-request", "No variable is expanded"),
        (batch("--time=1h"), 2, "error bad-request", "hours:minutes:seconds"),
        (batch("-J 'x"), 2, "error bad-request", "Close the quote"),
        (batch("-w n[0-999999999]"), 2, "error bad-request", "limit of 50,000"),
        (batch("-J " + "x" * MAX_LINE), 2, "error bad-request", "limit of 20,000"),
        ("srun true\n" * (MAX_REQUESTS + 1), MAX_REQUESTS + 1, "error bad-request", "limit of 1,000"),
        ("\n" + SCRIPT, 1, "error bad-request", "very first line"),
        (batch(T4) + "#SBATCH --mem=1G\n", 4, "warning ignored-command", "above the first command, on line 3"),
        (batch(T4).replace("true", " #sbatch --mem=1G"), 3, "warning ignored-command", "exactly `#SBATCH`"),
        (batch("-p old", T4), 3, "warning repeated-command", "replaces the one on line 2"),
        (batch("--gres=gpu:t4:1"), 2, "warning default-partition", "--partition=gpu"),
        (batch(T4, "--constraint=ampere"), 3, "warning not-checked", "`--constraint`"),
        (batch("-p gpu --gres=shard:1"), 2, "warning not-checked", "`shard`"),
        (batch(T4, "--container-image=x"), 3, "warning unknown-command", "a plugin"),
        ('echo\nsrun \\\n -p "$P" true', 3, "warning not-checked", "known only when it runs"),
        ('srun "${options[@]}" python x.py', 1, "warning not-checked", "from a variable"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_mistake_is_one_finding_at_its_line(cluster, text, line, verdict, words):
    (finding,) = (finding for match in slurm.match(text, "job", cluster) for finding in match.findings)
    assert (finding.line, f"{finding.severity} {finding.code}") == (line, verdict)
    assert words in finding.explanation


def test_reading_stops_after_many_mistakes(cluster):
    (match,) = slurm.match("srun " + "--nonsense " * 10_000, "job", cluster)
    assert (len(match.findings), match.hosts) == (MAX_FINDINGS + 1, [])


def test_each_refused_card_has_its_reason(cluster):
    (match,) = slurm.match(batch("-p gpu --gres=gpu:titan:3 --mem=100G"), "job", cluster)
    assert {reason: {gpu.host for gpu in gpus} for reason, gpus in match.refused.items()} == {
        "a node has only two titan GPUs, and the job asks for three": {"n01"},
        "a node has only 64 GiB of memory, and the job asks for 100 GiB": {"n02"},
        "the node has no titan GPUs": {"mixed"},
        "not in partition gpu": {"plain"},
    }


def test_arrays_files_and_heterogeneous_jobs(cluster):
    first, second = slurm.match(batch(T4, "-a 0-9:2,20%2", "hetjob", "-p old") + "python -u a.py\n./b", "job", cluster)
    assert (first.jobs, first.files, first.hosts, second.hosts) == (6, {"a.py": 7, "b": 8}, ["mixed"], ["plain"])


def test_what_the_inventory_does_not_list_is_not_refused():
    pool = pool_of({"n1.example.org": host("T4"), "n2": host("T4")}, scheduler="slurm")
    (match,) = slurm.match(batch("-p any -G1 -c 999 --mem=9T -x n1"), "job", pool)
    assert (match.hosts, [finding.code for finding in match.findings]) == (["n2"], ["not-checked"])


@pytest.mark.parametrize("saved", [SCRIPT.encode(), SCRIPT.encode("utf-8-sig")])
def test_the_match_command_judges_by_the_scripts_interpreter(site, saved):
    site.write({"inventory.yml": CLUSTER, "good": saved, "bad": saved.replace(b":t4", b"")})
    good, bad = (site.pooldocs("match", name, "--format", "json") for name in ("good", "bad"))
    assert (good.exit_code, json.loads(good.output)["gpus"]) == (0, [{"host": "mixed", "name": "Tesla T4"}] * 2)
    (finding,) = json.loads(bad.output)["findings"]
    assert (bad.exit_code, finding["code"], finding["line"]) == (1, "wrong-card", 3)
    assert all(words in finding["message"] for words in ("TITAN RTX on n02", "GTX 1080 on mixed", "#SBATCH --gres="))


@pytest.mark.parametrize(
    ("command", "codes"),
    [
        ("srun {{ fence }} {{ env.python }} -V", []),
        ("srun -p gpu --gres=gpu:titan:1 /envs/new/bin/python -V", ["wrong-card"]),
        ("srun -p gpu --gres=gpu:titan:1 /envs/old/bin/python -V", []),
        ("srun -p gpu --gres=gpu:5 true", ["no-match"]),
    ],
)
def test_check_reads_a_pages_commands(site, command, codes):
    page = '---\nper_model: true\n---\n{{ run("a.sh.j2") }}'
    assert site.write({"inventory.yml": CLUSTER, "docs/index.md": page, "snippets/a.sh.j2": command}).codes() == codes


OPTIONS = [
    "-p",
    "-w",
    "-x",
    "-N",
    "-n",
    "-c",
    "-G",
    "-a",
    "-t",
    "--gres",
    "--gpus-per-task",
    "--mem",
    "--mem-per-gpu",
    "--ntasks-per-node",
    "--wrap",
    "--",
    "-Hp",
]
VALUES = st.one_of(
    st.sampled_from(
        ["gpu", "gpu:2", "gpu:t4:1", "n[01-02]", "mixed", "1", "2", "2-3", "0", "4G", "hetjob", "9" * 5000]
    ),
    st.text("gpu:,=[]-%/0129\N{ARABIC-INDIC DIGIT ONE}", max_size=8),
)
REQUESTS = st.lists(st.tuples(st.sampled_from(OPTIONS), VALUES).map(" ".join), max_size=5).map(" ".join)
SYNTAX = ["#!/bin/sh\n", "\n#SBATCH ", "\nsrun ", "sbatch ", "<<E\n", "\nE\n", "$(", "${", *"'\"`\\()|;#$<> \n"]
NOISE = st.lists(st.one_of(st.sampled_from(SYNTAX), REQUESTS, st.text(max_size=3)), max_size=12).map("".join)


@settings(max_examples=200)
@given(st.one_of(NOISE, REQUESTS.map(batch), REQUESTS.map("srun {} true".format)))
def test_any_text_gives_an_answer_or_a_finding(cluster, text):
    matches = slurm.match(text, "job", cluster)
    assert slurm.has_request(text) or not matches
    for match in matches:
        assert all(1 <= f.line <= text.count("\n") + 1 and "\0" not in f.explanation for f in match.findings)
        if errors(match.findings) or not match.jobs:
            assert not match.hosts
        elif match.wants_gpus:  # each card is either admitted or refused
            judged = [*match.gpus, *(gpu for gpus in match.refused.values() for gpu in gpus)]
            assert sorted(map(id, judged)) == sorted(map(id, cluster.cards))


@given(st.sets(st.from_regex(re.compile(r"(n|k80-|a\.b)?[019]{0,3}x?", re.ASCII), fullmatch=True).filter(bool)))
def test_a_list_of_nodes_survives_compression(names):
    assert sorted(expand(compress(names))) == sorted(names)
