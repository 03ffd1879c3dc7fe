"""The predicted time of dav-3510's vector unit, against the rates and the rules that its vendor publishes."""

import json
import re
from pathlib import Path

import pytest
from conftest import Ascsim

SOURCE = Path(__file__).with_name("register_timing.asc")
CYCLES_PER_US = 1650
MORE_TRIPS = 64


@pytest.fixture(scope="module")
def profiled(tmp_path_factory, cache):
    """The names of the cases, and the profile's folder."""
    ascsim = Ascsim(tmp_path_factory.mktemp("registers"), cache)
    program = ascsim.build("--npu-arch=dav-3510", SOURCE)
    names = ascsim.execute(program, ASCSIM_OPTIONS="check=0:profile=out").stdout.split()
    return names, ascsim.folder / "out"


@pytest.fixture(scope="module")
def launches(profiled):
    """The summaries of each case's short and long launch."""
    names, folder = profiled
    kernels = json.loads((folder / "summary.json").read_text())["kernels"]
    return dict(zip(names, zip(kernels[::2], kernels[1::2], strict=True), strict=True))


@pytest.fixture(scope="module")
def cycles(launches):
    """Of one trip of each case's loop."""
    return {
        name: (long["duration_us"] - short["duration_us"]) * CYCLES_PER_US / MORE_TRIPS
        for name, (short, long) in launches.items()
    }


@pytest.mark.parametrize(
    ("name", "lanes", "lanes_a_cycle", "issued_together"),
    [
        ("add_float", 64, 64, 2),
        ("add_integer", 64, 32, 2),
        ("max_integer", 64, 64, 2),
        ("exp_float", 64, 16, 2),
        ("exp_half", 128, 16, 2),
        ("reduce", 64, 64, 1),
        ("squeeze", 64, 12.8, 1),
        ("load", 64, 64, 2),
        ("store", 64, 64, 1),
        ("blocks_1", 64, 32, 1),
        ("gather", 64, 32, 1),
        ("tensor_exp", 64, 16, 2),
    ],
)
def test_independent_instructions_reach_their_published_rate(cycles, name, lanes, lanes_a_cycle, issued_together):
    assert cycles[name] == pytest.approx(lanes / lanes_a_cycle / issued_together, rel=0.05)


def test_a_load_shares_its_cycle_only_with_an_access_to_other_banks(cycles):
    assert cycles["copy"] == pytest.approx(1, rel=0.05)
    assert cycles["same_bank_loads"] == pytest.approx(1, rel=0.05)


@pytest.mark.parametrize("stride", [4, 8, 9, 16])
def test_the_blocks_of_a_store_take_turns_in_each_of_eight_groups(cycles, stride):
    groups = [block * stride % 8 for block in range(8)]
    assert cycles[f"blocks_{stride}"] == pytest.approx(max(2, *map(groups.count, groups)), rel=0.05)


def test_so_do_those_of_a_tensor_call(cycles):
    assert cycles["tensor_stride_8"] == pytest.approx(8, rel=0.05)


def test_a_gather_from_one_part_of_a_group_takes_an_element_a_cycle(cycles):
    assert cycles["gather_one_part"] == pytest.approx(64, rel=0.05)


def test_a_conflict_is_booked_to_its_line(launches):
    def advised(name):
        return [advice["line"] for advice in launches[name][1].get("advice", []) if advice["kind"] == "bank-conflict"]

    lines = SOURCE.read_text().splitlines()
    assert [lines[line - 1].endswith("// in conflict") for line in advised("blocks_8")] == [True]
    assert advised("blocks_9") == []


def test_a_second_chain_hides_in_the_waits_of_the_first(cycles):
    assert cycles["chain"] > 4 * cycles["add_float"]
    assert cycles["two_chains"] == pytest.approx(cycles["chain"], rel=0.05)


def test_trips_longer_than_the_queue_overlap_only_when_unrolled(cycles):
    one_trip = 128 * cycles["chain"]
    assert one_trip / 2 < cycles["long_chain"] < one_trip
    assert 128 * cycles["add_float"] < cycles["long_chain_unrolled"] < one_trip / 3


def test_a_memory_barrier_keeps_trips_apart(cycles):
    assert cycles["fenced"] > 10 * cycles["copy"]


def test_nop_takes_as_many_cycles_as_it_is_given(cycles):
    assert cycles["nop_41"] - cycles["nop_1"] == pytest.approx(40, abs=0.1)


def test_a_mark_shows_where_its_pipe_comes_to_it(profiled):
    events = json.loads((profiled[1] / "trace.json").read_text())["traceEvents"]
    pipes = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    tracks = {}
    for event in sorted((event for event in events if event.get("cat") == "busy"), key=lambda event: event["ts"]):
        if re.match("Ln|MarkStamp|asc_mark_stamp", event["name"]):
            tracks.setdefault(pipes[event["tid"]], []).append(event["name"])
    assert tracks["vector"] == ["Ln", "MarkStamp 1", "Ln", "MarkStamp 2"]
    assert tracks["mte3"] == ["asc_mark_stamp 3"]
    assert "asc_mark_stamp 4" in tracks["scalar"] and len(tracks) == 3
