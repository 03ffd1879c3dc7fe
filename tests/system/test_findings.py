"""How findings reach the user: text, merging, the JSON report, suppressions, and `ascsim explain`."""

import json
import os
import pty
import re
import signal
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).with_name("findings.asc")
LINES = {
    mark[1]: number
    for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
    if (mark := re.search(r"// at: (\w+)", line))
}


@pytest.fixture(scope="module")
def program(module_ascsim):
    return module_ascsim.build(SOURCE)


def report(ascsim, name="found.json"):
    return json.loads((ascsim.folder / name).read_bytes().decode("utf-8"))


def shown(result):
    return re.findall(r"(?m)(error|warning): .*\[([a-z-]+)\]$", result.stderr)


def test_repeats_print_once_whatever_their_numbers(ascsim, program):
    result = ascsim.execute(program, "tail", "tail", "warning", "warning", "other-warning", status=66)
    assert shown(result) == [("error", "truncated"), ("warning", "out-of-bounds"), ("warning", "out-of-bounds")]
    assert "note: kernel first, vector core 0 and 7 more\n" in result.stderr
    assert result.stderr.endswith("ascsim: found 1 error and 2 warnings; see `ascsim explain truncated`\n")
    assert result.stdout == "0\n0\n"


def test_a_dropped_tail_is_silent_without_checks(ascsim, program):
    assert ascsim.execute(program, "tail", ASCSIM_OPTIONS="check=0").stderr == ""


@pytest.mark.parametrize(
    ("variables", "coloured"),
    [({}, True), ({"NO_COLOR": ""}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)],
)
def test_colour_on_a_terminal(ascsim, program, variables, coloured):
    screen, terminal = pty.openpty()
    environment = {"TERM": "xterm"} | variables
    subprocess.run([program, "tail"], cwd=ascsim.folder, env=environment, stdout=subprocess.DEVNULL, stderr=terminal)
    os.close(terminal)
    text = os.read(screen, 4096).decode()
    os.close(screen)
    assert ("\x1b[" in text) == coloured
    plain = ascsim.execute(program, "tail", status=66).stderr
    assert re.sub(r"\x1b\[[\d;]*m|\r", "", text).splitlines()[:3] == plain.splitlines()[:3]


def test_the_report_holds_each_finding(ascsim, program):
    ascsim("run", "--report", "found.json", program, "--", "tail", "tail", "overrun", "warning", status=66)
    found = report(ascsim)
    assert (found["version"], found["complete"]) == (1, True)
    tail, overrun, warning = found["findings"]
    assert tail.pop("notes")[0]["message"].startswith("DataCopyPad keeps them")
    assert tail == {
        "kind": "truncated",
        "severity": "error",
        "message": "DataCopy drops the last 4 of 36 bytes, because it moves only whole 32-byte blocks",
        "file": str(SOURCE),
        "line": LINES["copy"],
        "column": 3,
        "kernel": "first",
        "core": {"type": "vector", "index": 0},
        "cores": 8,
        "count": 2,
        "suppressed": False,
    }
    assert (overrun["notes"][0]["file"], overrun["notes"][0]["line"]) == (str(SOURCE), LINES["buffer"])
    assert [warning[key] for key in ("severity", "kernel", "core", "cores")] == ["warning", None, None, 0]


def test_a_finding_between_cores_names_its_kernel(ascsim, program):
    ascsim.execute(program, "crowd", status=66, ASCSIM_OPTIONS="report=found.json")
    [finding] = report(ascsim)["findings"]
    assert [finding[key] for key in ("kind", "kernel", "cores")] == ["cache-coherence", "crowd", 3]


def test_the_report_is_written_when_nothing_is_found(ascsim, program):
    ascsim.write("found.json", "stale")
    ascsim.execute(program, ASCSIM_OPTIONS="report=found.json")
    assert report(ascsim) == {"version": 1, "complete": True, "findings": []}
    assert os.listdir(ascsim.folder) == ["found.json"]


@pytest.mark.parametrize(
    ("steps", "status", "counts", "complete"),
    [
        ("tail tail abort", 66, {"truncated": 2}, False),
        ("warning abort", -signal.SIGABRT, {"out-of-bounds": 1}, False),
        ("tail tail _exit", 3, {"truncated": 2}, False),
        ("_exit", 3, {}, False),
        ("spin", 124, {"timeout": 1}, True),
        ("many", 66, {"truncated": 1000}, True),
        ("orphan tail", 66, {"truncated": 1}, True),
    ],
)
def test_the_report_survives_any_end(ascsim, program, steps, status, counts, complete):
    limit = ":timeout=0.1" if steps == "spin" else ""
    ascsim.execute(program, *steps.split(), status=status, ASCSIM_OPTIONS="report=found.json" + limit)
    found = report(ascsim)
    assert {finding["kind"]: finding["count"] for finding in found["findings"]} == counts
    assert found["complete"] == complete


def test_a_relative_path_means_the_folder_at_the_start(ascsim, program):
    (ascsim.folder / "elsewhere").mkdir()
    ascsim.execute(program, "chdir", "tail", status=66, ASCSIM_OPTIONS="report=found.json")
    assert len(report(ascsim)["findings"]) == 1
    script = ascsim.write("script.sh", f"#!/bin/sh\ncd elsewhere && exec '{program}' tail\n")
    script.chmod(0o755)
    ascsim("run", "--report=by_script.json", script, status=66)
    assert len(report(ascsim, "by_script.json")["findings"]) == 1


@pytest.mark.parametrize("name", ["12:30.json", "it's:check=0", '"a b"', "报告.json"])
def test_run_takes_any_path(ascsim, program, name):
    ascsim("run", "--report", name, program, "--", "tail", status=66)
    assert len(report(ascsim, name)["findings"]) == 1


def test_a_link_to_the_report_stays_a_link(ascsim, program):
    (ascsim.folder / "link.json").symlink_to(ascsim.write("found.json", ""))
    ascsim.execute(program, ASCSIM_OPTIONS="report=link.json")
    assert report(ascsim)["complete"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("missing/found.json", "its folder does not exist"),
        (".", "it is a folder"),
        ("pipe", "it is not a regular file"),
    ],
)
def test_a_bad_report_path_stops_everything(ascsim, program, path, cause):
    os.mkfifo(ascsim.folder / "pipe")
    broken = ascsim.write("broken.asc", "this does not compile")
    for result in (
        ascsim.execute(program, "tail", status=2, ASCSIM_OPTIONS=f"report={path}"),
        ascsim("run", "--report", path, broken, status=2),
    ):
        assert re.fullmatch(rf"ascsim: error: .*cannot write the report .*: {cause}\n", result.stderr)
        assert result.stdout == ""


def test_a_report_that_is_lost_later_fails_the_run(ascsim, program):
    (ascsim.folder / "out").mkdir()
    result = ascsim.execute(program, "remove", status=2, ASCSIM_OPTIONS="report=out/found.json")
    assert "cannot write the report" in result.stderr


def test_the_report_overwrites_no_input(ascsim, program):
    source = ascsim.write("kernel.asc", "version 1\n")
    assert "would overwrite" in ascsim("run", "--report", "kernel.asc", source, status=2).stderr
    assert "would overwrite" in ascsim("run", "--report", source, "--suppress", source, program, status=2).stderr
    assert source.read_text() == "version 1\n"


def test_a_failed_build_leaves_no_stale_report(ascsim):
    ascsim.write("found.json", '{"version": 1, "complete": true, "findings": []}')
    ascsim("run", "--report", "found.json", ascsim.write("broken.asc", "this does not compile"), status=1)
    assert not report(ascsim)["complete"]


def run_suppressed(ascsim, program, rules, *steps, status=0):
    ascsim.write("known.txt", f"\ufeff# known\r\nversion 1\r\n\r\n{rules}\r\n".encode())
    return ascsim("run", "--suppress=known.txt", "--report=found.json", program, "--", *steps, status=status)


def test_a_suppressed_finding_is_only_in_the_report(ascsim, program):
    result = run_suppressed(ascsim, program, f"truncated findings.asc:{LINES['copy']}", "tail")
    assert result.stderr == ""
    assert [(finding["kind"], finding["suppressed"]) for finding in report(ascsim)["findings"]] == [("truncated", True)]


def test_a_rule_may_name_the_line_of_a_note(ascsim, program):
    result = run_suppressed(ascsim, program, f"* system/*.asc:{LINES['buffer']}", "overrun", "tail", status=66)
    assert shown(result) == [("error", "truncated")]
    assert "found 1 error, besides 1 suppressed" in result.stderr


def test_a_rule_for_one_kernel_hides_nothing_of_another(ascsim, program):
    result = run_suppressed(ascsim, program, "truncated * kernel=first", "tail", "other-tail", status=66)
    assert re.findall(r"note: kernel (\w+)", result.stderr) == ["second"]


def test_a_suppressed_fault_still_fails_the_call(ascsim, program):
    result = run_suppressed(ascsim, program, "out-of-bounds *", "fault", "fault")
    assert (result.stdout, result.stderr) == ("507035\n" * 2, "")


def test_bad_suppressions_stop_everything(ascsim, program):
    result = run_suppressed(ascsim, program, "piperace *", "tail", status=2)
    assert result.stderr.endswith("known.txt:4: unknown kind 'piperace'; did you mean 'pipe-race'?\n")
    result = ascsim.execute(program, "tail", status=2, ASCSIM_OPTIONS="suppress=missing.txt")
    assert re.search("cannot read the suppressions .*missing.txt: No such file", result.stderr)
    assert result.stdout == ""


def test_every_kind_is_explained_and_documented(ascsim, root):
    kinds = [line.split()[0] for line in ascsim("explain").stdout.splitlines()]
    assert kinds == sorted(re.findall(r"(?m)^== ([a-z-]+):", (root / "src/cli/explanations.txt").read_text()))
    section = (root / "docs/findings.md").read_text().split("## Kinds")[1].split("\n## ")[0]
    for kind in kinds:
        text = ascsim("explain", kind).stdout
        assert re.fullmatch(rf"(?s){kind}: .*\n\nWrong:\n    .*\n\nRight:\n    .*\S\n", text), text
        assert f"`{kind}`" in section


@pytest.mark.parametrize(
    ("typed", "meant"), [("pipe_race", "pipe-race"), ("uninitialised", "uninitialized"), ("bounds", "out-of-bounds")]
)
def test_explain_names_the_nearest_kind(ascsim, typed, meant):
    assert ascsim("explain", typed, status=2).stderr.endswith(f"did you mean '{meant}'?\n")
