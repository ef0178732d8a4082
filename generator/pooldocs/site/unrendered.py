"""Finds a page that is written as a template, and would be published as it is because `pages` does not name it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.regex import regex
from pooldocs.languages.markdown import only_prose
from pooldocs.pages.expand.front_matter import block_of
from pooldocs.pages.expand.templating import is_template
from pooldocs.series.sources import Sources
from pooldocs.site.config import options_by_name, read_config

_JINJA_PLUGINS = {"macros", "markdownextradata"}
_EXEMPT = regex(r"^jinja: *(?:false|no|off)\b", re.MULTILINE | re.IGNORECASE)
_STEP = regex(r"""\{\{[-+]?\s*(?:save|run|verify)\(\s*["'](?P<snippet>[^"'\n]+)["']""")
_OUR_NAME = regex(
    r"(?<!\$)\{\{[-+]?\s*(?:(?:pools?|model|env|worker|vars|about)[.\[]|(?:save|run|verify|trouble)\(|fence\b)"
    r"|\{%[-+]?\s*(?:if|for\s+\w+\s+in)\s+(?:pools\b|(?:pool|model|env|worker|vars|about)\.)"
)


def _first_use(source: str, sources: Sources) -> int | None:
    """Return the line of the first Jinja that is meant for pooldocs.

    A step with one of the snippets always is. One of our names may also be another plugin's, or be indented code."""
    steps, names = [], []
    for number, line in enumerate(only_prose(source).split("\n"), 1):
        if any(f"snippets/{step['snippet']}" in sources.all_snippets for step in _STEP.finditer(line)):
            steps.append(number)
        elif _OUR_NAME.search(line) and not line.startswith(("    ", "\t")):
            names.append(number)
    if names and _JINJA_PLUGINS.intersection(options_by_name(read_config(sources.folder).tree.get("plugins"))):
        names = []
    return min(steps + names, default=None)


def unrendered_pages(sources: Sources) -> Iterator[Finding]:
    for uri in sources.own_pages:
        if sources.may_be_template(uri) or sources.is_hidden(uri):
            continue
        with suppress(BadInput):
            source = sources.page(uri)
            if is_template(source) and not _EXEMPT.search(block_of(source)) and (line := _first_use(source, sources)):
                message = "Readers would see this Jinja as it is, because the plugin's option `pages` omits this page."
                fix = f"Add `{uri}` to `pages` in mkdocs.yml. If the page is no template, give it `jinja: false`."
                yield Finding(Code.NOT_RENDERED, sources.page_path(uri), line, message, fix)
