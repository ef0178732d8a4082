"""Finds where a text names a GPU, in the spellings that people use: `RTX 8000`, `2080ti`, `gpu:k80:1`, `4xA100`."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pooldocs.base.regex import regex
from pooldocs.pool.catalog.cards import AmdCard, NvidiaCard, amd_cards, cards

_NAME = regex(
    r"""(?=[a-z]{0,2}\d|tit|qua|gef|gt|rtx)  # only for speed
    (?:(?<![a-z0-9])|(?<=gpu)|(?<=\dx)|(?<=tesla)|(?<=nvidia)|(?<=dgx))(?:
        titan[ _-]?(?P<titan>rtx|xp|x|v|black|z)
      | (?P<quadro>quadro[ _-]?)?(?:geforce[ _-]?)?(?:(?P<line>gtx?|rtx)[ _-]?(?P<pro>pro[ _-]?)?)?
        (?P<code>(?:g[hbvp]|mi|[abhklmptvw])\d{1,4}|\d{3,4})(?!\d|\.\d\.|\.\d+\b(?!g))
        (?:[ _-]?(?P<grade>ti|super|ada)|(?P<tail>[a-z]|xm))??
    )(?:s|gpus?|sxm\d?|pcie|nvl|x\d+)?(?![a-z0-9])
    (?:[ _-]?(?P<later_grade>ti|super|ada)s?(?![a-z0-9]))?
    (?:[ _(-]{0,2}(?P<gib>\d\d)\ ?gi?b?(?![a-z0-9]))?""",
    re.IGNORECASE | re.VERBOSE,
)
_MAY_NAME = regex(r"\d(?:\d\d|(?<=[A-Za-z]\d))")
_LONGEST_PREFIX = 40  # characters of a name before its digits
_NOT_WORDS = regex(r"https?://[^\s<>\"')\]]+|\b[0-9a-f]{8}-[0-9a-f-]{14,}|[A-Za-z0-9+/]{60,}")
_ONLY_A_CARD = regex(r"[ahvp]100|[hb]200|b300|g[hb][23]00|g[vp]100|[ah]800|k80|l40|a[456][05]00|p6000|mi\d{3}")
_MOSTLY_A_CARD = regex(r"a1[06]|a[34]0|k[24]0|m[46]0|p40|[hl]20|a[12]000|p[45]000|t4|l4")
_BEFORE_A_CARD = regex(r"(?:nvidia|tesla|geforce|quadro|instinct|radeon|amd|gpus?|\d ?[x\xd7])[\s:=_*`-]{0,3}$", re.I)
_AFTER_A_CARD = regex(r"[\s_*`-]{0,3}(?:gpu|card|accelerator|tensor core|\(?\d\d ?gi?b)", re.IGNORECASE)
_ABOUT_CARDS = regex(r"gpu|cuda|nvidia|vram|gres|\bcards?\b", re.IGNORECASE)
_OTHER_MEANING = regex(r"\b(?:account|level|tier|layer|cache|load.balanc|paper|thyro|cell\b|vertebra)", re.I)
_AS_IDENTIFIER = regex(r"[\[({=]|\s*(?:=|[-.=]+>|---)")
_ARROW_OR_OPTION = regex(r"[-.=]>\s*(?:\|[^|]*\|\s*)?$|\s-$")
_NEAR = 30  # characters
_REST_OF_A_FILE_NAME = regex(r"[\w-]*\.[a-z]\w{0,5}\b")
_START_OF_A_PATH = regex(r"(?:^|[\s=])(?:~|\.{1,2}|\$\w+)?/[\w./-]*$")
_A_SERIES = regex(r"[ -](?:series|family)", re.IGNORECASE)
_ALSO_CALLED = {  # a model may be called after the GPU inside a superchip, or after its family
    "gh200": ("h100", "h200"),
    "gb200": ("b200",),
    "gb300": ("b300",),
    "mi210": ("mi200",),
    "mi250": ("mi200",),
    "mi325": ("mi300",),
    "mi355": ("mi350",),
}


class Designation(NamedTuple):
    """A GPU's name without its maker and its form factor, such as `2080` with the grade `ti`, or just `a100`."""

    code: str
    # `ti`, `super` and the `s` of L40S make another model. `quadro`, `ada` and `pro` tell models with one code apart.
    grade: str = ""

    def fits(self, card: "Designation") -> bool:
        if self.code in _ALSO_CALLED.get(card.code, ()):
            return True
        return self.code == card.code and card.grade in ((self.grade,) if self.grade else ("", "quadro", "ada", "pro"))


class Mention(NamedTuple):
    line: int
    written: str
    designation: Designation
    gib: int | None  # set if the text gives one of the model's sizes
    may_be_plural: bool  # `L40s` may be the plural of L40


def _designation(found: re.Match[str]) -> Designation:
    if found["titan"]:
        return Designation(f"titan{found['titan'].lower()}")
    code, grade = found["code"].lower(), (found["grade"] or found["later_grade"] or "").lower()
    if code == "l40":
        return Designation(code, "s" if re.match(r"(?i:l40s)|L40 S\b", found.string[found.start("code") :]) else "")
    if grade == "ada" and re.fullmatch(r"a\d000", code):  # a common way to write RTX 6000 Ada
        return Designation(code[1:], grade)
    if found["pro"] or (found["quadro"] and code.isdigit()):
        return Designation(code, "pro" if found["pro"] else "quadro")
    return Designation(code, grade if code.isdigit() else "")


@cache
def designation_of(name: str) -> Designation | None:
    """Return the designation in a GPU's name, or in a label such as `gpu_a100`."""
    found = _NAME.search(name.replace(" SFF", ""))
    return found and _designation(found)


@cache
def _catalog() -> dict[str, list[tuple[Designation, str, int | None]]]:
    """Return the designation, name and memory of each model in the catalog, grouped by code."""
    by_code: dict[str, list[tuple[Designation, str, int | None]]] = {}
    models: list[NvidiaCard | AmdCard] = [*cards().values(), *amd_cards().values()]
    for model in models:
        if designation := designation_of(model.name):
            by_code.setdefault(designation.code, []).append((designation, model.name, model.memory_mib))
    return by_code


def names_for(designation: Designation) -> list[str]:
    """Return the catalog's models that a designation can mean."""
    return [name for known, name, _ in _catalog().get(designation.code, ()) if designation.fits(known)]


def _is_sure(found: re.Match[str], designation: Designation) -> bool:
    """Return whether a match surely names a GPU, because of its spelling or of the word next to it."""
    line, code = found.string, designation.code
    if found["titan"] or (found["line"] or "").lower() in ("gtx", "rtx") or _ONLY_A_CARD.fullmatch(code):
        return True
    if code not in _catalog() or (found["line"] and found["line"] != "GT"):
        return False
    if found["line"] or found["quadro"] or designation.grade:
        return True
    before = line[max(found.start() - _NEAR, 0) : found.start()]
    if code.isdigit():  # a bare number could be a count of GPUs
        is_geforce = re.fullmatch(r"[1-5]0[6-9]0", code)
        return bool(is_geforce and (re.search(r"(?i)(?:nvidia |geforce |gpu[:_-]|\d ?x ?)$", before) or found["gib"]))
    return bool(_BEFORE_A_CARD.search(before) or _AFTER_A_CARD.match(line, found.end("code")))


def _is_in_a_path(found: re.Match[str]) -> bool:
    line, start = found.string, found.start()
    return bool(_REST_OF_A_FILE_NAME.match(line, found.end()) or _START_OF_A_PATH.search(line[:start][-200:]))


def _is_a_series(found: re.Match[str]) -> bool:
    """Return whether it is a generation, such as the RTX 4000 series, and not the model of that name."""
    return found["code"] in ("1000", "2000", "3000", "4000", "5000") and bool(
        _A_SERIES.match(found.string, found.end())
    )


def _is_word(found: re.Match[str]) -> bool:
    """Return whether a match is an ordinary word, and not the name of a variable, a diagram's node or the like."""
    line, start, end = found.string, found.start(), found.end()
    if _is_in_a_path(found):
        return False
    if _AS_IDENTIFIER.match(line, end) or _ARROW_OR_OPTION.search(line[max(start - _NEAR, 0) : start]):
        return False
    return not _OTHER_MEANING.search(line[max(start - _NEAR, 0) : end + _NEAR])


def _is_one_of_a_row(code: str, text: str) -> bool:
    """Return whether a code is one of a numbered series, as `L4` is in a text that also has `L3`."""
    letter, number = code[0], int(code[1:])
    return re.search(rf"\b{letter.upper()}(?:{number - 1}|{number + 1})\b(?! ?[Cc]ache)", text) is not None


def _mention(number: int, found: re.Match[str], designation: Designation) -> Mention:
    sizes = {mib // 1024 for _, _, mib in _catalog().get(designation.code, ()) if mib}
    gib = int(found["gib"]) if found["gib"] and int(found["gib"]) in sizes and len(sizes) > 1 else None
    return Mention(number, found[0], designation, gib, found[0].startswith("L40s"))


def _candidates(text: str) -> Iterator[tuple[int, re.Match[str], Designation]]:
    speaks_of_gpus = cache(lambda: _ABOUT_CARDS.search(text))
    for number, line in enumerate(text.split("\n"), 1):
        has_titan = "titan" in line.lower()
        if has_titan or _MAY_NAME.search(line):
            words = _NOT_WORDS.sub(" ", line)
            digits = None if has_titan else _MAY_NAME.search(words)
            for found in _NAME.finditer(words, digits.start() - _LONGEST_PREFIX if digits else 0):
                if not (_is_a_series(found) or (_is_in_a_path(found) and not speaks_of_gpus())):
                    yield number, found, _designation(found)


def cards_named(text: str) -> list[Mention]:
    """Return the GPUs that a text names. A name with other meanings, such as `T4`, needs support from its context."""
    candidates = [(*each, _is_sure(*each[1:])) for each in _candidates(text)]
    sure_codes = {designation.code for _, _, designation, is_sure in candidates if is_sure}
    sure_lines = {number for number, _, _, is_sure in candidates if is_sure}
    is_about_cards = bool(sure_codes or _ABOUT_CARDS.search(text))
    is_likely = cache(lambda code: (len(code) > 2 or is_about_cards) and not _is_one_of_a_row(code, text))

    def is_supported(number: int, found: re.Match[str], code: str) -> bool:
        if code.isdigit():
            return bool(re.fullmatch(r"[1-5]0[6-9]0", code)) and (code in sure_codes or number in sure_lines)
        if code in sure_codes:
            return True
        has_company = number in sure_lines or bool(_ABOUT_CARDS.search(found.string[:500]))
        return bool(_MOSTLY_A_CARD.fullmatch(code)) and (found["code"].isupper() or has_company) and is_likely(code)

    return [
        _mention(number, found, designation)
        for number, found, designation, is_sure in candidates
        if is_sure
        or (designation.code in _catalog() and is_supported(number, found, designation.code) and _is_word(found))
    ]
