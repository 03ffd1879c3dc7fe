"""The Python package."""

import os
import pickle
import signal
import struct
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ascsim as package
import ml_dtypes
import numpy as np
import pytest
import torch

HERE = Path(__file__).parent
pytestmark = [pytest.mark.filterwarnings("ignore:.*infers no shape"), pytest.mark.usefixtures("python_environment")]
ROWS = np.arange(4 * 21, dtype=np.float32).reshape(4, 21)


@pytest.fixture(scope="module")
def copy(python_environment):
    with package.load(HERE / "operators", "CopyRows", timeout=2) as loaded:
        yield loaded


@pytest.fixture(scope="module")
def affine(python_environment):
    with package.load(HERE / "kernels.asc", "affine<float>") as loaded:
        yield loaded


def test_an_operator_is_a_function(root):
    scale = package.load(root / "examples/scale")
    assert (scale.name, scale.inputs, scale.outputs, scale.attributes) == ("Scale", ["x"], ["y"], ["factor"])
    assert np.array_equal(scale(ROWS, factor=2.5), ROWS * 2.5)
    assert np.array_equal(scale(ROWS, np.float32(3)), ROWS * 3)
    assert scale.run({"x": np.ones(10000, np.float32)}).blocks == 3


@pytest.mark.parametrize("x", [ROWS.T, ROWS[::2, 1::3], ROWS.astype(">f4"), ROWS.astype(ml_dtypes.bfloat16), ROWS[:0]])
def test_any_array_gives_its_values(copy, x):
    y = copy(x)
    assert y.dtype.name == x.dtype.name and np.array_equal(y, x)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_tensors_come_back_as_tensors(copy, dtype):
    x = torch.from_numpy(ROWS).to(dtype).requires_grad_().T
    y = copy(x=x)
    assert y.dtype == dtype and torch.equal(y, x)


def test_lists_and_stated_outputs():
    count = package.load(HERE / "operators", "CountAbove")
    found, total = count([np.int32([3, 200]), np.int32([[101]])], limit=100)
    assert (found.tolist(), total.tolist()) == ([200, 101], [1002, 1000])
    result = count.run({"xs": [np.int32([101])]}, {"limit": 100}, shapes={"total": [3]}, dtypes={"total": np.int64})
    assert result.outputs["total"].tolist() == [8, 7, 7]
    assert result.tiling_key == 3 | 3 << 8 | 1 << 12  # int32, the fourth declared limit, and true


def test_a_type_holds_for_a_whole_list_and_a_guessed_shape_warns():
    spread = package.load(HERE / "operators", "Spread")
    with pytest.warns(UserWarning, match="infers no shape for output ys"):
        result = spread.run({"xs": [np.int32([3]), np.int32([4])]}, dtypes={"ys": "int32"}, without=["last"])
    assert {name: np.ravel(value).tolist() for name, value in result.outputs.items()} == {"ys": [3, 4]}


def test_an_input_that_is_changed_in_place_comes_back_and_is_compared():
    bump, var = package.load(HERE / "operators", "Bump"), np.int32([5, 6])
    assert bump.run({"var": var}, in_place=["var"]).outputs["var"].tolist() == [6, 6]
    assert bump.run({"var": var}, expect={"var": np.int32([6, 6])}).findings == ()
    with pytest.raises(package.FindingsError, match=r"var\[0\] is 6, and 5 is expected"):
        bump.run({"var": var}, expect={"var": var})


def test_only_a_returned_failure_is_a_refusal(copy):
    with pytest.raises(package.RefusedError, match="x has 1 dimensions"):
        copy(ROWS[0])
    with pytest.raises(package.FindingsError) as caught:
        copy(ROWS, "throw")
    assert not isinstance(caught.value, package.RefusedError)


def test_a_suppressed_fault_still_fails_the_call(tmp_path):
    (tmp_path / "rules").write_text("version 1\n* *\n")
    copy = package.load(HERE / "operators", "CopyRows", suppress=tmp_path / "rules", check=np.True_)
    for fault in ("o", "null"):
        with pytest.raises(package.FindingsError, match="has stopped the call"):
            copy(ROWS, fault)


def test_findings_are_exceptions_with_records_each_time(copy):
    for _ in range(2):
        with pytest.raises(package.FindingsError, match="21 of the 84 elements") as caught:
            copy.run({"x": ROWS}, {"fault": "w"}, expect={"y": ROWS})
        error = pickle.loads(pickle.dumps(caught.value))
        (finding,) = error.findings
        assert (finding.kind, finding.severity, Path(finding.file).name) == ("wrong-result", "error", "copy_rows.cpp")
        assert "vector core 2" in finding.notes[0].message
        assert np.array_equal(error.outputs["y"][2], ROWS[0])
    assert copy.run({"x": ROWS}, expect={"y": ROWS}).findings == ()


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("o", package.FindingsError),
        ("null", package.FindingsError),
        ("exit", package.FindingsError),
        ("kill", package.CrashError),
        ("h", package.TimeLimitError),
    ],
)
def test_the_interpreter_and_the_operator_outlive_any_fault(copy, fault, error):
    with pytest.raises(error):
        copy(ROWS, fault)
    assert np.array_equal(copy(ROWS), ROWS)


def test_an_interrupt_stops_a_kernel():
    copy = package.load(HERE / "operators", "CopyRows", timeout=0)
    copy(ROWS)
    threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        copy(ROWS, "h")
    assert np.array_equal(copy(ROWS), ROWS)


def test_threads_copies_and_forks_each_get_their_answers(copy):
    with ThreadPoolExecutor(4) as pool:
        assert [y[0, 0] for y in pool.map(copy, [ROWS + n for n in range(12)])] == list(range(12))
    assert np.array_equal(pickle.loads(pickle.dumps(copy))(ROWS), ROWS)
    if (child := os.fork()) == 0:
        os._exit(int(copy(ROWS + 5)[0, 0]))
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 5
    assert np.array_equal(copy(ROWS), ROWS)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda copy: copy(ROWS, z=1), "no input or attribute 'z'; it has x, fault"),
        (lambda copy: copy(ROWS, x=ROWS), "x is given twice"),
        (lambda copy: copy(), "needs the input x"),
        (lambda copy: copy(ROWS.astype(float)), "has the type float64"),
        (lambda copy: copy(np.array(["a"])), "which no operator takes"),
        (lambda copy: copy(ROWS, 3), "is 3, and must be text"),
        (lambda copy: copy.run({"x": ROWS}, shapes={"y": [-1]}), "is no shape"),
        (lambda copy: copy.run(ROWS), "must be a dictionary"),
        (lambda copy: copy.run({"x": ROWS, "z": None}), "inputs has 'z'"),
        (lambda copy: copy.run({"x": ROWS}, expect={"y": None}), "expect has None for y"),
        (lambda copy: package.load(HERE / "kernels.asc", "afine"), "has no kernel afine; it has affine"),
        (lambda copy: package.load(copy.path), "has several operators"),
        (lambda copy: package.load(copy.path, chek=0), "did you mean 'check'"),
        (lambda copy: package.load(HERE / "none"), "there is no folder or file"),
    ],
)
def test_wrong_use_names_its_cause(copy, call, message):
    with pytest.raises(package.UsageError, match=message):
        call(copy)


def test_a_kernel_writes_to_its_arrays(affine):
    y = np.zeros((4, 2), np.float32)
    affine(np.float32([1, 2, 3]), y[:, 1], 3, struct.pack("if", 1, 10), 0.5)
    assert y.tolist() == [[0, 0], [0, 10.5], [0, 20.5], [0, 30.5]]
    both = torch.tensor([2.0, 0, 0])
    affine(both, both, torch.tensor(2), np.array((1, 2), "i4,f4"), 0)
    assert both.tolist() == [2, 4, 8]


def test_a_kernel_reports_with_the_line_that_called_it(affine):
    x = np.ones(200, np.float32)
    with pytest.raises(package.FindingsError, match=r"out-of-bounds(.|\n)*test_python.py"):
        affine(x, x[:4].copy(), 200, struct.pack("if", 0, 1), 0)
    with pytest.warns(package.FindingWarning, match="out-of-bounds"):
        affine(x, x[:4].copy(), 5, struct.pack("if", 0, 1), 0)


@pytest.mark.parametrize(
    ("place", "argument", "message"),
    [
        (0, np.ones(1), "argument 1 of kernel affine<float> is 8 bytes of float64, and must be an array of float32"),
        (2, 256, "is 256, and must be a number that uint8 holds"),
        (2, -1, "is -1"),
        (2, 1.5, "is 1.5"),
        (4, 1e6, "must be a number that float16 holds"),
        (3, b"abc", "must be the 8 bytes of its structure"),
        (1, np.frombuffer(bytes(4), np.float32), "read-only"),
    ],
)
def test_a_kernel_checks_its_arguments(affine, place, argument, message):
    arguments = [np.float32([1]), np.float32([0]), 1, struct.pack("if", 0, 1), 0]
    arguments[place] = argument
    with pytest.raises(package.UsageError, match=message):
        affine(*arguments)


def test_simt_kernels_and_compile_errors(tmp_path):
    source = tmp_path / "k.asc"
    source.write_text("__global__ void number(int* y) { y[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x; }")
    y = np.zeros(6, np.int32)
    package.load(source, flags=["--enable-simt"])(y, blocks=2, threads=3)
    assert y.tolist() == [0, 1, 2, 0, 1, 2]
    source.write_text("__global__ __vector__ void broken() { nothing(); }")
    with pytest.raises(package.CompileError, match="undeclared identifier 'nothing'"):
        package.load(source)
