"""References for the planted cases: right ones, and ones that fail in each way."""

import os
import time


def scale(x, factor=1):
    return x.astype(float) * factor


def add(x, shift):
    x += shift  # which must not reach the kernel's input
    return x


def twice(x):
    return 2 * x


def same(x, **attributes):
    return x


def raises(x, shift):
    return 1 // 0


def forgets(x, shift):
    pass


def hangs(x, shift):
    time.sleep(600)


def dies(x, shift):
    os.abort()


def hogs(x, shift):
    return b"x" * (1 << 30)
