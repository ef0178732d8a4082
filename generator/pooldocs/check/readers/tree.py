"""Finds the pages and scripts below some paths, and the files that they include. One bad file stops no other."""

import bisect
import os
import re
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.files import read_text
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.patterns import path_matcher
from pooldocs.base.wording import printable, suggestion
from pooldocs.check.readers.formats import as_template, is_archived, is_document, is_history, is_unknown_page, read_file
from pooldocs.tutorial import Document, Include

MAX_PIECES = 2_000  # examples and includes in one file

_MARKS_OF_A_ROOT = (".git", "mkdocs.yml", "mkdocs.yaml")
_NOT_SOURCES = ("node_modules", "__pycache__", "_build", "_site", "site-packages")
_MARKS_OF_NO_SOURCES = ("pyvenv.cfg", "conda-meta", "searchindex.js", "sitemap.xml.gz")  # environments, built sites
_NEIGHBOURS = 20
_INCLUDE_FOLDERS = (".", "docs", "_includes")


@dataclass
class Reading:
    documents: list[Document] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    history: list[str] = field(default_factory=list)  # dated posts and changelogs, which were not read
    archived: list[str] = field(default_factory=list)  # pages that say so themselves, which are not judged
    unknown_pages: list[str] = field(default_factory=list)  # pages in a format that has no reader
    rendered: list[str] = field(default_factory=list)  # a site's templates and snippets that were checked with these
    left_out: list[str] = field(default_factory=list)  # the files and folders that a pattern matched
    unused_patterns: list[str] = field(default_factory=list)  # those that were to leave out files, and matched none
    unfound: list[str] = field(default_factory=list)  # includes that the site's build may make or fetch
    included: dict[tuple[str, int], Path] = field(default_factory=dict)  # by the page and line of the include
    # The page, line and target of each include of a template, unless it stands in a code block.
    included_templates: list[tuple[str, int, Path]] = field(default_factory=list)

    @cached_property
    def by_path(self) -> dict[str, Document]:
        return {document.path: document for document in self.documents}

    @cached_property
    def lines_of(self) -> dict[str, tuple[str, ...]]:
        return {document.path: document.lines for document in self.documents}


def _root_of(path: Path, start: Path) -> Path:
    """Return the repository or site that holds the path. Failing that, return `start` or the path's own folder."""
    folder = path if os.path.isdir(path) else path.parent  # noqa: PTH112 (it never raises)
    for around in (folder, *folder.parents):
        if any(os.path.lexists(around / mark) for mark in _MARKS_OF_A_ROOT):
            return around
    return start if folder.is_relative_to(start) else folder


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


class Tree:
    """Findings name files relative to `start`. `is_left_out` is called for every file and folder."""

    def __init__(
        self, start: Path, is_left_out: Callable[[Path], bool], cache: Cache, templates: Container[Path]
    ) -> None:
        self._start, self._is_left_out, self._cache, self._templates = start, is_left_out, cache, templates
        self._reading = Reading()
        self._seen: set[Path] = set()  # files and folders, by their real paths
        self._gitignores: dict[Path, Callable[[str], bool] | None] = {}
        self._listings: dict[Path, list[str]] = {}  # the sorted file names of each folder

    def read(self, paths: Iterable[Path]) -> Reading:
        unread: deque[tuple[Path, Path]] = deque()
        for given in paths:
            path = Path(os.path.normpath(self._start / given))
            root = _root_of(path, self._start)
            if not self._is_left_out(path):
                files = self._files_below(path, root) if os.path.isdir(path) else [path]  # noqa: PTH112
                unread += ((file, root) for file in files)
        while unread:
            file, root = unread.popleft()
            for include in self._read_file(file):
                unread += ((included, root) for included in self._included(include, file, root))
        return self._reading

    def _name(self, path: Path) -> str:
        name = path.relative_to(self._start) if path.is_relative_to(self._start) else path
        return "".join(each if each.isprintable() else "?" for each in name.as_posix())

    def _report(self, code: Code, path: Path, message: str, fix: str, line: int = 1, subject: str = "") -> None:
        self._reading.findings.append(Finding(code, self._name(path), line, message, fix, subject=subject))

    def _is_new(self, path: Path) -> bool:
        real = _real(path)
        is_new = real not in self._seen
        self._seen.add(real)
        return is_new

    def _is_ignored_by_git(self, path: Path, root: Path) -> bool:
        for folder in path.parents[: len(path.parents) - len(root.parents)]:
            if folder not in self._gitignores:
                self._gitignores[folder] = None
                with suppress(BadInput, ValueError):
                    lines = read_text(folder / ".gitignore", ".gitignore").splitlines()
                    self._gitignores[folder] = path_matcher(lines)
            if is_ignored := self._gitignores[folder]:
                name = path.relative_to(folder).as_posix()
                if is_ignored(f"{name}/" if os.path.isdir(path) else name):  # noqa: PTH112
                    return True
        return False

    def _comes_later(self, path: Path, root: Path) -> bool:
        """Tell whether the site's build may make a missing file, or a submodule that is not checked out has it."""
        with suppress(BadInput):
            submodules = re.findall(r"(?m)^\s*path *= *(.+)", read_text(root / ".gitmodules", ".gitmodules"))
            if any(path.is_relative_to(root / folder.strip()) for folder in submodules):
                return True
        is_generated = any(each.name.startswith("_") and not os.path.lexists(each) for each in path.parents)
        return is_generated or (path.is_relative_to(root) and self._is_ignored_by_git(path, root))

    def _files_below(self, top: Path, root: Path) -> Iterator[Path]:
        folders, links = [top], deque[Path]()  # links come last, so that a file goes by its own name
        while folders or links:
            path = folders.pop() if folders else links.popleft()
            if not os.path.isdir(path):  # noqa: PTH112
                yield path
                continue
            for entry in self._entries(path, root):
                if entry.is_symlink():
                    links += [entry] if self._can_follow(entry, root) else []
                elif entry.is_dir():
                    folders.append(entry)
                else:
                    yield entry

    def _entries(self, folder: Path, root: Path) -> Iterator[Path]:
        try:
            entries = sorted(folder.iterdir()) if self._is_new(folder) else []
        except OSError as problem:
            message = f"Cannot read this folder: {problem.strerror}."
            self._report(Code.UNREADABLE, folder, message, "Check its permissions, or leave it out.")
            return
        for entry in entries:
            if not self._is_source(entry) or self._is_left_out(entry) or self._is_ignored_by_git(entry, root):
                continue
            if is_history(entry.relative_to(root).as_posix()):
                self._reading.history.append(self._name(entry))
            elif is_unknown_page(entry.name) and not entry.is_dir():
                self._reading.unknown_pages.append(self._name(entry))
            else:
                yield entry

    def _is_source(self, entry: Path) -> bool:
        if entry.name.startswith(".") or entry.name in _NOT_SOURCES:
            return False
        if os.path.isdir(entry):  # noqa: PTH112
            return not any(os.path.lexists(entry / mark) for mark in _MARKS_OF_NO_SOURCES)
        if not entry.suffix and _real(entry).is_symlink():  # only a link in a loop resolves to a link
            return True
        return is_unknown_page(entry.name) or is_document(entry)

    def _can_follow(self, link: Path, root: Path) -> bool:
        target, code = _real(link), Code.BAD_PATH
        if not os.path.lexists(target):
            if self._comes_later(target, _real(root)):
                self._reading.unfound.append(self._name(link))
                return False
            message, code = "This link leads to nothing.", Code.NO_INCLUDE
        elif target.is_symlink():
            message = "This link is part of a loop."
        elif _real(link.parent).is_relative_to(target):
            message = "This link leads to a folder that it lies in, which makes a loop."
        elif not target.is_relative_to(_real(root)):
            message = "This link leads out of the docs' tree, and is not followed."
        else:
            return True
        self._report(code, link, message, "Remove it, or leave it out.", subject=printable(str(link.readlink())))
        return False

    def _read_file(self, file: Path) -> Iterable[Include]:
        if not self._is_new(file):
            return ()
        try:
            document = read_file(file, self._name(file), self._cache)
        except BadInput as problem:
            self._reading.findings += problem.findings
            return ()
        if file in self._templates:
            document = self._cache.call(as_template, document)
        elif is_archived(document):
            self._reading.archived.append(document.path)
            return ()
        if len(document.examples) + len(document.includes) > MAX_PIECES:
            message = f"This file has more pieces of code and includes than the limit of {MAX_PIECES:,}."
            self._report(Code.LIMIT, file, message, "Split it, or leave it out.")
            return ()
        self._reading.documents.append(document)
        return document.includes

    def _places(self, include: Include, page: Path, root: Path) -> list[Path]:
        """Return where the included file may be, likeliest first. The builder's settings are not read."""
        folders = page.parents[: len(page.parents) - len(root.parents)] or [page.parent]
        if include.target.startswith("../") or (include.is_exact and not include.target.startswith("/")):
            bases = [page.parent] if include.is_exact else list(folders)
        else:
            bases = [folder / inner for folder in folders for inner in _INCLUDE_FOLDERS]
        return [Path(os.path.normpath(base / include.target.lstrip("/"))) for base in bases]

    def _neighbours(self, missing: Path) -> list[str]:
        """Return the few files whose names sort next to a missing one, since comparing it with all would be slow."""
        if missing.parent not in self._listings:
            self._listings[missing.parent] = sorted(path.name for path in missing.parent.glob("*.*"))
        names = self._listings[missing.parent]
        first = max(min(bisect.bisect(names, missing.name) - _NEIGHBOURS // 2, len(names) - _NEIGHBOURS), 0)
        return names[first : first + _NEIGHBOURS]

    def _included(self, include: Include, page: Path, root: Path) -> Iterator[Path]:
        target = printable(include.target)
        if not include.target.isprintable() or re.search(r"://|[*{$]|^$", include.target):
            self._reading.unfound.append(target)
            return
        places = self._places(include, page, root)
        inside = [place for place in places if _real(place).is_relative_to(_real(root))]
        found = next(filter(os.path.isfile, inside), None)
        is_elsewhere = include.target.startswith("/") and os.path.lexists(include.target)
        if found:
            document = self._reading.documents[-1]
            self._reading.included[document.path, include.line] = found
            if found in self._templates and not any(include.line in block for block in document.blocks):
                self._reading.included_templates.append((document.path, include.line, found))
            if not self._is_left_out(found):
                yield found
        elif places[0] not in inside or is_elsewhere:
            message = f"This includes `{target}`, which is outside the docs' tree and is not read."
            self._report(Code.BAD_PATH, page, message, "Move the file into the repository.", include.line, target)
        elif include.is_exact and not self._comes_later(places[0], root):
            neighbours = self._neighbours(places[0]) if len(target) < 200 else []
            message = f"This includes `{target}`, and there is no such file."
            fix = suggestion(places[0].name, neighbours, "files")
            self._report(Code.NO_INCLUDE, page, message, fix, include.line, target)
        else:
            self._reading.unfound.append(target)
