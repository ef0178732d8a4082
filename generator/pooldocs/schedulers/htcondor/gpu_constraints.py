"""Writes the `require_gpus` expression that keeps a job on the GPUs where its environment runs."""

import shlex
from collections.abc import Callable, Iterator, Sequence

from pooldocs.languages.classad import cuda_number, in_submit_file, quoted
from pooldocs.languages.values import Written
from pooldocs.pool import compat
from pooldocs.pool.compat import ONE_CARD, Demand, JobSize
from pooldocs.pool.inventory import Environment, Gpu, Host, Kind, Model, Pool
from pooldocs.schedulers.htcondor.site_lines import job_lines
from pooldocs.schedulers.htcondor.sizing import FittedSize, fitted
from pooldocs.schedulers.htcondor.versions import describes_instances
from pooldocs.schedulers.protocol import NoRoom, Unfenceable

Clause = tuple[str, Callable[[Gpu], bool]]  # its text, and whether it may admit a GPU
_MOST_SPELT_OUT, _IN_ONE_CLAUSE = 8, 200  # UUIDs
_START = len("1a2b3c4d-1111")


def _driver_cuda(gpu: Gpu) -> int | None:
    return cuda_number(gpu.offered_cuda) if gpu.offered_cuda else None


def _name_is(name: str, operator: str = "==") -> str:
    return f"DeviceName {operator} {in_submit_file(quoted(name))}"


def _named(model: Model) -> Clause:
    tests = list(dict.fromkeys(_name_is(kind.gpu.device_name) for kind in model.kinds))
    return tests[0] if len(tests) == 1 else f"({' || '.join(tests)})", lambda gpu: gpu.name == model.name


def _bounds(env: Environment, with_driver: bool) -> Iterator[Clause]:
    lowest, highest = compat.shared_range(env)
    if lowest:
        yield f"Capability >= {lowest}", lambda gpu: (gpu.capability or lowest) >= lowest
    if highest:
        yield f"Capability <= {highest}", lambda gpu: (gpu.capability or highest) <= highest
    majors = [int(build.cuda.partition(".")[0]) for build in env.judged if build.cuda]
    if majors and with_driver:
        # Any driver of the build's CUDA major will do; `gpus_minimum_runtime` would ask for too much.
        floor = cuda_number(str(max(majors)))
        yield f"MaxSupportedVersion >= {floor}", lambda gpu: (_driver_cuda(gpu) or floor) >= floor


def _sized(demand: Demand, pool: Pool) -> Iterator[Clause]:
    if least := demand.memory:
        yield f"GlobalMemoryMb >= {least.mib}", lambda gpu: (gpu.advertised_memory or least) >= least
    if demand.is_for_several and any(kind.gpu.sharing.mode == "divide" for kind in pool.kinds):
        yield "DeviceMemoryMb is undefined", lambda gpu: gpu.sharing.mode != "divide"  # only a share has it


def _unless_undefined(clause: Clause) -> Clause:
    """Let a clause admit MIG instances and GPUs of unknown model, which may not advertise what it tests."""
    text, admits = clause
    return f"({text.split()[0]} is undefined || {text})", lambda gpu: bool(gpu.instance) or admits(gpu)


def _clause_against(gpu: Gpu, wanted: Sequence[Kind], pool: Pool) -> str | None:
    """Return a clause that refuses this kind of GPU and no wanted one, or None if that needs a UUID."""
    twins = [kind.gpu for kind in wanted if kind.gpu.name == gpu.name]
    if not gpu.is_named:
        return None
    if not twins:  # a GPU whose model the inventory lacks may advertise none
        return _name_is(gpu.device_name, "!=" if all(kind.gpu.is_named for kind in wanted) else "=!=")
    shows_driver = _driver_cuda(gpu) and (not gpu.instance or describes_instances(pool))
    if shows_driver and all(_driver_cuda(twin) not in (None, _driver_cuda(gpu)) for twin in twins):
        return f"!({_name_is(gpu.device_name)} && MaxSupportedVersion == {_driver_cuda(gpu)})"
    return None


def _clauses_against_uuids(gpus: Sequence[Gpu], wanted: Sequence[Kind]) -> list[str]:
    """Return clauses that refuse these GPUs by UUID. They omit `GPU-`, which not every release advertises."""
    if unknown := next((gpu for gpu in gpus if gpu.uuid is None), None):
        message = f"Jobs cannot be kept off this {unknown.name} on {unknown.host}: a usable GPU looks the same."
        raise Unfenceable(unknown, message, "Give this GPU its `uuid`, from `nvidia-smi -L`.")
    patterns = [str(gpu.uuid)[4:] for gpu in gpus]
    if len(patterns) > _MOST_SPELT_OUT:
        usable = [gpu for kind in wanted for gpu in kind.gpus]
        taken = {gpu.uuid[4:][:_START] for gpu in usable if gpu.uuid}
        starts = [uuid if uuid[:_START] in taken else uuid[:_START] for uuid in patterns]
        patterns = ["|".join(starts[at : at + _IN_ONE_CLAUSE]) for at in range(0, len(starts), _IN_ONE_CLAUSE)]
    return [f'!regexp("{pattern}", DeviceUuid)' for pattern in patterns]


def fence(pool: Pool, env: Environment | None, model: Model | None, demand: Demand = ONE_CARD) -> Written:
    """Return the GPU constraint. It need not test the processors, which the job's `requirements` name."""
    if demand.size:
        fitted_job(pool, env, model, demand)  # raises NoRoom
    wanted = demand.kinds(env, model or pool)
    mixed = len(pool.environments) > 1 or len(compat.kinds_for(env, pool)) < len(pool.kinds)
    parts = [_named(model)] if model and model.is_named else []
    if env and (mixed or not model) and not env.launch.is_rocm:
        bounds = [part for part in _bounds(env, mixed) if all(part[1](kind.gpu) for kind in wanted)]
        may_lack = any(kind.gpu.instance for kind in wanted) and not describes_instances(pool)
        may_lack = may_lack or not all(kind.gpu.is_named for kind in wanted)
        parts += map(_unless_undefined, bounds) if may_lack else bounds
    parts += _sized(demand, pool)
    texts, twins = [text for text, _ in parts], list[Gpu]()
    archs, chosen = {kind.gpu.arch for kind in wanted}, set(wanted)
    for kind in pool.kinds:
        if (
            kind not in chosen
            and (kind.gpu.arch in archs or not archs)
            and all(admits(kind.gpu) for _, admits in parts)
        ):
            if clause := _clause_against(kind.gpu, wanted, pool):
                texts.append(clause)
            else:
                twins += kind.gpus
    texts += _clauses_against_uuids(twins, wanted)
    return Written(" && ".join(dict.fromkeys(texts)) or "true", "submit")


def fitted_job(pool: Pool, env: Environment | None, model: Model | None, demand: Demand) -> FittedSize:
    """Return the job, fitted to the workers that have its GPUs. Raises NoRoom."""
    workers = [pool.hosts[name] for name in demand.hosts(env, model or pool)] if demand.nodes == 1 else []
    return fitted(pool, workers, demand.size or JobSize(), demand.cards)


def request_lines(pool: Pool, env: Environment | None, model: Model | None, demand: Demand = ONE_CARD) -> str:
    size = fitted_job(pool, env, model, demand).lines if demand.size else ""
    gpus = f"request_gpus = {demand.cards}\nrequire_gpus = {fence(pool, env, model, demand)}"
    return f"{size}\n{gpus}\n{job_lines(pool, env)}".lstrip()


def request_options(pool: Pool, env: Environment | None, model: Model | None, demand: Demand = ONE_CARD) -> Written:
    lines = filter(None, request_lines(pool, env, model, demand).split("\n"))
    return Written(" ".join(f"-append {shlex.quote(line)}" for line in lines), "shell")


def workers_for(pool: Pool, env: Environment | None, model: Model | None, demand: Demand) -> list[Host]:
    """Return one worker or none, since an HTCondor job runs on a single worker."""
    try:
        fence(pool, env, model, demand)
        return [fitted_job(pool, env, model, demand).workers[0]]
    except (Unfenceable, NoRoom):
        return []
