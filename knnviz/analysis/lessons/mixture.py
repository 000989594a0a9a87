"""Two classes whose truth is known."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Mixture:
    """Two equally likely classes, each an even mixture of round Gaussians."""

    centres: np.ndarray  # (2, components, 2)
    spread: float

    def draw(self, n: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Points and their classes, half of each."""
        classes = np.arange(n) % 2
        centres = self.centres[classes, random.integers(self.centres.shape[1], size=n)]
        return centres + random.normal(0, self.spread, (n, 2)), classes

    def density(self, places: np.ndarray) -> np.ndarray:
        """The joint density of each class and each place, shape (2, places)."""
        squares = ((places - self.centres[:, :, None]) ** 2).sum(axis=-1)
        return np.exp(-squares / (2 * self.spread**2)).mean(axis=1) / (4 * np.pi * self.spread**2)
