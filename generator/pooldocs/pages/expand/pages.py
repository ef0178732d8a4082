"""Plans each page's walks, and renders its template for each of them."""

import itertools
import posixpath
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.wording import slug, suggestion
from pooldocs.pages.expand.calls import Calls
from pooldocs.pages.expand.context import context_for
from pooldocs.pages.expand.extending import inherited, parent_of
from pooldocs.pages.expand.front_matter import FrontMatter, description_in, names_model, read_front_matter
from pooldocs.pages.expand.left_out import pairs_refused, refuse_forbidden_options
from pooldocs.pages.expand.other_pages import NeedsOtherPages, OtherPages
from pooldocs.pages.expand.prose import with_prose
from pooldocs.pages.expand.templating import Templates, is_template
from pooldocs.pages.expand.unsuited import unsuited
from pooldocs.pool import catalog, compat
from pooldocs.pool.inventory import Environment, Inventory, Model, Pool
from pooldocs.schedulers import NoRoom
from pooldocs.series.sources import Sources
from pooldocs.tutorial import Omission, Page, TableOfContents, Walk


def _blank_walk(page: Page, front: FrontMatter, pool: Pool, model: Model | None, env: Environment | None) -> Walk:
    uses_gpus = bool(model or front.gpu_models or {"gpus", "sharing", "several-gpus"} & set(front.needs))
    only = front.only_models(pool)
    kinds = sorted(compat.Demand(models=only).kinds(env, model or pool), key=lambda kind: kind.gpu.is_amd)
    worker = pool.hosts[kinds[0].gpu.host] if kinds else next(iter(pool.hosts), None)
    switches = front.live, front.bare, front.per_environment, front.recommended_gpu
    return Walk(page.path, page.uri, pool, model, env, worker, uses_gpus, *switches, only_models=only)


def _preference(front: FrontMatter, env: Environment) -> tuple[bool, ...]:
    """A page that offers no choice prefers an environment that the reader need not make or download."""
    effort = (env.launch.own, bool(env.launch.copy)) if front.recommended_gpu else ()
    return not env.torch, not env.builds, env.launch.is_rocm, env.arch != catalog.ARCH, *effort


def _environment_for(front: FrontMatter, pool: Pool, model: Model | None) -> Environment | None:
    """Return the environment for a walk. If the page names no framework, one with PyTorch is preferred."""
    fitting = sorted(compat.environments_for(pool, model or pool), key=partial(_preference, front))
    if model is None:
        fitting += sorted(pool.environments, key=lambda env: not env.torch)
    elif front.environment or not any(env.judged for env in pool.environments):
        fitting += (env for env in pool.environments if not env.judged)
    return next((env for env in fitting if front.accepts(env) and front.has_enough_gpus(pool, env, model)), None)


def _walks_for_models(models: Sequence[Model | None], page: Page, front: FrontMatter, pool: Pool) -> Iterator[Walk]:
    for model in models:
        env = _environment_for(front, pool, model)
        # If no environment fits, the page is about another one, or the inventory's check reports this GPU model.
        lacks_environment = not env and (front.needs_environment or (model and pool.environments))
        if not lacks_environment and front.has_enough_gpus(pool, env, model):
            yield _blank_walk(page, front, pool, model, env)


def _blank_walks(page: Page, front: FrontMatter, pool: Pool) -> list[Walk]:
    if front.per_environment:
        usable = (env for env in front.environments_in(pool) if front.has_enough_gpus(pool, env, None))
        best = _environment_for(front, pool, next(iter(compat.best_first(pool)), None))
        return [_blank_walk(page, front, pool, None, env) for env in sorted(usable, key=lambda env: env is not best)]
    if not (front.has_model and pool.models):
        return list(_walks_for_models([None], page, front, pool))
    models = [model for model in compat.best_first(pool) if front.is_for(model)]
    walks = list(_walks_for_models(models, page, front, pool))
    if not walks and "several-gpus" in front.needs:  # a worker's two GPUs may be different models
        return list(_walks_for_models([None], page, front, pool))
    return walks


def _is_in_catalog(model: str) -> bool:
    return bool((designation := catalog.designation_of(model)) and catalog.names_for(designation))


def _check_names(front: FrontMatter, page: Page, inventory: Inventory) -> None:
    """Refuse a name that the inventory lacks. A GPU model that the catalog knows only leaves the page out."""
    environments = [env.name for pool in inventory.pools for env in pool.environments]
    models = [model for pool in inventory.pools for model in pool.models]
    odd = (name for name in front.gpu_models if not any(names_model(name, model) for model in models))
    for key, name, known in (
        ("pool", front.pool, list(inventory.pools.by_name)),
        ("environment", front.environment, environments),
        *(("gpu_models", name, list(map(str, models))) for name in odd if not _is_in_catalog(name)),
    ):
        if name and name not in known:
            line = page.source.count("\n", 0, page.source.lower().find(f"\n{key}") + 1) + 1
            message = f"The inventory has no {key.replace('gpu_models', 'GPU model')} `{name}`."
            raise BadInput(Finding(Code.BAD_VALUE, page.path, line, message, suggestion(name, known), subject=name))


def _copy_for(pool: Pool, first: Page, sources: Sources) -> Page:
    stem, ending = posixpath.splitext(first.uri)
    uri = f"{stem}-{slug(pool.name)}{ending}"
    return replace(first, uri=uri, copy_of=first.uri, pool=pool, hidden=sources.is_hidden(uri))


def _with_walks(page: Page, front: FrontMatter, pools: Sequence[Pool], inventory: Inventory) -> Page:
    if page.hidden:
        return page
    walks = tuple(walk for pool in pools for walk in _blank_walks(page, front, pool))
    page = replace(page, exempt=not front.jinja, left_out=not walks)
    page = replace(page, unsuited=tuple(unsuited(front, walks, inventory.pools)))
    if not walks and "several-gpus" in front.needs:
        page = replace(page, omissions=tuple(each for pool in pools for each in pairs_refused(pool)))
    return replace(page, walks=walks) if front.jinja and is_template(page.source) else page


def _plan(uri: str, sources: Sources, inventory: Inventory) -> list[Page]:
    """Return a template's page, or one page for each pool, with walks that have no prose or steps yet."""
    path = sources.page_path(uri)
    page = Page(path, uri, "", packaged=sources.is_packaged(path), overrides=sources.is_override(uri))
    is_hidden = sources.is_hidden(uri)
    try:
        page = replace(page, source=sources.page(uri))
        page = replace(page, extends=parent_of(page, sources))
        if is_hidden:  # it is read only for the snippets that it names
            return [replace(page, hidden=True)]
        defaults = inherited(page, sources)
        block, front = read_front_matter(page.source, page.path, defaults)
        _check_names(front, page, inventory)
    except BadInput as problem:
        return [replace(page, hidden=True) if is_hidden else replace(page, findings=problem.findings)]
    if not sources.may_be_template(uri):
        front = FrontMatter(**vars(front) | {"jinja": False})
    if page.follows_series:
        page = replace(page, unwanted=sources.unwanted_uris)
    lacking = {pool.name: tuple(front.lacks(pool)) for pool in inventory.pools}
    page = replace(
        page,
        front_matter=block,
        lacking=tuple(lacking.items()),
        part=front.part,
        menu_position=front.menu_position,
        for_administrators=front.for_administrators,
        description=description_in(block) or description_in(defaults),
        takes_one_walk=front.recommended_gpu,
    )
    pools = [pool for pool in inventory.pools if not lacking[pool.name]]
    pools.sort(key=lambda pool: pool.scheduler != front.prefers)  # the first one gets the page's own address
    page = replace(page, suited_pools=tuple(pools))
    if not front.per_pool:
        if page.overrides and not front.per_environment and 0 < len(pools) < len(inventory.pools):
            page = replace(page, pool=pools[0])  # otherwise the series would offer it to the other pools' users
        return [_with_walks(page, front, pools if front.per_environment else pools[:1], inventory)]
    suited, pools = pools, [pool for pool in pools if _blank_walks(page, front, pool)]
    if not pools:
        return [_with_walks(page, front, suited, inventory)]
    pages = [replace(page, pool=pools[0]), *(_copy_for(pool, page, sources) for pool in pools[1:])]
    return [_with_walks(each, front, [pool], inventory) for each, pool in zip(pages, pools, strict=True)]


def _without_clashes(pages: Sequence[Page], sources: Sources) -> Iterator[Page]:
    """Hide and report each copy of a page that would have the address of a file or of another copy."""
    taken = {*sources.docs_files, *sources.packaged_uris}
    for page in pages:
        if page.copy_of and page.uri in taken:
            message = f"This page's copy for pool {page.pool} would be {page.uri}, which another page is."
            finding = Finding(
                Code.BAD_VALUE, page.path, 1, message, "Rename that page, this one or the pool.", subject=page.uri
            )
            yield replace(page, hidden=True, walks=(), findings=(finding,))
        else:
            taken.add(page.uri)
            yield page


def template_uris(sources: Sources) -> Iterator[str]:
    """Yield the pages that are templates, as far as that can be told without an inventory."""
    for uri in itertools.filterfalse(sources.is_hidden, sources.page_uris()):
        with suppress(BadInput):
            source = sources.page(uri)
            if sources.may_be_template(uri) and is_template(source) and read_front_matter(source, uri)[1].jinja:
                yield uri


def _rendered(
    page: Page, others: OtherPages, sources: Sources, inventory: Inventory, cache: Cache
) -> tuple[Page, dict[str, str]]:
    """Return the page with its prose and steps, and the texts of the snippets that it was made from."""
    templates = Templates(page, sources, cache)
    body, skipped = page.source[len(page.front_matter) :], page.front_matter.count("\n")
    walks: list[Walk] = []
    findings: list[Finding] = []
    omissions: list[Omission] = []
    context = partial(context_for, inventory=inventory, others=others, cache=cache)
    for walk in page.walks:
        calls = Calls(walk, templates, context)
        try:
            parts = templates.render(body, page.path, calls.context | calls.functions(), skipped)
            rendered = with_prose(walk, parts)
            refuse_forbidden_options(rendered, sources, cache)
            walks.append(rendered)
        except NoRoom as problem:
            omissions.append(Omission(walk.name, str(problem)))
        except BadInput as problem:
            findings += problem.findings
        findings += calls.findings
        if walks and page.takes_one_walk:
            omissions = []
            break
    page = replace(page, findings=tuple(dict.fromkeys(findings)), snippets=tuple(templates.snippets))
    page = replace(page, omissions=tuple(omissions), left_out=not (walks or findings))
    return replace(page, walks=() if findings else tuple(walks)), templates.snippets


@dataclass
class _LastRendering:
    """The latest rendering of a page. The cache keeps it while `depends_on` stays the same."""

    depends_on: Hashable
    page: Page | None = None
    snippets: dict[str, str] = field(default_factory=dict)  # the texts that it was made from, by path


def _all_rendered(planned: list[Page], sources: Sources, inventory: Inventory, cache: Cache) -> list[Page]:
    contents = TableOfContents(planned)
    # A frozenset computes its hash once, and this is part of every page's key in the cache.
    outline = frozenset(
        (position, page.uri, page.copy_of, page.pool, page.suited_pools, page.part, page.published)
        for position, page in enumerate(planned)
    )
    series_folder = sources.settings.selection.folder if sources.settings.selection else ""

    def rendered(page: Page, finished: list[Page] | None = None) -> Page:
        def finished_contents() -> TableOfContents:
            if finished is None:
                raise NeedsOtherPages
            return TableOfContents(finished)

        own = page.path, page.uri, page.source, page.packaged, page.overrides, page.extends, page.unwanted
        listing = tuple(
            (each.uri, each.heading, each.description, each.menu_order, each.for_administrators, each.readers_pool)
            for each in finished or ()
            if each.is_tutorial
        )
        last = cache.call(_LastRendering, (own, inventory, outline, finished is None, listing))
        if not last.page or last.page.findings or not sources.reuse(last.snippets):
            others = OtherPages(page, contents, series_folder, finished_contents)
            last.page, last.snippets = _rendered(page, others, sources, inventory, cache)
        return last.page

    done = {page: page for page in planned if not page.walks}
    for page in planned:
        with suppress(NeedsOtherPages):
            done[page] = done.get(page) or rendered(page)
    return [done.get(page) or rendered(page, list(done.values())) for page in planned]


def expand(sources: Sources, inventory: Inventory, cache: Cache) -> list[Page]:
    """Return all pages. They are planned before they are rendered, so that a template can ask which are published.

    If rendering shows that no job fits a page, the other pages are rendered again without it."""
    wanted = [page for uri in sources.page_uris() for page in _plan(uri, sources, inventory)]
    planned = list(_without_clashes(wanted, sources))
    while True:
        pages = _all_rendered(planned, sources, inventory, cache)
        if all(plan.left_out == page.left_out for plan, page in zip(planned, pages, strict=True)):
            return pages
        planned = [page if page.left_out else plan for plan, page in zip(planned, pages, strict=True)]
