"""The lines that a pool asks of every submit file, and how they join the file's own."""

import re

from pooldocs.pool.inventory import Environment, Pool
from pooldocs.schedulers.htcondor.ads import arch_name
from pooldocs.schedulers.htcondor.submit_file import assignment_in

_LISTS = ("getenv", "transferinputfiles")


def site_commands(pool: Pool) -> dict[str, str]:
    """Return the pool's job lines by command, without `requirements`. Of two for one command, the later counts."""
    lines = {assignment_in(line)[0] or line: line for line in pool.job_lines}
    return {name: line for name, line in lines.items() if name != "requirements"}


def site_requirements(pool: Pool) -> list[str]:
    return [f"({value})" for name, value in map(assignment_in, pool.job_lines) if name == "requirements"]


def lines_for(pool: Pool, arch: str | None) -> str:
    """Return the job lines of a job for these processors. They add to the file's own `requirements`."""
    lines, needs = list(site_commands(pool).values()), site_requirements(pool)
    if arch and pool.may_differ_from_login(arch):
        needs.append(f'Arch == "{arch_name(arch)}"')
    if needs:
        lines.append(f"requirements = ($(requirements:true)) && {' && '.join(needs)}")
    return "".join(f"{line}\n" for line in lines)


def job_lines(pool: Pool, env: Environment | None) -> str:
    return lines_for(pool, env.arch if env else None)


def _one_line(own: str, site_line: str) -> str:
    """Return the line that stands for two which set one command."""
    (name, ours), theirs = assignment_in(own), assignment_in(site_line)[1]
    if name.startswith("request") or ours == "vanilla" or (name == "getenv" and theirs.lower() == "true"):
        return site_line
    if name in _LISTS and theirs.lower() != "false":
        items = dict.fromkeys(re.split(r"\s*,\s*", f"{ours},{theirs}"))
        return f"{own.partition('=')[0]}= {', '.join(items)}"
    return own


def reconciled(text: str, pool: Pool) -> str:
    """Return a submit file in which no command is set both by a job line and by the file itself.

    The pool decides the size of a job, lists are joined, and the file decides what runs and where its files go."""
    lines = text.split("\n")
    if sum(bool(re.match(r"(?i)queue\b(?!\s*=)", line)) for line in lines) > 1:
        return text  # such a file may change a command on purpose between its jobs
    for name, site_line in site_commands(pool).items():
        setting = [number for number, line in enumerate(lines) if assignment_in(line)[0] == name]
        if len(setting) == 2 and site_line in (pair := [lines[number] for number in setting]):
            pair.remove(site_line)
            lines[setting[0]] = _one_line(pair[0], site_line)
            del lines[setting[1]]
    return "\n".join(lines)
