"""Columns that are the pixels of a square picture."""

from dataclasses import dataclass
from math import isqrt

import numpy as np

from knnviz.data.dataset import Dataset

_SMALLEST_SIDE, _LARGEST_SIDE = 7, 64
_SAMPLE = 200
# In a picture, a pixel is correlated at least this much with the one below it.
_SMOOTH = 0.45


@dataclass(frozen=True, eq=False)
class Pixels:
    names: tuple[str, ...]  # line by line
    values: np.ndarray  # (rows, pixels)
    low: float
    high: float

    @property
    def side(self) -> int:
        return isqrt(len(self.names))

    def pictures(self, rows: np.ndarray) -> np.ndarray:
        """Shape (rows, pixels), from 0 to 255."""
        return self.shades(self.values[rows])

    def shades(self, values: np.ndarray) -> np.ndarray:
        shades = (values - self.low) / ((self.high - self.low) or 1)
        return np.rint(255 * np.clip(np.nan_to_num(shades), 0, 1)).astype(np.uint8)


def find_pixels(data: Dataset) -> Pixels | None:
    """Numeric features that fill a square, and that are named as pixels or vary as smoothly."""
    named = [name for name in data.measures if name.lower().startswith(("pixel", "px"))]
    names = named or data.measures
    side = isqrt(len(names))
    if not _SMALLEST_SIDE <= side <= _LARGEST_SIDE or side * side != len(names) or not len(data.table):
        return None
    sample = data.table[names].iloc[:: -(-len(data.table) // _SAMPLE)].to_numpy(float, na_value=np.nan)
    sample = np.nan_to_num(sample)
    if not named and not _looks_like_pictures(sample.reshape(-1, side, side)):
        return None
    return Pixels(
        tuple(names), data.table[names].to_numpy(np.float32, na_value=np.nan), sample.min(), sample.max()
    )


def _looks_like_pictures(pictures: np.ndarray) -> bool:
    if pictures.min() < 0 or pictures.max() > 255:
        return False
    changes = pictures - pictures.mean(axis=0)
    spread, side = np.square(changes).mean(), pictures.shape[1]
    below = (changes[:, 1:] * changes[:, :-1]).mean()
    # A smooth series of values, such as a spectrum, is more alike half a line on than a whole line on.
    flat = changes.reshape(len(changes), -1)
    halfway = (flat[:, side // 2 :] * flat[:, : -(side // 2)]).mean()
    return bool(spread and below > _SMOOTH * spread and below > halfway + 0.1 * spread)
