"""Edits a mkdocs.yml and keeps its comments and tags, such as `!ENV`."""

import io
from collections.abc import Collection
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from pooldocs.base.codes import Code
from pooldocs.base.files import read_text
from pooldocs.base.findings import BadInput, Finding


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width, yaml.allow_duplicate_keys = True, 4096, True
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _merged(parent: Any, child: Any) -> Any:
    if not (isinstance(parent, dict) and isinstance(child, dict)):
        return child
    for key, value in child.items():
        parent[key] = _merged(parent.get(key), value)
    return parent


def read_config(path: Path, children: Collection[Path] = ()) -> Any:
    """With what it has by `INHERIT`."""
    try:
        config = _yaml().load(read_text(path, path.name))
    except YAMLError as problem:
        line = getattr(getattr(problem, "problem_mark", None), "line", 0) + 1
        raise BadInput(Finding(Code.YAML, path.name, line, "This is not YAML.", "`mkdocs build` says why.")) from None
    if not isinstance(config, dict) or path.resolve() in children:
        fix = "It needs `site_name: ...`, and must not inherit from itself."
        raise BadInput(Finding(Code.YAML, path.name, 1, "This is not a configuration for MkDocs.", fix))
    if parent := config.pop("INHERIT", None):
        return _merged(read_config(path.parent / str(parent), [*children, path.resolve()]), config)
    return config


def config_bytes(config: Any) -> bytes:
    buffer = io.BytesIO()
    _yaml().dump(config, buffer)
    return buffer.getvalue()


def options_by_name(setting: Any) -> dict[str, Any]:
    """`plugins` or `markdown_extensions`, each of which may be a list or a mapping."""
    entries = [setting] if isinstance(setting, dict) else setting or []
    return {
        name: options or {}
        for entry in entries
        for name, options in (entry.items() if isinstance(entry, dict) else [(entry, None)])
    }


def as_entries(options: dict[str, Any]) -> list[Any]:
    return [{name: own} if own else name for name, own in options.items()]
