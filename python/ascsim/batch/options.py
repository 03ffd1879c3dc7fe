"""The run-time options of cases. They travel with each case, so that they count on any node and in its fingerprint."""

import os
import re
from collections.abc import Mapping
from typing import Any

from .. import _session
from .._arrays import plain
from .._worker import ROOT, option_text
from ..errors import UsageError

NO_REPORT = "there is no option `report` in a batch; each result has its findings"
SETTING = re.compile(r"""([^:=]+)=(?:(['"])((?:(?!\2).|\2\2)*)\2|([^:]*))""", re.DOTALL)


def options_text(options: Mapping[str, object]) -> str:
    return ":".join(option_text(key, value) for key, value in options.items())


def check_options(text: str) -> None:
    """Raises `UsageError` for those that a program would refuse."""
    try:
        _session.Session(ROOT, text).kill()
    except ValueError as error:
        raise UsageError(str(error)) from None


def common_options(given: Mapping[str, object]) -> dict[str, Any]:
    """Those of ASCSIM_OPTIONS, and over them the given ones."""
    inherited = os.environ.get("ASCSIM_OPTIONS", "")
    options: dict[str, Any] = {"threads": 1}
    for key, mark, quoted, bare in SETTING.findall(inherited):
        options[key] = quoted.replace(2 * mark, mark) + bare
    options |= {key: value for key, value in given.items() if value is not None}
    if "report" in options:
        raise UsageError(NO_REPORT)
    if "suppress" in options:
        options["suppress"] = os.path.abspath(options["suppress"])
    check_options(f"{inherited}:{options_text(options)}")
    return {key: plain(value) for key, value in options.items()}
