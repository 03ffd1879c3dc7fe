"""Shell completion, and the compile database for clangd."""

import json
import os
import re
import shlex

import pytest

# Presses Tab in a real zsh, and prints each match in place of showing it.
ZSH = r"""
    zmodload zsh/zpty
    zpty shell zsh -f -i
    zpty -w shell 'bindkey -e; autoload compinit; compinit -C -d $PWD/dump; '$1
    zpty -w shell 'note() { local -a found; builtin compadd -O found "$@"; print -l -- $found >> matches }'
    zpty -w shell 'compadd() { note "$@"; builtin compadd "$@" }; PS1=ready$((6 * 7))'
    zpty -r shell text '*ready42*'
    zpty -w -n shell $2$'\t\C-a\C-kexit\n'
    zpty -r shell > /dev/null
"""


def complete(ascsim, shell, line):
    path = f"{ascsim.path.parent}:{os.environ['PATH']}"
    if shell == "bash":
        words = shlex.join(line.replace("=", " = ").removesuffix(" " if line.endswith("=") else "").split(" "))
        script = f"""eval "$(ascsim completion bash)"; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
                     _ascsim; echo "${{COMPREPLY[@]}}" """
        return set(ascsim.execute("bash", "-c", script, PATH=path).stdout.split())
    ascsim.write("functions/_ascsim", ascsim("completion", "zsh").stdout.encode())
    load = (
        'eval "$(ascsim completion zsh)"' if shell == "zsh" else "fpath+=$PWD/functions; compinit -C -d $PWD/installed"
    )
    matches = ascsim.write("matches", "")
    ascsim.execute("zsh", "-fc", ZSH, "zsh", load, line, PATH=path)
    return set(matches.read_text().split())


@pytest.mark.parametrize("shell", ["bash", "zsh", "zsh, installed"])
def test_completion_follows_the_help(ascsim, shell):
    commands = set(re.findall(r"(?m)^  ([a-z-]+) ", ascsim("--help").stdout.split("Subcommands:")[1]))
    assert {"cc", "run", "op"} < commands
    assert complete(ascsim, shell, "ascsim ") == commands
    for command in ("op", "run", "cc"):
        options = set(re.findall(r"(?m)^  (--[a-z-]+)", ascsim(command, "--help").stdout))
        assert len(options) > 3
        assert options <= complete(ascsim, shell, f"ascsim {command} --")
    assert complete(ascsim, shell, "ascsim explain pipe") == {"pipe-race"}
    assert complete(ascsim, shell, "ascsim completion ") == {"bash", "zsh"}
    assert complete(ascsim, shell, "ascsim run a.asc --check ") == {"0", "1"}
    assert complete(ascsim, shell, "ascsim cc --npu-arch=") == {"dav-2201", "dav-3510"}
    assert complete(ascsim, shell, "ascsim op --npu-soc=Ascend910B3") == {"Ascend910B3"}


def clangd_errors(ascsim, source):
    # With no line to check, it only parses.
    log = ascsim.execute("clangd-22", f"--check={source}", "--check-locations=false", status=None).stderr
    assert "Compile command from CDB" in log
    assert "All checks completed" in log
    return re.findall(r"(?m)^E\[.*?\] \[\w+\] (.*)", log)


KERNEL = """
    #include "kernel_operator.h"
    using namespace AscendC;
    __aicore__ inline float first(__ubuf__ float* values) { return values[0]; }
    __global__ __mix__(1, 2) void kernel(GM_ADDR x) {
      __ubuf__ float tile[TILE];
      GlobalTensor<float> global;
      global.SetGlobalBuffer((__gm__ float*)x);
      if ASCEND_IS_AIV {
        global.SetValue(block_idx, first(tile));
        global.SetValeu(0, 1.0f);
      }
    }
    void launch(uint8_t* x) { kernel<<<8, nullptr, nullptr>>>(x); }
"""


def test_clangd_sees_the_one_real_mistake(ascsim):
    ascsim.write("my kernel.asc", KERNEL)
    ascsim("compile-commands", "-DTILE=64", "my kernel.asc")
    [error] = clangd_errors(ascsim, "my kernel.asc")
    assert re.match(r"Line 10: no member named 'SetValeu'", error)


def test_clangd_reads_every_public_header(ascsim, root):
    names = sorted(str(path.relative_to(root / "include")) for path in (root / "include").rglob("*.h"))
    names += ["cmath", "cstdlib", "iostream", "memory"]
    ascsim.write("all.asc", "".join(f'#include "{name}"\n' for name in names if not name.startswith("ascsim/")))
    ascsim("compile-commands", "--npu-arch=dav-3510", "all.asc")
    assert clangd_errors(ascsim, "all.asc") == []


def test_clangd_reads_a_cmake_project(ascsim, root):
    script = f"""eval "$({shlex.quote(str(ascsim.path))} env)"
        cp -r {shlex.quote(str(root))}/examples/. .
        cmake -G Ninja -B 'my build' -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"""
    ascsim.execute("bash", "-ec", script)
    ascsim("compile-commands", "my build/compile_commands.json")
    assert clangd_errors(ascsim, "histogram.asc") == []


def test_the_database_keeps_other_entries(ascsim):
    other = {"directory": "/elsewhere", "file": "x.cpp", "command": "g++ -c x.cpp"}
    database = ascsim.write("compile_commands.json", b"\xef\xbb\xbf" + json.dumps([other]).encode() + b"\r\n")
    ascsim.write("a.asc", "")
    ascsim("compile-commands", "a.asc", "-DFIRST")
    ascsim("compile-commands", "./a.asc", "-DSECOND")
    kept, added = json.loads(database.read_text())
    assert kept == other
    assert "-DSECOND" in added["arguments"]


@pytest.mark.parametrize(
    ("words", "old", "message"),
    [
        ([], "[]", "no input files"),
        (["b.asc"], "[]", "there is no file b.asc"),
        (["a.asc", "-o", "x"], "[]", "there is no -o"),
        (["a.txt"], "[]", "a.txt is not named like a source"),
        (["a.asc"], "[{", "compile_commands.json is no compile database"),
        (["a.asc"], "[1]", "an entry has no directory"),
    ],
)
def test_a_refusal_leaves_the_database_alone(ascsim, words, old, message):
    database = ascsim.write("compile_commands.json", old)
    ascsim.write("a.asc", "")
    ascsim.write("a.txt", "")
    assert message in ascsim("compile-commands", *words, status=2).stderr
    assert database.read_text() == old
