"""What rendering a page yields."""

import re
from dataclasses import dataclass, field

from pooldocs.base.findings import Finding
from pooldocs.base.wording import slug
from pooldocs.inventory import Environment, Host, Model, Pool
from pooldocs.tutorial.steps import Run, Save, Step, action_of

SLOT = re.compile("\x04(\\d+|status)\x05")
"""Where a step, by its index, or the status table goes in a walk's prose."""


@dataclass(frozen=True, eq=False)
class Walk:
    """A page's steps in order, for one pool, model and environment."""

    page: str  # such as docs/gpu-job.md
    uri: str  # the same, from the docs folder
    pool: Pool
    model: Model | None
    env: Environment | None
    worker: Host | None  # where `on="worker"` goes
    uses_gpus: bool
    live: bool
    bare: bool
    prose: str = field(default="", repr=False)
    steps: tuple[Step, ...] = field(default=(), repr=False)

    @property
    def name(self) -> str:
        return self.model.name if self.model else f"pool {self.pool.name}"

    @property
    def slug(self) -> str:
        return self.pool.model_slugs[self.model.name] if self.model else slug(self.pool.name)

    @property
    def actions(self) -> list[Save | Run]:
        """What is saved or run, with the provoked troubles."""
        return [action for step in self.steps if (action := action_of(step))]

    @property
    def runnable(self) -> bool:
        return any(isinstance(action, Run) and not action.untested for action in self.actions)


@dataclass(frozen=True, eq=False)
class Page:
    path: str
    uri: str
    source: str = field(repr=False)
    front_matter: str = ""  # as written, with its `---` lines
    exempt: bool = False  # `jinja: false`
    left_out: bool = False  # no pool has what it needs
    walks: tuple[Walk, ...] = ()  # one for each rendering, even without steps
    findings: tuple[Finding, ...] = ()

    @property
    def title(self) -> str:
        heading = re.search(r"^# +(.+)", self.walks[0].prose if self.walks else self.source, re.MULTILINE)
        return heading[1] if heading else self.uri
