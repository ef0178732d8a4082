"""Rewrites the manual's lists of findings, options and blocks. A test fails while they are out of date."""

import re
from collections.abc import Iterator
from pathlib import Path

import click

from pooldocs import series
from pooldocs.base.codes import Code
from pooldocs.base.grouping import grouped
from pooldocs.cli import main

MANUAL = Path(__file__).parent.parent / "docs/authors"
_LIST = re.compile(r"(?P<start><!-- make manual: (?P<name>\w+) -->\n).*?(?P<end><!-- end -->)", re.DOTALL)


def findings() -> Iterator[str]:
    for codes in grouped(Code, lambda code: code.row.topic):
        yield f"\n## {codes[0].row.topic}\n"
        yield "| Code | Severity | Means |\n| --- | --- | --- |"
        for code in codes:
            allowed = ", which can be allowed" if code.row.severity == "error" and code.row.allowable else ""
            yield f"| `{code}` | {code.row.severity}{allowed} | {code.row.means} |"


def options(command_name: str) -> Iterator[str]:
    context = click.Context(main)
    yield "\n| Option | Meaning |\n| --- | --- |"
    for parameter in main.get_command(context, command_name).params:
        if isinstance(parameter, click.Option):
            spelling, meaning = parameter.get_help_record(context)
            meaning = re.sub(r"(\d+)<=x<=(\d+)", r"\1 to \2", meaning).replace("x>=", "at least ")
            yield f"| `{spelling.replace('|', ', ')}` | {' '.join(meaning.split())} |"


def blocks() -> Iterator[str]:
    yield "\n| Page | Blocks |\n| --- | --- |"
    for page in series.page_names():
        names = list(series.blocks_in(series.text_of(f"docs/{page}")))[1:-1]
        yield f"| `{page.removesuffix('.md')}` | {', '.join(f'`{name}`' for name in names)} |"


def _filled(found: re.Match[str]) -> str:
    lists = {"findings": findings, "blocks": blocks}
    lines = lists[found["name"]]() if found["name"] in lists else options(found["name"])
    return found["start"] + "\n".join(lines) + "\n\n" + found["end"]


def up_to_date(text: str) -> str:
    return _LIST.sub(_filled, text)


if __name__ == "__main__":
    for page in MANUAL.glob("*.md"):
        page.write_text(up_to_date(page.read_text(encoding="utf-8")), encoding="utf-8")
