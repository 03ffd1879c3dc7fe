"""The manifest's format, and a reader that holds one line at a time."""

import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from ..errors import UsageError
from .options import NO_REPORT
from .records import load_line

VERSION = 1
LONGEST_LINE = 1 << 20  # characters

Text = Annotated[str, Meta(min_length=1)]
Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[float, Meta(gt=0)]
Tolerance = Annotated[float, Meta(ge=0)]
Number = bool | int | float


class Layout(Struct, forbid_unknown_fields=True):
    shape: list[Count] | None = None
    type: Text | None = None


class Tensor(Layout):
    """From a file, from `values`, or else random."""

    file: Text | None = None
    values: Number | list[Any] | None = None
    seed: Annotated[int, Meta(ge=0, lt=2**32)] | None = None
    range: tuple[int | float, int | float] | None = None

    def __post_init__(self) -> None:
        random = self.seed is not None or self.range is not None
        if (self.file is not None) + (self.values is not None) + random > 1:
            raise ValueError("a tensor has a `file`, or `values`, or a `seed` and a `range`")
        if self.file is None and (self.type is None or (self.values is None and self.shape is None)):
            raise ValueError("a tensor with no `file` needs a `type`, and a `shape` or `values`")


Source = Text | Tensor  # text names a file


class Case(Struct, forbid_unknown_fields=True, omit_defaults=True):
    id: Annotated[str, Meta(min_length=1, max_length=1000)]
    operator: Text | None = None
    kernel: Text | None = None
    program: Text | Annotated[list[Text], Meta(min_length=1)] | None = None
    name: Text | None = None
    chip: Text | None = None
    flags: list[str] = []
    options: dict[str, Number | str] = {}
    inputs: dict[str, Source | list[Source]] = {}
    outputs: dict[str, Layout | list[Layout]] = {}
    expect: dict[str, Source | list[Source]] = {}
    reference: Text | None = None
    rtol: Tolerance | None = None
    atol: Tolerance | None = None
    time_limit: Positive | None = None  # seconds
    memory_limit: Positive | None = None  # MiB
    attributes: dict[str, Any] = {}
    formats: dict[str, str] = {}
    initial: dict[str, Source | list[Source]] = {}
    without: list[str] = []
    arguments: list[Number | str | None] = []
    blocks: int | list[int] | None = None
    threads: int | list[int] | None = None
    dynamic_ub: Count | None = None
    status: Annotated[int, Meta(ge=0, le=255)] | None = None

    def __post_init__(self) -> None:
        kinds = [kind for kind in ("operator", "kernel", "program") if getattr(self, kind) is not None]
        if len(kinds) != 1:
            raise ValueError("a case has exactly one of `operator`, `kernel` and `program`")
        for key, takers in ONLY_FOR.items():
            if kinds[0] not in takers and getattr(self, key) not in (None, [], {}):
                raise ValueError(f"`{key}` is not for `{kinds[0]}`, but for `{'` or `'.join(takers)}`")
        for name, value in [*self.inputs.items(), *self.outputs.items(), *self.expect.items()]:
            if self.operator is None and isinstance(value, list):
                raise ValueError(f"{name} is a list of tensors, which only an operator takes")
        if self.reference is not None and not self.reference.rpartition(":")[0].endswith(".py"):
            raise ValueError("`reference` has the form FILE.py:FUNCTION")
        if self.reference is None and not self.expect and (self.rtol, self.atol) != (None, None):
            raise ValueError("`rtol` and `atol` need `expect` or `reference`")
        if "report" in self.options:
            raise ValueError(NO_REPORT)

    @property
    def sources(self) -> list[str]:
        return each(self.operator or self.kernel or self.program)


ONLY_FOR = {
    **dict.fromkeys(["formats", "initial", "without"], ("operator",)),
    **dict.fromkeys(["blocks", "threads", "dynamic_ub"], ("kernel",)),
    **dict.fromkeys(["name", "attributes"], ("operator", "kernel")),
    "arguments": ("kernel", "program"),
    "status": ("program",),
}


def each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


class Manifest:
    """Reads from a copy, so that the file may be edited while its batch runs."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.folder = path.absolute().parent
        self._copy = tempfile.TemporaryFile("w+", encoding="utf-8-sig", errors="surrogateescape")  # noqa: SIM115
        try:
            with path.open("rb") as original:
                self._copy.buffer.write(original.read(LONGEST_LINE))
                self._check_version()
                self._copy.seek(0, 2)
                shutil.copyfileobj(original, self._copy.buffer)
        except OSError as error:
            raise UsageError(f"cannot read {path}: {error.strerror}") from None
        self.count = sum(1 for _ in self._lines()) - 1

    def _check_version(self) -> None:
        number, text = next(self._lines(), (1, ""))
        try:
            header = _parse(text)
        except ValueError as error:
            raise UsageError(
                f'{self.path}:{number}: {error}; a manifest starts with {{"version": {VERSION}}}'
            ) from None
        if header != {"version": VERSION}:
            raise UsageError(
                f'{self.path}:{number}: this ascsim reads manifests that start with {{"version": {VERSION}}}'
            )

    def _lines(self) -> Iterator[tuple[int, str]]:
        self._copy.seek(0)
        for number, text in enumerate(iter(lambda: self._copy.readline(LONGEST_LINE + 1), ""), 1):
            rest = text
            while rest and not rest.endswith("\n"):
                rest = self._copy.readline(LONGEST_LINE)
            if text.strip() or len(text) > LONGEST_LINE:
                yield number, text.removesuffix("\n")

    def __iter__(self) -> Iterator[tuple[int, Case | str]]:
        """Each line's number, and its case or what is wrong with it."""
        lines = self._lines()
        next(lines)
        for number, text in lines:
            try:
                yield number, msgspec.convert(_parse(text), Case)
            except (ValueError, msgspec.ValidationError) as error:
                yield number, str(error)

    def close(self) -> None:
        self._copy.close()


def _parse(text: str) -> Any:
    if len(text) > LONGEST_LINE:
        raise ValueError(f"the line has more than {LONGEST_LINE} characters")
    try:
        text.encode()
        value = load_line(text, object_pairs_hook=_unique)
        json.dumps(value, ensure_ascii=False).encode()  # an escape may stand for half a character
    except UnicodeError:
        raise ValueError("the line is not UTF-8") from None
    except json.JSONDecodeError as error:
        raise ValueError(f"the line is not JSON: {error.msg.removesuffix(' at')} at column {error.colno}") from None
    return value


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError(f"`{Counter(key for key, _ in pairs).most_common(1)[0][0]}` is given twice")
    return fields
