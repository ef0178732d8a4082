"""Search, above all for a pasted error, under Material, Zensical and the default theme."""

import json
import re

import pytest
from playwright.sync_api import expect

from pooldocs.base.grouping import grouped
from pooldocs.site import open_site
from pooldocs.tutorial import Trouble
from support import REPOSITORY

FOUND = """(link) => {
    document.querySelector(".md-search__scrollwrap").scrollBy(0, 1000); // the list fills as it is scrolled
    return document.querySelector(link) !== null;
}"""
HELD = "Job has gone over cgroup memory limit of 2048 megabytes."
OPEN_SEARCH = "body:has(.md-search__input) #__search:checked, .modal.show, dialog[open]"
NO_KERNEL = "RuntimeError: CUDA error: no kernel image is available for execution on the device"
NO_TORCH = """Traceback (most recent call last):
  File "/home/ada/train.py", line 3, in <module>
    import torch
ModuleNotFoundError: No module named 'torch'"""
LINKS_FOR = """async (box, queries) => {
    const found = [];
    for (const query of queries) {
        box.value = query.replaceAll("\\n", " ");
        box.dispatchEvent(new Event("input"));
        await null; // The links are made one microtask later.
        const links = [...document.querySelectorAll(".pd-shortcuts a")];
        found.push(links.map((link) => [link.pathname.split("/").at(-2), link.firstChild.textContent, link.href]));
    }
    return found;
}"""
WITHOUT_VISIBLE_ROW = """(links) => links.filter((link) => {
    history.replaceState(null, "", link); // A real navigation would also paint each row, which takes long.
    dispatchEvent(new Event("hashchange"));
    const row = document.querySelector("tr.pd-found");
    const { left, top, height } = row?.getBoundingClientRect() ?? {};
    return !height || !row.contains(document.elementFromPoint(left + 20, top + height / 2));
})"""
PRESS_AT_ONCE = """(keys) => {
    for (const key of keys) {
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
    }
}"""
STANDS_STILL = """() => new Promise((done) => {
    let frames = 0, place;
    const step = () => {
        frames = place === scrollY && !document.body.hasAttribute("data-md-scrolllock") ? frames + 1 : 0;
        place = scrollY;
        frames > 20 ? done() : requestAnimationFrame(step);
    };
    step();
})"""


def search_for(page, query):
    """Open the search as a reader of this theme does, paste the query, and return the direct links."""
    box = page.get_by_placeholder("Search")
    on_a_phone = '.md-header__button:is([for="__search"], [data-md-component="search-toggle"])'
    opener = f'{on_a_phone}, .md-search__button, .nav-link[data-bs-target="#mkdocs_search_modal"]'
    if page.locator(".md-search__button").count():
        expect(box).to_be_attached()  # Zensical makes its search once it has the index.
    page.locator(opener).locator("visible=true").or_(box.locator("visible=true")).first.click()
    box.click()
    box.fill(query)
    return page.locator(".pd-shortcuts a")


def links_for(page, queries):
    """Return the page, the message and the address of each link that the search offers, for each query."""
    if not page.locator(".pd-shortcuts").count():
        expect(search_for(page, HELD)).to_have_count(1)  # The messages have now been loaded.
    return page.get_by_placeholder("Search").evaluate(LINKS_FOR, queries)


def offered(page, pasted):
    return [link[:2] for link in links_for(page, [pasted])[0]]


def as_another_member_would_see(output):
    """With other names of files, hosts and jobs, and other sizes."""
    output = re.sub(r"gpu(?=\.)|sine_area|points|study|--rate|gpu-a|rtx-01|source=.pool", r"\g<0>x7", output)
    return re.sub(r"(?<=[Jj]ob )\d+|(?<=[Ll]ine )\d+|(?<=NumHolds = )\d+|\d+(?= running|\.\d+ GiB)", "73", output)


def test_search_finds_a_name_inside_an_expression(visit):
    page = visit("", search=True)
    for query in ("DeviceName", "require_gpus"):
        search_for(page, query)
        for link in ('[href*="gpu-job/"][href$="#the-submit-file"]', '[href*="tight/"]'):
            page.wait_for_function(FOUND, arg=f'.md-search-result__link[href*="{query.lower()}"]{link}')


def test_the_real_output_of_every_provoked_trouble_leads_to_its_row(visit):
    recorded = {}
    for file in sorted(REPOSITORY.glob("records/*/*.json")):
        steps = json.loads(file.read_text())["steps"]
        recorded |= {(file.parent.name, step["snippet"]): " ".join(step["output"]) for step in steps if step["output"]}
    rows = {
        (walk.uri.removesuffix(".md"), step.provoke.snippet.path): step.look_for
        for walk in open_site(REPOSITORY).walks
        for step in walk.steps
        if isinstance(step, Trouble) and step.provoke
    }
    provoked = sorted(rows.keys() & recorded.keys())
    assert len(provoked) > 90
    page = visit("")
    found = links_for(page, [as_another_member_would_see(recorded[key]) for key in provoked])
    offers = {key: [link[:2] for link in links] for key, links in zip(provoked, found, strict=True)}
    assert [key for key in provoked if [key[0], rows[key]] not in offers[key]] == []


def test_common_errors_find_a_row_and_unrelated_ones_none(visit):
    page = visit("")
    for pasted, tutorial in {
        "CUDA is unavailable to this job.": "gpu-job",
        "RuntimeError: No CUDA GPUs are available": "slurm-job",
        "AssertionError: Torch not compiled with CUDA enabled": "gpu-job",
        "ModuleNotFoundError: No module named 'torch'": "environments-campus",
        "torch.OutOfMemoryError: CUDA out of  memory. Tried to allocate": "gpu-job",
        "DRIVER ON YOUR SYSTEM": "gpu-job",
        HELD: "gpu-job",
        "Job has gone over memory limit of 1 megabytes.": "gpu-job",
    }.items():
        assert tutorial in dict(offered(page, pasted)), pasted
    for pasted in (
        "No such file or directory",
        "cat: x.log: No such file or directory",
        "depending on the card",
        "Task was destroyed but it is pending!",
        "asyncio.exceptions.CancelledError: the download was cancelled at the user's request",
        "W0102 torch.distributed: the default of --standalone will change in a later release",
    ):
        assert offered(page, pasted) == []
    for typed in ("pending", "my job is pending", "qosmaxgresperuser"):
        assert "slurm-job" in dict(offered(page, typed)), typed


@pytest.mark.parametrize(
    ("site", "start", "phone", "keys"),
    [
        ("example", "", False, ["ArrowDown", "ArrowUp", "Enter"]),
        ("example", "gpu-job/", True, []),
        ("default theme", "gpu-job/", False, ["ArrowDown", "Enter"]),
        ("zensical", "gpu-job/", True, []),
    ],
)
def test_keys_and_taps_reach_the_row_also_twice(visit, site, start, phone, keys):
    page = visit(start, site, phone=phone)
    for _ in range(2):
        page.mouse.wheel(0, -100_000)
        links = search_for(page, HELD)
        expect(links).to_have_count(1)
        if phone and site == "example":
            expect(page.locator("body[data-md-scrolllock]")).to_be_attached()
        for key in keys:
            page.keyboard.press(key)
        if not keys:
            links.tap()
        expect(page.locator(OPEN_SEARCH)).to_have_count(0)
        expect(page.locator(".pd-found")).to_contain_text("request_memory")
        page.evaluate(STANDS_STILL)
        expect(page.locator(".pd-found")).to_be_in_viewport(ratio=0.9)
    page.locator("article .pd-copy, [role=main] .pd-copy").first.click()  # The search no longer covers the page.


def test_the_search_stays_closed_if_enter_comes_before_the_theme_has_noticed_the_focus(visit):
    page = visit("gpu-job/")
    expect(search_for(page, HELD)).to_have_count(1)
    page.keyboard.press("ArrowDown")
    page.evaluate(STANDS_STILL)
    page.evaluate(PRESS_AT_ONCE, ["ArrowUp", "Enter"])
    page.evaluate(STANDS_STILL)
    assert page.locator(OPEN_SEARCH).count() == 0


def test_every_troubleshooting_link_ends_on_a_visible_row(visit):
    page = visit("", phone=True)
    pages = page.request.get("assets/pooldocs/shortcuts.json").json()["pages"]
    messages = {(each["uri"], message) for each in pages for row in each["rows"] for message in row}
    found = links_for(page, sorted({message.replace(" ... ", " 7 ") for _, message in messages}))
    links = sorted({address for each in found for _, _, address in each if "#trouble=" in address})
    assert len(links) > 0.9 * len(messages) > 200  # Two messages of one row may share a link.
    missed = []
    for same_page in grouped(links, lambda link: link.partition("#")[0]):
        page.goto(same_page[0].partition("#")[0])
        missed += page.evaluate(WITHOUT_VISIBLE_ROW, same_page)
    assert missed == []


def test_a_row_in_another_tab_is_shown_without_changing_the_readers_choice(visit):
    page = visit("environments-campus/", "zensical")
    chosen = page.locator(".pd-chooser select").input_value()
    expect(search_for(page, "ERROR: No matching distribution found for timm")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.locator(".pd-found")).to_be_in_viewport()
    expect(page.locator(".pd-chooser select")).not_to_have_value(chosen)
    page.goto("environments-campus/")
    expect(page.locator(".pd-chooser select")).to_have_value(chosen)


def test_the_readers_pool_and_the_most_basic_tutorial_come_first(visit):
    page = visit("")
    expect(search_for(page, NO_KERNEL)).to_have_count(4)
    page.keyboard.press("Enter")  # Nothing tells the reader's pool yet, so this only leads into the list.
    expect(page.locator(".pd-shortcuts a:focus")).to_contain_text("Pool lab, HTCondor")
    assert offered(page, f"{NO_KERNEL} srun: error: n1: task 0: Exited with exit code 1")[0][0] == "slurm-job"
    for read, tutorial, own_environment in (
        ("start-campus/", "slurm-job", "environments-campus"),
        ("start/", "gpu-job", "environments"),
    ):
        page.goto(read)
        page.goto("glossary/")
        assert offered(page, NO_KERNEL)[0][0] == tutorial
        assert offered(page, "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB")[0][0] == tutorial
        assert offered(page, NO_TORCH)[0][0] == own_environment
    assert offered(page, f"slurmstepd: error: {NO_KERNEL}")[0][0] == "slurm-job"


def test_word_search_takes_options_puts_the_manual_last_and_knows_the_readers_pool(visit):
    page = visit("start/", search=True)
    results = page.locator(".md-search-result__item > a:first-child")
    for query, word in (("--gres", "gres"), ("--mem", "mem"), ("#SBATCH --time=1:00:00", "time")):
        expect(search_for(page, query).first).to_contain_text(f"--{word} is explained in")
        expect(page.locator(f".md-search-result__link[href*='{word}']").first).to_be_attached()
        expect(page.get_by_placeholder("Search")).to_have_value(query)
    search_for(page, "partition")
    expect(page.locator(".md-search-result__link[href*='h=partition']").first).to_be_attached()
    assert [link for link in results.evaluate_all("(all) => all.map((a) => a.href)")[:8] if "authors/" in link] == []
    search_for(page, "jupyter")  # The theme ranks the copy for the other pool higher.
    expect(page.locator(".md-search-result__link[href*='h=jupyter']").first).to_be_attached()
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("/interactive/"))


def test_zensical_finds_an_option_and_does_not_deny_a_row_that_it_shows(visit):
    page = visit("start-campus/", "zensical", search=True)
    status = page.locator("dialog [role=status]")
    links = search_for(page, f"{NO_KERNEL} xyzzy")
    expect(status).to_have_text("No results")
    expect(links.first).to_have_attribute("href", re.compile("/slurm-job/"))
    expect(status).to_be_hidden()
    page.get_by_placeholder("Search").fill("--gres")
    expect(status).to_be_visible()
    expect(links.first).to_contain_text("--gres")
    page.keyboard.press("Enter")
    expect(page.locator("mark.pd-found")).to_have_text("--gres")
    expect(page.locator("mark.pd-found")).to_be_in_viewport()


def test_a_hosts_name_leads_into_its_fold(visit):
    page = visit("", "ranges", phone=True)
    search_for(page, "L042.lab.example").tap()
    found = page.locator("details[open] mark.pd-found")
    expect(found).to_have_text("l042")
    expect(found).to_be_in_viewport()
    page.goto("pool/?h=l077")  # as the theme's own result does
    expect(found).to_have_text("l077")
    expect(found).to_be_in_viewport()
