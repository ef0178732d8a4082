"""Reads pages and scripts from the disk, and checks them."""

import os
import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pooldocs.base.cache import Cache
from pooldocs.base.findings import Finding
from pooldocs.base.patterns import path_matcher
from pooldocs.check.allow import without_allowed
from pooldocs.check.asking import Inquiry
from pooldocs.check.checker import Report, check_examples, check_text, without_repeats
from pooldocs.check.context import Context
from pooldocs.check.pool_choice import PoolChoice, choose_pools, pools_named
from pooldocs.check.readers import Folder, Reading, Tree, document_at
from pooldocs.check.whole_pages import ABOUT_THE_POOL, parts_about_other_clusters, with_letter_case_once
from pooldocs.pool.inventory import Inventory, Pool
from pooldocs.tutorial import Document


class PlainDocs(NamedTuple):
    """File names are relative to `start`, and the inventory's patterns are relative to `home`."""

    start: Path
    home: Path
    reading: Reading
    left_out: Sequence[str]  # patterns
    cache: Cache

    def judged(self, inventory: Inventory | None, only: Pool | None = None, inquiry: Inquiry | None = None) -> Report:
        """Check the documents against every pool that each may be about, or against `only`."""
        pools: Sequence[Pool] = inventory.pools if inventory else ()
        choices = {document: self.choice_for(document, pools, only) for document in self.reading.documents}
        report, folders, elsewhere = Report(), dict[str, Folder](), set[tuple[str, int]]()
        for document, choice in choices.items():
            folder = posixpath.dirname(document.path)
            files = folders.setdefault(folder, Folder(self.start / folder))
            context = Context(document.examples, choice.of_file, self.cache, files, folder, choice=choice)
            report.add(own := check_examples(context, inquiry))
            is_in_doubt = any(finding.kind == "unknown-partition" for finding in own.findings)
            for name, lines in parts_about_other_clusters(document, pools) if is_in_doubt else ():
                elsewhere.update((document.path, line) for line in lines)
                place = f"{document.path}:{lines[0]}-{lines[-1]}"
                report.doubts.insert(0, f"{place} is not compared with the inventory: it seems to be about {name}.")
        in_examples = [finding for finding in report.findings if not self.leaves_out(finding.file)]
        in_text = check_text(choices, pools, self.cache, inquiry)
        distinct = {
            (each.file, each.line, each.code, each.cause): each
            for each in without_repeats(in_text, in_examples)
            if (each.file, each.line) not in elsewhere or each.code not in ABOUT_THE_POOL
        }
        kept = without_allowed(distinct.values(), self.document)
        findings = with_letter_case_once(sorted({*self.reading.findings, *kept}))
        return replace(report, findings=findings, allowed=len(distinct) - len(kept))

    def choice_for(self, document: Document, pools: Sequence[Pool], only: Pool | None = None) -> PoolChoice:
        """Return the pools that each line may be about.

        For the file as a whole they are those whose `docs` patterns match it, or else those that its path names."""
        path = self.start / document.path
        tied = tuple(pool for pool in pools if _matches(pool.docs, path, self.start, self.home))
        names = _relative(path, self.start, self.home).with_suffix("").parts if len(pools) > 1 else ()
        named = next(filter(None, (pools_named(name, pools) for name in reversed(names))), ())
        return self.cache.call(choose_pools, document, (only,) if only else tied or named or tuple(pools), tuple(pools))

    @property
    def base(self) -> Path:
        """The folder that patterns are relative to."""
        return self.home if self.start.is_relative_to(self.home) or self.home.is_relative_to(self.start) else self.start

    def names_no_file(self, pattern: str) -> bool:
        """Tell whether a pattern is a plain path with a folder, at which there is nothing."""
        path = pattern.strip("/")
        return "/" in path and not set(path) & set("*?[\\") and not os.path.lexists(self.base / path)

    def leaves_out(self, path: str) -> bool:
        return _matches(self.left_out, self.start / path, self.start, self.home)

    def document(self, path: str) -> Document | None:
        """Return the file that a finding names. It may be one that was not asked for, such as a job's script."""
        return self.reading.by_path.get(path) or document_at(self.start / path, path, self.cache)

    def text_at(self, finding: Finding) -> str:
        """Return the text of the finding's line."""
        document = self.document(finding.file)
        return "".join(document.lines[finding.line - 1 : finding.line]) if document else ""


def _relative(path: Path, start: Path, home: Path) -> Path:
    """A path that is not below the inventory's folder is taken relative to `start`."""
    return path.relative_to(next((each for each in (home, start) if path.is_relative_to(each)), Path(path.anchor)))


def _matches(patterns: Sequence[str], path: Path, start: Path, home: Path) -> bool:
    name = _relative(path, start, home).as_posix() if patterns else "."
    return name != "." and path_matcher(patterns)(f"{name}/" if path.is_dir() else name)


def read_plain_docs(
    paths: Iterable[Path],
    start: Path,
    home: Path,
    left_out: Sequence[str],
    cache: Cache,
    templates: dict[Path, bool] | None = None,
) -> PlainDocs:
    """Read what lies below the paths, except what matches a pattern of `left_out`, and unpublished templates."""
    known, matched = templates or {}, list[Path]()

    def is_left_out(path: Path) -> bool:
        if is_matched := _matches(left_out, path, start, home):
            matched.append(path)
        return is_matched or not known.get(path, True)

    reading = Tree(start, is_left_out, cache, known).read(paths)
    reading.left_out = [os.path.relpath(path, start) for path in matched]
    reading.unused_patterns = [
        each for each in left_out if not any(_matches([each], path, start, home) for path in matched)
    ]
    return PlainDocs(start, home, reading, left_out, cache)
