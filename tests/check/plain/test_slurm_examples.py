"""Slurm's scripts inside scripts, parts of jobs, steps and options, as plain docs show them."""

import json

import pytest

from slurm_steps import STEPS


def script(*lines):
    return "\n".join(["#!/bin/bash", *lines, ""])


def block(*lines):
    return "\n".join(["```bash", *lines, "```", ""])


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("heredoc-job", []),
        ("hetjob", []),
        ("time-days-only", []),
        ("step-exceeds-job", [(5, "error", "step-too-large")]),
        ("options-exclude", [(5, "error", "bad-request")]),
        ("variable-in-directive", [(3, "warning", "unexpanded-variable")]),
    ],
)
def test_case(site, case, expected):
    findings = json.loads(site.with_case(f"docs/{case}").pooldocs("check", ".", "--format", "json").stdout)["findings"]
    assert [(each["line"], each["severity"], each["code"]) for each in findings] == expected


def test_a_request_that_may_be_meant_to_fail_names_the_comment_that_allows_it(site):
    assert "No errors" in site.with_case("docs/deliberate-error").pooldocs("check", ".").output  # it shows the refusal
    site.replace("page.md", "sbatch: error: Batch job submission failed: ", "")
    assert "pooldocs: allow no-match" in site.pooldocs("check", ".").output
    site.replace("page.md", "```console", "<!-- pooldocs: allow no-match -->\n```console")
    assert site.pooldocs("check", ".").exit_code == 0


def test_each_ignored_line_gets_its_own_fix(site):
    output = site.with_case("docs/wrong-fix-in-group").pooldocs("check", ".").output
    assert "Move it above" in output
    assert "Use capitals" in output


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("sbatch <<END", "END"),
        ("cat >next.sh <<'END'", "END"),
        ("cat <<-END | sbatch", "\tEND"),
    ],
)
def test_a_job_inside_a_job_is_judged_by_its_own_lines(found, opening, closing):
    margin = "\t" if "<<-" in opening else ""
    inner = [margin + line for line in ("#!/bin/bash", "#SBATCH -p gpu", "#SBATCH --gres=gpu:k80:1", "./train")]
    text = script("#SBATCH -p batch", "./prepare", opening, *inner, closing)
    assert found(text, name="job.sh") == [(7, "no-match")]
    assert found(text.replace("k80", "a100"), name="job.sh") == []


def test_a_script_that_is_piped_to_sbatch_takes_the_commands_options(found):
    inner = ["#!/bin/bash", "#SBATCH --gres=gpu:1", "./train"]
    assert found(block("cat <<END | sbatch -p gpu", *inner, "END")) == []
    assert found(block("cat <<END | sbatch -p batch", *inner, "END")) == [(4, "no-match")]


def test_a_script_in_a_string_is_a_job_too(found):
    text = script("#SBATCH -p batch", 'echo "#!/bin/bash', "#SBATCH -p gone", './next $n" | sbatch')
    assert found(text, name="job.sh") == [(4, "no-match")]


def test_a_job_that_submits_another_is_judged_twice(found):
    assert found(script("#SBATCH -p batch", "sbatch -p gone next.sh"), name="job.sh") == [(3, "no-match")]


def test_scripts_nested_without_end_are_no_crash(found):
    text = "".join(f"sbatch <<E{n}\n#!/bin/bash\n#SBATCH -p batch\n" for n in range(400))
    assert found(script(text), name="job.sh") == []


@pytest.mark.parametrize(
    "lines",
    [
        ["#!/bin/bash", "#SBATCH -p batch -n8", "#SBATCH HetJob", "#SBATCH -p PART --gpus=1", "srun a : b"],
        ["salloc -p batch -n8 : -p PART --gpus=1"],
        ["srun -p batch -n8 ./ocean : -p PART --gpus=1 ./air"],
        ["sbatch -p batch -n8 : -p PART --gpus=1 job.sh"],
    ],
)
def test_each_part_of_a_heterogeneous_job_is_judged(found, lines):
    assert found(block(*lines).replace("PART", "gpu")) == []
    assert [code for _, code in found(block(*lines).replace("PART", "batch"))] == ["no-match"]


def test_a_later_part_has_the_time_of_the_part_before(found):
    text = script("#SBATCH -p batch --time=2-", "#SBATCH hetjob", "#SBATCH -p gpu --gpus=1", "srun a : b")
    assert found(text, name="job.sh") == [(4, "no-match")]
    assert found(text.replace("2-", "1-"), name="job.sh") == []


def test_steps_are_held_to_their_job(found):
    files = {f"docs/{n}.sh": script(f"#SBATCH {job}", f"srun {step} ./run") for n, (job, step, _) in enumerate(STEPS)}
    flagged = {file for file, _, code in found(files) if code == "step-too-large"}
    assert flagged == {f"docs/{n}.sh" for n, (_, _, fits) in enumerate(STEPS) if not fits}


@pytest.mark.parametrize(
    ("job", "step"),
    [
        ("-N2", "-n64"),  # The partition may give out whole nodes.
        ("-n2 --exclusive", "-n8"),
        ("--ntasks-per-node=4", "-c8"),
        ("-n <tasks>", "-n8"),
        ("-n2", "-n $COUNT"),
        ("-N1 -n2", "--container-image=tools.sqsh --mpi=pmix"),
    ],
)
def test_a_step_that_may_fit_is_no_finding(found, job, step):
    assert found(block(script(f"#SBATCH {job}", f"srun {step} ./run"))) == []


def test_steps_of_a_command_line_and_their_own_options_are_judged(found):
    assert found(block("salloc -N1 -n2 srun -n4 ./run")) == [(2, "step-too-large")]
    assert found(block('sbatch -n2 --wrap="srun -n4 ./run"')) == [(2, "step-too-large")]
    assert found(block(script("#SBATCH -n2", "srun --ntask-per-node=2 ./run"))) == [(4, "bad-request")]
    assert found(block(script("#SBATCH -n2", "srun --exclusive --overlap ./run"))) == [(4, "bad-request")]


@pytest.mark.parametrize(
    "options",
    [
        "--gpus=2 --ntasks-per-node=2 --ntasks-per-gpu=1",
        "--exclusive --oversubscribe",
        "--time=5 --time-min=10",
        "--gpus-per-socket=1",
    ],
)
def test_options_that_slurm_refuses_together(found, options):
    assert found(script(f"#SBATCH -p gpu {options}", "./run"), name="job.sh") == [(2, "bad-request")]


@pytest.mark.parametrize("option", ["-o $SCRATCH/%j.out", "--job-name=run_${SLURM_ARRAY_TASK_ID}", "--chdir=~/work"])
def test_a_variable_in_a_directive_is_flagged_unless_a_shell_writes_the_script(found, option):
    assert found(block(script(f"#SBATCH {option}", "./run"))) == [(3, "unexpanded-variable")]
    assert found(block("sbatch <<'END'", script(f"#SBATCH {option}", "./run"), "END")) == [(4, "unexpanded-variable")]
    assert found(block("sbatch <<END", script(f"#SBATCH {option}", "./run"), "END")) == []


def test_a_placeholder_or_a_comment_is_no_variable(found):
    assert found(block(script("#SBATCH -A <account> -J $YOUR_NAME  # not $HOME", "./run"))) == []


def test_an_option_after_the_scripts_name_is_flagged(found):
    assert found(block("sbatch job.sh --gres=gpu:1")) == [(2, "ignored-command")]
    assert found(block("sbatch job.sh --epochs=3 --nodes=4")) == []


def test_a_gpu_type_is_no_resource(found):
    assert found(block("srun -p gpu --gres=a100:1 ./run")) == [(2, "no-match")]


@pytest.mark.parametrize("line", ["sbatch --cluster=other job.sh", "srun --whole --accel-bind=g true"])
def test_options_that_slurm_has_and_its_manual_may_omit(site, line):
    site.write({"page.md": f"```sh\n{line}\n```\n"})
    assert "No errors, no warnings." in site.pooldocs("check", "page.md").output


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (block(script("//highlight-next-line", "#SBATCH --time=5", "true")), []),
        (block(script("#SBATCH --time=", "#SBATCH -A  # yours", "#SBATCH -n 2", "true")), []),
        ("This field is the same as `#SBATCH --mem=`.\n", []),
        (block(script("#SBATCH --ntasks-per-socket", "#SBATCH --time=5", "true")), [(3, "bad-request")]),
        (block("#SBATCH \u2013exclusive"), [(2, "bad-request")]),
        (block("# SBATCH --array=1-3", "# SBATCH --time=5"), [(2, "ignored-command")]),
        (block("#SBATCH --array=1-3", "# SBATCH --time=5", "# SBATCH --mem=1G"), []),
    ],
)
def test_blanks_and_marks_pass_and_typing_mistakes_do_not(site, page, expected):
    site.with_case("docs/time-days-only").write({"page.md": page})
    findings = json.loads(site.pooldocs("check", "page.md", "--format", "json").stdout)["findings"]
    assert [(each["line"], each["code"]) for each in findings] == expected


@pytest.mark.parametrize(
    ("notice", "is_past"),
    [
        ("!!! warning\n    This system was\n    decommissioned in 2024.", True),
        ("This page is no longer maintained.", True),
        ("This cluster is replacing one that was retired.", False),
    ],
)
def test_a_page_that_says_that_it_is_past_gets_only_a_note(site, notice, is_past):
    site.with_case("docs/time-days-only").write({"page.md": f"# Old\n\n{notice}\n\n{block('srun -p gone true')}"})
    done = site.pooldocs("check", ".")
    assert (done.exit_code == 0, "drafts or past: page.md" in done.output) == (is_past, is_past)
