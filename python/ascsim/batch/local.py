"""Runs cases on this machine, through keepers."""

import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from .manifest import Case
from .messages import receive, send
from .records import Record, Verdict

# A keeper leaves the batch's process group at once, so that it outlives a signal to that.
START = "import os, sys; os.setpgid(0, 0); sys.path[:] = sys.argv[1:]; from ascsim.batch.keeper import serve; serve()"
ONE_THREAD = {"OMP_NUM_THREADS": "1"}  # for references, since the cases already fill the CPUs


class KeeperLost(Exception):
    """Something outside the batch has killed a keeper."""


class Keeper:
    """The batch's end of a keeper, which ends when this does."""

    def __init__(self) -> None:
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(None)
        environment = {name: value for name, value in os.environ.items() if name != "ASCSIM_OPTIONS"}
        with theirs:
            theirs.settimeout(None)
            self._process = subprocess.Popen(
                [sys.executable, "-B", "-u", "-c", START, *map(os.path.abspath, sys.path)],
                stdin=theirs.fileno(),
                env=ONE_THREAD | environment,
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def judge(self, case: Case, folder: Path) -> Record:
        try:
            send(self._socket, (case, folder))
            record: Record = receive(self._socket)
        except (EOFError, OSError):
            raise KeeperLost(f"the process that watched the case ended with status {self._process.wait()}") from None
        return record

    def close(self) -> None:
        """Also ends a case that another thread is waiting for."""
        self._socket.shutdown(socket.SHUT_RDWR)
        self._process.wait()
        self._socket.close()


class LocalPool:
    def __init__(self, jobs: int | None) -> None:
        jobs = jobs or len(os.sched_getaffinity(0))
        self.window = 2 * jobs  # how many cases to submit ahead
        self._threads = ThreadPoolExecutor(jobs)
        self._keepers: dict[int, Keeper] = {}
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, case: Case, folder: Path) -> Future[Record]:
        return self._threads.submit(self._judge, case, folder)

    def result(self, future: Future[Record]) -> Record:
        try:
            return future.result()
        except KeeperLost as error:
            return Record(Verdict.NOT_JUDGED, str(error))

    def _judge(self, case: Case, folder: Path) -> Record:
        with self._lock:
            if self._closed:
                raise KeeperLost
            keeper = self._keepers[threading.get_ident()] = living(self._keepers.get(threading.get_ident()))
        return keeper.judge(case, folder)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for keeper in self._keepers.values():
            keeper.close()
        self._threads.shutdown()


def living(keeper: Keeper | None) -> Keeper:
    """This keeper, or a new one in its place."""
    if keeper is not None and keeper.alive:
        return keeper
    if keeper is not None:
        keeper.close()
    return Keeper()
