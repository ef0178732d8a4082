"""Lists, counts and suggestions in plain English, for findings and pages alike."""

import difflib
import re
from collections.abc import Container, Iterable

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def listed(items: Iterable[object], last: str = "and", most: int = 6) -> str:
    """Join the items as `a, b and c`, without repeats. A long list ends in `and 994 more`."""
    names = list(dict.fromkeys(map(str, items)))
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1:,} more"]
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def counted(number: int, noun: str = "", plural: str = "") -> str:
    """Return a count with its noun, such as `no GPUs`, `one GPU` or `12 GPUs`."""
    word = _NUMBERS[number] if 0 <= number < len(_NUMBERS) else f"{number:,}"
    return f"{word} {noun if number == 1 or not noun else plural or noun + 's'}".strip()


def times(number: int, name: str) -> str:
    """Return `4 x Tesla T4`, or only the name if the number is 1."""
    return f"{number:,} x {name}" if number > 1 else name


def suggestion(word: str, known: Iterable[str], kind: str = "names", restricted: Container[str] = ()) -> str:
    """Return the fix for an unknown word: the most similar known word, or else the list of known words."""
    by_case = {name.lower(): name for name in known}
    if close := difflib.get_close_matches(word.lower()[:100], by_case, n=1):
        return f"Did you mean `{by_case[close[0]]}`?"
    names = (f"{name} (restricted)" if name in restricted else name for name in by_case.values())
    return f"Known {kind}: {listed(names, most=16) or 'none'}."


def is_slip(word: str, meant: str) -> bool:
    """Tell whether a word differs from another by two swapped letters, or by one wrong, extra or missing letter."""
    start = next((n for n, letter in enumerate(word) if letter != meant[n : n + 1]), len(word))
    ours, theirs = word[start:], meant[start:]
    is_swap = ours[:2] == theirs[1::-1] and ours[2:] == theirs[2:]
    return word != meant and (is_swap or ours[1:] in (theirs, theirs[1:]) or ours == theirs[1:])


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")


def printable(name: str, most: int = 300) -> str:
    """Return an untrusted name as one short line without control characters."""
    return " ".join("".join(each if each.isprintable() else "?" for each in name[-most:]).split()) or "?"


def as_sentence(text: str) -> str:
    """Capitalize the first word, unless it is a name such as cuFFT."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text
