"""Decides which files are read, and reads each with the reader for its format."""

import codecs
import itertools
import os
import re
from dataclasses import replace
from pathlib import Path, PurePosixPath

from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.files import MAX_PAGE, MAX_SNIPPET, PAGE_ENDINGS, read_text
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.regex import regex
from pooldocs.check.readers.markdown import read_markdown
from pooldocs.check.readers.page import PageReader
from pooldocs.check.readers.rst import read_rst
from pooldocs.check.readers.transcripts import examples_in
from pooldocs.languages.escaping import language_of
from pooldocs.tutorial import Document, Example

_MARKDOWN = (*PAGE_ENDINGS, ".myst", ".mdx", ".qmd", ".rmd")
_RST = (".rst", ".rest", ".inc")
_OTHER_JOB_FILES = (".job", ".sl", ".sb", ".slrm", ".batch", ".srun", ".script", ".jdl")
_BUILD_FILE = regex(r"(?:.*[-_.])?(?:env|environment|conda)(?:[-_.].*)?\.ya?ml|.*\.def")  # of conda and Apptainer
_UNKNOWN_PAGES = (".adoc", ".asciidoc", ".ipynb", ".html", ".htm", ".tex", ".wiki", ".mediawiki", ".org", ".textile")
_COPIES = ("~", ".bak", ".orig", ".swp")  # which editors leave beside a file
_HEAD = 4096  # bytes that are read to recognize a script
_JOB_FILE = re.compile(
    rb"(?:[ \t]*+(?:#.*+)?\n)*?#(?:SBATCH|PBS|BSUB|\$) +-"  # a directive among the first comments
    rb"|(?:[ \t]*+(?:#.*+|module .*+)?\n)*+(?:srun|sbatch|salloc) +-"  # a request with only loads above it
    rb"|#!.*sh\b(?s:.*?)(?:\n#SBATCH|\b(?:srun|sbatch|salloc|condor_submit) )"
    rb"|(?i:(?:[ \t]*+(?:#.*+|[+\w.]++[ \t]*+=.*+)?\n)*?(?:executable|universe)[ \t]*=)"
)
_JINJA_INCLUDE = regex(r"\{%-?\s*include\s")
_JINJA_IF, _JINJA_ENDIF = regex(r"\{%[-+]?\s*if\b"), regex(r"\{%[-+]?\s*endif\b")
_HISTORY = regex(
    r"(?:^|/)(?:20\d\d[-_/][01]\d(?![^\W_])|20\d\d[01]\d[0-3]\d|(?:change_?log|release[-_]notes)\b)"
    r"|(?:migration|transition|upgrade|maintenance|outage)[^/]*20\d\d[^/]*$",
    re.IGNORECASE,
)
_ARCHIVED = regex(
    r"\bThis (?:page|guide|document\w*|system|cluster|machine) (?:is|was|has been) (?:now )?"
    r"(?:archived|decommissioned|retired|obsolete|no longer (?:maintained|updated|in service))\b"
    r"|^--- (?:(?!--- ).)*\b(?:draft: true|published: false)\b"
)
_TOP = 500  # characters


def is_page(name: str) -> bool:
    return name.lower().endswith((*_MARKDOWN, *_RST))


def as_comment(text: str, path: str) -> str:
    """Return the text as a comment in the format of this file."""
    if path.lower().endswith(_RST):
        return f".. {text}"
    return f"<!-- {text} -->" if is_page(path) else f"# {text}"


def is_history(path: str) -> bool:
    """Tell whether a page is a dated post or a changelog, which describes the past."""
    return is_page(path) and _HISTORY.search(path) is not None


def is_archived(document: Document) -> bool:
    """Tell whether a notice at the top of a page says that the page, or the system that it describes, is past."""
    return bool(_ARCHIVED.search(" ".join(document.prose[:_TOP].split())))


def _begins_as_script(file: Path) -> bool:
    """Tell whether the file begins like a job file or, if its name has no ending, like any script."""
    try:
        with file.open("rb") as content:
            head = content.read(_HEAD).removeprefix(codecs.BOM_UTF8).replace(b"\r", b"\n")
    except OSError:
        return False
    return bool(_JOB_FILE.match(head)) or (head.startswith(b"#!") and not file.suffix)


def is_document(file: Path) -> bool:
    """Tell whether a file is a page or a script, by its ending or else by its content."""
    name = file.name.lower()
    if is_page(name) or name.endswith(_OTHER_JOB_FILES) or language_of(name, "") in ("shell", "submit"):
        return True
    if _BUILD_FILE.fullmatch(name):
        return True
    return not name.endswith(_COPIES) and os.path.isfile(file) and _begins_as_script(file)  # noqa: PTH113


def is_unknown_page(name: str) -> bool:
    return name.lower().endswith(_UNKNOWN_PAGES)


def _script(path: str, text: str, has_crlf: bool) -> Document:
    """The content tells the language, since Slurm's scripts are named `.sub` too."""
    lines, language = text.split("\n"), language_of(path, text)
    examples = []
    if text.startswith("#!"):
        if language != "python" or "\n#SBATCH" in text:
            examples = [Example(path, 1, text, "shell", has_blanks=True, has_crlf=has_crlf)]
    elif language in ("shell", "submit", "yaml", "text", "other"):
        examples = examples_in(path, lines, 1, language if language in ("submit", "yaml") else "")
    saved = tuple(replace(example, saved_as=PurePosixPath(path).name) for example in examples)
    return Document(path, tuple(lines), text, "", (range(1, len(lines) + 1),), saved)


def read_document(path: str, text: str, has_crlf: bool = False) -> Document:
    ending = PurePosixPath(path).suffix.lower()
    if ending in _MARKDOWN:
        return read_markdown(path, text).document()
    if ending in _RST:
        page = PageReader(path, text)
        read_rst(page, 0, len(page.lines))
        return page.document()
    if ending == ".csv":  # a table that a page includes
        return Document(path, tuple(text.split("\n")), text, text)
    return _script(path, text, has_crlf)


def as_template(document: Document) -> Document:
    """Leave out what only rendering can judge: Jinja's own includes, and examples that depend on a condition."""
    lines = document.lines
    includes = (each for each in document.includes if not _JINJA_INCLUDE.search(lines[each.line - 1]))
    opened = (len(_JINJA_IF.findall(line)) - len(_JINJA_ENDIF.findall(line)) for line in lines)
    depths = [0, *itertools.accumulate(opened)] if document.examples else []
    examples = (
        each for each in document.examples if not (depths[each.line - 1] or _JINJA_IF.search(lines[each.line - 1]))
    )
    return replace(document, is_template=True, includes=tuple(includes), examples=tuple(examples))


def read_file(file: Path, name: str, cache: Cache) -> Document:
    """Read a page or script, which findings will call `name`. Raises BadInput."""
    if os.path.exists(file) and not file.is_file():  # noqa: PTH110 (reading a pipe would wait for ever)
        raise BadInput(
            Finding(Code.UNREADABLE, name, 1, "This is not an ordinary file.", "Remove it, or leave it out.")
        )
    if is_page(name):
        return cache.call(read_document, name, read_text(file, name, MAX_PAGE))
    return cache.call(read_document, name, read_text(file, name, MAX_SNIPPET), b"\r\n" in file.read_bytes())


def document_at(file: Path, name: str, cache: Cache) -> Document | None:
    """Return what `read_file` does, or None if the file cannot be read."""
    try:
        return read_file(file, name, cache)
    except BadInput:
        return None
