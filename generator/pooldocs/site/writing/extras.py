"""Chooses the files outside the docs folder that a plain site needs, and names those that it does not get.

Only a plugin knows what it reads. So a file is taken if mkdocs.yml, a page or a file that is taken has its path.
"""

import glob
import os
import posixpath
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from pooldocs.base.codes import Code
from pooldocs.base.files import MIB, PAGE_ENDINGS, files_below, is_leftover, read_text
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.regex import regex
from pooldocs.languages.yaml.tree import line_of
from pooldocs.series.sources import Sources
from pooldocs.site.config import Config, options_by_name, resolved
from pooldocs.site.inputs import input_names
from pooldocs.site.writing import references
from pooldocs.site.writing.plain_folder import Content
from pooldocs.site.writing.references import Reference

MENU_HOOK = "extras/pooldocs_menu.py"
_MAX_GUESSED_BYTES = 50 * MIB  # a word in a script may happen to be the name of a folder of data
_DEFAULTS = {"macros": ("module_name", "main"), "markdownextradata": ("data", "_data")}  # the option, and its default
_OPTIONS_RELATIVE_TO_CURRENT_FOLDER = ("base_path", "include_dir")  # so a path into extras/ would often be wrong
_STARTER_FILES = ("README.md", "WRITING.md", "nightly")
_PYTHON_TAG = regex(r".*python/[\w/]+:([\w.]+)")
_CONFIG_DIR = "$config_dir/"  # in MkDocs's tag `!relative`


class _Place(NamedTuple):
    """A file or folder of the source site, and its path in the plain site."""

    source: Path
    name: str

    def __truediv__(self, path: str) -> "_Place":
        return _Place(Path(os.path.normpath(self.source / path)), posixpath.normpath(posixpath.join(self.name, path)))


def _is_relative_path(text: str) -> bool:
    return 0 < len(text) < 250 and text.isprintable() and not text.startswith("/") and "://" not in text


def _is_hidden(place: _Place) -> bool:
    return place.name.startswith(".") and not place.name.startswith("..")


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 (it never raises)


def _is_environment(path: Path) -> bool:
    return path.name in ("__pycache__", "node_modules") or os.path.lexists(path / "pyvenv.cfg")


class Extras:
    """The files to copy. Each keeps its path where it can, so that whatever names it still finds it."""

    def __init__(self, sources: Sources, config: Config, target: Path) -> None:
        self.files: dict[str, Content] = {}  # by their paths in the plain site
        self.looked_for: set[Path] = set()  # the result changes only if one of these does
        self._sources, self._config, self._target = sources, config, target.resolve()
        self._root = _Place(sources.folder.resolve(), ".")
        self._docs = _Place((self._root / sources.settings.docs).source, "docs")
        built = self._root / str(resolved(config.tree.get("site_dir")) or "site")
        self._outputs = self._target, built.source, self._root.source / "site"
        self._seen: set[tuple[_Place, bool]] = set()
        self._extras: dict[Path, str] = {}
        self._out_of_reach: list[str] = []
        self._taken: set[Path] = set()  # files and whole folders
        self._passed_over: set[Path] = set()

    def _is_output(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self._outputs))

    def _needs_no_copy(self, place: _Place) -> bool:
        source, name = place
        is_in_docs = source.is_relative_to(self._docs.source) and name.partition("/")[0] == "docs"
        is_reached = os.path.normpath(self._target / name) == str(source)
        return is_in_docs or is_reached or source == self._root.source or name == "mkdocs.yml"

    def _has_room(self, place: _Place) -> bool:
        is_taken = place.name.partition("/")[0] in ("..", ".", "docs")
        return not (is_taken or self._root.source.is_relative_to(place.source))

    def _take(self, places: Iterable[_Place], is_sure: bool, named_at: str) -> None:
        """Take the files at the places that one path may mean."""
        places = [place for place in places if not self._is_output(place.source)]
        self.looked_for.update(place.source for place in places if not _exists(place.source))
        found = [place for place in places if _exists(place.source) and not _is_environment(place.source)]
        wanted = [place for place in found if not self._needs_no_copy(place)]
        for place in filter(self._has_room, wanted):
            if (place, is_sure) not in self._seen:
                self._seen.add((place, is_sure))
                self._take_files(place, is_sure)
        is_lost = found and found == wanted and not any(map(self._has_room, found))
        if is_lost and (is_sure or found[0].source.is_file()):
            self._out_of_reach.append(f"{named_at} names {os.path.relpath(found[0].source, self._root.source)}")

    def _take_files(self, place: _Place, is_sure: bool) -> None:
        is_folder = place.source.is_dir()
        if is_leftover(place.name) and not is_sure:  # such as .git, or .env with its passwords
            self._passed_over.add(place.source)
            return
        found = [place / name for name in files_below(place.source, follow_links=True)] if is_folder else [place]
        found = [each for each in found if each.source.is_file() and not self._is_output(each.source)]
        found = [each for each in found if ".git" not in each.name.split("/")]
        if not is_sure and sum(each.source.stat().st_size for each in found) > _MAX_GUESSED_BYTES:
            return
        self.looked_for.add(place.source)
        self._taken.add(place.source)
        if is_folder and is_sure and not found:
            self.files[f"{place.name}/.keep"] = b""
        for each in found:
            if each.name not in self.files:
                self.files[each.name] = each.source
                self._follow_file(each)

    def _follow_file(self, file: _Place) -> None:
        with suppress(BadInput, OSError):  # copying it reports that
            if file.name.endswith(".py"):
                self._follow(references.in_module(file.source.read_bytes()), file, [file / "..", self._root])
            elif file.name.endswith(PAGE_ENDINGS):
                self._follow_page(read_text(file.source, file.name), file)

    def _follow_page(self, text: str, page: _Place) -> None:
        self._follow(references.in_page(text), page, [page / "..", self._docs, self._root])

    def _follow(self, found: Iterable[Reference], file: _Place, folders: Collection[_Place]) -> None:
        """Try each path from each of the folders, since plugins differ in where they start."""
        shown = os.path.relpath(file.source, self._root.source)
        for line, path, is_sure in (each for each in found if _is_relative_path(each.path)):
            places = [folder / path for folder in folders]
            if "*" in path and (is_sure or "/" in path):
                places = [each / name for each in folders for name in glob.glob(path, root_dir=each.source)]  # noqa: PTH207
            self._take(places, is_sure, f"{shown}:{line}")

    def _in_extras(self, source: Path) -> _Place:
        """Return a place below extras/ that nothing else has."""
        taken = {MENU_HOOK, *self._extras.values()}
        names = (f"extras/{number or ''}/{source.name}".replace("//", "/") for number in range(len(taken) + 1))
        return _Place(source, self._extras.setdefault(source, next(name for name in names if name not in taken)))

    def _take_option(self, value: Any, named_at: str, may_move: bool = True) -> Any:
        """Take what an option's value names. Return the value, with a new path for what is outside the site."""
        if python_name := _PYTHON_TAG.fullmatch(getattr(value, "tag", None) or ""):
            self._take((self._root / path for path in references.module_paths(python_name[1])), False, named_at)
        if isinstance(value, dict | list) and getattr(value, "tag", None) != "!ENV":
            for key in list(value) if isinstance(value, dict) else range(len(value)):
                value[key] = self._take_option(
                    value[key], named_at, may_move and key not in _OPTIONS_RELATIVE_TO_CURRENT_FOLDER
                )
            return value
        text = resolved(value)
        if not isinstance(text, str) or not _is_relative_path(text := text.removeprefix(_CONFIG_DIR)):
            return value
        for ending in ("", ".py"):
            place = self._root / f"{text}{ending}"
            is_outside = place.name.startswith("../") and not self._root.source.is_relative_to(place.source)
            if may_move and is_outside and _exists(place.source):
                place = self._in_extras(place.source)
                value = place.name.removesuffix(ending)
            is_hidden_folder = _is_hidden(place) and _exists(place.source) and place.source.is_dir()  # such as a cache
            self._take([place], not is_hidden_folder, named_at)
        return value

    def _named_at(self, key: str) -> str:
        return f"{self._config.path.name}:{line_of(self._config.tree, [key])}"

    def _moved_to_extras(self, value: Any, key: str) -> str:
        path = str(resolved(value))
        place = self._in_extras((self._root / path).source)
        self._take([place], True, self._named_at(key))
        if not _exists(place.source):
            message = f"There is no such file or folder, and {self._named_at(key)} names it under `{key}`."
            raise BadInput(Finding(Code.UNREADABLE, path, 1, message, "Create it, or correct the name."))
        return place.name

    def _without_key(self, entry: Any, number: int) -> Any:
        """Zensical refuses an entry `KEY: FILE` in mkdocs-macros' `include_yaml`. Return a file that holds the key."""
        if not isinstance(entry, dict) or len(entry) != 1:
            return entry
        [(key, path)] = entry.items()
        source, name = (self._root / str(resolved(path))).source, f"extras/include_yaml/{number}.yml"
        with suppress(BadInput, yaml.YAMLError):  # the site builder reports a file that it cannot read
            data = yaml.safe_load(read_text(source, source.name, _MAX_GUESSED_BYTES))
            self.files[name] = yaml.safe_dump({str(key): data}, sort_keys=False).encode()
            self.looked_for.add(source)
            self._taken.add(source)
            return name
        return entry

    def take_for_config(self, tree: dict[str, Any]) -> None:
        """Take what the configuration names, and point it at the copies. `watch` is MkDocs's list of other inputs."""
        if isinstance(hooks := tree.get("hooks"), list):
            tree["hooks"] = [self._moved_to_extras(hook, "hooks") for hook in hooks]
        if isinstance(theme := tree.get("theme"), dict) and theme.get("custom_dir"):
            theme["custom_dir"] = self._moved_to_extras(theme["custom_dir"], "theme")
        macros = options_by_name(tree.get("plugins")).get("macros", {})
        if isinstance(entries := macros.get("include_yaml"), list):
            entries[:] = [self._without_key(entry, number) for number, entry in enumerate(entries, 1)]
        for key in ("plugins", "markdown_extensions"):
            for name, options in options_by_name(tree.get(key)).items():
                self._take_option(options, self._named_at(key))
                if name in _DEFAULTS and _DEFAULTS[name][0] not in options:
                    self._take_option(_DEFAULTS[name][1], self._named_at(key))
        self._take_option(tree.pop("watch", None), self._named_at("watch"))

    def take_for_page(self, uri: str, markdown: str) -> None:
        self._follow_page(markdown, self._docs / uri)

    def _not_taken(self, folder: Path, needless: Collection[Path], taken: Collection[Path]) -> Iterator[Path]:
        holders = {parent for path in (*taken, *needless) for parent in path.parents}
        for entry in sorted(folder.iterdir()):
            if entry in taken or entry in needless or is_leftover(entry.name) or _is_environment(entry):
                continue
            yield from self._not_taken(entry, needless, taken) if entry in holders else [entry]

    def left_behind(self) -> list[str]:
        """Return a sentence for each path that the plain site cannot have, and one for the files that nothing names."""
        root, taken = self._root.source, self._taken
        ours = *input_names(root, self._sources.settings.baseline), *_STARTER_FILES, *self._config.files
        needless = {self._docs.source, *self._outputs, *((self._root / name).source for name in ours)}
        rest = [*self._not_taken(root, needless, taken), *sorted(self._passed_over - taken)]
        names = [os.path.relpath(path, root) + "/" * path.is_dir() for path in rest]
        notes = [
            f"Not copied: {each}, which the plain site cannot have at that path. Move it into the site's folder."
            for each in dict.fromkeys(self._out_of_reach)
        ]
        if names:
            fix = "If a plugin or a hook reads one of these, list it under `watch` in mkdocs.yml."
            notes.append(f"Not copied: {', '.join(dict.fromkeys(names))}. {fix}")
        return notes
