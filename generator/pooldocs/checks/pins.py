"""Each card needs an environment that runs on it."""

from collections.abc import Iterator, Sequence

from pooldocs import catalog, compat
from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.grouping import grouped
from pooldocs.base.wording import listed, suggestion
from pooldocs.inventory import Environment, Kind, Pool
from pooldocs.schedulers import Unfenceable, scheduler_of


def described(kinds: Sequence[Kind]) -> str:
    """`NVIDIA GeForce GTX 1080 (6.1) on gpu-a and gpu-c`."""
    return listed(
        f"{same[0].gpu.name} ({same[0].gpu.capability or 'capability unknown'}) on "
        + listed((host for kind in same for host in kind.hosts), most=4)
        for same in grouped(kinds, lambda kind: kind.gpu.name)
    )


def advice(pool: Pool, env: Environment | None) -> str:
    """What to pin so that every card is served."""
    gpus = [kind.gpu for kind in compat.kinds_for(None, pool)]
    release, python = (env.build.release, env.python_version) if env else ("", None)
    if builds := compat.alternatives(gpus, release, python):
        return f"Builds that run on every card: {', '.join(f'{build} ({why})' for build, why in builds.items())}."
    plan, unserved = compat.cover(gpus, python)
    lines = ["No single build runs on every card."]
    if plan:
        lines = [f"{lines[0]} The fewest environments that do:", "environments:"]
    for build, served in plan.items():
        name = f"torch-{build.release}-{build.variant}"
        lines += [
            f"  {name}:  # {listed(served)}",
            f"    python: /shared/envs/{name}/bin/python",
            f"    torch: {build}",
        ]
    if unserved:
        cards = listed(f"{gpu.name} on {gpu.host}" for gpu in unserved)
        lines.append(f"No known build runs on {cards}: change the driver or Python, or give the card an `exclude`.")
    return "\n".join(lines)


def _drivers(pool: Pool, kinds: list[Kind]) -> Iterator[Finding]:
    """What is wrong or unknown whatever the pin."""
    for same in grouped((kind for kind in kinds if kind.gpu.capability is None), lambda kind: kind.gpu.name):
        gpu = same[0].gpu
        near = suggestion(gpu.name, (card.name for card in catalog.cards().values()))
        fix = "Give its `capability`, from `nvidia-smi --query-gpu=name,compute_cap --format=csv`."
        message = f"The catalog does not know {described(same)}, so no pin can be checked against it."
        yield Finding(Code.UNKNOWN_CARD, pool.file, gpu.line, message, f"{near} {fix}" if "mean" in near else fix)
    if pool.environments and (hosts := [host for kind in kinds if not kind.gpu.driver for host in kind.hosts]):
        message = f"The driver of {listed(hosts)} is not known, so no pin can be checked against it."
        fix = "Add `driver:`, from `nvidia-smi`, or run `pooldocs sync --write`."
        yield Finding(Code.UNKNOWN_DRIVER, pool.file, pool.hosts[hosts[0]].line, message, fix)
    for same in grouped(filter(_past_last_driver, kinds), lambda kind: catalog.generation(kind.gpu.capability)):
        generation = catalog.generation(same[0].gpu.capability)
        assert generation
        message = f"Driver {listed(kind.gpu.driver for kind in same)} does not support {described(same)}."
        fix = f"The last branch for {generation.name} is {generation.last_driver}. Install that, or retire the card."
        yield Finding(Code.NEW_DRIVER, pool.file, same[0].gpu.line, message, fix)


def _past_last_driver(kind: Kind) -> bool:
    return compat.driver_too_new(kind.gpu.capability, kind.gpu.driver) is not None


def _unserved(pool: Pool, kinds: list[Kind]) -> Iterator[Finding]:
    def verdicts(kind: Kind) -> list[compat.Verdict]:
        return [compat.judge(env.build, kind.gpu, env.python_version) for env in pool.environments]

    first, *others = pool.environments
    failing = [kind for kind in kinds if all(v.fails for v in verdicts(kind)) and not _past_last_driver(kind)]
    for same in grouped(failing, lambda kind: verdicts(kind)[0].code):
        code = verdicts(same[0])[0].code
        assert code
        if code == Code.NO_KERNEL:
            message = f"torch {first.build} has no code for {described(same)}."
        else:
            reasons = listed(verdicts(kind)[0].reason for kind in same)
            message = f"torch {first.build} cannot run on {described(same)}: it {reasons}."
        for env, verdict in zip(others, verdicts(same[0])[1:], strict=True):
            message += f" Nor does {env.name}: {env.build} {verdict.reason}."
        yield Finding(code, pool.file, first.line, message, advice(pool, first))


def _doubts(pool: Pool, env: Environment) -> Iterator[Finding]:
    build, kinds = env.build, compat.kinds_for(env, pool)
    for same in grouped(kinds, lambda kind: compat.judge(build, kind.gpu, env.python_version).code):
        verdict = compat.judge(build, same[0].gpu, env.python_version)
        message = f"torch {build} {verdict.reason}: {described(same)}."
        if verdict.code == Code.UNKNOWN_BUILD:
            message = f"Whether torch {build} runs on {described(same)} is not known: it {verdict.reason}."
            siblings = listed(other for other in catalog.builds() if other.release == build.release)
            fix = f"Run `pooldocs wheels --inspect {env.python}` and add the `architectures` that it prints."
            if siblings:
                fix += f" Known: {siblings}."
            yield Finding(Code.UNKNOWN_BUILD, pool.file, env.line, message, fix)
        elif verdict.code == Code.PTX_ONLY:
            yield Finding(Code.PTX_ONLY, pool.file, env.line, message, advice(pool, env))
    hit = [(c, kind) for kind in kinds for c in compat.caveats_for(build, kind.gpu.capability) if not c.trigger]
    for pairs in grouped(hit, lambda pair: pair[0]):
        message = f"torch {build} on {described([kind for _, kind in pairs])}: {pairs[0][0].text}."
        yield Finding(Code.CAVEAT, pool.file, env.line, message, advice(pool, env))
    if kinds and build.confidence == "low":
        message = f"The catalog's architecture list for torch {build} is second-hand."
        fix = f"Confirm it with `pooldocs wheels --inspect {env.python}`, and add the `architectures` that it prints."
        yield Finding(Code.UNKNOWN_BUILD, pool.file, env.line, message, fix)


def _fences(pool: Pool) -> Iterator[Finding]:
    environments: Sequence[Environment | None] = compat.environments_for(pool, pool)
    for env in environments or [None]:
        try:
            scheduler_of(pool).fence(pool, env, None)
        except Unfenceable as problem:
            yield problem.finding(pool)


def check_pins(pool: Pool) -> list[Finding]:
    kinds = compat.kinds_for(None, pool)
    findings = list(_drivers(pool, kinds))
    if pool.environments:
        findings += _unserved(pool, kinds)
    sound = all(finding.severity != "error" for finding in findings)
    for env in pool.environments:
        findings += _doubts(pool, env)
        if sound and kinds and not compat.kinds_for(env, pool) and not env.build.cpu_only:
            reason = compat.judge(env.build, kinds[0].gpu, env.python_version).reason
            message = f"Environment {env.name} runs on no card of pool {pool.name}: torch {env.build} {reason}."
            findings.append(Finding(Code.UNUSED_ENVIRONMENT, pool.file, env.line, message, advice(pool, env)))
    return findings + list(_fences(pool) if sound and kinds else ())
