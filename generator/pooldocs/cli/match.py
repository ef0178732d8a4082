"""`pooldocs match`"""

import json
import posixpath
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.files import MIB, read_text
from pooldocs.base.findings import FORMATS, BadInput, Finding, errors
from pooldocs.base.grouping import grouped
from pooldocs.base.wording import counted, listed, suggestion, times
from pooldocs.check.allow import without_allowed
from pooldocs.check.checker import Report, check_examples
from pooldocs.check.context import Context
from pooldocs.check.readers import Folder, document_at, read_document
from pooldocs.check.rules import script_form
from pooldocs.cli._options import choose_pool, pool_option
from pooldocs.pool import compat
from pooldocs.pool.inventory import Environment, Gpu, Host, Pool, load_inventory
from pooldocs.schedulers import Match, scheduler_of
from pooldocs.tutorial import Example


def _named(pool: Pool, name: str) -> Environment:
    if name not in pool.environments.by_name:
        hint = suggestion(name, pool.environments.by_name, "environments")
        raise click.BadParameter(f"Pool {pool.name} has no environment `{name}`. {hint}", param_hint="--environment")
    return pool.environments.by_name[name]


def _checked(file: Path, pool_name: str | None, environment: str | None) -> tuple[Pool, Report]:
    """Check the file as it would be submitted, so that a placeholder in it is a mistake. Raises BadInput."""
    inventory, cache, name = load_inventory(Path.cwd()), Cache(), str(file)
    text = read_text(file, name, MIB)
    pool = choose_pool(inventory, pool_name, lambda pool: scheduler_of(pool).has_request(text))
    scheduler, env = scheduler_of(pool), _named(pool, environment) if environment else None
    has_crlf = file.is_file() and b"\r\n" in file.read_bytes()  # a pipe cannot be read twice
    example = Example(name, 1, text, scheduler.REQUEST_LANGUAGE, has_crlf=has_crlf, saved_as=file.name)
    example = replace(example, env=env, env_is_stated=bool(env))
    report = check_examples(Context([example], [pool], cache, Folder(file.parent), posixpath.dirname(name)))
    own = read_document(name, text)
    report.findings = without_allowed(
        report.findings, lambda path: own if path == name else document_at(Path(path), path, cache)
    )
    if not report.jobs:
        message = f"This file asks nothing of {scheduler.TITLE}."
        report.findings.append(Finding(Code.BAD_REQUEST, name, 1, message, "Name a submit file or a batch script."))
    return pool, report


def _described(things: Sequence[Gpu | Host]) -> Iterator[str]:
    if hosts := [thing for thing in things if isinstance(thing, Host)]:
        yield listed(hosts)
    for same in grouped((thing for thing in things if isinstance(thing, Gpu)), lambda gpu: gpu.name):
        yield f"{times(len(same), same[0].name)} on {listed(gpu.host for gpu in same)}"


def _lines(match: Match, pool: Pool) -> Iterator[str]:
    if match.gpus:
        yield f"It can land on {counted(len(match.gpus), 'GPU')} of pool {pool.name}:"
    elif match.hosts:
        yield f"It asks for no GPU, and can run on {listed(match.hosts)}."

    def runs_on(gpu: Gpu) -> tuple[str, ...]:
        return tuple(env.name for env in pool.environments if env.judged and not compat.fit(env, gpu).fails)

    for same in grouped(match.gpus, runs_on):
        note = f" (environments that run there: {listed(runs_on(same[0])) or 'none'})" if pool.environments else ""
        yield from (f"  {gpus}{note}" for gpus in _described(same))
    if match.refused:
        yield "Refused:"
        for reason, refused in match.refused.items():
            yield from (f"  {things}: {reason}" for things in _described(refused))
        yield from match.remarks


@click.command("match")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@pool_option
@click.option(
    "--environment",
    metavar="NAME",
    help="Judge the job as if it used this environment. Default: the one that it activates.",
)
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="Output format.")
def command(file: Path, pool_name: str | None, environment: str | None, style: str) -> None:
    """Show which GPUs a submit file or batch script can get, and why it cannot get the others."""
    findings: list[Finding] = []
    matches: list[Match] = []
    lines: list[str] = []
    try:
        pool, report = _checked(file, pool_name, environment)
        findings, matches = report.findings, [job.match for job in report.jobs]
        if any(finding.kind == script_form.DOS_LINE_BREAKS for finding in findings):
            matches = []  # The scheduler never reads such a request.
        for match in matches:
            if len(matches) > 1:
                lines.append(f"The request on line {match.line}:")
            lines += _lines(match, pool)
    except BadInput as problem:
        findings += problem.findings
    findings = sorted(set(findings))
    if style == "json":
        gpus = dict.fromkeys(gpu for match in matches for gpu in match.gpus)
        answer = {
            "findings": [finding.as_json() for finding in findings],
            "gpus": [{"host": gpu.host, "name": gpu.name} for gpu in gpus],
            "hosts": list(dict.fromkeys(host for match in matches for host in match.hosts)),
            "refused": [
                {"host": thing.host if isinstance(thing, Gpu) else thing.name, "name": thing.name, "reason": reason}
                for match in matches
                for reason, refused in match.refused.items()
                for thing in refused
            ],
        }
        click.echo(json.dumps(answer, indent=2))
    else:
        brief = [replace(f, fix="") if f.kind == "no-fit" else f for f in findings]  # its reasons stand above
        click.echo("\n".join(filter(None, [*lines, FORMATS["text"](brief)])))
    if errors(findings):
        sys.exit(1)
    if not any(match.hosts for match in matches):
        sys.exit(3)
