"""The one reader of mkdocs.yml. It reads the file as MkDocs would, but runs no Python tag in it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from pooldocs import series
from pooldocs.base.codes import Code
from pooldocs.base.files import read_text
from pooldocs.base.findings import BadInput, Finding
from pooldocs.languages.yaml.patching import Key
from pooldocs.languages.yaml.tree import line_of, parse_nodes
from pooldocs.series.sources import Settings

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml")


def resolved(value: Any) -> Any:
    """Return the value with each `!ENV NAME` or `!ENV [NAME, OTHER, default]` looked up."""
    if getattr(value, "tag", None) == "!ENV":
        names = [value] if isinstance(value, str) else list(value)
        default = names.pop() if len(names) > 1 else None
        return next((os.environ[name] for name in map(str, names) if name in os.environ), resolved(default))
    if isinstance(value, dict):
        return {key: resolved(inner) for key, inner in value.items()}
    return [resolved(item) for item in value] if isinstance(value, list) else value


def options_by_name(setting: Any) -> dict[str, Any]:
    """Return the options of each entry of `plugins` or `markdown_extensions`, which may be a list or a mapping."""
    options: dict[str, Any] = {}
    for entry in setting if isinstance(setting, list) else [setting or {}]:
        if isinstance(entry, dict):
            options |= {name: own or {} for name, own in entry.items()}
        elif isinstance(entry, str):
            options[entry] = {}
    return options


def path_of_options(tree: dict[str, Any]) -> tuple[Key, ...] | None:
    """Return the keys that lead to our plugin's options, or None if it is absent or only a name in the list."""
    plugins = tree.get("plugins")
    if isinstance(plugins, dict):
        return ("plugins", "pooldocs") if "pooldocs" in plugins else None
    for index, entry in enumerate(plugins) if isinstance(plugins, list) else ():
        if isinstance(entry, dict) and "pooldocs" in entry:
            return "plugins", index, "pooldocs"
    return None


@dataclass(frozen=True)
class Config:
    path: Path
    tree: dict[str, Any]  # as written, merged with the file that `INHERIT` names
    files: tuple[str, ...] = ()  # those that were read, relative to the site's folder

    def _patterns(self, key: str) -> GitIgnoreSpec | None:
        lines = resolved(self.tree.get(key))
        try:
            if lines is None or isinstance(lines, str):
                return GitIgnoreSpec.from_lines(lines.splitlines()) if lines else None
            cause = "it is not text"
        except ValueError as problem:
            cause = str(problem)
        fix = f"Write `{key}: |`, and below it one pattern on each line, as in .gitignore."
        message = f"`{key}` cannot be used: {cause}."
        raise BadInput(Finding(Code.BAD_VALUE, self.path.name, line_of(self.tree, [key]), message, fix, subject=key))

    def settings(self, with_drafts: bool = False) -> Settings:
        options = options_by_name(resolved(self.tree.get("plugins"))).get("pooldocs")
        options = options if isinstance(options, dict) else {}
        pages, baseline = options.get("pages"), options.get("baseline")
        if not isinstance(pages, list):
            pages = [pages or "*"]
        folder = self.path.parent
        docs = os.path.relpath(folder / str(resolved(self.tree.get("docs_dir")) or "docs"), folder)
        drafts = None if with_drafts else self._patterns("draft_docs")
        return Settings(
            docs,
            [str(glob) for glob in pages],
            self._patterns("exclude_docs"),
            drafts,
            str(baseline) if baseline else None,
            self._patterns("not_in_nav"),
            series.selection_of(options.get("series"), options.get("series_dir"), docs),
        )

    def mistakes_in(self, selection: series.Selection) -> list[Finding]:
        options = path_of_options(self.tree) or ("plugins",)
        return [each.at(self.path.name, line_of(self.tree, [*options, key])) for key, each in selection.mistakes]


def _merged(parent: Any, child: Any) -> Any:
    if isinstance(parent, dict) and isinstance(child, dict):
        for key, value in parent.items():
            child[key] = _merged(value, child[key]) if key in child else value
    return child


def _tree(path: Path, site: Path, read: list[str]) -> dict[str, Any]:
    """Return a file's settings, merged with those that it inherits. Each file that is read is added to `read`."""
    file = os.path.relpath(path, site)
    tree = parse_nodes(read_text(path, file), file).value or {}
    if not isinstance(tree, dict) or any((site / child).resolve() == path.resolve() for child in read):
        fix = "It needs `site_name: ...`, and must not inherit from itself."
        raise BadInput(Finding(Code.YAML, file, 1, "This is not a configuration for MkDocs.", fix))
    read.append(file)
    if parent := resolved(tree.pop("INHERIT", None)):
        _merged(_tree(path.parent / str(parent), site, read), tree)
    return tree


def read_config(folder: Path) -> Config:
    """Read a folder's mkdocs.yml. A folder without one gets the defaults. Raises BadInput."""
    for name in CONFIG_NAMES:
        if (folder / name).exists():
            read: list[str] = []
            return Config(folder / name, _tree(folder / name, folder, read), tuple(read))
    return Config(folder / "mkdocs.yml", {})


def _is_site(folder: Path) -> bool:
    """Tell whether the folder is a site. An inventory.yml alone is not enough, since it may be Ansible's."""
    has_inventory = any(folder.glob("inventory.y*ml"))
    return any((folder / name).is_file() for name in CONFIG_NAMES) or (has_inventory and (folder / "docs").is_dir())


def enclosing_site(folder: Path) -> Path | None:
    """Return the site that contains this folder, or None if the folder is a site itself or is in none."""
    if _is_site(folder):
        return None
    return next(filter(_is_site, folder.parents), None)
