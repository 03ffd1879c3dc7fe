"""Batches: each verdict, the reports, and the same on Ray."""

import shutil
from dataclasses import replace

import junitparser
import ml_dtypes
import numpy as np
import pytest
from ascsim import batch
from ascsim.batch.compare import differences
from ascsim.batch.manifest import Tensor
from ascsim.batch.tensors import arrays_of
from batch.cluster import cannot_isolate, on_ray
from batch.planted import CASES, GOOD, KERNEL, PLANTED, write_manifest

ODD_NAME = 'pass/<a> & "b" \x00\x1b[2J\ufffe 算子'


@pytest.fixture(scope="module")
def judged(module_ascsim):
    folder = module_ascsim.folder
    write_manifest(folder / "cases.jsonl", GOOD)
    module_ascsim("batch", "cases.jsonl")
    write_manifest(folder / "cases.jsonl", CASES | {ODD_NAME: KERNEL})
    module_ascsim.result = module_ascsim("batch", "cases.jsonl", "--junit", "junit.xml", "--jobs=2", status=66)
    module_ascsim.records = {record.id: record for record in batch.read(folder / "cases.results.jsonl")}
    return module_ascsim


@pytest.mark.parametrize("name", CASES)
def test_each_planted_case_gets_its_verdict(judged, name):
    record = judged.records[name]
    assert record.verdict == name.split("/")[0], record
    assert PLANTED.get(name, (None, ""))[1] in record.message


def test_a_record_says_which_limit_ended_it_and_what_was_found(judged):
    records = judged.records
    assert [records[name].limit for name in ("crash/hog", "timeout/host", "crash/abort")] == ["memory", "time", None]
    for name, line in [("finding/kernel", 6), ("finding/program", 18)]:
        first = records[name].findings[0]
        assert (first["kind"], first["severity"], first["line"]) == ("out-of-bounds", "error", line)
    assert "judge.py" not in str(records["finding/kernel"])


def test_output_keeps_its_start_and_its_end(judged):
    output = judged.records["pass/flood"].output
    assert output.startswith("\x1b[31m<first> & ]]> \x01\\xff\n") and output.endswith("same\nlast\n")
    assert "bytes left out]" in output and len(output) < 17000


def test_the_command_names_each_failure_and_shows_progress(judged):
    lines = judged.result.stdout.splitlines()
    assert "cases.jsonl:21: crash: crash/segfault: the program was ended by a signal: Segmentation fault" in lines
    assert lines[-1].startswith("ascsim: 6 pass, 2 compile-error, 6 wrong-result, 2 finding, 2 unsupported, 2 timeout")
    assert "(3 from an earlier run)" in lines[-1] and len(lines) == len(CASES) - 5 + 1
    assert "ascsim: 20 of 34: " in judged.result.stderr


def test_junit_keeps_text_as_text(judged):
    (suite,) = junitparser.JUnitXml.fromfile(str(judged.folder / "junit.xml"))
    stated = (suite.tests, suite.failures, suite.errors, suite.skipped)
    suite.update_statistics()
    assert stated == (suite.tests, suite.failures, suite.errors, suite.skipped) == (34, 16, 10, 2)
    cases = {case.name: case for case in suite}
    assert list(cases) == [*CASES, 'pass/<a> & "b" \\x00\\x1b[2J\\ufffe 算子']
    assert cases["pass/flood"].system_out.startswith("\\x1b[31m<first> & ]]> \\x01\\xff\n")
    assert [result.type for result in cases["crash/hog"].result] == ["crash"]


def test_ray_gives_the_same_records_though_a_node_is_killed(judged):
    if reason := cannot_isolate():
        pytest.skip(f"Ray is only started in a network namespace, and none can be made: {reason}")
    results = judged.folder / "ray.jsonl"
    seen = on_ray(judged.path, judged.folder / "cases.jsonl", results, 10, judged.env)
    assert 10 <= seen.pop("killed_at") < len(CASES)
    assert seen == {"status": 66, "orphans": 0, "auto": 0, "closed port": 2}
    timeless = [replace(record, seconds=0) for record in judged.records.values()]
    assert [replace(record, seconds=0) for record in batch.read(results)] == timeless


def test_the_example_runs_from_another_folder(ascsim, root):
    result = ascsim("batch", root / "examples/batch.jsonl", "--results", "out.jsonl", status=66)
    assert "[pipe-race]" in result.stdout and result.stdout.endswith("ascsim: 2 pass, 1 finding; see out.jsonl\n")


def test_python_runs_a_batch_on_files(tmp_path, cache, monkeypatch):
    monkeypatch.setenv("ASCSIM_CACHE_DIR", str(cache))
    x = np.arange(16, dtype=np.float32)
    x.tofile(tmp_path / "x.bin")
    np.save(tmp_path / "y.npy", x.astype(float) + 3.01)
    case = {key: value for key, value in KERNEL.items() if key != "reference"}
    case |= {"inputs": {"x": {"file": "x.bin", "type": "float32"}}, "expect": {"y": "y.npy"}}
    manifest = write_manifest(tmp_path / "m.jsonl", {"tight": case, "loose": case | {"atol": 0.02}})
    heard = {}
    summary = batch.run(manifest, progress=lambda record, _: heard.update({record.id: record.verdict}), check=False)
    assert heard == {"tight": "wrong-result", "loose": "pass"} and (summary.status, summary.total) == (66, 2)


@pytest.mark.parametrize(("extra", "status"), [({}, 0), ({"chip": "Ascend310P3"}, 69), ({"blocks": 0}, 2)])
def test_exit_statuses(ascsim, extra, status):
    ascsim("batch", write_manifest(ascsim.folder / "m.jsonl", {"a": KERNEL, "b": KERNEL | extra}), status=status)


@pytest.mark.parametrize(("variable", "value"), [("ASCSIM_CLANG", "/no/clang++"), ("ASCSIM_CACHE_DIR", "/dev/null/no")])
def test_a_machine_that_cannot_build_judges_nothing(ascsim, variable, value):
    ascsim("batch", write_manifest(ascsim.folder / "m.jsonl", GOOD), status=2, **{variable: value})
    records = list(batch.read(ascsim.folder / "m.results.jsonl"))
    assert [(record.verdict, variable in record.message) for record in records] == [("not-judged", True)] * len(GOOD)


def test_a_missing_interpreter_or_package_takes_one_line(ascsim):
    error = ascsim("batch", "m.jsonl", status=1, ASCSIM_PYTHON="/absent/python").stderr
    assert error.count("\n") == 1 and "cannot run /absent/python" in error
    bare = ascsim.write("bare", f'#!/bin/sh\nexec {shutil.which("python3")} -I -S "$@"\n')
    bare.chmod(0o755)
    error = ascsim("batch", "m.jsonl", status=1, ASCSIM_PYTHON=str(bare)).stderr
    assert error.count("\n") == 1 and "cannot run a batch" in error


def test_generated_tensors_follow_their_name_seed_and_range():
    def make(name="x", **fields):
        return arrays_of({name: Tensor(**{"shape": [500]} | fields)})[name]

    x = make(type="bfloat16")
    assert x.dtype == ml_dtypes.bfloat16 and np.array_equal(x, make(type="bfloat16")) and -1 <= x.min() < x.max() <= 1
    assert not np.array_equal(x, make(type="bfloat16", seed=1)) and not np.array_equal(x, make("y", type="bfloat16"))
    assert set(make(type="int8", range=(-2, 2))) == {-2, -1, 0, 1} and set(make(type="bool")) == {False, True}
    assert make(type="int4").astype(int).max() == 7 and make(type="complex64").imag.any()
    assert make(type="int64", shape=[2], values=2**62 + 1).tolist() == [2**62 + 1] * 2
    for wrong in ({"values": 300}, {"values": 1.5}, {"range": (0, 1000)}):
        with pytest.raises(ValueError, match="x: int8 does not hold"):
            make(type="int8", **wrong)


@pytest.mark.parametrize(
    ("got", "wanted", "agree"),
    [
        (np.float32([1, np.nan, -np.inf]), [1.00019, np.nan, -np.inf], True),
        (np.float32([1]), [1.00021], False),
        (np.float32([np.nan]), [1], False),
        (np.float32([1]), [np.inf], False),
        (np.float16([np.inf]), [1e6], True),
        (np.float16([np.inf]), [6e4], False),
        (np.int64([2**62]), [2**62 + 1], False),
        (np.array([1], ml_dtypes.bfloat16), [1.015], True),
        (np.float32([1, 1]), [1], False),
        (np.complex64([1 + 100j]), [1 + 100.01j], True),
        (np.complex64([1 + 100j]), [1.005 + 100j], False),
        (np.array([-3, 7, 1], ml_dtypes.int4), [-3, 7, 1], True),
        (np.array([-3, 7, 1], ml_dtypes.int4), [-3, 7, 2], False),
        (np.array([[1, 2], [3, 4]], ">i2").T, [[1, 3], [2, 4]], True),
        (np.float32([]), [], True),
    ],
)
def test_outputs_are_compared_as_an_operators_are(got, wanted, agree):
    assert (differences("y", got, np.array(wanted), None, None) == []) == agree
