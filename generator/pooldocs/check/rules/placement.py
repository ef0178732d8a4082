"""A job must have somewhere to run, and must not land on a GPU that is excluded or on which its environment fails."""

from collections.abc import Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding, errors
from pooldocs.base.wording import listed
from pooldocs.check.advice import advice
from pooldocs.check.jobs import Job
from pooldocs.pool import compat
from pooldocs.pool.inventory import Environment, Gpu, Pool
from pooldocs.pool.inventory.hardware import FOR_OWNERS
from pooldocs.schedulers import NoRoom, Unfenceable, scheduler_of
from pooldocs.schedulers.protocol import Elsewhere
from pooldocs.schedulers.requests import demand_of


def _constraint_advice(pool: Pool, env: Environment | None) -> str:
    if env and not compat.kinds_for(env, pool):
        build = compat.fit(env, pool.kinds[0].gpu).build or env.judged[0]
        return f"That runs on no GPU of this pool. {advice(pool, build.framework)}"
    try:
        which = f"on which the environment {env} runs" if env else "that are not excluded"
        lines = scheduler_of(pool).request_lines(pool, env, None, demand_of(jobs=1))  # as on the pool's page
        return f"To get only GPUs {which}, write:\n{lines}"
    except Unfenceable as problem:
        return problem.fix
    except NoRoom as problem:
        return f"No request can keep this job on suitable GPUs: {problem}."


def _other_environments(job: Job, env: Environment | None) -> str:
    """If the environment fails on every GPU that the job asks for, the mistake is more likely the environment."""
    asked = [kind for kind in job.pool.kinds if not set(kind.gpus).isdisjoint(job.match.gpus)]
    if not env or any(kind in compat.kinds_for(env, job.pool) for kind in asked):
        return ""
    others = (each for each in job.pool.environments if each.judged)
    fitting = [each for each in others if all(kind in compat.kinds_for(each, job.pool) for kind in asked)]
    advice = f" Either use the environment {listed(fitting, 'or')}, or ask for other GPUs." if fitting else ""
    return f"The job can get no other GPU.{advice}\n"


def _reachable_gpus(job: Job) -> set[Gpu]:
    """An example that its reader completes need not avoid an excluded GPU, if it has another to land on.

    A job that the rules let into a restricted partition, as with a reservation, may use the GPUs there."""
    if job.example.has_blanks and (in_service := [gpu for gpu in job.match.gpus if gpu.is_in_service]):
        return {gpu for gpu in in_service if not gpu.exclude}
    return {gpu for gpu in job.match.gpus if gpu.exclude != FOR_OWNERS}


def _wrong_gpus(job: Job, env: Environment | None) -> Iterator[tuple[str, str]]:
    """Yield the name and a description of each kind of GPU that the job can get and must not use."""
    usable = compat.kinds_for(env, job.pool)
    unfit = [kind for kind in job.pool.kinds if kind not in usable]
    reachable = _reachable_gpus(job) if unfit else set()
    for kind in unfit:
        if hosts := listed((gpu.host for gpu in kind.gpus if gpu in reachable), most=3):
            why = f"which is excluded ({kind.gpu.exclude})"
            if env and not kind.gpu.exclude:
                why = f"where {compat.fit(env, kind.gpu).sentence}"
            yield kind.gpu.name, f"{kind.gpu.name} on {hosts}, {why}"


def check(job: Job) -> Iterator[Finding]:
    match, pool, file = job.match, job.pool, job.example.file
    if errors(match.findings) or not match.jobs or not pool.hosts:
        return
    if not match.hosts:
        message = f"This job cannot start in pool {pool.name}."
        of_wanted = {reason: each for reason, each in match.refused.items() if not isinstance(reason, Elsewhere)}
        reasons = [f"{listed(refused, most=3)}: {reason}." for reason, refused in of_wanted.items()]
        fix, values = "\n".join([*reasons[:6], *match.remarks]), {"pool": pool.name, **match.obstacles}
        yield Finding(
            Code.NO_MATCH, file, match.line, message, fix, subject=match.summary, kind="no-fit", values=values
        )
        return
    environments: list[Environment | None] = [*job.environments]
    for env in environments or [None]:
        if wrong := list(_wrong_gpus(job, env))[:4]:
            message = f"This job can land on {'; and on '.join(text for _, text in wrong)}."
            names = ", ".join(name for name, _ in wrong)
            fix = _other_environments(job, env) + _constraint_advice(pool, env)
            yield Finding(Code.WRONG_CARD, file, match.line, message, fix, subject=names)
