"""What real workers advertise, and what each release of HTCondor understands."""

import uuid

import pytest

from pooldocs.schedulers.htcondor import SCHEDULER as htcondor
from support import host, inventory_of, pool_of

A100 = {"n1": host("A100-SXM4-40GB")}


def answer(pool, *lines):
    (match,) = htcondor.match("\n".join(["executable = /bin/true", "request_gpus = 1", *lines, "queue"]), "job", pool)
    return match.hosts, [finding.code for finding in match.findings]


@pytest.mark.parametrize(
    "line", ["requirements = CUDACapability >= 7.5", "requirements = TARGET.CUDADriverVersion > 1", "cuda_version = 12"]
)
def test_the_old_cuda_attributes_are_undefined(line):
    assert answer(pool_of(A100), line)[0] == []


@pytest.mark.parametrize(
    ("card", "least", "hosts"),
    [
        ("A100-SXM4-40GB", "40GB", []),
        ("A100-SXM4-40GB", "32GB", ["n1"]),
        ({"name": "L40S", "memory": "48 GiB"}, "48GB", []),
        ({"name": "A100-SXM4-40GB", "memory": "40536 MiB"}, "40536", ["n1"]),
        ({"name": "A100-SXM4-40GB", "memory": "40536 MiB"}, "40537", []),
    ],
)
def test_a_card_advertises_less_than_its_nominal_memory(card, least, hosts):
    assert answer(pool_of({"n1": host(card)}), f"gpus_minimum_memory = {least}")[0] == hosts


def test_a_request_just_below_the_nominal_memory_cannot_be_judged():
    assert answer(pool_of(A100), "gpus_minimum_memory = 39GB")[1] == ["not-checked"]


@pytest.mark.parametrize(("version", "hosts", "warns"), [("23.0.4", ["n1"], True), ("23.5.2", [], False)])
def test_the_shorthands_do_nothing_before_23_5_2(version, hosts, warns):
    found, codes = answer(pool_of(A100, version=version), "gpus_minimum_capability = 9.0")
    assert (found, bool(codes)) == (hosts, warns)


def test_no_page_uses_the_shorthands_before_then(site):
    opened = site.with_series(inventory_of(A100, version="23.0.4")).open()
    assert opened.findings == []
    assert [page for page, text in opened.publish().markdown.items() if "\ngpus_minimum" in text] == []


def test_a_macro_with_a_default_may_name_itself():
    assert answer(pool_of(A100), "requirements = (GPUs >= 1) && $(requirements:True)") == (["n1"], [])
    assert answer(pool_of(A100), "requirements = false", "requirements = $(requirements:True)")[0] == []


@pytest.mark.parametrize(("version", "bare_bounds"), [("24.0.7", []), ("25.0.3", []), ("25.8.2", ["n1"])])
def test_a_fence_admits_mig_instances_on_each_release(version, bare_bounds):
    pool = pool_of({"n1": host("A100-SXM4-40GB MIG 1g.5gb")}, ["2.14.1+cu130"], version=version)
    assert answer(pool, f"require_gpus = {htcondor.fence(pool, pool.environments[0], None)}")[0] == ["n1"]
    assert answer(pool, "require_gpus = MaxSupportedVersion >= 13000")[0] == bare_bounds


def test_hundreds_of_cards_are_fenced_off_by_uuid():
    def card(number, **keys):
        return {"name": "T4", "uuid": f"GPU-{uuid.uuid5(uuid.NAMESPACE_OID, str(number))}", **keys}

    pool = pool_of({f"n{n}": host(card(n), card(-n, exclude="faulty")) for n in range(1, 321)})
    job = f"executable = /bin/true\n{htcondor.request_lines(pool, pool.environments[0], None)}queue"
    (match,) = htcondor.match(job, "job", pool)
    assert (match.findings, len(match.hosts)) == ([], 320)
    assert not any(gpu.exclude for gpu in match.gpus)
