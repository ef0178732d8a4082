"""Judges a build that an example installs or pulls, and that is no environment of the inventory."""

from collections.abc import Iterator
from functools import cache

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.wording import listed
from pooldocs.check.advice import advice
from pooldocs.check.jobs import Trace
from pooldocs.pool import catalog, compat
from pooldocs.pool.inventory import Gpu

_FEW = 1 / 3  # of a pool's GPUs


def gpus_of(trace: Trace) -> list[Gpu]:
    """Return one of each kind of NVIDIA GPU that the example's jobs can get, or else that it is written for."""
    usable = compat.kinds_for(trace.example.env, trace.context.model or trace.pool)
    kinds = [kind for kind in usable if not kind.gpu.is_amd]
    reachable = {gpu for job in trace.jobs for gpu in job.match.gpus}
    return [kind.gpu for kind in kinds if not reachable or not reachable.isdisjoint(kind.gpus)]


def arch_of(trace: Trace) -> str:
    """Return the processors that an install line is taken to be for. Where they are mixed, those are x86-64."""
    arches = {gpu.arch for gpu in gpus_of(trace)}
    return arches.pop() if len(arches) == 1 else catalog.ARCH


@cache
def _predates(cuda: str, capability: float) -> bool:
    """Return whether a CUDA version came before the first GPU with this major capability."""
    driver, first = catalog.toolkit_driver(cuda), catalog.first_driver(float(int(capability)))
    return bool(driver and first and catalog.older(driver, first))


def _verdict(build: catalog.Build, gpu: Gpu) -> compat.Verdict:
    verdict = compat.judge(build, gpu, arch=gpu.arch)
    has_list = build.machine_code and not build.open_ended
    is_unlisted = not (verdict.fails or has_list or build.framework == catalog.CUDA_TOOLKIT)
    if is_unlisted and _predates(build.cuda or "", gpu.capability or 0):
        reason = f"is built with a CUDA that has no machine code for capability {gpu.capability}"
        return compat.Verdict("unknown", Code.PTX_ONLY, reason)
    return verdict


def _fix(build: catalog.Build, verdict: compat.Verdict, trace: Trace) -> str:
    if verdict.code == Code.OLD_DRIVER and build.framework == catalog.NGC:
        return "Choose an earlier release, unless NVIDIA's forward compatibility is known to work on these nodes."
    if build.framework in catalog.FRAMEWORKS:
        pinning = next((env for env in trace.pool.environments if env.build_of(build.framework)), None)
        return trace.context.cache.call(advice, trace.pool, build.framework, pinning).partition("\nNot judged")[0]
    return "Choose another version, or keep the job to the GPUs on which this one runs."


def _suits_most_readers(build: catalog.Build, trace: Trace) -> bool:
    """Tell whether the build fails on only a few GPUs, while the page asks for no GPU and the pool pins no build."""
    if not trace.example.has_blanks or trace.pool.environments or any(job.match.wants_gpus for job in trace.jobs):
        return False
    kinds = compat.kinds_for(None, trace.pool)
    unfit = (kind for kind in kinds if (each := _verdict(build, kind.gpu)).fails or each.code == Code.PTX_ONLY)
    return sum(len(kind.gpus) for kind in unfit) < _FEW * sum(len(kind.gpus) for kind in kinds)


def judge_build(
    build: catalog.Build, gpus: list[Gpu], trace: Trace, place: tuple[str, int], verb: str, failure: Code
) -> Iterator[Finding]:
    """Yield the worst that holds on any of the GPUs. What is merely not known has `once`, and becomes a note."""
    if not gpus:
        message = f"Whether {build.title} runs is unknown: the catalog has no builds for these GPUs and processors."
        yield Finding(Code.UNKNOWN_BUILD, *place, message, subject=build.title, once=True)
    verdicts = [(gpu.name, verdict) for gpu in gpus if (verdict := _verdict(build, gpu)).code]
    if not verdicts:
        return
    worst = min((each for _, each in verdicts), key=lambda each: (not each.fails, each.code != Code.PTX_ONLY))
    names, title = listed(name for name, each in verdicts if each.reason == worst.reason), build.title
    if worst.fails or worst.code == Code.PTX_ONLY:
        outcome = "fails" if worst.fails else "starts slowly or fails"
        message = f"This {verb} {title}, which {worst.reason}, so it {outcome} on {names}."
        code = failure if worst.fails else Code.PTX_ONLY
        if _suits_most_readers(build, trace):
            message += " That is no finding, since the example asks for no GPU and most GPUs are of other models."
            yield Finding(Code.UNKNOWN_BUILD, *place, message, subject=title, once=True)
        else:
            yield Finding(code, *place, message, _fix(build, worst, trace), subject=title)
    else:
        why = f"it {worst.reason}" if build.release or build.cuda else "the catalog cannot tell which build that is"
        message = f"Whether {title} runs on the GPUs is unknown: {why}."
        yield Finding(Code.UNKNOWN_BUILD, *place, message, subject=title, once=True)
