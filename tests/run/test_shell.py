import subprocess

import pytest

from pooldocs.run.shell import Shell, Stopped, time_limit, writing


@pytest.fixture
def run(tmp_path):
    children = []

    def launch(argv, stdin, stdout):
        children.append(subprocess.Popen(argv, stdin=stdin, stdout=stdout, cwd=tmp_path, start_new_session=True))

    shell = Shell(launch)
    yield lambda script, limit=60: shell.run(script, time_limit(limit))
    shell.close()
    for child in children:
        child.wait()


@pytest.mark.parametrize(
    ("script", "status", "output"),
    [
        ("echo a; echo b >&2; printf c >/dev/stdout", 0, "a\nb\nc"),
        ("echo a\nfalse\necho b", 1, "a\n"),
        ("(exit 7) | cat\necho b", 7, ""),
        ("x=$(false; echo a)\necho b", 1, ""),
        ("f() { false; echo a; }\nf\necho b", 1, ""),
        ("for i in 1 2; do (exit 3); done; echo b", 3, ""),
        ("false || echo a\nif false; then :; fi", 0, "a\n"),
        ("yes | head -n 1\nyes | head -n 1", 0, "y\ny\n"),
        ("cat\necho stdin is empty", 0, "stdin is empty\n"),
        ("set -e\necho a\nexit 4", 4, "a\n"),
    ],
)
def test_a_command_that_fails_midway_fails_the_step(run, script, status, output):
    reply = run(script)
    assert (reply.status, reply.output) == (status, output)


def test_steps_share_one_shell_even_after_a_failure(run):
    assert run("declare x=1; mkdir d; cd d; ls nothing").failed_command == "ls nothing"
    assert run('echo "$x ${PWD##*/}"').output == "1 d\n"


def test_a_file_is_written_byte_for_byte(run, tmp_path):
    text = "#!/bin/sh\n'\"$(x)\\\t%s\n" * 20_000
    assert run(writing("-a b", text, executable=True)).status == 0
    assert ((tmp_path / "-a b").read_text(), (tmp_path / "-a b").stat().st_mode & 0o100) == (text, 0o100)


@pytest.mark.parametrize(
    ("script", "limit", "why"), [("echo y; sleep 600", 1, "within 1 seconds"), ("yes", 60, "1 MiB")]
)
def test_a_step_that_hangs_or_prints_for_ever_is_stopped(run, script, limit, why):
    with pytest.raises(Stopped, match=why) as stopped:
        run(script, limit)
    assert stopped.value.output.startswith("y\n")
