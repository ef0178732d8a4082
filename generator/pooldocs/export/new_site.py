"""The files of a new lab's site: the series, which this project's own site is, and the starter files."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.export.config import config_bytes, read_config

_PACKAGE = Path(__file__).parent.parent
_STARTER = Path(__file__).with_name("starter")
_MANUAL, _MANUAL_SECTION = "docs/authors/", "For authors"
REQUIREMENTS = ".github/requirements.txt"


def _series() -> Path:
    """In a wheel it is inside the package. In a checkout it is the repository."""
    return _PACKAGE / "series" if (_PACKAGE / "series").is_dir() else _PACKAGE.parent.parent


def _files_below(root: Path, *names: str) -> Iterator[tuple[str, bytes]]:
    for name in names:
        for path in sorted((root / name).rglob("*")) or [root / name]:
            if path.is_file() and "__pycache__" not in path.parts:  # pip compiles the snippets too
                yield path.relative_to(root).as_posix(), path.read_bytes()


def requirement() -> str:
    """This very pooldocs, from where pip got it."""
    distribution = metadata.distribution("pooldocs")
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        return f"pooldocs[rehearsal] @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return f"pooldocs[rehearsal] @ {origin['url']}" if origin else f"pooldocs[rehearsal]=={distribution.version}"


def site_files(example: bool) -> dict[str, bytes]:
    series = _series()
    copied = ["docs", "snippets", ".github/workflows/snippets.yml", *["inventory.yml", "records"] * example]
    files = dict(_files_below(_STARTER, ".")) | dict(_files_below(series, *copied))
    files[".gitignore"] = files.pop("gitignore")
    files[REQUIREMENTS] = (
        f"# Where the workflow gets pooldocs. GitHub must be able to reach it.\n{requirement()}\n".encode()
    )
    config = read_config(series / "mkdocs.yml")
    config["nav"].remove(next(entry for entry in config["nav"] if _MANUAL_SECTION in entry))
    files["mkdocs.yml"] = config_bytes(config)
    return {name: content for name, content in sorted(files.items()) if not name.startswith(_MANUAL)}


def _obstacles(target: Path, name: str) -> Iterator[Path]:
    path = target / name
    if os.path.lexists(path):
        yield path
    yield from (folder for folder in path.parents if os.path.lexists(folder) and not folder.is_dir())


def write_new(target: Path, files: dict[str, bytes]) -> None:
    """All of the files or none, and never over another. Raises BadInput."""
    if found := sorted({path for name in files for path in _obstacles(target, name)}, key=lambda p: (len(p.parts), p)):
        others = f", and so do {len(found) - 1} more of the files to be written" * (len(found) > 1)
        fix = "Nothing was written. Name a new folder; to add pooldocs to a site that you have, copy from there."
        raise BadInput(Finding(Code.EXISTS, str(found[0]), 1, f"This exists{others}.", fix))
    written = []
    try:
        for name, content in files.items():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            with (target / name).open("xb") as file:
                written.append(target / name)
                file.write(content)
    except OSError as problem:
        for path in written:
            with suppress(OSError):
                path.unlink()
        message = f"Cannot write here: {problem.strerror}."
        raise BadInput(
            Finding(Code.UNWRITABLE, str(target), 1, message, "Check the permissions and the space.")
        ) from None
