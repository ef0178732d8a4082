import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from pooldocs.languages.yaml.patching import patch_of, patched
from pooldocs.languages.yaml.splicing import spliced
from pooldocs.languages.yaml.tree import Plain, parse_nodes, parse_tree
from pooldocs.languages.yaml.writing import block, flow


def edit(text, *edits):
    """Each edit is a dotted path and a value. The new text must say what the edits mean."""
    paths = (tuple(int(key) if key.isdigit() else key for key in path.split(".")) for path, _ in edits)
    root, patch = parse_nodes(text, "a.yml"), patch_of(zip(paths, (value for _, value in edits), strict=True))
    result = spliced(text, root, patch)
    assert parse_tree(result, "f") == (patched(root.value, patch), [])
    return result


@pytest.mark.parametrize(
    ("before", "edits", "after"),
    [
        ("# é 😀\nA:   1 # one\nb: 2.10\n", [("a", "x")], "# é 😀\nA: x # one\nb: 2.10\n"),
        ("a: 'old'\n", [("a", "new")], "a: 'new'\n"),
        ("a: 1\nb:\n  c: 1", [("d", "no"), ("b.e", "2.10")], 'a: 1\nd: "no"\nb:\n  c: 1\n  e: "2.10"'),
        ("a: {} # none\nb: 1\n", [("a.h.c", "x")], "a: # none\n  h:\n    c: x\nb: 1\n"),
        ("a:\n    b: {}\n", [("a.b.c", "x")], "a:\n    b:\n        c: x\n"),
        ("a: {b: 1, c: 2, d: 3}\n", [("a.b", None), ("a.d", None), ("a.e", "x")], "a: {c: 2, e: x}\n"),
        ("a:\n- x: 1\n  z: 2\n# two\n- x: 2\n", [("a.0", None)], "a:\n# two\n- x: 2\n"),
        ("a:\n- x: 1\n  z: 2\n", [("a.0.x", None)], "a:\n- z: 2\n"),
        ("a:\n- x: 1\nb: 1\n", [("a.0", None)], "a: []\nb: 1\n"),
        ("a:\n  - {x: 1} # one\n", [("a.new", {"x": "z"})], "a:\n  - {x: 1} # one\n  - {x: z}\n"),
        ("a: |\n  long\n\nb: 1\n", [("c", "x")], "a: |\n  long\n\nb: 1\nc: x\n"),
        # An alias is edited: its siblings stay.
        (
            "a: &k {d: 1, c: 2}\nb: *k # b\nc: *k\n",
            [("b.d", "x")],
            "a: &k {d: 1, c: 2}\nb: # b\n  <<: *k\n  d: x\nc: *k\n",
        ),
        # The anchor is edited: its aliases keep what they had.
        ("a: &k {d: 1, c: 2}\nb: *k\n", [("a.d", "x")], "a: &k {d: x, c: 2}\nb:\n  <<: *k\n  d: 1\n"),
        ("a: &k {d: 1}\nb: {<<: *k, e: 2}\n", [("a.d", "x")], "a: &k {d: x}\nb: {<<: *k, e: 2, d: 1}\n"),
        ("a: &k {d: 1}\nb: {<<: *k, e: 2}\n", [("a.f", "x")], "a: &k {d: 1, f: x}\nb: {e: 2, d: 1}\n"),
        ("a: &k 1\nb: *k\n", [("a", "x")], "a: &k x\nb: 1\n"),
        # All change alike: the aliases stay.
        ("a: &k {d: 1}\nb: *k\n", [("a.d", "x"), ("b.d", "x")], "a: &k {d: x}\nb: *k\n"),
        # The anchor goes: it moves to the first alias.
        ("z: 0\na: &k {d: 1}\nb: *k\nc: *k\n", [("a", None)], "z: 0\nb: &k\n  d: 1\nc: *k\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_what_must_change_does(before, edits, after, newline):
    assert edit(before.replace("\n", newline), *edits) == after.replace("\n", newline)


STYLES = """\
# kept: top
hosts:   # kept: hosts
  a: &a
    driver: &driver 535.10
    gpus: &cards
      - &card
        name: one  # name
        count: 2
      - {name: 'two', exclude: "a: b"}
      -
        name: three
        exclude: >
          folded
          text

  # kept: between
  b: *a
  "010":
    <<: *a
    cpus: 4
  c: {<<: [*a, &inline {memory: 8}], driver: *driver}
  d:
    gpus:
    - *card
    - <<: *card
      count: 3
    partitions:
    - p
    - q
  e: {gpus: *cards, partitions: [x, z]}
  f: {
    "cpus": 1,  # one
    "gpus": [
      {"name": "é"},  # first
      {"name": "z"},
    ],
    "memory": *inline
  }
  g: {}
  h:
    <<: &base
      cpus: 2
  i: *base
last: x"""


def paths_in(value, path=()):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield (*path, key)
        if not isinstance(inner, str):
            yield (*path, key, "new")
            yield from paths_in(inner, (*path, key))


@settings(max_examples=600)
@given(
    st.dictionaries(
        st.sampled_from([path for path in paths_in(parse_nodes(STYLES, "a.yml").value) if len(path) > 1]),
        st.sampled_from([None, None, "no", Plain(7), {}, {"name": "x", "gpus": [{"name": "z"}]}, ["p"]]),
        max_size=5,
    ),
    st.sampled_from(["\n", "\r\n"]),
)
def test_any_edits_of_any_style_say_what_they_mean(edits, newline):
    apart = [(p, v) for p, v in edits.items() if not any(p[:n] in edits for n in range(len(p)))]
    text = STYLES.replace("\n", newline)
    root, patch = parse_nodes(text, "a.yml"), patch_of(apart)
    result = spliced(text, root, patch)
    assert parse_tree(result, "f") == (patched(root.value, patch), [])
    assert result.count("# kept") == 3
    assert "\n" not in result.replace(newline, "")


TRICKY = [
    "010",
    "no",
    "n",
    "2.10",
    "1e3",
    "null",
    "~",
    "a: b",
    "a #b",
    "*a",
    "<<",
    "2026-01-01",
    "0o7",
    "1_0",
    "é",
    "=",
]


@given(
    st.sampled_from(TRICKY)
    | st.text(st.characters(exclude_categories=["Cs", "Cc", "Zl", "Zp"]), min_size=1, max_size=20)
)
def test_text_stays_text_for_a_reader_that_guesses_types(text):
    value = {text: [{"name": text, "partitions": [text]}]}
    assert yaml.safe_load("\n".join(block(value, 0, 2))) == yaml.safe_load(flow(value)) == value
