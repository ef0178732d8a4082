import re

import click
import pytest

import manual
from pooldocs.base.codes import Code
from pooldocs.cli import main
from support import REPOSITORY


@pytest.mark.parametrize("page", ["findings.md", "commands.md"])
def test_the_generated_lists_are_current(page):
    text = (manual.MANUAL / page).read_text()
    assert manual.up_to_date(text) == text, "run `make manual`"


def test_every_option_is_listed_with_a_meaning():
    context, text = click.Context(main), (manual.MANUAL / "commands.md").read_text()
    for name in main.list_commands(context):
        options = [each for each in main.get_command(context, name).params if isinstance(each, click.Option)]
        assert all(option.help for option in options), name
        assert not options or f"make manual: {name} " in text


def test_every_code_can_be_reported():
    source = "".join(path.read_text() for path in REPOSITORY.glob("generator/**/*.py"))
    assert set(re.findall(r"\bCode\.([A-Z_]+)", source)) == {code.name for code in Code}
