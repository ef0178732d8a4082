"""The lexer for shell text. It runs nothing and expands no variable."""

import bisect
import re
from dataclasses import dataclass, field
from enum import Enum, auto

from pooldocs.base.regex import regex

UNKNOWN = "$..."  # replaces each part of a word that only the running shell knows

_LONGEST_WRITTEN = 1_000  # without a limit, each of many nested words would keep all the text that follows it
_EXPANSION = r"\\.|\$\(\(|\$\(|\$\{|\$\w+|\$[@*#?!$-]"
_IN_QUOTES = regex(_EXPANSION + r"""|[^\\$'"`(){}]+|.""", re.DOTALL)
_IN_CODE = regex(
    r"""(?P<space>[ \t]+)|(?P<plain>(?![0-9][<>])[^\s\\$'"`()<>;&|#]+)|""" + _EXPANSION + r"""|\$'|\(\(|[<>]\("""
    r"""|<<-?[ \t]*['"\\]?(?P<document_end>\w[\w.-]*)['"]?"""
    r"""|(?P<redirection>[0-9&]?[<>]+[&|]?)"""
    r"""|(?P<operator>&&|\|[|&]?|;;?&?|[&()\n])"""
    r"""|.""",
    re.DOTALL,
)
_SINGLE_QUOTED = regex(r"[^']*")
_DOLLAR_QUOTED = regex(r"(?:\\.|[^'\\])*+", re.DOTALL)
_REST_OF_LINE = regex(r".*")
_BEFORE_A_COMMAND = {"if", "then", "else", "elif", "while", "until", "do", "{", "!", "time"}


class Quoting(Enum):
    """How the shell reads a stretch of text."""

    BARE = auto()
    SINGLE_QUOTED = auto()
    DOUBLE_QUOTED = auto()
    COMMENT = auto()
    DOCUMENT = auto()
    OTHER = auto()  # backticks, arithmetic, `${...}`, `$'...'`, and what follows a backslash


@dataclass(frozen=True)
class Word:
    text: str  # without its quotes
    line: int
    known: bool = True  # false if the text holds UNKNOWN, or is a here-document that the shell expands
    written: str = field(default="", compare=False)  # an unknown word as written, with its quotes and variables


@dataclass
class Token:
    word: Word
    start: int
    end: int
    is_operator: bool = False  # it separates commands, as `&&`, `;` and a newline do
    is_redirection: bool = False  # it is the redirection's sign, or the file that the sign names
    starts_command: bool = False  # a word such as `if` or `}` is a keyword here
    document: Word | None = None  # the here-document that this `<<END` opens

    @property
    def text(self) -> str:
        return self.word.text


@dataclass
class _Level:
    """The top level of the text, or the inside of a command substitution."""

    closer: str = ""
    in_backticks: bool = False
    tokens: list[Token] = field(default_factory=list)
    awaited: list[str] = field(default_factory=list)  # the closers of the quotes and brackets open in this word
    pieces: list[str] = field(default_factory=list)  # the parts of the word that is being read
    word_start: int = 0
    word_line: int = 0
    word_is_known: bool = True
    names_file: bool = False  # the word that is being read follows a redirection
    at_command: bool = True
    subshells: int = 0
    cases: int = 0  # inside a `case`, a `)` ends a pattern


class Script:
    """Scanned shell text. `token_lists` has the tokens of each command substitution, and then those of the text."""

    def __init__(self, text: str, first_line: int = 1) -> None:
        self.text = text
        self.token_lists: list[list[Token]] = []
        self._position, self._line = 0, first_line
        self._levels = [_Level()]
        # here-documents that begin after this line, with their end markers
        self._documents: list[tuple[Token, str]] = []
        self._quotings: list[tuple[int, Quoting]] = []  # the offset at which each kind of quoting begins
        while self._position < len(text):
            level = self._levels[-1]
            if level.awaited:
                self._read_quoted(level)
            else:
                self._read_code(level)
        while self._levels:
            self._close_level(len(text))

    def quoting_at(self, offset: int) -> Quoting:
        return self._quotings[bisect.bisect_right(self._quotings, offset, key=lambda entry: entry[0]) - 1][1]

    def _take(self, end: int, quoting: Quoting) -> str:
        self._quotings.append((self._position, Quoting.OTHER if self._levels[-1].in_backticks else quoting))
        taken = self.text[self._position : end]
        self._position += len(taken)
        self._line += taken.count("\n")
        return taken

    def _ahead(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = pattern.match(self.text, self._position)
        assert found, "each pattern matches any character"
        return found

    def _add_piece(self, level: _Level, piece: str) -> None:
        """Add to the word that is being read. Call this before taking the text, which moves the position."""
        if not level.pieces:
            level.word_start, level.word_line, level.word_is_known = self._position, self._line, True
        level.pieces.append(piece)

    def _end_word(self, level: _Level, end: int) -> None:
        if not level.pieces:
            return
        text, known = "".join(level.pieces), level.word_is_known
        written = "" if known else self.text[level.word_start : min(end, level.word_start + _LONGEST_WRITTEN)]
        word = Word(text, level.word_line, known, written)
        token = Token(word, level.word_start, end, is_redirection=level.names_file, starts_command=level.at_command)
        if level.at_command and text == "case":
            level.cases += 1
        elif level.at_command and text == "esac":
            level.cases -= 1
        names_function = bool(level.tokens) and level.tokens[-1].starts_command and level.tokens[-1].text == "function"
        level.at_command = names_function or (level.at_command and text in _BEFORE_A_COMMAND)
        level.tokens.append(token)
        level.pieces, level.names_file = [], False

    def _close_level(self, end: int) -> None:
        level = self._levels.pop()
        self._end_word(level, end)
        self.token_lists.append(level.tokens)

    def _read_expansion(self, level: _Level, text: str) -> None:
        """Read what begins with `$`, a backtick or a backslash. It is the same inside and outside double quotes."""
        if text.startswith("\\"):
            if text != "\\\n":
                self._add_piece(level, text[1:])
        elif level.awaited in ([], ['"']):
            self._add_piece(level, UNKNOWN)
            level.word_is_known = False
        self._take(self._position + len(text), Quoting.OTHER)
        if text in ("$(", "<(", ">("):
            self._levels.append(_Level(")", level.in_backticks))
        elif text == "`":
            self._levels.append(_Level("`", in_backticks=True))
        elif text in ("$((", "(("):
            level.awaited += [")", ")"]
        elif text == "${":
            level.awaited.append("}")

    def _read_single_quoted(self, level: _Level, opening: str) -> None:
        if not level.awaited:
            self._add_piece(level, "")
        self._take(self._position + len(opening), Quoting.OTHER)
        if opening == "'":
            inside = self._take(self._ahead(_SINGLE_QUOTED).end(), Quoting.SINGLE_QUOTED)
        else:
            inside = self._take(self._ahead(_DOLLAR_QUOTED).end(), Quoting.OTHER)
        self._take(self._position + 1, Quoting.OTHER)
        if not level.awaited:
            level.pieces.append(inside)

    def _read_quoted(self, level: _Level) -> None:
        text, closer = self._ahead(_IN_QUOTES)[0], level.awaited[-1]
        if text == "`" and level.closer == "`":
            level.awaited.clear()
        elif text == "`" or (text[0] in "$\\" and len(text) > 1):
            self._read_expansion(level, text)
        elif text == "'" and '"' not in level.awaited:
            self._read_single_quoted(level, text)
        else:
            directly_quoted = level.awaited == ['"']
            piece = self._take(self._position + len(text), Quoting.DOUBLE_QUOTED if directly_quoted else Quoting.OTHER)
            if text == closer:
                level.awaited.pop()
            elif text == '"':
                level.awaited.append('"')
            elif text == "(" and closer == ")":
                level.awaited.append(")")
            elif directly_quoted:
                level.pieces.append(piece)

    def _read_code(self, level: _Level) -> None:
        found = self._ahead(_IN_CODE)
        text, start = found[0], found.start()
        if found.lastgroup == "space":
            self._end_word(level, start)
            self._take(found.end(), Quoting.BARE)
        elif found.lastgroup == "plain":
            self._add_piece(level, text)
            self._take(found.end(), Quoting.BARE)
        elif text == level.closer and (text == "`" or not (level.subshells or level.cases)):
            self._take(found.end(), Quoting.OTHER)
            self._close_level(start)
        elif text in ("'", "$'"):
            self._read_single_quoted(level, text)
        elif text in ("`", "((", "<(", ">(") or (text[0] in "$\\" and len(text) > 1):
            self._read_expansion(level, text)
        elif text == '"':
            self._add_piece(level, "")
            self._take(found.end(), Quoting.OTHER)
            level.awaited.append('"')
        elif text == "#" and not level.pieces:
            self._take(self._ahead(_REST_OF_LINE).end(), Quoting.COMMENT)
        elif found.lastgroup:
            self._read_sign(level, found)
        else:
            self._add_piece(level, text)
            self._take(found.end(), Quoting.BARE)

    def _read_sign(self, level: _Level, found: re.Match[str]) -> None:
        self._end_word(level, found.start())
        is_operator = bool(found["operator"])
        token = Token(Word(found[0], self._line), *found.span(), is_operator, is_redirection=not is_operator)
        self._take(found.end(), Quoting.OTHER)
        level.tokens.append(token)
        level.at_command, level.names_file = is_operator, bool(found["redirection"])
        if found["document_end"]:
            self._documents.append((token, found["document_end"]))
        elif token.text == "(":
            level.subshells += 1
        elif token.text == ")" and level.subshells:
            level.subshells -= 1
        elif token.text == "\n":
            self._read_documents()

    def _read_documents(self) -> None:
        for token, last_line in self._documents:
            end = re.compile(rf"^\t*{re.escape(last_line)}$\n?|\Z", re.MULTILINE).search(self.text, self._position)
            assert end, "the text has an end"
            is_literal = any(sign in token.text for sign in "'\"\\")  # without quotes, the shell expands the text
            token.document = Word(self.text[self._position : end.start()], self._line, is_literal)
            self._take(end.start(), Quoting.DOCUMENT)
            self._take(end.end(), Quoting.OTHER)
        self._documents = []
