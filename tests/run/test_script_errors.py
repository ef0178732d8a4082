"""Errors after which a script goes on, and which must fail its test all the same."""

import subprocess

import pytest

from pooldocs.run.script_errors import overlooked_error


@pytest.mark.parametrize(
    ("command", "fails"),
    [
        ('python3 -c "import no_such_module"', True),
        ("python3 -u -c '1/0'", True),
        ("python3 - <<END\n1/0\nEND", True),
        ("python3 <<END\n1/0\nEND", True),
        ("python3 -c '1/0' || true", False),
        ("python3 -c '1/1'", False),
    ],
)
def test_an_exception_in_python_that_has_no_file(site, command, fails):
    script = f"#!/bin/bash\n{command}\necho end\n"
    (walk,) = site.write({"docs/index.md": '{{ save("a.sh") }}', "snippets/a.sh": script}).open().walks
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True)
    assert bool(overlooked_error(done.stderr, walk)) == fails
