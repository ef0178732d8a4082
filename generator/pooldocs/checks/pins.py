"""Each card needs an environment that runs on it."""

from collections.abc import Iterator, Sequence

from pooldocs import catalog, compat
from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding, errors
from pooldocs.base.grouping import grouped
from pooldocs.base.wording import listed, suggestion
from pooldocs.inventory import Environment, Gpu, Kind, Pool
from pooldocs.schedulers import Unfenceable, scheduler_of


def described(kinds: Sequence[Kind]) -> str:
    """`NVIDIA GeForce GTX 1080 (6.1) on gpu-a and gpu-c`."""
    return listed(
        f"{same[0].gpu.name} ({same[0].gpu.capability or 'capability unknown'}) on "
        + listed((host for kind in same for host in kind.hosts), most=4)
        for same in grouped(kinds, lambda kind: kind.gpu.name)
    )


def _named(build: catalog.Build) -> str:
    return str(build) if build.framework == catalog.TORCH else build.requirement


def _as_keys(build: catalog.Build, served: Sequence[Gpu]) -> list[str]:
    name = "-".join(filter(None, [build.framework.name, build.release, build.variant]))
    pin = f"torch: {build}" if build.framework == catalog.TORCH else f'packages: ["{build.requirement}"]'
    return [f"  {name}:  # {listed(served)}", f"    python: /shared/envs/{name}/bin/python", f"    {pin}"]


def advice(pool: Pool, framework: catalog.Framework = catalog.TORCH, env: Environment | None = None) -> str:
    """What to pin so that every card is served. `env` is where it would go."""
    if framework not in catalog.FRAMEWORKS:
        rebuild = f"Install a build of {framework} for these cards and run `pooldocs sync --environments --write`"
        return f"{rebuild}, or add an environment without it."
    kinds = compat.kinds_for(None, pool)
    gpus = [kind.gpu for kind in kinds]
    unjudged = [kind for kind in kinds if not (kind.gpu.capability and kind.gpu.driver)]
    which = "the cards, as far as they are known" if unjudged else "every card"
    doubt = []
    if unjudged:
        doubt = [f"Not judged, for want of a capability or a driver: {described(unjudged)}."]
    if not any(gpu.capability for gpu in gpus):
        return "\n".join(["No build can be recommended.", *doubt])
    pinned = env.build_of(framework) if env else None
    python = env.python_version if env else None
    if builds := compat.alternatives(gpus, pinned.release if pinned else "", python, framework):
        named = ", ".join(f"{_named(build)} ({why})" for build, why in builds.items())
        return "\n".join([f"Builds that run on {which}: {named}.", *doubt])
    plan, unserved = compat.cover(gpus, python, framework)
    lines = [f"No single build runs on {which}."]
    if plan:
        lines = [f"{lines[0]} The fewest environments that do:", "environments:"]
    for build, served in plan.items():
        lines += _as_keys(build, served)
    if unserved:
        cards = listed(f"{gpu.name} on {gpu.host}" for gpu in unserved)
        lines.append(f"No known build runs on {cards}: change the driver or Python, or give the card an `exclude`.")
    return "\n".join([*lines, *doubt])


def _advice_on(pool: Pool, env: Environment, fit: compat.Fit) -> str:
    build = fit.build or env.judged[0]
    if build in env.own_builds:
        lead = "That is the code which `sync` found in it. Of the makers' own wheels:"
        return f"{lead}\n{advice(pool, build.framework, env)}"
    return advice(pool, build.framework, env)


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


def _unserved(pool: Pool, judged: list[Environment], kinds: list[Kind]) -> Iterator[Finding]:
    first, *others = judged
    failing = [kind for kind in kinds if all(compat.fit(env, kind.gpu).fails for env in judged)]
    causes = {kind: compat.fit(first, kind.gpu) for kind in failing if not _past_last_driver(kind)}
    for same in grouped(causes, lambda kind: (causes[kind].code, causes[kind].build)):
        fit = causes[same[0]]
        assert fit.code
        if fit.code == Code.NO_KERNEL:
            message = f"{fit.subject} has no code for {described(same)}."
        else:
            message = f"{fit.subject} cannot run on {described(same)}: it {listed(causes[k].reason for k in same)}."
        for env in others:
            message += f" Nor does {env.name}: {compat.fit(env, same[0].gpu).sentence}."
        yield Finding(fit.code, pool.file, first.line, message, _advice_on(pool, first, fit))


def _how_to_read(env: Environment, build: catalog.Build) -> str:
    if build.partly_read:
        return "Install it again, and run `pooldocs sync --environments --write`."
    if build in env.extensions:
        return "Give the environment its `cuda`, if you know it."
    if env.launch.own or "://" in env.launch.place:
        return "Run `pooldocs wheels --inspect PATH` on a copy of it, and add the `architectures` that it prints."
    return "Run `pooldocs sync --environments --write` on a machine that has it, or give its `architectures`."


def _doubts(pool: Pool, env: Environment) -> Iterator[Finding]:
    fits = {kind: compat.fit(env, kind.gpu) for kind in compat.kinds_for(env, pool)}
    for same in grouped(fits, lambda kind: (fits[kind].code, fits[kind].build)):
        fit = fits[same[0]]
        build = fit.build or env.judged[0]
        if fit.code == Code.UNKNOWN_BUILD:
            message = f"Whether {build.title} runs on {described(same)} is not known: it {fit.reason}."
            fix = _how_to_read(env, build)
            known = catalog.builds(build.framework) if build in env.builds else ()
            if siblings := [other for other in known if other.release == build.release]:
                fix += f" Known: {listed(map(_named, siblings))}."
            yield Finding(Code.UNKNOWN_BUILD, pool.file, env.line, message, fix)
        elif fit.code == Code.PTX_ONLY:
            message = f"{fit.sentence}: {described(same)}."
            yield Finding(Code.PTX_ONLY, pool.file, env.line, message, _advice_on(pool, env, fit))
    for build in env.builds if fits else ():
        hit = [(c, kind) for kind in fits for c in compat.caveats_for(build, kind.gpu.capability) if not c.trigger]
        for pairs in grouped(hit, lambda pair: pair[0]):
            message = f"{build.title} on {described([kind for _, kind in pairs])}: {pairs[0][0].text}."
            yield Finding(Code.CAVEAT, pool.file, env.line, message, advice(pool, build.framework, env))
        if build.confidence == "low":
            message = f"The catalog's architecture list for {build.title} is second-hand."
            yield Finding(Code.UNKNOWN_BUILD, pool.file, env.line, message, _how_to_read(env, build))


def _gaps(pool: Pool, env: Environment) -> Iterator[Finding]:
    hit = [(gap, kind) for kind in compat.kinds_for(env, pool) for gap in compat.gaps(env.installed, kind.gpu)]
    for pairs in grouped(hit, lambda pair: pair[0]):
        message = f"Environment {env.name} on {described([kind for _, kind in pairs])}: {pairs[0][0].text}."
        fix = "The card's pages say so. If that will do, write `# pooldocs: allow caveat` on this line."
        yield Finding(Code.CAVEAT, pool.file, env.line, message, fix)


def _outdated(pool: Pool) -> Iterator[Finding]:
    for env in pool.environments:
        if env.outdated:
            message = f"What `installed` says of environment {env.name} is not used: {env.outdated} is not its pin."
            fix = "Once the pin is installed, run `pooldocs sync --environments --write`. Or remove `installed`."
            yield Finding(Code.STALE_INSTALLED, pool.file, env.line, message, fix)


def _unused(pool: Pool, env: Environment, gpu: Gpu) -> Iterator[Finding]:
    fit = compat.fit(env, gpu)
    if not compat.kinds_for(env, pool) and not all(build.cpu_only for build in env.judged):
        message = f"Environment {env.name} runs on no card of pool {pool.name}: {fit.sentence}."
        yield Finding(Code.UNUSED_ENVIRONMENT, pool.file, env.line, message, _advice_on(pool, env, fit))


def _undescribed(pool: Pool) -> Iterator[Finding]:
    for env in pool.environments:
        if not (env.builds or env.packages):
            message = f"What environment {env.name} holds is not known, so it is checked against no card."
            fix = "List its `packages`, such as `[torch==2.8.0+cu126]`."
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
    judged = [env for env in pool.environments if env.judged]
    findings = [*_drivers(pool, kinds), *_outdated(pool)]
    if judged:
        findings += _unserved(pool, judged, kinds)
    if not kinds:
        return findings
    sound = not errors(findings)
    findings += _undescribed(pool)
    findings += (finding for env in pool.environments for finding in _gaps(pool, env))
    for env in judged:
        findings += _doubts(pool, env)
        if sound:
            findings += _unused(pool, env, kinds[0].gpu)
    return findings + list(_fences(pool) if sound else ())
