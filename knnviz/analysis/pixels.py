"""Columns that are the pixels of a square picture."""

from dataclasses import dataclass
from math import isqrt

import numpy as np

from knnviz.engine.features import Features

_SMALLEST_SIDE, _LARGEST_SIDE = 7, 64
_SAMPLE = 200
# In a picture, a pixel is correlated at least this much with the one below it.
_SMOOTH = 0.45


@dataclass(frozen=True, eq=False)
class Pixels:
    names: tuple[str, ...]  # line by line
    places: np.ndarray  # of those among the numeric features
    low: float
    high: float

    @property
    def side(self) -> int:
        return isqrt(len(self.names))

    def pictures(self, features: Features) -> np.ndarray:
        """Shape (rows, pixels), from 0 to 255."""
        shades = (features.numbers[:, self.places] - self.low) / ((self.high - self.low) or 1)
        return np.rint(255 * np.clip(np.nan_to_num(shades), 0, 1)).astype(np.uint8)


def could_be_pixels(count: int) -> bool:
    return _SMALLEST_SIDE <= isqrt(count) <= _LARGEST_SIDE and isqrt(count) ** 2 == count


def find_pixels(features: Features) -> Pixels | None:
    """Numeric features that fill a square, and that are named as pixels or vary as smoothly."""
    names = [str(features.schema.names[position]) for position in features.schema.numeric]
    named = [place for place, name in enumerate(names) if name.lower().startswith(("pixel", "px"))]
    places = np.array(named or range(len(names)), int)
    side = isqrt(len(places))
    if not could_be_pixels(len(places)):
        return None
    sample = np.nan_to_num(features.numbers[:: -(-len(features) // _SAMPLE), places])
    if not named and not _looks_like_pictures(sample.reshape(-1, side, side)):
        return None
    return Pixels(tuple(names[place] for place in places), places, sample.min(), sample.max())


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
