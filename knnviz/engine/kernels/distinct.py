"""Grouping equal rows, so that a search meets each distinct point once."""

import numpy as np

from knnviz.engine.kernels.jit import kernel

_MIX = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@kernel
def group_equal(
    points: np.ndarray, bits: np.ndarray, slots: np.ndarray, groups: np.ndarray, firsts: np.ndarray
) -> int:
    """Number the distinct rows, through a hash table `slots` of -1s. Returns how many there are."""
    count, mask = 0, len(slots) - 1
    for row in range(len(bits)):
        code = _MIX
        for column in range(bits.shape[1]):
            word = bits[row, column] * np.uint64(points[row, column] != 0)  # -0.0 has bits of its own.
            code = (code ^ word ^ (word >> _HALF)) * _MIX
        slot = np.int64(code >> _HALF) & mask
        while slots[slot] >= 0:
            other, column = firsts[slots[slot]], 0
            while column < bits.shape[1] and points[row, column] == points[other, column]:
                column += 1
            if column == bits.shape[1]:
                break
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            slots[slot], firsts[count] = count, row
            count += 1
        groups[row] = slots[slot]
    return count
