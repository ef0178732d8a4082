"""`pooldocs test`"""

import signal
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from pooldocs.base.files import write_atomically
from pooldocs.base.findings import FORMATS, BadInput, Finding, NoAnswer
from pooldocs.base.wording import counted
from pooldocs.cli._options import pool_option
from pooldocs.cli._progress import Display
from pooldocs.cli._test_selection import Wanted, select
from pooldocs.run import Result, junit_of_no_answer, junit_xml, record_result, run_live
from pooldocs.run.rehearsal import EnvironmentSources, prepare_base_system, rehearse
from pooldocs.run.rehearsal.obstacles import what_python_lacks
from pooldocs.run.requests import refusals_of, requests_of
from pooldocs.run.turns import note_turns, oldest_first
from pooldocs.series import LOCK
from pooldocs.site import Site
from pooldocs.site.overrides import renewed_lock
from pooldocs.tutorial import Run, Trouble, Walk


def _announced(walks: Sequence[Walk], any_size: bool, refusals: list[Finding]) -> list[Walk]:
    """Print what the plain pages and job files will submit. Return the walks to run, and add the others' findings."""
    refused = {walk: [] if any_size or not walk.is_plain else list(refusals_of(walk)) for walk in walks}
    refusals += (finding for findings in refused.values() for finding in findings)
    taken = [walk for walk in walks if not refused[walk]]
    if requests := [request for walk in taken if walk.is_plain for request in requests_of(walk)]:
        click.echo(f"This run will submit to pool {walks[0].pool}:")
        click.echo("\n".join(f"  {request.file}:{request.line}: {request}" for request in requests))
    return taken


def _keep(results: Sequence[Result], site: Site, record: bool) -> None:
    """Move each template's finding to its cause, and write the records if they are wanted."""
    for result in (result for result in results if not result.walk.is_plain):
        if result.finding:
            result.finding = site.at_its_cause(result.finding, site.page_of(result.walk), result.walk)
        if record and (file := record_result(result, site.folder, site.own_inputs(result.walk))):
            click.echo(f"Wrote {file}")
    if record and results and site.lacks_lock:
        renewed_lock(None, []).write(site.folder)
        click.echo(f"Wrote {LOCK}")


def _summary(results: Sequence[Result]) -> str:
    """Return the totals. A command block that a page shows for several GPU models counts once."""
    blocks: dict[tuple[str, str, int, str], bool] = {}
    reproduced = 0
    for result in results:
        taken = [step.action for step in result.steps if step.status != "skipped"]
        for step in result.walk.steps:
            if isinstance(step, Run) and not step.hidden:
                key = result.walk.page, step.file, step.line, step.snippet.path
                blocks[key] = blocks.get(key, False) or step in taken
            elif isinstance(step, Trouble) and step.provoke in taken:
                reproduced += 1
    ran, outcomes = sum(blocks.values()), Counter(result.outcome for result in results)
    troubles = f", and {counted(reproduced, 'error was', 'errors were')} reproduced" if reproduced else ""
    return (
        f"{ran} of {len(blocks)} command blocks ran ({ran / max(len(blocks), 1):.0%}){troubles}.\n"
        f"Test runs: {outcomes['passed']} passed, {outcomes['failed']} failed, {outcomes['not run']} not run."
    )


@click.command("test")
@click.argument("names", metavar="[PATH]...", nargs=-1)
@click.option(
    "--live", is_flag=True, help="Run on the real pool, from the login host. A template needs `live: true` for that."
)
@click.option("--any-size", is_flag=True, help="Let a live run submit the large jobs of plain pages and job files.")
@click.option("--record", is_flag=True, help="Write the results to records/, for the pages to show.")
@click.option(
    "--install",
    is_flag=True,
    help="First install the pinned environments that this machine lacks. This downloads gigabytes, once.",
)
@click.option(
    "--stand-ins",
    is_flag=True,
    help="Use stand-ins in place of the real or pinned environments. --install then downloads no CUDA.",
)
@click.option(
    "--model", metavar="NAME", help="Test only this GPU model. A part of its name is enough, if no other has it."
)
@click.option(
    "--once", is_flag=True, help="Test each page only for its first GPU model or environment, on each scheduler."
)
@click.option(
    "--stock-intervals",
    is_flag=True,
    help="Let the rehearsal's scheduler poll as rarely as a real one does. This is slow.",
)
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Write the results as JUnit XML.")
@pool_option
@click.option(
    "--inventory",
    type=click.Path(dir_okay=False, path_type=Path),
    help="For plain pages and job files. Default: the one here, or in or above the first PATH.",
)
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "github"]),
    default="text",
    help="Output format. `github` gives annotations for GitHub Actions.",
)
@click.option(
    "--wait",
    metavar="SECONDS",
    type=click.IntRange(1),
    default=1800,
    show_default=True,
    help="How long a live run may take.",
)
@click.option(
    "--max-jobs",
    metavar="N",
    type=click.IntRange(1, 256),
    default=8,
    show_default=True,
    help="How many jobs a live run may have queued.",
)
@click.option(
    "--root",
    type=click.Path(path_type=Path),
    envvar="POOLDOCS_ROOT",
    show_envvar=True,
    help="Rehearse in this Debian root: a folder, or an archive from `pooldocs root`.",
)
@click.option("-v", "--verbose", is_flag=True, help="Show each step's whole output.")
def command(
    names: tuple[str, ...],
    live: bool,
    any_size: bool,
    record: bool,
    install: bool,
    stand_ins: bool,
    model: str | None,
    once: bool,
    stock_intervals: bool,
    junit: Path | None,
    pool_name: str | None,
    inventory: Path | None,
    style: str,
    wait: int,
    max_jobs: int,
    root: Path | None,
    verbose: bool,
) -> None:
    """Run the steps of all pages, or test each PATH.

    A PATH is a template such as docs/gpu-job.md, a plain page with marked blocks, a folder of those, or a job file.
    By default this is a rehearsal: the steps run in a sandbox, with a real scheduler and simulated GPUs.
    """
    for option, is_given in (
        ("--install", install),
        ("--stand-ins", stand_ins),
        ("--stock-intervals", stock_intervals),
    ):
        if live and is_given:
            raise click.UsageError(f"`{option}` is for rehearsals. A live run uses the pool as it is.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that an unpack cleans up after itself
    results: list[Result] = []
    failures: list[Finding] = []
    display = Display(verbose)
    try:
        with tempfile.TemporaryDirectory(prefix="pooldocs-") as copies:
            chosen = select(Wanted(names, live, pool_name, model, once, inventory), Path(copies))
            walks, site, failures = chosen.walks, chosen.site, chosen.findings
            if live and (walks := _announced(walks, any_size, failures)):
                with display.showing(), display.observing() as observer:
                    results = run_live(oldest_first(walks, site.records if site else {}), observer, wait, max_jobs)
                note_turns(each for each in results if each.walk.is_plain or each.outcome == "not run")
            elif walks:
                with display.showing():
                    sources = EnvironmentSources(stand_ins)
                    system = prepare_base_system(
                        root, display.preparing, [] if install else what_python_lacks(walks, sources)
                    )
                    for failure in sources.install(walks, display.preparing) if install else ():
                        display.console.print(failure)
                    with display.observing() as observer:
                        results = rehearse(walks, system, observer, sources=sources, stock_intervals=stock_intervals)
        if site:
            _keep(results, site, record)
    except BadInput as problem:
        failures += problem.findings
    except NoAnswer as problem:
        if junit:
            write_atomically(junit, junit_of_no_answer(problem))
        raise
    _report(results, failures, style, live)
    if junit:
        write_atomically(junit, junit_xml(results, failures))
    outcomes = {result.outcome for result in results}
    if failures or "failed" in outcomes:
        sys.exit(1)
    if "not run" in outcomes:
        sys.exit(3)


def _report(results: Sequence[Result], failures: Sequence[Finding], style: str, live: bool) -> None:
    # One cause, such as a pool that did not start or a changed environment, is reported once.
    causes = {r.problem if r.outcome == "not run" else r.finding: r.finding for r in reversed(results) if r.finding}
    if findings := [*failures, *reversed(causes.values())]:
        click.echo("\n" + FORMATS[style](findings) + "\n")
    if live and (failed := [result.folder for result in results if result.outcome == "failed"]):
        click.echo(f"The files of the failed test runs are kept in {Path(failed[0]).parent}.")
    if results:
        click.echo(_summary(results))
