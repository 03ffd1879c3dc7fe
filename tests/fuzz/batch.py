"""Fuzzes a batch up to where it would judge a case. A form feed parts the manifest from earlier results."""

import pickle
import sys
import tempfile
from concurrent.futures import Future
from pathlib import Path
from unittest.mock import patch
from xml.etree import ElementTree

import atheris

with atheris.instrument_imports(include=["ascsim.batch"]):
    from ascsim import UsageError
    from ascsim.batch import Record, Verdict, fingerprint, read, runner


class Pool:
    """Passes every case that can be sent to a keeper."""

    window = 1

    def __init__(self, jobs):
        self.result = Future.result

    def submit(self, case, folder):
        pickle.loads(pickle.dumps(case))
        future = Future()
        future.set_result(Record(Verdict.PASS))
        return future

    def close(self):
        pass


def digest(case, folder):
    """The same for every case, so that stored results count."""
    fingerprint.fingerprint(case, folder)
    return "0"


def try_input(data):
    for file, contents in zip((manifest, results), data.partition(b"\f")[::2], strict=True):
        file.write_bytes(contents)
    try:
        summary = runner.run(manifest, results, junit=junit)
    except UsageError:
        return
    assert sum(summary.counts.values()) == summary.total == len(list(read(results)))
    assert len(ElementTree.parse(junit).findall("*/testcase")) == summary.total


# The paths in a manifest are anything, so none is opened.
with (
    tempfile.TemporaryDirectory() as folder,
    patch.multiple(runner, LocalPool=Pool, fingerprint=digest, common_options=dict),
    patch.multiple(fingerprint, _contents=lambda *_: (b"", ()), _sources_under=lambda _: ()),
    patch("os.fsync", int),
):
    manifest, results, junit = (Path(folder, name) for name in ("cases.jsonl", "results.jsonl", "junit.xml"))
    atheris.Setup(sys.argv, try_input)
    atheris.Fuzz()
