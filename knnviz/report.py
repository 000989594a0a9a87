"""A scene as one page of HTML, to send to a colleague. Text enters it only through `_tag`, which escapes it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape

from knnviz.analysis.leaks import describe_leaks
from knnviz.analysis.validation import findings
from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.analysis.validation.thresholds import Detection
from knnviz.errors import InputError
from knnviz.figures.curves import choice_figure
from knnviz.figures.mistakes import confusion_figure, fit_figure
from knnviz.figures.page import figure_html, library_html
from knnviz.figures.thresholds import lift_figure, roc_figure
from knnviz.map.building import build_map
from knnviz.map.model import MapModel
from knnviz.map.neighbor_detail import row_detail
from knnviz.text import cell_text, counted, quoted, rounded
from knnviz.workspace import exports, scoring
from knnviz.workspace.inspection import Inspection
from knnviz.workspace.judging import Judgement
from knnviz.workspace.scene import Scene

_MOST_ROWS, _MOST_COLUMNS = 15, 8

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
{title}
<style>
:root {{ color-scheme: only light; background: #ffffff; color: #1d2027; }}
body {{ max-width: 60rem; margin: 2rem auto; padding: 0 1rem;
  font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }}
h1 {{ margin-bottom: 0; font-size: 1.6rem; }}
h2 {{ margin: 2rem 0 0.5rem; border-bottom: 1px solid #8b929c66; font-size: 1.2rem; break-after: avoid; }}
strong {{ display: block; margin-top: 1.5rem; font-size: 1.3rem; line-height: 1.3; }}
small {{ display: block; opacity: 0.8; }}
figure {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(16rem, 1fr));
  margin: 1rem 0; break-inside: avoid; }}
table {{ display: block; margin: 0.5rem 0; overflow-x: auto; border-collapse: collapse;
  font-size: 0.85rem; overflow-wrap: normal; }}
th, td {{ max-width: 28rem; padding: 0.15rem 0.7rem; border-bottom: 1px solid #8b929c44; text-align: left; }}
</style>
{library}
{body}
</html>
"""


def write_report(scene: Scene) -> bytes:
    """The verdict, the curve, the mistakes, the findings, the changes, and the pinned row's neighbours."""
    data = scene.data
    title = (
        f"Neighbours in {data.name}" if data.target is None else f"Predicting {data.target} in {data.name}"
    )
    size = f"{counted(len(data.table), 'row')} and {counted(len(scene.columns), 'feature')}"
    body = [
        _tag("h1", title),
        _tag("small", f"k-nearest neighbours on {size}. {exports.describe_model(scene)}."),
    ]
    sections: list[Callable[[Scene], Iterator[str]]] = [_verdict, _findings, _changes, _pinned_row]
    for section in sections:
        try:
            body.extend(section(scene))
        except InputError as error:
            body.append(_tag("p", str(error)))
    return _PAGE.format(title=_tag("title", title), library=library_html(), body="\n".join(body)).encode()


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>" if text or name in ("th", "td") else ""


def _bullets(texts: Iterable[str]) -> str:
    return f"<ul>{''.join(_tag('li', text) for text in texts)}</ul>"


def _table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rows = [[_tag("th", name) for name in header], *([_tag("td", cell) for cell in line] for line in lines)]
    return f"<table>{''.join('<tr>' + ''.join(row) + '</tr>' for row in rows)}</table>"


def _verdict(scene: Scene) -> Iterator[str]:
    if scene.target is None:
        return
    judgement = Judgement(scene)
    judgement.job.finish()
    if judgement.learning is not None:
        judgement.learning.finish()
    curve, k = judgement.curve, judgement.k
    yield _tag("strong", judgement.headline)
    leaks = describe_leaks(scene.leaks) if scene.leaks else ""
    for text in (
        judgement.scores,
        judgement.learned_offer,
        judgement.rare_class,
        leaks,
        *judgement.caveats,
        judgement.test_score,
    ):
        yield _tag("p", text)
    yield _tag("h2", "Error against k")
    training = scoring.training_curve(scene, curve).error
    figure = choice_figure(curve, training, k, False, judgement.references, judgement.uncleaned)
    yield f"<figure>{figure_html(figure, 'curve', 380)}</figure>"
    yield _bullets(
        [
            findings.at_k(curve, k, judgement.uncleaned),
            findings.good_range(curve),
            *judgement.details,
            *scoring.sampling_notes(scene),
        ]
    )
    yield from _mistakes(scene, curve, k, "held-out")
    if len(scene.test_rows):
        yield from _mistakes(scene, scoring.test_curve(scene, curve), k, "test")


def _mistakes(scene: Scene, curve: ErrorCurve, k: int, kind: str) -> Iterator[str]:
    predictions = scoring.predictions(scene, curve, k, kind)
    rows = f"{'sampled ' * curve.validation.is_sampled}{kind} row"
    yield _tag("h2", f"Mistakes among the {rows}s, at k = {k}")
    if predictions.labels is None:
        figures = [fit_figure(predictions, k, str(scene.data.target), scene.features.rows, scene.data.names)]
        listed, sentence = predictions.worst_first, "The largest misses come first."
    else:
        figures, listed = [confusion_figure(predictions, k)], predictions.wrong
        sentence = f"{len(listed):,} of {counted(len(predictions.rows), rows)} predicted wrongly."
        if ranking := scoring.ranking(scene, curve, k, kind):
            now = Detection.among(predictions, ranking.positive)
            figures += [roc_figure(ranking, now, k), lift_figure(ranking, now, k)]
            sentence += f" The positive class is {quoted(predictions.labels[ranking.positive])}."
    height = 280 if len(figures) > 1 else 420
    yield f"<figure>{''.join(figure_html(each, f'{kind}-{i}', height) for i, each in enumerate(figures))}</figure>"
    table = exports.predicted_rows(scene, predictions, listed[:_MOST_ROWS]).drop(
        columns=scene.data.identifier or [], errors="ignore"
    )
    yield _tag("p", sentence + f" The first {_MOST_ROWS} are listed." * (len(listed) > _MOST_ROWS))
    if len(table):
        shown = table.iloc[:, :_MOST_COLUMNS].astype(object)
        if predictions.labels is None:
            shown["predicted"] = shown["predicted"].map(lambda value: rounded(value).replace(",", ""))
        names = scene.data.names.of(table.index)
        yield _table(
            ["", *shown.columns],
            ([name, *map(cell_text, line)] for name, line in zip(names, shown.to_numpy(), strict=True)),
        )


def _findings(scene: Scene) -> Iterator[str]:
    yield _tag("h2", "Findings about the table")
    inspection = Inspection(scene)
    yield _bullets(inspection.report.summary)
    yield _tag("small", " ".join([inspection.basis, *inspection.report.notes]))


def _changes(scene: Scene) -> Iterator[str]:
    yield _tag("h2", "Changes made")
    sentences = [description.sentence for description in exports.described_changes(scene)]
    yield _bullets(sentences) if sentences else _tag("p", "None. The table is used as it came.")


def _pinned_row(scene: Scene) -> Iterator[str]:
    number, numbers = scene.settings.view.row, scene.data.table.index
    if number is None or number not in numbers:
        return
    yield _tag("h2", f"The neighbours of {scene.data.names.in_sentence(number)}")
    map_model = build_map(scene)
    assert isinstance(map_model, MapModel)
    detail = row_detail(map_model, int(numbers.get_loc(number)), scene.settings.model.k, is_on_screen=False)
    k = min(scene.settings.model.k, len(detail["rows"]))
    yield _tag("p", f"At k = {k}: {detail['verdicts'][k - 1]}. {detail['details'][k - 1]}")
    neighbors = zip(detail["names"], map(rounded, detail["distances"]), detail["cells"], strict=True)
    lines = [(detail["name"], "", detail["own"]), *list(neighbors)[: detail["voters"][k - 1]]]
    width = _MOST_COLUMNS
    yield _table(
        ["", "Distance", *detail["columns"][:width]],
        ([name, far, *cells[:width]] for name, far, cells in lines),
    )
