"""AI CPU kernels: their launch, their order against AI Core streams, their faults, and find_package(AICPU)."""

import re

import pytest
from test_cmake import build

SHARED = """
    #include <cstdint>
    struct Tiling { volatile uint64_t ready; int32_t count; };
    struct Arguments { Tiling* tiling; int32_t* values; int32_t count; };
"""

KERNELS = """
    #include <algorithm>
    #include <vector>
    #include "aicpu_api.h"
    #include "securec.h"
    #include "shared.h"
    int helper() { return 7; }  // the host has one too
    extern "C" __global__ __aicpu__ uint32_t tile(void* raw) {
      const Arguments& arguments = *static_cast<Arguments*>(raw);
      std::vector<int32_t> sorted(arguments.values, arguments.values + arguments.count);
      std::sort(sorted.begin(), sorted.end());
      memcpy_s(arguments.values, 4 * sorted.size(), sorted.data(), 4 * sorted.size());
      arguments.tiling->count = sorted.back();
      AscendC::DataStoreBarrier();
      arguments.tiling->ready = 1;  // and it need not return anything
    }
    namespace named {
    template <class T, int size>
    __aicpu__ __global__ unsigned int tell(void*) {
      AscendC::printf("%d %d %s %f %d\\n", size, sizeof(T), "text", 1.5f, int64_t{helper()} << 32);
      return 0;
    }
    template __global__ __aicpu__ unsigned int tell<std::vector<int>, 1>(void*);
    template __global__ __aicpu__ unsigned int tell<char, 2>(void*);
    }
    __global__ __aicpu__ uint32_t misbehave(Arguments* arguments) noexcept {
      const int32_t how = arguments->count;  // the argument
      if (how == 1) arguments->values[1000] = 0;  // an overrun
      assert(how != 2);
      while (how == 3 && *static_cast<volatile int32_t*>(arguments->values) != 0) {}
      if (how == 4) AscendC::printf("%d\\n", arguments->tiling->count);  // never written
      if (how == 5) static_cast<Tiling* volatile>(nullptr)->ready = 0;  // a null pointer
      return 0;
    }
"""

MAIN = """
    #include <string>
    #include <vector>
    #include "acl/acl.h"
    #include "kernel_operator.h"
    #include "shared.h"
    int helper() { return 0; }
    extern "C" __global__ __aicpu__ uint32_t tile(void* arguments);
    extern __global__ __aicpu__ uint32_t misbehave(Arguments* arguments);
    namespace named {
    template <class T, int size>
    extern __aicpu__ __global__ unsigned int tell(void* arguments);
    template extern __global__ __aicpu__ unsigned int tell<std::vector<int>, 1>(void* arguments);
    template extern __global__ __aicpu__ unsigned int tell<char, 2>(void* arguments);
    }
    __global__ __vector__ void use(__gm__ Tiling* tiling, __gm__ int32_t* values) {
      AscendC::printf("%d %d\\n", tiling->count, values[0]);
    }
    __global__ __vector__ void await(__gm__ Tiling* tiling, __gm__ int32_t* values) {
      AscendC::GlobalTensor<uint64_t> line;
      line.SetGlobalBuffer((__gm__ uint64_t*)tiling);
      while (tiling->ready == 0) {
        AscendC::DataCacheCleanAndInvalid<uint64_t, AscendC::CacheLine::SINGLE_CACHE_LINE>(line);
      }
      AscendC::printf("%d %d\\n", tiling->count, values[0]);
      tiling->ready = 0;
    }
    int main(int, char** argv) {
      const std::string mode = argv[1];
      aclrtSetDevice(0);
      aclrtStream cpu, cores;
      aclrtCreateStream(&cpu);
      aclrtCreateStream(&cores);
      aclrtEvent tiled;
      aclrtCreateEvent(&tiled);
      const int32_t values[] = {5, 9, 2};
      Arguments arguments{nullptr, nullptr, 3};
      aclrtMalloc((void**)&arguments.tiling, sizeof(Tiling), ACL_MEM_MALLOC_HUGE_FIRST);
      aclrtMalloc((void**)&arguments.values, 12, ACL_MEM_MALLOC_HUGE_FIRST);
      aclrtMemcpy(arguments.values, 12, values, 12, ACL_MEMCPY_HOST_TO_DEVICE);
      if (mode == "templates") {
        named::tell<std::vector<int>, 1><<<1, nullptr, cpu>>>(&arguments, sizeof(arguments));
        named::tell<char, 2><<<1, nullptr, cpu>>>(nullptr, 0);
      } else if (mode == "polling") {
        aclrtMemset(arguments.tiling, 8, 0, 8);
        await<<<1, 0, cores>>>(arguments.tiling, arguments.values);
        tile<<<1, nullptr, cpu>>>(&arguments, sizeof(arguments));
      } else if (mode.size() == 1) {
        arguments.count = std::stoi(mode);
        misbehave<<<1, nullptr, cpu>>>(&arguments, mode == "0" ? sizeof(&arguments) : sizeof(arguments));
      } else {
        tile<<<1, nullptr, cpu>>>(&arguments, sizeof(arguments));
        arguments.count = 0;  // the launch has taken a copy
        aclrtRecordEvent(tiled, cpu);
        if (mode == "event") aclrtStreamWaitEvent(cores, tiled);
        use<<<1, 0, mode == "one-stream" ? cpu : cores>>>(arguments.tiling, arguments.values);
      }
      printf("status %d\\n", aclrtSynchronizeDevice());
    }
"""


@pytest.fixture(scope="module", params=["-O0", "-O2"])
def program(module_ascsim, request):
    for name, text in {"shared.h": SHARED, "kernels.aicpu": KERNELS, "main.asc": MAIN}.items():
        module_ascsim.write(name, text)
    libraries = ["--cce-aicpu-L/any/folder", "--cce-aicpu-laicpu_api"]
    return module_ascsim.build("kernels.aicpu", "main.asc", *libraries, request.param, output=f"demo{request.param}")


@pytest.mark.parametrize("mode", ["event", "polling"])
def test_a_core_sees_what_the_cpu_wrote(ascsim, program, mode):
    assert ascsim.printed(program, mode) == ["9 2", "status 0"]
    assert ascsim.execute(program, mode).stderr == ""


def test_templates_print(ascsim, program):
    assert ascsim.printed(program, "templates") == [f"{start} text 1.500000 {7 << 32}" for start in ("1 24", "2 1")] + [
        "status 0"
    ]


@pytest.mark.parametrize(
    ("mode", "pattern"),
    [
        (
            "no-event",
            r"kernel use on stream \d+ reads Global Memory that kernel tile may still be writing \[host-race\]",
        ),
        (
            "one-stream",
            r"main.asc:\d+:\d+: error: kernel use is launched on a stream that has carried an AI CPU kernel",
        ),
    ],
)
def test_the_two_kinds_need_two_streams_and_an_event(ascsim, program, mode, pattern):
    assert re.search(pattern, ascsim.execute(program, mode, status=66).stderr)


@pytest.mark.parametrize(
    ("mode", "line", "pattern", "status"),
    [
        (
            "0",
            "the argument",
            r"reads byte 19 of its argument, and the launch copied 8 bytes \[out-of-bounds\]",
            507018,
        ),
        ("1", "an overrun", r"writes 3992 bytes past the end of a 12-byte allocation.*\[out-of-bounds\]", 507018),
        ("2", "assert", r"`how != 2` false \[assertion\]", 507018),
        ("3", "while", r"time limit of 0.2 s ran out \[timeout\]", 507017),
        ("4", "never written", r"warning: .*bytes 8\.\.11 of the 16-byte allocation.*\[uninitialized\]", 0),
        ("5", "a null pointer", r"through a null pointer \[out-of-bounds\]", 507018),
    ],
)
def test_a_fault_names_its_line(ascsim, program, mode, line, pattern, status):
    result = ascsim.execute(program, mode, status=None, ASCSIM_OPTIONS="timeout=0.2" if mode == "3" else "")
    assert re.search(rf"kernels.aicpu:\d+:\d+: .*{pattern}\n.*{line}", result.stderr), result.stderr
    assert f"status {status}" in result.stdout
    assert (result.returncode == 0) == (status == 0)


@pytest.mark.parametrize(
    ("source", "pattern"),
    [
        ("__global__ __aicpu__ void f(void*) {}", "returns a status"),
        ("__global__ __aicpu__ int f(int) { return 0; }", "takes one pointer"),
        ("__global__ __aicpu__ int f(void*, void*) { return 0; }", "takes one pointer"),
        ("__aicpu__ int f(void*) { return 0; }", "needs both __global__ and __aicpu__"),
        ("__global__ int f(void*) { return 0; }", "needs both __global__ and __aicpu__"),
        ("namespace { __global__ __aicpu__ int f(void*) { return 0; } }", "unnamed namespace"),
    ],
)
def test_what_the_documentation_rules_out_is_refused(ascsim, source, pattern):
    ascsim.write("bad.cpp", source)
    assert re.search(rf"bad.cpp:1:\d+: error: .*{pattern}", ascsim.cc("-c", "-x", "aicpu", "bad.cpp", status=1).stderr)


@pytest.mark.parametrize(("generator", "library"), [("Ninja", "SHARED"), ("Unix Makefiles", "STATIC")])
def test_cmake_builds_a_library_with_typed_parameters(ascsim, generator, library):
    ascsim.write(
        "project/CMakeLists.txt",
        f"""
        cmake_minimum_required(VERSION 3.16)
        find_package(ASC REQUIRED)
        find_package(AICPU REQUIRED)
        project(both LANGUAGES ASC AICPU CXX)
        add_compile_options(--cce-aicpu-launch-with-interface)
        add_library(kernels {library} first.aicpu second.cpp)
        set_source_files_properties(second.cpp PROPERTIES LANGUAGE AICPU)
        add_executable(demo main.asc)
        target_link_libraries(demo PRIVATE kernels)
        """,
    )
    for name in ("first.aicpu", "second.cpp"):
        ascsim.write(
            f"project/{name}",
            f"""
            #include "aicpu_api.h"
            struct Three {{ long a, b, c; }};
            __global__ __aicpu__ int {name.split(".")[0]}(char small, Three three, float last) {{
              AscendC::printf("{name} %d %d %f\\n", small, three.c, last);
              return 0;
            }}
            """,
        )
    ascsim.write(
        "project/main.asc",
        """
        #include "acl/acl.h"
        struct Three { long a, b, c; };
        extern __global__ __aicpu__ int first(char, Three, float);
        extern __global__ __aicpu__ int second(char, Three, float);
        int main() {
          first<<<1, 0, nullptr>>>(1, Three{2, 3, 4}, 5);
          second<<<1, 0, nullptr>>>(6, Three{7, 8, 9}, 10);
          return aclrtSynchronizeDevice();
        }
        """,
    )
    demo = build(ascsim, "project", generator) / "demo"
    assert ascsim.printed(demo) == ["first.aicpu 1 4 5.000000", "second.cpp 6 9 10.000000"]
