"""Findings are the same, byte for byte, for one thread and for two, run after run."""

import re
from pathlib import Path

import pytest

RUNS = 8

# The kernels of determinism.asc, and what each is guilty of.
KERNELS = {
    "pipes": {"pipe-race"},
    "cores": {"core-race"},
    "running_sum": {"core-race"},
    "lines": {"cache-coherence"},
    "unflushed": {"cache-coherence"},
    "undefined": {"uninitialized"},
}


@pytest.fixture(scope="module")
def program(module_ascsim):
    return module_ascsim.build(Path(__file__).with_name("determinism.asc"))


@pytest.mark.parametrize("name", ["blocks_add_without_atomics", "tile_is_overwritten_too_soon"])
def test_races_of_simt_threads_do_not_depend_on_the_hosts(ascsim, root, name):
    includes = [f"-I{root / 'tests' / folder}" for folder in ("acceptance", "acceptance/faults")]
    built = ascsim.build(root / f"tests/programs/simt/{name}.asc", "--npu-arch=dav-3510", "--enable-simt", *includes)
    texts = {ascsim.execute(built, status=66, ASCSIM_OPTIONS=f"threads={threads}").stderr for threads in [1, 2] * RUNS}
    assert len(texts) == 1 and "[thread-race]" in texts.pop()


@pytest.mark.parametrize("kernel", KERNELS)
def test_findings_do_not_depend_on_threads(ascsim, program, kernel):
    def findings(threads):
        result = ascsim.execute(program, kernel, status=66, ASCSIM_OPTIONS=f"threads={threads}:report=found.json")
        return result.stderr, (ascsim.folder / "found.json").read_text()

    first = findings(1)
    assert set(re.findall(r"(?m): (?:error|warning): .*\[([a-z-]+)\]$", first[0])) == KERNELS[kernel], first[0]
    for threads in [1, 2] * RUNS:
        assert findings(threads) == first
