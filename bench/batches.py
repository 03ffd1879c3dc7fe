"""Judges 1,000 small cases with planted faults, here and on Ray, and prints each figure with its bar.

PYTHONPATH=build/python:tests/system build/venv/bin/python bench/batches.py
"""

import itertools
import os
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import psutil
from ascsim import batch
from ascsim.batch.judge import judge
from ascsim.batch.manifest import Case, Manifest
from batch.cluster import cannot_isolate, on_ray
from batch.planted import GOOD, HERE, KERNEL, PLANTED, write_manifest

ASCSIM = Path(__file__).resolve().parents[1] / "build/bin/ascsim"
COUNT = 1000
JOBS = 2
TURNS = 3
MIB = 1 << 20


def cases(count: int, planted_every: int) -> dict[str, dict[str, Any]]:
    good = itertools.cycle(GOOD.items())
    planted = itertools.cycle((name, case) for name, (case, _) in PLANTED.items())
    chosen = (next(planted if i % planted_every == 0 else good) for i in range(1, count + 1))
    return {f"{name}/{i}": case for i, (name, case) in enumerate(chosen)}


def check(name: str, met: bool, figure: str) -> bool:
    print(f"{'met ' if met else 'MISS'} {name}: {figure}", flush=True)
    return met


def own_memory() -> float:
    """Of the batch and its keepers, in MiB."""
    me = psutil.Process()
    return sum(each.memory_info().rss for each in [me, *me.children()]) / MIB


def memory_over(manifest: Path) -> tuple[float, float]:
    """Runs it, and gives the memory after a tenth of the cases and after all."""
    seen = []

    def look(_: batch.Record, summary: batch.Summary) -> None:
        if summary.counts.total() in (summary.total // 10, summary.total):
            seen.append(own_memory())

    batch.run(manifest, jobs=JOBS, progress=look)
    return seen[0], seen[1]


def cpu_seconds(work: Callable[[], object]) -> float:
    def spent() -> float:
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    before = spent()
    work()
    return spent() - before


def bare_loop(manifest: Path) -> None:
    """The same work in this process, with no fork, no limits and no results."""
    with closing(Manifest(manifest)) as lines:
        for _, case in lines:
            assert isinstance(case, Case)
            case.options = {"threads": 1}
            with tempfile.TemporaryDirectory() as scratch:
                assert judge(case, manifest.parent, Path(scratch), lambda _: None).verdict == "pass"


def fresh_kernels(folder: Path, count: int) -> dict[str, dict[str, Any]]:
    folder.mkdir()
    return {str(i): KERNEL | {"kernel": shutil.copy(HERE / "add.asc", f"{folder}/{i}.asc")} for i in range(count)}


def beside_bare_loop(name: str, folder: Path, make: Callable[[str], dict[str, dict[str, Any]]]) -> bool:
    """The two take turns, so that noise hits both alike."""
    manifest = folder / f"{name}.jsonl"
    bare = batched = 0.0
    for turn in range(TURNS):
        write_manifest(manifest, chosen := make(f"bare {turn}"))
        bare += cpu_seconds(lambda: bare_loop(manifest)) / len(chosen) / TURNS
        write_manifest(manifest, make(f"batch {turn}"))
        batched += cpu_seconds(lambda: batch.run(manifest, jobs=1, again=["pass"])) / len(chosen) / TURNS
    extra = batched - bare
    figure = f"{extra / bare:.1%}: {extra * 1000:.1f} ms on top of {bare * 1000:.1f} ms for each; bar 10%"
    return check(f"CPU time beside a bare loop, {name}", extra < 0.1 * bare, figure)


def main(folder: Path) -> bool:
    batch.run(write_manifest(folder / "warm.jsonl", GOOD))
    manifest = write_manifest(folder / "cases.jsonl", cases(COUNT, 10))
    started = time.monotonic()
    early, late = memory_over(manifest)
    elapsed = time.monotonic() - started
    records = list(batch.read(folder / "cases.results.jsonl"))
    right = sum(record.id.startswith(f"{record.verdict}/") for record in records)
    own = sum(record.seconds for record in records)
    met = [
        check("verdicts", right == COUNT, f"{right} of {COUNT} right"),
        check("overhead", elapsed * JOBS < 1.1 * own, f"{elapsed * JOBS / own - 1:.1%} of {own:.0f} s; bar 10%"),
        check("memory", late < early + 5, f"{early:.1f} MiB after 100 cases, {late:.1f} after all"),
    ]

    early, late = memory_over(write_manifest(folder / "many.jsonl", cases(3, 4) | {str(i): {} for i in range(99997)}))
    met.append(check("memory", late < early + 5, f"{early:.1f} MiB after 10,000 bad lines, {late:.1f} after 100,000"))

    met.append(beside_bare_loop("cached cases", folder, lambda side: cases(150, 151)))
    met.append(beside_bare_loop("cases that compile", folder, lambda side: fresh_kernels(folder / side, 20)))

    if reason := cannot_isolate():
        return check("Ray", False, f"not tried, for want of a network namespace: {reason}")
    seen = on_ray(ASCSIM, manifest, folder / "ray.jsonl", COUNT // 2, dict(os.environ))
    pairs = zip(records, batch.read(folder / "ray.jsonl"), strict=True)
    same = sum(replace(here, seconds=0) == replace(there, seconds=0) for here, there in pairs)
    met.append(check("Ray", same == COUNT, f"{same} of {COUNT} the same; a node was killed after {seen['killed_at']}"))
    return all(met)


if __name__ == "__main__":
    sys.path[:] = map(os.path.abspath, sys.path)
    os.environ["PYTHONPATH"] = str(ASCSIM.parents[1] / "python")
    with tempfile.TemporaryDirectory() as work:
        os.environ["ASCSIM_CACHE_DIR"] = f"{work}/cache"
        sys.exit(not main(Path(work)))
