"""Finds the absolute paths in a document, and tells which of them its reader or its own commands are to make."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from pooldocs.base.regex import regex
from pooldocs.check.readers.transcripts import PROMPT
from pooldocs.tutorial import Document

_NEAR = 300  # characters before and after a path that can tell what it is for

_PATH = regex(
    r"""(?<=")/[\w./+@ -]+(?=")|(?<=')/[\w./+@ -]+(?=')"""  # a quoted one may hold spaces
    r"""|(?<![^\s"'`=(\[,>!*|:])/(?:(?!</)[^\s"'`,;:|()&])+"""
)
_PLAIN = regex(r"[\w./+@= -]+")
_BEFORE_A_LINK = regex(r"""(?:\]\(|\]: *|(?:href|src)=["']|:: +|:(?:doc|download|ref):`|(?:link|url): *["']?)$""")
_ENDING_OF_A_PAGE = regex(r"\.(?:md|rst|s?html)(?:#.*)?$")

# What stands before a path that a command makes, or before a folder that it fills.
_BEFORE_MADE = regex(
    r"""(?:\b(?:mkdir|touch|tee|mktemp|git\ clone|virtualenv|venv|rm|rmdir)\b[^;&|]*
    | \b(?:apptainer|singularity)\ +(?:build|pull)(?:\ +-\S+)*\ +
    | \b(?:create|install|wget|tar|unzip|curl|cmake)\b[^;&|]*\ -[pPCdtB]\ *
    | (?:^|[\s\d&])>>?\ * | \ -[oOe]\ * | \bof=
    | (?i:(?<![a-z])(?:out(?:put|dir|file)?|err(?:or)?|logs?|logdir|te?mp|tmpdir|cache|cachedir|dest(?:ination|dir)?
        |results?|save|prefix|target|checkpoints?|work_?dir))(?:[-_][\w-]*)?(?:\ *[=:]\ *|\ +)
    | \b(?:makedirs|save\w*|to_\w+|write\w*|dump)\([^()]*
    )["']?$""",
    re.VERBOSE,
)
_COPIES = regex(r"\b(?:cp|mv|rsync|scp|ln|rclone|put)\ [^;&|]*\S[ :]+[\"']?$")
_AFTER_MADE = regex(r"""["'], *(?:mode *= *)?["'][wax]|["']\)\.(?:mkdir|write_|touch)""")
_BINDS = regex(r"(?i)(?:-B|-v|--bind|--volume|_BIND\w*)[ =].*:$")
_CHANGES_FOLDER = regex(r"(?:\bcd|\bpushd|--chdir|-D)[ =]+[\"']?$")
_MAKES_FILES_HERE = regex(r"\b(?:mkdir|git clone|wget|curl|unzip|tar|touch|venv|make|cp|pull|build) +[^/\s]|> *\w")

_USERS = "alice|bob|carol|dave|eve|jane|joe|john|j?doe|j?smith|j?bloggs|(?:john|jane)[._]?(?:doe|smith)|me|you|u"
_PLACEHOLDER = regex(
    rf"(?:{_USERS})\d*|(?:my|your|some|another).*|.*(?:name|netid|userid|xx|yy|nnn).*"
    r"|[a-z]{1,4}(?!19|20)\d{3,7}"  # the usual form of an account's name
    r"|(?:.*[-_.])?(?:user|login|foo|bar|baz|abc|xyz|example|path|id|my|your|pi|version)\d*(?:[-_.].*)?",
    re.IGNORECASE,
)
_GENERIC = regex(
    r"(?:project|proj|group|lab|team|account|allocation|(?:sub)?dir(?:ectory)?|(?:sub)?folder|file|dataset|job|input)"
    r"[-_]?(?:\d*|[abx])(?:\.\w+)?",
    re.IGNORECASE,
)
_FOLDER_OF_PEOPLE = regex(r"u?homes?\d*|users?\d*|homedirs|u|[a-z]", re.IGNORECASE)


class PathMention(NamedTuple):
    line: int
    path: str


def is_below(path: str, folder: str) -> bool:
    return path.startswith(f"{folder}/")


def _as_path(word: str, before: str) -> str:
    """Return the path without the punctuation after it, or the folder of a pattern. It is empty for a placeholder."""
    word = word.replace("\\_", "_").replace("\xa0", " ")
    if before.endswith(("*", "[")):
        word = re.split(r"[*\]]", word)[0]
    word = word if word.endswith("...") else word.rstrip(".!?")
    fixed, star, pattern = word.partition("*")
    if not _PLAIN.fullmatch(fixed + pattern.replace("*", "")) or "..." in word or len(word) > 4096:
        return ""
    return posixpath.normpath(posixpath.dirname(fixed) if star else fixed)


def _is_made(before: str, after: str) -> bool:
    is_last = not re.match(r"""["']? +[^\s#;&|>\\-]""", after)
    return bool(_BEFORE_MADE.search(before) or _AFTER_MADE.match(after) or (is_last and _COPIES.search(before)))


def _output_lines(document: Document) -> set[int]:
    """Return the lines that a transcript shows below its commands. They tell of the day on which they were pasted."""
    typed = {
        example.line + offset
        for example in document.examples
        for offset, text in enumerate(example.text.split("\n"))
        if text.strip()
    }
    prompts = {number for number, line in enumerate(document.lines, 1) if PROMPT.match(line)}
    transcripts = (block for block in document.blocks if not prompts.isdisjoint(block))
    return {number for block in transcripts for number in block} - typed


def _named(document: Document, areas: list[str]) -> Iterator[tuple[PathMention, str, str, bool]]:
    """Yield each path near an area, with the text before and after it, and whether it stands in a block of code."""
    prose, continued = document.prose.split("\n"), ""
    for number, line in enumerate(document.shown.split("\n"), 1):
        is_code = not "".join(prose[number - 1 : number]).strip()
        for found in _PATH.finditer(line) if any(area in line for area in areas) else ():
            before = (continued + line[max(found.start() - _NEAR, 0) : found.start()])[-_NEAR:]
            yield (
                PathMention(number, _as_path(found[0], before)),
                before,
                line[found.end() : found.end() + _NEAR],
                is_code,
            )
        continued = f"{continued}{line[:-1]}"[-_NEAR:] if line.endswith("\\") else ""


def paths_in(document: Document, areas: list[str]) -> Iterator[PathMention]:
    """Yield each whole path that the document takes to exist already."""
    output, mentions = _output_lines(document), []
    made: set[str] = set()
    filled: set[str] = set()  # folders in which the commands may make anything
    makes_files_here = _MAKES_FILES_HERE.search(document.shown)
    for mention, before, after, is_code in _named(document, areas):
        command = before if is_code else before.rpartition("`")[2] if "`" in before else ""
        if not mention.path:
            continue
        if _BINDS.search(before) or _is_made(command, after.partition("`")[0]):
            made.add(mention.path)
            filled |= {mention.path} if mention.path not in areas or before.endswith(":") else set()
        elif not (before.endswith(":") or _BEFORE_A_LINK.search(before) or mention.line in output):
            mentions += [mention] if is_code or not _ENDING_OF_A_PAGE.search(mention.path) else []
            filled |= {mention.path} if makes_files_here and _CHANGES_FOLDER.search(before) else set()
    made |= {str(folder) for path in made for folder in PurePosixPath(path).parents}
    for mention in mentions:
        if mention.path not in made and filled.isdisjoint(map(str, PurePosixPath(mention.path).parents)):
            yield mention


def stands_for_readers_own(path: str, known_part: str, area: str, document: Document) -> bool:
    """Return whether a path has a user's name, or a placeholder after the leading part that is known to exist."""
    rest, below_area = (path.removeprefix(f"{folder}/").split("/") for folder in (known_part, area))
    users = {os.environ.get("USER"), *re.findall(r"(?<![\w.-])([\w.-]{2,32})@", document.shown)}
    is_personal = _FOLDER_OF_PEOPLE.fullmatch(posixpath.basename(known_part)) or not users.isdisjoint(below_area)
    return bool(is_personal or _GENERIC.fullmatch(rest[0]) or any(map(_PLACEHOLDER.fullmatch, rest)))
