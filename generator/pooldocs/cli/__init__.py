"""The `pooldocs` command. Each subcommand is the `command` of the module of its name."""

import importlib
from pathlib import Path
from typing import Any

import click

from pooldocs.base.findings import BadInput, NoAnswer
from pooldocs.base.memory import collect_garbage_rarely


class _Commands(click.Group):
    """Imports only the subcommand that runs, so that `check` starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return importlib.import_module(f"{__name__}.{name}").command if name in self.list_commands(ctx) else None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] == "init":  # many tools have this command, so people try it
            ctx.fail("There is no command `init`. To start a site, run `pooldocs new DIR`.")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        collect_garbage_rarely()
        try:
            return super().invoke(ctx)
        except (BadInput, NoAnswer) as problem:
            click.echo(str(problem), err=True)
            ctx.exit(1 if isinstance(problem, BadInput) else 3)
        except MemoryError:
            click.echo("pooldocs ran out of memory. 10,000 hosts need about 200 MiB: check `ulimit -v`.", err=True)
            ctx.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pooldocs")
def main() -> None:
    """Publish a lab's GPU tutorials from an inventory of its pool, and run them.

    Each command works on the site in the current folder. The exit status is 0 for success, 1 for errors, drift or a
    failed test, 2 for a wrong command line, and 3 if the pool or the sandbox did not answer.
    """
