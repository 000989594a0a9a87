"""Building the map of a scene."""

from knnviz.analysis.leaks import Leak
from knnviz.analysis.projection import Projection, column_projection, principal_projection, table_projection
from knnviz.analysis.validation.curve import ErrorCurve, distance_curve
from knnviz.analysis.validation.findings import both_readings
from knnviz.analysis.validation.scores import SCORE_NAMES
from knnviz.data.dataset import Dataset
from knnviz.data.sketch import Sketch
from knnviz.engine.features import Features
from knnviz.engine.model import Model
from knnviz.errors import InputError
from knnviz.figures.curves import distance_figure, error_figure
from knnviz.map.model import CurvePanel, EmptyMapModel, Fold, Graph, Layout, Looks, MapModel
from knnviz.text import listed, rounded
from knnviz.workspace import exports, scoring
from knnviz.workspace.scene import SMALL_SET, USUAL_MAX_K, Scene

_SPACING_ROWS = 5000


def build_map(scene: Scene) -> MapModel | EmptyMapModel:
    source = scene.workspace.source
    if isinstance(source, Sketch) and not len(source.table):
        return scene.stage(_empty_map, source)
    model, rows = scene.model, len(scene.model.rows)
    max_k = rows if rows <= SMALL_SET else min(rows, max(scene.max_k, USUAL_MAX_K))
    graph = scene.stage(Graph, model, scene.features, max_k)
    return scene.stage(
        MapModel,
        scene.edited,
        scene.training_target,
        scene.test_rows,
        scene.target,
        graph,
        scene.weighted_model,
        _projection(scene),
        scene.settings.model.weights,
        max_k,
        _title(scene),
        _error_panel(scene) if scene.target else scene.stage(_spacing_panel, graph),
        _looks(scene),
        scene.stage(Layout, model, scene.features) if scene.view == "layout" else None,
        _fold(scene),
    )


def _fold(scene: Scene) -> Fold | None:
    number, numbers = scene.settings.view.in_fold, scene.data.table.index
    if number is None or number not in numbers or scene.target is None or _looks(scene).same is not None:
        return None
    try:
        return scene.stage(_fold_of_row, scoring.held_out_curve(scene), int(numbers.get_loc(number)))
    except InputError:  # The curve's panel says why.
        return None


def _fold_of_row(curve: ErrorCurve, row: int) -> Fold | None:
    model = curve.validation.model_that_predicted(row)
    return None if model is None else Fold(row, model)


def _empty_map(sketch: Sketch) -> EmptyMapModel:
    return EmptyMapModel(list(sketch.table)[:2])


def _looks(scene: Scene) -> Looks:
    """A column that a change has dropped is passed over, and counts again if that is undone."""
    chosen = scene.settings.view
    mistakes = chosen.mistakes and scene.target is not None
    is_other_colour = chosen.colour in scene.plottable and chosen.colour != scene.data.target and not mistakes
    is_sketch = isinstance(scene.workspace.source, Sketch)
    same = chosen.same if chosen.same in scene.plottable and not is_sketch else None
    return Looks(
        scene.view, chosen.colour if is_other_colour else None, mistakes, same, not is_sketch, chosen.linear
    )


def _projection(scene: Scene) -> Projection:
    if scene.axes and not scene.plots_features:
        return scene.stage(_table_projection, scene.model, scene.data, scene.axes)
    return scene.stage(_feature_projection, scene.model, scene.features, scene.axes)


def _table_projection(model: Model, data: Dataset, axes: tuple[str, ...]) -> Projection:
    return table_projection(model.preprocessor, data.table[list(axes)])


def _feature_projection(model: Model, features: Features, axes: tuple[str, ...]) -> Projection:
    if axes:
        return column_projection(model.preprocessor, axes)
    return principal_projection(model.preprocessor, features.take(model.rows))


def _title(scene: Scene) -> str:
    """For pictures that leave the dashboard."""
    same = _looks(scene).same
    among = "" if same is None else f", among rows with the same {same}"
    return f"{exports.describe_data(scene)}{among}: {exports.describe_model(scene)}"


def _error_panel(scene: Scene) -> CurvePanel:
    try:
        curve = scoring.held_out_curve(scene)
        training, uncleaned = scoring.training_curve(scene, curve), scoring.uncleaned_curve(scene, curve)
    except InputError as error:
        return CurvePanel(problem=f"There is no error curve. {error}")
    note = " ".join(scoring.sampling_notes(scene))
    if sample := curve.validation.sample:
        note = f"The curves score a random {sample:,} rows or fewer; Choose k can score all."
    return scene.stage(_errors, curve, training, uncleaned, note, scene.leaks or None)


def _errors(
    curve: ErrorCurve, training: ErrorCurve, uncleaned: ErrorCurve | None, note: str, leaks: list[Leak] | None
) -> CurvePanel:
    name = SCORE_NAMES[curve.scoring]
    flattered = f", with the leak {listed([leak.column for leak in leaks], 1)}" if leaks else ""
    readings = tuple(f"{name} at k = {k}: {both_readings(curve, uncleaned, k)}{flattered}" for k in curve.k)
    return CurvePanel(error_figure(curve, training.error).to_json(), readings, note)


def _spacing_panel(graph: Graph) -> CurvePanel:
    if not graph.k:
        return CurvePanel(problem="One row has no neighbours, so there is no curve.")
    rows = graph.drawn[: min(_SPACING_ROWS, 5 * graph.page_size)]
    curve = distance_curve(graph.search(rows).distances)
    readings = tuple(
        f"Median distance at k = {k}: {rounded(float(f'{median:.3g}'))}"
        for k, median in zip(curve.k, curve.median, strict=True)
    )
    note = f"The curve is from a random {len(rows):,} rows." if len(rows) < len(graph.features) else ""
    return CurvePanel(distance_figure(curve).to_json(), readings, note)
