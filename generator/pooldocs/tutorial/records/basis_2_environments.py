"""How version 2 of the basis chooses and describes the environments that a test run depended on. Never change it.

A record of that version does not name its environments, so they are found again in the text of the steps.
"""

import re
import shlex
from collections.abc import Sequence

from pooldocs.base.regex import regex
from pooldocs.pool.catalog import Build
from pooldocs.pool.inventory import Environment, Pool
from pooldocs.tutorial import Run, Save
from pooldocs.tutorial.records.basis_1 import version_of

_WORD_END = r"(?![\w.-])"
_FRAMEWORK = regex(
    r"\s*(?:torch|tensorflow(?:[-_.]cpu)?|jax(?:[-_.](?:cuda\d\d|rocm\d*)[-_.](?:plugin|pjrt))?)" + _WORD_END, re.I
)


def _is_per_user(env: Environment) -> bool:
    return env.launch.kind != "python" and (env.launch.place.startswith("~") or "$" in env.launch.place)


def _patterns(env: Environment) -> list[str]:
    """Return regular expressions that all match a text which enters the environment."""
    kind, place, modules = env.launch.kind, env.launch.place, env.launch.modules
    if kind == "modules":
        key_modules = [module for module in modules if re.search("torch|tensorflow|jax", module, re.I)] or modules
        names = (f"{re.escape(each)}|{re.escape(each.rpartition('/')[0] or each)}" for each in key_modules)
        return [rf"\b(?:module|ml) (?:.* )?(?:{name})(?![\w./-])" for name in names]
    ways = [rf"(?:activate|-n|--name) +{re.escape(place.rpartition('/')[2])}"] if kind == "conda" else []
    if kind != "conda" or "/" in place:
        ways += map(re.escape, _spellings(env))
    return [f"(?:{'|'.join(ways)}){_WORD_END}"]


def _spellings(env: Environment) -> list[str]:
    """Return the ways in which a script may write the environment's folder or image."""
    whole = place = env.launch.place
    if env.launch.kind == "image":
        place = re.sub(r"^(?:docker://(?:(?:registry-1\.|index\.)?docker\.io/)?|docker\.io/|file://)", "", place)
        place = place.rstrip("/")
    elif env.launch.kind == "python" and (folder := re.fullmatch(r"(?!/usr(?:/local)?/bin/)(.+)/bin/[^/]+", place)):
        place = folder[1]
    if _is_per_user(env):
        place = re.split(r"~|\$\{?\w+\}?", place)[-1] or place
    quoted = "~/" + shlex.quote(whole[2:]) if whole.startswith("~/") else shlex.quote(whole)
    return [place, quoted, shlex.quote(place).strip("'")]


def entered_by(actions: Sequence[Save | Run], pool: Pool) -> list[Environment]:
    """Return the environments that these steps state in an argument, or name in their text."""
    text = without_shared = "\n".join(action.text for action in actions)
    for env in pool.environments:  # the end of `/apps/envs/a` does not name `~/envs/a`
        if env.launch.place.startswith("/") and not _is_per_user(env):
            without_shared = without_shared.replace(env.launch.place, "")
    stated = [action.env for action in actions if action.env_is_stated]
    return [
        env
        for env in pool.environments
        if env in stated
        or all(re.search(each, without_shared if _is_per_user(env) else text) for each in _patterns(env))
    ]


def other_packages(env: Environment) -> list[str]:
    """Return its pip requirements that pin no framework."""
    return [package for package in env.packages if not _FRAMEWORK.match(package)]


def code_of(build: Build) -> str:
    """Return a build's name and GPU code, as in `torch 2.8.0+cu126: sm_75 compute_75`."""
    name, is_cpu = build.framework.name, build.variant == "cpu"
    title = {
        "jax": f"jax{'' if is_cpu else f'[{build.variant}]'} {build.release}",
        "tensorflow": f"tensorflow{'-cpu' if is_cpu else ''} {build.release}",
    }.get(name, f"{name} {version_of(build)}".strip())
    targets = [*(f"sm_{each}" for each in build.machine_code or ()), *(f"compute_{each}" for each in build.ptx or ())]
    return f"{title}: {' '.join(targets)}"
