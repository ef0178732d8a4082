"""The simple commands in shell text, with their lines."""

import itertools
from dataclasses import dataclass

from pooldocs.languages.shell.scanner import Script, Word


@dataclass(frozen=True)
class Command:
    words: list[Word]  # without its redirections
    document: Word | None  # its here-document
    start: int


def commands_in(text: str, first_line: int = 1) -> list[Command]:
    """In the order of the text, those in command substitutions too."""
    commands = []
    for token_list in Script(text, first_line).token_lists:
        for is_operator, run in itertools.groupby(token_list, lambda token: token.is_operator):
            tokens = list(run)
            words = [token.word for token in tokens if not token.is_redirection]
            if words and not is_operator:
                document = next((token.document for token in reversed(tokens) if token.document), None)
                commands.append(Command(words, document, tokens[0].start))
    return sorted(commands, key=lambda command: command.start)
