"""The wheel's commands. This module stands outside the package, so that they start without importing NumPy."""

import os
import signal
import sys
from typing import NoReturn


def become(name: str) -> NoReturn:
    os.environ["ASCSIM_PYTHON"] = os.environ.get("ASCSIM_PYTHON") or sys.executable
    # Python ignores these, and a kernel's program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "ascsim/toolkit/bin/ascsim"), [name, *sys.argv[1:]])


def ascsim() -> NoReturn:
    become("ascsim")


def bisheng() -> NoReturn:
    become("bisheng")
