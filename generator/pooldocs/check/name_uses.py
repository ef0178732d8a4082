"""Tells whether a word in a text is the name of a partition, QOS, feature or host, or only spelt like one."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, takewhile

from pooldocs.base.regex import regex
from pooldocs.pool import catalog

_KIND_WORDS = {
    "partition": r"partition|queue",
    "qos": r"qos|quality of service",
    "feature": r"feature|constraint",
    "host": r"node|host|server|machine|worker",
    "gres": r"gres",
}
_KIND_WORD = "|".join(f"(?P<{kind}>{words})" for kind, words in _KIND_WORDS.items())
_ANY_KIND_WORD = regex(rf"(?<![a-z])(?:{_KIND_WORD})s?(?![a-z])", re.IGNORECASE)

_MARK = r"(?:[`*\"'\u201c\u201d\\]|__|</?(?:code|b|strong|tt)>)"
_ITEM = rf"{_MARK}*+\w[\w.-]*+{_MARK}*+"
_SEPARATOR = r"(?:,?\s+(?:and|or)\s+|,\s*|[/|]| > )"
_LIST_BEFORE = regex(rf"(?:(?<![\w.-]){_ITEM}{_SEPARATOR}){{0,8}}+{_MARK}*+\Z")
_LIST_AFTER = regex(rf"{_MARK}*+(?:{_SEPARATOR}(?!and |or ){_ITEM}){{0,8}}")
_KIND_AFTER = regex(rf"(?:\]\([^()]*\))?\s+(?:(?:slurm|gpu|cpu)\s)?\[?(?:{_KIND_WORD})(?P<plural>s)?\b", re.I)
_KIND_BEFORE = regex(rf"\b(?:{_KIND_WORD})s?(?:\]\([^()]*\))?(?:\s(?:named|called|is|are|like))?\s+\(?\Z", re.I)
_OPTION = regex(
    r"""(?:(?<![\w-])(?P<short>-[pqCwx])\ *
      | (?i:(?P<partition>partition(?:name)?s?|queue)|(?P<qos>qos)|(?P<feature>constraint|prefer|features?)
           |(?P<host>nodelist|exclude|nodename|hostname|machine))(?:["'*]*\ *(?:==?|:(?=\W))[\ *]*|(?P<spaced>\ +))
    )[`"'{\[(]*+(?:[\w.-]++[,|&])*+\Z""",
    re.VERBOSE,
)
_SHORT_OPTIONS = {"-p": "partition", "-q": "qos", "-C": "feature", "-w": "host", "-x": "host"}
SLURM_COMMAND = r"(?:#SBATCH|\bs(?:run|batch|alloc|info|queue|acct|prio|interactive)\b)"
_TAKES_OPTIONS = regex(rf"{SLURM_COMMAND}| -t \d+:\d\d| --(?:time|mem|gres)\b|(?:^|`)\s*--?\w[^`]*\Z")
_TO_A_HOST = regex(r"(?:\bssh +|\w@|://)\Z")

_END_OF_SENTENCE = regex(r"[.!?]\s|\n\n")
_OTHER_SENSE = regex(r"(?i)\b(?:disk|file ?system|quota|mount|swap|boot|data ?set|mesh|graph|storage|director[yi])")
_ANY_ONE = regex(r"(?i)\b(?:an?|any|each|every|some|very|too|how|no)\s\Z")
_MAKES_A_COMPOUND = regex(r"(?i)[\s-](?:time|wait|length|table|size)")
_ENDS_A_PHRASE = regex(r"\s*(?:[.,;:)|]|\n\n|\Z)|\s(?:is|has|was|will|which|if|when|instead|allows|and|or)\b")
_OTHER_NOUN = regex(
    r"\W*\s(?:branch|director|folder|function|method|module|command|environment|file|user|account|group|type|flag"
    r"|option|variable|argument|package|script|mode\b|target|split|channel|subcommand|parameter|keyword|tag)"
)
_BEGINS_A_TITLE = regex(r"\s*(?:#+ |[-*+] |\.\. [\w-]+:: |:*`*\{[\w-]+\} )?")
_ENDS_A_TITLE = regex(r" *(?:\(.*\))?(?::\s|\n[-=^~]{3})")
_BULLET = regex(r"( *)(?:[-*+]|[\d#]+[.)]) +")
_TERM = regex(rf"{_BULLET.pattern}(?:{_MARK}++([\w.-]++):?{_MARK}|([\w.-]*\w)(?= *(?:[:(]|[-\u2013\u2014]+ |[.,;]?$)))")
_OTHER_THINGS = regex(r"(?i)\b(?:model|device|mode|format|level|branche?|back ?end|variant|data ?(?:set|type))s?\b")
_SEEMS_MADE_UP = regex(r"[a-z](?=.{3})(?:.*[\d_-].*|\w{2,}mem|\w{2,}gpu)", re.IGNORECASE)
_NUMBERED_THING = regex(r"(?:node|host|server|worker|gpu|cpu|test|job)\d")
_NEAR, _NEARBY = 120, 600  # characters


def is_distinctive(name: str) -> bool:
    """Return whether the name can hardly mean anything else, as `gpu_short` cannot, but `long` and `v100` can."""
    is_a_gpu = name.isalnum() and len(name) < 8 and catalog.cards_named(name)
    return bool(_SEEMS_MADE_UP.fullmatch(name)) and not (is_a_gpu or _NUMBERED_THING.fullmatch(name))


def _kind_in(found: re.Match[str]) -> str:
    return next(kind for kind, word in found.groupdict().items() if word and kind in _KIND_WORDS)


@dataclass(frozen=True)
class Use:
    """One place at which a word stands."""

    text: str
    start: int
    end: int
    is_in_code: bool

    @cached_property
    def _before(self) -> str:
        return self.text[max(self.start - _NEAR, 0) : self.start]

    @cached_property
    def _after(self) -> str:
        return self.text[self.end : self.end + _NEAR]

    @cached_property
    def _list(self) -> tuple[int, int]:
        """Where the list of words that it is part of begins and ends, in the text before and after it."""
        before, after = _LIST_BEFORE.search(self._before), _LIST_AFTER.match(self._after)
        return before.start() if before else len(self._before), after.end() if after else 0

    @cached_property
    def is_marked(self) -> bool:
        """Whether the name stands alone as code, in bold or in quotation marks."""
        return bool(re.search(rf"{_MARK}\Z", self._before[-9:]) and re.match(_MARK, self._after))

    @property
    def is_quoted(self) -> bool:
        """Whether the name is marked by more than emphasis."""
        return self.is_marked and self._after.startswith(("`", "</code", "</tt", '"', '\\"', "'", "\u201d"))

    @property
    def column(self) -> list[str]:
        """The words in line with it on the lines above and below, if it stands in a column of a command's output."""
        margin = self._before.rpartition("\n")[2]
        if not (re.match(r"\*?  ", self._after) and (margin.endswith("  ") or not margin.strip())):
            return []
        above = self.text[max(self.start - _NEARBY, 0) : self.start].split("\n")[-3:-1]
        below = self.text[self.end : self.end + _NEARBY].split("\n")[1:3]
        start, end = len(margin), len(margin) + self.end - self.start
        words = (word for line in above + below for word in re.finditer(r"[\w.-]+", line))
        return [word[0] for word in words if word.start() == start or word.end() == end]

    @property
    def terms_of_its_list(self) -> list[str]:
        """The word that each item of its bulleted or numbered list gives or explains, if it is such a word itself.

        An item without such a word counts as an empty one. A list of other things, such as models, gives none."""
        *above, margin = self.text[max(self.start - _NEARBY, 0) : self.start].split("\n")
        rest, *below = self.text[self.start : self.end + _NEARBY].split("\n")
        own = _TERM.match(margin + rest)
        if not own or own.start(own.lastindex or 0) != len(margin):
            return []
        in_the_list = re.compile(rf"\s*$|{own[1]} |{own[1]}{_BULLET.pattern}").match
        lead_in = next(filterfalse(in_the_list, reversed(above)), "")
        if _OTHER_THINGS.search(_END_OF_SENTENCE.split(lead_in.strip())[-1]):
            return []
        lines = [*takewhile(in_the_list, reversed(above)), margin + rest, *takewhile(in_the_list, below)]
        terms = (_TERM.match(line) for line in lines if (bullet := _BULLET.match(line)) and bullet[1] == own[1])
        return [term[2] or term[3] if term else "" for term in terms]

    @property
    def follows_ssh(self) -> bool:
        return bool(re.search(r"\bssh .*\Z", self._before))

    @property
    def is_in_a_path(self) -> bool:
        return self._before.endswith(("/", "$", "#", "{")) or self._after.startswith(("/", "=", "("))

    @property
    def kind_by_option(self) -> str | None:
        """The kind of name that the option or key before it takes, as in `-p NAME` and `qos: NAME`."""
        line = self._before.replace("\\\n", " ").rpartition("\n")[2]
        if _TO_A_HOST.search(line):
            return "host"
        if not (option := _OPTION.search(line)):
            return None
        if option["short"]:
            return _SHORT_OPTIONS[option["short"]] if _TAKES_OPTIONS.search(line) else None
        return _kind_in(option) if not option["spaced"] or line.endswith("--", 0, option.start()) else None

    @property
    def kind_by_noun(self) -> str | None:
        """The kind of name that the noun beside it gives, as in "the long and short partitions"."""
        start, end = self._list
        before, after = self._before[:start], self._after[end:]
        is_alone = not re.search(r"\w", self._before[start:] + self._after[:end])
        if noun := _KIND_AFTER.match(after):
            is_general = _ANY_ONE.search(before) or _MAKES_A_COMPOUND.match(after, noun.end())
            is_default = self.text[self.start : self.end].lower() == "default"
            if self.is_marked or not (is_general or is_default or (noun["plural"] and is_alone)):
                return _kind_in(noun)
        if (noun := _KIND_BEFORE.search(before[-60:])) and (self.is_marked or _ENDS_A_PHRASE.match(self._after)):
            return _kind_in(noun)
        return None

    @property
    def has_other_sense(self) -> bool:
        """Whether its sentence is about disks or data, or calls it something else, as in "the `main` branch"."""
        near = _END_OF_SENTENCE.split(self._before[-60:])[-1] + " " + _END_OF_SENTENCE.split(self._after[:60])[0]
        return bool(_OTHER_SENSE.search(near) or (self.is_marked and _OTHER_NOUN.match(self._after)))

    @property
    def is_title(self) -> bool:
        """Whether the name is a whole heading, or the term that an item of a list explains."""
        margin, after = self._before.rpartition("\n")[2].removesuffix("**"), self._after.removeprefix("**")
        if not _BEGINS_A_TITLE.fullmatch(margin):
            return False
        return bool(_ENDS_A_TITLE.match(after) or (margin.strip() and re.match(r" *(?:\(.*\))?\n", after)))

    def is_listed_with(self, is_name: Callable[[str], bool]) -> bool:
        """Return whether it is in a list with such a name. A plain "short or long" is only English."""
        start, end = self._list
        others = f"{self._before[start:]} {self._after[:end]}"
        is_english = not self.is_quoted and re.search(r", |/|\b(?:and|or)\b", others)
        names = sum(map(is_name, re.findall(r"\w[\w.-]*", others)))
        if is_english:  # but the comment of an `#SBATCH` line may list the choices in that way
            return names > 1 and self._before.rpartition("\n")[2].startswith("#SBATCH")
        return names > 0

    def nearest_kind(self, kinds: Collection[str]) -> str | None:
        """Return the one of these kinds that the text around it speaks of most closely."""
        words = _ANY_KIND_WORD.finditer(self.text, max(self.start - _NEARBY, 0), self.end + _NEARBY)
        distances = [(abs(word.start() - self.start), kind) for word in words if (kind := _kind_in(word)) in kinds]
        return min(distances)[1] if distances else None
