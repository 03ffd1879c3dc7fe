"""The command `ascsim batch`."""

import argparse
import io
import signal
import sys
from contextlib import ExitStack
from typing import NoReturn

from tqdm import tqdm

from ..errors import Error, UsageError
from .records import Record, Summary, Verdict, printable
from .runner import MEMORY_LIMIT, TIME_LIMIT, run


def parser() -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(
        "ascsim batch",
        description="Judge the cases of a manifest. The same command goes on where an earlier one stopped.",
        epilog="Kernels, programs and references run as you, with your rights. This is no security sandbox.",
        allow_abbrev=False,
    )
    add = command.add_argument
    add("manifest", metavar="MANIFEST", help="a JSON Lines file with a case on each line")
    add("--results", metavar="FILE", help="where results go (default: NAME.results.jsonl beside the manifest)")
    add("--junit", metavar="FILE", help="also write them as JUnit XML")
    add("-j", "--jobs", type=int, metavar="N", help="cases at a time (default: one for each CPU)")
    add("--ray", metavar="ADDRESS", help="run on the Ray cluster at HOST:PORT, or auto")
    add("--again", action="append", default=[], metavar="VERDICT", help="judge the cases with this verdict again")
    limit = "for each step of a case (default: %(default)s)"
    add("--time-limit", type=float, default=TIME_LIMIT, metavar="SECONDS", help=limit)
    add("--memory-limit", type=float, default=MEMORY_LIMIT, metavar="MIB", help=limit)
    for option, value in [("check", "0|1"), ("threads", "N"), ("timeout", "SECONDS"), ("suppress", "FILE")]:
        add(f"--{option}", metavar=value, help="as for ascsim run")
    return command


class Display:
    """A line on standard output for each case that does not pass, and a progress bar on standard error."""

    def __init__(self, manifest: str, stack: ExitStack) -> None:
        self._manifest = manifest
        self._stack = stack
        self._bar: tqdm[NoReturn] | None = None

    def __call__(self, record: Record, summary: Summary) -> None:
        if self._bar is None:
            live = sys.stderr.isatty()
            bar = tqdm(total=summary.total, unit="case", leave=False, miniters=1, disable=not live)
            self._bar = self._stack.enter_context(bar)
        if record.verdict is not Verdict.PASS:
            name = f"{record.id}: " if record.fingerprint else ""
            text = f"{self._manifest}:{record.line}: {record.verdict}: {name}{record.headline[:300]}"
            tqdm.write(printable(text).replace("\n", "\\n"))
            sys.stdout.flush()
        done = summary.counts.total()
        self._bar.set_postfix_str(str(summary), refresh=False)
        self._bar.update()
        if self._bar.disable and done < summary.total and done % max(10, summary.total // 20) == 0:
            print(f"ascsim: {done} of {summary.total}: {summary}", file=sys.stderr)


def main() -> int:
    arguments = vars(parser().parse_args())
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with ExitStack() as stack:
            summary = run(**arguments, progress=Display(arguments["manifest"], stack))
    except (KeyboardInterrupt, SystemExit) as stop:  # Ray has its own handler of SIGTERM, which exits too
        print("ascsim: stopped; the same command goes on from here", file=sys.stderr)
        return 128 + (signal.SIGTERM if isinstance(stop, SystemExit) else signal.SIGINT)
    except (Error, OSError) as error:
        print(f"ascsim: error: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    resumed = f" ({summary.resumed} from an earlier run)" if summary.resumed else ""
    print(printable(f"ascsim: {summary or 'no cases'}{resumed}; see {summary.results}"))
    return summary.status


if __name__ == "__main__":
    sys.exit(main())
