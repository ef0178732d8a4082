"""Reads the installed files of the series."""

import re
from pathlib import Path

from pooldocs.base.files import files_below, is_leftover, read_text
from pooldocs.base.regex import regex

_IN_A_WHEEL = Path(__file__).with_name("site")
ROOT = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else Path(__file__).parents[3]  # the repository

HOME = "index.md"
REFERENCE = ("pool.md", "glossary.md", "status.md")
# A link to one of these names leads to the first of its pages that the reader's pool has.
ALIASES = {"gpu-in-detail.md": ("gpu-job.md", "slurm-job.md")}
PARENTS = "series/"  # where `{% extends %}` finds its pages

_BLOCK = regex(r"\{% block (\w+)(?: scoped)? %\}\n?(.*?)\{% endblock %\}", re.DOTALL)
_HEADING = regex(r"^(?:##|\{\{ h \}\}) (.+?)(?:\{[#%:]|$)", re.MULTILINE)


def page_names() -> list[str]:
    """Return the names of the series' pages, relative to the docs folder."""
    return sorted(path.name for path in (ROOT / "docs").glob("*.md") if not is_leftover(path.name))


def names() -> list[str]:
    snippets = (name for name in files_below(ROOT / "snippets") if not is_leftover(name))
    return [*(f"docs/{name}" for name in page_names()), *(f"snippets/{name}" for name in snippets)]


def text_of(name: str) -> str:
    """Return the text of a file of the series. Raises BadInput."""
    return read_text(ROOT / name, name)


def all_texts() -> dict[str, str]:
    """Return the text of every page and snippet, by its name."""
    return {name: text_of(name) for name in names()}


def heading_in(block: str) -> str:
    """Return a block's first heading, with `...` for each part that depends on the pool."""
    heading = _HEADING.search(block)
    return re.sub(r"\{\{.*?\}\}", "...", heading[1]).strip() if heading else ""


def blocks_in(page: str) -> dict[str, str]:
    """Return the text of each block by its name. This suits only the series' pages, which never nest blocks."""
    return dict(_BLOCK.findall(page))
