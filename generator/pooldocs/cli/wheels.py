"""`pooldocs wheels`"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from pooldocs import catalog, compat
from pooldocs.base.grouping import grouped
from pooldocs.base.wording import listed
from pooldocs.catalog import Build, Framework
from pooldocs.checks import advice
from pooldocs.cli._options import choose_pool, pool_option
from pooldocs.compat.installed import inspect
from pooldocs.inventory import Environment, Gpu, Pool, find_inventory, load_inventory

_WORDS = {"yes": "yes", "no": "no", "unknown": "?"}
_FRAMEWORKS = {framework.name: framework for framework in catalog.FRAMEWORKS}


def _columns(pool: Pool) -> list[Gpu]:
    """One card for each model, and another where its driver or C library differs."""
    gpus = (kind.gpu for kind in compat.kinds_for(None, pool))
    return [same[0] for same in grouped(gpus, lambda gpu: (gpu.name, gpu.driver, gpu.glibc))]


def _future(gpu: Gpu, framework: Framework) -> str:
    last, final = compat.last_release(gpu, framework)
    if last is None:
        return "no known build"
    return f"its last release is {last}" if final else f"still supported by {last}"


def _legend(gpus: Sequence[Gpu], framework: Framework) -> Iterator[str]:
    for number, gpu in enumerate(gpus, 1):
        facts = f"capability {gpu.capability or 'unknown'}, driver {gpu.driver or 'unknown'}"
        yield f"{number:3}  {gpu.name} ({facts}): {_future(gpu, framework)}"


def _pinned(pool: Pool, framework: Framework) -> dict[Build, Environment]:
    return {build: env for env in pool.environments if (build := env.build_of(framework))}


def _table(pool: Pool, gpus: Sequence[Gpu], framework: Framework) -> Iterator[str]:
    pinned = _pinned(pool, framework)
    pins = {str(build): env for build, env in pinned.items()}
    builds = {str(build): build for build in (*catalog.builds(framework), *pinned)}
    width = max(map(len, builds)) + 4
    yield f"  {'build':{width}}" + "".join(f"{number:<5}" for number in range(1, len(gpus) + 1)) + "why not"
    for name, build in builds.items():
        verdicts = [compat.judge(build, gpu, pins[name].python_version if name in pins else None) for gpu in gpus]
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


def _survey(pool: Pool, framework: Framework) -> Iterator[str]:
    if not (gpus := _columns(pool)):
        yield f"Pool {pool.name} has no GPUs, so any build will do. `pooldocs sync --write` reads them from the pool."
        return
    pinned = _pinned(pool, framework)
    yield from (*_table(pool, gpus, framework), "", f"The cards of pool {pool.name}:", *_legend(gpus, framework), "")
    yield from _caveats(list(pinned), gpus)
    yield advice(pool, framework, next(iter(pinned.values()), None))


def _inspect(path: Path, pool: Pool | None) -> None:
    """Prints keys that can be pasted into an environment, and the verdicts as comments."""
    installed = inspect(path)
    build = installed.build
    facts = {"torch": build, "cuda": build.cuda, "architectures": build.architectures}
    for key, value in (facts | {"python_version": installed.python_version}).items():
        click.echo(f"{key}: {value}" if value else f"# {key}: {'none' if build.cpu_only else 'not found'}")
    for gpu in _columns(pool) if pool else ():
        verdict = compat.judge(build, gpu, installed.python_version)
        click.echo(f"# {gpu.name} on {gpu.host}: {verdict.answer}, it {verdict.reason}")


@click.command("wheels")
@pool_option
@click.option("--inspect", "path", type=click.Path(path_type=Path), help="A wheel, an interpreter or its environment.")
@click.option(
    "--framework",
    type=click.Choice(list(_FRAMEWORKS), case_sensitive=False),
    help="Whose builds to show. Default: PyTorch's, unless the pool pins only another.",
)
def command(pool_name: str | None, path: Path | None, framework: str | None) -> None:
    """Show which builds fit the pool, or what a PyTorch wheel or environment really holds."""
    pool = None
    if path is None or pool_name or find_inventory(Path.cwd()).exists():
        pool = choose_pool(load_inventory(Path.cwd()), pool_name, lambda pool: pool.models)
    if path:
        _inspect(path, pool)
    elif pool:
        usual = next((each for each in catalog.FRAMEWORKS if _pinned(pool, each)), catalog.TORCH)
        click.echo("\n".join(_survey(pool, _FRAMEWORKS[framework] if framework else usual)))
