"""`pooldocs wheels`"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from pooldocs.base.grouping import grouped
from pooldocs.base.wording import listed
from pooldocs.check.advice import advice
from pooldocs.cli._inspection import Inspection
from pooldocs.cli._options import choose_pool, pool_option
from pooldocs.pool import catalog, compat
from pooldocs.pool.catalog import Build, Framework
from pooldocs.pool.compat.installed import installation_at, read_contents
from pooldocs.pool.inventory import Environment, Gpu, Pool, find_inventory, load_inventory

_WORDS = {"yes": "yes", "no": "no", "unknown": "?"}
_FRAMEWORKS = {framework.name: framework for framework in catalog.FRAMEWORKS}


def _columns(pool: Pool) -> list[Gpu]:
    """Return one GPU of each model, and another wherever its driver or C library differs."""
    gpus = (kind.gpu for kind in compat.kinds_for(None, pool))
    return [same[0] for same in grouped(gpus, lambda gpu: (gpu.name, gpu.driver, gpu.driver_cuda, gpu.glibc, gpu.arch))]


def _support(gpu: Gpu, framework: Framework) -> str:
    if not gpu.is_covered_by_catalog:
        return f"the catalog has no builds for {'AMD' if gpu.is_amd else gpu.arch}"
    last, final = compat.last_release(gpu, framework)
    if last is None:
        return "no known build"
    support = f"support for it ends with {last}" if final else f"the newest build for it is {last}"
    verdict = compat.judge(last, gpu)
    return f"{support}, which {verdict.reason}" if verdict.fails else support


def _legend(gpus: Sequence[Gpu], framework: Framework) -> Iterator[str]:
    for number, gpu in enumerate(gpus, 1):
        driver = gpu.driver or (f"for CUDA {gpu.driver_cuda}" if gpu.driver_cuda else "unknown")
        facts = f"capability {gpu.target or 'unknown'}, driver {driver}"
        yield f"{number:3}  {gpu.name} ({facts}): {_support(gpu, framework)}"


def _pinned(pool: Pool, framework: Framework) -> dict[Build, Environment]:
    return {build: env for env in pool.environments if (build := env.build_of(framework))}


def _table(
    shown: Sequence[Build], pinned: dict[Build, Environment], gpus: Sequence[Gpu], framework: Framework
) -> Iterator[str]:
    pins = {str(build): env for build, env in pinned.items()}
    builds = {str(build): build for build in shown}
    width = max(map(len, builds)) + 4
    yield f"  {'build':{width}}" + "".join(f"{number:<5}" for number in range(1, len(gpus) + 1)) + "why not"
    for name, build in builds.items():
        python, arch = (pins[name].python_version, pins[name].arch) if name in pins else (None, catalog.ARCH)
        verdicts = [compat.judge(build, gpu, python, arch) for gpu in gpus]
        doubts = grouped((pair for pair in enumerate(verdicts, 1) if pair[1].answer != "yes"), lambda p: p[1].reason)
        reasons = "; ".join(f"{','.join(str(n) for n, _ in same)}: {same[0][1].reason}" for same in doubts)
        answers = "".join(f"{_WORDS[verdict.answer]:5}" for verdict in verdicts)
        title = f"{name} ^" if build.default else name
        yield f"{'*' if name in pins else ' '} {title:{width}}{answers}{reasons}".rstrip()
    yield f"* pinned here   ^ what a plain `pip install {framework.name}==RELEASE` gives   ? not known"


def _caveats(builds: Sequence[Build], gpus: Sequence[Gpu]) -> Iterator[str]:
    hit = [(caveat, gpu) for build in builds for gpu in gpus for caveat in compat.caveats_for(build, gpu.capability)]
    for same in grouped(hit, lambda pair: pair[0]):
        yield f"Note for {listed(gpu for _, gpu in same)}: {same[0][0].text}."


def _survey(pool: Pool, framework: Framework, every_build: bool) -> Iterator[str]:
    if not (gpus := _columns(pool)):
        yield "No build can be recommended."
        if pool.cards:
            yield f"Every GPU of pool {pool.name} is excluded, or is in no partition that users may use."
        else:
            yield f"The inventory lists no GPUs in pool {pool.name}. `pooldocs sync --write` reads them from the pool."
        return
    pinned = _pinned(pool, framework)
    yield advice(pool, framework, next(iter(pinned.values()), None))
    yield from ("", f"The GPUs of pool {pool.name}:", *_legend(gpus, framework), "")
    if shown := [*(catalog.builds(framework) if every_build else ()), *pinned]:
        yield from _table(shown, pinned, gpus, framework)
    yield from _caveats(list(pinned), gpus)
    if not every_build:
        yield f"--all shows each of the {len(catalog.builds(framework))} builds in the catalog."


@click.command("wheels")
@pool_option
@click.option(
    "--inspect",
    "path",
    type=click.Path(path_type=Path),
    help="List the GPU code in a wheel, a library, an interpreter or its environment, a folder image or a .sif file.",
)
@click.option(
    "--format", "style", type=click.Choice(["text", "json"]), default="text", help="Output format of --inspect."
)
@click.option("--all", "every_build", is_flag=True, help="Show a row for each build in the catalog.")
@click.option(
    "--framework",
    type=click.Choice(list(_FRAMEWORKS), case_sensitive=False),
    help="The framework whose builds to show. Default: PyTorch, unless the pool pins only another one.",
)
def command(pool_name: str | None, path: Path | None, style: str, every_build: bool, framework: str | None) -> None:
    """Recommend a framework build for the pool's GPUs, or list the GPU code in a wheel, environment or image."""
    if style == "json" and path is None:
        raise click.UsageError("--format json works only with --inspect.")
    pool = None
    if path is None or pool_name or find_inventory(Path.cwd()).exists():
        pool = choose_pool(load_inventory(Path.cwd()), pool_name, lambda pool: pool.models)
    if path:
        inspection = Inspection(read_contents(installation_at(path)), _columns(pool) if pool else [])
        click.echo(json.dumps(inspection.as_json(), indent=2) if style == "json" else "\n".join(inspection.lines()))
    elif pool:
        usual = next((each for each in catalog.FRAMEWORKS if _pinned(pool, each)), catalog.TORCH)
        click.echo("\n".join(_survey(pool, _FRAMEWORKS[framework] if framework else usual, every_build)))
