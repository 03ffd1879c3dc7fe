"""`ascsim run`, the compile cache, and the exit statuses of the command."""

import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

ECHO = """
    #include <cstdio>
    #include <cstdlib>
    int main(int count, char** words) {
      for (int i = 1; i < count; ++i) std::printf("[%s]", words[i]);
      std::printf(" %s", std::getenv("ASCSIM_OPTIONS"));
      return 3;
    }
"""
# Prints the path of its executable, which tells a cached build from a new one.
VALUE = """
    #include <cstdio>
    #include <值.h>
    int main(int, char** words) { std::printf("%d %s", VALUE, words[0]); }
"""


def test_run_passes_on_arguments_options_and_the_programs_status(ascsim):
    ascsim.write("echo.asc", ECHO)
    words = ["--threads", "1", "echo.asc", "--check=0", "--", "a b", "--threads", "--", "", "-O2"]
    arguments, options = ascsim("run", *words, status=3, ASCSIM_OPTIONS="timeout=5").stdout.rsplit(" ", 1)
    assert arguments == "[a b][--threads][--][][-O2]"
    assert sorted(options.split(":")) == ["check=0", "threads=1", "timeout=5"]


def test_an_empty_cache_variable_counts_as_unset(ascsim):
    ascsim("run", ascsim.write("echo.cpp", ECHO), status=3, ASCSIM_CACHE_DIR="", XDG_CACHE_HOME=str(ascsim.folder))
    assert any((ascsim.folder / "ascsim").iterdir())


def test_run_takes_a_built_program(ascsim):
    ascsim.build(ascsim.write("echo.cpp", ECHO), output="echo")
    assert ascsim("run", "--threads=2", "echo", "--", "x", status=3).stdout.startswith("[x] ")


def test_run_takes_compiler_flags_in_every_spelling(ascsim):
    ascsim.write("run/env/值.h", "#define VALUE (A + B + __ASCSIM_ARCH__)\n")
    ascsim.write("value.cpp", VALUE)
    words = ["-I", "run/env", "-DA=1", "-D", "B=2", "-O0", "--npu-arch", "dav-3510", "-x", "asc", "value.cpp", "-lm"]
    assert ascsim("run", *words).stdout.split()[0] == "3513"


@pytest.mark.parametrize(("source", "search"), [("value.asc", "-I"), ("value.cpp", "-I"), ("value.asc", "-isystem")])
def test_run_rebuilds_exactly_when_an_input_changes(ascsim, source, search):
    def run(*flags):
        value, path = ascsim("run", source, search, "my headers", *flags).stdout.split(" ", 1)
        return int(value), os.stat(path).st_ino

    ascsim.write(source, VALUE)
    ascsim.write("my headers/值.h", '#include "inner.h"\n')
    inner = ascsim.write("my headers/inner.h", "#define VALUE 1\n")
    first = run()
    assert first[0] == 1 and run() == first

    times = inner.stat()
    inner.write_text("#define VALUE 2\n")
    os.utime(inner, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert run()[0] == 2
    ascsim.write(source, VALUE.replace("VALUE,", "VALUE + 10,"))
    assert run()[0] == 12
    inner.unlink()
    assert "inner.h" in ascsim("run", source, search, "my headers", status=1).stderr


def test_run_follows_flags_the_include_path_and_archives(ascsim):
    ascsim.write("value.cpp", VALUE)
    ascsim.write("one/值.h", 'extern "C" int f();\n#define VALUE (f() + 100 + N)\n')
    ascsim.write("two/值.h", 'extern "C" int f();\n#define VALUE (f() + 200 + N)\n')

    def run(folder, n):
        return int(ascsim("run", "value.cpp", f"-DN={n}", "-L.", "-lf", CPATH=folder).stdout.split()[0])

    ascsim.cc("-lib", ascsim.write("f.c", "int f(void) { return 10; }\n"), "-o", "libf.a")
    assert [run("one", 1), run("one", 2), run("two", 2)] == [111, 112, 212]
    ascsim.cc("-lib", ascsim.write("f.c", "int f(void) { return 20; }\n"), "-o", "libf.a")
    assert run("two", 2) == 222


def test_parallel_cold_builds_share_one_cache(ascsim, root):
    cache = ascsim.folder / "cold"

    def build(number):
        source = root / "tests/programs/debugging_switched_off.asc"
        if number % 2:
            return ascsim("run", source, ASCSIM_CACHE_DIR=str(cache))
        ascsim.cc(source, "-O2", "-o", f"{number}.out", ASCSIM_CACHE_DIR=str(cache))
        return ascsim.execute(f"./{number}.out")

    with ThreadPoolExecutor(6) as pool:
        assert [result.stdout for result in pool.map(build, range(6))] == ["PASS\n"] * 6
    assert len(list(cache.glob("*.pch"))) == 2  # the host's and the vector core's


def test_a_damaged_precompiled_header_is_replaced(ascsim):
    cache = ascsim.folder / "own"
    ascsim.write("empty.asc", "")
    ascsim.cc("-c", "empty.asc", ASCSIM_CACHE_DIR=str(cache))
    headers = list(cache.glob("*.pch"))
    headers[0].write_bytes(b"")
    os.truncate(headers[1], headers[1].stat().st_size // 2)
    assert ascsim.cc("-c", "empty.asc", ASCSIM_CACHE_DIR=str(cache)).stderr == ""


def test_without_a_usable_cache_cc_works_and_run_says_why_it_cannot(ascsim):
    cache = str(ascsim.write("file", "") / "cache")
    ascsim.cc(ascsim.write("empty.asc", "int main() {}\n"), ASCSIM_CACHE_DIR=cache)
    ascsim.write("empty.c", "int main(void) {}\n")
    assert "ASCSIM_CACHE_DIR" in ascsim("run", "empty.c", status=2, ASCSIM_CACHE_DIR=cache).stderr


@pytest.mark.parametrize(
    ("command", "status", "pattern"),
    [
        ("", 2, "subcommand"),
        ("frobnicate", 2, "frobnicate"),
        ("env extra", 2, "extra"),
        ("run", 2, "needs a source"),
        ("run good.asc -o x", 2, "use ascsim cc"),
        ("run --threads=none good.asc", 2, "'threads' takes a whole number"),
        ("run --thread=2 good.asc", 2, "'thread'; did you mean 'threads'"),
        ("cc", 2, "no input files"),
        ("cc -lm", 2, "no input files"),
        ("cc good.asc -o", 2, "-o needs a value"),
        ("cc good.asc -o good.asc", 2, "overwrite"),
        ("cc -c good.asc bad.asc -o x.o", 2, "several sources"),
        ("cc -c notes.txt", 2, "notes.txt.*-x asc"),
        ("cc good.asc --frobnicate", 2, "--frobnicate"),
        ("cc vendor.cpp --frobnicate", 2, "--frobnicate"),
        ("cc good.asc --npu-arch=dav-9", 2, "dav-9.*dav-2201"),
        ("cc good.asc --cce-auto-sync=maybe", 2, "on or off"),
        ("cc missing.asc", 1, "cannot read missing.asc"),
        ("run missing", 1, "cannot read missing"),
        ("cc bad.asc", 1, r"^bad.asc:1:\d+: error: "),
        ("run bad.asc", 1, r"^bad.asc:1:\d+: error: "),
        ("cc bad.c", 1, r"^bad.c:1:\d+: error: "),
        ("cc good.asc -lnonesuch", 1, "nonesuch"),
        ("cc -c good.asc -o missing/x.o", 1, "missing/x.o"),
        ("cc good.asc --npu-arch=dav-2002", 69, "dav-2002"),
        ("run good.asc --npu-soc=Ascend310P3", 69, "Ascend310P3"),
        ("cc good.asc --cce-nonesuch", 69, "--cce-nonesuch"),
        ("cc -c good.asc --cce-aicpu-lmine", 69, "AI CPU library mine"),
        ("cc -c good.asc --cce-auto-sync-log=log", 69, "--cce-auto-sync-log"),
        ("cc -c constant.cpp", 69, "^constant.cpp:2:.*does not support 'ACL_ERROR_GE_FAILURE'"),
        ("cc -c vendor.cpp", 69, "^vendor.cpp:1:.*does not support 'hccl/hccl.h'"),
    ],
)
def test_failures_have_their_status_and_name_the_cause(ascsim, command, status, pattern):
    ascsim.write("good.asc", "int main() {}\n")
    ascsim.write("bad.asc", "int main() { return nothing; }\n")
    ascsim.write("bad.c", "int main(void) { return nothing; }\n")
    ascsim.write("vendor.cpp", '#include "hccl/hccl.h"\n')
    ascsim.write("constant.cpp", '#include "acl/acl_rt.h"\nint code = aclInit(0) + ACL_ERROR_GE_FAILURE;\n')
    ascsim.write("notes.txt", "")
    errors = ascsim(*command.split(), status=status).stderr
    assert re.search(pattern, errors), errors
    assert len(errors.splitlines()) <= 4, errors
    assert not list(ascsim.folder.glob("*.o*"))


@pytest.mark.parametrize("command", ["--help", "--version", "run --help", "cc --help", "cc -help", "cc --version"])
def test_help_goes_to_standard_output(ascsim, command):
    assert "ascsim" in ascsim(*command.split()).stdout


def test_a_built_program_names_the_nearest_option(ascsim):
    program = ascsim.build(ascsim.write("empty.asc", "int main() {}\n"))
    assert "did you mean 'timeout'" in ascsim.execute(program, status=2, ASCSIM_OPTIONS="timeot=1").stderr


def test_no_temporary_file_is_left(ascsim):
    scratch = ascsim.folder / "scratch"
    scratch.mkdir()
    ascsim("run", ascsim.write("good.asc", "int main() {}\n"), TMPDIR=str(scratch))
    ascsim("run", ascsim.write("bad.asc", "int main() {\n"), status=1, TMPDIR=str(scratch))
    assert not list(scratch.iterdir())


def test_a_nest_of_unrolled_loops_stays_small(ascsim):
    source = """
        #include "kernel_operator.h"
        __global__ __vector__ void nest(__gm__ float* x) {
          PRAGMA for (int i = 0; i < 8; ++i)
            PRAGMA for (int j = 0; j < 8; ++j)
              PRAGMA for (int k = 0; k < 8; ++k) x[i] += x[64 * i + 8 * j + k];
        }
    """
    sizes = []
    for pragma in ['_Pragma("unroll")', ""]:
        ascsim.cc("-c", ascsim.write("nest.asc", source.replace("PRAGMA", pragma)), "-o", "nest.o")
        sizes.append((ascsim.folder / "nest.o").stat().st_size)
    assert sizes[0] < 2 * sizes[1]
