"""Cases for each verdict, which the tests and bench/batches.py share. An id starts with the right verdict."""

import json
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
MEMORY_LIMIT = 500  # MiB


def reference(name: str) -> dict[str, Any]:
    return {"reference": f"{HERE}/references.py:{name}"}


def program(*arguments: object) -> dict[str, Any]:
    return {"program": str(HERE / "program.asc"), "arguments": arguments}


OPERATOR = reference("scale") | {
    "operator": str(HERE.parents[2] / "examples/scale"),
    "inputs": {"x": {"shape": [3, 33], "type": "float32"}},
    "attributes": {"factor": 2.5},
}
KERNEL = reference("add") | {
    "kernel": str(HERE / "add.asc"),
    "arguments": ["x", "y", 16, "shift"],
    "inputs": {"x": {"shape": [16], "type": "float32"}},
    "outputs": {"y": {"shape": [16], "type": "float32"}},
    "attributes": {"shift": 3},
}
PROGRAM = program() | reference("twice")
PROGRAM |= {"inputs": {"input/x.bin": {"shape": [8], "type": "int32"}}, "outputs": {"output/y.bin": {"type": "int32"}}}
SMALL = {"memory_limit": MEMORY_LIMIT}

# Each source once. With these in the compile cache, no limit below has to cover a build.
GOOD = {"pass/operator": OPERATOR, "pass/kernel": KERNEL, "pass/program": PROGRAM}

# The case, and words of its message.
PLANTED: dict[str, tuple[dict[str, Any], str]] = {
    "pass/flood": (program("flood"), ""),
    "pass/own-status": (program("exit", 66) | {"status": 66}, ""),
    "compile-error/kernel": (KERNEL | {"flags": ["-include", "absent.h"]}, "'absent.h' file not found"),
    "compile-error/program": (program() | {"flags": ["-include", "absent.h"]}, "'absent.h' file not found"),
    "wrong-result/operator": (OPERATOR | reference("same"), "99 of the 99 elements of output y"),
    "wrong-result/kernel": (KERNEL | {"arguments": ["x", "y", 15, "shift"]}, "y[15] is nan"),
    "wrong-result/program": (PROGRAM | reference("same"), "output output/y.bin are not as expected"),
    "wrong-result/no-file": (PROGRAM | {"outputs": {"z.bin": {}}}, "output z.bin: No such file"),
    "wrong-result/status-1": (program("exit", 1), "status 1, and not 0"),
    "wrong-result/status-124": (program("exit", 124), "status 124, and not 0"),
    "finding/kernel": (KERNEL | {"arguments": ["x", "y", 4096, "shift"]}, "[out-of-bounds]"),
    "finding/program": (PROGRAM | {"arguments": ["overrun"]}, "[out-of-bounds]"),
    "unsupported/kernel": (KERNEL | {"chip": "Ascend310P3"}, "310P3"),
    "unsupported/program": (PROGRAM | {"chip": "Ascend310P3"}, "310P3"),
    "timeout/kernel": (KERNEL | {"attributes": {"shift": -1}, "options": {"timeout": 0.1}}, "add.asc:5"),
    "timeout/host": (program("hang") | {"time_limit": 2}, "took more than its 2 s"),
    "crash/segfault": (program("segfault"), "Segmentation fault"),
    "crash/abort": (program("abort"), "Aborted"),
    "crash/hog": (program("hog") | SMALL, f"the run needed more than its {MEMORY_LIMIT} MiB"),
    "crash/hogging-child": (program("hogging-child") | SMALL, f"the run needed more than its {MEMORY_LIMIT} MiB"),
    "not-judged/reference-raises": (KERNEL | reference("raises"), "failed at line 25: ZeroDivisionError"),
    "not-judged/reference-forgets": (KERNEL | reference("forgets"), "returns a NoneType"),
    "not-judged/reference-hangs": (KERNEL | reference("hangs") | {"time_limit": 2}, "expected values took more than"),
    "not-judged/reference-dies": (KERNEL | reference("dies"), "expected values ended with a signal: Aborted"),
    "not-judged/reference-hogs": (KERNEL | reference("hogs") | SMALL, "expected values needed more than"),
    "not-judged/no-source": ({"program": "absent.asc"}, "there is no file absent.asc"),
    "not-judged/no-input": (KERNEL | {"inputs": {"x": "absent.npy"}}, "x, from absent.npy: No such file"),
    "not-judged/attribute": (OPERATOR | reference("same") | {"attributes": {"fator": 2}}, "'fator'"),
    "not-judged/option": (program() | {"options": {"chek": 0}}, "chek"),
    "not-judged/outside": (program() | {"outputs": {"../y.bin": {}}}, "under the program's working folder"),
}
CASES = GOOD | {name: case for name, (case, _) in PLANTED.items()}


def write_manifest(path: Path, cases: dict[str, dict[str, Any]]) -> Path:
    lines = [{"version": 1}, *({"id": name} | case for name, case in cases.items())]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path
