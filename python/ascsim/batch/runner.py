"""Takes a manifest's cases to a pool, and their records to the results file."""

import os
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing
from pathlib import Path
from queue import SimpleQueue

from msgspec.structs import replace

from ..errors import UsageError
from .cluster import RayPool
from .fingerprint import fingerprint
from .ledger import Ledger
from .local import LocalPool
from .manifest import Case, Manifest
from .options import common_options
from .records import Record, Summary, Verdict, printable

TIME_LIMIT = 300  # seconds
MEMORY_LIMIT = 4096  # MiB

PathLike = str | os.PathLike[str]


def run(
    manifest: PathLike,
    results: PathLike | None = None,
    *,
    junit: PathLike | None = None,
    jobs: int | None = None,
    ray: str | None = None,
    time_limit: float = TIME_LIMIT,
    memory_limit: float = MEMORY_LIMIT,
    again: Collection[str] = (),
    progress: Callable[[Record, Summary], object] = lambda record, summary: None,
    **options: object,
) -> Summary:
    """Judges each case of which `results` has no verdict that still holds, or has one of those in `again`.

    The limits, in seconds and MiB, and the `options`, which are those of ASCSIM_OPTIONS, are for cases that state
    none. `progress` hears of each record, stored or new, with the summary so far.
    """
    manifest = Path(manifest)
    results = manifest.with_suffix(".results.jsonl") if results is None else Path(results)
    report = None if junit is None else Path(junit)
    _check_files(manifest, results, report)
    for name, value in [("jobs", jobs), ("the time limit", time_limit), ("the memory limit", memory_limit)]:
        if value is not None and not value > 0:
            raise UsageError(f"{name} is {value}, and must be more than 0")
    if unknown := set(again) - set(Verdict):
        raise UsageError(f"{min(unknown)} is no verdict; they are {', '.join(Verdict)}")
    common = common_options(options)

    def completed(case: Case) -> Case:
        return replace(
            case,
            time_limit=float(case.time_limit or time_limit),
            memory_limit=float(case.memory_limit or memory_limit),
            options=common | case.options,
        )

    with ExitStack() as stack:
        cases = stack.enter_context(closing(Manifest(manifest)))
        ledger = stack.enter_context(closing(Ledger(results, manifest)))
        pool: LocalPool | RayPool = LocalPool(jobs) if ray is None else RayPool(ray, jobs)
        stack.callback(pool.close)
        summary = Summary(results, cases.count)
        for record, is_new in _records(cases, completed, ledger, pool, {Verdict.NOT_JUDGED, *again}):
            (ledger.add if is_new else ledger.keep)(record)
            summary.counts[record.verdict] += 1
            summary.resumed += not is_new
            progress(record, summary)
        if report is not None:
            from .junit import write_junit  # keepers import this module, and fork the faster the less they hold

            write_junit(report, manifest.stem, summary, ledger)
        ledger.finish()
    return summary


def _records(
    cases: Manifest, completed: Callable[[Case], Case], ledger: Ledger, pool: LocalPool | RayPool, again: set[str]
) -> Iterator[tuple[Record, bool]]:
    """Each line's record as soon as it is known, and whether it is new."""
    running: dict[Future[Record], tuple[str, int, str]] = {}
    ended: SimpleQueue[Future[Record]] = SimpleQueue()

    def collect(most_left: int) -> Iterator[tuple[Record, bool]]:
        while len(running) > most_left or not ended.empty():
            record = pool.result(future := ended.get())
            record.id, record.line, record.fingerprint = running.pop(future)
            yield record, True

    for line, case in cases:
        if isinstance(case, Case) and (first := ledger.claim(case.id, line)) != line:
            case = f"line {first} already has the id {case.id}"
        if isinstance(case, str):
            yield Record(Verdict.NOT_JUDGED, case[:1000], id=printable(f"{cases.path.name}:{line}"), line=line), True
            continue
        yield from collect(pool.window - 1)
        case = completed(case)
        digest = fingerprint(case, cases.folder)
        stored = ledger.stored(case.id)
        if stored is not None and stored.fingerprint == digest and stored.verdict not in again:
            stored.line = line
            yield stored, False
        else:
            future = pool.submit(case, cases.folder)
            running[future] = (case.id, line, digest)
            future.add_done_callback(ended.put)
    yield from collect(0)


def _check_files(manifest: Path, results: Path, junit: Path | None) -> None:
    taken = [manifest.resolve()]
    for path in [results] if junit is None else [results, junit]:
        if path.resolve() in taken:
            raise UsageError(f"the manifest, the results and the JUnit report are three files, and {path} is two")
        taken.append(path.resolve())
        if path.exists() and not path.is_file():
            raise UsageError(f"cannot write {path}: it is no regular file")
        if manifest.exists() and not os.access(path.resolve().parent, os.W_OK):
            raise UsageError(f"cannot write {path}: its folder is missing or read-only")
