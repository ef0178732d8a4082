"""The files that `pooldocs new` writes."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pooldocs import series
from pooldocs.base.codes import Code
from pooldocs.base.files import files_below, read_text
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.git import git
from pooldocs.base.regex import regex
from pooldocs.languages.yaml.patching import patch_of
from pooldocs.languages.yaml.splicing import spliced
from pooldocs.languages.yaml.tree import parse_nodes

_STARTER = Path(__file__).with_name("starter")
_GUIDE = "docs/authors/first-tutorial.md"
_SHARED_WITH_THIS_PROJECT = (".github/workflows/snippets.yml", "docs/assets/site.css")
# A CI machine has no SSH key, and must not be given the user name or the token in an address.
_SERVER = regex(
    r"(?:https://(?:[^/]*@)?(?P<web>[\w.:-]+)/|(?:ssh://)?[\w.-]+@(?P<ssh>[\w.-]+)(?::\d+/|[:/]))(?P<path>[\w.~/-]+)"
)
REQUIREMENTS = ".github/requirements.txt"


def _config() -> str:
    """Return this project's own mkdocs.yml, with the option `series` in place of its menu."""
    text = series.text_of("mkdocs.yml").replace("  - pooldocs\n", "  - pooldocs:\n      series: true\n")
    return spliced(text, parse_nodes(text, "mkdocs.yml"), patch_of([(("nav",), None)]))


def _published_at(url: str, revision: str) -> str:
    """Return `ADDRESS@COMMIT` if a local repository has this commit from a server, or else an empty string."""
    folder = Path(unquote(urlsplit(url).path))
    if not (folder / ".git").exists():
        return ""
    commit = git(folder, "rev-parse", revision, may_fail=True)
    for remote in git(folder, "remote", may_fail=True).split() if commit else ():
        server = _SERVER.fullmatch(git(folder, "remote", "get-url", remote))
        if server and git(folder, "for-each-ref", "--contains", commit, f"refs/remotes/{remote}"):
            return f"https://{server['web'] or server['ssh']}/{server['path']}@{commit}"
    return ""


def requirement() -> str:
    """Return the pip requirement that installs this release of pooldocs from the place where pip got it."""
    distribution = metadata.distribution("pooldocs")
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    url, vcs = origin.get("url", ""), origin.get("vcs_info")
    if url.startswith("file://") and (published := _published_at(url, vcs["commit_id"] if vcs else "HEAD")):
        return f"pooldocs[rehearsal] @ git+{published}"
    if vcs:
        return f"pooldocs[rehearsal] @ {vcs['vcs']}+{url}@{vcs['commit_id']}"
    return f"pooldocs[rehearsal] @ {origin['url']}" if origin else f"pooldocs[rehearsal]=={distribution.version}"


def starter_files() -> dict[str, str]:
    """Return the files that are the same for every site, and that `upgrade` therefore renews."""
    files = {name: read_text(_STARTER / name, name) for name in files_below(_STARTER) if name != "inventory.yml"}
    files[".gitignore"] = files.pop("gitignore")
    guide = series.text_of(_GUIDE)
    files["WRITING.md"] = guide[guide.index("# Your first tutorial") :]
    return files | {name: series.text_of(name) for name in _SHARED_WITH_THIS_PROJECT}


def site_files(example: bool) -> dict[str, bytes]:
    files = starter_files()
    files[series.LOCK] = series.Lock(files | series.all_texts()).text()
    files["mkdocs.yml"] = _config()
    files["inventory.yml"] = read_text((series.ROOT if example else _STARTER) / "inventory.yml", "inventory.yml")
    files[REQUIREMENTS] = f"# Where the workflow gets pooldocs. GitHub must be able to reach it.\n{requirement()}\n"
    if example:
        records = (f"records/{name}" for name in files_below(series.ROOT / "records"))
        files |= {name: series.text_of(name) for name in records}
    return {name: text.encode() for name, text in sorted(files.items())}


def _obstacles(target: Path, name: str) -> Iterator[Path]:
    path = target / name
    if os.path.lexists(path):
        yield path
    yield from (folder for folder in path.parents if os.path.lexists(folder) and not folder.is_dir())


def write_new(target: Path, files: dict[str, bytes]) -> None:
    """Write all of the files or none of them, and never overwrite a file. Raises BadInput."""
    if found := sorted({path for name in files for path in _obstacles(target, name)}, key=lambda p: (len(p.parts), p)):
        others = f", and so do {len(found) - 1} more of the files to be written" if len(found) > 1 else ""
        fix = "Nothing was written. Name a new folder. An existing site needs only an inventory and the plugin."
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
