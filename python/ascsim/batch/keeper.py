"""A process that forks for each case, holds that to its limits, and leaves nothing of it behind.

It is apart from the batch because it must have one thread to fork, and must outlive a batch that is killed.
"""

import ctypes
import fcntl
import gc
import os
import resource
import select
import signal
import socket
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import psutil

from .judge import Step, judge
from .manifest import Case
from .messages import receive, send
from .records import Excerpt, Record, Verdict

MIB = 1 << 20
FASTEST_GROWTH = 8192 * MIB  # bytes in a second: assumed of a case that does nothing but touch new memory
PR_SET_CHILD_SUBREAPER = 36


@dataclass
class Progress:
    """What a case says as it starts a step, and as it ends."""

    peak: int  # bytes: the most that one of its processes has held so far
    reached: Step | Record


def serve() -> None:
    """Answers the requests that come on standard input, which is a socket, until that is closed."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # whoever started the batch may ignore it
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    gc.freeze()  # a collection in a case would make it copy every page
    with socket.socket(fileno=0) as batch, suppress(EOFError, ConnectionError):
        while True:
            case, folder = receive(batch)
            with tempfile.TemporaryDirectory(prefix="ascsim-", ignore_cleanup_errors=True) as scratch:
                record = Watch(case, batch).keep(folder, Path(scratch))
            send(batch, record)


class Watch:
    """The life of one case."""

    def __init__(self, case: Case, batch: socket.socket) -> None:
        assert case.time_limit is not None and case.memory_limit is not None
        self._case, self._seconds, self._bytes = case, case.time_limit, case.memory_limit * MIB
        self._batch = batch
        self._output = Excerpt()
        self._step = Step.BUILD
        self._leader = 0

    def keep(self, folder: Path, scratch: Path) -> Record:
        printed, printing = os.pipe()
        lifeline, held = os.pipe()
        heard, speaking = socket.socketpair()
        started = time.monotonic()
        self._leader = os.fork()
        if self._leader == 0:
            for unused in (printed, held, heard.detach()):
                os.close(unused)
            _live(self._case, folder, scratch, printing, lifeline, speaking)
        for unused in (printing, lifeline, speaking.detach()):
            os.close(unused)
        try:
            record = self._follow(heard, printed)
        finally:
            status = self._end_all()
            os.close(held)
            heard.close()
        os.set_blocking(printed, False)
        with suppress(BlockingIOError):
            while data := os.read(printed, MIB):
                self._output.add(data)
        os.close(printed)

        if record is None:
            how = f"a signal: {signal.strsignal(-status)}" if status < 0 else f"exit status {status}"
            record = self._stopped(Verdict.CRASH, f"ended with {how}")
        record.output = str(self._output)
        record.seconds = record.seconds or round(time.monotonic() - started, 4)
        return record

    def _follow(self, heard: socket.socket, printed: int) -> Record | None:
        """Returns nothing if the case dies with no verdict."""
        events = select.poll()
        for source in (self._batch.fileno(), heard.fileno(), printed):
            events.register(source, select.POLLIN)
        now = time.monotonic()
        deadline, look = now + self._seconds, now + self._pause(0)
        while True:
            ready = dict(events.poll(max(0, min(look, deadline) - now) * 1000))
            now = time.monotonic()
            if self._batch.fileno() in ready:
                raise EOFError
            if printed in ready:
                self._output.add(data := os.read(printed, 1 << 16))
                if not data:
                    events.unregister(printed)
            if heard.fileno() in ready:
                try:
                    progress: Progress = receive(heard)
                except EOFError:
                    return None
                if progress.peak > self._bytes:
                    return self._out_of_memory()
                if isinstance(progress.reached, Record):
                    return progress.reached
                self._step, deadline = progress.reached, now + self._seconds
            elif now >= min(look, deadline):
                # What the case has forked may hold its socket open.
                ended = os.waitid(os.P_PID, self._leader, os.WEXITED | os.WNOHANG | os.WNOWAIT)
                if ended and heard.fileno() not in dict(events.poll(0)):
                    return None
                if (resident := self._resident()) > self._bytes:
                    return self._out_of_memory()
                if now >= deadline:
                    return self._stopped(Verdict.TIMEOUT, f"took more than its {self._seconds:g} s", "time")
                look = now + self._pause(resident)

    def _pause(self, resident: int) -> float:
        """Seconds until the next look at the memory, which costs the more the more processes the machine has."""
        return min(max((self._bytes - resident) / FASTEST_GROWTH, 0.05), 1)

    def _out_of_memory(self) -> Record:
        return self._stopped(Verdict.CRASH, f"needed more than its {self._bytes / MIB:g} MiB of memory", "memory")

    def _stopped(self, verdict: Verdict, cause: str, limit: str | None = None) -> Record:
        return Record(Verdict.NOT_JUDGED if self._step is Step.DATA else verdict, f"{self._step.value} {cause}", limit)

    def _resident(self) -> int:
        total = 0
        for process in psutil.pids():
            try:
                if os.getpgid(process) == self._leader:  # far cheaper than asking each for its parent
                    total += psutil.Process(process).memory_info().rss
            except (OSError, psutil.Error):
                continue
        return total

    def _end_all(self) -> int:
        """Returns how the leader ended. A process that left the group is now this one's child."""
        os.kill(self._leader, signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.killpg(self._leader, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(self._leader, 0)[1])
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-self._leader, 0)
        with suppress(ChildProcessError):
            while True:
                if os.waitpid(-1, os.WNOHANG)[0] == 0:
                    for stray in psutil.Process().children(recursive=True):
                        with suppress(psutil.NoSuchProcess):
                            stray.kill()
        return status


def _live(case: Case, folder: Path, scratch: Path, printing: int, lifeline: int, keeper: socket.socket) -> NoReturn:
    def report(reached: Step | Record) -> None:
        peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        send(keeper, Progress(peak * 1024, reached))

    try:
        os.setpgid(0, 0)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        _die_with_writer(lifeline)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(printing, 1)
        os.dup2(printing, 2)
        os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)  # a compiler that is killed leaves its files
        report(judge(case, folder, scratch, report))
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _die_with_writer(pipe: int) -> None:
    """Has Linux kill this process group when the pipe's other end closes, as it does if the keeper itself is killed."""
    os.set_inheritable(pipe, True)
    fcntl.fcntl(pipe, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(pipe, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)
