"""Removes from a live run's output the names of the user who ran it, and the rows of other users."""

import getpass
import grp
import os
import pwd
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pooldocs.run.name_columns import Line, lines_of
from pooldocs.schedulers.protocol import People
from pooldocs.tutorial import Walk

USER, ACCOUNT, OTHER_USER = "member", "our-lab", "someone"  # a rehearsal has the same user and account
_FIRST_OWN_GID = 1000  # lower numbers belong to the system's groups
_SQUEUE_WIDTH = 8  # squeue cuts a user's name at this width by default, and does not mark the cut
_ORDINARY = frozenset(Path(__file__).with_name("ordinary_names.txt").read_text().split())
_WORD = re.compile(r"([^\W_](?:[\w.-]*[^\W_])?\+?)( *)")  # a word, the `+` that marks a cut, and the spaces after it
_OWNER_OF_RECORD = re.compile(r"""\bUserId=([\w.-]+)\(|^Owner = "([\w.-]+)\"""")


@dataclass(frozen=True)
class Identity:
    """What this machine knows of the user who runs pooldocs."""

    logins: tuple[str, ...]
    full_name: str
    homes: tuple[str, ...]
    groups: tuple[str, ...]


def own_identity() -> Identity:
    logins, homes, full_name, groups = [os.environ.get("USER", "")], [Path.home(), Path.home().resolve()], "", []
    with suppress(KeyError, OSError):  # a container's user may have no entry
        logins.append(getpass.getuser())
        entry = pwd.getpwuid(os.getuid())
        logins.append(entry.pw_name)
        homes.append(Path(entry.pw_dir))
        fields = entry.pw_gecos.split(",")
        # The name may be written as "Curie, Marie".
        full_name = fields[0] if " " in fields[0] else " ".join(fields[:2])
    for gid in {os.getgid(), *os.getgroups()}:
        with suppress(KeyError):
            groups += [grp.getgrgid(gid).gr_name] if gid >= _FIRST_OWN_GID else []
    return Identity(tuple(filter(None, logins)), full_name, tuple(map(str, homes)), tuple(sorted(groups)))


def published_text(walk: Walk) -> str:
    """Return the text that the site publishes anyway: the page, its snippets, and the names in the inventory."""
    pool = walk.pool
    named = (pool, *pool.hosts, *pool.partitions, *pool.qos, *pool.models, *pool.environments)
    traits = (
        word for alike in pool.identical_hosts for word in (*alike[0].features, *(c.gres for c in alike[0].cards))
    )
    return "\n".join([walk.prose, walk.text, *pool.logins, *pool.job_lines, *map(str, named), *filter(None, traits)])


class Redactor:
    """Replaces names in a text. A short name or an ordinary word is replaced only where it is used as a name."""

    def __init__(self, identity: Identity, people: People, published: str = "") -> None:
        self._identity, self._published = identity, published.lower()
        self._words = _ORDINARY | set(re.findall(r"[\w-]+", self._published) + re.findall(r"[^\W_]+", self._published))
        self._logins = {name.lower() for name in identity.logins}
        accounts = sorted({name.lower() for name in (*people.accounts, *identity.groups)} - self._logins - {ACCOUNT})
        # An account that the site names, as in `job_lines`, is not secret.
        accounts = [name for name in accounts if name not in self._words]
        self._own = {name: f"{ACCOUNT}-{n}" if n > 1 else ACCOUNT for n, name in enumerate(accounts, 1)}
        self._own |= dict.fromkeys(self._logins, USER)
        self._others = {name.lower() for name in people.users} - self._logins - {USER, "root"}
        cut = {name[:_SQUEUE_WIDTH] for name in self._others} - {name[:_SQUEUE_WIDTH] for name in self._logins}
        self._others_as_printed = (self._others | cut) - self._words

    def _is_ordinary(self, name: str) -> bool:
        return name in self._words or len(name) < (4 if re.search("[0-9]", name) else 5) or name.isdigit()

    def _is_own_cell(self, cell: str) -> bool:
        name = cell.lower().partition("@")[0]
        is_cut = name.endswith("+") or (len(name) >= 5 and name not in self._others)
        return any(own == name or (is_cut and own.startswith(name.rstrip("+"))) for own in (*self._logins, USER))

    def _is_others_row(self, line: Line) -> bool:
        if line.user and self._is_own_cell(line.user):
            return False
        if line.user and re.search("[0-9]", line.text):
            return True
        fields = {field.rstrip("+") for field in re.split(r"[\s|,@]+", line.text.lower())}
        known = fields & self._others_as_printed
        # A row without titles may also begin with the user, as those of condor_q and who do.
        begins_so = any(re.match(rf"\s*{re.escape(name)}[\s@].*  .*[0-9]", line.text.lower()) for name in known)
        is_row = line.is_row and not fields & self._logins and (" " in line.text.strip() or "|" in line.text)
        return bool(known) and (is_row or begins_so or bool(line.user))

    def _without_others_rows(self, lines: Iterable[Line]) -> Iterator[Line]:
        """Leave out other users' rows, and the rows of their job steps, in which sacct names no user."""
        dropped = set()
        for line in lines:
            number = re.split(r"[\s|]", line.text.strip())[0]
            if self._is_others_row(line):
                dropped.add(number)
            elif not (re.match(r"[0-9_+]+\.\w", number) and number.partition(".")[0] in dropped):
                yield line

    def _without_others_records(self, text: str) -> str:
        """Remove other users' jobs from `scontrol show job` and `condor_q -long`, which print a paragraph for each."""

        def kept(record: re.Match[str]) -> str:
            found = (_OWNER_OF_RECORD.search(line) for line in record[0].splitlines())
            return record[0] if all(self._is_own_cell(each[1] or each[2]) for each in found if each) else ""

        return re.sub(r"^(?:[ \w/:]+=.*(?:\n|\Z))+\n?", kept, text, flags=re.MULTILINE)

    def _replacement_of_word(self, word: str, line: Line, span: tuple[int, int]) -> str | None:
        """Return the replacement for a word that is one of the names or the start of one, and None for other words."""
        start, end = span
        name, is_marked = word.rstrip("+"), word.endswith("+")
        if name not in self._others and not any(own.startswith(name) for own in self._own):
            return None
        is_cell = any(first <= start < last for first, last in line.names)
        before, after = line.text[max(start - 1, 0) : start], line.text[end : end + 255]
        is_placed = line.is_row and not (before.strip(" |") or after[:1].strip(" |"))
        domain = re.match(r"@[a-z][\w.-]*\w", after)
        is_address = bool(domain and name + domain[0] not in self._published)
        is_folder = before.endswith("/") and not after.startswith(".") and f"/{name}" not in self._published
        for own, stand_in in (*self._own.items(), *((name, OTHER_USER) for name in {name} & self._others)):
            if name == own:
                is_given = is_cell or is_address or is_folder or (is_placed and name not in self._words)
                if is_given or not self._is_ordinary(name):
                    return stand_in + word[len(name) :]
        for own, stand_in in sorted(self._own.items(), key=lambda pair: pair[1] != USER):
            if own.startswith(name) and (is_cell or not self._is_ordinary(name)) and len(name) >= 3:
                is_usual_cut = stand_in == USER and len(name) >= _SQUEUE_WIDTH
                if is_marked or is_usual_cut or ((is_cell or is_placed) and len(name) >= 5):
                    return stand_in
        return None

    def _replaced_inside(self, word: str) -> str:
        """Replace a name inside a longer word, as in `def-NAME` or `NAME_lab`."""
        for own in sorted(self._own, key=len, reverse=True):
            if own in word.lower() and not self._is_ordinary(own):
                word = re.sub(rf"(?<![^\W_]){re.escape(own)}(?![^\W_])", self._own[own], word, flags=re.IGNORECASE)
        return word

    def _renamed(self, line: Line) -> str:
        def replacement(found: re.Match[str]) -> str:
            word, space = found[1], found[2]
            new = self._replacement_of_word(word.lower(), line, found.span(1))
            if new is None:
                new = word if word.lower() in self._words else self._replaced_inside(word)
            if new == word:
                return found[0]
            # The columns of a table stay where they are.
            is_padded = space and (line.in_table or (line.is_row and "  " in line.text))
            excess = len(new) - len(word)
            if is_padded and excess > 0 and line.text.endswith(f" {space}", 0, found.start()):
                return "\0" * excess + new + space
            return f"{new} ".ljust(len(found[0])) if is_padded else new + space

        # Each NUL stands for a space that a longer name takes from the gap before it.
        marked = _WORD.sub(replacement, line.text)
        return re.sub("(?<! )( *+)(\0+)", lambda gap: gap[1][: max(len(gap[1]) - len(gap[2]), 1)], marked)

    def __call__(self, text: str) -> str:
        for home in sorted(set(self._identity.homes) - {"/"}, key=len, reverse=True):
            text = re.sub(rf"(?<![\w.-]){re.escape(home)}(?![\w-]|\.\w)", "~", text)
        if len(parts := list(map(re.escape, self._identity.full_name.split()))) > 1:
            forms = (parts, [parts[0], parts[-1]], [parts[-1], parts[0]])
            pattern = "|".join("[ ._,-]+".join(form) for form in forms)
            text = re.sub(rf"\b(?:{pattern})\b", USER, text, flags=re.IGNORECASE)
        lines = lines_of(self._without_others_records(text).split("\n"))
        return "\n".join(map(self._renamed, self._without_others_rows(lines)))
