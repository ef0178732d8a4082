"""Turns the demands of a site's submit filter, which only dry runs show, into keys of the inventory."""

import shlex
from collections.abc import Callable, Iterator, Sequence

from pooldocs.base.wording import counted, listed
from pooldocs.languages.yaml.tree import Plain
from pooldocs.languages.yaml.writing import OnOneLine, flow
from pooldocs.pool.inventory import Partition, Pool
from pooldocs.pool.inventory.rules_schema import ALL_TYPES, LimitsEntry
from pooldocs.schedulers.probing import HiddenRule, HiddenRules
from pooldocs.schedulers.seen_rules import FROM_DRY_RUNS
from pooldocs.schedulers.slurm.dry_run import as_arguments
from pooldocs.schedulers.slurm.filter_choices import FilterChoices, has_filter
from pooldocs.schedulers.slurm.filter_demands import FilterDemands, demands_in
from pooldocs.schedulers.slurm.filter_trials import NoMoreTrials, Trials
from pooldocs.schedulers.slurm.gpu_constraints import options_for_host
from pooldocs.schedulers.slurm.live_cluster import value_in
from pooldocs.schedulers.slurm.nodes import needs_account, offered
from pooldocs.schedulers.slurm.routes import open_routes
from pooldocs.schedulers.slurm.sizing import FILLED_IN

_WHICH_KEY = (
    "An option that every job needs goes into `job_lines` with its value, or into `required_options`."
    " One that the site forbids goes into `refused_options`."
)


def _quoting(text: str, message: str) -> str:
    return f'{text}, since the cluster says "{message}"'


def _required(
    owner: Pool | Partition, path: tuple[str, ...], required: dict[str, tuple[str, str]]
) -> Iterator[HiddenRule]:
    """Yield the keys for required options. If the pages cannot choose a value, the accepted one is stored."""
    lines = {name: shlex.join(as_arguments({name: value})) for name, (value, _) in required.items()}
    for key, new in (
        ("required_options", {name: f"--{name}" for name in required if name in FILLED_IN}),
        ("job_lines", {name: line for name, line in lines.items() if name not in FILLED_IN}),
    ):
        old = [f"--{name}" for name in owner.required_options] if key == "required_options" else owner.job_lines
        if new := {name: item for name, item in new.items() if item not in old}:
            text = _quoting(f"{key} {' '.join(new.values())}", listed(required[name][1] for name in new))
            yield HiddenRule((*path, key), [*old, *new.values()], text)


def _preferred_partitions(pool: Pool) -> set[str | None]:
    """Return the partitions to which the pages send jobs."""
    ways = [(kind[0], gpu.gres, 1) for kind in pool.host_kinds for gpu in offered(kind[0])]
    ways += ((kind[0], None, 0) for kind in pool.host_kinds if not kind[0].cards)
    return {value_in(options_for_host(pool, *way) or (), "partition") for way in set(ways)}


def _pool_rules(
    pool: Pool, found: Sequence[FilterDemands], everywhere: dict[str, tuple[str, str]]
) -> Iterator[HiddenRule]:
    """Yield the keys that exist only for the whole pool. One partition that the pages use is enough to set them."""
    preferred = _preferred_partitions(pool)
    used = [each for each in found if each.partition in preferred] or found
    yield from _required(pool, (), {name: why for name, why in everywhere.items() if name != "account"})
    if not needs_account(pool) and (why := next(filter(None, (each.required.get("account") for each in used)), None)):
        yield HiddenRule(("account",), "required", _quoting("account required", why[1]))
    if message := next(filter(None, (each.needs_gpu_type for each in used)), None):
        yield HiddenRule(("gpu_type",), "required", _quoting("gpu_type required", message))
    needed = {name for each in found for name in each.required} | set(pool.required_options)
    refused = {name: message for each in reversed(used) for name, message in each.refused.items() if name not in needed}
    if refused := {name: message for name, message in refused.items() if name not in pool.refused_options}:
        text = _quoting(f"refused_options {' '.join(f'--{name}' for name in refused)}", listed(refused.values()))
        reasons = {
            f"--{name}": reason or "The site refuses it" for name, reason in (pool.refused_options | refused).items()
        }
        yield HiddenRule(("refused_options",), reasons, text)


def _partition_rules(partition: Partition, demands: FilterDemands, settled: set[str]) -> Iterator[HiddenRule]:
    path = ("partitions", partition.name)
    yield from _required(partition, path, {name: why for name, why in demands.required.items() if name not in settled})
    limits = partition.limits | {limit: amount for limit, (amount, _) in demands.limits.items()}
    for key in dict.fromkeys(limit.key for limit in demands.limits):
        unit = " MiB" if "memory" in key else ""
        amounts = {
            limit.gpu_type or ALL_TYPES: Plain(f"{amount:d}{unit}")
            for limit, amount in limits.items()
            if limit.key == key
        }
        value = amounts[ALL_TYPES] if list(amounts) == [ALL_TYPES] else OnOneLine(amounts)
        messages = listed(message for limit, (_, message) in demands.limits.items() if limit.key == key)
        yield HiddenRule((*path, key), value, _quoting(f"{key} {flow(value)}", messages))
    if demands.only and demands.only[0] != partition.only:
        kind, message = demands.only
        yield HiddenRule((*path, "only"), kind, _quoting(f"takes only {kind} jobs", message))
    if demands.objection:
        yield HiddenRule((*path, "members"), Plain("false"), _quoting("is not for ordinary users", demands.objection))


def _without_lines(pool: Pool, needless: set[str], earlier: Sequence[HiddenRule]) -> Iterator[HiddenRule]:
    """Take these job lines from each partition and QOS. Other users would not have the accounts that they name."""
    added = {rule.path: rule.value for rule in earlier if isinstance(rule.value, list)}
    for key, owners in (("partitions", pool.partitions), ("qos", pool.qos)):
        for owner in (owner for owner in owners if needless.intersection(owner.job_lines)):
            lines = added.get(path := (key, owner.name, "job_lines"), owner.job_lines)
            yield HiddenRule(path, [line for line in lines if line not in needless] or None, "")


def _choices(
    pool: Pool, found: Sequence[FilterDemands], earlier: Sequence[HiddenRule], say: Callable[[str], None]
) -> Iterator[HiddenRule]:
    if not has_filter():
        return
    if len(pool.qos) > 1 or any("account" in each.accepted for each in found):
        say("  To see which QOS and account a job gets, it submits up to four held jobs in each, and cancels them.")
    all_choices = [FilterChoices(pool, pool.partitions[each.partition], each.accepted) for each in found]
    needless = {f"--account={name}" for each in all_choices if (name := each.needless_account())}
    removals = list(_without_lines(pool, needless, earlier))
    chosen = {"partition": any(each.is_chosen() for each in all_choices), "account": bool(removals)}
    if new := [name for name, is_chosen in chosen.items() if is_chosen and name not in pool.filter_chooses]:
        text = f"the submit filter chooses a job's {listed(new)}"
        yield HiddenRule(("filter_chooses",), [*pool.filter_chooses, *new], text)
    yield from removals
    for choices in all_choices:
        yield from choices.rules()


def _sources(pool: Pool, rules: Sequence[HiddenRule]) -> Iterator[HiddenRule]:
    """Mark each partition that now has a key which a later sync would otherwise take from a listing again."""
    listed_keys = ("members", "default_qos", *LimitsEntry.KEYS)
    for name in dict.fromkeys(
        rule.path[1] for rule in rules if rule.path[0] == "partitions" and rule.path[2] in listed_keys
    ):
        if FROM_DRY_RUNS not in (sources := pool.partitions[name].read_from):
            yield HiddenRule(("partitions", name, "read_from"), [*sources, FROM_DRY_RUNS], "")


def _demands(pool: Pool, names: Sequence[str], trials: Trials) -> Iterator[FilterDemands]:
    earlier: dict[str, str] = {}
    for name in names:
        if demands := demands_in(pool, name, trials, earlier):
            earlier |= {option: value for option, (value, _) in demands.required.items()}
            yield demands


def hidden_rules(pool: Pool, say: Callable[[str], None]) -> HiddenRules:
    names = list(dict.fromkeys(route.partition.name for route in open_routes(pool) if route.partition))
    if not names:
        return HiddenRules()
    say(f"The probe asks `sbatch --test-only` what jobs need in partition {listed(names)}. A dry run submits nothing.")
    result, trials, found = HiddenRules(), Trials(), list[FilterDemands]()
    try:
        for demands in _demands(pool, names, trials):
            found.append(demands)
    except NoMoreTrials as problem:
        left = [name for name in names if name not in (each.partition for each in found)]
        result.notes.append(f"The submit filter's rules for partition {listed(left)} were not learned: {problem}.")
    say(f"  It took {counted(trials.count, 'dry run')}.")
    accepting = [each for each in found if not each.objection]
    for each in (each for each in found if each.objection):
        closed = " It gets `members: false`. Remove that once the inventory has the rule." if accepting else ""
        text = _quoting(f"Partition {each.partition} accepted none of the probe's requests", each.objection)
        result.notes.append(f"{text}.{closed}\n  {_WHICH_KEY}")
    # Nothing else is known about a partition that takes only interactive jobs.
    accepting = [each for each in accepting if not (each.only and each.only[0] == "interactive")]
    if accepting:  # otherwise the cause may be a passing one, or concern only this user
        everywhere = {
            name: why
            for demands in accepting
            for name, why in demands.required.items()
            if name == "partition" or all(each.required.get(name, ("", ""))[1] for each in accepting)
            if name in FILLED_IN or all(each.required[name][0] == why[0] for each in accepting)
        }
        result.rules += _pool_rules(pool, accepting, everywhere)
        for each in found:
            settled = {*everywhere, *pool.required_options, "account"}
            result.rules += _partition_rules(pool.partitions[each.partition], each, settled)
        result.rules += list(_choices(pool, accepting, result.rules, say))
        result.rules += list(_sources(pool, result.rules))
    return result
