"""The result of rendering a page: its walks. A walk is the page as one reader follows it, and one test runs it."""

import posixpath
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from pooldocs.base.findings import Finding
from pooldocs.base.grouping import grouped
from pooldocs.base.wording import as_sentence, listed, slug
from pooldocs.languages.markdown import as_text
from pooldocs.pool.inventory import Environment, Host, Model, Pool
from pooldocs.tutorial.steps import Run, Save, Scope, Snippet, Step, action_of, is_taken


@dataclass(frozen=True)
class StepSlot:
    """The position of a step in a walk's prose."""

    index: int  # the index in the walk's steps


@dataclass(frozen=True)
class StatusSlot:
    """The position of the table that shows each tutorial's status for each GPU model."""


Slot = StepSlot | StatusSlot


@dataclass(frozen=True, eq=False)
class Walk:
    """A page's steps in order, for one pool, GPU model and environment."""

    page: str  # such as docs/gpu-job.md
    uri: str  # the same path, relative to the docs folder
    pool: Pool
    model: Model | None
    env: Environment | None
    worker: Host | None  # the host on which a step with `on="worker"` runs
    uses_gpus: bool
    live: bool
    bare: bool
    per_environment: bool = False  # the page has a walk for each environment
    recommended_gpu: bool = False  # the page has this one walk, and is not a check of the GPU model
    only_models: frozenset[str] | None = None  # the GPU models that the page is for, if it is not for all
    is_plain: bool = False  # it comes from a plain page or a job file, and has no record
    inputs: Path | None = None  # a folder whose files are copied into the walk's own, before its first step
    input_files: tuple[Snippet, ...] = field(default=(), repr=False)  # those among them that the steps run
    parts: tuple[str | Slot, ...] = field(default=(), repr=False)  # Markdown, and the slots in it
    steps: tuple[Step, ...] = field(default=(), repr=False)

    @property
    def prose(self) -> str:
        return "".join(part for part in self.parts if isinstance(part, str))

    @property
    def name(self) -> str:
        if self.per_environment:
            return f"{self.env} on {self.pool}"
        return self.model.name if self.model else f"pool {self.pool.name}"

    @property
    def choice(self) -> str:
        """What a reader chooses to get this walk of its page."""
        return "environment" if self.per_environment else "GPU"

    @property
    def slug(self) -> str:
        if self.per_environment:
            return f"{self.pool}-{self.env}"
        return self.pool.model_slugs[self.model.name] if self.model else slug(self.pool.name)

    @property
    def actions(self) -> list[Save | Run]:
        """Everything that it saves or runs, including the steps that reproduce errors."""
        return [action for step in self.steps if (action := action_of(step))]

    def actions_in(self, scope: Scope) -> list[Save | Run]:
        """Return everything that a run of this scope saves or runs."""
        return [action for step in self.steps if is_taken(step, scope) and (action := action_of(step))]

    @cached_property
    def text(self) -> str:
        """The text of everything that it saves and runs."""
        return "\n".join(each.text for each in (*self.input_files, *self.actions))

    @cached_property
    def lesson_text(self) -> str:
        """The text of the steps that every rehearsal of this walk takes."""
        return "\n".join(each.text for each in (*self.input_files, *self.actions_in("steps")))

    @cached_property
    def lesson_scripts(self) -> list[str]:
        """The shell commands and scripts that every rehearsal of this walk runs."""
        snippets = [*self.input_files, *(snippet for action in self.actions_in("steps") for snippet in action.snippets)]
        return [snippet.text for snippet in snippets if snippet.language == "shell"]

    @cached_property
    def environments(self) -> list[Environment]:
        """The environments that its steps may activate."""
        return self._entered_by(self.actions)

    def environments_in(self, scope: Scope) -> list[Environment]:
        """Return the environments that a run of this scope may activate."""
        return self._entered_by(self.actions_in(scope))

    def _entered_by(self, actions: list[Save | Run]) -> list[Environment]:
        text = self.pool.spelt_out("\n".join(each.text for each in (*self.input_files, *actions)))
        stated = [action.env for action in actions if action.env_is_stated]
        return [env for env in self.pool.environments if env in stated or self.names(env, text)]

    def imports(self, module: str) -> bool:
        """Return whether a step that every rehearsal takes imports this Python module."""
        earlier = r"(?:[\w.]+(?: +as +\w+)? *, *)*"
        return bool(re.search(rf"(?i)\b(?:import +{earlier}|from +){re.escape(module)}\b", self.lesson_text))

    def names(self, env: Environment, text: str) -> bool:
        """Return whether a text may activate an environment. `/apps/envs/a` is not mistaken for `~/envs/a`."""
        for other in self.pool.environments if env.launch.own else ():
            if other.launch.place.startswith("/") and not other.launch.own:
                text = text.replace(other.launch.place, "")
        return env.launch.is_named_in(text)

    @property
    def uses_own_computer(self) -> bool:
        return any(action.place.role == "own-computer" for action in self.actions_in("troubles"))

    @property
    def enters_work_area(self) -> bool:
        work = self.pool.work_area
        return bool(work and any(map(work.is_entered_by, self.text.split("\n"))))

    @property
    def runnable(self) -> bool:
        return any(isinstance(action, Run) and not action.untested for action in self.actions)


class Omission(NamedTuple):
    """A tab that is left out, and why."""

    name: str  # the GPU model, environment or pool
    reason: str  # part of a sentence, with backticks around options


@dataclass(frozen=True, eq=False)
class Page:
    path: str
    uri: str
    source: str = field(repr=False)
    front_matter: str = ""  # the text as written, with its `---` lines
    exempt: bool = False  # it has `jinja: false`
    left_out: bool = False  # no pool has what it needs
    lacking: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each pool's name, with what it lacks, in words
    omissions: tuple[Omission, ...] = ()
    unsuited: tuple[Omission, ...] = ()  # the GPU models or environments that its front matter rules out
    hidden: bool = False  # mkdocs.yml hides it, as with `exclude_docs`
    walks: tuple[Walk, ...] = ()  # one for each rendering, even without steps
    findings: tuple[Finding, ...] = ()
    pool: Pool | None = None  # only a `per_pool` page has one
    suited_pools: tuple[Pool, ...] = ()  # those that have what it needs, with the one that it prefers first
    copy_of: str = ""  # the uri of the template, if another pool's page has that address
    part: int | None = None  # decides its place among its pool's numbered pages
    menu_position: int | None = None
    for_administrators: bool = False
    description: str = ""  # one sentence for lists of tutorials
    takes_one_walk: bool = False  # only the first of its planned walks that fits is kept
    packaged: bool = False  # the site has no file for it
    overrides: bool = False  # it replaces a page of the series
    extends: str = ""  # the path of the series' page that it extends, such as series/gpu-job.md
    # the series' pages that the site leaves out, if this page follows the series
    unwanted: frozenset[str] = frozenset()
    snippets: tuple[str, ...] = ()  # the paths of all snippets that rendering it has read

    @property
    def follows_series(self) -> bool:
        return self.packaged or bool(self.extends)

    @property
    def template_uri(self) -> str:
        return self.copy_of or self.uri

    @property
    def published(self) -> bool:
        return not (self.left_out or self.hidden)

    @property
    def is_tutorial(self) -> bool:
        return self.menu_position is not None or any(walk.steps for walk in self.walks)

    @property
    def menu_order(self) -> tuple[bool, int, str]:
        return self.menu_position is None, self.menu_position or 0, self.template_uri

    @cached_property
    def readers_pool(self) -> Pool | None:
        """The one pool whose users the page is for: its own, or the one on which all its steps run."""
        pools = {walk.pool for walk in self.walks if walk.steps}
        return self.pool or (pools.pop() if len(pools) == 1 else None)

    def link_from(self, uri: str) -> str:
        return quote(posixpath.relpath(self.uri, posixpath.dirname(uri) or "."))

    @property
    def why_left_out(self) -> list[str]:
        """Sentences that say why no pool gets this page."""
        otherwise = "enough GPUs on which an environment for this page runs"
        return self.why_omitted or [
            f"Pool {pool} lacks {listed(things) or otherwise}." for pool, things in self.lacking
        ]

    @property
    def why_omitted(self) -> list[str]:
        """A sentence for each reason among its omissions."""
        groups = grouped(self.omissions, lambda omission: omission.reason)
        return [f"No job fits for {listed(each.name for each in same)}: {same[0].reason}." for same in groups]

    def why_without(self, name: str) -> str:
        """Return a sentence that says why the page has no walk of this name."""
        reasons = {each.name: f"No job fits: {each.reason}." for each in self.omissions}
        return (reasons | {each.name: f"{as_sentence(each.reason)}." for each in self.unsuited}).get(name, "")

    @property
    def plain_title(self) -> str:
        """The title of a page that was not rendered, as far as the template's literal text tells it."""
        heading = re.search(r"^# +(?:\{\{[^}]*\}\}: )?([^{\n]+)$", self.source, re.MULTILINE)
        title = heading[1] if heading else self.template_uri
        return f"{title} ({self.pool})" if self.copy_of else title

    @cached_property
    def heading(self) -> str:
        """The title as Markdown, without the pool's name or an anchor."""
        heading = re.search(r"^# +(.+)", self.walks[0].prose if self.walks else self.source, re.MULTILINE)
        title = heading[1] if heading else self.uri
        if len(self.walks) > 1 and title not in self.walks[1].prose:
            title = title.replace(as_text(self.walks[0].name), f"your {self.walks[0].choice}")
        return re.sub(r" +\{[:#][^}]*\} *$", "", title)

    @property
    def title(self) -> str:
        return f"{self.heading} ({self.pool})" if self.copy_of else self.heading
