"""Shape sweeps, on the example and on AddBias, whose attribute `bug` plants a tail or overflow bug."""

import pickle
import re
import subprocess
import sys
from pathlib import Path

import ascsim as package
import numpy as np
import pytest
from ascsim.sweeps import RefusalWarning, SweepError, sweep
from hypothesis import strategies as st

HERE = Path(__file__).parent
ADD_BIAS = HERE / "add_bias"
BUGS = re.findall(r"(?m)^  (\w+),", (ADD_BIAS / "op_kernel/add_bias_tiling.h").read_text())
TILE = 19968
ROUND_SHAPES = [(m, n) for m in (1, 2, 8, 16, 32, 64) for n in (64, 128, 256, 1024, 2048, 4096, 8192)]
SMALL = {"m": range(1, 4), "n": range(1, 200)}

pytestmark = pytest.mark.usefixtures("python_environment")


def reference(x, bias, factor=1, bug=0):
    return x * x.dtype.type(factor) + bias


@pytest.fixture(scope="module")
def add_bias(python_environment):
    with package.load(ADD_BIAS) as loaded:
        yield loaded


@pytest.fixture
def swept(add_bias, tmp_path):
    def run(bug, operator=add_bias, reference=reference, factor=2, **choices):
        choices = {"shapes": {"x": "m n", "bias": "n"}, "dtypes": ["float32"], "folder": tmp_path / "a 'b'"} | choices
        return sweep(operator, reference, attributes={"factor": factor, "bug": BUGS.index(bug)}, **choices)

    return run


def failure(function, *arguments, **choices):
    with pytest.raises(SweepError) as caught:
        function(*arguments, **choices)
    return caught.value


def reproduce(ascsim, error, status=66):
    """Runs the message's last line in a shell, and returns what it finds."""
    assert str(error).endswith("\n" + error.command)
    return ascsim.execute("sh", "-c", error.command, status=status).stderr


def pass_round_shapes(operator, bug):
    rng = np.random.default_rng(1)
    for shape in ROUND_SHAPES:
        x, bias = rng.random(shape, np.float32), rng.random(shape[1], np.float32)
        expect = {"y": reference(x, bias, 2)}
        assert not operator.run({"x": x, "bias": bias}, {"factor": 2, "bug": BUGS.index(bug)}, expect=expect).findings


@pytest.mark.parametrize(
    ("bug", "m", "n", "kind"),
    [
        ("block_tail", 1, 9, "uninitialized"),
        ("repeat_tail", 1, 65, "wrong-result"),
        ("narrow_repeat", 1, 255 * 64 + 1, "wrong-result"),
        ("core_tail", 49, 1, "uninitialized"),
        ("empty_tile", 1, TILE, "uninitialized"),  # the sweep is not told of the tile
        ("narrow_offset", 1, 4 * TILE + 1, "wrong-result"),  # at no boundary, so only shrinking gets here
    ],
)
def test_a_bug_that_round_shapes_miss_is_found_and_shrunk(ascsim, add_bias, swept, bug, m, n, kind):
    pass_round_shapes(add_bias, bug)
    # The rows of these two bugs make no difference, and the sweep has to go far.
    error = failure(swept, bug, sizes={"m": range(1, 4)} if n >= TILE else None)
    assert error.case.sizes == {"m": m, "n": n}
    assert str(error).startswith(f"AddBias fails at m={m}, n={n}, factor=2, bug={BUGS.index(bug)}, float32\n")
    assert np.load(error.folder / "input_x.npy").shape == (m, n)
    (finding,) = [finding for finding in error.findings if finding.kind == kind]
    assert f"{finding.message} [{kind}]" in reproduce(ascsim, error)


def test_the_correct_twin_passes_at_every_boundary_of_every_type(swept):
    summary = swept("none", dtypes=None, examples=10)
    assert summary.refused == ()
    for dtype, block in [("float32", 8), ("float16", 16)]:
        tried = {(case.sizes["m"], case.sizes["n"]) for case in summary.passed if case.dtypes["y"] == dtype}
        units = [block, 8 * block, 255 * 8 * block, TILE]
        for off in (-1, 0, 1):
            assert {(1, unit * times + off) for unit in units for times in (1, 2, 24, 48)} <= tried
            assert {(3, unit + off) for unit in units} <= tried
            assert {(m + off, n) for m in (24, 48, 256, 4096, 65536) for n in (1, 3)} <= tried
        assert (49, block + 1) in tried


def test_boundaries_are_the_chips_and_the_stated_tiles(root):
    with package.load(root / "examples/scale", chip="Ascend910B3") as scale:
        summary = sweep(scale, lambda x: x, dtypes=[np.float32], tiles=[777], examples=0, max_elements=40000)
    tried = {case.sizes["n"] for case in summary.passed}
    assert {39, 40, 41, 8 * 40 + 1, 776, 777, 778, 777 * 40 + 1} <= tried and 8 * 48 + 1 not in tried
    assert max(tried) == 40000


def test_a_timeout_shrinks_and_its_command_has_the_options(ascsim, add_bias, swept):
    pass_round_shapes(add_bias, "endless_tail")
    with package.load(ADD_BIAS, timeout=1.5) as impatient:
        error = failure(swept, "endless_tail", impatient, sizes=SMALL)
    assert error.case.sizes == {"m": 1, "n": 65} and isinstance(error.error, package.TimeLimitError)
    assert "time limit of 1.5 s" in reproduce(ascsim, error, 124)


def test_hypothesis_finds_what_lies_at_no_boundary_and_shrinks_attributes(swept):
    def wrong_in_places(x, bias, factor, bug):
        return reference(x, bias, factor) + (700 < len(bias) < 1000 and factor >= 17)

    choices = {"reference": wrong_in_places, "sizes": {"m": [1], "n": range(1, 1001)}, "factor": st.integers(1, 50)}
    assert swept("none", examples=0, **choices).passed
    error = failure(swept, "none", examples=1000, **choices)
    assert (error.case.sizes["n"], error.case.attributes["factor"]) == (701, 17)


def test_a_refusal_fails_unless_it_is_declared_or_allowed(ascsim, swept):
    error = failure(swept, "needs_blocks", sizes=SMALL)
    assert str(error).startswith("AddBias refuses m=1, n=1,") and "allow_refusals" in str(error)
    assert "returns GRAPH_FAILED" in reproduce(ascsim, error)
    assert pickle.loads(pickle.dumps(error)).case == error.case

    summary = swept("needs_blocks", sizes=SMALL | {"n": range(8, 200, 8)})
    assert summary.refused == () and {56, 64, 72, 192} <= {case.sizes["n"] for case in summary.passed}

    with pytest.warns(RefusalWarning, match=r"refuses \d+ of \d+ cases; the smallest is m=1, n=1,"):
        summary = swept("needs_blocks", sizes=SMALL, allow_refusals=True)
    assert {case.sizes["n"] % 8 == 0 for case in summary.refused} == {False}
    assert {case.sizes["n"] % 8 for case in summary.passed} == {0}

    error = failure(swept, "needs_blocks", sizes={"m": [1], "n": [3, 5]}, allow_refusals=True)
    assert "it refuses all 2 cases" in str(error)


def test_a_crash_of_the_tiling_function_is_no_refusal(tmp_path):
    with package.load(HERE / "operators", "CopyRows") as copy:
        choices = {"shapes": "m n", "attributes": {"fault": "throw"}, "allow_refusals": True, "folder": tmp_path}
        assert "fails at m=1, n=1" in str(failure(sweep, copy, lambda x, fault: x, **choices))


def test_a_warning_comes_once(swept):
    with pytest.warns(package.FindingWarning) as caught:
        swept("tail_too_long", sizes=SMALL)
    assert [each.message.args[0].kind for each in caught] == ["out-of-bounds"]


def test_functions_give_shapes_attributes_and_values(swept):
    seen = []

    def spy(x, bias, factor, bug):
        seen.append((x.shape, factor, bias.max()))
        x *= factor  # which must not reach the kernel
        return {"y": x + bias}

    shapes = {"x": lambda n: (2, n + 1, n), "bias": "n"}
    values = {"bias": lambda shape, n: np.full(shape, n)}
    swept("none", reference=spy, factor=lambda n: -n, shapes=shapes, values=values, sizes={"n": [5, 2]})
    assert seen == [((2, 3, 2), -2, 2), ((2, 6, 5), -5, 5)]


def test_types_that_numpy_lacks_reproduce(ascsim, tmp_path):
    with package.load(HERE / "operators", "CopyRows") as copy:
        choices = {"shapes": "m n", "attributes": {"fault": "w"}, "folder": tmp_path, "atol": 0.01}
        error = failure(sweep, copy, lambda x, fault: x, dtypes=[{"y": "bfloat16"}], **choices)
    assert str(error.case) == "m=3, n=1, fault='w', bfloat16"
    assert "may differ by 0.01 plus" in reproduce(ascsim, error)


def test_lists_and_shapes_from_the_kernel(ascsim, tmp_path):
    def above(xs, limit):
        found = np.concatenate([x[x > limit] for x in xs])
        return found if len(xs[0]) < 30 else found[1:], None

    with package.load(HERE / "operators", "CountAbove") as count:
        choices = {"shapes": {"xs": ["n", "2 n"]}, "attributes": {"limit": 4}, "dtypes": [{"total": "int16"}]}
        error = failure(sweep, count, above, folder=tmp_path, **choices)
    assert error.case.sizes == {"n": 30}
    assert "the kernel gives output found the shape" in reproduce(ascsim, error)


def test_an_operator_that_works_in_place(ascsim, tmp_path):
    with package.load(HERE / "operators", "Bump") as bump:
        error = failure(sweep, bump, lambda var: {"var": var + 1}, folder=tmp_path)
    assert error.case.sizes == {"n": 2}
    assert "from var[1] to var[1] [wrong-result]" in reproduce(ascsim, error)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"shapes": {"z": "n"}}, "shapes has 'z', and AddBias has x, bias, y"),
        ({"shapes": "m,n"}, "is no shape for a sweep"),
        ({"shapes": "8"}, "no dimension to sweep"),
        ({"shapes": {"x": "n"}}, "needs the input bias"),
        ({"sizes": {"k": [1]}}, "sizes has 'k', and the shapes have m, n"),
        ({"sizes": {"n": 8}}, "must be a range or a list"),
        ({"sizes": {"n": [-1]}}, "one is -1"),
        ({"sizes": {"n": []}}, "none for n"),
        ({"sizes": {"n": [2**30]}}, "more than max_elements"),
        ({"dtypes": ["int8"]}, "has the type int8, and must have float32 or float16"),
        ({"dtypes": [{"x": "float32", "bias": "float16"}]}, "does not take x: float32 and bias: float16 together"),
        ({"dtypes": "float32"}, "must be a list"),
        ({"tiles": [0]}, "one is 0"),
        ({"values": {"x": lambda k: k}}, "takes 'k'"),
        ({"values": {"x": lambda: [1, 2]}}, r"gives x the shape \(2,\)"),
        ({"reference": lambda x, bias, **_: x[5]}, "the reference fails at m=1, n=1"),
        ({"reference": lambda x, bias, **_: None}, "gives no values"),
    ],
)
def test_wrong_use_names_its_cause(swept, choices, message):
    with pytest.raises(package.UsageError, match=message):
        swept("none", **choices)


def test_an_error_in_the_random_cases_is_not_shrunk(swept):
    failures = []

    def fragile(x, bias, factor, bug):
        if 700 < len(bias) < 1000:
            failures.append(len(bias))
            raise KeyError
        return reference(x, bias, factor)

    with pytest.raises(package.UsageError, match="the reference fails") as caught:
        swept("none", reference=fragile, sizes={"m": [1], "n": range(1, 1001)}, examples=1000)
    assert len(failures) == 1 and isinstance(caught.value.__cause__, KeyError)


def test_only_sweeps_need_hypothesis():
    code = "import sys; sys.modules['hypothesis'] = None; import ascsim; print('fine'); import ascsim.sweeps"
    result = subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, text=True)
    assert result.stdout == "fine\n" and "pip install hypothesis" in result.stderr
