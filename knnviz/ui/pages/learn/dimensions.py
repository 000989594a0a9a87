"""Lesson 5: many dimensions."""

from knnviz.analysis.lessons.dimensions import MOST_K, NOISE_COLUMNS, Crowding, add_noise
from knnviz.figures.lessons.dimensions import dimensions_figure
from knnviz.text import counted
from knnviz.ui.pages.learn import slide
from knnviz.ui.state import remember


def _render() -> None:
    stage, (first, second) = slide.layout(1, 1)
    help = "Columns of random numbers, added to the two that tell the classes apart."
    count = first.select_slider(
        "Noise columns", NOISE_COLUMNS, 100, help=help, **slide.remembered("noise_columns")
    )
    k = second.slider("k", 1, MOST_K, 7, help="How many neighbours vote.", **slide.remembered("dimensions_k"))
    crowding = remember("lesson_crowding", (), add_noise)
    with stage:
        description = "One query's neighbours, the test error, and the nearest and farthest distances"
        figure = dimensions_figure(crowding, count, k)
        slide.show(figure, "dimensions", description, _sentences(crowding, count, k))


def _sentences(crowding: Crowding, count: int, k: int) -> list[str]:
    at, error = NOISE_COLUMNS.index(count), crowding.error[:, k - 1]
    ratio = crowding.nearest[at] / crowding.farthest[at]
    still_nearest = len(set(crowding.neighbors[at, :k]) & set(crowding.neighbors[0, :k]))
    return [
        f"With {counted(count, 'noise column')} the error is {error[at]:.1%}, against {error[0]:.1%} with "
        "none."
        if count
        else f"On the two useful columns alone the error is {error[0]:.1%}.",
        f"On average the nearest row is {ratio:.0%} as far away as the farthest"
        + (
            f". The star keeps {still_nearest} of its {k} real nearest."
            if count
            else ", so near means something."
        ),
        "Every column adds to the distance, useful or not. Add enough noise, and all rows are about "
        "equally far.",
    ]


LESSON = slide.Lesson("Many dimensions", "In many dimensions, nothing is near", _render)
