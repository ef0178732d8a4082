"""A page's front matter: which pool it is about, and how it is walked."""

import difflib
import re
from collections.abc import Callable
from typing import Annotated

from pydantic import BeforeValidator, field_validator

from pooldocs import compat
from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.wording import suggestion
from pooldocs.inventory import Pool
from pooldocs.inventory.schema import Entry, Label, Switch, split_commas
from pooldocs.inventory.validation import validated
from pooldocs.languages.yaml.tree import Mapping, parse_tree
from pooldocs.schedulers import SCHEDULERS

NEEDS: dict[str, Callable[[Pool], object]] = {
    "hosts": lambda pool: pool.hosts,
    "gpus": lambda pool: pool.models,
    "sharing": lambda pool: any(pool.sharings),
    "environment": lambda pool: compat.environments_for(pool, pool) if pool.models else pool.environments,
    "matlab": lambda pool: pool.software.matlab,
    "cwltool": lambda pool: pool.software.cwltool,
}
_BLOCK = re.compile(r"---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)


class FrontMatter(Entry):
    jinja: Switch = True
    needs: Annotated[list[Label], BeforeValidator(split_commas)] = []  # noqa: RUF012
    pool: Label | None = None
    environment: Label | None = None
    per_model: Switch = False
    live: Switch = False
    bare: Switch = False

    @field_validator("needs")
    @classmethod
    def _known(cls, needs: list[str]) -> list[str]:
        for need in needs:
            if need.lower() not in SCHEDULERS | NEEDS:
                fix = suggestion(need, SCHEDULERS | NEEDS)
                raise ValueError(f"`{need}` is not something that a page can need. {fix}")
        return [need.lower() for need in needs]

    def suits(self, pool: Pool) -> bool:
        if self.pool not in (None, pool.name) or (
            self.environment and self.environment not in pool.environments.by_name
        ):
            return False
        if self.per_model and not pool.models:
            return False
        return all(need == pool.scheduler if need in SCHEDULERS else NEEDS[need](pool) for need in self.needs)


def read_front_matter(source: str, file: str) -> tuple[str, FrontMatter]:
    """The block as written, and our keys in it. Other keys are MkDocs's, unless they look like ours misspelt."""
    block = found[0] if (found := _BLOCK.match(source)) else ""
    keys = FrontMatter.model_fields
    try:
        tree, findings = parse_tree(block, file)
    except BadInput:
        if re.search(rf"^({'|'.join(keys)}):", block, re.MULTILINE):
            raise
        return "", FrontMatter.model_construct()  # a rule above prose, and no front matter
    if not isinstance(tree, Mapping):
        return "", FrontMatter.model_construct()
    for key in [key for key in tree if key.lower() not in keys]:
        if close := difflib.get_close_matches(key.lower(), keys, n=1, cutoff=0.88):
            message = f"{key}: this key is not known."
            findings.append(Finding(Code.UNKNOWN_KEY, file, tree.lines[key], message, f"Did you mean `{close[0]}`?"))
        del tree[key]
    return block, validated(FrontMatter, tree, file, findings)
