"""The labels at the head of a page. They say what was run, and never claim more."""

import re
from collections.abc import Iterator

from pooldocs.base.wording import listed, slug
from pooldocs.languages.markdown import as_text
from pooldocs.schedulers import scheduler_of
from pooldocs.tutorial import Run, Walk, is_taken
from pooldocs.tutorial.records import STAND_IN_NOTICE, Record
from pooldocs.tutorial.records.validity import WalkStatus, label_of
from pooldocs.tutorial.walks import Page

EXAMPLE_NOTICE = "Example site: these hosts and GPUs are invented.\n{: .pd-example }"
ANCHOR = "what-the-labels-mean"


def are_explained_on(page: Page) -> bool:
    return bool(re.search(r"(?m)^#+ What the labels mean *$", page.walks[0].prose if page.walks else page.source))


def badge(label: str, labels_link: str) -> str:
    text = f"**{label}**{{: .pd-label .pd-{slug(label)} }}"
    return f'[{text}]({labels_link} "What this label means")' if labels_link else text


def _ran_with(record: Record) -> str:
    """Return which builds a rehearsal used. An early record does not say, and those always had a stand-in."""
    if record.kind == "live" or not (record.ran_with or record.facts.versions):
        return ""
    return f"with {as_text(record.ran_with or 'a stand-in')} "


def _replaced_by_checks(record: Record, walk: Walk) -> list[str]:
    """Return a phrase for each thing that the reader uses, where the test used a hidden check."""
    taken = (step for step in walk.steps if isinstance(step, Run) and record.scope and is_taken(step, record.scope))
    return list(dict.fromkeys(f"a program in place of {as_text(run.stands_for)}" for run in taken if run.stands_for))


def _evidence(record: Record, walk: Walk) -> str:
    facts, real = record.facts, f"{scheduler_of(walk.pool).TITLE} {as_text(record.scheduler_version)}"
    if record.kind == "rehearsal":
        has_framework = facts.versions or record.ran_with
        simulated = ", simulated GPU, arithmetic on the CPU" if has_framework else ", simulated hardware"
        lines = (line for step in record.steps for line in step.output if line.startswith(STAND_IN_NOTICE))
        stand_ins = dict.fromkeys(as_text(line[1:].partition(":")[0]) for line in lines)
        details = ", ".join(
            [f"real {real}{simulated}", *map(as_text, record.software), *(f"a {it}" for it in stand_ins)]
        )
    else:
        known = {"host": facts.host, "GPU": facts.model, "driver": facts.driver}
        known |= {framework.title: version for framework, version in facts.versions.items()}
        details = ", ".join([*(f"{name} {as_text(value)}" for name, value in known.items() if value), real])
    details = ", ".join([details, *_replaced_by_checks(record, walk)])
    return f"{_ran_with(record)}on {record.date}: {details}. {as_text(record.failure)}".strip()


def outdated_runs(status: WalkStatus) -> Iterator[str]:
    """Yield why each run is out of date. An old rehearsal is left out if another run is still current."""
    for record, changed in status.expired:
        if record.kind == "live" or not status.current:
            run = "live run" if record.kind == "live" else "rehearsal"
            outcome = "" if record.passed else "failed "
            yield f"The {outcome}{run} of {record.date} has expired: the {listed(changed)} changed since."


def explanation(status: WalkStatus, labels_link: str) -> str:
    """Return a walk's label, followed by the date and the details of its runs."""
    runs = [
        f"{badge(label_of(record), labels_link)} {_evidence(record, status.walk)}" for record in status.reported_records
    ]
    sentences = [*(runs or [badge(status.label, labels_link)]), *outdated_runs(status)]
    if not status.current and not status.expired:
        sentences.append("No run of these steps is on record.")
    return " ".join(sentences)
