"""The tables that `pooldocs fill` writes into a site's own pages."""

from collections.abc import Callable, Iterable, Sequence

from pooldocs.base.wording import listed
from pooldocs.languages import host_lists
from pooldocs.pool import catalog
from pooldocs.pool.inventory import Host, HostGroup, Model, Pool
from pooldocs.series.about.diagram import gpu_counts
from pooldocs.series.about.gpus import GpuOffer
from pooldocs.series.about.rules import Rules
from pooldocs.tutorial.fragments import Fragment, markup, separated

Row = dict[str, object]
"""The cells by their headings. A cell is a fragment of Markdown, any other value, or None if it is empty."""

_MAX_RANGES = 6


def _as_code(names: Iterable[str | None], separator: str = ", ") -> Fragment | None:
    distinct = list(dict.fromkeys(filter(None, names)))
    return separated(distinct, separator, "`{}`") if distinct else None


def _host_names(hosts: Sequence[Host]) -> Fragment | None:
    ranges = host_lists.ranges(host.short_name for host in hosts)
    if len(ranges) <= _MAX_RANGES:
        return _as_code(ranges)
    others = sum(len(host_lists.expand(each)) for each in ranges[_MAX_RANGES - 1 :])
    return markup("{} and {} more", _as_code(ranges[: _MAX_RANGES - 1]), f"{others:,}")


def _open_hosts(pool: Pool) -> list[HostGroup]:
    """Return the groups of alike hosts, without those that no ordinary user's job can reach."""
    return [hosts for hosts in pool.host_kinds if not hosts[0].partitions or pool.open_partitions(hosts[0])]


def _partitions(pool: Pool) -> Iterable[Row]:
    partitions = pool.usable_partitions
    for partition, rules in zip(partitions, Rules(pool).rows(partitions), strict=True):
        groups = [hosts for hosts in pool.host_kinds if partition.name in hosts[0].partitions]
        models = dict.fromkeys(gpu.name for hosts in groups for gpu in hosts[0].gpus)
        yield {
            "Partition": rules.name,
            "Nodes": f"{sum(map(len, groups)):,}" if groups else None,
            "GPUs": ", ".join(models) or None,
            "Time limit": rules.max_time,
            "Most GPUs for a job": rules.max_gpus,
            "QOS": rules.qos,
            "Other rules": rules.other,
        }


def _qos(pool: Pool) -> Iterable[Row]:
    rules = Rules(pool)
    for row in rules.rows(rules.usable_qos):
        yield {
            "QOS": row.name,
            "Time limit": row.max_time,
            "Most GPUs for a job": row.max_gpus,
            "Other rules": row.other,
        }


def _per_node(model: Model, hosts: Iterable[Host]) -> str:
    return listed(sorted({sum(gpu.name == model.name for gpu in host.gpus) for host in hosts}), "or")


def _gpus(pool: Pool) -> Iterable[Row]:
    for model, offer in zip(pool.models, GpuOffer(pool).models, strict=True):
        hosts = [pool.hosts[name] for name in model.hosts]
        yield {
            "GPU model": model.name,
            "GPU memory": offer.memory if model.memory else None,
            "Compute capability": offer.capability if model.target else None,
            "GPUs": f"{model.count:,}",
            "Per node": _per_node(model, hosts),
            "Jobs at once": offer.jobs_at_once,
            "Memory for each job": offer.advertised_memory,
            "Type to request": _as_code(kind.gpu.gres for kind in model.kinds),
            "Partitions": _as_code(name for host in hosts for name in pool.open_partitions(host)),
        }


def _nodes(pool: Pool) -> Iterable[Row]:
    groups = _open_hosts(pool)
    has_other_processors = any(hosts[0].arch != catalog.ARCH for hosts in groups)
    for hosts in groups:
        host = hosts[0]
        yield {
            "Nodes": _host_names(hosts),
            "Count": f"{len(hosts):,}",
            "Processors": host.arch if has_other_processors else None,
            "CPUs per node": host.cpus,
            "RAM per node": hosts.memory,
            "GPUs per node": ", ".join(text for text, is_excluded in gpu_counts(host) if not is_excluded) or None,
            "Partitions": _as_code(pool.open_partitions(host)),
            "Features": _as_code(host.features),
        }


def _storage(pool: Pool) -> Iterable[Row]:
    for name, area in pool.storage.items():
        yield {
            "Storage": name,
            "Path": _as_code([area.path]),
            "Quota": area.quota,
            "Backed up": {True: "yes", False: "no", None: None}[area.backup],
            "Files are deleted": area.when_deleted,
        }


def module_rows(pool: Pool, name: str) -> Iterable[Row]:
    """Yield each version of a module, the newest first."""
    for module in reversed(pool.modules.versions(name) if pool.modules else []):
        choices = [] if () in module.after else [" ".join(chain) for chain in module.after]
        yield {
            "Module": markup("`{}` (the default)" if module.is_default else "`{}`", module.name),
            "Load first": _as_code(choices, " or "),
        }


TABLES: dict[str, Callable[[Pool], Iterable[Row]]] = {
    "partitions": _partitions,
    "gpus": _gpus,
    "nodes": _nodes,
    "qos": _qos,
    "storage": _storage,
}
