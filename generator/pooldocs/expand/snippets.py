"""Finds, reads and renders the files under `snippets/`."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from pooldocs.base.codes import Code
from pooldocs.base.files import MIB, read_text
from pooldocs.base.findings import BadInput, Finding, Mistake
from pooldocs.base.wording import suggestion
from pooldocs.expand import templating
from pooldocs.languages import escaping
from pooldocs.tutorial import Snippet

_LANGUAGES = {
    suffix: language
    for language, suffixes in {
        "shell": ".sh .bash .sbatch .slurm",
        "python": ".py",
        "submit": ".submit .sub .condor",
        "yaml": ".yml .yaml .json",
        "cwl": ".cwl",
        "config": ".conf .config .service .timer .ini",
        "dag": ".dag",
        "matlab": ".m",
        "text": ".txt .md",
    }.items()
    for suffix in suffixes.split()
}


def language_of(name: str, text: str) -> str:
    interpreter = re.match(r"#!.*?(python|sh\b)", text)
    by_interpreter = {"python": "python", "sh": "shell"}[interpreter[1]] if interpreter else "other"
    return _LANGUAGES.get(PurePosixPath(name).suffix.lower(), by_interpreter)


class Snippets:
    def __init__(self, site: Path) -> None:
        self.site = site
        self.folder = (site / "snippets").resolve()
        self.sources: dict[str, str] = {}  # each one that a page has asked for, by its path from the site

    def paths(self) -> list[str]:
        """Every snippet, without what editors and Python leave beside them."""
        return sorted(
            path
            for folder, _, names in os.walk(self.folder)
            for name in names
            if not re.search(r"/\.|/__pycache__/|~$", path := f"snippets{folder[len(str(self.folder)) :]}/{name}")
        )

    def source(self, path: str) -> str:
        if path not in self.sources:
            file = self.site / path
            if not path.isprintable() or not file.resolve().is_relative_to(self.folder):
                raise Mistake(f"`{path}` is outside snippets/.", "Move the file there.", Code.BAD_PATH)
            if not file.is_file():
                known = (known.removeprefix("snippets/") for known in self.paths())
                fix = suggestion(path.removeprefix("snippets/"), known, "snippets")
                raise Mistake(f"There is no file {path}.", fix, Code.NO_SNIPPET)
            self.sources[path] = read_text(file, path, MIB)
        return self.sources[path]

    def get(self, relative: str, context: Mapping[str, Any], language: str | None = None) -> Snippet:
        """The reader's copy. Raises Mistake for the page's fault, and BadInput for the snippet's."""
        path = str(PurePosixPath("snippets", relative))
        source, name = self.source(path), PurePosixPath(path).name.removesuffix(".j2")
        snippet = Snippet(path, name, language or language_of(name, source), source, source)
        if not path.endswith(".j2"):
            return snippet
        text = templating.render(source, path, context)
        try:
            return replace(snippet, text=escaping.resolve(text, snippet.language))
        except escaping.Unwritable as problem:
            line = replace(snippet, text=text).source_line(problem.line)
            message = (
                f"The value {problem.value[:80]!r} cannot stay plain text at this spot of a {snippet.language} file."
            )
            fix = "Put it into a variable or a quoted string of its own, or simplify it in the inventory."
            raise BadInput(Finding(Code.UNWRITABLE_VALUE, path, line, message, fix)) from None
