"""Evaluates Slurm's `--constraint`. Its operators have no precedence: `a|b&c` is `(a|b)&c`."""

import re
from collections.abc import Collection
from typing import NamedTuple

from pooldocs.base.regex import regex

_TOKEN = regex(r"[&|,()\[\]]|[^&|,()\[\]]+")
_SHAPE = regex(r"(?:N|\(N(?:[&|]N)*\))(?:[&|](?:N|\(N(?:[&|]N)*\)))*")


class Constraint(NamedTuple):
    text: str
    tokens: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "Constraint":
        """Parse the value of the option. Raises ValueError."""
        constraint = cls(text, tuple("&" if token == "," else token for token in _TOKEN.findall(text)))
        shape = "".join(token if token in "&|()[]" else "N" for token in constraint.tokens)
        if constraint.is_for_each_node and not _SHAPE.fullmatch(shape):
            raise ValueError("join features with `&` or `|`, and use no parentheses inside others")
        return constraint

    @property
    def features(self) -> list[str]:
        return [token.partition("*")[0] for token in self.tokens if token not in "&|()[]" and token[0] != "*"]

    @property
    def is_for_each_node(self) -> bool:
        """Tell whether each node must meet it. Counts and square brackets are about the job's nodes together."""
        return not re.search(r"[*\[\]]", self.text)

    def holds(self, features: Collection[str]) -> bool:
        outer, so_far, operator = (True, "&"), True, "&"
        for token in self.tokens:
            if token in "&|":
                operator = token
            elif token == "(":
                outer, so_far, operator = (so_far, operator), True, "&"
            elif token == ")":
                so_far = _joined(*outer, so_far)
            else:
                so_far = _joined(so_far, operator, token in features)
        return so_far


def _joined(left: bool, operator: str, right: bool) -> bool:
    return (left and right) if operator == "&" else (left or right)
