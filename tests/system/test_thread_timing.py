"""The predicted time of SIMT threads: each kernel of thread_timing.asc beside its twin."""

import json
from pathlib import Path

import pytest

SOURCE = Path(__file__).with_name("thread_timing.asc")
FLAGS = ("--npu-arch=dav-3510", "--enable-simt")
CYCLES_PER_TICK = 1.65


def profile(ascsim, program, options):
    """Each kernel's summary, and the ticks that the last one measured."""
    ticks = ascsim.execute(program, ASCSIM_OPTIONS=f"{options}:profile=out").stdout.split()
    kernels = json.loads((ascsim.folder / "out/summary.json").read_text())["kernels"]
    return {kernel["name"]: kernel for kernel in kernels}, [int(each) for each in ticks]


def durations(kernels):
    return {name: kernel["duration_us"] for name, kernel in kernels.items()}


def busy(kernel):
    return kernel["vector"]["pipes"]["vector"]["busy_us"]


def lost(part, stall):
    return part["pipes"].get("vector", {}).get("stall_us", {}).get(stall, 0)


@pytest.fixture(scope="module")
def program(module_ascsim):
    return module_ascsim.build(*FLAGS, SOURCE)


@pytest.fixture(scope="module")
def first_run(module_ascsim, program):
    return profile(module_ascsim, program, "check=0:threads=1")


@pytest.fixture(scope="module")
def kernels(first_run):
    return first_run[0]


@pytest.mark.parametrize(
    ("fast", "slow", "factor", "stall", "code"),
    [
        ("loops<32U>", "loops<1U>", 3, "divergence", "value / (trip + 3) * 5"),
        ("branches<0U>", "branches<1U>", 1.5, "divergence", "1000 / (trip + 1)"),
        ("stores<1U, 1024U>", "stores<32U, 1U>", 10, "coalescing", "lane_stride + trip"),
        ("columns<34U>", "columns<64U>", 5, "bank_conflict", "% 32 * row"),
        ("counts<128U>", "counts<0U>", 10, "contention", "asc_atomic_add"),
        ("pixels<4UL>", "pixels<1UL>", 1.3, "coalescing", "= all[i]"),
    ],
)
def test_the_slower_twin_says_why_and_where(kernels, fast, slow, factor, stall, code):
    fast, slow = kernels[fast], kernels[slow]
    assert busy(slow) > factor * busy(fast)
    assert lost(slow["vector"], stall) > 0.3 * busy(slow)
    assert lost(slow["vector"], stall) > 10 * lost(fast["vector"], stall)
    worst = max(slow["lines"], key=lambda line: lost(line, stall))
    assert code in SOURCE.read_text().splitlines()[worst["line"] - 1]


def test_atomic_operations_of_all_cores_take_turns(kernels):
    # The vendor's atomic_add_perf publishes this for 8 blocks of 1,024 threads on one address.
    assert kernels["counts<0U>"]["duration_us"] == pytest.approx(351.47, rel=0.1)


def test_a_loop_too_long_to_keep_takes_time_in_proportion(kernels):
    assert busy(kernels["sums<100000U>"]) == pytest.approx(50 * busy(kernels["sums<2000U>"]), rel=0.05)


def test_the_clock_of_a_thread_counts_its_pauses(first_run):
    kernels, ticks = first_run
    assert ticks == ticks[:2] * 32
    once, twice = ticks[:2]
    assert 1000 <= (twice - once) * CYCLES_PER_TICK <= 3000
    assert (once + twice) / 1000 == pytest.approx(busy(kernels["pauses"]), rel=0.05)


@pytest.mark.parametrize("options", ["check=0:threads=4", "check=1:threads=2"])
def test_the_options_of_a_run_change_nothing(module_ascsim, program, first_run, options):
    kernels, ticks = profile(module_ascsim, program, options)
    assert (durations(kernels), ticks) == (durations(first_run[0]), first_run[1])


def test_the_level_of_optimisation_changes_nothing(ascsim, kernels):
    unoptimised, _ = profile(ascsim, ascsim.build(*FLAGS, "-O0", SOURCE), "check=0")
    assert durations(unoptimised) == pytest.approx(durations(kernels), rel=1e-3)
