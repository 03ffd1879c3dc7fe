"""What a build leaves, and says, when it is interrupted or the disk is full."""

import os
import shlex
import signal
import subprocess

import pytest

# Says that it has started, and then never ends.
SLOW_CLANG = """
    #!/bin/sh
    [ "$1" != -print-resource-dir ] || exec clang++-22 "$@"
    echo > started
    exec sleep 600
"""


@pytest.mark.parametrize(
    ("command", "number", "whole_group"),
    [
        ("run examples/axpy.asc", signal.SIGINT, True),
        ("cc examples/axpy.asc", signal.SIGTERM, False),
        ("op examples/scale", signal.SIGINT, True),
    ],
)
def test_an_interrupted_build_leaves_nothing(ascsim, root, command, number, whole_group):
    (ascsim.folder / "examples").symlink_to(root / "examples")
    clang = ascsim.write("clang", SLOW_CLANG)
    clang.chmod(0o755)
    os.mkfifo(ascsim.folder / "started")
    temporary, cache = ascsim.folder / "tmp", ascsim.folder / "cache"
    temporary.mkdir()
    process = subprocess.Popen(
        [ascsim.path, *command.split()],
        cwd=ascsim.folder,
        env=ascsim.env | {"ASCSIM_CLANG": str(clang), "TMPDIR": str(temporary), "ASCSIM_CACHE_DIR": str(cache)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    (ascsim.folder / "started").read_text()
    assert any(temporary.iterdir())
    (os.killpg if whole_group else os.kill)(process.pid, number)
    # The pipe ends only when every process that has it is gone.
    assert process.communicate(timeout=300)[0] == b""
    assert process.returncode == -number
    assert list(temporary.iterdir()) == []


def on_small_disk(ascsim, size, script):
    """Runs the script with a disk of that size at small/, in a mount namespace of its own."""
    (ascsim.folder / "small").mkdir()
    start = ["unshare", "--map-root-user", "--mount", "bash", "-c"]
    mount = f"mount -t tmpfs -o size={size} none small"
    if ascsim.execute(*start, mount, status=None).returncode != 0:
        pytest.skip("this system gives no mount namespace")
    path = shlex.quote(str(ascsim.path.parent))
    return ascsim.execute(*start, f"{mount} && PATH={path}:$PATH\n{script}", status=None)


def test_a_full_cache_is_named_and_recovers(ascsim):
    ascsim.write("five.cpp", "int main() { return 5; }\n")
    script = """
        export ASCSIM_CACHE_DIR=small
        for free in 0 8 16 24; do
          rm -f small/*
          head -c $((256 - free))K /dev/zero > small/filler
          ascsim run five.cpp; echo -n "$? "
          rm small/filler
          ascsim run five.cpp; echo $?
        done
    """
    result = on_small_disk(ascsim, "256k", script)
    outcomes = result.stdout.splitlines()
    assert set(outcomes) == {"2 5", "5 5"}
    errors = result.stderr.splitlines()
    assert len(errors) == outcomes.count("2 5")
    for error in errors:
        assert "No space left on device" in error
        assert "small" in error


def test_a_cache_too_small_for_headers_still_gives_the_right_program(ascsim):
    ascsim.write("five.asc", "int main() { return 5; }\n")
    result = on_small_disk(ascsim, "512k", "ASCSIM_CACHE_DIR=small ascsim run five.asc")
    assert (result.returncode, result.stderr) == (5, "")


def test_a_full_temporary_folder_is_named(ascsim):
    ascsim.write("five.cpp", "int main() { return 5; }\n")
    result = on_small_disk(ascsim, "4k", "head -c 4K /dev/zero > small/filler; TMPDIR=small ascsim cc five.cpp")
    assert result.returncode == 2
    assert "the disk of small is full" in result.stderr
