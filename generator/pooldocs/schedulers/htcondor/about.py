"""`about.submit`: the lines of a submit file that depend on the size and the processors of the workers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pooldocs.languages.values import Written
from pooldocs.pool.inventory import Environment, Host, Model, Pool
from pooldocs.schedulers.htcondor.gpu_constraints import fitted_job
from pooldocs.schedulers.htcondor.site_lines import lines_for
from pooldocs.schedulers.htcondor.sizing import FittedSize, fitted
from pooldocs.schedulers.protocol import NoRoom
from pooldocs.schedulers.requests import Requests, demand_of, size_of

_MATLAB: dict[str, Any] = {"cpus": 1, "ram": ["1G", "2G"]}


@dataclass(frozen=True)
class Submit:
    """`size` has the arguments `cpus` and `ram` of `request_lines`. Where no worker has room, NoRoom is raised."""

    pool: Pool
    _model: Model | None  # each call names its own
    env: Environment | None
    _requests: Requests

    def _fitted(self, workers: Sequence[Host], size: dict[str, Any], gpus: int = 0) -> FittedSize:
        """Fit a job to these workers. An inventory without hosts is taken to have one of unknown size."""
        candidates = tuple(workers) if self.pool.hosts else (Host(""),)
        return self._requests.cache.call(fitted, self.pool, candidates, size_of(**size), gpus)

    def _workers_with(self, arch: str) -> list[Host]:
        return [host for alike in self.pool.identical_hosts if alike[0].arch == arch for host in alike]

    def size(self, model: Model | None = None, **size: Any) -> Written:
        """Return `request_cpus` and `request_memory` for a job that has a GPU, if the pool has any."""
        if not self.pool.models:
            return self.size_without_gpu(**size)
        job = self._requests.cache.call(fitted_job, self.pool, self.env, model, demand_of(**size))
        return Written(job.lines, "submit")

    def size_without_gpu(self, **size: Any) -> Written:
        workers = self._workers_with(self.env.arch if self.env else self.pool.arch)
        return Written(self._fitted(workers, size).lines, "submit")

    def size_on(self, worker: Host | None, gpus: int = 0, **size: Any) -> Written:
        """Return `request_cpus` and `request_memory` for a job that names its worker."""
        return Written(self._fitted([worker] if worker else [], size, gpus).lines, "submit")

    def job_lines_on(self, worker: Host | None) -> Written:
        """Return the pool's job lines for that worker's processors, or else for the access point's."""
        return Written(lines_for(self.pool, worker.arch if worker else None).rstrip("\n"), "submit")

    @cached_property
    def matlab_workers(self) -> tuple[Host, ...]:
        """Return the workers without GPUs that can run a program which was compiled on the access point."""
        with suppress(NoRoom):
            return self._fitted([host for host in self.pool.cpu_hosts if host.arch == self.pool.arch], _MATLAB).workers
        return ()

    @property
    def matlab_size(self) -> Written:
        return Written(self._fitted(self.matlab_workers or self._workers_with(self.pool.arch), _MATLAB).lines, "submit")


PARTS = {"submit": Submit}
