"""Batches: manifests as people write them, and going on after a kill or an edit."""

import json
import signal
import subprocess
import time

import psutil
import pytest
from ascsim import UsageError, batch
from batch.planted import HERE, KERNEL, write_manifest

# Notes each call. The one whose shift is 0 starts two processes, and waits while the file `hold` is there.
REFERENCE = """
    import os, pathlib, subprocess, time

    def add(x, shift):
        with open("calls", "a") as calls:
            print(shift, file=calls)
        if shift == 0 and os.path.exists("hold"):
            sleepers = [subprocess.Popen(["sleep", "600"], start_new_session=apart).pid for apart in (True, False)]
            pathlib.Path("pids.new").write_text(" ".join(map(str, [*sleepers, os.getpid(), os.getppid()])))
            os.rename("pids.new", "pids")
            while os.path.exists("hold"):
                time.sleep(0.02)
        return x + shift
"""


@pytest.fixture(autouse=True)
def here(ascsim, monkeypatch):
    monkeypatch.setenv("ASCSIM_CACHE_DIR", ascsim.env["ASCSIM_CACHE_DIR"])
    monkeypatch.chdir(ascsim.folder)
    ascsim.write("noting.py", REFERENCE)


def shifts(ascsim, *numbers, **extra):
    case = KERNEL | {"reference": "noting.py:add"} | extra
    cases = {f"case {i}": case | {"attributes": {"shift": number}} for i, number in enumerate(numbers)}
    return write_manifest(ascsim.folder / "m.jsonl", cases)


def calls(ascsim):
    """Since the last look."""
    noted = ascsim.folder / "calls"
    numbers = sorted(map(int, noted.read_text().split())) if noted.exists() else []
    noted.unlink(missing_ok=True)
    return numbers


def verdicts():
    return [(record.id, record.line, record.verdict) for record in batch.read("m.results.jsonl")]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def held(ascsim):
    """A batch that has judged two cases and is stuck in its third, with that one's processes and then its keeper."""
    hold = ascsim.write("hold", "")
    command = [ascsim.path, "batch", shifts(ascsim, 1, 2, 0, 3), "--jobs=1"]
    with subprocess.Popen(
        command,
        env=ascsim.env | {"TMPDIR": str(ascsim.folder)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        try:
            wait_until(lambda: (ascsim.folder / "pids").exists() and len(verdicts()) == 2)
            yield running, list(map(int, (ascsim.folder / "pids").read_text().split()))
        finally:
            hold.unlink(missing_ok=True)


@pytest.mark.parametrize(("number", "status"), [(signal.SIGKILL, -9), (signal.SIGTERM, 143), (signal.SIGINT, 130)])
def test_a_killed_batch_leaves_no_process_and_goes_on(ascsim, held, number, status):
    running, pids = held
    running.send_signal(number)
    assert running.wait() == status
    wait_until(lambda: all(map(has_ended, pids)))
    assert calls(ascsim) == [0, 1, 2]

    (ascsim.folder / "hold").unlink()
    with open("m.results.jsonl", "a") as results:
        results.write('{"id": "case 2", "line": 4, "verd')
    assert batch.run("m.jsonl").resumed == 2 and calls(ascsim) == [0, 3]
    assert verdicts() == [(f"case {i}", i + 2, "pass") for i in range(4)]


def test_a_killed_keeper_takes_its_group_along_and_blames_nobody(held):
    running, (apart, *group, keeper) = held
    psutil.Process(keeper).kill()
    psutil.Process(apart).kill()
    assert running.wait() == 2
    wait_until(lambda: all(map(has_ended, group)))
    assert [verdict for _, _, verdict in verdicts()] == ["pass", "pass", "not-judged", "pass"]


def test_a_second_batch_is_refused_and_a_case_that_ends_leaves_nothing(ascsim, held):
    running, pids = held
    assert "another batch is writing" in ascsim("batch", "m.jsonl", status=2).stderr
    ascsim.write("m.jsonl", "edited meanwhile")
    (ascsim.folder / "hold").unlink()
    assert running.wait() == 0 and all(map(has_ended, pids)) and len(verdicts()) == 4


def test_only_what_changed_is_judged_again(ascsim):
    def judged(*arguments, **options):
        batch.run(shifts(ascsim, *arguments), **options)
        return calls(ascsim)

    assert judged(1, 2, 3) == [1, 2, 3]
    assert judged(1, 2, 3) == []
    assert judged(1, 5) == [5] and verdicts() == [("case 0", 2, "pass"), ("case 1", 3, "pass")]
    assert judged(1, 5, again=["pass"]) == [1, 5]
    assert judged(1, 5, time_limit=100) == [1, 5]
    ascsim.write("noting.py", REFERENCE.replace("x + shift", "x - shift"))
    assert judged(1, 5, time_limit=100) == [1, 5] and verdicts()[0] == ("case 0", 2, "wrong-result")

    results = ascsim.folder / "m.results.jsonl"
    results.write_bytes(results.read_bytes().replace(b'"case 0"', b"\0\0\0"))
    assert judged(1, 5, time_limit=100) == [1]


def test_an_edited_header_or_input_is_noticed(ascsim):
    ascsim.write("k.asc", '#include "outer.h"\n')
    ascsim.write("headers/outer.h", '#include "../inner.h"\n')
    ascsim.write("inner.h", (HERE / "add.asc").read_text())
    ascsim.write("x.bin", bytes(64))
    manifest = shifts(
        ascsim, 1, kernel="k.asc", name="add", flags=["-Iheaders"], inputs={"x": {"file": "x.bin", "type": "float32"}}
    )
    assert [batch.run(manifest).resumed for _ in range(2)] == [0, 1]
    ascsim.write("x.bin", b"\1" * 64)
    assert (batch.run(manifest).resumed, verdicts()[0][2]) == (0, "pass")
    ascsim.write("inner.h", "#error gone\n")
    assert (batch.run(manifest).resumed, verdicts()[0][2]) == (0, "compile-error")


def test_options_come_from_the_case_then_the_batch_then_the_environment(ascsim, monkeypatch):
    ascsim.write("it's: ok", "version 1\nout-of-bounds *\n")
    monkeypatch.setenv("ASCSIM_OPTIONS", "suppress='it''s: ok':timeout=0.01")
    endless = KERNEL | {"attributes": {"shift": -1}}
    overrun = KERNEL | {"arguments": ["x", "y", 17, "shift"], "options": {"timeout": 60}}
    cases = {"own": endless | {"options": {"timeout": 0.03}}, "common": endless, "overrun": overrun}
    own, common, overrun = batch.read(batch.run(write_manifest(ascsim.folder / "m.jsonl", cases), timeout=0.02).results)
    assert "of 0.03 s" in own.message and "of 0.02 s" in common.message
    assert overrun.verdict == "pass" and overrun.findings == []


def test_results_that_cannot_be_written_are_named_and_none_is_lost(ascsim):
    write_manifest(ascsim.folder / "m.jsonl", {f"算子{i}": {"program": "absent.asc"} for i in range(30)})
    limited = ["prlimit", "--fsize=3000", ascsim.path, "batch", "m.jsonl"]
    result = ascsim.execute(*limited, status=1, PYTHONIOENCODING="ascii", PYTHONDONTWRITEBYTECODE="1")
    assert "m.results.jsonl: File too large" in result.stderr and "\\u7b97" in result.stdout
    assert 0 < len(verdicts()) == result.stdout.count("\n") < 30


BAD_LINES = {
    b'{"id": "a", "kernel": ': "not JSON: Expecting value at column 23",
    b"[1]": "Expected `object`, got `array`",
    b'{"kernel": "k.asc"}': "missing required field `id`",
    b'{"id": "a"}': "exactly one of",
    b'{"id": "a", "kernel": "k.asc", "block": 2}': "unknown field `block`",
    b'{"id": "a", "kernel": "k.asc", "kernel": "j.asc"}': "`kernel` is given twice",
    b'{"id": "a", "program": "k.asc", "blocks": 2}': "`blocks` is not for `program`",
    b'{"id": "a", "kernel": "k.asc", "time_limit": NaN}': "$.time_limit",
    b'{"id": "a", "kernel": "k.asc", "inputs": {"x": {"shape": [-1], "type": "int8"}}}': "Expected `int` >= 0",
    b'{"id": "a", "kernel": "k.asc", "inputs": {"x": {"shape": [1]}}}': "needs a `type`",
    b'{"id": "a", "kernel": "k.asc", "reference": "add"}': "FILE.py:FUNCTION",
    b'{"id": "\xcb\xe3", "kernel": "k.asc"}': "not UTF-8",
    b'{"id": "\\ud800", "kernel": "k.asc"}': "not UTF-8",
    b'{"id": "first", "kernel": "k.asc"}': "line 2 already has the id first",
    b'{"id": "a", "kernel": "k.asc", "attributes": {"n": ' + b"[" * 600 + b"]" * 600 + b"}}": "limit is 64 levels",
    b"[" * 100000: "nested too deeply",
    b" " * 3000000 + b"{}": "more than 1048576 characters",
}


def test_each_bad_line_is_named_and_the_rest_run(ascsim):
    first, last = (json.dumps({"id": name} | KERNEL).encode() for name in ("first", "last"))
    ascsim.write("m.jsonl", b"\n".join([b'{"version": 1}', first, *BAD_LINES, last]))
    lines = ascsim("batch", "m.jsonl", status=2).stdout.splitlines()
    for number, (line, cause) in enumerate(zip(lines, BAD_LINES.values(), strict=False), 3):
        assert line.startswith(f"m.jsonl:{number}: not-judged: ") and cause in line
    assert lines[-1].startswith(f"ascsim: 2 pass, {len(BAD_LINES)} not-judged;")


def test_a_result_that_is_nested_too_deeply_counts_as_damaged(ascsim):
    def record(levels):
        nest = "[" * (levels - 3) + "]" * (levels - 3)
        return f'{{"id": "{levels}", "verdict": "pass", "findings": [{{"a": {nest}}}]}}\n'

    header = '{"format": "ascsim batch results", "version": 1}\n'
    results = ascsim.write("r.jsonl", header + "".join(map(record, [100000, 65, 64])))
    assert [record.id for record in batch.read(results)] == ["64"]


def test_a_mark_line_ends_and_blank_lines_change_nothing(ascsim):
    manifest = shifts(ascsim, 1, 2)
    batch.run(manifest)
    manifest.write_bytes(b"\xef\xbb\xbf" + manifest.read_bytes().replace(b"\n", b" \r\n\t\r\n"))
    assert batch.run(manifest).resumed == 2 and verdicts() == [("case 0", 3, "pass"), ("case 1", 5, "pass")]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"manifest": "absent.jsonl"}, "cannot read absent.jsonl"),
        ({"manifest": "newer.jsonl"}, 'newer.jsonl:1: this ascsim reads manifests that start with {"version": 1}'),
        ({"results": "m.jsonl"}, "m.jsonl is two"),
        ({"junit": "m.jsonl"}, "m.jsonl is two"),
        ({"junit": "absent/junit.xml"}, "its folder is missing"),
        ({"results": "noting.py"}, "is no results file"),
        ({"results": "other.jsonl"}, "the results of another manifest, n.jsonl"),
        ({"results": "later.jsonl"}, "has version 2"),
        ({"results": "."}, "no regular file"),
        ({"jobs": 0}, "more than 0"),
        ({"again": ["timeouts"]}, "timeouts is no verdict"),
        ({"chek": 0}, "chek"),
        ({"ray": "local", "results": "kept.jsonl"}, "an address is HOST:PORT"),
    ],
)
def test_wrong_use_is_refused_and_changes_no_file(ascsim, arguments, words):
    shifts(ascsim, 1)
    header = '{"format": "ascsim batch results", "version": %d, "manifest": "%s"}\n'
    ascsim.write("newer.jsonl", '{"version": 2}\n')
    for name, fields in {"other": (1, "n.jsonl"), "later": (2, "m.jsonl"), "kept": (1, "m.jsonl")}.items():
        ascsim.write(f"{name}.jsonl", header % fields)
    before = {path: path.read_bytes() for path in ascsim.folder.iterdir()}
    with pytest.raises(UsageError) as refusal:
        batch.run(**{"manifest": "m.jsonl"} | arguments)
    assert words in str(refusal.value)
    assert {path: path.read_bytes() for path in ascsim.folder.iterdir()} == before
