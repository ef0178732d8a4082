"""The shipped series, for the example lab and for labs unlike it."""

import html
import re

import pytest

from pooldocs.site import open_site
from pooldocs.tutorial import Run
from pooldocs.tutorial.records import status_of
from support import EXAMPLE, ODD_LABS, REPOSITORY, host, inventory_of

SLIPS = r"\b(?:1|one) (?:GPU|card|worker|job|host)s\b|[\x00-\x08]|[a-z]{2} \. [A-Z]|\bthe the\b"
OF_THE_EXAMPLE = r"gpu-[ab]\b|cpu-a|lab\.example|campus\.example|TITAN X|GTX 1080|K80|R2025b|/shared/envs/pytorch"


def published(opened):
    """The text of the tutorials and their downloads."""
    texts = [step.snippet.text for walk in opened.walks for step in walk.actions]
    return html.unescape("\n".join([*opened.publish().markdown.values(), *texts]))


def passages_with(pattern, text):
    return [text[max(found.start() - 30, 0) : found.end() + 30] for found in re.finditer(pattern, text)]


def test_the_example_is_clean_and_its_records_are_current():
    site = open_site(REPOSITORY)
    assert site.findings == []
    assert len({walk.page for walk in site.walks}) == 14
    assert {status_of(walk, site.records).label for walk in site.walks} == {"Rehearsed"}, "run `make records`"
    assert {str(path.relative_to(REPOSITORY)) for path in REPOSITORY.glob("records/**/*.json")} == set(site.records)


def test_most_command_blocks_run():
    runs = {(w.page, s.line): s for w in open_site(REPOSITORY).walks for s in w.steps if isinstance(s, Run)}
    assert sum(not step.untested for step in runs.values()) / len(runs) >= 0.85


@pytest.mark.parametrize("lab", ODD_LABS)
def test_it_reads_for_any_lab(site, lab):
    opened = site.with_series(ODD_LABS[lab]).open()
    assert list(map(str, opened.findings)) == []
    text = published(opened)
    assert passages_with(OF_THE_EXAMPLE, text) == []
    assert passages_with(SLIPS, text) == []
    assert len(text) < 3_000_000


@pytest.mark.parametrize("lab", ["no hosts", "no GPUs", "only Slurm", "two environments"])
def test_no_link_is_left_dangling(site, lab):
    built = site.with_series(ODD_LABS[lab]).run("mkdocs", "build", "--strict")
    assert built.returncode == 0, built.stdout


@pytest.mark.parametrize(
    ("inventory", "command"),
    [(ODD_LABS["no hosts"], "pooldocs sync"), (inventory_of({"n1": host("T4")}, environments={}), "pooldocs wheels")],
    ids=["no hosts", "no environment"],
)
def test_what_the_inventory_lacks_is_told_to_the_author_and_not_to_readers(site, inventory, command):
    assert command not in site.with_packaged_series(inventory).markdown("index.md")
    checked = site.pooldocs("check", "--strict")
    assert (checked.exit_code, command in checked.output) == (0, True)
    assert command not in site.with_packaged_series().pooldocs("check").output


def test_a_retired_card_vanishes_from_prose_snippets_and_recorded_output(site):
    assert "GTX 1080" in published(site.with_series(records=True).open())
    site.write({"inventory.yml": re.sub(r".*GTX 1080\n.*\n.*\n", "", EXAMPLE)})
    text = published(site.open())
    assert passages_with(r"GTX 1080|1a2b3c4d", text) == []
    assert ("This pool has two GPUs" in text, "both have 6.1" in text) == (True, False)


def test_sharing_changes_every_sentence_that_depends_on_it(site):
    assert "24,576 MiB of the NVIDIA TITAN RTX appear as 12,288 MiB" in published(site.with_series(records=True).open())
    text = published(site.replace("inventory.yml", "divide: 2", "divide: 4").open())
    assert all(words in text for words in ("four times", "appear as 6,144 MiB", "-divide 4"))
    assert passages_with(r"-divide 2|\bhalves|appear as 12,288", text) == []
    text = published(site.replace("inventory.yml", "    divide: 4\n", "").open())
    assert "gets a whole GPU" in text
    assert passages_with(r"-divide \d|share\.submit|appear as", text) == []


def test_an_inventorys_text_stays_text_on_every_page(site):
    nasty = "<script>a|b</script> {{ x }} `y` \"q' $(z)"
    cards = [{"name": f"Card {nasty}", "capability": "7.5"}, "T4", {"name": "L4", "exclude": nasty}]
    environments = {"e": {"python": "/my envs/it's <b>/bin/python", "torch": "2.8.0+cu126"}}
    site.with_series(inventory_of({"n1": host(*cards)}, environments=environments, divide=2))
    assert f"Card {nasty}" in html.unescape(site.html("gpu-job/index.html"))
    for page in (site.folder / "site").rglob("*.html"):
        assert not re.search("<script>a|<b>/bin", page.read_text()), page
