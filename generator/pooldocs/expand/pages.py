"""Stage one: a page's source becomes prose and steps, once for each walk. No record is seen here."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pooldocs import compat
from pooldocs.base.codes import Code
from pooldocs.base.files import read_text
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.wording import suggestion
from pooldocs.expand import templating
from pooldocs.expand.calls import Calls
from pooldocs.expand.context import context_for
from pooldocs.expand.front_matter import FrontMatter, read_front_matter
from pooldocs.expand.snippets import Snippets
from pooldocs.inventory import Inventory, Pool
from pooldocs.languages.escaping import resolve_markdown
from pooldocs.tutorial.walks import SLOT, Page, Walk


def _blank_walks(page: Page, front: FrontMatter, pool: Pool) -> Iterator[Walk]:
    uses_gpus = front.per_model or bool({"gpus", "sharing"} & set(front.needs))
    for model in pool.models if front.per_model else [None]:
        among = model or pool
        fitting = [*compat.environments_for(pool, among), *(() if model else pool.environments)]
        env = next((env for env in fitting if front.environment in (None, env.name)), None)
        if model and pool.environments and not env:
            continue  # the page names another environment, or the inventory's check reports this card
        kinds = compat.kinds_for(env, among)
        worker = pool.hosts[kinds[0].gpu.host] if kinds else next(iter(pool.hosts), None)
        yield Walk(page.path, page.uri, pool, model, env, worker, uses_gpus, front.live, front.bare)


class Renderer:
    """Renders the pages of one site. `uris` names them from the docs folder."""

    def __init__(self, site: Path, docs: str, uris: list[str], inventory: Inventory) -> None:
        self.inventory = inventory
        self.snippets = Snippets(site)
        self._planned = {uri: self._plan(site, f"{docs}/{uri}", uri) for uri in uris}

    def _plan(self, site: Path, path: str, uri: str) -> Page:
        """The page with blank walks. All are planned first, so that a template can ask which are left out."""
        page = Page(path, uri, "")
        try:
            page = replace(page, source=read_text(site / path, path))
            block, front = read_front_matter(page.source, path)
            self._check_names(front, page)
        except BadInput as problem:
            return replace(page, findings=problem.findings)
        pool = next(filter(front.suits, self.inventory.pools), None)
        walks = tuple(_blank_walks(page, front, pool)) if pool else ()
        templated = front.jinja and templating.is_template(page.source)
        return replace(page, front_matter=block, exempt=not front.jinja, left_out=not walks, walks=walks * templated)

    def _check_names(self, front: FrontMatter, page: Page) -> None:
        environments = [env.name for pool in self.inventory.pools for env in pool.environments]
        for key, name, known in (
            ("pool", front.pool, list(self.inventory.pools.by_name)),
            ("environment", front.environment, environments),
        ):
            if name and name not in known:
                line = page.source.count("\n", 0, page.source.lower().find(f"\n{key}") + 1) + 1
                message = f"The inventory has no {key} `{name}`."
                raise BadInput(Finding(Code.BAD_VALUE, page.path, line, message, suggestion(name, known)))

    def has_page(self, uri: str) -> bool:
        return uri in self._planned and not self._planned[uri].left_out

    def pages(self) -> list[Page]:
        return [self._render(page) if page.walks else page for page in self._planned.values()]

    def _render(self, page: Page) -> Page:
        body, skipped = page.source[len(page.front_matter) :], page.front_matter.count("\n")
        walks: list[Walk] = []
        findings: list[Finding] = []
        for walk in page.walks:
            context = context_for(walk, self.inventory, self.has_page)
            calls = Calls(walk, self.snippets, context)
            try:
                with templating.including(self.snippets.source):
                    prose = resolve_markdown(templating.render(body, page.path, context | calls.functions(), skipped))
                walks.append(_in_reading_order(walk, prose, calls))
            except BadInput as problem:
                findings += problem.findings
            findings += calls.findings
        return replace(page, walks=() if findings else tuple(walks), findings=tuple(dict.fromkeys(findings)))


def _in_reading_order(walk: Walk, prose: str, calls: Calls) -> Walk:
    """The steps are those that the prose shows, in its order, wherever the template made them."""
    shown = [int(index) for index in SLOT.findall(prose) if index != "status"]
    numbers = iter(range(len(shown)))
    prose = SLOT.sub(lambda slot: slot[0] if slot[1] == "status" else f"\x04{next(numbers)}\x05", prose)
    return replace(walk, prose=prose, steps=tuple(calls.steps[index] for index in shown))
