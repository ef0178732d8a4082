"""Makes a copy of a site with every template filled in, which any builder of MkDocs sites can build."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.languages.yaml.tree import line_of
from pooldocs.languages.yaml.writing import document
from pooldocs.pages.expand.front_matter import read_front_matter
from pooldocs.pages.publish import Publication, menu_hook, styling
from pooldocs.series.sources import Sources
from pooldocs.site import Site, menu_of
from pooldocs.site.config import Config, options_by_name, read_config
from pooldocs.site.writing.extras import MENU_HOOK, Extras
from pooldocs.site.writing.plain_folder import MARK, Content, check_target, update_folder

_A_LIST = "Write a list, with each entry on a line of its own after `- `."
_LISTS: dict[str, Any] = {
    **dict.fromkeys(["extra_css", "extra_javascript", "hooks"], list),
    **dict.fromkeys(["nav", "plugins", "markdown_extensions"], list | dict),
}


@dataclass(frozen=True)
class PlainSite:
    files: Mapping[str, Content]  # by path
    extras: Extras


def _mistakes_in(config: Config) -> Iterator[Finding]:
    """Report the settings that `render` changes, if they have the wrong form. The site builder checks the others."""
    tree, file = config.tree, config.path.name
    if not tree:
        message = "This is missing or empty, so there is no site to write."
        yield Finding(Code.YAML, file, 1, message, "It needs `site_name: ...`.")
    wrong = {key: _A_LIST for key, kind in _LISTS.items() if tree.get(key) and not isinstance(tree[key], kind)}
    if not isinstance(tree.get("extra") or {}, dict):
        wrong["extra"] = "Write each entry on a line of its own, as `NAME: VALUE`."
    for key in ("plugins", "markdown_extensions"):
        for name, options in options_by_name(tree.get(key)).items():
            if not isinstance(options, dict):
                wrong[key] = f"Write the options of `{name}` as `OPTION: VALUE`."
    for key, fix in wrong.items():
        yield Finding(Code.BAD_VALUE, file, line_of(tree, [key]), f"`{key}` has the wrong form.", fix, subject=key)


def _as_entries(options: dict[str, Any]) -> list[Any]:
    return [{name: own} if own else name for name, own in options.items()]


def _plain_config(config: Any, sources: Sources, publication: Publication) -> Any:
    """Return the configuration with the changes that the plugin makes to it during a build."""
    if "plugins" in config:
        plugins = options_by_name(config["plugins"])
        config["plugins"] = _as_entries({name: options for name, options in plugins.items() if name != "pooldocs"})
    extensions = options_by_name(config.get("markdown_extensions"))
    for name in styling.guards_among(extensions):
        extensions.pop(name, None)
    for name, options in styling.EXTENSIONS.items():
        extensions[name] = {**extensions.get(name, {}), **options}
    config["markdown_extensions"] = _as_entries(extensions)
    for key, ours in (("extra_css", styling.STYLES), ("extra_javascript", styling.SCRIPTS)):
        config[key] = [*ours, *(path for path in config.get(key) or () if path not in ours)]
    if nav := menu_of(config.get("nav"), sources, publication.navigation):
        config["nav"] = nav
    for key in ("docs_dir", "site_dir"):
        config.pop(key, None)
    return config


def _with_default(front_matter: str, key: str, value: object) -> str:
    """Return a page's front matter with this key, unless it has the key already."""
    if f"\n{key}:" in front_matter:
        return front_matter
    return f"---\n{key}: {json.dumps(value, ensure_ascii=False)}\n" + (front_matter.partition("\n")[2] or "---\n")


def _front_matter(uri: str, sources: Sources, publication: Publication, has_macros: bool) -> str:
    text = publication.copies.get(uri, "")
    if uri not in publication.copies:
        with suppress(BadInput):  # a preview shows that mistake in place of the page
            text = read_front_matter(sources.page(uri), uri)[0]
    if has_macros and uri in publication.templates:
        text = _with_default(text, "render_macros", False)
    return _with_default(text, "title", publication.titles[uri]) if uri in publication.titles else text


def _docs(sources: Sources, publication: Publication, has_macros: bool) -> dict[str, Content]:
    own = {uri: file for uri, file in sources.docs_files.items() if uri not in publication.left_out}
    pages = {
        uri: (_front_matter(uri, sources, publication, has_macros) + text).encode()
        for uri, text in publication.markdown.items()
    }
    files = {uri: file for uri, file in own.items() if file.is_file()}  # a link may lead nowhere
    return {**files, **pages, **publication.files, **styling.assets(publication)}


def _take_for_pages(extras: Extras, sources: Sources, publication: Publication) -> None:
    for uri in sorted({*sources.own_pages, *publication.markdown} - publication.left_out):
        with suppress(BadInput):
            is_rendered = uri in publication.templates and uri in publication.markdown  # or else it is unchanged
            extras.take_for_page(uri, publication.markdown[uri] if is_rendered else sources.page(uri))


def plain_site(sources: Sources, publication: Publication, target: Path) -> PlainSite:
    """Work out the files of the plain site, and write nothing. Raises BadInput."""
    config = read_config(sources.folder)
    if mistakes := list(_mistakes_in(config)):
        raise BadInput(*mistakes)
    check_target(target, sources.folder / sources.settings.docs)
    extras = Extras(sources, config, target)
    tree = _plain_config(config.tree, sources, publication)
    try:
        extras.take_for_config(tree)
        _take_for_pages(extras, sources, publication)
    except OSError as problem:
        message, fix = f"Cannot read this file: {problem.strerror}.", "Check its permissions."
        raise BadInput(Finding(Code.UNREADABLE, str(problem.filename), 1, message, fix)) from None
    docs = _docs(sources, publication, "macros" in options_by_name(tree.get("plugins")))
    files = {**extras.files, **{f"docs/{uri}": content for uri, content in docs.items()}}
    if readers := publication.navigation.readers():
        files[MENU_HOOK] = Path(menu_hook.__file__).read_bytes()
        tree["hooks"] = [*(tree.get("hooks") or ()), MENU_HOOK]
        tree["extra"] = {**(tree.get("extra") or {}), menu_hook.KEY: readers}
    return PlainSite(files | {"mkdocs.yml": MARK + document(tree).encode()}, extras)


def write_plain_site(site: Site, target: Path) -> PlainSite:
    """Write the plain site. An earlier one is changed only once the new one is complete. Raises BadInput."""
    plain = plain_site(site.sources, site.publish(), target)
    update_folder(target, plain.files)
    return plain
