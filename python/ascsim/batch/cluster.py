"""Runs cases as tasks of a Ray cluster, which places them, and repeats those of a node that is lost."""

import logging
import os
import re
import socket
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from ..errors import Error, UsageError
from .local import Keeper, KeeperLost, living
from .manifest import Case
from .records import Record, Verdict

RETRIES = 3
PATIENCE = 10  # seconds to reach the cluster

_keeper: Keeper | None = None  # of this worker process


def judge_on_node(case: Case, folder: Path) -> Record:
    global _keeper
    _keeper = living(_keeper)
    return _keeper.judge(case, folder)


class RayPool:
    """Joins a cluster, and never starts one."""

    def __init__(self, address: str, jobs: int | None) -> None:
        endpoint = _endpoint(address)
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        try:
            import ray
        except ImportError:
            raise UsageError("a batch on Ray needs that package: pip install 'ascsim[ray]'") from None
        self._ray: Any = ray
        self._jobs = jobs
        self._joined = not ray.is_initialized()
        if self._joined:
            try:
                if endpoint:  # Ray would try a wrong address for many minutes
                    socket.create_connection(endpoint, PATIENCE).close()
                ray.init(address, include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
            except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
                raise UsageError(f"cannot join the Ray cluster at {address}: {error}") from None
        elif address != "auto":
            raise UsageError(f'this process has already joined a Ray cluster; give "auto" for it, and not {address}')
        self._task = self._ray.remote(num_cpus=1, max_retries=RETRIES, retry_exceptions=[KeeperLost])(judge_on_node)
        self._running: dict[Future[Record], Any] = {}
        self._cpus = int(self._ray.cluster_resources().get("CPU", 0))

    @property
    def window(self) -> int:
        """How many cases to submit ahead: enough that the cluster is busy, and that an autoscaler sees demand."""
        return self._jobs or max(16, 2 * self._cpus)

    def submit(self, case: Case, folder: Path) -> Future[Record]:
        task = self._task.remote(case, folder)
        future: Future[Record] = task.future()
        self._running[future] = task
        return future

    def result(self, future: Future[Record]) -> Record:
        errors = self._ray.exceptions
        del self._running[future]
        try:
            return future.result()
        except (KeeperLost, errors.WorkerCrashedError, errors.NodeDiedError, errors.OutOfMemoryError) as error:
            return Record(Verdict.NOT_JUDGED, f"Ray lost the case each time that it ran: {error}")
        except errors.RayError as error:
            raise Error(f"Ray cannot run the cases; each node needs this ascsim on Python's path\n{error}") from None

    def close(self) -> None:
        if self._joined:
            self._ray.shutdown()
        else:
            for task in self._running.values():
                self._ray.cancel(task, force=True)


def _endpoint(address: str) -> tuple[str, int] | None:
    """Refuses "local" and the empty address too, for which Ray would start a cluster."""
    if found := re.fullmatch(r"\[?([^/\[\]]+)]?:(\d{1,5})", address):
        return found[1], int(found[2])
    if address != "auto":
        raise UsageError(f"Ray's address is '{address}', and an address is HOST:PORT, or auto")
    return None
