"""Finds the simple commands in shell text, with their line numbers."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from pooldocs.base.regex import regex
from pooldocs.languages.shell.scanner import Script, Token, Word

_DEEPEST = 16
_ASSIGNS = regex(r"\w+\+?=")


class Command(NamedTuple):
    words: list[Word]  # without its redirections
    document: Word | None = None  # its here-document
    start: int = 0
    subshells: tuple[int, ...] = ()  # the offsets of the outermost `(` that are open around it
    operators: tuple[str, ...] = ()  # the operators between it and the command before, such as `&&` or `;;`


def _open_and_close(brackets: list[int], operators: list[Token]) -> None:
    for operator in operators:
        if operator.text == "(":
            brackets.append(operator.start)
        elif operator.text == ")" and brackets:
            brackets.pop()


def _without_arrays(tokens: list[Token]) -> Iterator[Token]:
    """Leave out the words in `name=(...)`, which are not commands."""
    in_array, before = False, ""
    for token in tokens:
        sign = token.text if token.is_operator else ""
        if sign == "(" and _ASSIGNS.fullmatch(before):
            in_array = True
        elif in_array:
            in_array = sign != ")"
        else:
            yield token
        before = token.text


def commands_in(text: str, first_line: int = 1) -> list[Command]:
    """Return the commands in the order of the text, including those in command substitutions."""
    commands = []
    for token_list in Script(text, first_line).token_lists:
        brackets: list[int] = []
        operators: tuple[str, ...] = ()
        for is_operator, run in itertools.groupby(_without_arrays(token_list), lambda token: token.is_operator):
            tokens = list(run)
            if is_operator:
                _open_and_close(brackets, tokens)
                operators = tuple(token.text for token in tokens)
            elif words := [token.word for token in tokens if not token.is_redirection]:
                document = next((token.document for token in reversed(tokens) if token.document), None)
                commands.append(Command(words, document, tokens[0].start, tuple(brackets[:_DEEPEST]), operators))
    return sorted(commands, key=lambda command: command.start)
