"""The timing model on dav-2201. Expected times are worked out here from the vendor's published rates."""

import json
from pathlib import Path

import pytest
from pytest import approx

SOURCE = Path(__file__).with_name("timing.asc")
MHZ = 1850
ROUNDS = 100
MB = 1 << 20


def profile(ascsim, program, argument, options="check=0"):
    """The launches of a run, and what it printed."""
    folder = ascsim.folder / "profile"
    result = ascsim.execute(program, argument, ASCSIM_OPTIONS=f"{options}:profile={folder}")
    return json.loads((folder / "summary.json").read_text())["kernels"], result.stdout


def cycles(kernel):
    return kernel["duration_us"] * MHZ


def stall(kernel, pipe, reason):
    return kernel["vector"]["pipes"][pipe]["stall_us"].get(reason, 0)


def advice(kernel):
    return {entry["kind"]: entry for entry in reversed(kernel.get("advice", []))}


def line(source, text):
    (number,) = (number for number, line in enumerate(source.read_text().splitlines(), 1) if text in line)
    return number


@pytest.fixture(scope="module")
def program(module_ascsim, root):
    return module_ascsim.build(SOURCE, f"-I{root / 'examples'}")


@pytest.fixture(scope="module")
def rates(module_ascsim, program):
    return profile(module_ascsim, program, "rates")[0]


@pytest.fixture(scope="module")
def memory(module_ascsim, program):
    return profile(module_ascsim, program, "memory")[0]


@pytest.fixture(scope="module")
def order(module_ascsim, program):
    return profile(module_ascsim, program, "order")[0]


@pytest.mark.parametrize(
    ("first", "more_cycles"),
    [
        pytest.param(0, 4096 / 64, id="Add does 64 floats a cycle"),
        pytest.param(3, 4096 / 32, id="Exp does 32"),
        pytest.param(5, 4 * 4 * 64 / 16, id="Mmad does 16 by 16 by 16 of half"),
        pytest.param(7, 4 * 4 * 64 / 4, id="and 16 by 16 by 4 of float"),
    ],
)
def test_twice_the_work_adds_what_the_published_rate_says(rates, first, more_cycles):
    assert cycles(rates[first + 1]) - cycles(rates[first]) == approx(ROUNDS * more_cycles, rel=1e-3)


def test_sources_in_the_same_bank_group_take_turns(rates):
    apart, together = rates[1], rates[2]
    lost = ROUNDS * 8192 / 64 / MHZ
    assert together["duration_us"] - apart["duration_us"] == approx(lost, rel=1e-3)
    assert stall(together, "vector", "bank_conflict") == approx(lost, rel=1e-3)
    assert advice(together)["bank-conflict"]["line"] == line(SOURCE, "// add")
    assert advice(together)["bank-conflict"]["gain_us"] == approx(lost, rel=1e-3)
    assert "bank-conflict" not in advice(apart)


def test_blocks_beyond_the_cores_run_in_a_second_wave(rates):
    one, full, double = rates[1], rates[9], rates[10]
    assert double["duration_us"] - full["duration_us"] == approx(one["duration_us"], rel=0.1)
    assert "idle-cores" in advice(one) and not advice(full) and not advice(double)


def test_all_cores_share_global_memory(memory):
    alone, together = memory[:2]
    assert stall(alone, "mte2", "bandwidth") == approx(0, abs=1e-6)
    assert stall(together, "mte2", "bandwidth") > 0
    assert 0.7 * 1.8e6 < 48 * MB / together["duration_us"] < 1.8e6  # bytes in a microsecond
    assert together["bottleneck"] == "memory" and alone["bottleneck"] == "mte2"


def test_l2_serves_what_was_read_before_unless_the_hint_says_no(memory):
    once, cached, uncached = (kernel["duration_us"] for kernel in memory[1:4])
    assert uncached == approx(3 * once, rel=0.1)
    assert cached < 0.75 * uncached


def test_the_other_apis_pass_their_cache_hints_on(ascsim, root):
    program = ascsim.build(SOURCE.with_name("cache_hints.asc"), f"-I{root / 'examples'}", "--npu-arch=dav-3510")
    hits = [kernel["cores"][0]["l2"]["read_hit_bytes"] for kernel in profile(ascsim, program, "")[0]]
    assert hits == [8192, 8192, 0, 0]


def test_small_copies_pay_their_latency_each(memory):
    large, small = memory[0], memory[4]
    assert small["duration_us"] > 20 * large["duration_us"]
    assert advice(small)["small-copies"]["line"] == line(SOURCE, "// read")
    assert advice(small)["small-copies"]["gain_us"] == approx(small["duration_us"] - large["duration_us"], rel=0.1)
    assert "small-copies" not in advice(large)


def test_runs_that_cross_a_line_cost_more(memory):
    aligned, unaligned = memory[5:]
    gain = unaligned["duration_us"] - aligned["duration_us"]
    assert gain > 0.3 * aligned["duration_us"]
    assert advice(unaligned)["unaligned-copies"]["line"] == line(SOURCE, "// rows")
    assert advice(unaligned)["unaligned-copies"]["gain_us"] == approx(gain, rel=0.5)
    assert "unaligned-copies" not in advice(aligned)


def test_a_barrier_between_cores_puts_their_work_end_to_end(order):
    waits, free = order[:2]
    assert waits["duration_us"] == approx(2 * free["duration_us"], rel=0.03)
    assert stall(waits, "scalar", "other_core") > 0 == stall(free, "scalar", "other_core")


def test_one_slow_core_is_pointed_out(order):
    assert advice(order[2])["unbalanced-cores"]["gain_us"] == approx(0.88 * order[2]["duration_us"], rel=0.1)


def test_only_a_barrier_that_orders_nothing_is_advised_against(order):
    needless, needed = order[3:5]
    assert advice(needless)["needless-barrier"]["line"] == line(SOURCE, "// fence")
    assert "needless-barrier" not in advice(needed)


def test_an_accessor_waits_for_the_vector_pipe_only_if_it_needs_its_result(order):
    needs, spares = order[5:7]
    assert stall(needs, "scalar", "result") > 0.5 * ROUNDS * 128 / MHZ
    assert stall(spares, "scalar", "result") == 0


def test_an_accessor_waits_for_a_copy_into_its_allocation_of_global_memory(order):
    assert stall(order[15], "scalar", "result") > 0


def test_a_kernel_that_overfills_a_queue_still_gets_its_time(order):
    assert cycles(order[7]) > 1000


def test_flushes_of_many_cores_or_between_instructions_are_not_taken_for_polling(order):
    assert not any(kernel.get("notes") for kernel in order[8:11])
    assert order[10]["vector"]["time_us"] == approx(2 * order[9]["vector"]["time_us"], rel=0.01)


def test_polling_is_noted_and_its_length_does_not_count(order):
    short, long = order[11:13]
    assert f":{line(SOURCE, '// watch')} may be polling" in short["notes"][0]
    assert short["duration_us"] == long["duration_us"]


def test_calls_that_each_need_the_one_before_are_not_advised_to_become_one(order):
    independent, running_sum = order[13:15]
    assert "many-calls" in advice(independent) and "many-calls" not in advice(running_sum)


def test_counters_and_events_give_the_predicted_time(ascsim, program):
    (kernel,), printed = profile(ascsim, program, "clock")
    ticks, microseconds = map(float, printed.split())
    assert microseconds == approx(kernel["duration_us"], rel=1e-4)
    assert ticks / 50 == approx(kernel["vector"]["time_us"], rel=0.01)  # the counter runs at 50 MHz


def test_the_prediction_is_the_same_however_the_program_is_run_or_optimised(ascsim, root, order):
    program = ascsim.build(SOURCE, f"-I{root / 'examples'}", "-O0")
    other = profile(ascsim, program, "order", "check=1:threads=3")[0]
    assert [kernel["duration_us"] for kernel in other] == [kernel["duration_us"] for kernel in order]


def test_each_step_of_the_tuning_example_is_advised_to_take_the_next(ascsim, root):
    source = root / "examples/tuning.asc"
    steps = profile(ascsim, ascsim.build(source), "1234", "check=1")[0]
    times = [step["duration_us"] for step in steps]
    assert times == sorted(times, reverse=True)

    assert steps[0]["advice"][0]["kind"] == "scalar-loop"
    assert advice(steps[0])["scalar-loop"]["line"] == line(source, "z.SetValue")
    assert advice(steps[0])["scalar-loop"]["gain_us"] == approx(times[0] - times[1], rel=0.05)
    assert advice(steps[1])["many-calls"]["line"] == line(source, "i += 64")
    assert advice(steps[1])["many-calls"]["gain_us"] == approx(times[1] - times[2], rel=0.5)
    assert {"single-buffer", "idle-cores"} <= advice(steps[2]).keys() and "many-calls" not in advice(steps[2])
    assert advice(steps[2])["single-buffer"]["line"] == line(source, "InitBuffer(x_queue")
    assert not advice(steps[3])
