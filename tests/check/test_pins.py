import json

import pytest
import yaml

from pooldocs.check.rules.pins import check as check_pins
from pooldocs.pool.inventory import parse_inventory
from support import LAB, host, inventory_of, pool_of


def test_a_bad_pin_names_the_cards_the_hosts_and_builds_that_fit():
    (finding,) = check_pins(parse_inventory(LAB.replace("cu126", "cu128")).pools[0])
    assert str(finding) == (
        "inventory.yml:10: error [no-kernel] torch 2.8.0+cu128 has no code for NVIDIA GeForce GTX 1080 (6.1) on gpu-a"
        " and NVIDIA TITAN X (Pascal) (6.1) on gpu-a.\n"
        "  Builds that run on every GPU: 2.8.0+cu126 (the same release as the pin), 2.14.1+cu126 (newest)."
    )


def test_the_proposed_environments_can_be_pasted():
    hosts = {"a": host("GTX 1080"), "b": host("RTX 5090"), "c": host("T4")}
    (finding,) = check_pins(pool_of(hosts))
    intro, _, pasted = finding.fix.partition("\n")
    assert intro.startswith("No single build")
    proposed = yaml.safe_load(pasted)
    assert sorted(env["torch"] for env in proposed["environments"].values()) == ["2.14.1+cu126", "2.16.0+cu132"]
    assert check_pins(pool_of(hosts, **proposed)) == []


def test_a_thousand_hosts_are_one_finding():
    (finding,) = check_pins(pool_of({f"n{n}": host("T4", driver=f"470.{n}") for n in range(1000)}))
    assert finding.code == "old-driver"
    assert "997 more" in finding.message
    assert len(finding.message) < 600


@pytest.mark.parametrize(
    ("hosts", "pins", "expected"),
    [
        ({"a": host("RTX 5090")}, ["2.8.0+cu126"], ["error no-kernel"]),
        ({"a": host("T4")}, ["2.8.0+cpu"], ["error cpu-build"]),
        ({"a": host("T4")}, ["2.8.0+cpu", "2.8.0"], []),
        ({"a": host("GTX 1080", driver="590.48.01")}, ["2.8.0+cu126"], ["error new-driver"]),
        ({"a": host("T4", glibc="2.17")}, ["2.8.0"], ["error old-glibc"]),
        ({"a": host("T4", driver=None)}, ["2.8.0"], ["warning unknown-driver"]),
        ({"a": host("Graphics Device")}, ["2.8.0"], ["warning unknown-card"]),
        ({"a": host({"name": "Graphics Device", "capability": "8.6"})}, ["2.8.0"], []),
        ({"a": host("T4")}, ["2.17.0+cu134"], ["warning unknown-build"]),
        ({"a": host("RTX 4090")}, ["2.0.1+cu117"], ["warning caveat"]),
        ({"a": host("GTX 1080")}, ["2.8.0+cu126", "2.8.0+cu128"], ["warning unused-environment"]),
        ({"a": host("T4", {"name": "GTX 1080", "exclude": "old"})}, ["2.8.0"], []),
        ({"a": host("T4", {"name": "T4", "exclude": "flaky"})}, ["2.8.0"], ["error no-fence"]),
        ({"a": host("GTX 1080")}, [], []),
    ],
)
def test_findings(hosts, pins, expected):
    assert [f"{f.severity} {f.code}" for f in check_pins(pool_of(hosts, pins))] == expected


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"architectures": "sm_75 sm_120"}, []),
        ({"architectures": ["sm_80", "sm_120"]}, ["no-kernel"]),
        ({"torch": "2.9.0a0+git1f", "architectures": "sm_70 compute_70", "cuda": "12.6"}, []),
        ({"torch": "2.9.0a0+git1f", "architectures": "sm_60 compute_60", "cuda": "12.6"}, ["ptx-only"]),
        ({"torch": "2.8.0", "python": "/env/bin/python3.8"}, ["wrong-python"]),
    ],
)
def test_a_lab_describes_its_own_build(keys, expected):
    inventory = json.loads(inventory_of({"a": host("T4")}, ["2.17.0+cu134"]))
    inventory["pools"]["lab"]["environments"]["env0"] |= keys
    assert [f.code for f in check_pins(parse_inventory(json.dumps(inventory)).pools[0])] == expected


@pytest.mark.parametrize(
    ("cards", "pins", "blamed"),
    [
        (["GTX 1080", "RTX 5090"], ["2.8.0+cu128", "2.9.1+cu128"], 1),
        (["GTX 1080", "RTX 5090"], ["2.8.0+cu126", "2.7.1+cu126"], 1),
        (["GTX 1080", "RTX 5090"], ["2.8.0+cu128", "2.8.0+cpu"], 1),
        (["GTX 1080", "RTX 5090"], ["2.8.0+cpu", "2.8.0+cu128"], 0),
        (["GTX 1080", "Tesla V100-PCIE-32GB", "RTX 5090"], ["2.8.0+cu128", "2.9.1+cu130"], 1),
        (["GTX 1080", "Tesla V100-PCIE-32GB", "RTX 5090"], ["2.9.1+cu130", "2.8.0+cu128"], 0),
    ],
)
def test_a_card_that_nothing_serves_is_blamed_on_the_environment_that_is_least_needed(cards, pins, blamed):
    pool = pool_of({f"n{n}": host(card) for n, card in enumerate(cards)}, pins)
    (finding,) = (finding for finding in check_pins(pool) if finding.severity == "error")
    assert finding.line == pool.environments[blamed].line
    assert f"on line {pool.environments[1 - blamed].line}" in finding.message
