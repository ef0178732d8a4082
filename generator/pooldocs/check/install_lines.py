"""Reads what pip, uv and conda are asked to install, from a command or from an `environment.yml`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from packaging.requirements import Requirement

from pooldocs.base.findings import BadInput
from pooldocs.base.regex import regex
from pooldocs.check.shell_state import CONDAS
from pooldocs.check.tracing import Start, options_and_rest, requirement_in
from pooldocs.languages.yaml.tree import line_of, parse_tree
from pooldocs.pool import catalog

_INDEXES = ("-i", "--index-url", "--extra-index-url", "--index", "--default-index", "--torch-backend")
_FILES = ("-r", "--requirement", "--requirements", "-c", "--constraint", "--constraints")
_ELSEWHERE = ("-t", "--target", "--prefix", "--root", "--dry-run")
_WITH_VALUE = (*_INDEXES, *_FILES, "-t", "--target", "--prefix", "--root", "-f", "--find-links", "-p", "--python")
_WHEEL = regex(r".*/(\w+)-(\d[\w.+]*)-[^/]*\.whl")
_CONDA_WITH_VALUE = ("-c", "--channel", "-n", "--name", "-p", "--prefix", "-f", "--file", "--clone", "--solver")
_CONDA_PACKAGE = regex(r"(?:([\w/.-]+)::)?([\w.-]+)[ =]*(.*)")


@dataclass
class PipLine:
    requirements: list[Requirement] = field(default_factory=list)
    constraints: list[Requirement] = field(default_factory=list)
    options: dict[str, str] = field(default_factory=dict)
    variant: str = ""  # the name of PyTorch's index, such as `cu126`
    complete: bool = True  # every file and index that it names is known

    def read(self, words: list[str], files: Mapping[str, str], into: list[Requirement]) -> None:
        while words:
            options, words = options_and_rest(words, _WITH_VALUE)
            for name, value in options:
                self._option(name, value, files)
            word = unquote(words.pop(0)) if words else ""
            if requirement := requirement_in(_WHEEL.sub(r"\1==\2", word) if word.endswith(".whl") else word):
                into.append(requirement)

    def read_lines(self, lines: Sequence[str], into: list[Requirement]) -> None:
        """Read the lines of a requirements file."""
        for line in (line.partition("#")[0].strip() for line in lines):
            self.read(line.split() if line.startswith("-") else [line], {}, into)

    def _option(self, name: str, value: str, files: Mapping[str, str]) -> None:
        self.options[name] = value
        last = value.removesuffix("torch_stable.html").rstrip("/").rpartition("/")[2]
        if name in (*_INDEXES, "-f", "--find-links"):
            if last.startswith(("cu1", "cpu", "rocm", "xpu")):
                self.variant = last
            else:
                self.complete = self.complete and last == "simple"  # as a mirror of pip's own index ends
        elif name == "--no-index" or (name in _FILES and value not in files):
            self.complete = False
        elif name in _FILES:
            into = self.constraints if name.lstrip("-").startswith("c") else self.requirements
            self.read_lines(files[value].splitlines(), into)

    def _constrained(self, requirement: Requirement) -> Requirement:
        pins = (each for each in self.constraints if each.name.lower() == requirement.name.lower())
        return requirement if catalog.exact_version(requirement) else next(pins, requirement)

    def builds(self, arch: str) -> dict[catalog.Build, Requirement]:
        """Return what it installs on such processors. From an unknown index, only a `+` version tells the build."""
        found = {}
        for build, each in catalog.builds_in(list(map(self._constrained, self.requirements)), self.variant).items():
            names_variant = "+" in str(each.specifier)
            if not (self.complete or names_variant):
                build = catalog.Build("", framework=build.framework, label=f"{each} from another source")
            elif arch != catalog.ARCH:
                build = catalog.build_for_other_arch(build, arch, not (names_variant or self.variant))
            found[build] = each
        return found


def pip_line(start: Start, files: Mapping[str, str]) -> PipLine | None:
    """Return what a command asks of pip or uv, if it installs into an environment."""
    words = [start.program, *start.words[1:]]
    if start.is_python and words[1:3] == ["-m", "pip"]:
        words = words[2:]
    elif words[:2] == ["uv", "pip"]:
        words = words[1:]
    is_pip = re.fullmatch(r"pip[0-9.]*", words[0]) and "install" in words[1:3]
    if not (is_pip or words[:2] == ["uv", "add"]):
        return None
    line = PipLine()
    line.read(words[2:], files, line.requirements)
    return None if set(_ELSEWHERE) & set(line.options) else line


def _conda_build(packages: Sequence[str], channels: Sequence[str]) -> catalog.Build | None:
    found = [each for each in map(_CONDA_PACKAGE.fullmatch, packages) if each]
    own_channels = [each[1] for each in found if each[1] and each[2] == "pytorch"]
    return catalog.build_in_conda({each[2].lower(): each[3] for each in found}, [*own_channels, *channels])


def conda_build(start: Start) -> catalog.Build | None:
    """Return the GPU build that a `conda create` or `conda install` command asks for."""
    if start.program not in CONDAS or start.words[1:2] not in (("create",), ("install",)):
        return None
    words, packages, channels = list(start.words[2:]), [], []
    while words:
        options, words = options_and_rest(words, _CONDA_WITH_VALUE)
        channels += [value for name, value in options if name in ("-c", "--channel")]
        packages += [words.pop(0)] if words else []
    return _conda_build(packages, channels)


def _items(tree: object, key: str) -> list[object]:
    return tree[key] if isinstance(tree, dict) and isinstance(tree.get(key), list) else []


def _first_naming(items: Sequence[object], build: catalog.Build) -> int:
    return next((n for n, item in enumerate(items) if isinstance(item, str) and build.framework.name in item), 0)


def environment_builds(text: str, arch: str) -> Iterator[tuple[int, catalog.Build]]:
    """Yield each GPU build that an `environment.yml` asks of conda or of pip, with its line in the text."""
    try:
        tree = parse_tree(text, "")[0]
    except BadInput:
        for framework in (each for each in catalog.FRAMEWORKS if each.name in text):
            yield 1, catalog.Build("", framework=framework, label=f"{framework} from a file that is not valid YAML")
        return
    items = _items(tree, "dependencies")
    packages, channels = (
        [each for each in listed if isinstance(each, str)] for listed in (items, _items(tree, "channels"))
    )
    if build := _conda_build(packages, channels):
        yield line_of(tree, ["dependencies", _first_naming(items, build)]), build
    for index, item in enumerate(items):
        line, for_pip = PipLine(), _items(item, "pip")
        line.read_lines([each for each in for_pip if isinstance(each, str)], line.requirements)
        for build in line.builds(arch):
            yield line_of(tree, ["dependencies", index, "pip", _first_naming(for_pip, build)]), build
