"""What a search costs, judged from its shape alone."""

from knnviz.engine.kernels.records import SQUARES, Norm


def suits_product(shape: tuple[int, ...], norm: Norm) -> bool:
    """A tree prunes only while there are many more points than corners of the space."""
    size, width = shape
    return norm.fold == SQUARES and width > 8 and size < 2 ** (width + 6)


def seconds_per_query(shape: tuple[int, ...], norm: Norm, k: int) -> float:
    """A rough figure for Gaussian data on two cores. Not timed, so that samples drawn by it are repeatable."""
    size, width = shape
    if suits_product(shape, norm):
        scan = size * (width + 24) * 2e-11
    else:
        scan = min(size, (k + 64) * 2 ** (1 + 0.8 * min(width, 64))) * width * (2e-9 if norm.p else 1.5e-10)
    return 5e-7 + 4e-8 * k + scan
