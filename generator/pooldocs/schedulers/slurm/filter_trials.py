"""Dry runs that find one request which a site's submit filter accepts, and then vary it."""

import getpass
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from pooldocs.base.regex import regex
from pooldocs.base.wording import printable
from pooldocs.schedulers.dry_runs import PAUSE
from pooldocs.schedulers.slurm.dry_run import Options, as_arguments, dry_run

Change = Mapping[str, str | None]
"""Options to set in a request. The value None removes an option."""

_MOST_RUNS, _MOST_FOR_ONE_SEARCH = 400, 60
# Slurm looks at its limits and its nodes only after the filter has let a job through.
_PAST_THE_FILTER = regex(r"violates accounting/QOS policy|Invalid job array specification")
_OUR_OWN_MISTAKE = regex(r"mutually exclusive")  # two changes that do not go together
_OPTION_WITH_VALUE = regex(r"--([a-z][a-z-]+)=(\w[\w:,@+-]*(?:\.\w+)*)")
_SAFE_TO_SUGGEST = {"constraint", "comment", "licenses", "wckey", "export", "hint", "mail-type", "tmp", "mem-per-cpu"}


class NoMoreTrials(Exception):
    """No further dry run can be made. The message says why, as part of a sentence."""


def changed(options: Options, change: Change) -> Options:
    return {name: value for name, value in {**options, **change}.items() if value is not None}


def _as_reason(message: str) -> str:
    """Return the site's message without the user's name, since it is published."""
    with suppress(KeyError, OSError):
        message = re.sub(rf"\b{re.escape(getpass.getuser())}\b", "USER", message)
    return printable(" ".join(message.split())[:200])


class Trials:
    """Makes dry runs at a gentle rate, and only once for equal requests."""

    def __init__(self) -> None:
        self._refusals: dict[tuple[frozenset[tuple[str, str]], bool], str] = {}
        self.last_complaint = ""  # the filter's latest message during a search

    @property
    def count(self) -> int:
        return len(self._refusals)

    def refusal(self, options: Options, interactive: bool = False) -> str:
        """Return the site's message, or nothing if its filter lets the request through. Raises NoMoreTrials."""
        key = frozenset(options.items()), interactive
        if key not in self._refusals:
            if self.count >= _MOST_RUNS:
                raise NoMoreTrials(f"the probe makes at most {_MOST_RUNS} dry runs")
            time.sleep(PAUSE)
            answer = dry_run(as_arguments(options), interactive=interactive)
            if answer.is_out_of_reach:
                raise NoMoreTrials(answer.message)
            is_refused = answer.outcome == "refused" and not _PAST_THE_FILTER.search(answer.message)
            self._refusals[key] = _as_reason(answer.message) if is_refused else ""
        return self._refusals[key]

    def accepted(self, options: Options, changes: Sequence[Change]) -> Options | None:
        """Return a request that some of these changes make acceptable.

        A filter names one fault at a time, so a change after which it has a new complaint is a step forward."""
        complaints, last = set[str](), self.count + _MOST_FOR_ONE_SEARCH

        def search(request: Options) -> Options | None:
            if not (message := self.refusal(request)):
                return request
            if message in complaints or _OUR_OWN_MISTAKE.search(message):
                return None
            complaints.add(message)
            self.last_complaint = message
            suggested = [
                {name: value} for name, value in _OPTION_WITH_VALUE.findall(message) if name in _SAFE_TO_SUGGEST
            ]
            for change in sorted([*suggested, *changes], key=lambda change: not _is_named(change, message)):
                if self.count < last and (found := search(changed(request, change))):
                    return found
            return None

        return search(options)

    def needed(self, options: Options, names: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Yield those of these options without which the request is refused, each with the site's message."""
        if self.refusal(changed(options, dict.fromkeys(names))):
            for name in names:
                if message := self.refusal(without := changed(options, {name: None})):
                    yield name, message
                else:
                    options = without

    def refused(self, options: Options, additions: Options) -> Iterator[tuple[str, str]]:
        """Yield the additions with which the request is refused. A group is halved for as long as it is refused."""
        if additions and (message := self.refusal(options | additions)):
            pairs = list(additions.items())
            if len(pairs) == 1:
                yield pairs[0][0], message
            else:
                yield from self.refused(options, dict(pairs[: len(pairs) // 2]))
                yield from self.refused(options, dict(pairs[len(pairs) // 2 :]))


def _is_named(change: Change, message: str) -> bool:
    """Tell whether a small change concerns an option that the site's message names."""
    return len(change) <= 2 and any(re.search(rf"(?i)\b{name}(?![\w-])", message) for name in change)
