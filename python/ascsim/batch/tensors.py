"""Makes the arrays that a case names: from files, values, seeds and Python functions."""

import os
import sys
import traceback
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.random import RandomState  # unlike Generator, it gives the same numbers in every NumPy
from numpy.typing import NDArray

from .._arrays import HALF_BYTES, as_array, dtype_named, from_bytes
from ..errors import UsageError
from .manifest import Source, Tensor

Array = NDArray[Any]


def arrays_of(sources: Mapping[str, Source | list[Source]]) -> dict[str, Any]:
    return {
        name: [_array(f"{name}[{i}]", item) for i, item in enumerate(source)]
        if isinstance(source, list)
        else _array(name, source)
        for name, source in sources.items()
    }


def read_file(file: str | Path, type_name: str | None, shape: Sequence[int] | None) -> Array:
    """A raw file is flat unless it has a shape. NumPy saves the types of ml_dtypes without their names."""
    dtype = dtype_named(type_name) if type_name else None
    if Path(file).suffix == ".npy":
        array: Array = np.load(file)
        if array.dtype.kind == "V" and array.dtype.names is None:
            if dtype is None or dtype.itemsize != array.itemsize:
                raise ValueError(f"the file does not name its {array.itemsize}-byte type, so `type` must")
            array = array.view(dtype)
        elif dtype is not None and dtype.name != array.dtype.name:
            raise ValueError(f"the file holds {array.dtype.name}, and not {dtype.name}")
        return array if shape is None else array.reshape(shape)
    if dtype is None:
        raise ValueError("a raw file needs a `type`")
    data = np.fromfile(file, np.uint8)
    bits = 4 if dtype.name in HALF_BYTES else 8 * dtype.itemsize
    shape = [data.size * 8 // bits] if shape is None else shape
    if data.size != (needed := (int(np.prod(shape)) * bits + 7) // 8):
        raise ValueError(f"the file has {data.size} bytes, and {list(shape)} of {dtype.name} takes {needed}")
    return from_bytes(data, dtype, shape)


def _array(name: str, source: Source) -> Array:
    tensor = Tensor(file=source) if isinstance(source, str) else source
    try:
        if tensor.file is not None:
            return read_file(tensor.file, tensor.type, tensor.shape)
        dtype = dtype_named(str(tensor.type))
        values = _random(name, tensor, dtype) if tensor.values is None else np.array(tensor.values)
        array = values.astype(dtype)
        if _is_whole(dtype) and (array.astype(values.dtype) != values).any():
            raise ValueError(f"{dtype.name} does not hold these values")
        if tensor.shape is None:
            return array
        return np.full(tensor.shape, array) if array.ndim == 0 else array.reshape(tensor.shape)
    except (OSError, EOFError, ValueError, TypeError, OverflowError) as error:
        place = f"{name}, from {tensor.file}" if tensor.file else name
        raise UsageError(f"{place}: {getattr(error, 'strerror', None) or error}") from None


def _is_whole(dtype: np.dtype[Any]) -> bool:
    return dtype.name.startswith(("int", "uint", "bool"))


def _random(name: str, tensor: Tensor, dtype: np.dtype[Any]) -> Array:
    random = RandomState([tensor.seed or 0, zlib.crc32(name.encode())])
    shape = tensor.shape or []
    if _is_whole(dtype):
        low, high = tensor.range or (0, {"bool": 2, "int4": 8}.get(dtype.name, 100))
        if low % 1 or high % 1:
            raise ValueError(f"the range of {dtype.name} takes whole numbers")
        return np.asarray(random.randint(int(low), int(high), shape, np.uint64 if high > 2**63 else np.int64))
    low, high = tensor.range or (-1, 1)
    real = np.asarray(random.uniform(low, high, shape))
    return real + 1j * random.uniform(low, high, shape) if dtype.kind == "c" else real


def call_reference(
    reference: str, inputs: Sequence[Any], attributes: Mapping[str, Any], outputs: Sequence[str]
) -> dict[str, Any]:
    """What the function expects of each output. Whatever goes wrong in it is a `UsageError`."""
    file, _, name = reference.rpartition(":")
    sys.path.insert(0, str(Path(file).absolute().parent))
    try:
        module = sys.modules["ascsim_reference"] = ModuleType("ascsim_reference")
        module.__file__ = os.path.abspath(file)
        exec(compile(Path(file).read_bytes(), file, "exec"), vars(module))
        function = getattr(module, name, None)
        if function is None:
            raise LookupError(f"{file} has no function {name}")
        values = function(*inputs, **attributes)
        if not isinstance(values, Mapping):
            values = values if isinstance(values, tuple) else (values,)
            if len(values) != len(outputs):
                raise ValueError(f"it returns {len(values)} values, and the outputs are {list(outputs)}")
            values = dict(zip(outputs, values, strict=True))
        if not values:
            raise ValueError("it returns no output")
        return {
            output: [_numbers(item) for item in value] if isinstance(value, list) else _numbers(value)
            for output, value in values.items()
        }
    except (Exception, SystemExit) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
        place = f" at line {frames[-1].lineno}" if frames else ""
        raise UsageError(f"the reference {reference} failed{place}: {type(error).__name__}: {error}") from None


def _numbers(value: Any) -> Array:
    array = as_array(value)
    if array.dtype.kind in "OSU":
        raise TypeError(f"it returns a {type(value).__name__}, and must return arrays")
    return array
