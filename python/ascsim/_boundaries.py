"""The sizes at which kernels break on a chip, and the points of a sweep that stand around them."""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence

from . import _session

# For each dimension, a place in its list of sizes.
Point = tuple[int, ...]

MOST_REPEATS = 2**8 - 1  # a vector call counts them in 8 bits
# Where the fields that hold counts, lengths and strides run out, with a sign and without.
COUNTER_LIMITS = (2**7, 2**8, 2**12, 2**15, 2**16)
MOST_ROWS = COUNTER_LIMITS[-1] + 1  # of an outer dimension, where each step may cost whole instructions
BUFFERS = (1, 2, 3, 4, 6, 8)  # tiles that usually share the Unified Buffer
AWKWARD = 2  # the third size of a dimension, as 3: more than one, and no power of two


class Boundaries:
    """In elements, for a case whose types have these `bits`. `tiles` are the operator's own.

    A dimension is `inner` if it is the last of some tensor. The others count rows, which no buffer's size limits.
    """

    def __init__(self, chip: str, bits: Collection[int], tiles: Collection[int], inner: Sequence[bool]) -> None:
        self._inner = inner
        facts = _session.chip_facts(chip)
        block, repeat, ub = facts["block_bytes"], facts["repeat_bytes"], facts["ub_bytes"]

        def elements(*sizes: int) -> set[int]:
            return {size * 8 // each for size in sizes for each in bits}

        self.cores = {facts["vector_cores"], facts["cube_cores"]}
        self.block = max(elements(block))
        self.small = {self.block, max(elements(repeat)), max(self.cores)}
        # A kernel loops over these, and shares them among its cores.
        self.units = {1, *elements(block, repeat), *tiles}
        powers = [1 << n for n in range(ub.bit_length()) if 1 << n > block]
        likely_tiles = elements(*powers, *(ub // buffers // block * block for buffers in BUFFERS))
        self._lengths = likely_tiles.union(*map(self.of_unit, elements(MOST_REPEATS * repeat)))

    def of_unit(self, unit: int) -> set[int]:
        """One, one and a block, two, and one for each core."""
        return {unit, unit + self.block, 2 * unit, *(unit * cores for cores in self.cores)}

    def of_axis(self, axis: int) -> set[int]:
        return set(COUNTER_LIMITS).union(*map(self.of_unit, self.units), self._lengths if self._inner[axis] else ())

    def points(self, axes: Sequence[Sequence[int]]) -> set[Point]:
        """Each boundary in each dimension, and just past the small ones in two dimensions at once."""
        points = {point for axis in range(len(axes)) for point in across(axes, axis, self.of_axis(axis))}
        past = [{min(bisect_right(sizes, size), len(sizes) - 1) for size in self.small} for sizes in axes]
        for first, second in itertools.combinations(range(len(axes)), 2):
            for pair in itertools.product(past[first], past[second]):
                points.add(moved(moved((0,) * len(axes), first, pair[0]), second, pair[1]))
        return points | {(0,) * len(axes)}


def moved(point: Point, axis: int, place: int) -> Point:
    return (*point[:axis], place, *point[axis + 1 :])


def across(axes: Sequence[Sequence[int]], axis: int, boundaries: Collection[int]) -> Iterator[Point]:
    """The sizes next to and at each boundary, with the other dimensions at their least, and then awkward."""
    sizes = axes[axis]
    places = {
        min(max(place, 0), len(sizes) - 1)
        for boundary in boundaries
        for place in range(bisect_left(sizes, boundary) - 1, bisect_right(sizes, boundary) + 1)
    }
    for others in (0, AWKWARD):
        base = tuple(min(others, len(each) - 1) for each in axes)
        yield from (moved(base, axis, place) for place in places)
