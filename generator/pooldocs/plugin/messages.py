"""Collects what MkDocs and other plugins log during a build, so that the browser can show it too."""

import logging
import traceback
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mkdocs.exceptions import MkDocsException

from pooldocs.base.findings import BadInput
from pooldocs.base.regex import regex
from pooldocs.languages.yaml.tree import line_of
from pooldocs.site import read_config
from pooldocs.site.notices import Message, Notice

_LOGGER = logging.getLogger("mkdocs")
_NOT_COLLECTED = ("mkdocs.plugins.pooldocs", "mkdocs.livereload")  # our own findings, and the browser's requests
_ABOUT_A_KEY = regex(r"Config value '(\w+)'|.* in the '(nav)' configuration")


def _with_place(message: str, folder: Path) -> str:
    """Add the file and line to a message about a key of mkdocs.yml."""
    with suppress(BadInput):
        if found := _ABOUT_A_KEY.match(message):
            config = read_config(folder)
            return f"{config.path.name}:{line_of(config.tree, [found[1] or found[2]])}: {message}"
    return message


def _described(failure: Exception) -> str:
    if isinstance(failure, MkDocsException):
        return str(failure)
    frame = traceback.extract_tb(failure.__traceback__)[-1]
    return f"{frame.filename}:{frame.lineno}: {type(failure).__name__}: {failure}"


class BuildMessages(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._by_page: dict[str, list[str]] = {"": []}  # the empty uri has those about the whole site
        self._page: str | None = ""
        self._errors: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.name.startswith(_NOT_COLLECTED):
            return
        if record.levelno >= logging.ERROR:
            self._errors.append(record.getMessage())
        if self._page is not None:
            self._by_page[self._page].append(record.getMessage())

    def start(self) -> None:
        self._errors = []
        _LOGGER.addHandler(self)

    def stop(self) -> None:
        self._page = None
        _LOGGER.removeHandler(self)

    def turn_to(self, uri: str | None) -> None:
        """Take the next messages to be about this page, or with an empty uri the site. None drops them."""
        self._page = uri
        if uri is not None:
            self._by_page[uri] = []

    def added_to(self, notice: Notice, uri: str, folder: Path) -> Notice:
        general = (_with_place(message, folder) for message in self._by_page[""])
        return replace(notice, own=(*notice.own, *self._by_page.get(uri, ())), general=(*notice.general, *general))

    def causes_of(self, failure: Exception, folder: Path) -> list[Message]:
        """Return why a build has failed. MkDocs logs most causes, and then raises an error that names none."""
        try:
            read_config(folder)
        except BadInput as problem:
            return list(problem.findings)
        return [*(_with_place(message, folder) for message in self._errors), _described(failure)]
