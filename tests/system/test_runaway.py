"""A kernel that loops, recurses, strays or divides by zero ends in a message with its line, and the host lives on."""

import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).with_name("runaway.asc")
LINES = {
    match[1]: number
    for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
    if (match := re.search(r"\S  // (\w+)$", line))
}
ENDLESS = {
    "empty_loop",
    "counter_too_narrow",
    "step_of_zero",
    "polling",
    "goto_loop",
    "loop_of_instructions",
    "endless_calls",
}


@pytest.fixture(scope="module", params=["-O0", "-O2"])
def program(request, module_ascsim):
    return module_ascsim.build(SOURCE, request.param, "-w", output=f"runaway{request.param}")


@pytest.mark.parametrize("name", LINES)
def test_ends_with_the_line(ascsim, program, name):
    endless = name in ENDLESS
    limit = 0.25 if endless else 60
    result = ascsim("run", f"--timeout={limit}", "--check=0", program, "--", name, status=124 if endless else 66)
    assert re.search(rf"runaway.asc:{LINES[name]}:", result.stderr), result.stderr
    assert result.stdout == "host saw the error\n"
