"""find_package(ASC) on projects written for the vendor's toolkit, and the examples."""

import os
import shlex
import shutil

import pytest


def shell(ascsim, *command, **options):
    """Runs the command after `eval "$(ascsim env)"`."""
    script = f'eval "$({shlex.quote(str(ascsim.path))} env)" && exec "$@"'
    return ascsim.execute("sh", "-c", script, "sh", *command, **options)


def build(ascsim, source, generator, *settings):
    shell(ascsim, "cmake", "-S", source, "-B", "构建 目录", "-G", generator, *settings)
    ascsim.execute("cmake", "--build", "构建 目录")
    return ascsim.folder / "构建 目录"


def test_env_puts_the_toolkit_first_and_keeps_the_rest(ascsim):
    lines = shell(ascsim, "env", CMAKE_PREFIX_PATH="/other", LD_LIBRARY_PATH="").stdout.splitlines()
    env = dict(line.split("=", 1) for line in lines if "=" in line)
    home = ascsim.path.resolve().parents[1]
    assert env["ASCEND_HOME_PATH"] == str(home)
    assert env["PATH"] == f"{home}/bin:{os.environ['PATH']}"
    assert env["CMAKE_PREFIX_PATH"] == f"{home}:/other"
    assert env["LD_LIBRARY_PATH"] == f"{home}/lib"


def test_every_example_builds_and_runs(ascsim, root):
    folder = build(ascsim, root / "examples", "Unix Makefiles")
    names = {source.stem for source in (root / "examples").glob("*.asc")}
    faulty = {"overrun": "[out-of-bounds]", "missing_flag": "[pipe-race]"}
    for name, kind in faulty.items():
        assert kind in ascsim.execute(folder / name, status=66).stderr
    for name in names - faulty.keys():
        result = ascsim.execute(folder / name)
        assert "PASS" in result.stdout.split() and result.stderr == "", name


@pytest.mark.parametrize(
    ("generator", "mode", "arch", "build_type"),
    [("Ninja", "npu", 3510, ""), ("Unix Makefiles", "cpu", 2201, "Debug"), ("Ninja", "sim", 2201, "Release")],
)
def test_libraries_mixed_languages_and_rebuilds_in_an_awkward_folder(ascsim, generator, mode, arch, build_type):
    ascsim.write(
        "我的 工程/CMakeLists.txt",
        """
        cmake_minimum_required(VERSION 3.16)
        find_package(ASC REQUIRED)
        project(mixed LANGUAGES ASC CXX)
        add_library(fixed STATIC "核 函数.asc")
        ascendc_compile_definitions(fixed PRIVATE NAME=from_static)
        add_library(loaded SHARED kernel.cpp)
        set_source_files_properties(kernel.cpp PROPERTIES LANGUAGE ASC)
        target_compile_options(loaded PRIVATE $<$<COMPILE_LANGUAGE:ASC>:-DNAME=from_shared>)
        foreach(library fixed loaded)
          target_include_directories(${library} PRIVATE "头 文件")
        endforeach()
        add_executable(demo main.cpp)
        target_include_directories(demo PRIVATE $ENV{ASCEND_HOME_PATH}/include)
        target_link_libraries(demo PRIVATE fixed loaded tiling_api platform)
        """,
    )
    kernel = """
        #include "kernel_operator.h"
        #include "value.h"
        static __global__ __vector__ void kernel() { AscendC::printf("%d %d\\n", __NPU_ARCH__, VALUE); }
        void NAME() { kernel<<<1, 0, nullptr>>>(); }
    """
    ascsim.write("我的 工程/核 函数.asc", kernel)
    ascsim.write("我的 工程/kernel.cpp", kernel)
    header = ascsim.write("我的 工程/头 文件/value.h", "#define VALUE 1\n")
    ascsim.write(
        "我的 工程/main.cpp",
        """
        #include "acl/acl.h"
        void from_static(), from_shared();
        int main() {
          aclrtSetDevice(0);
          from_static();
          from_shared();
          return aclrtSynchronizeDevice();
        }
        """,
    )
    settings = [
        f"-DCMAKE_ASC_RUN_MODE={mode}",
        f"-DCMAKE_ASC_ARCHITECTURES=dav-{arch}",
        f"-DCMAKE_BUILD_TYPE={build_type}",
    ]
    folder = build(ascsim, "我的 工程", generator, *settings)
    assert ascsim.printed(folder / "demo") == [f"{arch} 1"] * 2

    assert "Building" not in ascsim.execute("cmake", "--build", folder).stdout
    header.write_text("#define VALUE 2\n")
    ascsim.execute("cmake", "--build", folder)
    assert ascsim.printed(folder / "demo") == [f"{arch} 2"] * 2


def test_a_toolkit_moved_to_an_awkward_folder_builds_a_cxx_only_target(ascsim):
    home = ascsim.folder / "工具 包"
    built = ascsim.path.parents[1]
    for name in ("bin", "lib", "lib64"):
        shutil.copytree(built / name, home / name, symlinks=True)
    shutil.copytree(built / "include", home / "include")
    ascsim.path = home / "bin/ascsim"
    ascsim.write(
        "project/CMakeLists.txt",
        """
        cmake_minimum_required(VERSION 3.16)
        find_package(ASC REQUIRED)
        project(host LANGUAGES ASC CXX)
        add_executable(host main.cpp)
        target_include_directories(host PRIVATE $ENV{ASCEND_HOME_PATH}/include)
        target_link_libraries(host PRIVATE ascendcl)
        add_executable(device main.asc)
        """,
    )
    for name in ("main.cpp", "main.asc"):
        ascsim.write(f"project/{name}", '#include "acl/acl.h"\nint main() { return aclrtSetDevice(0); }\n')
    ascsim.env["ASCSIM_CACHE_DIR"] = str(ascsim.folder / "cache")
    folder = build(ascsim, "project", "Unix Makefiles")
    for name in ("host", "device"):
        assert str(home) in ascsim.execute("ldd", folder / name).stdout
        ascsim.execute(folder / name)


def test_an_unknown_run_mode_is_named(ascsim, root):
    result = shell(ascsim, "cmake", "-S", root / "examples", "-B", "out", "-DCMAKE_ASC_RUN_MODE=gpu", status=1)
    assert "'gpu'" in result.stderr
