"""Objects, libraries and mixed languages, built with the vendor compiler's flags."""

import pytest

KERNEL = """
    #include "kernel_operator.h"
    __global__ __vector__ void greet(int n) { AscendC::printf("kernel got %d\\n", n); }
    extern "C" void launch(int n) { greet<<<1, 0, nullptr>>>(n); }
"""
MAIN = """
    #include "acl/acl.h"
    extern "C" void launch(int n);
    int main() {
      aclrtSetDevice(0);
      launch(7);
      return aclrtSynchronizeDevice();
    }
"""


@pytest.fixture
def project(ascsim):
    ascsim.write("kernel.asc", KERNEL)
    ascsim.write("main.cpp", MAIN)
    return ascsim


def assert_greets(ascsim, *arguments):
    assert "kernel got 7" in ascsim.execute(ascsim.build(*arguments)).stdout


def test_objects_take_their_sources_names(project):
    project.cc("-c", "kernel.asc", "main.cpp")
    assert_greets(project, "kernel.o", "main.o")


def test_bisheng_is_the_compiler_and_writes_a_out(project):
    project.execute(project.path.with_name("bisheng"), "main.cpp", "kernel.asc", "--npu-arch=dav-2201")
    assert "kernel got 7" in project.execute("./a.out").stdout


def test_shared_library(project):
    project.cc("-shared", "-fPIC", "kernel.asc", "-o", "libkernel.so")
    assert_greets(project, "main.cpp", "-L.", "-lkernel", f"-Wl,-rpath,{project.folder}")


def test_shared_library_can_be_loaded_and_unloaded_by_a_plain_program(project):
    project.cc("-shared", "kernel.asc", "-o", "libkernel.so")
    project.write(
        "loader.c",
        """
        #include <dlfcn.h>
        int main(void) {
          for (int n = 1; n <= 2; ++n) {
            void* library = dlopen("./libkernel.so", RTLD_NOW);
            ((int (*)(int))dlsym(library, "aclrtSetDevice"))(0);
            ((void (*)(int))dlsym(library, "launch"))(n);
            ((int (*)(void))dlsym(library, "aclrtSynchronizeDevice"))();
            dlclose(library);
          }
        }
        """,
    )
    project.execute("gcc", "loader.c", "-o", "loader")
    output = project.execute("./loader").stdout
    assert "kernel got 1" in output and "kernel got 2" in output


def test_static_library_takes_sources_objects_and_archives(project):
    project.write("a.c", "int a(void) { return 0; }\n")
    project.write("b.c", "int b(void) { return 0; }\n")
    project.cc("-c", "a.c")
    project.cc("-lib", "b.c", "-o", "libb.a")
    project.cc("-lib", "kernel.asc", "a.o", "libb.a", "-o", "libkernel.a")
    assert_greets(project, "main.cpp", "-L", ".", "-l", "kernel", "-Wl,--require-defined=a,--require-defined=b")


def test_x_asc_applies_to_the_files_after_it(project):
    project.write("kernel.cpp", KERNEL)
    project.write("main.cpp", "#ifdef __gm__\n#error read as Ascend C\n#endif\n" + MAIN)
    assert_greets(project, "-x", "asc", "kernel.cpp", "-x", "none", "main.cpp")


def test_c_calls_acl_and_kernels(project):
    project.write("main.c", MAIN.replace('extern "C" ', "").replace("launch(7)", "int class = 7; launch(class)"))
    assert_greets(project, "main.c", "kernel.asc", "-std=c++17")


@pytest.mark.parametrize(
    "flags",
    [
        "-std=c++11 -fno-PIC -flto",
        "-std=c++20 -O3 -g -Wall -Wextra -Wpedantic -Werror -fvisibility=hidden -fstack-protector -Wl,--gc-sections",
    ],
)
def test_common_project_flags(project, flags):
    assert_greets(project, "main.cpp", "kernel.asc", *flags.split())


def test_gcc_links_with_the_vendors_library_names(project):
    project.cc("-c", "kernel.asc")
    script = (
        f'eval "$("{project.path}" env)" && g++ main.cpp kernel.o -I"$ASCEND_HOME_PATH/include" -lascendcl && ./a.out'
    )
    assert "kernel got 7" in project.execute("sh", "-c", script).stdout


def test_every_documented_library_name_links(project):
    names = (
        "ascendc_runtime runtime profapi unified_dlog mmpa ascend_dump c_sec error_manager ascendcl "
        "tiling_api register graph_base platform m dl"
    )
    archives = ["-l:libascendc_runtime.a", "-l:libtiling_api.a"]
    assert_greets(project, "main.cpp", "kernel.asc", *archives, *(f"-l{name}" for name in names.split()))


def test_a_source_launches_another_sources_kernel_and_both_use_one_template(ascsim):
    ascsim.write(
        "shared.h",
        """
        #include "kernel_operator.h"
        template <int n> __global__ __vector__ void common() { AscendC::printf("common %d\\n", n); }
        static __global__ __vector__ void own() { AscendC::printf("own %s\\n", NAME); }
        __global__ __vector__ void first();
        """,
    )
    ascsim.write(
        "a.asc",
        """
        #define NAME "a"
        #include "shared.h"
        __global__ __vector__ void first() { AscendC::printf("first\\n"); }
        void from_a() { common<1><<<1, 0>>>(); own<<<1, 0>>>(); }
        """,
    )
    ascsim.write(
        "b.asc",
        """
        #define NAME "b"
        #include "acl/acl.h"
        #include "shared.h"
        void from_a();
        int main() {
          aclrtSetDevice(0);
          from_a();
          first<<<1, 0>>>();
          common<1><<<1, 0>>>();
          own<<<1, 0>>>();
          return aclrtSynchronizeDevice();
        }
        """,
    )
    output = ascsim.printed(ascsim.build("a.asc", "b.asc"))
    assert output == ["common 1", "own a", "first", "common 1", "own b"]


@pytest.fixture
def separate(ascsim):
    ascsim.write(
        "library.asc",
        """
        #include "kernel_operator.h"
        __gm__ int counter = 5;
        extern const __gm__ int table[2] = {10, 20};
        __aicore__ int side() { if ASCEND_IS_AIC { return 1; } else { return 2; } }
        """,
    )
    ascsim.write(
        "user.asc",
        """
        #include "acl/acl.h"
        #include "kernel_operator.h"
        extern __gm__ int counter;
        extern const __gm__ int table[2];
        __aicore__ int side();
        __global__ __cube__ void cube() { AscendC::printf("cube %d %d\\n", side(), counter++); }
        __global__ __vector__ void vector(int i) { AscendC::printf("vector %d %d %d\\n", side(), counter, table[i]); }
        int main() {
          aclrtSetDevice(0);
          cube<<<1, 0>>>();
          vector<<<1, 0>>>(1);
          return aclrtSynchronizeDevice();
        }
        """,
    )
    return ascsim


def test_dc_shares_device_functions_and_variables(separate):
    separate.cc("-dc", "library.asc", "-o", "library.o")
    separate.cc("-dc", "user.asc", "-o", "user.o")
    output = separate.printed(separate.build("library.o", "user.o"))
    assert output == ["cube 1 5", "vector 2 6 20"]


def test_without_dc_the_error_asks_for_it(separate):
    assert "-dc" in separate.cc("library.asc", "user.asc", status=1).stderr


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], "2201 Ascend910B1 48"),
        (["--npu-soc=Ascend910B3"], "2201 Ascend910B3 40"),
        (["--npu-arch", "dav-2201", "--npu-soc", "Ascend910B4"], "2201 Ascend910B4 40"),
        (["--npu-soc=Ascend310P3", "--npu-arch=dav-2201"], "2201 Ascend910B1 48"),
        (["--npu-soc=Ascend950PR_9599"], "3510 Ascend950PR_9599 72"),
        (["--npu-arch=dav-2201", "--npu-soc=Ascend950PR_9599"], "2201 Ascend910B1 48"),
    ],
)
def test_npu_soc_picks_the_model_unless_npu_arch_contradicts_it(ascsim, flags, expected):
    ascsim.write(
        "soc.asc",
        """
        #include "acl/acl.h"
        #include "kernel_operator.h"
        __global__ __vector__ void arch() { AscendC::printf("%d\\n", __NPU_ARCH__); }
        int main() {
          aclrtSetDevice(0);
          arch<<<1, 0>>>();
          aclrtSynchronizeDevice();
          int64_t cores = 0;
          aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores);
          printf("%s %ld\\n", aclrtGetSocName(), cores);
        }
        """,
    )
    assert " ".join(ascsim.printed(ascsim.build("soc.asc", *flags))) == expected


def test_dependency_file_lists_the_headers_of_both_sides(ascsim):
    ascsim.write("device.h", "")
    ascsim.write("host.h", "")
    ascsim.write("k.asc", '#ifdef __NPU_ARCH__\n#include "device.h"\n#else\n#include "host.h"\n#endif\n')
    ascsim.cc("-c", "k.asc", "-MMD")
    words = (ascsim.folder / "k.d").read_text().split()
    assert {"k.o:", "k.asc", "device.h", "host.h"} <= set(words)


@pytest.mark.parametrize("order", [("simt", "fp16", "bf16", "fp8"), ("fp8", "bf16", "fp16", "simt")])
def test_simt_headers_go_in_any_order(ascsim, order):
    includes = "".join(f'#include "simt_api/asc_{name}.h"\n' for name in order)
    ascsim.write("negate.asc", includes + "__global__ void negate(half* x) { *x = asc_shfl(__hneg(*x), 0); }\n")
    assert ascsim.cc("-c", "negate.asc", "--npu-arch=dav-3510", "--enable-simt").stderr == ""
