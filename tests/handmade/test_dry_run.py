"""`dry_run` on a real Slurm, as an ordinary user."""

import json
import shlex

import pytest

pytestmark = pytest.mark.daemons

_PROGRAM = """
import json, sys
from pooldocs.schedulers.slurm.dry_run import dry_run
print(json.dumps([dry_run(options.split(), timeout=3)[:2] for options in sys.argv[1:]]))
"""


def answers(cluster, *requests, before=""):
    return json.loads(cluster.run(f"{before} python -c {shlex.join([_PROGRAM, *requests])}").stdout)


def test_a_refusal_has_the_sites_own_message(ridge):
    assert answers(ridge, "-t5", "-t5 --exclusive", "-t5 --qos=chem", "-t5 --gres=gpu:k80:1") == [
        ["accepted", ""],
        ["refused", "Ridge: --exclusive needs a ticket"],
        ["refused", "Invalid qos specification"],
        ["no answer", "Requested node configuration is not available"],
    ]


def test_the_users_variables_do_not_change_the_request(ridge):
    variables = "SBATCH_TIMELIMIT=5 SBATCH_QOS=chem"
    assert answers(ridge, "", "-t5", before=variables) == [
        ["refused", "Ridge: every job must state its --time"],
        ["accepted", ""],
    ]
