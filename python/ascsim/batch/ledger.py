"""The results file: a line for each case as it ends, from which a batch that was killed goes on."""

import fcntl
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from ..errors import Error, UsageError
from .records import Record, load_line

VERSION = 1
FORMAT = "ascsim batch results"

# An unnamed database lives in a temporary file, which keeps memory flat.
INDEX = """
    PRAGMA cache_size = -256;
    CREATE TABLE stored (id TEXT PRIMARY KEY, offset INTEGER);
    CREATE TABLE claimed (id TEXT PRIMARY KEY, line INTEGER);
    CREATE TABLE current (line INTEGER PRIMARY KEY, offset INTEGER);
"""


def read(results: str | os.PathLike[str]) -> Iterator[Record]:
    """The records of a results file, one at a time."""
    with open(results, "rb") as file:
        _header(file, results)
        yield from (record for _, record in _records(file))


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """The file appears whole, or not at all."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


class Ledger:
    """Has the file to itself until it is closed."""

    def __init__(self, path: Path, manifest: Path) -> None:
        self._path = path.resolve()
        owner = os.path.relpath(manifest.absolute().parent.resolve() / manifest.name, self._path.parent)
        self._header = _line({"format": FORMAT, "version": VERSION, "manifest": owner})
        with ExitStack() as stack:
            try:
                self._file = stack.enter_context(self._path.open("a+b"))
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if not os.path.samestat(os.fstat(self._file.fileno()), self._path.stat()):
                    raise BlockingIOError  # it has just replaced the file
            except BlockingIOError:
                raise UsageError(f"another batch is writing {path}") from None
            except OSError as error:
                raise UsageError(f"cannot write {path}: {error.strerror}") from None

            self._file.seek(0)
            start = self._file.read(len(self._header))
            if start != self._header and self._header.startswith(start):  # new, or cut off
                self._file.truncate(0)
                self._append(self._header)
            elif (other := _header(self._file, path).get("manifest")) != owner:
                raise UsageError(f"{path} has the results of another manifest, {other}; name another file")

            self._index = stack.enter_context(closing(sqlite3.connect("")))
            self._index.executescript(INDEX)
            stored = ((record.id, offset) for offset, record in _records(self._file))
            self._index.executemany("REPLACE INTO stored VALUES (?, ?)", stored)
            self._file.truncate(self._file.tell())
            self.close = stack.pop_all().close

    def claim(self, name: str, line: int) -> int:
        """The first line of the manifest that has this id."""
        self._index.execute("INSERT OR IGNORE INTO claimed VALUES (?, ?)", (name, line))
        return int(self._index.execute("SELECT line FROM claimed WHERE id = ?", (name,)).fetchone()[0])

    def stored(self, name: str) -> Record | None:
        """What an earlier run said last."""
        row = self._index.execute("SELECT offset FROM stored WHERE id = ?", (name,)).fetchone()
        return self._record_at(row[0]) if row else None

    def keep(self, record: Record) -> None:
        """Takes a stored record into this run."""
        self._index.execute("INSERT INTO current SELECT ?, offset FROM stored WHERE id = ?", (record.line, record.id))

    def add(self, record: Record) -> None:
        self._index.execute("INSERT INTO current VALUES (?, ?)", (record.line, self._append(_line(vars(record)))))

    def __iter__(self) -> Iterator[Record]:
        """This run's records, in the manifest's order."""
        for line, offset in self._index.execute("SELECT line, offset FROM current ORDER BY line"):
            record = self._record_at(offset)
            record.line = line
            yield record

    def finish(self) -> None:
        """Leaves only this run's records in the file. It comes last, since the lock stays with the old file."""
        with replacing(self._path) as file:
            file.write(self._header)
            file.writelines(_line(vars(record)) for record in self)

    def _append(self, line: bytes) -> int:
        offset = self._file.seek(0, os.SEEK_END)
        try:
            while line:
                line = line[os.write(self._file.fileno(), line) :]
        except OSError as error:
            raise Error(f"cannot write {self._path}: {error.strerror}") from None
        return offset

    def _record_at(self, offset: int) -> Record:
        self._file.seek(offset)
        return _record(self._file.readline())


def _line(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields).encode() + b"\n"


def _record(line: bytes) -> Record:
    return msgspec.convert(load_line(line), Record)


def _header(file: BinaryIO, path: object) -> dict[str, Any]:
    file.seek(0)
    try:
        header = load_line(file.readline(1 << 16))
    except ValueError:
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise UsageError(f"{path} is no results file of a batch")
    if header.get("version") != VERSION:
        raise UsageError(f"{path} has version {header.get('version')}, and this ascsim reads version {VERSION}")
    return header


def _records(file: BinaryIO) -> Iterator[tuple[int, Record]]:
    """Passes over damaged lines, whose cases are then judged again, and stops in front of a torn last one."""
    offset = file.tell()
    while (line := file.readline()).endswith(b"\n"):
        try:
            yield offset, _record(line)
        except (ValueError, msgspec.ValidationError):
            pass
        finally:
            offset += len(line)
    file.seek(offset)
