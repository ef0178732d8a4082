"""Plans each page's walks, and renders its template for each of them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pooldocs import catalog, compat
from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.wording import suggestion
from pooldocs.expand.calls import Calls
from pooldocs.expand.context import context_for
from pooldocs.expand.front_matter import FrontMatter, read_front_matter
from pooldocs.expand.prose import with_prose
from pooldocs.expand.templating import Templates, is_template
from pooldocs.inventory import Environment, Inventory, Model, Pool
from pooldocs.sources import Sources
from pooldocs.tutorial import Page, Walk


def _blank_walk(page: Page, front: FrontMatter, pool: Pool, model: Model | None, env: Environment | None) -> Walk:
    uses_gpus = front.per_model or bool({"gpus", "sharing"} & set(front.needs))
    kinds = sorted(compat.kinds_for(env, model or pool), key=lambda kind: kind.gpu.is_amd)
    worker = pool.hosts[kinds[0].gpu.host] if kinds else next(iter(pool.hosts), None)
    return Walk(page.path, page.uri, pool, model, env, worker, uses_gpus, front.live, front.bare, front.per_environment)


def _preference(env: Environment) -> tuple[bool, ...]:
    return not env.torch, not env.builds, env.launch.is_rocm, env.arch != catalog.ARCH


def _environment_for(front: FrontMatter, pool: Pool, model: Model | None) -> Environment | None:
    """A page that names no framework is taken to be about PyTorch, where there is a choice."""
    fitting = sorted(compat.environments_for(pool, model or pool), key=_preference)
    if model is None:
        fitting += sorted(pool.environments, key=lambda env: not env.torch)
    elif front.environment or not any(env.judged for env in pool.environments):
        fitting += (env for env in pool.environments if not env.judged)
    return next(filter(front.accepts, fitting), None)


def _blank_walks(page: Page, front: FrontMatter, pool: Pool) -> Iterator[Walk]:
    if front.per_environment:
        yield from (_blank_walk(page, front, pool, None, env) for env in front.environments_in(pool))
        return
    for model in pool.models if front.per_model else [None]:
        env = _environment_for(front, pool, model)
        # Without one, the page is about another environment, or the inventory's check reports this card.
        if env or not (model and pool.environments):
            yield _blank_walk(page, front, pool, model, env)


def _check_names(front: FrontMatter, page: Page, inventory: Inventory) -> None:
    environments = [env.name for pool in inventory.pools for env in pool.environments]
    for key, name, known in (
        ("pool", front.pool, list(inventory.pools.by_name)),
        ("environment", front.environment, environments),
    ):
        if name and name not in known:
            line = page.source.count("\n", 0, page.source.lower().find(f"\n{key}") + 1) + 1
            message = f"The inventory has no {key} `{name}`."
            raise BadInput(Finding(Code.BAD_VALUE, page.path, line, message, suggestion(name, known)))


def _plan(uri: str, sources: Sources, inventory: Inventory) -> Page:
    """The page with blank walks."""
    page = Page(sources.page_path(uri), uri, "")
    if sources.is_hidden(uri):
        with suppress(BadInput):  # it is read only for the snippets that it names
            page = replace(page, source=sources.page(uri))
        return replace(page, hidden=True)
    try:
        page = replace(page, source=sources.page(uri))
        block, front = read_front_matter(page.source, page.path)
        _check_names(front, page, inventory)
    except BadInput as problem:
        return replace(page, findings=problem.findings)
    suiting = [pool for pool in inventory.pools if front.suits(pool)]
    pools = suiting if front.per_environment else suiting[:1]
    walks = tuple(walk for pool in pools for walk in _blank_walks(page, front, pool))
    page = replace(page, front_matter=block, exempt=not front.jinja, left_out=not walks)
    return replace(page, walks=walks) if front.jinja and is_template(page.source) else page


def expand(sources: Sources, inventory: Inventory, cache: Cache) -> list[Page]:
    """All pages are planned first, so that a template can ask which of them are published."""
    planned = [_plan(uri, sources, inventory) for uri in sources.page_uris()]
    published = frozenset(page.uri for page in planned if page.published)
    templates = Templates(sources, cache)

    def rendered(page: Page) -> Page:
        body, skipped = page.source[len(page.front_matter) :], page.front_matter.count("\n")
        walks: list[Walk] = []
        findings: list[Finding] = []
        for walk in page.walks:
            calls = Calls(walk, templates, partial(context_for, inventory=inventory, published=published, cache=cache))
            try:
                parts = templates.render(body, page.path, calls.context | calls.functions(), skipped)
                walks.append(with_prose(walk, parts))
            except BadInput as problem:
                findings += problem.findings
            findings += calls.findings
        return replace(page, walks=() if findings else tuple(walks), findings=tuple(dict.fromkeys(findings)))

    return [rendered(page) if page.walks else page for page in planned]
