"""Counts and strides that lose bits in the user's own code are reported, and no other narrowing is."""

import json
import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).with_name("narrowing.asc")


def truncations(ascsim, program, options="", status=66):
    result = ascsim.execute(program, status=status, ASCSIM_OPTIONS="report=found.json" + options)
    assert result.stdout == "finished\n"
    findings = json.loads((ascsim.folder / "found.json").read_text())["findings"]
    pattern = r"this line narrows (\d+) to (\d+), which \w+ receives as (\w+)"
    return {
        (finding["line"], " ".join(re.fullmatch(pattern, finding["message"]).groups()))
        for finding in findings
        if finding["kind"] == "truncated"
    }


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-g --npu-arch=dav-3510"])
def test_exactly_the_marked_lines_are_reported(ascsim, flags):
    marks = (re.search(r"// narrows: (\d.*)", line) for line in SOURCE.read_text().splitlines())
    wanted = {(number, mark[1]) for number, mark in enumerate(marks, 1) if mark}
    program = ascsim.build(SOURCE, *flags.split())
    found = truncations(ascsim, program)
    assert not found - wanted, "false alarms"
    assert not wanted - found, "missed"
    assert truncations(ascsim, program, ":check=0", status=0) == set()
