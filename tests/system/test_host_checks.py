"""The checks on the host's side, across the ways to build a program and to end it."""

import pytest

PROGRAM = """
    #include <stdlib.h>
    #include <sys/wait.h>
    #include <unistd.h>
    #include "acl/acl.h"
    int main(int argc, char** argv) {
      void *kept, *freed;
      aclrtMalloc(&kept, 100, ACL_MEM_MALLOC_HUGE_FIRST);
      aclrtMalloc(&freed, 8, ACL_MEM_MALLOC_HUGE_FIRST);
      for (const char* step = argv[1]; *step; ++step) {
        if (*step == 'f') aclrtFree(freed);
        if (*step == 'k') aclrtFree(kept);
        if (*step == 'r') aclrtSetDevice(0), aclrtResetDevice(0);
        if (*step == 'z') aclFinalize();
        if (*step == 'a') aclrtMemsetAsync(kept, 100, 0, 100, NULL);
        if (*step == 's') aclrtMemset(kept, 100, 0, 100);
        if (*step == 'c' && fork() == 0) exit(0);
        if (*step == 'c') wait(NULL);
      }
    }
"""
LEAK = "warning: 100 bytes of Global Memory from 1 call of aclrtMalloc are never freed [leak]"


@pytest.mark.parametrize("flags", [[], ["-O2"], ["-g"], ["-g0"]], ids=" ".join)
def test_lines_need_no_debug_information(ascsim, flags):
    ascsim.write("main.asc", PROGRAM)
    ascsim.cc("-c", "main.asc", *flags)
    assert (".debug_" in ascsim.execute("readelf", "-S", "main.o").stdout) == (flags == ["-g"])
    assert f"main.asc:7:3: {LEAK}" in ascsim.execute(ascsim.build("main.o"), "f").stderr


def test_another_compilers_calls_are_named_without_lines(ascsim):
    ascsim.write("main.c", PROGRAM)
    program = ascsim.build("main.c")
    assert f"ascsim: {LEAK}" in ascsim.execute(program, "f").stderr
    race = "ascsim: error: aclrtMemset writes Global Memory that aclrtMemsetAsync may still be writing [host-race]"
    assert race in ascsim.execute(program, "as", status=66).stderr


def test_a_leak_is_reported_only_in_a_sound_program_that_cleans_up(ascsim):
    ascsim.write("main.c", PROGRAM)
    program = ascsim.build("main.c")
    for steps in ("f", "r", "z"):
        assert "[leak]" in ascsim.execute(program, steps).stderr
    for steps in ("", "fk", "fck"):
        assert ascsim.execute(program, steps).stderr == ""
    assert "[leak]" not in ascsim.execute(program, "ff", status=66).stderr


def test_check_0_turns_them_off(ascsim):
    ascsim.write("main.c", PROGRAM)
    assert ascsim.execute(ascsim.build("main.c"), "asff", ASCSIM_OPTIONS="check=0").stderr == ""


def test_lines_outlive_their_library(ascsim):
    ascsim.write(
        "library.asc",
        """
        #include "kernel_operator.h"
        #include "acl/acl.h"
        __global__ __vector__ void store(__gm__ int* word) { *word = 1; }
        extern "C" void* start() {
          int* word = nullptr;
          aclrtMalloc((void**)&word, 4, ACL_MEM_MALLOC_HUGE_FIRST);
          store<<<1, 0, nullptr>>>(word);
          return word;
        }
        """,
    )
    ascsim.write(
        "main.c",
        """
        #include <dlfcn.h>
        #include "acl/acl.h"
        int main(void) {
          void* library = dlopen("./library.so", RTLD_NOW);
          void* word = ((void* (*)(void))dlsym(library, "start"))();
          dlclose(library);
          aclrtFree(word);
        }
        """,
    )
    ascsim.cc("-shared", "library.asc", "-o", "library.so")
    text = ascsim.execute(ascsim.build("main.c"), status=66).stderr
    assert "aclrtFree frees Global Memory that kernel store may still be writing" in text
    for line in (3, 6, 7):
        assert f"library.asc:{line}:" in text
