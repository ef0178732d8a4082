"""Finds the simple commands in shell text, with their lines. Nothing is run, and no variable gets its value."""

import re
from dataclasses import dataclass, field

UNKNOWN = "\0"  # in a word, stands for what only the running shell knows

_TOKEN = re.compile(
    r"""\\.|\$\(|\$\{[^{}\n]*\}|\$[\w@*#?!$]|<<<|(?P<document><<-?[ \t]*['"\\]?\w+['"]?)"""
    r"""|(?P<redirection>[0-9&]?[<>]+&?)|[ \t]+|[^\s\\$'"`()<>;&|#0-9]+|.""",
    re.DOTALL,
)


@dataclass(frozen=True)
class Word:
    text: str
    line: int


@dataclass
class Command:
    words: list[Word] = field(default_factory=list)
    document: Word | None = None  # its here-document


@dataclass
class _Level:
    """The top of the text, or the inside of a command substitution."""

    closer: str = ""
    command: Command = field(default_factory=Command)
    pieces: list[Word] = field(default_factory=list)  # of the word that is being read
    quoted: bool = False
    redirected: bool = False  # that word names a file, and is no argument


class _Scanner:
    def __init__(self, text: str, line: int) -> None:
        self.text, self.position, self.line = text, 0, line
        self.levels = [_Level()]
        self.awaited: list[tuple[Command, str]] = []  # here-documents that begin after this line
        self.commands: list[Command] = []

    def take(self, end: int) -> Word:
        taken = Word(self.text[self.position : end], self.line)
        self.position, self.line = min(end, len(self.text)), self.line + taken.text.count("\n")
        return taken

    def take_until(self, pattern: str) -> Word:
        found = re.compile(pattern, re.MULTILINE).search(self.text, self.position)
        return self.take(found.start() if found else len(self.text))

    def end_word(self, level: _Level) -> None:
        if level.pieces and not level.redirected:
            level.command.words.append(Word("".join(piece.text for piece in level.pieces), level.pieces[0].line))
        level.redirected &= not level.pieces
        level.pieces = []

    def end_command(self, level: _Level) -> None:
        self.end_word(level)
        self.commands += [level.command] if level.command.words else []
        level.command, level.redirected = Command(), False

    def read_documents(self) -> None:
        for command, end in self.awaited:
            command.document = self.take_until(rf"^\t*{end}$")
            self.take_until("$")
        self.awaited = []

    def step(self, found: re.Match[str]) -> None:
        level, token = self.levels[-1], self.take(found.end())
        text = token.text
        if text == level.closer and not level.quoted:
            self.end_command(self.levels.pop())
        elif text in ("$(", "`"):
            level.pieces.append(Word(UNKNOWN, token.line))
            self.levels.append(_Level(")" if text == "$(" else text))
        elif text[0] in "$\\" and len(text) > 1:
            level.pieces += [] if text == "\\\n" else [Word(UNKNOWN if text[0] == "$" else text[1], token.line)]
        elif text == '"' or level.quoted:
            level.quoted ^= text == '"'
            level.pieces.append(Word(text.strip('"'), token.line))
        elif text == "'":
            level.pieces.append(self.take_until("'"))
            self.take(self.position + 1)
        elif text == "#" and not level.pieces:
            self.take_until("$")
        elif found["document"]:
            self.end_word(level)
            self.awaited.append((level.command, re.sub(r"\W", "", text)))
        elif found["redirection"] or text == "<<<":
            self.end_word(level)
            level.redirected = True
        elif text in "\n;&|()":
            self.end_command(level)
            if text == "\n":
                self.read_documents()
        elif text[0] in " \t":
            self.end_word(level)
        else:
            level.pieces.append(token)


def commands_in(text: str, first_line: int = 1) -> list[Command]:
    scanner = _Scanner(text, first_line)
    while found := _TOKEN.match(text, scanner.position):
        scanner.step(found)
    for level in reversed(scanner.levels):
        scanner.end_command(level)
    return scanner.commands
