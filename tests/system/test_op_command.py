"""`ascsim op`, on the example and on the operators in operators/."""

import json
import os
import re
import shutil
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

OPERATORS = Path(__file__).parent / "operators"
ROWS = np.arange(4 * 21, dtype=np.float32).reshape(4, 21)


def line_of(file, mark):
    lines = (OPERATORS / file).read_text().splitlines()
    return f"{OPERATORS / file}:{next(n for n, line in enumerate(lines, 1) if line.endswith('// ' + mark))}:"


@pytest.fixture
def op(ascsim, monkeypatch):
    """Runs an operator of operators/. Keyword arguments are arrays to save first."""
    monkeypatch.chdir(ascsim.folder)

    def run(name, arguments, status=0, **arrays):
        for file, array in {"x": ROWS, **arrays}.items():
            np.save(file, array)
        return ascsim("op", OPERATORS, "--name", name, *arguments.split(), status=status)

    return run


@pytest.mark.parametrize(("chip", "dtype"), [("dav-2201", np.float32), ("dav-3510", np.float16)])
def test_the_example_scales(ascsim, root, chip, dtype):
    x = np.random.default_rng(1).random((301, 333)).astype(dtype)
    np.save(ascsim.folder / "x.npy", x)
    result = ascsim(
        "op",
        root / "examples/scale",
        "--npu-arch",
        chip,
        "--input",
        "x=x.npy",
        "--attr",
        "factor=2.5",
        "--output",
        "y=y.npy",
    )
    assert result.stderr == ""
    y = np.load(ascsim.folder / "y.npy")
    assert y.dtype == dtype and np.array_equal(y, x * dtype(2.5))


@pytest.mark.parametrize("saved", [np.asfortranarray(ROWS), ROWS.astype(">f4"), np.asfortranarray(ROWS.astype(">f4"))])
def test_order_and_endianness_of_a_file_do_not_matter(op, saved):
    result = op("CopyRows", "--input x=x.npy --output y=y.npy --expect y=x.npy", x=saved)
    assert np.array_equal(np.load("y.npy"), ROWS)
    assert "as expected" in result.stdout


@pytest.mark.parametrize("version", [(2, 0), (3, 0)])
def test_later_versions_of_the_format(op, version):
    with open("new.npy", "wb") as file:
        np.lib.format.write_array(file, ROWS, version)
    assert op("CopyRows", "--input x=new.npy --expect y=x.npy").stdout.endswith("as expected\n")


def test_raw_files_and_types_that_numpy_lacks(op):
    narrow = ROWS.astype(ml_dtypes.bfloat16)
    narrow.tofile("a:b.bin")
    op("CopyRows", "--input x=a:b.bin:bf16:4x21 --output y=y.npy")
    assert np.array_equal(np.load("y.npy").view(ml_dtypes.bfloat16), narrow)
    op("CopyRows", "--input x=y.npy --output y=y.bin --expect y=x.npy")
    assert Path("y.bin").read_bytes() == narrow.tobytes()


def test_an_empty_tensor_runs_nothing(op):
    op("CopyRows", "--input x=x.npy --attr fault=throw --output y=y.npy", x=np.zeros((0, 5), np.float32))
    assert np.load("y.npy").shape == (0, 5)


def test_all_that_the_host_chooses_reaches_the_kernel(op):
    def printed(result):
        return sorted(re.sub(r"(?m)^\[.*?\] ", "", result.stdout).splitlines())

    seed = np.array([40], np.int32)
    result = op("Echo", "--input seed=x.npy --attr integer=-5000000000 --output seed=out.npy", x=seed)
    assert printed(result) == ["-5000000000 0.500000 0 97 2,3,40 24", "bare 1"]
    assert np.load("out.npy").tolist() == [41]

    attributes = "integer=+7 real=.25 flag=True text=b list=[8,9] rows=[[1],[2,-6]]".replace(" ", " --attr ")
    result = op(
        "Echo",
        f"--input seed=x.npy --input extra=e.npy --npu-soc Ascend910B3 --attr {attributes}",
        x=seed,
        e=np.float16([1.5]),
    )
    assert printed(result) == ["7 0.250000 1 98 9,-6,40 20", "a cube core", "extra 1.500000"]


def test_a_template_with_a_list_a_preset_output_and_a_shape_from_the_kernel(op):
    lists = {"x": np.int32([[1, 9], [4, 5]]), "z": np.int32(7)}
    op(
        "CountAbove",
        "--input xs=x.npy --input xs=z.npy --attr limit=4 --output found=f.npy --output total=t.npy",
        **lists,
    )
    assert np.load("f.npy").tolist() == [9, 5, 7]
    assert np.load("t.npy").dtype == np.int16 and np.load("t.npy").tolist() == [1003, 1000]
    assert (
        "no ASCENDC_TPL_ARGS_SEL has T = 3, LIMIT = 5 and STRICT = 1"
        in op("CountAbove", "--input xs=x.npy --attr limit=5", 66, **lists).stderr
    )


def test_a_wrong_result_names_its_core_and_line(op):
    result = op("CopyRows", "--input x=x.npy --attr fault=w --expect y=x.npy --output y=y.npy --report r.json", 66)
    store = line_of("op_kernel/copy_rows.cpp", "STORE")
    assert (
        "21 of the 84 elements of output y are not as expected, from y[2, 0] to y[2, 20] [wrong-result]"
        in result.stderr
    )
    assert f"{store}3: note: y[2, 0] is 0, and 42 is expected; written here, on vector core 2" in result.stderr
    assert np.array_equal(np.load("y.npy")[2], ROWS[0])
    assert [finding["kind"] for finding in json.loads(Path("r.json").read_text())["findings"]] == ["wrong-result"]
    op("CopyRows", "--input x=x.npy --attr fault=w --expect y=x.npy --atol 42")


def test_comparisons_are_exact_for_integers_and_take_nan_for_nan(op):
    large = np.full((1, 4), 2**62, np.int64)
    assert (
        f"is {2**62}, and {2**62 + 1} is expected"
        in op("CopyRows", "--input x=x.npy --expect y=g.npy", 66, x=large, g=large + 1).stderr
    )
    special = np.float32([[np.nan, np.inf, 1]])
    op("CopyRows", "--input x=x.npy --expect y=g.npy", x=special, g=np.float64([[np.nan, 1e300, 1]]))
    op("CopyRows", "--input x=x.npy --expect y=g.npy", x=special, g=np.float64([[np.nan, np.inf, 1.00001]]))
    assert (
        "2 of the 3"
        in op("CopyRows", "--input x=x.npy --expect y=g.npy", 66, x=special, g=np.float32([[0, 3e38, 1]])).stderr
    )


def test_outputs_must_be_written_with_defined_data(op):
    errors = op("CopyRows", "--input x=x.npy --attr fault=t", 66).stderr
    assert errors.startswith(f"{line_of('op_host/copy_rows.cpp', 'OUTPUT')} error: the kernel leaves 5 of the 84")
    assert "from y[2, 16] to y[2, 20]" in errors and "vector core 2 writes y[2, 15] here" in errors
    op("CopyRows", "--input x=x.npy --attr fault=t --initial y=x.npy --expect y=x.npy")
    errors = op("CopyRows", "--input x=x.npy --attr fault=u", 66).stderr
    assert "and that reaches output y [uninitialized]" in errors and "21 elements, from y[2, 0]" in errors


def test_a_suppression_hides_no_wrong_or_missing_output(op):
    Path("rules").write_text("version 1\nuninitialized *\nout-of-bounds *\nbad-parameter *\n")
    command = "--input x=x.npy --suppress rules --expect y=g.npy --attr fault="
    op("CopyRows", command + "t", g=ROWS)
    assert "79 of the 84 elements" in op("CopyRows", command + "t", 66, g=ROWS + 9).stderr
    for fault in ("o", "throw"):
        assert "has stopped the operator" in op("CopyRows", command + fault, 66).stderr
    assert "would replace" in op("CopyRows", "--input x=x.npy --suppress rules --output y=rules", 2).stderr


def test_a_wrong_shape_from_the_kernel_is_a_wrong_result(op):
    command = "--input xs=x.npy --attr limit=4 --expect found=g.npy"
    errors = op("CountAbove", command, 66, x=np.int32([5, 6, 1]), g=np.int32([5])).stderr
    assert "gives output found the shape [2], and g.npy has [1] [wrong-result]" in errors
    command += " --initial total=g.npy --output total=t.npy:1"
    assert "starts at its InitValue" in op("CountAbove", command, 2, x=np.int32([5]), g=np.int64([5])).stderr


def test_lists_optional_outputs_and_a_key_without_a_branch(op):
    arrays = {"x": np.int32([3]), "z": np.int32([4])}
    command = "--input xs=x.npy --input xs=z.npy --expect ys=x.npy "
    assert "has 2 tensors, and values are given for 1" in op("Spread", command, 2, **arrays).stderr
    op("Spread", command + "--expect ys=z.npy --expect last=z.npy", **arrays)
    op("Spread", command + "--expect ys=z.npy --without last", **arrays)
    command = "--input xs=x.npy --initial ys=x.npy --without last --attr key=7"
    assert "with the tiling key 7, the kernel writes nothing at all" in op("Spread", command, **arrays).stderr


def test_a_key_can_have_tiling_data_of_its_own(op):
    op("Spread", "--input xs=x.npy --expect ys=z.npy --without last --attr key=2", x=np.int32([3]), z=np.int32([37]))


def test_an_input_that_is_changed_in_place_is_saved_and_compared(op):
    arrays = {"x": np.int32([5, 6]), "g": np.int32([6, 6])}
    op("Bump", "--input var=x.npy --expect var=g.npy --output var=y.npy", **arrays)
    assert np.load("y.npy").tolist() == [6, 6]
    assert "var[0] is 6, and 5 is expected" in op("Bump", "--input var=x.npy --expect var=x.npy", 66, **arrays).stderr
    assert "keeps its own type" in op("Bump", "--input var=x.npy --output var=y.npy:2x1", 2, **arrays).stderr
    command = "--input seed=x.npy --attr integer=1 --expect extra=x.npy"
    assert "input extra of Echo has 0 tensors, and 1 are asked for" in op("Echo", command, 2, **arrays).stderr


def test_an_output_file_stays_what_it_is(op):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    op("CopyRows", "--input x=x.npy --output y=pipe")
    assert os.read(reader, 1000) == ROWS.tobytes()
    os.close(reader)
    Path("link.npy").symlink_to("y.npy")
    op("CopyRows", "--input x=x.npy --output y=link.npy")
    Path("y.npy").chmod(0o600)
    op("CopyRows", "--input x=x.npy --output y=link.npy")
    assert Path("link.npy").is_symlink() and Path("y.npy").stat().st_mode & 0o777 == 0o600


def test_a_kernel_that_faults_leaves_the_old_file(op):
    Path("y.npy").write_text("old")
    assert "[out-of-bounds]" in op("CopyRows", "--input x=x.npy --attr fault=o --output y=y.npy", 66).stderr
    assert Path("y.npy").read_text() == "old"


@pytest.mark.parametrize(
    ("fault", "status", "mark", "message"),
    [
        ("null", 66, "NULL", "the tiling function of CopyRows crashes, by a null or stray pointer"),
        ("divide", 66, None, "crashes, by an integer division by zero"),
        ("throw", 66, None, "throws an exception: no luck"),
        ("idle", 66, None, "asks for 0 blocks"),
        ("exit", 66, None, "the tiling function of CopyRows calls exit"),
        ("spaces", 0, None, "warning: the tiling function of CopyRows asks for 2 workspaces"),
        ("stall", 124, None, "is still running after 0.5 s"),
        ("h", 124, None, "[timeout]"),
    ],
)
def test_failures_of_the_tiling_function_are_named(op, fault, status, mark, message):
    errors = op("CopyRows", f"--input x=x.npy --attr fault={fault} --timeout 0.5", status).stderr
    assert message in errors
    assert mark is None or errors.startswith(line_of("op_host/copy_rows.cpp", mark))


def test_a_refusal_of_the_tiling_function_has_its_log_and_its_arguments(op):
    errors = op("CopyRows", "--input x=x.npy", 66, x=ROWS[0]).stderr
    assert "returns GRAPH_FAILED" in errors and "note: x has 1 dimensions" in errors
    assert 'it was given x: float32[21] and fault = ""' in errors


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("CopyRow", "", "has no operator CopyRow; it has CopyRows, CountAbove,"),
        ("CopyRows", "", "CopyRows needs the input x"),
        ("CopyRows", "--input z=x.npy", "has no input 'z'; it has x"),
        ("CopyRows", "--input x.npy", "--input takes NAME=FILE"),
        ("CopyRows", "--input x=x.npy --input x=x.npy", "is given twice"),
        ("CopyRows", "--input x=none.npy", "cannot read none.npy"),
        ("CopyRows", "--input x=wide.npy", "has the type float64, and must have float32, bfloat16 or int64"),
        ("CopyRows", "--input x=x.npy:FRACTAL_NZ", "has the format FRACTAL_NZ, and must have ND"),
        ("CopyRows", "--input x=x.npy:int32", "x.npy holds float32, and is said to hold int32"),
        ("CopyRows", "--input x=x.npy --output y=y.npy:int64", "does not take x: float32 and y: int64 together"),
        ("CopyRows", "--input x=x.npy --output z=y.npy", "has no output 'z'"),
        ("CopyRows", "--input x=x.npy --output y=x.npy", "writing x.npy would replace x.npy"),
        ("CopyRows", "--input x=x.npy --output y=no/y.npy", "its folder does not exist"),
        (
            "CopyRows",
            "--input x=x.npy --output y=y.npy:9x9 --expect y=x.npy",
            "has the shape [4, 21], and output y has [9, 9]",
        ),
        (
            "CopyRows",
            "--input x=short.npy",
            "short.npy is cut short: it has 326 bytes of data, and its shape [4, 21] takes 336",
        ),
        ("CopyRows", "--input x=x.npy --expect y=x.npy --rtol nan", "must be 0 or more"),
        ("CopyRows", "--input x=x.npy --atol 1", "atol is for expected values"),
        ("CopyRows", "--input x=x.npy --expect y=x.npy:NCHW", "belongs with the output itself"),
        ("CopyRows", "--input x=x.npy --without y", "is not optional"),
        ("CopyRows", "--input x=raw.bin:bf16:4x42 --expect y=raw.bin:uint16", "as in FILE:bfloat16"),
        ("CopyRows", "--npu-arch dav-3510 --npu-soc Ascend910B3", "Ascend910B3 is no dav-3510"),
        ("CopyRows", "--input x=head.npy", "it ends inside its header"),
        ("CopyRows", "--input x=text.npy", "holds elements of the type 'U1'"),
        ("CopyRows", "--input x=raw.bin:4x21", "add one of float32, bfloat16 or int64"),
        ("CopyRows", "--input x=raw.bin:float", "does not say what shape"),
        ("CopyRows", "--input x=raw.bin:float:4x22", "raw.bin has 336 bytes of data, and float32[4, 22] takes 352"),
        ("CopyRows", "--input x=raw.bin:flaot:4x21", "'flaot' is no type"),
        ("CopyRows", "--input x=x.npy --attr falt=1", "has no attribute 'falt'; it has fault"),
        ("Echo", "--input seed=raw.bin:84", "Echo needs the attribute integer, which is a 64-bit integer"),
        ("Echo", "--input seed=raw.bin:84 --attr integer=2.5", 'is "2.5", and must be a 64-bit integer'),
        ("Echo", "--input seed=raw.bin:84 --attr integer=1 --attr real=1e39", "must be a float32 number"),
    ],
)
def test_wrong_use_names_its_cause(op, name, arguments, message):
    np.save("whole.npy", ROWS)
    Path("short.npy").write_bytes(Path("whole.npy").read_bytes()[:-10])
    Path("head.npy").write_bytes(Path("whole.npy").read_bytes()[:40])
    ROWS.tofile("raw.bin")
    assert message in op(name, arguments, 2, wide=ROWS.astype(np.float64), text=np.array(["a"])).stderr


def test_definitions_that_cannot_run(op):
    assert op("Uneven", "", 1).stderr.startswith(
        f"{line_of('op_host/count_above.cpp', 'UNEVEN')} error: input x lists 1 formats"
    )
    assert "does not support ascend310b" in op("Older", "", 69).stderr


def test_a_time_limit_is_one_error_that_names_each_line(op):
    errors = op("CopyRows", "--input x=x.npy --attr fault=H --timeout 1", 124).stderr
    assert errors.count("[timeout]") == 1 and "found 1 error" in errors
    assert re.search(rf"{line_of('op_kernel/copy_rows.cpp', 'SECOND LOOP')}\d+: note: vector core 2 was here", errors)


def test_a_failing_tiling_function_hides_no_compile_error(ascsim):
    folder = Path(shutil.copytree(OPERATORS, ascsim.folder / "operators"))
    kernel = folder / "op_kernel/copy_rows.cpp"
    kernel.write_text(kernel.read_text().replace("TPipe", "TPype"))
    np.save(ascsim.folder / "x.npy", ROWS[0])
    errors = ascsim("op", folder, "--name", "CopyRows", "--input", "x=x.npy", status=1).stderr
    assert "TPype" in errors and "the tiling function of CopyRows returns GRAPH_FAILED" in errors


@pytest.mark.parametrize("opening", ["void skipped() {", "__aicore__ void open() {", "namespace open {"])
def test_an_unclosed_brace_is_reported_in_the_kernels_file(ascsim, root, opening):
    folder = Path(shutil.copytree(root / "examples/scale", ascsim.folder / "scale"))
    kernel = folder / "op_kernel/scale.cpp"
    line = len(kernel.read_text().splitlines()) + 1
    kernel.write_text(f"{kernel.read_text()}{opening}\n  int last;\n")
    np.save(ascsim.folder / "x.npy", ROWS)
    errors = ascsim("op", folder, "--input", "x=x.npy", "--attr", "factor=2", status=1).stderr
    assert re.search(rf"{kernel}:{line + 1}:\d+: error: expected '}}'", errors)
    assert f"{kernel}:{line}:{len(opening)}: note: to match this '{{'" in errors
    assert errors.count("error:") == 1 and "entry.h" not in errors and "must be" not in errors


def test_a_failing_tiling_function_blames_no_sound_simt_kernel(ascsim, root):
    folder = Path(shutil.copytree(root / "examples/scale", ascsim.folder / "scale"))
    host = folder / "op_host/scale.cpp"
    host.write_text(re.sub(r"return context->SetBlockDim.*", "return ge::GRAPH_FAILED;", host.read_text()))
    kernel = "__global__ void scale(float* x, float* y, void* workspace, void* tiling) { y[threadIdx.x] = *x; }"
    (folder / "op_kernel/scale.cpp").write_text(kernel)
    np.save(ascsim.folder / "x.npy", ROWS)
    errors = ascsim("op", folder, "--npu-arch", "dav-3510", "--input", "x=x.npy", status=66).stderr
    assert "returns GRAPH_FAILED" in errors


def test_a_parameter_may_have_the_name_of_a_format(ascsim, root):
    folder = Path(shutil.copytree(root / "examples/scale", ascsim.folder / "scale"))
    host, kernel = folder / "op_host/scale.cpp", folder / "op_kernel/scale.cpp"
    host.write_text(host.read_text().replace('"x"', '"bn_weight"').replace('"y"', '"nz"'))
    claim = "static_assert(FORMAT_BN_WEIGHT == FORMAT_ND && FORMAT_NZ == FORMAT_ND);\n"
    kernel.write_text(kernel.read_text().replace("DTYPE_X", "DTYPE_BN_WEIGHT") + claim)
    np.save(ascsim.folder / "x.npy", ROWS)
    assert ascsim("op", folder, "--input", "bn_weight=x.npy", "--expect", "nz=x.npy").stderr == ""


def test_edits_are_built_and_their_errors_shown(ascsim, root):
    folder = Path(shutil.copytree(root / "examples/scale", ascsim.folder / "算子 a"))
    np.save(ascsim.folder / "x.npy", ROWS)
    kernel = folder / "op_kernel/scale.cpp"
    original = kernel.read_text()
    command = ["op", folder.name, "--input", "x=x.npy", "--expect", "y=x.npy"]
    kernel.write_bytes(b"\xef\xbb\xbf" + (original + "// 中文\n").replace("\n", "\r\n").encode("gbk"))
    ascsim(*command)
    kernel.write_text(original.replace("Muls(", "Adds("))
    assert "[wrong-result]" in ascsim(*command, status=66).stderr
    kernel.write_text(original.replace("GM_ADDR /*workspace*/, ", ""))
    assert (
        "has 3 parameters, and must have a GM_ADDR for each of x, y, workspace and tiling"
        in ascsim(*command, status=1).stderr
    )
    kernel.write_text(original.replace("void scale(", "void Scale("))
    assert "the kernel of Scale must be scale(x, y, workspace, tiling)" in ascsim(*command, status=1).stderr
