"""Measures how fast a full report opens, and what many launches cost in memory and files.

PYTHONPATH=tests/system build/venv/bin/python bench/profiles.py
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from browser import chromium

ROOT = Path(__file__).resolve().parents[1]
OPENING_BAR = 2.0  # seconds
TURNS = 5
MIB = 1 << 20


def profile(program: Path, folder: Path, *arguments: str) -> float:
    """Gives the program's peak memory in MiB."""
    options = {"ASCSIM_OPTIONS": f"check=0:profile={folder}"}
    process = subprocess.Popen([program, *arguments], env=os.environ | options, stderr=subprocess.DEVNULL)
    peak = 0.0
    # What wait4 reports would include this interpreter's memory, from before the exec.
    while process.poll() is None:
        if found := re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process.pid}/status").read_text()):
            peak = int(found[1]) * 1024 / MIB
        time.sleep(0.002)
    if process.returncode != 0:
        sys.exit(f"{program} {' '.join(arguments)} failed")
    return peak


def opening_times(report: Path) -> list[float]:
    """From the start of loading until a frame has been drawn, each in a new tab."""
    times = []
    with chromium() as browser:
        browser.new_page().screenshot()  # waits until the browser itself has started
        for _ in range(TURNS):
            with browser.new_page() as page:
                start = time.perf_counter()
                page.goto(report.as_uri())
                page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
                times.append(time.perf_counter() - start)
    return times


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        program, folder = Path(scratch, "program"), Path(scratch, "profile")
        subprocess.run([ROOT / "build/bin/ascsim", "cc", ROOT / "tests/system/profiled.asc", "-o", program], check=True)
        for launches in (1_000, 100_000):
            memory = profile(program, folder, "empty", str(launches))
            size = sum(file.stat().st_size for file in folder.iterdir()) / MIB
            print(f"     {launches} launches: {memory:.0f} MiB of memory, {size:.1f} MiB of files", flush=True)
        profile(program, folder, "all-cores", "1000")
        spans = json.loads((folder / "summary.json").read_text())["kernels"][0]["spans"]
        times = opening_times(folder / "report.html")
    met = max(times) < OPENING_BAR
    print(f"{'met ' if met else 'MISS'} 48 cores and {spans} spans open in {min(times):.2f} to {max(times):.2f} s")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
