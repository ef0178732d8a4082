"""Replaces the names of commands and variables in shell text. Every line keeps its number."""

import re
from collections.abc import Mapping

from pooldocs.base.regex import regex
from pooldocs.languages.shell.paths import VARIABLE
from pooldocs.languages.values import PLAIN

_NAME = regex(r"(?<![\w./$={-])\w[\w.-]*+(?![/=])")


def with_commands(text: str, commands: Mapping[str, str]) -> str:
    if not any(name in text for name in commands):
        return text
    return _NAME.sub(lambda found: commands.get(found[0], found[0]), text)


def with_values(text: str, variables: Mapping[str, str]) -> str:
    """Fill in each variable whose value is one plain word, unless the text sets it. Comments stay as they are."""
    named = {name: value for name, value in variables.items() if name in text and f"{name}=" not in text}
    if not (plain := {name: value for name, value in named.items() if PLAIN.fullmatch(value)}):
        return text

    def value_of(found: re.Match[str]) -> str:
        return plain.get(found[1] or found[2], found[0])

    lines = text.split("\n")
    return "\n".join(line if line.lstrip().startswith("#") else VARIABLE.sub(value_of, line) for line in lines)
