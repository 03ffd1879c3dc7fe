"""Measures ascsim beside native code, and prints each figure with its bar. docs/performance.md has the command."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
REPEATS = 9
PLAIN_PROGRAM = "#include <iostream>\n#include <vector>\nint main() { std::cout << std::vector<int>(3)[0]; }\n"

# For each kernel: the least speed beside native code, and the most that checks may cost.
KERNELS = {
    "axpy": (0.7, 2),
    "softmax": (0.5, 2),
    "moving_average": (0.3, 10),
    "global_scale": (0.3, 10),
    "histogram": (0.3, 10),
}


class Figure(NamedTuple):
    name: str
    value: float
    bar: float
    at_least: bool
    detail: str = ""


def chatter(options: str) -> int | None:
    """Where a program's standard error goes. A profile's text would bury the figures."""
    return subprocess.DEVNULL if "profile=" in options else None


def kernel_times(
    pattern: str,
    options: str,
    program: str = "bench_kernels",
    arguments: Sequence[str] = (),
    under: Sequence[str] = (),
) -> dict[str, float]:
    """The best time of each benchmark in milliseconds. The repeats are interleaved, so noise hits all alike."""
    command = [
        *under,
        str(BUILD / "bench" / program),
        f"--benchmark_filter={pattern}",
        f"--benchmark_repetitions={1 if under else REPEATS}",
        "--benchmark_enable_random_interleaving",
        "--benchmark_min_time=0.1",
        "--benchmark_format=json",
        *arguments,
    ]
    # Idle OpenMP threads would otherwise spin on the cores that the next kernel needs.
    environment = os.environ | {"ASCSIM_OPTIONS": options, "OMP_WAIT_POLICY": "passive"}
    best: dict[str, float] = {}
    for run in json.loads(subprocess.check_output(command, env=environment, stderr=chatter(options)))["benchmarks"]:
        if run["run_type"] == "iteration":
            name = run["name"].removesuffix("/real_time")
            best[name] = min(best.get(name, run["real_time"]), run["real_time"])
    return best


def best_seconds(*commands: list[str | Path]) -> list[float]:
    def seconds(command: list[str | Path]) -> float:
        start = time.perf_counter()
        subprocess.run(command, check=True)
        return time.perf_counter() - start

    rounds = [[seconds(command) for command in commands] for _ in range(REPEATS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def run_once(command: Sequence[str | Path], options: str = "") -> tuple[str, float]:
    """What a program prints, and its peak memory in MB."""
    with subprocess.Popen(
        command,
        env=os.environ | {"ASCSIM_OPTIONS": options},
        stdout=subprocess.PIPE,
        stderr=chatter(options),
        text=True,
    ) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed")
    return output, usage.ru_maxrss / 1024


def speed() -> Iterator[Figure]:
    times = kernel_times("-compute_bound", "check=0")
    checked = kernel_times("-compute_bound|native", "check=1")
    for name, (bar, _) in KERNELS.items():
        ours, native = times[f"{name}/ascsim"], times[f"{name}/native"]
        yield Figure(f"{name}, speed / native", native / ours, bar, True, f"{ours:.1f} ms, {native:.1f} ms")
    for name, (_, bar) in KERNELS.items():
        on, off = checked[f"{name}/ascsim"], times[f"{name}/ascsim"]
        yield Figure(f"{name}, checks on / off", on / off, bar, False, f"{on:.1f} ms, {off:.1f} ms")
    one, two = (kernel_times("compute_bound", f"check=0:threads={n}")["compute_bound/ascsim"] for n in (1, 2))
    yield Figure("two threads / one", one / two, 1.7, True, f"{two:.1f} ms, {one:.1f} ms")


def registers() -> Iterator[Figure]:
    times = kernel_times("gelu", "check=0", "bench_registers")
    off, native = times["gelu/ascsim"], times["gelu/native"]
    on = kernel_times("ascsim", "check=1", "bench_registers")["gelu/ascsim"]
    yield Figure("gelu, speed / native", native / off, 0.4, True, f"{off:.1f} ms, {native:.1f} ms")
    yield Figure("gelu, checks on / off", on / off, 4, False, f"{on:.1f} ms, {off:.1f} ms")


def rows() -> Iterator[Figure]:
    times = kernel_times(".", "check=0", "bench_rows")
    for name in ("SoftMax", "LayerNorm"):
        ratios = {n: times[f"{name}_{n}/native"] / times[f"{name}_{n}/ascsim"] for n in (4096, 1024, 256)}
        shorter = f"rows of 4096; {ratios[1024]:.2f} at 1024, {ratios[256]:.2f} at 256"
        yield Figure(f"{name}, speed / native", ratios[4096], 0.4, True, shorter)


def simt() -> Iterator[Figure]:
    subprocess.run([ROOT / "scripts/setup.sh", "bench"], check=True)
    times = kernel_times(".", "check=0", "bench_simt")
    for name, twin, label, bar in [("gather", "native", "OpenMP", 0.6), ("block_sums", "opencl", "PoCL", 0.5)]:
        ours, theirs = times[f"{name}/ascsim"], times[f"{name}/{twin}"]
        yield Figure(f"{name}, speed / {label}", theirs / ours, bar, True, f"{ours:.1f} ms, {theirs:.1f} ms")
    few = [str(1 << 18)]  # Oclgrind would take minutes for each run of 8M threads
    checked = kernel_times("ascsim", "check=1", "bench_simt", few)
    ground = kernel_times("opencl", "check=0", "bench_simt", few, under=["oclgrind", "--data-races"])
    for name in ("gather", "block_sums"):
        ours, theirs = checked[f"{name}/ascsim"], ground[f"{name}/opencl"]
        yield Figure(f"{name}, checked / Oclgrind", theirs / ours, 100, True, f"{ours:.1f} ms, {theirs:.0f} ms")
    small, large = (run_once([BUILD / "bench/bench_simt", "blocks", count])[1] for count in ("655", "65535"))
    yield Figure("memory at 100x the SIMT blocks", large / small, 1.1, False, f"{large:.0f} MB, {small:.0f} MB")


def activation() -> Iterator[Figure]:
    times = kernel_times(".", "check=0", "bench_activation")
    ours, native = times["library_gelu/ascsim"], times["library_gelu/native"]
    yield Figure("Gelu, speed / native", native / ours, 0.4, True, f"{ours:.1f} ms, {native:.1f} ms")


def matmul_times(options: str) -> tuple[str, dict[str, float]]:
    """OpenBLAS's kernel, and each product's best time in milliseconds."""
    # Its idle threads would spin on the cores that the next kernel needs, and it takes a CPU that it does not know for
    # an older one.
    environment = os.environ | {"ASCSIM_OPTIONS": options, "OPENBLAS_THREAD_TIMEOUT": "4"}
    if "avx512bw" in Path("/proc/cpuinfo").read_text().split():
        environment["OPENBLAS_CORETYPE"] = "SkylakeX"
    output = subprocess.check_output(
        [BUILD / "bench/bench_matmul"], env=environment, stderr=chatter(options), text=True
    )
    kernel, *lines = output.splitlines()
    return kernel, {name: float(value) for name, value in map(str.split, lines)}


def matmul() -> Iterator[Figure]:
    (kernel, times), (_, checked) = matmul_times("check=0"), matmul_times("check=1")
    sgemm = times.pop("sgemm")
    for name, off in times.items():
        yield Figure(f"{name}, speed / sgemm", sgemm / off, 0.65, True, f"{off:.1f} ms, {sgemm:.1f} ms ({kernel})")
        yield Figure(f"{name}, checks on / off", checked[name] / off, 2, False, f"{checked[name]:.1f} ms, {off:.1f} ms")


def scaling() -> Iterator[Figure]:
    """With checks on. Linear time is 10, and the bar leaves room for noise. Shadow memory is what grows."""
    for workload, size, bytes_each in [("data", 24 << 20, 8), ("instructions", 1 << 20, 32)]:
        commands = [[str(BUILD / "bench/bench_scaling"), workload, str(size * factor)] for factor in (1, 10)]
        runs = [[run_once(command) for command in commands] for _ in range(3)]
        small, large = (min(float(output) for output, _ in each) for each in zip(*runs, strict=True))
        yield Figure(f"time at 10x the {workload}", large / small, 13, False, f"{large:.3f} s, {small:.3f} s")
        few, many = (
            peak - run_once(command, "check=0")[1] for command, (_, peak) in zip(commands, runs[0], strict=True)
        )
        share = (many - few) / (9 * size * bytes_each / 2**20)
        yield Figure(f"shadow / device memory, {workload}", share, 0.5, False, f"{many:.0f} MB, {few:.0f} MB")


def profiling() -> Iterator[Figure]:
    """The option `profile` beside a run without it, both with check=0."""
    with tempfile.TemporaryDirectory() as folder:
        profiled = f"check=0:profile={folder}"
        off, on = (kernel_times("(axpy|softmax)/ascsim", options) for options in ("check=0", profiled))
        plain, timed = (matmul_times(options)[1] for options in ("check=0", profiled))
        del plain["sgemm"]
        for name, time_off in (off | plain).items():
            time_on = (on | timed)[name]
            label = f"{name.removesuffix('/ascsim')}, profiled / not"
            yield Figure(label, time_on / time_off, 3, False, f"{time_on:.1f} ms, {time_off:.1f} ms")
        commands = [[str(BUILD / "bench/bench_scaling"), "instructions", str(count << 20)] for count in (1, 10)]
        few, many = (run_once(command, profiled)[1] - run_once(command, "check=0")[1] for command in commands)
    yield Figure("profile's memory, 10x instructions", many / few, 1.5, False, f"{many:.0f} MB, {few:.0f} MB")


def build_time() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        plain, output = Path(folder, "plain.cpp"), Path(folder, "out")
        plain.write_text(PLAIN_PROGRAM)
        ours, clang = best_seconds(
            [BUILD / "bin/ascsim", "cc", ROOT / "examples/softmax.asc", "-o", output],
            ["clang++-22", plain, "-o", output],
        )
    yield Figure("warm build / plain Clang", ours / clang, 2, False, f"{ours:.2f} s, {clang:.2f} s")


def operator() -> Iterator[Figure]:
    """Each round edits the operator, so both halves are built again; only the precompiled headers are warm."""
    sys.path.insert(0, str(BUILD / "python"))
    import ascsim
    import numpy as np

    x = np.ones(1024, np.float32)
    with tempfile.TemporaryDirectory() as folder:
        plain, data = Path(folder, "plain.cpp"), Path(folder, "x.npy")
        plain.write_text(PLAIN_PROGRAM)
        np.save(data, x)
        source = Path(shutil.copytree(ROOT / "examples/scale", Path(folder, "scale")))
        edit = 'echo "// $$" >> "$1/op_kernel/scale_tiling.h" && exec "$0" op "$@" > /dev/null'
        ours, clang = best_seconds(
            ["sh", "-c", edit, BUILD / "bin/ascsim", source, f"--input=x={data}", f"--expect=y={data}"],
            ["clang++-22", plain, "-o", Path(folder, "out")],
        )
    yield Figure("operator to verdict / plain Clang", ours / clang, 3, False, f"{ours:.2f} s, {clang:.2f} s")
    scale = ascsim.Operator(ROOT / "examples/scale")
    scale(x)
    yield Figure(
        "later call from Python, ms", 1000 * median(timeit.repeat(lambda: scale(x), number=1, repeat=99)), 5, False
    )


def footprint() -> Iterator[Figure]:
    program = BUILD / "bench/bench_footprint"
    yield Figure("start of an empty program, ms", 1000 * best_seconds([program])[0], 30, False)
    yield Figure("peak memory with 65,535 blocks, MB", run_once([program, "65535"])[1], 100, False)


def main() -> None:
    # `operator` is last: it loads NumPy, and a child's peak memory starts at its parent's.
    groups = (speed, registers, rows, activation, simt, matmul, scaling, profiling, build_time, footprint, operator)
    measures = {each.__name__: each for each in groups}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=measures, default=measures, help="the groups to measure")
    for name in parser.parse_args().only:
        for figure in measures[name]():
            met = figure.value >= figure.bar if figure.at_least else figure.value <= figure.bar
            bar = f"{'>=' if figure.at_least else '<='} {figure.bar}"
            print(f"{figure.name:36} {figure.value:6.2f}  {bar:7} {'met' if met else 'MISSED':7} {figure.detail}")


if __name__ == "__main__":
    main()
