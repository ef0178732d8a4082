"""The one reader of pages and snippets. Within one opening of a site, each file is read once.

A site that takes the series has its pages and snippets too, at the paths that copies would have. A file of the site's
own at such a path is an *override*, and is read instead.
"""

import difflib
import os
import posixpath
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pooldocs import series
from pooldocs.base.codes import Code
from pooldocs.base.files import MAX_PAGE, MAX_SNIPPET, PAGE_ENDINGS, files_below, is_leftover, read_text
from pooldocs.base.findings import BadInput, Mistake
from pooldocs.base.regex import regex
from pooldocs.languages.markdown import only_prose
from pooldocs.schedulers import SCHEDULERS
from pooldocs.series import removed

if TYPE_CHECKING:  # it is slow to import, and a check of plain docs needs only this module's constants
    from pathspec import GitIgnoreSpec


_ALWAYS_EXCLUDED = (".*", "/templates/")  # as in MkDocs

_QUOTED = regex(r"""["']([^"'\n]+)(?=["'])""")
_USES_BLOCKS = regex(r"\{%[-+]?\s*(?:block|extends)\s")
_EXTENDS_SERIES = regex(rf"""\{{%[-+]?\s*extends\s*["']{series.PARENTS}""")
_LEAST_LIKENESS = 0.75  # a snippet is suggested if its name is this similar to the missing one


def for_scheduler(path: str, scheduler: str) -> str:
    """Return the path of one scheduler's version of a snippet: `a/b.md` becomes `a/slurm/b.md`."""
    folder, slash, name = path.rpartition("/")
    return f"{folder}{slash}{scheduler}/{name}"


def _stem(path: str) -> str:
    return posixpath.basename(path).lower().partition(".")[0]


@dataclass(frozen=True)
class Settings:
    """What mkdocs.yml says about where the pages are."""

    docs: str = "docs"
    pages: Sequence[str] = ("*",)
    excluded: "GitIgnoreSpec | None" = None
    drafts: "GitIgnoreSpec | None" = None  # only where drafts are hidden
    baseline: str | None = None  # the file of accepted findings in plain pages
    unlisted: "GitIgnoreSpec | None" = None  # `not_in_nav`
    selection: series.Selection | None = None


class Sources:
    """The files of a site. A `uri` is relative to the docs folder, and a `path` to the site's folder."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder, self.settings = folder, settings
        self.snippets: dict[str, str] = {}  # the text of each snippet that a page has used, by path
        self._texts: dict[str, str] = {}
        self._snippet_folder = (folder / "snippets").resolve()

    @cached_property
    def originals(self) -> dict[str, str]:
        """Map each path where the series has a file to that file's name. `series/PAGE` serves `{% extends %}`."""
        selection = self.settings.selection
        if not selection:
            return {}
        found = {name: name for name in series.names() if name.startswith("snippets/")}
        for page in series.page_names():
            found[self.page_path(selection.uri_of(page))] = found[series.PARENTS + page] = f"docs/{page}"
        return found

    def path_of(self, name: str) -> str:
        """Return the path at which this site has the named file of the series."""
        return next(path for path, original in self.originals.items() if original == name)

    def is_packaged(self, path: str) -> bool:
        """Tell whether the text at this path comes from the series, and not from a file of the site."""
        return path in self.originals and (path.startswith(series.PARENTS) or not os.path.lexists(self.folder / path))

    def text(self, path: str, limit: int) -> str:
        """Return the text of the site's file at this path, or else of the series' file. Raises BadInput."""
        if path not in self._texts:
            file = series.ROOT / self.originals[path] if self.is_packaged(path) else self.folder / path
            self._texts[path] = read_text(file, path, limit)
        return self._texts[path]

    @cached_property
    def docs_files(self) -> dict[str, Path]:
        """Map the uri of each file that is really in the docs folder, page or not, to that file."""
        docs = self.folder / self.settings.docs
        return {uri: docs / uri for uri in files_below(docs, follow_links=True)}

    @cached_property
    def _series_uris(self) -> list[str]:
        selection = self.settings.selection
        return list(map(selection.uri_of, series.page_names())) if selection else []

    @cached_property
    def packaged_uris(self) -> list[str]:
        """Return the series' pages for which the site has no file, whether it wants them or not."""
        return [uri for uri in self._series_uris if self.is_packaged(self.page_path(uri))]

    def _is_derived(self, uri: str) -> bool:
        """Tell whether the site's page is ejected or extends a page, and does not merely have the same name."""
        with suppress(BadInput):
            has_same_name = uri in self._series_uris and uri in self.docs_files
            return has_same_name and bool(_USES_BLOCKS.search(self.page(uri)))
        return False

    @cached_property
    def unwanted_uris(self) -> frozenset[str]:
        """Return the series' pages that the site does not want. It may have an unrelated page at such an address."""
        selection = self.settings.selection
        if not selection:
            return frozenset()
        wanted = set(map(selection.uri_of, selection.pages))
        home, readme = selection.uri_of(series.HOME), selection.uri_of("README.md")
        if readme in self.docs_files and home not in self.docs_files and not self._is_excluded(readme):
            wanted.remove(home)  # to MkDocs, that is the home page
        return frozenset(uri for uri in self._series_uris if uri not in wanted and not self._is_derived(uri))

    def is_override(self, uri: str) -> bool:
        return uri in self._series_uris and uri in self.docs_files and uri not in self.unwanted_uris

    def may_be_template(self, uri: str) -> bool:
        """Tell whether the `pages` option names this page, or the page is made from the series."""
        # `*` also matches `/`, so `**/` adds nothing. A glob may start at the docs folder or at its parent.
        globs = (glob.replace("**/", "*").removeprefix("./") for glob in self.settings.pages)
        path = f"{(self.folder / self.settings.docs).name}/{uri}"
        is_named = any(fnmatchcase(uri, glob) or fnmatchcase(path, glob) for glob in globs)
        return is_named or uri in self.packaged_uris or self._is_derived(uri) or self._extends_series(uri)

    def _extends_series(self, uri: str) -> bool:
        with suppress(BadInput):
            return bool(_EXTENDS_SERIES.search(self.page(uri)) and _EXTENDS_SERIES.search(only_prose(self.page(uri))))
        return False

    @cached_property
    def own_pages(self) -> list[str]:
        """Return the uri of each page that is really in the docs folder, including hidden ones."""
        return [uri for uri in self.docs_files if uri.endswith(PAGE_ENDINGS)]

    def page_uris(self) -> list[str]:
        """Return the pages that may be templates or that replace a page of the series, including hidden ones."""
        own = (uri for uri in self.own_pages if self.may_be_template(uri) or self.is_override(uri))
        return [*own, *self.packaged_uris]

    @cached_property
    def _excluded(self) -> "GitIgnoreSpec":
        from pathspec import GitIgnoreSpec

        always = GitIgnoreSpec.from_lines(_ALWAYS_EXCLUDED)
        return always + self.settings.excluded if self.settings.excluded else always

    def _is_excluded(self, uri: str) -> bool:
        drafts = self.settings.drafts
        return self._excluded.match_file(uri) or bool(drafts and drafts.match_file(uri))

    def is_hidden(self, uri: str) -> bool:
        """Tell whether mkdocs.yml keeps this file out of the site."""
        if uri in self.packaged_uris and uri in self.unwanted_uris:
            return True
        folder, name = posixpath.split(uri)
        index = posixpath.join(folder, "index.md")
        if name == "README.md" and index in self.docs_files and not self.is_hidden(index):
            return True
        return self._is_excluded(uri)

    def page_path(self, uri: str) -> str:
        return f"{self.settings.docs}/{uri}"

    def page(self, uri: str) -> str:
        return self.text(self.page_path(uri), MAX_PAGE)

    @cached_property
    def own_snippets(self) -> frozenset[str]:
        """Return the paths of the snippets that are really in the site's folder."""
        return frozenset(f"snippets/{name}" for name in files_below(self._snippet_folder) if not is_leftover(name))

    @cached_property
    def all_snippets(self) -> frozenset[str]:
        return self.own_snippets.union(path for path in self.originals if path.startswith("snippets/"))

    def snippets_named(self, texts: Iterable[str]) -> set[str]:
        """Return the snippets whose names are in quotes in these texts or in those snippets, in any branch."""
        named: set[str] = set()
        unread = list(texts)
        while unread:
            paths = {f"snippets/{name}" for name in _QUOTED.findall(unread.pop())} - named
            paths |= {for_scheduler(path, scheduler) for path in paths for scheduler in SCHEDULERS}
            for path in (paths & self.all_snippets) - named:
                named.add(path)
                with suppress(BadInput):
                    unread.append(self.text(path, MAX_SNIPPET) if path.endswith((".md", ".j2")) else "")
        return named

    def snippet(self, path: str) -> str:
        """Return a snippet's text. Raises Mistake if there is no such snippet, and BadInput if it cannot be read."""
        if path not in self.snippets:
            if not self.is_packaged(path):
                self._check_own(path)
            self.snippets[path] = self.text(path, MAX_SNIPPET)
        return self.snippets[path]

    def _check_own(self, path: str) -> None:
        file = self.folder / path
        if not path.isprintable() or not os.path.realpath(file).startswith(f"{self._snippet_folder}/"):
            raise Mistake(f"`{path}` is outside snippets/.", "Move the file there.", Code.BAD_PATH, subject=path)
        if not file.is_file():
            fix = removed.advice_for(path) or self._fix_for_missing(path)
            raise Mistake(f"There is no file {path}.", fix, Code.NO_SNIPPET, subject=path)

    def _fix_for_missing(self, path: str) -> str:
        """Suggest a snippet only if its name is nearly the same, since the series has hundreds."""
        wanted = path.removeprefix("snippets/")
        own = sorted(each.removeprefix("snippets/") for each in self.own_snippets)
        known = sorted(each.removeprefix("snippets/") for each in self.all_snippets)
        close = [name for name in own if _stem(name) == _stem(wanted)]
        close += difflib.get_close_matches(wanted, known, n=1, cutoff=_LEAST_LIKENESS)
        if close:
            return f"Did you mean `{close[0]}`? If not, create the file."
        if misplaced := next((uri for uri in self.docs_files if posixpath.basename(uri) == wanted), None):
            return f"Create it, or move {self.page_path(misplaced)} there."
        return "Create it. The folder snippets/ is beside mkdocs.yml."

    def reuse(self, snippets: Mapping[str, str]) -> bool:
        """Tell whether snippets that were read earlier are unchanged. If they are, note them as used."""
        try:
            unchanged = all(self.text(path, MAX_SNIPPET) == text for path, text in snippets.items())
        except BadInput:
            return False
        if unchanged:
            self.snippets.update(snippets)
        return unchanged
