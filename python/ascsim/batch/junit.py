"""Writes records as JUnit XML, one at a time."""

from collections.abc import Iterable
from pathlib import Path
from xml.sax.saxutils import XMLGenerator
from xml.sax.xmlreader import AttributesImpl

from junitparser import Error, Failure, Skipped, TestCase

from .ledger import replacing
from .records import Record, Summary, Verdict, printable

KINDS = {Verdict.UNSUPPORTED: Skipped, Verdict.NOT_JUDGED: Error}  # the others that do not pass are failures


def write_junit(path: Path, suite: str, summary: Summary, records: Iterable[Record]) -> None:
    suite = printable(suite)
    counts = {
        "tests": summary.total,
        "failures": sum(count for verdict, count in summary.counts.items() if verdict.blames_the_code),
        "errors": summary.counts[Verdict.NOT_JUDGED],
        "skipped": summary.counts[Verdict.UNSUPPORTED],
    }
    with replacing(path.resolve()) as file:
        # junitparser would hold the whole suite in memory, so it gets the cases alone.
        frame = XMLGenerator(file, "utf-8")
        frame.startDocument()
        frame.startElement("testsuites", AttributesImpl({}))
        frame.startElement("testsuite", AttributesImpl({"name": suite} | {key: str(n) for key, n in counts.items()}))
        for record in records:
            case = TestCase(printable(record.id), suite, record.seconds)
            if record.verdict is not Verdict.PASS:
                result = KINDS.get(record.verdict, Failure)(printable(record.headline), record.verdict.value)
                result.text = printable(record.message)
                case.result = result
            if record.output:
                case.system_out = printable(record.output)
            file.write(b"\n" + case.tostring())  # type: ignore[no-untyped-call]
        frame.endElement("testsuite")
        frame.endElement("testsuites")
        frame.endDocument()
