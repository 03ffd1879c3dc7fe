"""Digests all that decides a case's verdict, so that a stored one is used only while it holds."""

import hashlib
import os
import re
import stat
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

import msgspec

from .._worker import ROOT
from .manifest import Case, each

SOURCE = re.compile(r"\.(asc|aicpu|c|cc|cpp|cxx|h|hpp|inc)$")
INCLUDE = re.compile(rb'#[ \t]*include[ \t]*["<]([^">\n\0]+)[">]')
BLOCK = 1 << 22


def fingerprint(case: Case, folder: Path) -> str:
    """Leaves the folder's name out, so that a manifest can move with its results."""
    digest = hashlib.sha256(msgspec.json.encode(case, order="deterministic"))
    for file in [str(ROOT / "lib/libascsim.so"), *_data(case)]:
        digest.update(_contents(os.path.join(folder, file), False)[0])

    include_folders = [os.path.join(folder, name) for name in _include_folders(case.flags)]
    waiting = [os.path.join(folder, flag) for flag in case.flags if not flag.startswith("-")]
    for source in case.sources:
        path = os.path.join(folder, source)
        waiting += _sources_under(path) if case.operator else [path]
    if case.operator:
        include_folders += dict.fromkeys(map(os.path.dirname, waiting))
    seen = set()
    while waiting:
        if (path := os.path.normpath(waiting.pop())) in seen:
            continue
        seen.add(path)
        contents, headers = _contents(path, True)
        digest.update(contents)
        places = [os.path.dirname(path), *include_folders]
        waiting += [os.path.join(place, header) for header in headers for place in places]
    return digest.hexdigest()[:32]


def _data(case: Case) -> Iterator[str]:
    for value in [*case.inputs.values(), *case.initial.values(), *case.expect.values()]:
        for source in each(value):
            if file := source if isinstance(source, str) else source.file:
                yield file
    if case.reference:
        yield case.reference.rpartition(":")[0]
    if "suppress" in case.options:
        yield str(case.options["suppress"])


def _include_folders(flags: list[str]) -> Iterator[str]:
    for flag, following in zip(flags, [*flags[1:], ""], strict=False):
        if found := re.fullmatch("(?:-I|-isystem|-iquote)(.*)", flag):
            yield found[1] or following


def _sources_under(top: str) -> Iterator[str]:
    if not os.path.isdir(top):
        return
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(name for name in inner if not name.startswith((".", "build")))
        yield from (os.path.join(folder, name) for name in sorted(names) if SOURCE.search(name))


def _contents(path: str, is_source: bool) -> tuple[bytes, tuple[str, ...]]:
    """The file's digest, and what it includes. Both are empty if it cannot be read, which the case will say."""
    try:
        status = os.stat(path)
        if stat.S_ISREG(status.st_mode):
            return _read(path, is_source, (status.st_ino, status.st_size, status.st_ctime_ns))
    except (OSError, ValueError):
        pass
    return b"", ()


@lru_cache(maxsize=256)
def _read(path: str, is_source: bool, version: object) -> tuple[bytes, tuple[str, ...]]:
    digest = hashlib.sha256()
    headers: list[str] = []
    with open(path, "rb") as file:
        for block in iter(partial(file.read, BLOCK), b""):
            digest.update(block)
            headers += map(os.fsdecode, INCLUDE.findall(block) if is_source else ())
    return digest.digest(), tuple(headers)
