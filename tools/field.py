"""Measures `pooldocs check PATH` on public docs, for the figures in docs/authors/performance.md.

Usage: field.py FOLDER [findings|models|retired-models|partitions]... The folder holds a clone for each inventory in
tools/field/, under that file's name. `findings` prints every finding with its line, to be read and labelled. The others
take each model or partition out in turn, and count how many of the lines that name it are flagged. A plain search
finds those lines, and shares no code with the rules. Only `models` does not list the name under `retired`.

The labels of the first run on genomedk, ilifu, rcic and ubccr are in field/findings.csv, and their replayed commits
are in field/fixes.csv. The rules were tuned on the other sites, and on some whose inventories are not kept here.
"""

import copy
import csv
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import yaml
from pathspec import GitIgnoreSpec

INVENTORIES = Path(__file__).with_name("field")
ENDINGS = (".md", ".rst", ".sh", ".sbatch", ".sub", ".submit")
MODELS = r"A100|H100|P100|V100|H200|A6000|L40(?!S)|L40S|RTX.?8000|2080.?Ti"

Place = tuple[str, int]


@dataclass
class Retirement:
    name: str
    inventory: dict
    is_named_in: Callable[[str, str], object]  # takes a line, and its whole file


def modules_of_nesi(clone: Path) -> list[str]:
    modules = json.loads((clone / "docs/assets/module-list.json").read_text())
    names = (f"{name}/{version}" for name, module in modules.items() for version in module["versions"])
    return ["# system: lmod", *names]


def modules_of_rcic(clone: Path) -> list[str]:
    """The site's table lacks ollama, which another of its pages announces."""
    _, *rows = csv.reader((clone / "docs/source/software/sw.csv").read_text().splitlines())
    return ["# system: tcl", *(row[0].strip() for row in rows if row), "ollama/0.14.3"]


PUBLISHED_MODULES = {"nesi": modules_of_nesi, "rcic": modules_of_rcic}  # each returns the lines of a `module_list`


def findings(clone: Path, inventory: dict) -> dict[Place, dict[str, str]]:
    """Return the message of each code and subject, by its place."""
    with tempfile.TemporaryDirectory() as folder:  # not above the clone, so that patterns are relative to the clone
        file = Path(folder, "inventory.yml")
        file.write_text(json.dumps(inventory))
        if modules_of := PUBLISHED_MODULES.get(clone.name):
            Path(folder, "modules.txt").write_text("\n".join(modules_of(clone)))
        command = [sys.executable, "-m", "pooldocs", "check", ".", "--inventory", file, "--format", "json"]
        answer = json.loads(subprocess.run(command, cwd=clone, capture_output=True, check=False).stdout)
    found: dict[Place, dict[str, str]] = {}
    for each in answer["findings"]:
        place = each["file"], each["line"]
        found.setdefault(place, {})[f"[{each['code']}] {each['subject']}"] = each["message"].splitlines()[0]
    return found


def lines_of(clone: Path, left_out: list[str]) -> dict[Place, str]:
    patterns, lines = GitIgnoreSpec.from_lines([".*", *left_out]), {}
    for path in sorted(clone.rglob("*")):
        name = path.relative_to(clone).as_posix()
        if path.suffix in ENDINGS and path.is_file() and not patterns.match_file(name):
            text = path.read_text(errors="replace")
            lines |= {(name, number): line for number, line in enumerate(text.split("\n"), 1)}
    return lines


def without_each_model(inventory: dict, is_recorded: bool = False) -> Iterator[Retirement]:
    for pattern in (each for each in MODELS.split("|") if re.search(each, str(inventory["pools"]))):
        model, tree = re.compile(pattern, re.IGNORECASE), copy.deepcopy(inventory)
        for pool in tree["pools"].values():
            names = {gpu["name"] for host in pool["hosts"].values() for gpu in host.get("gpus", ())}
            if is_recorded:
                pool.setdefault("retired", {})["gpus"] = sorted(filter(model.search, names))
            pool["hosts"] = {
                key: host for key, host in pool["hosts"].items() if not model.search(str(host.get("gpus")))
            }
        yield Retirement(pattern, tree, lambda line, _, model=model: model.search(line))


def search_for_partition(name: str) -> Callable[[str, str], object]:
    """A name with a hyphen counts anywhere. A plain word counts after -p, as code, or near "partition".

    It also counts as a column of output, and as a cell on a page where a table has the heading "Partition".
    """
    word = rf"(?<![\w/.-]){re.escape(name)}(?![\w/-]|\.\w)"
    forms = [
        rf"-p +{word}",
        rf"`{word}`",
        rf"(?i:partition)\W+(?:\w+\W+){{0,2}}{word}",
        rf"{word}(?:\W+\w+){{0,2}}\W+(?i:partition|queue)",
    ]
    anywhere = re.compile(word if "-" in name else "|".join(forms))
    in_output, in_table = re.compile(rf"(?:^|  ){word}\*?  (?! *\|)"), re.compile(rf"\| +{word} +\|")
    heading = re.compile(r"(?i)\bpartitions?\b.*\|.*\n *\|[-: ]+\|")
    return lambda line, page: (
        anywhere.search(line) or in_output.search(line) or (in_table.search(line) and heading.search(page))
    )


def without_each_partition(inventory: dict) -> Iterator[Retirement]:
    """Its hosts stay, in a partition of another name."""

    def names_in(pool: dict) -> set[str]:
        return {
            *pool.get("partitions", ()),
            *(n for host in pool["hosts"].values() for n in host.get("partitions", ())),
        }

    for name in sorted(set().union(*map(names_in, inventory["pools"].values()))):
        tree = copy.deepcopy(inventory)
        for pool in (pool for pool in tree["pools"].values() if name in names_in(pool)):
            pool.setdefault("retired", {}).setdefault("partitions", []).append(name)
            if name in pool.get("partitions", ()):
                pool["partitions"]["successor"] = pool["partitions"].pop(name)
            for host in pool["hosts"].values():
                host["partitions"] = ["successor" if each == name else each for each in host["partitions"]]
        yield Retirement(name, tree, search_for_partition(name))


RETIREMENTS: dict[str, Callable[[dict], Iterator[Retirement]]] = {
    "models": without_each_model,
    "retired-models": partial(without_each_model, is_recorded=True),
    "partitions": without_each_partition,
}


def main() -> None:
    parts = sys.argv[2:] or ["findings", *RETIREMENTS]
    counts = {part: [0, 0, 0] for part in parts if part != "findings"}
    for path in sorted(INVENTORIES.absolute().glob("*.yml")):
        clone, inventory = Path(sys.argv[1], path.stem), yaml.safe_load(path.read_text())
        if not clone.is_dir():
            continue
        lines, today = lines_of(clone, inventory.get("unchecked_docs", [])), findings(clone, inventory)

        pages = {name: (clone / name).read_text(errors="replace") for name, number in lines if number == 1}

        def show(label: str, place: Place, site: str = path.stem, lines: dict[Place, str] = lines) -> None:
            print(f"{site}/{place[0]}:{place[1]} {label}\n    {lines.get(place, '').strip()[:200]}")

        for place, messages in today.items() if "findings" in parts else ():
            show(" ".join(f"{cause}: {message}" for cause, message in messages.items()), place)
        for part, count in counts.items():
            for retirement in RETIREMENTS[part](inventory):
                flagged = {
                    place
                    for place, said in findings(clone, retirement.inventory).items()
                    if said.keys() - today.get(place, {})
                }
                naming = {place for place, line in lines.items() if retirement.is_named_in(line, pages[place[0]])}
                count[:] = count[0] + len(naming & flagged), count[1] + len(naming), count[2] + len(flagged - naming)
                for place in sorted(naming ^ flagged):
                    show(f"{'missed' if place in naming else 'also flagged for'} {retirement.name}", place)
    for part, (hits, named, others) in counts.items():
        print(f"Retiring each of the {part} flags {hits} of the {named} lines that name it, and {others} other lines.")


if __name__ == "__main__":
    main()
