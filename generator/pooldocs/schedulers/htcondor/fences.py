"""The one `require_gpus` expression that keeps a job on the cards where its environment runs."""

from collections.abc import Callable, Iterator

from pooldocs import catalog, compat
from pooldocs.inventory import Environment, Gpu, Kind, Model, Pool
from pooldocs.languages.classad import cuda_number, in_submit_file, quoted
from pooldocs.languages.values import Written
from pooldocs.schedulers.protocol import Unfenceable

Clause = tuple[str, Callable[[Gpu], bool]]  # its text, and whether it may admit a card


def _driver_cuda(gpu: Gpu) -> int | None:
    return cuda_number(catalog.cuda_of_driver(gpu.driver)) if gpu.driver else None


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


def _against(intruder: Kind, wanted: list[Kind]) -> Iterator[str]:
    """The plainest clauses that refuse these cards and none of the wanted ones."""
    gpu = intruder.gpu
    twins = [kind.gpu for kind in wanted if kind.gpu.name == gpu.name]
    if not twins:
        yield _name_is(gpu.device_name, "!=")
    elif gpu.driver and all(_driver_cuda(twin) not in (None, _driver_cuda(gpu)) for twin in twins):
        yield f"!({_name_is(gpu.device_name)} && MaxSupportedVersion == {_driver_cuda(gpu)})"
    else:
        for card in intruder.gpus:
            if card.uuid is None:
                message = f"Jobs cannot be kept off this {card.name} on {card.host}: a usable card looks the same."
                raise Unfenceable(card, message, "Give this card its `uuid`, from `nvidia-smi -L`.")
            yield f'!regexp("{card.uuid[4:]}", DeviceUuid)'  # advertised with or without `GPU-`


def fence(pool: Pool, env: Environment | None, model: Model | None) -> Written:
    wanted = compat.kinds_for(env, model or pool)
    mixed = len(pool.environments) > 1 or len(compat.kinds_for(env, pool)) < len(pool.kinds)
    parts = [_named(model)] if model else []
    if env and (mixed or not model):
        parts += (part for part in _bounds(env, mixed) if all(part[1](kind.gpu) for kind in wanted))
    texts = [text for text, _ in parts]
    for kind in pool.kinds:
        if kind not in wanted and all(admits(kind.gpu) for _, admits in parts):
            texts += _against(kind, wanted)
    return Written(" && ".join(dict.fromkeys(texts)) or "true", "submit")


def request_lines(pool: Pool, env: Environment | None, model: Model | None) -> str:
    return f"request_gpus = 1\nrequire_gpus = {fence(pool, env, model)}\n"
