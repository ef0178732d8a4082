"""A page's front matter: what it needs of a pool, and which walks it has."""

import re
from collections.abc import Callable, Iterator
from typing import Annotated

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.regex import regex
from pooldocs.base.wording import is_slip, listed, suggestion
from pooldocs.languages.yaml.tree import Mapping, parse_tree
from pooldocs.pool import catalog, compat
from pooldocs.pool.inventory import Environment, Model, Pool
from pooldocs.pool.inventory.entry import Conflict, Entry, Parser, Refusal, Shorthand
from pooldocs.pool.inventory.fields import AS_A_LIST, Label, Position, Switch, Text
from pooldocs.pool.inventory.schema import SchedulerName
from pooldocs.pool.inventory.validation import validated
from pooldocs.schedulers import SCHEDULERS, can_work_at_home, scheduler_of

# Each test comes with the words for what a pool lacks if it fails.
_POOL_NEEDS: dict[str, tuple[Callable[[Pool], object], str]] = {
    "hosts": (lambda pool: pool.hosts, "workers"),
    "gpus": (lambda pool: pool.models, "a GPU"),
    "several-gpus": (lambda pool: compat.TWO_CARDS.hosts(None, pool), "a worker on which one job can have two GPUs"),
    "sharing": (lambda pool: any(pool.sharings), "a shared GPU"),
    "nvidia": (lambda pool: not pool.models or any(not model.is_amd for model in pool.models), "an NVIDIA GPU"),
    "transfer": (
        lambda pool: (pool.transfer or pool.login) and (pool.work_area or can_work_at_home(pool)),
        "a `login` host and a folder to which users can copy files",
    ),
    "matlab": (lambda pool: pool.software.matlab, "`matlab` under `software`"),
    "cwltool": (lambda pool: pool.software.cwltool, "`cwltool` under `software`"),
}
# Each test comes with the words that follow "an environment" in a sentence about it.
_ENVIRONMENT_NEEDS: dict[str, tuple[Callable[[Environment], object], str]] = {
    "environment": (lambda env: True, ""),
    "framework": (lambda env: env.builds, "with PyTorch, TensorFlow or JAX"),
    "pytorch": (lambda env: env.build_of(catalog.TORCH), "with PyTorch"),
    "tensorflow": (lambda env: env.build_of(catalog.TENSORFLOW), "with TensorFlow"),
    "jax": (lambda env: env.build_of(catalog.JAX), "with JAX"),
    "cuda": (lambda env: not env.launch.is_rocm, "for CUDA"),
    "command": (lambda env: env.launch.is_plain_command, "that can be started with one command"),
}
NEEDS = [*SCHEDULERS, *_POOL_NEEDS, *_ENVIRONMENT_NEEDS]
_OTHER_NAMES = dict.fromkeys(["gpu", "gpus", "model", "models"], "gpu_models") | {"env": "environment"}
_OF_OTHER_PLUGINS = ("base", "tool", "like", "line", "port", "park")
_NAMES_WITH_SPACES = Shorthand(lambda given: given.split(",") if isinstance(given, str) else given, list[str] | str)
_BLOCK = regex(r"---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)


def _need(text: str) -> str:
    if text.lower() not in NEEDS:
        raise ValueError(f"`{text}` is not something that a page can need. {suggestion(text, NEEDS)}")
    return text.lower()


def names_model(name: str, model: Model) -> bool:
    """Tell whether a name is the model's, or a short one such as `A100` or `A100 80GB`. `L40` is not the L40S."""
    ours, its = catalog.designation_of(name), catalog.designation_of(model.name)
    if ours and its and not ours.fits(its):
        return False
    words = re.findall(r"[a-z0-9]+", f"{'amd' if model.is_amd else 'nvidia'} {model.name}".lower())
    given = re.findall(r"[a-z0-9]+", re.sub(r" +(?=gb\b)", "", name.lower()))
    is_whole_or_wanted = not model.instance or "mig" in given
    return catalog.model_key(name) == catalog.model_key(model.name) or (is_whole_or_wanted and set(given) <= set(words))


def _meant_key(key: str) -> str | None:
    """Return the key of ours that this one resembles. Other plugins' keys, such as `tags` and `hide`, resemble none."""
    word = re.sub("[- ]", "_", key.lower())
    close = (ours for ours in FrontMatter.KEYS if word.replace("_", "") == ours.replace("_", "") or is_slip(word, ours))
    if is_slip(word, "description"):  # The key is also the theme's, so it is not among ours.
        return "description"
    return _OTHER_NAMES.get(word) or (None if word in _OF_OTHER_PLUGINS else next(close, None))


class FrontMatter(Entry):
    jinja: Switch = True
    needs: Annotated[list[Annotated[str, Parser(_need)]], AS_A_LIST] = []  # noqa: RUF012
    gpu_models: Annotated[list[Text], _NAMES_WITH_SPACES] = []  # noqa: RUF012
    pool: Label | None = None
    environment: Label | None = None
    per_pool: Switch = False
    prefers: SchedulerName | None = None
    part: Position | None = None
    menu_position: Position | None = None
    for_administrators: Switch = False
    per_model: Switch = False
    recommended_gpu: Switch = False
    also_without_gpus: Switch = False
    per_environment: Switch = False
    live: Switch = False
    bare: Switch = False

    def conflicts(self) -> Iterator[Conflict]:
        stated = [key for key in ("per_model", "recommended_gpu", "per_environment") if getattr(self, key)]
        if len(stated) > 1:
            yield (stated[1],), "true", Refusal(f"Keep either `{stated[0]}` or `{stated[1]}`.")

    @property
    def has_model(self) -> bool:
        return self.per_model or self.recommended_gpu

    @property
    def needs_environment(self) -> bool:
        return self.per_environment or any(need in _ENVIRONMENT_NEEDS for need in self.needs)

    @property
    def wanted_environment(self) -> str:
        """The environments that the page accepts, in words."""
        words = [words for need, (_, words) in _ENVIRONMENT_NEEDS.items() if words and need in self.needs]
        return " ".join([f"the environment `{self.environment}`" if self.environment else "an environment", *words])

    def accepts(self, env: Environment) -> bool:
        tests = (_ENVIRONMENT_NEEDS[need][0] for need in self.needs if need in _ENVIRONMENT_NEEDS)
        return self.environment in (None, env.name) and all(test(env) for test in tests)

    def is_for(self, model: Model) -> bool:
        is_named = not self.gpu_models or any(names_model(name, model) for name in self.gpu_models)
        return is_named and not ("nvidia" in self.needs and model.is_amd)

    def only_models(self, pool: Pool) -> frozenset[str] | None:
        """Return the names of the GPU models that the page is for, or None if it is for all of the pool's."""
        names = frozenset(model.name for model in pool.models if self.is_for(model))
        return names if len(names) < len(pool.models) else None

    def has_enough_gpus(self, pool: Pool, env: Environment | None, model: Model | None) -> bool:
        demand = compat.Demand(2 if "several-gpus" in self.needs else 1, models=self.only_models(pool))
        if demand.is_for_several:
            return bool(scheduler_of(pool).workers_for(pool, env, model, demand))
        return demand.models is None or bool(demand.kinds(env, model or pool))

    def environments_in(self, pool: Pool) -> list[Environment]:
        """Return the environments that the page accepts and that run on at least one of the pool's GPUs."""
        accepted = filter(self.accepts, pool.environments)
        return [env for env in accepted if compat.kinds_for(env, pool) or not pool.models]

    def lacks(self, pool: Pool) -> Iterator[str]:
        """Yield each thing that the page needs and the pool lacks, in words that can follow "it lacks"."""
        if self.pool not in (None, pool.name):
            yield f"the name {self.pool}, which the page asks for"
        if self.has_model and not pool.models and not self.also_without_gpus:
            yield "a GPU"
        if self.gpu_models and not any(map(self.is_for, pool.models)):
            yield f"a GPU of the model {listed(self.gpu_models, 'or')}"
        for need in self.needs:
            if need in SCHEDULERS and need != pool.scheduler:
                yield SCHEDULERS[need].TITLE
            if need in _POOL_NEEDS and not _POOL_NEEDS[need][0](pool):
                yield _POOL_NEEDS[need][1]
        if self.environment and not any(map(self.accepts, pool.environments)):
            yield self.wanted_environment
        if self.needs_environment and not self.environment and not self.environments_in(pool):
            has_one = any(map(self.accepts, pool.environments))
            yield self.wanted_environment + (" that runs on one of its GPUs" if has_one else "")


def block_of(source: str) -> str:
    """Return the text at the top of a page that looks like front matter, with its `---` lines."""
    return found[0] if (found := _BLOCK.match(source)) else ""


def description_in(front_matter: str) -> str:
    """Return the `description` of valid front matter, on one line. That key belongs to MkDocs's themes."""
    tree = parse_tree(front_matter, "")[0] if "description" in front_matter else None
    description = tree.get("description") if isinstance(tree, Mapping) else None
    return " ".join(description.split()) if isinstance(description, str) else ""


def read_front_matter(source: str, file: str, inherited: str = "") -> tuple[str, FrontMatter]:
    """Return the front matter as written, and our keys in it. A missing key is taken from `inherited`.

    Other keys belong to MkDocs, unless they look like a misspelling of ours."""
    block = block_of(source)
    defaults = parse_tree(inherited, file)[0] if inherited else None
    keys = FrontMatter.KEYS
    if isinstance(defaults, Mapping):
        for key in [key for key in defaults if key not in keys]:
            del defaults[key]
    default = validated(FrontMatter, defaults or {}, file, [])
    try:
        tree, findings = parse_tree(block, file)
    except BadInput:
        if re.search(rf"^({'|'.join(keys)}):", block, re.MULTILINE):
            raise
        return "", default  # a rule above prose, and no front matter
    if not isinstance(tree, Mapping):
        return "", default
    for key in [key for key in tree if key.lower() not in keys]:
        if close := _meant_key(key):
            message = f"{key}: this key is not known."
            findings.append(
                Finding(Code.UNKNOWN_KEY, file, tree.lines[key], message, f"Did you mean `{close}`?", subject=key)
            )
        del tree[key]
    if isinstance(defaults, Mapping):
        for key in defaults.keys() - {key.lower() for key in tree}:
            tree[key], tree.lines[key] = defaults[key], 1
    return block, validated(FrontMatter, tree, file, findings)
