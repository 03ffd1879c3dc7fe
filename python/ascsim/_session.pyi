from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT: str  # the installation, from this package's folder

def chip_facts(name: str, /) -> dict[str, int]: ...

class Session:
    def __init__(self, root: Path, options: str, /) -> None: ...
    def ask(
        self, request: dict[str, Any], blobs: Sequence[NDArray[np.uint8]], /
    ) -> tuple[dict[str, Any], list[NDArray[np.uint8]]]: ...
    def kill(self) -> None: ...
