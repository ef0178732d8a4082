"""Keeps a plain site up to date while its author edits, so that another builder's server works as the preview."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.files import PAGE_ENDINGS, read_text
from pooldocs.base.findings import BadInput, Finding, errors
from pooldocs.base.regex import regex
from pooldocs.pages.expand.front_matter import block_of
from pooldocs.series.sources import Sources
from pooldocs.site.config import CONFIG_NAMES, read_config
from pooldocs.site.inputs import input_names, snapshot
from pooldocs.site.notices import Notice, notice_html
from pooldocs.site.preview import Preview, open_preview
from pooldocs.site.writing.plain_folder import Content, update_folder
from pooldocs.site.writing.rendering import plain_site

_POLLING_SECONDS = 0.2  # polling also sees changes on a network's file system
_TITLE = regex(r"\s*# .*\n")


@dataclass(frozen=True)
class Update:
    changed: list[str]  # the files of the plain site that were written or removed
    findings: tuple[Finding, ...]
    notes: list[str]


def _with_notice(page: str, notice: Notice) -> bytes:
    """Put the notice below the title, which a builder looks for at the top. Its braces are not for mkdocs-macros."""
    start = len(block_of(page))
    start = title.end() if (title := _TITLE.match(page, start)) else start
    html = notice_html(notice).replace("{", "&#123;")
    return f"{page[:start]}\n{html}\n\n{page[start:]}".encode()


def _with_notices(files: Mapping[str, Content], notices: Mapping[str, Notice]) -> dict[str, Content]:
    changed = dict(files)
    for uri, notice in notices.items():
        with suppress(BadInput):
            content = files[name := f"docs/{uri}"]
            changed[name] = _with_notice(
                content.decode() if isinstance(content, bytes) else read_text(content, uri), notice
            )
    return changed


class Watcher:
    def __init__(self, folder: Path, target: Path) -> None:
        self._folder, self._target = folder, target
        self._cache, self._preview = Cache(), Preview()
        self._files: Mapping[str, Content] = {}  # the latest plain site, without the notices
        self._notes: list[str] = []
        self._inputs = {folder / name for name in CONFIG_NAMES}

    def _left_out_notes(self, earlier: Preview) -> Iterator[str]:
        """Say why a page has just gone, since the browser only says that there is none."""
        for page in self._preview.left_out:
            if page.uri in earlier.publication.markdown:
                yield " ".join([f"{page.path} is now left out.", *page.why_left_out])

    def _render(self) -> None:
        config = read_config(self._folder)
        settings, earlier = config.settings(with_drafts=True), self._preview
        names = *config.files, settings.docs, *input_names(self._folder, settings.baseline)
        self._inputs.update(self._folder / name for name in names)
        self._preview = open_preview(self._folder, settings, self._cache, earlier)
        plain = plain_site(Sources(self._folder, settings), self._preview.publication, self._target)
        self._inputs |= plain.extras.looked_for
        self._notes = [*plain.extras.left_behind(), *self._left_out_notes(earlier)]
        # Zensical restarts when its mkdocs.yml changes, so a version with a mistake is not passed on.
        has_mistake = any(finding.file in config.files for finding in errors(self._preview.findings))
        kept = {"mkdocs.yml": self._files["mkdocs.yml"]} if has_mistake and self._files else {}
        self._files = {**plain.files, **kept}

    def update(self) -> Update:
        """Render the site once. Raises BadInput only if the target is a folder that must not be written to."""
        try:
            self._render()
            findings, notices = self._preview.findings, self._preview.notices
        except BadInput as problem:  # mkdocs.yml cannot be used, so the last pages stay and show that
            if any(finding.code == Code.EXISTS for finding in problem.findings):
                raise
            findings = problem.findings
            self._inputs.update(self._folder / finding.file for finding in findings)
            pages = (name for name in self._files if name.startswith("docs/") and name.endswith(PAGE_ENDINGS))
            notices = {name.removeprefix("docs/"): Notice(elsewhere=findings) for name in pages}
        try:
            changed = update_folder(self._target, _with_notices(self._files, notices)) if self._files else []
        except BadInput as problem:  # such as a file that an editor has replaced in this moment
            return Update([], (*findings, *problem.findings), self._notes)
        return Update(changed, findings, self._notes)

    def updates(self) -> Iterator[Update]:
        """Render the site now, and again after each change of its inputs, for ever."""
        while True:
            before = snapshot(self._inputs)  # an input that this rendering discovers makes it run once more
            yield self.update()
            while snapshot(self._inputs) == before:
                time.sleep(_POLLING_SECONDS)
