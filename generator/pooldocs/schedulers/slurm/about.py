"""`about.slurm` and `about.batch`: what the tutorials say about a Slurm request."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from pooldocs.base.findings import Mistake
from pooldocs.base.wording import as_sentence, counted, listed
from pooldocs.languages.markdown import as_code, as_message, as_table, as_text
from pooldocs.languages.values import Written
from pooldocs.pool import compat
from pooldocs.pool.inventory import Environment, Host, Limit, Model, Pool
from pooldocs.pool.inventory.limit_wording import described
from pooldocs.pool.inventory.values import UNLIMITED
from pooldocs.schedulers.protocol import NoRoom
from pooldocs.schedulers.requests import Requests, demand_of, fencing, size_of
from pooldocs.schedulers.slurm.gpu_constraints import Fence, best_fence, cpu_fence, directives
from pooldocs.schedulers.slurm.limit_checks import limits_of
from pooldocs.schedulers.slurm.request import GPU_OPTIONS, MEMORY_OPTIONS
from pooldocs.schedulers.slurm.routes import Route

_GPU_CHECK: dict[str, Any] = {"ram": ["1G", "2G"], "time": [2, 5]}


def _message(text: str) -> Written:
    return Written(as_message(text), "markdown")


class BatchJob:
    """One job's request."""

    def __init__(self, fence: Fence) -> None:
        self.fence = fence

    @property
    def lines(self) -> Written:
        return Written(directives(self.fence.options(in_script=True)).rstrip(), "shell")

    @property
    def options(self) -> Written:
        return Written(" ".join(self.fence.options()), "shell")

    @property
    def partition(self) -> str:
        return ",".join(self.fence.partitions)

    @property
    def excludes_nodes(self) -> bool:
        return bool(self.fence.exclude)

    @property
    def takes_gpu(self) -> bool:
        return bool(self.fence.demand.cards)

    @property
    def cpus(self) -> int:
        return self.fence.jobs[0].needs.request.cpus_per_task

    @property
    def most_tasks(self) -> int:
        """Return the most tasks, up to 1,000, that an array of this job can have if it counts from 1."""
        route = self.fence.routes[0]
        return min(1000, route.limits.get(Limit("max_jobs"), 1000), (route.pool.max_array_size or 1001) - 1)

    @property
    def cpu_nodes(self) -> list[Host]:
        """Return the nodes without a GPU on which the job can run."""
        return [host for alike in self.fence.nodes for host in alike if not host.cards]


@dataclass(frozen=True)
class Batch:
    """Batch jobs with one CPU. `size` has the arguments `ram`, `time`, `jobs` and `name` of `request_lines`."""

    pool: Pool
    model: Model | None
    env: Environment | None
    _requests: Requests

    def without_gpu(self, **size: Any) -> BatchJob:
        return BatchJob(self._requests.cache.call(cpu_fence, self.pool, self.env, size_of(cpus=1, **size)))

    def job(self, **size: Any) -> BatchJob:
        """Return a job that has the page's GPU, if the page has one."""
        if not self.model:
            return self.without_gpu(**size)
        return BatchJob(_fence_for(self._requests, self.env, self.model, cpus=1, **size))

    @cached_property
    def sweep(self) -> BatchJob:
        return self.job(name="sweep", ram=["1500M", "3G"], time=[3, 10], jobs=3)

    @cached_property
    def matlab(self) -> BatchJob:
        """The job that runs a MATLAB program. That is compiled on the login host, so the environment is ignored."""
        return replace(self, env=None).without_gpu(name="matlab", ram=["1G", "2G"], time=[3, 10])

    @property
    def lines(self) -> Written:
        """Return the lines for a script that states its own memory and time."""
        return self.job().lines

    @property
    def cpu_lines(self) -> Written:
        """Return the lines for a script that needs no GPU, and that states its own memory and time."""
        return self.without_gpu().lines


class RequestRow(NamedTuple):
    name: str
    capability: object
    memory: object
    environments: str
    options: Written


class SlurmRequest:
    """The request of the tutorial's first job, which checks the GPU."""

    def __init__(self, pool: Pool, model: Model | None, env: Environment | None, requests: Requests) -> None:
        if not (model and env):
            fix = "Put `per_model: true` in its front matter, and add `environment` to its `needs`."
            raise Mistake(f"This page has no {'environment' if model else 'GPU model'}.", fix)
        self.pool, self.model, self.env, self._requests = pool, model, env, requests

    @cached_property
    def _fence(self) -> Fence:
        return _fence_for(self._requests, self.env, self.model, **_GPU_CHECK)

    @property
    def size(self) -> dict[str, Any]:
        """Return the arguments of `request_lines` for this job."""
        return _GPU_CHECK

    @property
    def why_no_srun(self) -> Written | None:
        """Return why the cluster gives this GPU to no interactive job, or None if it does."""
        try:
            self._requests.fence(self.env, self.model, interactive=True, **_GPU_CHECK)
        except NoRoom as problem:
            return _message(str(problem))
        return None

    @property
    def names_partition(self) -> bool:
        return "partition" in self.options

    @cached_property
    def options(self) -> list[str]:
        """Return the long names of the request's options."""
        return [option.removeprefix("--").partition("=")[0] for option in self._fence.options()]

    @property
    def gpu_option(self) -> str:
        return next(f"--{name}" for name in self.options if name in GPU_OPTIONS)

    @property
    def memory_option(self) -> str | None:
        return next((f"--{name}" for name in self.options if name in MEMORY_OPTIONS), None)

    @property
    def for_more_memory(self) -> str:
        """Return the option to raise for more RAM. Where a site refuses them all, the RAM follows the CPUs."""
        allowed = (f"--{name}" for name in MEMORY_OPTIONS if name not in self.pool.refused_options)
        return self.memory_option or next(allowed, "--cpus-per-task")

    @property
    def only_open(self) -> str:
        """Return the open partitions for `sinfo --partition`, or "" if all partitions are open."""
        names = [partition.name for partition in self.pool.usable_partitions]
        return ",".join(names) if len(names) < len(self.pool.partitions) else ""

    @property
    def limits(self) -> Written | None:
        sentences = " ".join(filter(None, (_limits_in_words(each, self.requested_type) for each in self._fence.routes)))
        return _message(sentences) if sentences else None

    @property
    def excludes_nodes(self) -> bool:
        return bool(self._fence.exclude)

    @property
    def requested_type(self) -> str | None:
        return self._fence.gres_type

    @property
    def listed_gres(self) -> str:
        """Return how the GPU's entry begins in the `GRES` column of `sinfo`."""
        gres_type = compat.kinds_for(self.env, self.model)[0].gpu.gres
        return f"gpu:{gres_type}:" if gres_type else "gpu:"

    @property
    def models(self) -> list[RequestRow]:
        return [self._row(model) for model in self.pool.models]

    @property
    def environments_table(self) -> Written:
        environments = [env for env in self.pool.environments if env.judged]
        titles = (as_text(f"{env.name}: {listed(build.title for build in env.judged)}") for env in environments)
        rows = ([as_text(model.name), *(_cell(env, model) for env in environments)] for model in self.pool.models)
        return Written(as_table([["GPU model", *titles], *rows]), "markdown")

    def _row(self, model: Model) -> RequestRow:
        fitting = compat.environments_for(self.pool, model)
        env = self.env if self.env in fitting else next(iter(fitting), None)
        try:
            fence = _fence_for(self._requests, env, model, **_GPU_CHECK)
            options = Written(as_code(" ".join(fence.options(sized=False))), "markdown")
        except NoRoom as problem:
            options = _message(f"No job fits: {problem}")
        environments = listed(fitting, "or") or "none"
        return RequestRow(model.name, model.target or "unknown", model.memory or "unknown", environments, options)


def _fence_for(requests: Requests, env: Environment | None, model: Model, **size: Any) -> Fence:
    with fencing(requests.pool):
        return requests.cache.call(best_fence, requests.pool, env, model, demand_of(**size))


def _limits_in_words(route: Route, gres_type: str | None) -> str:
    limits = {limit: value for limit, value in route.limits.items() if limit.counts(gres_type)}
    jobs = limits.pop(Limit("max_jobs"), UNLIMITED)
    most, least = described(limits), described(limits, minimums=True)
    rules = [f"may ask for at most {most}"] * bool(most) + [f"must ask for at least {least}"] * bool(least)
    places = [f"in partition `{route.partition}`"] if route.partition else []
    if route.limits != limits_of(route.partition):
        places.append(f"with the QOS `{route.qos}`")
    queued = f" You may have {counted(jobs, 'job')} in the queue." if jobs < UNLIMITED else ""
    return f"{as_sentence(' and '.join(places))}, a job {', and '.join(rules)}.{queued}" if rules else ""


def _cell(env: Environment, model: Model) -> str:
    usable = compat.kinds_for(env, model)
    verdict = compat.fit(env, (usable or model.kinds)[0].gpu)
    if verdict.fails:
        return f"**no**: {as_text(verdict.sentence if verdict.build in env.extensions else verdict.reason)}"
    if verdict.answer != "yes":
        return "not known"
    return "runs" if len(usable) == len(model.kinds) else "runs on some nodes"


PARTS = {"slurm": SlurmRequest, "batch": Batch}
