"""Real Chromium on built sites. A request to anywhere but the test's own server fails the test, and is never sent."""

import fcntl
import json
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from pooldocs.run import Result, record_result
from pooldocs.run.results import StepResult
from pooldocs.tutorial import is_taken
from support import EXAMPLE, LAB, REPOSITORY, SiteFolder, host, inventory_of

expect.set_options(timeout=30_000)
THIRTY = [{"name": f"Lab Card {n}", "capability": "7.5", "memory": f"{n} GiB"} for n in range(1, 31)]
OWN_TABS = '# Own\n\n=== "Linux"\n\n    apt\n\n=== "macOS"\n\n    brew\n'
LIVE_PAGE = '---\nper_model: true\nlive: true\n---\n# Live\n\n{{ run("a.sh") }}\n\n{{ run("b.sh", live=false) }}\n'
SECOND_PAGE = "---\nper_model: true\n---\n# Second\n\nThis page is about the {{ model.name }}.\n"


def _example(site):
    tight = '# Tight\n\n`+require_gpus=(Capability>=7.5&&DeviceName=="x")`\n'
    site.with_series(EXAMPLE, records=True, manual=True).write({"docs/tight.md": tight, "docs/second.md": SECOND_PAGE})


def _live(site):
    """A page whose first step has a live record, and whose second has only a rehearsal's. Bash prints the output."""
    snippets = {"snippets/a.sh": 'echo "first, $KIND"\n', "snippets/b.sh": 'echo "second, $KIND"\n'}
    pages = {"docs/index.md": LIVE_PAGE}
    pages |= {name: (REPOSITORY / name).read_text() for name in ("docs/status.md", "docs/assets/site.css")}
    config = "site_name: Lab\ntheme: {name: material, font: false}\nextra_css: [assets/site.css]\nplugins: [pooldocs]\n"
    site.write({"inventory.yml": LAB, "mkdocs.yml": config} | snippets | pages)
    first, second, _ = (walk for walk in site.open().walks if walk.steps)
    for walk, kind, scope in [
        (first, "live", "member"),
        (first, "rehearsal", "troubles"),
        (second, "rehearsal", "troubles"),
    ]:
        result = Result(walk, kind, scope, str(site.folder), "25.14.1")
        for step in (step for step in walk.steps if is_taken(step, scope)):
            output = subprocess.check_output(["/bin/bash", "-c", step.snippet.text], env={"KIND": kind}, text=True)
            result.steps.append(StepResult(step, "passed", output))
        record_result(result, site.folder)


def _zensical(site, recipe=_example):
    """Another recipe's site, with its records, as `pooldocs render` writes it and Zensical builds it."""
    source = SiteFolder(site.folder / "source")
    recipe(source)
    assert source.pooldocs("render", "../plain").exit_code == 0
    built = SiteFolder(site.folder / "plain").run("zensical", "build")
    assert built.returncode == 0, built.stdout
    (site.folder / "plain/site").rename(site.folder / "site")


def _part_two(site, inventory, config=None):
    site.with_series(inventory, records=True)
    shutil.rmtree(site.folder / "docs/authors")
    for page in (site.folder / "docs").glob("*.md"):
        if page.name not in ("index.md", "pool.md", "status.md", "gpu-job.md"):
            page.unlink()
    site.write({"docs/own.md": OWN_TABS} | ({"mkdocs.yml": config} if config else {}))


def _two_pools(site):
    """Both have a T4. One TITAN RTX is whole, and the other divided."""
    k80 = host({"name": "Tesla K80", "memory": "11441 MiB"}, driver="470.256.02")
    lab = {"a": host("TITAN RTX", "T4"), "b": host("TITAN RTX", divide=4), "c": k80}
    inventory = json.loads(inventory_of(lab, ["2.5.1+cu118"]))
    inventory["pools"]["other"] = inventory["pools"]["lab"] | {"hosts": {"d": host("T4", "L4")}}
    _part_two(site, json.dumps(inventory))


def _rendered(site):
    """What `pooldocs render` makes of a new site. It has no plugin."""
    assert site.pooldocs("new", "source", "--example").exit_code == 0
    source = SiteFolder(site.folder / "source").write({"docs/second.md": SECOND_PAGE})
    assert source.pooldocs("render", "plain").exit_code == 0
    assert site.run("mkdocs", "build", "-f", "source/plain/mkdocs.yml", "-d", site.folder / "site").returncode == 0


RECIPES = {
    "two pools": _two_pools,
    "campus": lambda site: _part_two(site, inventory_of({f"w{n}": host("T4", cpus=n % 150 + 1) for n in range(300)})),
    "ranges": lambda site: _part_two(site, inventory_of({"l[001-091]": host("T4")})),
    "example": _example,
    "rendered": _rendered,
    "zensical": _zensical,
    "live": _live,
    "live zensical": partial(_zensical, recipe=_live),
    "thirty": lambda site: _part_two(site, inventory_of({f"w{n}": host(card) for n, card in enumerate(THIRTY)})),
    # That theme's own highlighter comes from an outside host.
    "default theme": lambda site: _part_two(
        site, EXAMPLE, "site_name: Lab\ntheme: {name: mkdocs, highlightjs: false}\nplugins: [search, pooldocs]\n"
    ),
}


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def served(tmp_path_factory, worker_id):
    """The address of a site of RECIPES, which is built on first use. The workers of one test run share the sites."""
    own = tmp_path_factory.getbasetemp()
    root = (own if worker_id == "master" else own.parent) / "sites"
    root.mkdir(exist_ok=True)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=root))
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def address(name):
        site = SiteFolder(root / name.replace(" ", "-"))
        with site.folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (site.folder / "site").exists():
                site.folder.mkdir(exist_ok=True)
                RECIPES[name](site)
                if not (site.folder / "site").exists():
                    site.write({"docs/second.md": SECOND_PAGE}).html()
        return f"http://127.0.0.1:{server.server_port}/{site.folder.name}/site/"

    yield address
    server.shutdown()
    server.server_close()


@pytest.fixture(scope="module")
def browser():
    # The headless shell is the same engine without a window, and takes a third less time.
    program = next(filter(None, map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser"))), None)
    assert program, "These tests need Chromium on the PATH: apt install chromium"
    with sync_playwright() as playwright:
        # No name resolves, so that not even the browser's own services reach out.
        chromium = playwright.chromium.launch(
            executable_path=program, args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        )
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser, served):
    """Opens a page as a new reader. Later addresses count from the site: `page.goto("pool/")`.

    With `phone=True`, the browser emulates a phone with a touch screen that is 390 px wide.
    """
    contexts, problems = [], []

    def open_page(path, site="example", width=1280, script="", search=False, phone=False, **options):
        base = served(site)
        if phone:
            width, options = 390, {"is_mobile": True, "has_touch": True, **options}
        context = browser.new_context(base_url=base, viewport={"width": width, "height": 850}, **options)
        contexts.append(context)
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.on("request", lambda sent: sent.url.startswith((base, "data:", "blob:")) or problems.append(sent.url))
        context.on("weberror", lambda web: "assets/pooldocs" in (web.error.stack or "") and problems.append(web.error))
        if not search:  # each page would index the whole site; and all else must work without it
            context.route("**/search_index.json", lambda route: route.abort())
        context.add_init_script(script or ";")
        page = context.new_page()
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
