"""The sentences of the pool's page that each state one optional fact of the inventory."""

from collections.abc import Iterator

from pooldocs.pool import compat
from pooldocs.pool.inventory import Pool
from pooldocs.schedulers import scheduler_of, traits_of
from pooldocs.series.about.gpus import GpuOffer
from pooldocs.series.about.rules import Rules
from pooldocs.tutorial.fragments import Fragment, in_a_row, markup


def access(pool: Pool) -> Iterator[Fragment]:
    login = scheduler_of(pool).LOGIN
    if pool.login:
        yield markup("Log in and submit your jobs on the {}, {}.", login, in_a_row(pool.logins, "`{}`", "or"))
    if pool.login_lines:
        yield markup("Each time you log in, first type {}.", in_a_row(pool.login_lines, "`{}`"))
    if not pool.login_work:
        yield markup("Do not compute or install software on the {}. Do that in a job.", login)
    if pool.transfer:
        yield markup("Copy files to and from the pool through the transfer host, `{}`.", pool.transfer)
    if pool.portal:
        yield markup("To work in your browser, open the portal, [{}]({}).", pool.portal, pool.portal)
    if pool.worker_internet is False:
        yield markup("The workers cannot reach the internet, so download what a job needs before you submit it.")


def storage_advice(pool: Pool) -> Iterator[Fragment]:
    if work := pool.work_area:
        yield markup("Keep the files of your jobs in `{}`, as the tutorials do.", work.path)
        if work.backup is False or work.is_purged:
            yield markup("Copy the results that you want to keep to another place.")


def gpu_advice(offer: GpuOffer) -> Iterator[Fragment]:
    if len(offer.pool.models) > 1:
        yield markup("If you are not sure, use the **{}**.", compat.best_first(offer.pool)[0].name)
    if offer.shared:
        advice = "stay below it" if offer.always_divided else "leave room for the others"
        yield markup("Several jobs can run on one GPU at once.")
        yield markup("*Advertised* is the memory that the scheduler lists for one of them.")
        yield markup("Nothing enforces it, so {}.", advice)
        return
    yield markup("A job gets {}, with all its memory.", offer.unit)
    if offer.has_mig:
        yield markup("An instance is a fixed part of a GPU, with memory of its own.")


def demands(rules: Rules) -> Iterator[Fragment]:
    pool = rules.pool
    if pool.job_lines:
        included = " The lines to paste on this page have that." if pool.models else ""
        yield markup("Every job needs {}.{}", in_a_row(pool.job_lines, "`{}`"), included)
    if traits_of(pool).needs_account:
        yield markup("A job must name your account, with `--account`. The tutorials show how to find it.")
    if rules.required:
        yield markup("The cluster refuses a job that lacks {}.", rules.required)
    if pool.gpu_type == "required":
        yield markup("A request for a GPU must name its type, as the lines to paste on this page do.")
    for option, reason in pool.refused_options.items():
        yield markup("The cluster refuses a job with `--{}`{}.", option, f": {reason.rstrip('.')}" if reason else "")


def other_software(pool: Pool) -> Iterator[Fragment]:
    if matlab := pool.software.matlab:
        yield markup("MATLAB Runtime {}, in `{}`", matlab.release, matlab.runtime)
    if cwltool := pool.software.cwltool:
        yield markup("cwltool {}", cwltool.version)
