"""Saves the arrays of a call, and writes the `ascsim op` command that makes the same call."""

import json
import shlex
import shutil
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from ._arrays import to_bytes
from ._cases import Call
from ._worker import ROOT
from .operators import Operator


def _shape_text(shape: Any) -> str:
    return "x".join(map(str, shape)) or "scalar"


def _file(stem: Path, dtype: str, shape: Any) -> tuple[Path, str]:
    """The file for such a tensor, and its word in the command. A .npy file cannot name the types of ml_dtypes."""
    path = Path(f"{stem}.bin" if hasattr(ml_dtypes, dtype) else f"{stem}.npy")
    return path, f"{path}:{dtype}" + ("" if shape is None else f":{_shape_text(shape)}")


def _save(array: NDArray[Any], stem: Path) -> str:
    path, word = _file(stem, array.dtype.name, array.shape)
    if path.suffix == ".bin":
        to_bytes(array).tofile(path)
        return word
    np.save(path, array)
    return str(path)


def _program() -> str:
    own, found = ROOT / "bin/ascsim", shutil.which("ascsim")
    return "ascsim" if found and own.samefile(found) else str(own)


def save_call(operator: Operator, call: Call, folder: Path) -> str:
    """Returns a line for a POSIX shell, which works from any folder."""

    def each(name: str, value: Any) -> list[tuple[str, Any]]:
        listed = operator._is(name, "list")
        return [(f"{name}.{n}" if listed else name, item) for n, item in enumerate(operator._each(name, value))]

    words = [_program(), "op", str(operator.path), "--name", operator.name]
    flags = operator._opening["flags"]
    words += [flag if flag.startswith("--npu-soc=") else f"--flag={flag}" for flag in flags]
    for flag, role, tensors in [("--input", "input", call.inputs), ("--expect", "expected", call.expect)]:
        for name, value in tensors.items():
            for stem, array in each(name, value):
                words += [flag, f"{name}={_save(array, folder / f'{role}_{stem}')}"]
    for name, dtype in call.dtypes.items():
        # A list that has no shapes yet gets its length from the worker, and cannot be named tensor by tensor.
        unshaped = [] if operator._is(name, "list") else [(name, None)]
        for stem, shape in each(name, call.shapes[name]) if name in call.shapes else unshaped:
            words += ["--output", f"{name}={_file(folder / f'output_{stem}', dtype, shape)[1]}"]
    for name, value in call.attributes.items():
        words += ["--attr", f"{name}={value if isinstance(value, str) else json.dumps(value)}"]
    words += [word for name in call.without for word in ("--without", name)]
    words += [
        f"--{key}={float(value)}" for key, value in [("rtol", call.rtol), ("atol", call.atol)] if value is not None
    ]

    command = shlex.join(words)
    if operator._options:
        command = f"ASCSIM_OPTIONS={shlex.quote(operator._options)} {command}"
    if any(not flag.startswith("--npu-soc=") for flag in flags):  # they may hold relative paths
        command = f"(cd {shlex.quote(operator._opening['folder'])} && {command})"
    return command
