"""What the cases of batch.jsonl expect."""

import numpy as np
from numpy.typing import NDArray


def scale(x: NDArray[np.float16], factor: float = 1) -> NDArray[np.float32]:
    return x.astype(np.float32) * np.float32(factor)
