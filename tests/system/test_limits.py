"""With a cap on memory, what is at a limit of docs/limits.md works, and what is past it is refused by name."""

import json
import os
from pathlib import Path

import pytest

MB = 1 << 20


@pytest.fixture(scope="module")
def program(module_ascsim):
    return module_ascsim.build(Path(__file__).with_name("limits.asc"), "--npu-arch=dav-3510")


@pytest.fixture
def capped(ascsim):
    def execute(*command, status, options="", megabytes=1024):
        limit = ["prlimit", f"--as={megabytes * MB}", "--core=0"]
        return ascsim.execute(*limit, *command, status=status, ASCSIM_OPTIONS=f"threads=1:{options}")

    return execute


@pytest.mark.parametrize(
    ("way", "size", "status", "words"),
    [
        ("blocks", 65535, 0, ""),
        ("blocks", 65536, 66, "a launch takes 1 to 65535"),
        ("allocates", 256 * MB, 0, ""),
        ("allocates", 880 * MB, 3, "207001: the host cannot provide"),  # only the checks' state does not fit
        ("allocates", 2048 * MB, 3, "207001: the host cannot provide"),
        ("allocates", 1 << 40, 3, "do not fit on the device"),
        ("streams", 2, 0, ""),
        ("streams", 1983, 2, "the host has no more"),
        ("queues", 16384, 0, ""),
        ("queues", 1 << 40, 66, "Duplicate waits for ever for room behind the 16384 calls that are queued on PIPE_V"),
        ("runs-ahead", 40000, 0, "0/2] 40000\n[AIV Block 1/2] 40000\n"),
        ("gathers", 255, 0, "] 63\n"),
        ("gathers", 2**32 - 1, 66, f"GatherMask reads {4 * (2**32 - 8) - 1024} bytes past the end"),
        ("strays", 1 << 63, 66, f"{1 << 63} bytes before the start"),
        ("strays", (1 << 63) - 4, 66, f"spans bytes {(1 << 63) - 4}..{(1 << 63) - 1}"),
    ],
)
def test_programs(capped, program, way, size, status, words):
    result = capped(program, way, size, status=status)
    assert words in result.stdout + result.stderr


@pytest.mark.parametrize("lines", [4096, 4097, 20000])
def test_a_cores_output_is_cut(capped, program, lines):
    result = capped(program, "prints", lines, status=0)
    assert result.stdout == f"[AIV Block 0/1] {0:1007}\n" * 4096
    assert ("warning: the kernel prints more than 4 MB" in result.stderr) == (lines > 4096)


def test_a_host_that_runs_out_says_so(capped, program):
    assert "no more threads" in capped(program, "blocks", 1, status=2, options="threads=4096").stderr
    assert "no more memory" in capped(program, "all-run-ahead", 40000, status=2, megabytes=200).stderr


def test_suppressions(ascsim, capped, program):
    rule = "bad-parameter limits.asc"
    file = ascsim.write("known.txt", "version 1\n" + f"{rule}\n".rjust(MB - 10, "\n"))
    assert file.stat().st_size == MB
    assert capped(program, "blocks", 0, status=3, options="suppress=known.txt").stderr == ""
    os.truncate(file, MB + 1)
    for name in (file, "/dev/zero"):
        assert "the limit is 1 MB" in capped(program, "blocks", 1, status=2, options=f"suppress={name}").stderr


@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        ({"a": "DEEP", "b": 0, "c": 0}, 0, "no change"),
        ({f"key{number}": 0 for number in range(300_000)}, 0, "no change"),
        ({"version": 1e300}, 2, "is damaged"),
        ({"launches": -(2**63)}, 2, "is damaged"),
    ],
)
def test_summaries(ascsim, capped, fields, status, words):
    launch = {"name": "add", "duration_us": 1, "bottleneck": "mte2"}
    summary = {"format": "ascsim-profile", "version": 1, "launches": 1, "kernels": [launch]} | fields
    file = ascsim.write("summary.json", json.dumps(summary).replace('"DEEP"', "[" * 300_000 + "]" * 300_000))
    result = capped(ascsim.path, "profile", "--compare", file, file, status=status)
    assert words in result.stdout + result.stderr
    os.truncate(file, 256 * MB + 1)
    assert "the limit is 256 MB" in capped(ascsim.path, "profile", "--compare", file, file, status=2).stderr


def test_a_summary_that_does_not_fit(ascsim, capped):
    file = ascsim.write("summary.json", "[" + "[0]," * (8 * MB) + "0]")
    result = capped(ascsim.path, "profile", "--compare", file, file, status=2, megabytes=400)
    assert "too little memory for these profiles" in result.stderr


def test_an_input_that_never_ends_or_does_not_fit(ascsim, capped, root):
    os.truncate(ascsim.write("large.bin", b""), 2048 * MB)
    for file, cause in {"/dev/zero": "it is a device", "large.bin": "Cannot allocate memory"}.items():
        command = ["op", root / "examples/scale", "--input", f"x={file}", "--output", "y=y.npy"]
        assert f"cannot read {file}: {cause}" in capped(ascsim.path, *command, status=2).stderr
