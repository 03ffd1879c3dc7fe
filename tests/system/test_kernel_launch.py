"""The older kernel-launch projects: ascendc_library, tikicpulib and the CCE language."""

import os
import shlex

import pytest


def shell(ascsim, script, **options):
    """Runs a script as a project's run.sh does: it knows only where the toolkit is."""
    home = shlex.quote(str(ascsim.path.parents[1]))
    return ascsim.execute("bash", "-ec", f"HOME_PATH={home}; source $HOME_PATH/bin/setenv.bash\n{script}", **options)


def line_of(source, text):
    [number] = [number for number, line in enumerate(source.read_text().splitlines(), 1) if text in line]
    return f"{source.name}:{number}:"


SCALE = """
    #include "kernel_operator.h"
    #include "plan.h"
    using namespace AscendC;
    extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, Plan plan, float factor) {
      TPipe pipe;
      TQue<TPosition::VECIN, 1> in;
      TQue<TPosition::VECOUT, 1> out;
      pipe.InitBuffer(in, 1, 256);
      pipe.InitBuffer(out, 1, 256);
      GlobalTensor<float> from, to;
      from.SetGlobalBuffer((__gm__ float*)x + GetBlockIdx() * plan.length);
      to.SetGlobalBuffer((__gm__ float*)y + GetBlockIdx() * plan.length);
      auto a = in.AllocTensor<float>();
      DataCopy(a, from, plan.length);
      in.EnQue(a);
      a = in.DeQue<float>();
      auto b = out.AllocTensor<float>();
      if (TILING_KEY_IS(0)) Muls(b, a, factor, plan.length);
      if (TILING_KEY_LIST(7, 8)) Adds(b, a, factor + plan.extra, plan.length);
      if (TILING_KEY_IS(9)) Add(b, b, a, plan.length);
      out.EnQue(b);
      in.FreeTensor(a);
      b = out.DeQue<float>();
      DataCopy(to, b, plan.length);
      out.FreeTensor(b);
    }
"""
PLAN = "#pragma once\nstruct Plan { int length; float extra; };\n"


@pytest.fixture(scope="module")
def library(module_ascsim):
    ascsim = module_ascsim
    ascsim.write(
        "我的 工程/CMakeLists.txt",
        """
        cmake_minimum_required(VERSION 3.16)
        project(launch CXX)
        include(${ASCEND_CANN_PACKAGE_PATH}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
        ascendc_library(loaded SHARED scale.cpp)
        ascendc_include_directories(loaded PRIVATE coverage)
        ascendc_fatbin_library(binary scale.cpp coverage/plan.h)
        ascendc_include_directories(binary coverage)
        ascendc_library(fixed others.cpp)
        ascendc_compile_definitions(fixed PRIVATE HAVE_WORKSPACE -DHAVE_TILING "PAIR=1,2")
        ascendc_compile_options(fixed PRIVATE -mllvm -cce-a -mllvm -cce-b -DA=3 -forward-options-to-host-compiler -DB=4)
        add_executable(demo main.cpp by_hand.cpp)
        target_include_directories(demo PRIVATE coverage)
        target_compile_options(demo PRIVATE -std=c++11 -Wall -Wextra -Werror)
        target_link_libraries(demo PRIVATE host_intf_pub loaded fixed tiling_api)
        install(TARGETS demo RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
        """,
    )
    ascsim.write("我的 工程/coverage/plan.h", PLAN)
    ascsim.write("我的 工程/scale.cpp", SCALE)
    ascsim.write(
        "我的 工程/others.cpp",
        """
        #include "kernel_operator.h"
        enum class Mode : short { plain, odd = -5 };
        namespace inner {
        __global__ __aicore__ void show(Mode mode, bool flag, int64_t wide, GM_ADDR workspace, GM_ADDR tiling) {
          AscendC::printf("%d %d %ld %d %d %d %d\\n", int(mode), int(flag), wide, PAIR, A, __NPU_ARCH__);
          AscendC::printf("%ld %ld\\n", workspace - tiling, GetSysWorkSpacePtr() - tiling);
        }
        }
        template <int n> __global__ __aicore__ void moved(GM_ADDR workspace, GM_ADDR tiling) {
          AscendC::printf("%ld\\n", (workspace - tiling) * n);
        }
        void moved_do(uint8_t* workspace) { moved<B><<<1, nullptr, nullptr>>>(workspace, workspace); }
        """,
    )
    ascsim.write(
        "我的 工程/by_hand.cpp",
        """
        #include "plan.h"
        extern "C" unsigned aclrtlaunch_scale(unsigned blocks, void* stream, void* x, void* y, Plan*, float);
        unsigned by_hand(void* x, Plan* plan) { return aclrtlaunch_scale(2, nullptr, x, x, plan, 5); }
        """,
    )
    ascsim.write(
        "我的 工程/main.cpp",
        """
        #include <cstdio>
        #include "acl/acl.h"
        #include "aclrtlaunch_scale.h"
        #include "aclrtlaunch_show.h"
        #include "plan.h"
        enum class Mode : short { plain, odd = -5 };
        unsigned by_hand(void* x, Plan* plan);
        void moved_do(uint8_t* workspace);
        int main(int count, char**) {
          float values[16];
          for (int i = 0; i < 16; ++i) values[i] = i;
          void* x;
          aclrtMalloc(&x, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
          aclrtMemcpy(x, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);
          Plan plan{8, 0};
          if (count > 1) {
            printf("%u\\n", ACLRT_LAUNCH_KERNEL(scale)(1, &plan, x, x, plan, 2));
            printf("%u\\n", ACLRT_LAUNCH_KERNEL(scale)(1, nullptr, x, x, static_cast<Plan*>(nullptr), 2));
            printf("%u\\n", ACLRT_LAUNCH_KERNEL(scale)(0, nullptr, x, x, plan, 2));
            return 0;
          }
          unsigned status = ACLRT_LAUNCH_KERNEL(scale)(2, nullptr, x, x, plan, 2);
          status |= ACLRT_LAUNCH_KERNEL(scale)(2, nullptr, x, x, &plan, 3) | by_hand(x, &plan);
          status |= ACLRT_LAUNCH_KERNEL(show)(1, nullptr, Mode::odd, true, 1L << 40, x, x);
          aclrtBinHandle binary;
          aclrtFuncHandle function;
          struct { void *x, *y; Plan plan; float factor; } arguments{x, x, plan, 7};
          status |= aclrtBinaryLoadFromFile("我的 工程/out/fatbin/binary/binary.o", nullptr, &binary);
          status |= aclrtBinaryGetFunction(binary, "scale", &function);
          status |= aclrtLaunchKernelWithHostArgs(function, 2, nullptr, nullptr, &arguments, sizeof arguments, 0, 0);
          moved_do(static_cast<uint8_t*>(x));
          status |= aclrtSynchronizeStream(nullptr);
          aclrtMemcpy(values, sizeof values, x, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST);
          for (float value : values) printf("%g ", value);
          return status;
        }
        """,
    )
    shell(
        ascsim,
        """cmake -S "我的 工程" -B build -G Ninja -DASCEND_CANN_PACKAGE_PATH=$HOME_PATH -DSOC_VERSION=Ascend910B3
        cmake --build build -j1 && cmake --install build""",
    )
    return ascsim


def test_launchers_pass_every_kind_of_argument_and_have_workspace_moves_the_parameter(library):
    lines = library.printed("build/demo")
    assert lines[:3] == [f"-5 1 {1 << 40} 1 2 3 2201", f"{16 << 20} 0", f"{4 * (16 << 20)}"]
    assert lines[3].split() == [str(2 * 3 * 5 * 7 * i) for i in range(16)]


def test_a_failed_launch_returns_its_code_and_names_the_callers_line(library):
    result = library.execute("build/demo", "faulty", status=66)
    main = library.folder / "我的 工程/main.cpp"
    assert [int(code) != 0 for code in result.stdout.split()] == [True, True, False]  # the last fails in its stream
    for call, message in [("1, &plan", "cannot be launched"), ("<Plan*>", "null pointer"), ("(0, null", "0 blocks")]:
        assert any(line_of(main, call) in line and message in line for line in result.stderr.splitlines())


def test_libraries_and_headers_are_installed_as_documented(library):
    out = library.folder / "我的 工程/out"
    for name in ("lib/libfixed.a", "lib/libloaded.so", "include/loaded/aclrtlaunch_scale.h"):
        assert (out / name).is_file()
    assert [path.name for path in out.glob("include/fixed/aclrtlaunch_*")] == ["aclrtlaunch_show.h"]
    shell(library, 'LD_LIBRARY_PATH="我的 工程/out/lib" "我的 工程/out/bin/demo"')


def test_one_build_brings_a_changed_structure_to_the_caller(library):
    assert "no work to do" in library.execute("cmake", "--build", "build").stdout
    library.write("我的 工程/scale.cpp", SCALE.replace('#include "plan.h"', "struct Plan { long length, extra; };"))
    assert "a structure of another size" in library.execute("cmake", "--build", "build", status=1).stdout


def test_have_workspace_needs_a_pointer_and_make_shows_the_kernels_own_line(ascsim):
    ascsim.write(
        "CMakeLists.txt",
        """
        cmake_minimum_required(VERSION 3.16)
        project(launch CXX)
        include($ENV{ASCEND_HOME_PATH}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
        ascendc_library(kernels STATIC kernel.cpp)
        ascendc_compile_definitions(kernels PRIVATE HAVE_WORKSPACE)
        """,
    )
    ascsim.write("kernel.cpp", "__global__ __aicore__ void kernel(GM_ADDR workspace, int count) {}\n")
    errors = shell(ascsim, "cmake -B build && make -C build", status=2).stderr
    assert "kernel.cpp:1:28: error: with HAVE_WORKSPACE, a kernel's last parameter" in errors


CPU_DEBUG = """
    cmake_minimum_required(VERSION 3.16)
    project(debug CXX)
    add_library(kernels SHARED scale.cpp)
    target_link_libraries(kernels PUBLIC tikicpulib::${SOC})
    add_subdirectory(inner)
"""


@pytest.fixture(scope="module")
def debug(module_ascsim):
    ascsim = module_ascsim
    ascsim.write("debug/CMakeLists.txt", CPU_DEBUG)
    ascsim.write(
        "debug/inner/CMakeLists.txt",
        """
        set(CMAKE_PREFIX_PATH ${HOME_PATH}/tools/tikicpulib/lib/cmake)
        find_package(tikicpulib REQUIRED)
        add_library(plain STATIC plain.cpp)
        add_executable(demo main.cpp)
        target_compile_options(demo PRIVATE -Wall -Werror -Wno-maybe-uninitialized)
        target_link_libraries(demo PRIVATE kernels plain ascendcl)
        """,
    )
    ascsim.write("debug/plan.h", PLAN)
    ascsim.write("debug/scale.cpp", SCALE + 'extern "C" __global__ __aicore__ void declared(GM_ADDR) { printf("3"); }')
    ascsim.write("debug/inner/plain.cpp", "#ifdef __ASCSIM__\n#error this is for the C++ compiler\n#endif\n")
    ascsim.write(
        "debug/inner/main.cpp",
        """
        #include "../plan.h"
        #if ASCENDC_CPU_DEBUG == 1 && defined(__CCE_KT_TEST__)
        #define __aicore__
        #undef __global__
        #define __global__
        #include "tikicpulib.h"
        #endif
        extern "C" void scale(uint8_t* x, uint8_t* y, Plan plan, float factor);
        extern "C" __global__ __aicore__ void declared(GM_ADDR y);
        void on_host() {}
        template <int a, int b> __global__ __aicore__ void spare(GM_ADDR y) {
          AscendC::printf("%d\\n", GetSysWorkSpacePtr() != nullptr ? a : b);
        }
        __global__ __aicore__ void print() {
          AscendC::LocalTensor<int32_t> numbers(AscendC::TPosition::VECCALC, 0, 8);
          for (int i = 0; i < 3; ++i) numbers.SetValue(i, 41 + i);
          numbers.Print(2);
          numbers.Print();
        }
        __global__ __aicore__ void save() {
          AscendC::TPipe pipe;
          AscendC::LocalTensor<int16_t> numbers(AscendC::TPosition::VECCALC, 96, 20);
          AscendC::Duplicate<int16_t>(numbers, 0x4241, 20);
          const uint8_t* base = pipe.GetBaseAddr(static_cast<int8_t>(AscendC::TPosition::VECCALC));
          AscendC::printf("%d %d %d\\n", numbers[16].ToFile("numbers.bin"), numbers.ToFile("absent/numbers.bin"),
                          (uint8_t*)numbers.GetPhyAddr() - base);
        }
        int main(int, char** words) {
          const std::string what = words[1];
          AscendC::GmFree(AscendC::GmAlloc(0));
          auto* x = (float*)AscendC::GmAlloc(64);
          auto* y = (float*)AscendC::GmAlloc(what == "short" ? 32 : 64 + 4);
          for (int i = 0; i < 16; ++i) x[i] += i;
          AscendC::SetKernelMode(what == "mode" ? KernelMode::AIC_MODE : KernelMode::AIV_MODE);
          ICPU_SET_TILING_KEY(words[2] ? atoi(words[2]) : 0);
          Plan plan{what == "short" ? 64 : 8, 0.5f};
          ICPU_RUN_KF(scale, 2, (uint8_t*)x, (uint8_t*)y, plan, 3);
          if (what == "replace") memset(y, 0, 64);
          if (what == "values" || what == "replace")
            for (int i = 0; i < 17; ++i) printf("%g ", y[i]);
          if (what == "file") fwrite(y, 4, 16, fopen("/dev/null", "w"));
          if (what == "copy") std::vector<float> copy(y, y + 16);
          auto function = spare<1, 0>;
          if (what == "spare") ICPU_RUN_KF(function, 1, (uint8_t*)y);
          if (what == "spare") ICPU_RUN_KF((spare<2, 0>), 1, (uint8_t*)y);
          if (what == "spare") ICPU_RUN_KF(declared, 1, (uint8_t*)y);
          if (what == "host") ICPU_RUN_KF(on_host, 1);
          if (what == "print") ICPU_RUN_KF(print, 1);
          if (what == "save") ICPU_RUN_KF(save, 1);
          if (what == "foreign") AscendC::GmFree(&plan);
          if (what == "twice") AscendC::GmFree(x);
          if (what == "huge") AscendC::GmAlloc(size_t{1} << 50);
          AscendC::GmFree(x);
          if (what != "leak") AscendC::GmFree(y);
        }
        """,
    )
    home = ascsim.path.parents[1]
    ascsim.execute("cmake", "-S", "debug", "-B", "debug/out", f"-DHOME_PATH={home}", "-DSOC=Ascend910B1")
    ascsim.execute("cmake", "--build", "debug/out")
    return lambda *words, **options: ascsim.execute("debug/out/inner/demo", *words, **options)


@pytest.mark.parametrize(("key", "rule"), [(0, lambda x: 3 * x), (8, lambda x: x + 3.5)])
def test_the_tiling_key_picks_the_branch_and_gm_alloc_gives_zeros(debug, key, rule):
    result = debug("values", key)
    assert [float(word) for word in result.stdout.split()] == [*map(rule, range(16)), 0] and result.stderr == ""


def test_kernels_launch_however_they_are_named_and_get_a_system_workspace(debug):
    assert [line.split()[-1] for line in debug("spare").stdout.splitlines()] == ["1", "2", "3"]


def test_print_shows_elements_without_judging_them(debug):
    result = debug("print")
    assert [result.stdout.count(number) for number in ("41", "42", "43")] == [2, 2, 1] and result.stderr == ""


def test_a_tensor_goes_to_a_file_and_lies_at_its_offset_from_the_base(debug, module_ascsim):
    result = debug("save")
    assert result.stdout.split()[-3:] == ["0", "1", "96"] and result.stderr == ""
    assert (module_ascsim.folder / "numbers.bin").read_bytes() == b"AB" * 4


@pytest.mark.parametrize(("reader", "line"), [("values", 'printf("%g'), ("file", "fwrite"), ("copy", None)])
def test_a_result_of_undefined_data_is_an_error_when_the_host_reads_it(debug, module_ascsim, reader, line):
    errors = debug(reader, 9, status=66).stderr
    assert errors.count("[uninitialized]") == 1
    assert line_of(module_ascsim.folder / "debug/scale.cpp", "Add(b, b") in errors
    assert line is None or line_of(module_ascsim.folder / "debug/inner/main.cpp", line) in errors


@pytest.mark.parametrize("use", ["none", "replace"])
def test_undefined_data_that_the_host_does_not_read_is_silent(debug, use):
    assert debug(use, 9).stderr == ""


@pytest.mark.parametrize(
    ("words", "status", "line", "message"),
    [
        (["short"], 66, "auto* x =", "[out-of-bounds]"),
        (["foreign"], 66, "&plan", "did not come from GmAlloc"),
        (["twice"], 66, '"twice"', "[use-after-free]"),
        (["huge"], 66, '"huge"', "do not fit on the device"),
        (["host"], 69, "(on_host", "a function that is not __global__"),
        (["leak"], 0, "auto* y =", "[leak]"),
        (["mode"], 0, "ICPU_RUN_KF(scale", "which KernelMode::AIC_MODE leaves out"),
        (["none", -1], 0, "ICPU_SET_TILING_KEY", "must not be negative"),
    ],
)
def test_mistakes_name_their_line(debug, module_ascsim, words, status, line, message):
    errors = debug(*words, status=status).stderr
    assert message in errors and line_of(module_ascsim.folder / "debug/inner/main.cpp", line) in errors


def test_a_coupled_mode_chip_is_named(ascsim):
    ascsim.write("CMakeLists.txt", CPU_DEBUG.replace("add_subdirectory(inner)", "find_package(tikicpulib)"))
    ascsim.write("scale.cpp", "")
    result = shell(ascsim, "cmake -B out -DSOC=Ascend310P1 && make -C out", status=2)
    assert "does not support the chip Ascend310P1" in result.stderr and "69" in result.stderr


def test_ccec_takes_the_flags_of_the_cce_language(ascsim):
    ascsim.write(
        "main.cpp",
        """
        #include "acl/acl.h"
        #define __aicore__ [aicore]
        #include "kernel_operator.h"
        __global__ __aicore__ void kernel() { AscendC::printf("%d\\n", TILING_KEY_IS(3)); }
        int main() { kernel<<<1, nullptr, nullptr>>>(); return aclrtSynchronizeStream(nullptr); }
        """,
    )
    shell(
        ascsim,
        """ccec -xcce -I$ASCEND_HOME_DIR/acllib/include --cce-aicore-arch=dav-c220-vec --cce-auto-sync \
            -mllvm -cce-aicore-addr-transform -mllvm -api-deps-filter -DTILING_KEY_VAR=3 -o main.o -c main.cpp
        ccec --cce-fatobj-link main.o -L$ASCEND_HOME_DIR/runtime/lib64 -lstdc++ -lruntime_camodel -lascendcl""",
    )
    assert ascsim.printed("./a.out") == ["1"]
    shell(ascsim, "ccec -xcce --cce-aicore-arch=dav-m300 -c main.cpp", status=69)


@pytest.mark.parametrize("script", ["set_env.sh", "toolkit/bin/setenv.bash"])
def test_the_toolkits_other_scripts_set_the_same_environment(ascsim, script):
    home = ascsim.path.resolve().parents[1]
    result = ascsim.execute("bash", "-uc", 'source "$0"; echo "$ASCEND_HOME_DIR"; command -v ccec', home / script)
    assert result.stdout.splitlines() == [str(home), str(home / "bin/ccec")]
    assert (home / f"{os.uname().machine}-linux/lib64/libascendcl.so").is_file()
