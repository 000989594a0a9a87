"""One row's or query's neighbours and vote, at every k."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from knnviz.analysis.explanation import Evidence, gather_evidence
from knnviz.analysis.neighborhood import neighbor_angles
from knnviz.data.export import csv_bytes, side_by_side
from knnviz.engine.class_weights import class_weights
from knnviz.engine.features import Features
from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.metrics import TIE_RATIO
from knnviz.engine.model import Model
from knnviz.engine.votes import tie_span, vote
from knnviz.errors import InputError
from knnviz.map import sentences
from knnviz.map.model import MapModel
from knnviz.map.styles import style_of
from knnviz.text import cell_text, quoted


def row_detail(map_model: MapModel, row: int, k: int, is_on_screen: bool = True) -> dict[str, Any]:
    """The table's columns are ordered for `k`. All else is given for every k."""
    model, own = map_model.model_for(row), np.array([row])
    listed = min(map_model.max_k, _other_rows(map_model, model, row))
    features = map_model.features.take(own)
    neighbors = (
        map_model.graph.of_row(row, listed)
        if model is map_model.model
        else model.search(features, listed, own)
    )
    return _detail(
        map_model, model, features, neighbors, map_model.places[row] if is_on_screen else None, row, k
    )


def query_detail(map_model: MapModel, position: np.ndarray, k: int) -> dict[str, Any]:
    features = _query_at(map_model, position)
    try:
        neighbors = map_model.model.search(features, map_model.max_k)
    except InputError:
        raise InputError("No distance can be measured from this place. Move the query.") from None
    return _detail(map_model, map_model.model, features, neighbors, position, None, k)


def neighbors_csv(map_model: MapModel, row: int | None, position: np.ndarray | None, k: int) -> bytes:
    """The k nearest, and all that tie with the last, each with its whole row."""
    if row is None:
        assert position is not None
        model, features, own = map_model.model, _query_at(map_model, position), None
    else:
        model, own = map_model.model_for(row), np.array([row])
        features, k = map_model.features.take(own), min(k, _other_rows(map_model, model, row))
    neighbors = model.search(features, int(tie_span(model.search(features, k, own))[0]), own)
    rows = map_model.data.table.iloc[model.rows[neighbors.rows[0]]]
    about = pd.DataFrame({"row": rows.index, "distance": neighbors.distances[0]}, rows.index)
    if map_model.target is not None:
        about["share of the vote"] = gather_evidence(
            model, features, neighbors, map_model.weights, k, own
        ).weights[0]
    return csv_bytes(side_by_side(about, rows.drop(columns=list(map_model.data.vectors))))


def _query_at(map_model: MapModel, position: np.ndarray) -> Features:
    if not map_model.can_query:
        raise InputError("No row stands for a place in this view. Select a row instead.")
    return map_model.projection.rows_at(position[None], map_model.typical)


def _other_rows(map_model: MapModel, model: Model, row: int) -> int:
    if count := len(model.rows) - int(row in model.rows):
        return count
    if map_model.looks.same is None:
        raise InputError("This is the only training row, so it has no neighbours.")
    raise InputError(
        f"No other training row has the same {quoted(map_model.looks.same)}, so this one has no neighbours."
    )


def _detail(
    map_model: MapModel,
    model: Model,
    features: Features,
    neighbors: NeighborLists,
    position: np.ndarray | None,
    row: int | None,
    k: int,
) -> dict[str, Any]:
    rows, table = model.rows[neighbors.rows[0]], map_model.table
    is_in_fold = map_model.fold is not None and map_model.fold.row == row
    if is_in_fold:
        table = replace(table, preprocessor=model.preprocessor)
    own = None if row is None else np.array([row])
    evidence = gather_evidence(model, features, neighbors, map_model.weights, own=own)
    shares, likeness = table.likeness(features, rows)
    listing = table.listing(features, row, rows, neighbors.distances[0], k, (shares, likeness))
    details = [sentences.ties(neighbors)]
    if map_model.looks.same is not None and row is not None:
        value = cell_text(map_model.data.table[map_model.looks.same].iloc[row]) or "missing"
        details.insert(0, [f"Among rows where {map_model.looks.same} is {value}."] * len(rows))
    if is_in_fold:
        details.insert(
            0,
            [sentences.in_fold(len(model.rows) - (row in model.rows), len(map_model.model.rows))] * len(rows),
        )
    left_out = None if own is None or map_model.target is None else model.classes_of(own)
    if map_model.target is not None:
        details.append([sentences.weighing(neighbors, model.target, map_model.weights, left_out)] * len(rows))
    details.append([sentences.filled_in(features)] * len(rows))
    if table.shows_features:
        names = features.schema.names
        details.append(sentences.likeness(names, likeness if table.is_downward else None, evidence.columns))
    elif not np.isnan(features.numbers).all():
        details.append(
            [sentences.compared_whole(map_model.data, table.pixels is not None, model)] * len(rows)
        )
    if map_model.looks.view == "neighborhood":
        offsets = model.index.points[neighbors.rows[0]] - model.preprocessor.transform(features)
        listing["angles"] = neighbor_angles(offsets, neighbors.distances[0]).round(4).tolist()
    elif position is not None and not map_model.projection.shows_all_features and model is map_model.model:
        details.append(sentences.on_screen(_also_on_screen(map_model, rows, position, row)))
        if row is None and map_model.projection.columns:
            details.append(["The query's other columns hold typical values."] * len(rows))
    if table.shows_features and not table.is_downward:
        listing["differences"] = table.in_listed_order(listing["columns"], evidence.columns).round(6).tolist()
    return (
        listing
        | _outcome(map_model, model, neighbors, left_out)
        | _votes(evidence, _vote_of_nearest(model, neighbors, left_out))
        | {
            "orderedFor": k if table.is_downward else None,
            "position": None if position is None else position.tolist(),
            "details": [" ".join(filter(None, parts)) for parts in zip(*details, strict=True)],
        }
    )


def _vote_of_nearest(model: Model, neighbors: NeighborLists, left_out: np.ndarray | None) -> float:
    """Its class's weight, where the lightest class weighs 1."""
    if model.index.target is None:
        return 1.0
    weights = class_weights(model.target, left_out)[0]
    return float(weights[model.target.classes[neighbors.rows[0, 0]]] / weights.min())


def _votes(evidence: Evidence, nearest: float) -> dict[str, Any]:
    """At each k, the first `fullVoters` rows have a full vote, and the others of the first `voters` share the rest."""
    strengths = evidence.weights[-1] / evidence.votes[-1]
    strengths *= nearest / strengths[0]
    return {
        "voters": (evidence.votes > 0).sum(axis=1).tolist(),
        "fullVoters": (evidence.votes > 1 - 1e-9).sum(axis=1).tolist(),
        "fullVotes": sentences.fractions(strengths),  # for each row
        "sharedVotes": sentences.fractions(evidence.votes.diagonal() * strengths),  # for each k
    }


def _outcome(
    map_model: MapModel, model: Model, neighbors: NeighborLists, left_out: np.ndarray | None
) -> dict[str, Any]:
    if map_model.target is None:
        return {"verdicts": sentences.distances(neighbors)}
    votes = vote(neighbors, model.target, map_model.weights, shares=True, left_out=left_out)
    predicted = {"predicted": style_of(map_model, votes.predicted[0]).tolist()}
    if map_model.target.labels is None:
        verdicts = sentences.means(votes.predicted[0], str(map_model.data.target), map_model.weights)
        return predicted | {"verdicts": verdicts, "means": votes.predicted[0].tolist()}
    classes = np.flatnonzero(votes.shares[0].any(axis=0))
    is_weighted = map_model.weights == "distance" or model.target.class_weight is not None
    verdicts = sentences.winners(votes, neighbors, map_model.target.labels, is_weighted)
    return predicted | {
        "verdicts": verdicts,
        "classes": classes.tolist(),
        "shares": votes.shares[0][:, classes].round(6).tolist(),
    }


def _also_on_screen(
    map_model: MapModel, rows: np.ndarray, position: np.ndarray, row: int | None
) -> np.ndarray:
    """For each k, how many of the k neighbours are no farther on screen than the k-th nearest there."""
    point = (position if row is None else map_model.positions[row]) / map_model.units
    own = np.flatnonzero(map_model.model.rows == row) if row is not None else np.empty(0, int)
    radii = map_model.on_screen.search(point[None], len(rows), own if len(own) else None).distances[0]
    apart = np.hypot(*(map_model.positions[rows] / map_model.units - point).T)
    return np.tril(apart <= radii[:, None] * TIE_RATIO).sum(axis=1)
