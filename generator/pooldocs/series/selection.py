"""The plugin's options `series` and `series_dir`."""

import posixpath
from dataclasses import dataclass

from pooldocs.base.codes import Code
from pooldocs.base.findings import Mistake
from pooldocs.base.wording import suggestion
from pooldocs.series.files import HOME, page_names

_ON, _OFF = ("true", "yes", "on"), ("false", "no", "off", "null", "none", "~", "")


@dataclass(frozen=True)
class Selection:
    pages: tuple[str, ...]  # those that the site wants, such as gpu-job.md
    folder: str = ""  # for them, from the docs folder
    mistakes: tuple[tuple[str, Mistake], ...] = ()  # each with its option

    def uri_of(self, page: str) -> str:
        return posixpath.join(self.folder, page)


def page_called(written: str) -> str:
    """`gpu-job`, `gpu-job.md` and `docs/gpu-job.md` are one page. Raises Mistake."""
    known = [page.removesuffix(".md") for page in page_names()]
    stem = posixpath.basename(written.strip().lower()).removesuffix(".md")
    if stem not in known:
        raise Mistake(f"The series has no page `{written}`.", suggestion(stem, known, "pages"), Code.BAD_VALUE)
    return f"{stem}.md"


def _folder(written: str, docs: str) -> str:
    """Like a glob of `pages`, it may start at the docs folder or at its parent. Raises Mistake."""
    folder = posixpath.normpath(written.strip() or ".")
    parts = [] if folder == "." else folder.split("/")
    if not folder.isprintable() or "\\" in folder or any(not part or part.startswith(".") for part in parts):
        fix = "Name a folder inside the docs folder, as in `series_dir: gpu`."
        raise Mistake(f"The series cannot be published in `{written}`.", fix, Code.BAD_VALUE)
    return "/".join(parts[1:] if parts[:1] == [posixpath.basename(docs)] else parts)


def selection_of(wanted: object, folder: object, docs: str) -> Selection | None:
    """Of the options' values, as MkDocs or our own reader of YAML gives them. None if the site takes no series."""
    switch = str(wanted).lower()
    if switch in _OFF:
        return None
    if switch in _ON:
        wanted = page_names()
    pages, mistakes = [HOME], []
    if isinstance(wanted, dict):
        fix = "Write `true`, or a list of pages. The folder is an option of its own, `series_dir`."
        mistakes.append(("series", Mistake("`series` takes no keys.", fix, Code.BAD_VALUE)))
        wanted = []
    for written in wanted if isinstance(wanted, list) else str(wanted).split(","):
        try:
            pages.append(page_called(str(written)))
        except Mistake as mistake:
            mistakes.append(("series", mistake))
    try:
        place = _folder(str(folder or ""), docs)
    except Mistake as mistake:
        place = ""
        mistakes.append(("series_dir", mistake))
    return Selection(tuple(dict.fromkeys(pages)), place, tuple(mistakes))
