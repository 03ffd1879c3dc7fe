from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT: str  # the installation, from this package's folder

def chip_facts(name: str, /) -> dict[str, int]: ...
def has_type(name: str, /) -> bool: ...
def compare(
    output: NDArray[np.uint8],
    type: str,
    expected: NDArray[np.uint8],
    expected_type: str,
    elements: int,
    parts: int,
    rtol: float | None,
    atol: float | None,
    /,
) -> dict[str, Any]: ...

class Session:
    def __init__(self, root: Path, options: str, /) -> None: ...
    def ask(
        self, request: dict[str, Any], blobs: Sequence[NDArray[np.uint8]], /
    ) -> tuple[dict[str, Any], list[NDArray[np.uint8]]]: ...
    def kill(self) -> None: ...
