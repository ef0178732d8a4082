"""A text must not name a partition, QOS, feature or host that the inventory lists under `retired`."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.grouping import grouped
from pooldocs.base.regex import regex
from pooldocs.base.wording import listed, suggestion
from pooldocs.check.allow import how_to_allow
from pooldocs.check.context import Text
from pooldocs.check.name_uses import Use, is_distinctive
from pooldocs.check.sections import is_about_elsewhere
from pooldocs.check.tables.columns import is_about_storage, kind_of_names
from pooldocs.check.tables.figures import HOST_LIST, expanded, has_absent_hosts
from pooldocs.check.tables.reading import Table, tables_in
from pooldocs.check.tables.subjects import name_in
from pooldocs.languages import host_lists
from pooldocs.pool.inventory import Pool
from pooldocs.tutorial import Document

_NOUNS = {"partition": "partition", "qos": "QOS", "feature": "feature", "host": "host"}
_PLURALS = {"partition": "partitions", "qos": "QOS", "feature": "features"}
_WORD = regex(rf"{HOST_LIST.pattern}(?:\.[\w-]++)*+")
_INSIDE_A_WORD = regex(r"(?<!\s-[pqCw])(?<=[\w-])\Z|\w\.\Z")  # but -plong is an option with its value
_LIST_OF_NAMES = regex(r"[\w.*-]+(?:(?:, ?| ?/ ?| or | and )[\w.*-]+)*(?: ?\(.*\))?")


class _Names:
    """The names of each kind that some pools have, and those that they had."""

    def __init__(self, pools: Sequence[Pool]) -> None:
        hosts = [alike[0] for pool in pools for alike in pool.identical_hosts]
        self.present = {
            "partition": {each.name for pool in pools for each in pool.partitions},
            "qos": {each.name for pool in pools for each in pool.qos},
            "feature": {name for host in hosts for name in host.features},
            "host": {name.partition(".")[0] for pool in pools for name in (*pool.hosts.by_name, *pool.logins)},
            "gres": {"gpu", *(gpu.gres for host in hosts for gpu in host.cards if gpu.gres)},
        }
        old_hosts = [name for pool in pools for each in pool.retired.hosts for name in host_lists.expand(each)]
        self._domains = {name.partition(".")[2] for name in old_hosts}
        retired = {
            "partition": [name for pool in pools for name in pool.retired.partitions],
            "qos": [name for pool in pools for name in pool.retired.qos],
            "feature": [name for pool in pools for name in pool.retired.features],
            "host": [name.partition(".")[0] for name in old_hosts],
        }
        self.retired = {kind: set(names) - self.present[kind] for kind, names in retired.items()}
        self.retired_as = cache(lambda written: list(self._retired_as(written)))
        self._of_pools = {pool.name for pool in pools}

    @cached_property
    def _beginnings(self) -> dict[str, str]:
        """A pattern for each way in which a retired name begins. Thousands of hosts share a few, up to their number."""
        words = {form for kind in _PLURALS for name in self.retired[kind] for form in (name, name.capitalize())}
        numbered = {found[0] for name in self.retired["host"] if (found := re.match(r"\D+(?=\d)", name))}
        words.update(name for name in self.retired["host"] if not re.match(r"\D+\d", name))
        patterns = {each: rf"{re.escape(each)}[\d\[]" for each in numbered}
        return patterns | {each: re.escape(each) for each in words}

    def words_in(self, text: str) -> Iterator[re.Match[str]]:
        """Yield each word or list of hosts that begins like a retired name."""
        pattern = "|".join(pattern for beginning, pattern in self._beginnings.items() if beginning in text)
        for found in re.finditer(pattern, text) if pattern else ():
            start = found.start()
            if not _INSIDE_A_WORD.search(text[max(start - 3, 0) : start]) and (word := _WORD.match(text, start)):
                yield word

    def _retired_as(self, written: str) -> Iterator[tuple[str, str]]:
        """Yield the kind and the name of each retired thing that the word spells."""
        retired = self.retired
        for kind in _PLURALS:
            yield from ((kind, name) for name in {written, written[0].lower() + written[1:]} if name in retired[kind])
        host, dot, domain = written.partition(".")
        if retired["host"] and (not dot or "." in domain or domain in self._domains):  # otherwise it is a file
            hosts = expanded(host, len(retired["host"]) + len(self.present["host"]))
            if has_absent_hosts(hosts, gone := [name for name in hosts if name in retired["host"]]):
                yield "host", host_lists.compress(gone)

    def kinds_of(self, name: str) -> set[str]:
        return {kind for names in (self.present, self.retired) for kind in names if name in names[kind]}

    def kind_of_most(self, words: Collection[str]) -> str | None:
        """Return `partition` or `qos` if at least half of a column's or a list's words are such names."""
        kinds = [self.kinds_of(word) for word in words]
        partitions, qos = (sum(each in own for own in kinds) for each in ("partition", "qos"))
        if partitions == qos or max(partitions, qos) < max(2, len(kinds) / 2):
            return None
        return "partition" if partitions > qos else "qos"

    def has_other_meaning(self, name: str) -> bool:
        return name in self._of_pools or any(name in names for names in self.present.values())


def _columns_of(table: Table, names: _Names) -> Iterator[tuple[tuple[int, str], str]]:
    """Yield the line of each name in a column of names, with the name and the column's kind."""
    for heading, *cells in zip(*table.rows, strict=True):
        kind = kind_of_names(heading.text.lower()) or names.kind_of_most(set(map(name_in, cells)))
        if kind is None:
            continue
        for cell in (cell for cell in cells if _LIST_OF_NAMES.fullmatch(cell.text)):
            yield from (((cell.line, name), kind) for name in re.findall(r"[\w.-]+", cell.text.partition("(")[0]))


class _Mention(NamedTuple):
    line: int
    written: str
    name: str
    kind: str  # of the retired name that is spelt so
    use: Use


class _Reader:
    def __init__(self, text: Text, names: _Names) -> None:
        self._text, self._names = text, names

    @cached_property
    def _columns(self) -> dict[tuple[int, str], str]:
        tables = self._text.cache.call(tables_in, self._text.document)
        both_ways = (each for table in tables if not is_about_storage(table.headings) for each in table.both_ways[::-1])
        return {place: kind for table in both_ways for place, kind in _columns_of(table, self._names)}

    def _mentions(self) -> Iterator[_Mention]:
        document, line, counted_to = self._text.document, 1, 0
        shown = document.shown.replace("\N{NON-BREAKING HYPHEN}", "-")
        for word in self._names.words_in(shown):
            line, counted_to = line + shown.count("\n", counted_to, word.start()), word.start()
            for kind, name in self._names.retired_as(word[0]):
                use = Use(shown, *word.span(), any(line in block for block in document.blocks))
                yield _Mention(line, word[0], name, kind, use)

    def _stated_kind(self, mention: _Mention) -> str | None:
        """Return the kind of name that an option, a noun or a column's heading says that the word is."""
        use = mention.use
        if kind := use.kind_by_option:
            return kind
        if (kind := use.kind_by_noun) and kind != "host" and not use.has_other_sense:
            return kind
        is_host = kind == mention.kind == "host" and (use.is_marked or not mention.name.isalpha())
        return "host" if is_host else self._columns.get((mention.line, mention.written))

    def _is_likely(self, mention: _Mention, is_stated_nearby: bool) -> bool:
        """Return whether a word of which nothing says what it is means the retired name."""
        use, name, kind = mention.use, mention.name, mention.kind
        rivals = self._names.kinds_of(name) - {kind}
        if kind == "host" and re.search(r"[\[.]", mention.written):  # a range, or a name with its domain
            return True
        if use.is_in_a_path and not use.is_marked:
            return False
        if kind != "feature" and is_distinctive(name) and not self._names.has_other_meaning(name):
            is_english = re.fullmatch(r"[a-z]+(?:-[a-z]+)+", name) and not re.search("[cg]pu", name)
            return not is_english or use.is_marked or use.is_in_code or use.nearest_kind([kind]) == kind
        if mention.written != name or use.has_other_sense:
            return False
        if use.is_listed_with(lambda other: self._names.kinds_of(other) - {"gres"} == {kind}):
            return True
        if kind == "feature":  # it is often the name of a processor too
            return False
        if use.is_in_code:
            is_in_column = any(kind in self._names.kinds_of(other) for other in use.column if other != name)
            return is_in_column and (not rivals - {"gres"} or use.nearest_kind([kind, *rivals]) in (kind, None))
        if self._names.kind_of_most(use.terms_of_its_list) == kind:
            return True
        if not (use.is_quoted or use.is_title):
            return False
        return use.nearest_kind([kind, *rivals]) == kind or (is_stated_nearby and not rivals)

    def retired_mentions(self) -> list[_Mention]:
        stated = [(mention, self._stated_kind(mention)) for mention in self._mentions()]
        on_this_page = {mention.name for mention, kind in stated if kind == mention.kind}
        return [
            mention
            for mention, kind in stated
            if (kind == mention.kind if kind else self._is_likely(mention, mention.name in on_this_page))
        ]


def _to_report(mentions: Sequence[_Mention], document: Document) -> list[_Mention]:
    """Hosts in prompts and output are only examples. So each is reported once, and only one in each code block."""
    typed = {n: line for each in document.examples for n, line in enumerate(each.text.split("\n"), each.line) if line}
    shown, others = list[_Mention](), list[_Mention]()
    for each in mentions:
        is_only_shown = each.use.is_in_code and each.written not in typed.get(each.line, "")
        (shown if each.kind == "host" and is_only_shown else others).append(each)
    firsts = [same[0] for same in grouped(shown, lambda each: each.name)]
    in_blocks = grouped(firsts, lambda each: next(block for block in document.blocks if each.line in block))
    kept = [*(same[0] for same in in_blocks), *others]
    return list({(each.line, each.kind, each.name): each for each in kept}.values())


def check(text: Text) -> Iterator[Finding]:
    """A name is not retired while any pool that the text may be about still has it."""
    if not any(any(vars(pool.retired).values()) for pool in text.pools):
        return
    document, names = text.document, text.cache.call(_Names, tuple(text.pools))
    for mention in _to_report(_Reader(text, names).retired_mentions(), document):
        line, kind, name = mention.line, mention.kind, mention.name
        if is_about_elsewhere(mention.written, document.lines[line - 1], text.pools, text.all_pools):
            continue
        where = "" if len(text.pools) == len(text.all_pools) else f" in pool {listed(text.pools, 'or')}"
        shown = mention.written if "." in mention.written and kind == "host" else name
        message = f"This names the {_NOUNS[kind]} `{shown}`, which is retired{where}."
        logins = [pool.login for pool in text.pools if pool.login and mention.use.follows_ssh]
        fix = "Name a host that is in service." + (f" Users log in to {listed(logins, 'or')}." if logins else "")
        if kind != "host":
            closed = {each for pool in text.pools for each in pool.restricted(kind)}
            fix = suggestion(name, sorted(names.present[kind]), _PLURALS[kind], closed)
        code = Code.STALE_PARTITION if kind == "partition" else Code.RETIRED_NAME
        fix += f" {how_to_allow(code)}"
        yield Finding(code, document.path, line, message, fix, subject=name, kind="" if kind == "partition" else kind)
