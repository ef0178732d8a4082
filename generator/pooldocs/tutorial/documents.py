"""A document is the text of one page or script, with the examples and includes that were found in it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pooldocs.tutorial.examples import Example


class Include(NamedTuple):
    """A line at which a page shows the text of another file."""

    line: int
    target: str  # as written
    is_exact: bool  # it is relative to the page, or with `/` to the root. Otherwise the builder's settings decide.


class CodeBlock(NamedTuple):
    opener: int  # the line that announces it
    first: int  # the number of its first line of code
    lines: tuple[str, ...]  # without their margin, and with spaces in place of tabs


@dataclass(frozen=True, eq=False)
class Document:
    path: str
    lines: tuple[str, ...] = field(repr=False)  # as written
    shown: str = field(repr=False)  # without the page's comments. This and `prose` keep the line numbers.
    prose: str = field(repr=False)  # without the code blocks too
    blocks: tuple[range, ...] = ()  # the lines of each code block, with the line that opens it
    examples: tuple[Example, ...] = ()
    includes: tuple[Include, ...] = ()
    code: tuple[CodeBlock, ...] = field(default=(), repr=False)
    is_template: bool = False  # it can print values from the inventory
