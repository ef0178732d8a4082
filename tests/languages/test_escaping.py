"""Whatever a value holds, the program that reads the file gets it back as text, or it is refused."""

import ast
import html
import re
import subprocess

import classad2
import htcondor2
import markdown
import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pooldocs.languages.escaping import Unwritable, marked, resolve, resolve_markdown
from pooldocs.publish import styling

NASTY = [
    *"'\"`\\|<>&;#*_[]{}()$!~%, =:-\n",
    "$(echo run)",
    "${HOME}",
    "{{ x }}",
    "<script>",
    "```",
    "é",
    "no",
    "2.10",
    "a",
]
VALUES = st.lists(st.sampled_from(NASTY), min_size=1, max_size=6).map("".join)


def filled(template, value, language, may_refuse=False):
    try:
        return resolve(template.replace("@", marked(value)), language)
    except Unwritable:
        assert may_refuse or "\n" in value
        return None


@pytest.mark.parametrize(
    ("template", "may_refuse"),
    [
        ("printf %s @", False),
        ("printf %s '@'", False),
        ('printf %s "@"', False),
        ("# it's a comment\nx=${#a[*]} y=$((1 << 2)); : \\' \"'\" '\\'; printf %s @", False),
        ("printf %s \"$(printf %s. @ | sed '$s/.$//')\"", False),
        ("cat >/dev/null <<END\nit's\nEND\nprintf %s @", False),
        ("head -c -1 <<END\n@\nEND", True),
        ('printf %s "`printf %s @`"', True),
        ('printf %s "${nothing:-@}"', True),
    ],
)
@settings(max_examples=40)
@given(value=VALUES.filter(lambda value: not value.endswith("\n")))
@example(value='/my envs/$(echo run)/it\'s "py"!')
def test_shell(template, may_refuse, value):
    if script := filled(template, value, "shell", may_refuse):
        assert subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout == value


@pytest.mark.parametrize("template", ["@", "'@'", '"@"', '"""@"""', 'f"@"', "# it's\n@", "['#', @][1]"])
@given(value=VALUES)
def test_python(template, value):
    assert eval(compile(ast.parse(filled(template, value, "python"), mode="eval"), "", "eval")) == value


@pytest.mark.parametrize(
    "template", ["k: @", 'k: "@"', "k: '@'", "{k: @, b: 1}", '{"a": "it\'s", k: @}', "k: @ # note"]
)
@given(value=VALUES)
def test_yaml(template, value):
    if text := filled(template, value, "yaml"):
        assert yaml.safe_load(text)["k"] == value


@pytest.mark.parametrize("template", ["require_gpus = @", 'require_gpus = "@"'])
@given(value=VALUES)
def test_classad(template, value):
    if text := filled(template, value, "submit"):
        assert classad2.ExprTree(htcondor2.Submit(text).expand("require_gpus")).eval() == value


@pytest.mark.parametrize(
    ("template", "value", "language"),
    [
        ("executable = @", "$(other)", "submit"),
        ("executable = @", "a\nqueue", "submit"),
        ("arguments = @", "two words", "submit"),
        ("transfer_input_files = @", "a,b", "submit"),
        ("#!@\n", "/my envs/python", "shell"),
        ("# @", "a\nrm x", "shell"),
        ("k: a-@", "b: c", "yaml"),
        ("k: @", "$(inputs)", "cwl"),
        ("A = @", "$(B)", "config"),
        ("x = '@';", "it's", "matlab"),
    ],
)
def test_what_a_spot_cannot_hold_is_refused(template, value, language):
    assert filled(template, value, language, may_refuse=True) is None


def test_numbers_stay_numbers():
    assert filled("x = @", 6.1, "python") == "x = 6.1"


@pytest.mark.parametrize(
    ("template", "pattern"),
    [
        ("@", "<p>(.*)</p>"),
        ("`x @ y`", "<p><code>x (.*) y</code></p>"),
        ("| a | b |\n|---|---|\n| @ | 2 |", "<td>(.*)</td>\n<td>2</td>"),
        ("| a | b |\n|---|---|\n| `x @ y` | 2 |", "<td><code>x (.*) y</code></td>\n<td>2</td>"),
        ("## @", "<h2>(.*)</h2>"),
        ('=== "@"\n\n    text', "<label[^>]*>(.*)</label>"),
    ],
)
@given(value=VALUES.filter(str.strip) | st.sampled_from(["1. x", "- x", "---", "!!! x", "[a](b)", "www.x.org {: #i }"]))
def test_markdown(template, pattern, value):
    text = resolve_markdown(template.replace("@", marked(value)))
    page = markdown.markdown(text, extensions=list(styling.EXTENSIONS), extension_configs=styling.EXTENSIONS)
    shown = re.search(pattern, page)[1]
    assert "<" not in shown
    assert html.unescape(shown).split() == value.split()
