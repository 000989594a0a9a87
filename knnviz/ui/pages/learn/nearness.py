"""Lesson 2: what "near" means."""

from streamlit.delta_generator import DeltaGenerator

from knnviz.analysis.lessons.nearness import MOST_K, Neighborhood, neighborhood, scattered
from knnviz.figures.lessons.nearness import metrics_figure, units_figure
from knnviz.ui.pages.learn import slide

_PARTS = {"metric": "Metric", "unit": "Unit"}
# How many of each make a metre.
_UNITS = {
    "kilometres": 0.001,
    "metres": 1.0,
    "feet": 1 / 0.3048,
    "decimetres": 10.0,
    "inches": 1 / 0.0254,
    "centimetres": 100.0,
    "millimetres": 1000.0,
}
_K = 7


def _render() -> None:
    stage, (first, second, third) = slide.layout(2, 4, 4)
    help = "First change how distance is measured, then the unit of one column."
    part = first.segmented_control(
        "Change the",
        list(_PARTS),
        default="metric",
        format_func=_PARTS.__getitem__,
        required=True,
        help=help,
        **slide.remembered("part"),
    )
    (_metrics if part == "metric" else _units)(stage, second, third)


def _metrics(stage: DeltaGenerator, second: DeltaGenerator, third: DeltaGenerator) -> None:
    help = "The power to which each difference is raised. A higher power favours the largest difference."
    p = second.slider("Minkowski p", 1.0, 10.0, 3.0, 0.1, "%.1f", help=help, **slide.remembered("p"))
    k = third.slider("k", 1, MOST_K, _K, help="How many neighbours to find.", **slide.remembered("near_k"))
    points = scattered()
    by_metric = {
        name: neighborhood(points, k, name.lower()) for name in ("Euclidean", "Manhattan", "Chebyshev")
    }
    by_metric[f"Minkowski, p = {p:g}"] = neighborhood(points, k, "minkowski", p)
    manhattan, chebyshev, minkowski = (
        len(near.gained(by_metric["Euclidean"])) for near in list(by_metric.values())[1:]
    )
    sentences = [
        f"Of the {k} nearest by Euclidean distance, Manhattan swaps {manhattan}, Chebyshev {chebyshev} "
        f"and p = {p:g} swaps {minkowski}.",
        "Each outline joins the places that are as far from the query as its last neighbour. "
        "Minkowski is Manhattan at p = 1 and Euclidean at p = 2, and nears Chebyshev as p grows.",
    ]
    with stage:
        slide.show(metrics_figure(points, by_metric), "distance", "One query under four metrics", sentences)


def _units(stage: DeltaGenerator, second: DeltaGenerator, third: DeltaGenerator) -> None:
    help = "The points stay where they are. Only the numbers in the column plotted across change."
    unit = second.select_slider("Unit across", list(_UNITS), "feet", help=help, **slide.remembered("unit"))
    help = "Subtract each column's mean and divide by its standard deviation, before measuring."
    standard = third.toggle("Standardise", help=help, **slide.remembered("standardise"))
    points = scattered()
    before = neighborhood(points, _K)
    after = neighborhood(points, _K, stretch=_UNITS[unit], scaling="standard" if standard else None)
    change = f"Across in {unit}" + (", standardised" if standard else "")
    figure = units_figure(points, before, after, change, "As the distance now sees them")
    with stage:
        sentences = _about_units(before, after, unit, standard)
        slide.show(figure, "distance", "One query before and after a change of unit", sentences)


def _about_units(before: Neighborhood, after: Neighborhood, unit: str, standard: bool) -> list[str]:
    changed, share = len(after.gained(before)), after.first_column_share
    amount = "over 99%" if share > 0.99 else "under 1%" if share < 0.01 else f"{share:.0%}"
    return [
        f"{'Standardised, with' if standard else 'With'} the column across in {unit}, "
        f"{changed or 'none'} of the {_K} neighbours {'changes' if changed == 1 else 'change'}.",
        f"That column supplies {amount} of the squared distance.",
        "Standardising divides each column by its own spread, so its unit cancels: try any other."
        if standard
        else "Distance sees only numbers, so the column with the larger ones decides who is near. "
        "Standardise, and the unit no longer matters.",
    ]


LESSON = slide.Lesson("What “near” means", "“Near” is a choice that you make", _render)
