"""Recognises the placeholders that an example leaves for its reader to fill in."""

from pooldocs.base.regex import regex

_IN_BRACKETS = regex(
    r"\{\{.{0,200}?\}\}|\{%.{0,200}?%\}"  # the syntax of the site's own templates
    r"|<<\w[\w -]{0,80}>>"
    r"|(?<![<$])<(?![ (<=])[^<>\n]{0,80}(?<! )(?!(?<= 2)>\S)>|(?<=[=:])< [^<>\n]{1,80}>"  # but not `<in 2>log`
    r"|(?<![$%])\{[^{}\n]{1,120}\}"
    r"|(?<!\|)\|[\w-]{1,60}\|(?!\|)"  # a substitution of reStructuredText
    r"|(?m:^[.\u22ee]$)"  # an ellipsis that runs downwards
    r"|\.{3,}|\u2026|(?<![^\s=:])_{2,}(?!\w)|\?{2,}"
)
_EMBEDDED_CODE = regex(r"(?s)<%(?:(?!<%).){0,5000}?%>")  # in the job templates of Open OnDemand and R's batchtools
_OPTIONAL = regex(r"(?<![^\s=:])\[(?![\d,:%-]+\]|[ \[])[^\[\]\n]{1,200}\]|\[[:,=-](?![\d,:%-]+\])[^\[\]\n]{0,80}\]")
_FILLERS = (
    "a|my|your|some|the|of|other|desired|requested|target|gpu|cpu|node|slurm|cluster|job|to|use|here|goes|insert"
    "|specific|lab|group|pi|owner|project"
)
_NOUNS = (
    "name|type|kind|model|architecture|memory|size|partition|part|queue|qos|feature|constraint|list|value|label"
    "|number|num|count|example"
)
_DESCRIPTION = regex(rf"(?:(?:{_FILLERS})[-_]?)*(?:{_NOUNS})(?:[-_]?(?:{_FILLERS}|{_NOUNS}))*s?[-_]?[\dabxy]?")
_NONSENSE = regex(
    r"[a-z]|x{2,}[a-z]{0,2}|y{2,}|z{2,}|n{2,}|xyz|abc|foo|bar|baz|[#?*]+|(?:my|your|some)[\w-]+"
    r"|[\w-]+[-_](?:x+|xyz|abc|name)|(?:[\w-]+[-_])?(?:lab|pi|group|project|owner|user|last)name"
    r"|(?:alice|bob|smith|doe|jdoe)[-_]?(?:lab|group)"
)


def with_unknowns(text: str, unknown: str) -> str:
    """Replace each placeholder, such as `<account>`, `[options]`, `{a|b}` or `...`, with `unknown`."""
    text = _EMBEDDED_CODE.sub(lambda code: "\0" + "\n" * code[0].count("\n"), text)
    text = _IN_BRACKETS.sub(lambda _: "\0", text)
    for _ in range(3):  # optional parts can be nested, as in `gpu[[:type]:count]`
        text = _OPTIONAL.sub("\0", text)
    return text.replace("\0", unknown)


def is_placeholder(word: str) -> bool:
    """Return whether a word only describes a value, as `N`, `PARTITION_NAME` and `mypartition` do."""
    word = word.lower()
    return len(word) < 60 and bool(_NONSENSE.fullmatch(word) or _DESCRIPTION.fullmatch(word))
