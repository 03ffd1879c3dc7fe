"""Builds and runs one case in this process, and gives its verdict."""

import copy
import json
import os
import re
import signal
import subprocess
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np

from .._arrays import dtype_named, to_bytes
from .._worker import ROOT
from ..errors import CompileError, CrashError, Error, FindingWarning, UnsupportedError, UsageError
from ..kernels import Kernel
from ..operators import Operator
from .compare import differences
from .manifest import Case, Layout, each
from .options import check_options, options_text
from .records import Excerpt, Record, Verdict
from .tensors import arrays_of, call_reference, read_file

MOST_FINDINGS = 20
OWN_PLACE = re.compile(rf"{re.escape(__file__)}:\d+: ")
ERRORS = {
    UsageError: Verdict.NOT_JUDGED,
    CompileError: Verdict.COMPILE_ERROR,
    UnsupportedError: Verdict.UNSUPPORTED,
    CrashError: Verdict.CRASH,
}


class Step(Enum):
    """Each has the whole time limit, so that a slow reference costs the kernel nothing."""

    BUILD = "the build"
    DATA = "making the inputs and the expected values"
    RUN = "the run"


Begin = Callable[[Step], None]
Findings = list[dict[str, Any]]


def judge(case: Case, folder: Path, scratch: Path, begin: Begin) -> Record:
    """Changes the working folder. `begin` hears of each step after the build."""
    started = time.monotonic()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", FindingWarning)
        try:
            os.chdir(folder)
            for source in case.sources:
                if not (os.path.isdir if case.operator else os.path.isfile)(source):
                    raise UsageError(f"there is no {'folder' if case.operator else 'file'} {source}")
            if case.program:
                record = _program(case, scratch, begin)
            else:
                record = _operator(case, begin) if case.operator else _kernel(case, begin)
        except Error as error:
            findings = [asdict(finding) for finding in error.findings]
            known = (verdict for kind, verdict in ERRORS.items() if isinstance(error, kind))
            record = Record(_verdict_of(findings) or next(known, Verdict.FINDING), str(error), findings=findings)
        except Exception as error:
            record = Record(Verdict.NOT_JUDGED, f"{type(error).__name__}: {error}")
    for warning in caught:
        if isinstance(warning.message, FindingWarning):
            record.findings.append(asdict(warning.message.args[0]))
        else:
            print(f"warning: {warning.message}")
    shown = (finding for finding in record.findings if not finding["suppressed"])
    record.findings = sorted(shown, key=lambda finding: not _is_error(finding))[:MOST_FINDINGS]
    for finding in record.findings:
        finding.pop("text", None)
        finding["notes"] = list(finding["notes"])
        for placed in [finding, *finding["notes"]]:
            if placed["file"] == __file__:  # as the caller of a kernel, which tells the user nothing
                placed.update(file=None, line=None, column=None)
    message = OWN_PLACE.sub("", record.message)
    record.message = str(Excerpt(message.encode(errors="backslashreplace")))
    record.seconds = round(time.monotonic() - started, 4)
    return record


def _is_error(finding: Mapping[str, Any]) -> bool:
    return finding["severity"] == "error" and not finding["suppressed"]


def _verdict_of(findings: Findings) -> Verdict | None:
    """A hazard comes before the wrong values that it may have caused."""
    kinds = {finding["kind"] for finding in findings if _is_error(finding)}
    if "timeout" in kinds:
        return Verdict.TIMEOUT
    if kinds - {"wrong-result", "unsupported"}:
        return Verdict.FINDING
    return Verdict.UNSUPPORTED if "unsupported" in kinds else Verdict.WRONG_RESULT if kinds else None


def _expected(case: Case, inputs: Sequence[Any], outputs: Sequence[str]) -> dict[str, Any]:
    expected = arrays_of(case.expect)
    if case.reference is None:
        return expected
    left = [name for name in outputs if name not in expected]
    computed = call_reference(case.reference, copy.deepcopy(inputs), copy.deepcopy(case.attributes), left)
    if both := expected.keys() & computed.keys():
        raise UsageError(f"both `expect` and the reference give {min(both)}")
    return expected | computed


def _compared(case: Case, outputs: Mapping[str, Any], expected: Mapping[str, Any]) -> Record:
    lines = [
        line for name in expected for line in differences(name, outputs[name], expected[name], case.rtol, case.atol)
    ]
    return Record(Verdict.WRONG_RESULT if lines else Verdict.PASS, "\n".join(lines))


def _operator(case: Case, begin: Begin) -> Record:
    with Operator(case.sources[0], case.name, chip=case.chip, flags=case.flags, **case.options) as operator:
        begin(Step.DATA)
        inputs, initial = arrays_of(case.inputs), arrays_of(case.initial)
        if unknown := inputs.keys() - operator.inputs:
            raise UsageError(f"{operator.name} has no input {min(unknown)}; it has {', '.join(operator.inputs)}")
        ordered = [inputs[name] for name in operator.inputs if name in inputs]
        expected = _expected(case, ordered, [name for name in operator.outputs if name not in case.without])
        shapes: dict[str, Any] = {
            name: [layout.shape for layout in stated] if isinstance(stated, list) else stated.shape
            for name, stated in case.outputs.items()
            if any(layout.shape is not None for layout in each(stated))
        }
        dtypes = {name: layout.type for name, stated in case.outputs.items() for layout in each(stated) if layout.type}
        begin(Step.RUN)
        operator.run(
            inputs,
            case.attributes,
            shapes=shapes,
            dtypes=dtypes,
            formats=case.formats,
            without=case.without,
            initial=initial,
            expect=expected,
            rtol=case.rtol,
            atol=case.atol,
        )
    return Record(Verdict.PASS)


def _kernel(case: Case, begin: Begin) -> Record:
    names = list(dict.fromkeys(word for word in case.arguments if isinstance(word, str)))
    stated = [*case.inputs, *case.outputs, *case.attributes]
    if sorted(names) != sorted(stated):
        raise UsageError(f"`arguments` names {names}, and the inputs, outputs and attributes are {stated}")
    with Kernel(case.sources[0], case.name, chip=case.chip, flags=case.flags, **case.options) as kernel:
        begin(Step.DATA)
        arrays = arrays_of(case.inputs)
        ordered = [arrays[name] for name in names if name in arrays]
        expected = _expected(case, ordered, [name for name in names if name in case.outputs])
        for name, layout in case.outputs.items():
            assert isinstance(layout, Layout)
            if layout.shape is None or layout.type is None:
                raise UsageError(f"output {name} of a kernel needs a `shape` and a `type`")
            arrays[name] = np.empty(layout.shape, dtype_named(layout.type))
            arrays[name].reshape(-1).view(np.uint8).fill(0xFF)  # a NaN in the usual float formats
        for name, value in expected.items():
            if name not in arrays or np.shape(value) != arrays[name].shape:
                given = f"has {list(arrays[name].shape)}" if name in arrays else "is no input or output"
                raise UsageError(f"{name} is expected to have the shape {list(np.shape(value))}, and {given}")
        values = arrays | case.attributes
        begin(Step.RUN)
        kernel(
            *(values[word] if isinstance(word, str) else word for word in case.arguments),
            blocks=1 if case.blocks is None else case.blocks,
            threads=case.threads,
            dynamic_ub=case.dynamic_ub or 0,
        )
    return _compared(case, arrays, expected)


def _program(case: Case, scratch: Path, begin: Begin) -> Record:
    """It runs in a folder of its own, in which its inputs and outputs are files."""
    folder, report, program = scratch / "run", scratch / "report.json", scratch / "program"
    chip = [f"--npu-soc={case.chip}"] if case.chip else []
    sources = [os.path.join(".", source) if source.startswith("-") else source for source in case.sources]
    command = [str(ROOT / "bin/ascsim"), "cached-executable", str(program), *chip, *sources, *case.flags]
    build = subprocess.run(command, stderr=subprocess.PIPE, close_fds=False, errors="backslashreplace")
    if build.returncode != 0:
        kinds = {2: UsageError, 69: UnsupportedError}
        raise (CrashError if build.returncode < 0 else kinds.get(build.returncode, CompileError))(build.stderr.rstrip())

    begin(Step.DATA)
    inputs = arrays_of(case.inputs)
    expected = _expected(case, list(inputs.values()), list(case.outputs))
    folder.mkdir()
    for name in [*inputs, *case.outputs, *expected]:
        if not (folder / name).resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"{name} must be a file under the program's working folder")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name, array in inputs.items():
        np.save(folder / name, array) if name.endswith(".npy") else to_bytes(array).tofile(folder / name)

    begin(Step.RUN)
    words = [word if isinstance(word, str) else json.dumps(word) for word in case.arguments]
    environment = os.environ | {"ASCSIM_OPTIONS": options_text(case.options | {"report": report})}
    status = subprocess.run([str(program), *words], cwd=folder, env=environment, close_fds=False).returncode
    if not report.exists():
        check_options(options_text(case.options))
    findings = json.loads(report.read_bytes())["findings"] if report.exists() else []
    if verdict := _verdict_of(findings):
        record = Record(verdict, "\n".join(_text(finding) for finding in findings if _is_error(finding)))
    elif status < 0:
        record = Record(Verdict.CRASH, f"the program was ended by a signal: {signal.strsignal(-status)}")
    elif status != (case.status or 0):
        record = Record(Verdict.WRONG_RESULT, f"the program ended with status {status}, and not {case.status or 0}")
    else:
        record = _written(case, folder, expected)
    record.findings = findings
    return record


def _written(case: Case, folder: Path, expected: Mapping[str, Any]) -> Record:
    outputs = {}
    for name in dict.fromkeys([*case.outputs, *expected]):
        layout = case.outputs.get(name, Layout())
        assert isinstance(layout, Layout)
        like = expected.get(name)
        if like is not None and not name.endswith(".npy"):
            layout = Layout(like.shape if layout.shape is None else layout.shape, layout.type or like.dtype.name)
        if layout.type:
            dtype_named(layout.type)  # a wrong name is not the program's fault
        try:
            outputs[name] = read_file(folder / name, layout.type, layout.shape)
        except (OSError, EOFError, ValueError) as error:
            return Record(Verdict.WRONG_RESULT, f"output {name}: {getattr(error, 'strerror', None) or error}")
    return _compared(case, outputs, expected)


def _text(finding: Mapping[str, Any]) -> str:
    place = f"{finding['file']}:{finding['line']}:{finding['column']}" if finding["file"] else "ascsim"
    return f"{place}: error: {finding['message']} [{finding['kind']}]"
