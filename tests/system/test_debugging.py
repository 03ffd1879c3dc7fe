"""gdb in a kernel."""

import re

import pytest

SOURCE = """
    #include "acl/acl.h"
    #include "kernel_operator.h"
    __aicore__ int twice(int value) {
      return 2 * value;
    }
    __global__ __vector__ void kernel(int offset) {
      const int sum = offset + AscendC::GetBlockIdx();
      const half scale = 1.5h;
      AscendC::printf("%d %f\\n", twice(sum), scale);
    }
    int main() {
      aclrtSetDevice(0);
      kernel<<<4, 0, nullptr>>>(100);
      return aclrtSynchronizeDevice();
    }
"""


THREADS = """
    #include "acl/acl.h"
    #include "simt_api/asc_simt.h"
    __global__ void kernel(int offset) {
      const int own = offset + threadIdx.x;
      asc_syncthreads();
      printf("%d\\n", own);
    }
    int main() {
      kernel<<<2, 40, 0, nullptr>>>(100);
      return aclrtSynchronizeDevice();
    }
"""


def debugger(ascsim, source, *flags):
    ascsim.write("kernel.asc", source)
    program = ascsim.build("-g", "kernel.asc", *flags)

    def run(*commands, **variables):
        words = [word for command in commands for word in ("-ex", command)]
        result = ascsim.execute(
            "gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", *words, program, status=None, **variables
        )
        return result.stdout + result.stderr

    return run


@pytest.fixture(scope="module")
def gdb(module_ascsim):
    return debugger(module_ascsim, SOURCE)


def values(output):
    return re.findall(r"(?m)^\$\d+ = (.*)", output)


def test_stops_at_a_line_and_prints_locals_and_the_block(gdb):
    prints = [f"print {name}" for name in ("offset", "sum", "scale", "block_idx", "block_num")]
    output = gdb("break kernel.asc:9 if sum == 102", "run", *prints)
    assert values(output) == ["100", "102", "1.5", "2", "4"], output


def test_a_breakpoint_can_ask_for_a_block_in_any_device_function(gdb):
    output = gdb("break twice if block_idx == 3", "run", "print value", "backtrace")
    assert values(output) == ["103"], output
    assert re.search(r"#1 .* kernel \(offset=100\) at kernel.asc:9", output), output


def test_next_steps_over_calls_of_the_api(gdb):
    output = gdb("tbreak kernel.asc:7", "run", "next", "next", "info line", ASCSIM_OPTIONS="threads=1")
    assert 'Line 9 of "kernel.asc"' in output, output


def test_a_breakpoint_can_ask_for_a_simt_thread_after_a_barrier(ascsim):
    run = debugger(ascsim, THREADS, "--npu-arch=dav-3510", "--enable-simt")
    output = run("break kernel.asc:6 if threadIdx.x == 35 && blockIdx.x == 1", "run", "print own", "print blockDim.x")
    assert values(output) == ["135", "40"], output
