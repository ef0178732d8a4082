"""Makes the archive by which `upgrade` knows a site without series.lock, from this repository's history."""

import io
import json
import lzma
import re
import subprocess
import tarfile

from pooldocs.series.earlier import ARCHIVE

FIRST, LAST = "491b942", "2c9ca4c"  # the first release, and the last commit whose `init` wrote no lock
STARTER = "generator/pooldocs/export/starter/"
COPIED = re.compile(r"docs/[^/]+\.md|docs/assets/.+|snippets/.+|\.github/workflows/snippets\.yml")


def git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], capture_output=True, check=True).stdout


def site_at(commit: str) -> dict[str, str]:
    """What `init` wrote, without the files that are each lab's own."""
    with tarfile.open(fileobj=io.BytesIO(git("archive", commit, "docs", "snippets", ".github", STARTER))) as archive:
        files = {member.name: archive.extractfile(member).read() for member in archive if member.isfile()}
    site = {name: content.decode() for name, content in files.items() if COPIED.fullmatch(name)}
    site |= {name.removeprefix(STARTER): files[name].decode() for name in files if name.startswith(STARTER)}
    site[".gitignore"] = site.pop("gitignore")
    del site["inventory.yml"]
    if guide := files.get("docs/authors/first-tutorial.md", b"").decode():
        site["WRITING.md"] = guide[guide.index("# Your first tutorial") :]
    return site


def main() -> None:
    sites: list[dict[str, str]] = []
    for commit in git("rev-list", "--reverse", f"{FIRST}^..{LAST}").decode().split():
        if (site := site_at(commit)) not in sites:
            sites.append(site)
    texts = sorted({text for site in sites for text in site.values()})
    numbered = [{name: texts.index(text) for name, text in site.items()} for site in sites]
    ARCHIVE.write_bytes(lzma.compress(json.dumps({"texts": texts, "sites": numbered}).encode()))


if __name__ == "__main__":
    main()
