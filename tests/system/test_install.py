"""`cmake --install`, the wheel's form of the toolkit, and how an installation finds Clang."""

import os
import re
import shlex
import shutil
import sys

import pytest


def shell(ascsim, prefix, script, **options):
    command = shlex.quote(str(prefix / "bin/ascsim"))
    return ascsim.execute("bash", "-ec", f'eval "$({command} env)"\n{script}', PYTHONPATH="", **options)


@pytest.fixture(scope="module")
def prefix(module_ascsim):
    """An installation that has been moved."""
    module_ascsim.execute("cmake", "--install", module_ascsim.path.parents[1], "--prefix", "first")
    return (module_ascsim.folder / "first").rename(module_ascsim.folder / "第二 place")


def test_an_installation_keeps_the_vendors_names_to_itself(prefix, root):
    assert {path.name for path in prefix.iterdir()} == {"bin", "lib", "share"}
    assert {path.name for path in (prefix / "bin").iterdir()} == {"ascsim", "bisheng"}
    assert [path.name for path in (prefix / "lib").iterdir()] == ["ascsim"]
    for path in prefix.rglob("*"):
        assert path.resolve(strict=True).is_relative_to(prefix)
    for module in (root / "python/ascsim").rglob("*.py"):
        assert (prefix / "lib/ascsim" / module.relative_to(root)).is_file()
    assert "complete " in (prefix / "share/bash-completion/completions/ascsim").read_text()


def test_a_moved_installation_runs_programs_and_operators(ascsim, prefix, root):
    examples = prefix / "share/doc/ascsim/examples"
    ascsim.execute(prefix / "bin/bisheng", examples / "missing_flag.asc", "-o", "racy")
    assert "missing_flag.asc:15:3: error" in ascsim.execute("./racy", status=66).stderr
    for program in ("racy", prefix / "lib/ascsim/lib/ascsim/worker"):
        libraries = ascsim.execute("ldd", program).stdout
        assert str(prefix) in re.search(r"libascsim.so => (.*)", libraries)[1]

    ascsim.write(
        "call.py",
        f"""
        import ascsim, numpy as np
        print(ascsim.__file__, ascsim.load({str(examples / "scale")!r})(np.ones(64, np.float16), factor=2.5).sum())
        """,
    )
    printed = shell(ascsim, prefix, f"{shlex.quote(sys.executable)} -B call.py").stdout
    assert printed == f"{prefix}/lib/ascsim/python/ascsim/__init__.py 160.0\n"


def test_without_links_the_older_folders_still_serve(ascsim, prefix, root):
    toolkit = shutil.copytree(prefix / "lib/ascsim", ascsim.folder / "toolkit", symlinks=True)
    ascsim.execute("cmake", f"-Droot={toolkit}", "-P", root / "cmake/ReplaceLinks.cmake")
    assert not any(path.is_symlink() for path in toolkit.rglob("*"))
    ascsim.write("main.cpp", '#include "acl/acl.h"\nint main() { return aclInit(nullptr) + 7; }\n')
    ascsim.write(
        "CMakeLists.txt",
        """
        cmake_minimum_required(VERSION 3.20)
        project(old NONE)
        include($ENV{ASCEND_HOME_PATH}/tools/tikcpp/ascendc_kernel_cmake/ASCConfig.cmake)
        message(STATUS "found ${ASCEND_CANN_PACKAGE_PATH}")
        """,
    )
    script = """
        source toolkit/set_env.sh
        cmake -B out
        g++ main.cpp -Itoolkit/runtime/include -Ltoolkit/runtime/lib64 -lascendcl -o first
        toolkit/tools/ccec_compiler/bin/ccec main.cpp -Itoolkit/acllib/include -o second
        ./first || ./second
    """
    assert f"found {toolkit}\n" in ascsim.execute("bash", "-ec", script, status=7).stdout


@pytest.mark.parametrize(
    ("clang", "problem"), [("/no/clang++", "cannot find /no/clang++"), ("g++", "is not Clang 22"), ("./old", "is not")]
)
@pytest.mark.parametrize("source", ["empty.asc", "empty.cpp"])
def test_a_missing_clang_gives_one_line_on_how_to_get_it(ascsim, clang, problem, source):
    ascsim.write("old", "#!/bin/sh\necho /usr/lib/llvm-14/lib/clang/14.0.6\n").chmod(0o755)
    [line] = ascsim("run", ascsim.write(source, ""), status=2, ASCSIM_CLANG=clang).stderr.splitlines()
    assert problem in line
    assert "apt install clang-22" in line
    assert "conda-forge" in line
    ascsim("explain", ASCSIM_CLANG=clang)


def test_another_clang_can_be_chosen(ascsim):
    ascsim.write("mine", '#!/bin/sh\necho "$@" >> calls\nexec clang++-22 "$@"\n').chmod(0o755)
    ascsim("run", ascsim.write("five.cpp", "int main() { return 5; }\n"), status=5, ASCSIM_CLANG="./mine")
    assert "five.cpp" in (ascsim.folder / "calls").read_text()


def test_env_keeps_the_users_package_folder_but_not_another_toolkits(ascsim):
    def folder(**variables):
        return shell(ascsim, ascsim.path.parents[1], 'echo "$ASCEND_OPP_PATH"', **variables).stdout.strip()

    cann = ascsim.folder / "cann"
    os.makedirs(cann / "opp")
    own = str(ascsim.path.resolve().parents[1] / "opp")
    assert folder() == folder(ASCEND_OPP_PATH="") == own
    assert folder(ASCEND_OPP_PATH="/it's mine", ASCEND_HOME_PATH=str(cann)) == "/it's mine"
    assert folder(ASCEND_OPP_PATH=f"{cann}/opp/", ASCEND_HOME_PATH=str(cann)) == own


def test_a_read_only_installation_keeps_packages_with_the_user(ascsim, prefix):
    start = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = 'mount --bind -o ro "$0" "$0"'
    if ascsim.execute(*start, mount, prefix, status=None).returncode != 0:
        pytest.skip("this system gives no mount namespace")
    exports = ascsim.execute(*start, f'{mount} && "$0/bin/ascsim" env', prefix, HOME="/home/x", XDG_DATA_HOME="").stdout
    assert "export ASCEND_OPP_PATH='/home/x/.local/share/ascsim/opp'\n" in exports


@pytest.mark.parametrize(("apt_has_clang", "installer"), [(True, "apt-get install"), (False, "micromamba create")])
def test_setup_turns_to_conda_forge_only_without_a_clang_in_apt(ascsim, root, apt_has_clang, installer):
    programs = {
        "dpkg-query": "exit 1",
        "apt-cache": f"exit {int(not apt_has_clang)}",
        "apt-get": 'echo apt-get "$@"',
        "micromamba": 'echo micromamba "$@"',
        "sudo": 'exec "$@"',
    }
    for name, body in programs.items():
        ascsim.write(f"mocks/{name}", f"#!/bin/sh\n{body}\n").chmod(0o755)
    path = f"{ascsim.folder}/mocks:{os.environ['PATH']}"
    last = ascsim.execute(root / "scripts/setup.sh", PATH=path, XDG_DATA_HOME=str(ascsim.folder)).stdout.splitlines()[
        -1
    ]
    assert last.startswith(installer)
    conda_forge = f"--prefix {ascsim.folder}/ascsim/toolchain --override-channels --channel conda-forge "
    assert (" clang-22 " if apt_has_clang else conda_forge) in last
