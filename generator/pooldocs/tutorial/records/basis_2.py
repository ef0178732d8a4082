"""Version 2 of the basis: digests of the whole test run and of each step that it took. It must never change.

Each digest is of named facts, so a new key of the inventory or a new argument of a step expires nothing. To count
one more fact, add a version.
"""

from collections.abc import Callable

from pooldocs.pool.inventory import Host, Pool
from pooldocs.tutorial import Save, Scope, Step, Trouble, Walk, action_of, is_taken
from pooldocs.tutorial.records import basis_1
from pooldocs.tutorial.records.basis_2_environments import code_of, entered_by, other_packages
from pooldocs.tutorial.records.format import Record, StepRecord
from pooldocs.tutorial.records.stated_facts import digest


def _taken(walk: Walk, scope: Scope | None) -> dict[int, Step]:
    return {index: step for index, step in enumerate(walk.steps) if scope and is_taken(step, scope)}


def step_basis(step: Step) -> str:
    """Return a digest of everything that decides how a step goes, and none of its prose."""
    action = action_of(step)
    assert action, "only what is taken has a basis"
    place = action.place
    facts: dict[str, object] = {"text": action.snippet.text, "provoked": isinstance(step, Trouble)}
    facts["on"] = place.hosts if place.role == "hosts" else place.role
    if isinstance(action, Save):
        facts["name"] = action.snippet.name
    else:
        facts |= {"expect": action.expect, "exit": action.exit, "stuck": action.stuck, "timeout": action.timeout}
        if action.typed:
            facts["typed"] = action.typed.text
        if action.job_fails:
            facts["job fails"] = True
    return digest(facts)


def _walk_basis(walk: Walk, record: Record) -> dict[str, str]:
    pool, cwltool = walk.pool, walk.pool.software.cwltool
    actions = list(filter(None, map(action_of, _taken(walk, record.scope).values())))
    texts = "\n".join(action.text for action in actions)
    basis = {
        "pool": f"{pool.name}, {pool.scheduler}",
        "login host": pool.login or "",
        "manager": pool.manager or pool.login or "",
        **basis_1.hardware(walk, record),
        "cwltool": cwltool.version if cwltool and (cwltool.path or "cwltool") in texts else "",
    }
    entered = entered_by(actions, pool)
    pins = [basis["pin"], *(basis_1.version_of(build) for env in entered for build in env.builds)]
    basis["pin"] = "; ".join(sorted(set(filter(None, pins))))
    basis["other packages"] = "; ".join(sorted({package for env in entered for package in other_packages(env)}))
    own_code = {code_of(build) for env in entered for build in (*env.own_builds, *env.extensions)}
    basis["installed code"] = "; ".join(sorted(own_code))
    if record.kind == "rehearsal":
        basis["set-up"] = "by the page" if walk.bare else "by the rehearsal"
    basis["sharing of home folders"] = "" if pool.shared_home else "none"
    return basis


def _host_digest(host: Host) -> str:
    cards = [[card.name, card.memory, card.capability, card.uuid, card.gres] for card in host.cards]
    facts = {"cpus": host.cpus, "memory": host.memory, "driver": host.driver, "partitions": host.partitions}
    return digest(facts | {"cards": cards, "sharing": [host.sharing.mode, host.sharing.shares] if cards else None})


def _changed_mentions(pool: Pool, step: StepRecord) -> set[str]:
    changed = set()
    for key, then in step.mentions.items():
        if key == "version":
            if pool.version != then:
                changed.add("scheduler's version")
        elif (host := pool.hosts.by_name.get(key.removeprefix("host "))) is None or _host_digest(host) != then:
            changed.add("hosts that it saw")
    return changed


def seal(record: Record) -> str:
    """Return a digest that shows a deleted, moved or altered step. It omits outputs, so that a secret can be cut."""
    steps = [[step.snippet, step.status, step.basis] for step in record.steps]
    facts = {"kind": record.kind, "scope": record.scope, "passed": record.passed, "steps": steps}
    return digest(facts | ({"ran with": record.ran_with} if record.ran_with else {}))


def _reached(walk: Walk, record: Record) -> list[Step]:
    """Return today's steps, up to the one at which the recorded run stopped."""
    steps = list(_taken(walk, record.scope).values())
    if record.steps and record.steps[-1].status == "failed":
        return steps[: len([step for step in record.steps if step.basis])]
    return steps


def have_steps_changed(walk: Walk, record: Record, basis_of: Callable[[Step], str] = step_basis) -> bool:
    return [step.basis for step in record.steps if step.basis] != list(map(basis_of, _reached(walk, record)))


def changes(walk: Walk, record: Record) -> list[str]:
    changed = ["steps"] if have_steps_changed(walk, record) else []
    basis = _walk_basis(walk, record)
    changed += (key for key, value in basis.items() if record.basis.get(key, "") != value)
    if record.kind == "rehearsal" and not changed:
        # A rehearsal's pool is made from the inventory. A live run stays a fact, and loses only those outputs.
        changed += sorted({cause for step in record.steps for cause in _changed_mentions(walk.pool, step)})
    return changed


def changed_snippets(walk: Walk, record: Record, basis_of: Callable[[Step], str]) -> list[str]:
    """Return the paths of the snippets whose steps are new, gone or different."""
    then = {step.basis: step.snippet or "" for step in record.steps if step.basis}
    now = {basis_of(step): action.snippet.path for step in _reached(walk, record) if (action := action_of(step))}
    differing = [path for basis, path in now.items() if basis not in then]
    kept = set(map(basis_of, _taken(walk, record.scope).values()))  # a new step may have pushed one past a failure
    return list(dict.fromkeys([*differing, *(path for basis, path in then.items() if basis not in kept)]))


def recorded_steps(walk: Walk, record: Record) -> dict[int, StepRecord]:
    """Return the recorded steps by their index in the walk."""
    return dict(zip(_taken(walk, record.scope), (step for step in record.steps if step.basis), strict=False))


def output_holds(walk: Walk, step: StepRecord) -> bool:
    return step.worker in ("", str(walk.worker)) and not _changed_mentions(walk.pool, step)


def contradiction(walk: Walk, record: Record) -> str:
    return "" if record.seal == seal(record) else "its steps or their outcome were changed after the run"
