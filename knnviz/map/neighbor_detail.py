"""One row's or query's neighbours and vote, at every k."""

from typing import Any

import numpy as np

from knnviz.analysis.explanation import Evidence, gather_evidence
from knnviz.engine.features import Features
from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.metrics import TIE_RATIO
from knnviz.engine.preprocessing import row_values
from knnviz.engine.votes import vote
from knnviz.errors import InputError
from knnviz.map import sentences
from knnviz.map.model import MapModel
from knnviz.map.styles import style_of
from knnviz.text import cell_text

_MOST_COLUMNS = 30


def table_columns(map_model: MapModel) -> list[str]:
    """The columns of the neighbours' table: the target, the plotted ones, the other features, then the rest."""
    data, schema = map_model.data, map_model.features.schema
    plotted = [schema.names[schema.numeric[i]] for i in map_model.projection.columns]
    names = dict.fromkeys([*data.having("target"), *plotted, *schema.names, *data.table.columns])
    return [name for name in names if name != data.identifier][:_MOST_COLUMNS]


def row_detail(map_model: MapModel, row: int) -> dict[str, Any]:
    own = np.array([row])
    k = min(map_model.max_k, len(map_model.model.rows) - int(row in map_model.model.rows))
    if not k:
        raise InputError("This is the only training row, so it has no neighbours.")
    features = map_model.features.take(own)
    detail = _detail(map_model, features, map_model.graph.of_row(row, k), map_model.positions[row], row)
    return detail | {"row": row, "name": _names(map_model, own)[0], "own": _cells(map_model, own)[0]}


def query_detail(map_model: MapModel, position: np.ndarray) -> dict[str, Any]:
    features = map_model.projection.rows_at(position[None], map_model.typical)
    try:
        neighbors = map_model.model.search(features, map_model.max_k)
    except InputError:
        raise InputError("No distance can be measured from this place. Move the query.") from None
    values = row_values(features)
    own = [cell_text(values.get(name)) for name in table_columns(map_model)]
    return _detail(map_model, features, neighbors, position, None) | {
        "row": None,
        "name": "Query",
        "own": own,
    }


def _detail(
    map_model: MapModel, features: Features, neighbors: NeighborLists, position: np.ndarray, row: int | None
) -> dict[str, Any]:
    model, rows = map_model.model, map_model.model.rows[neighbors.rows[0]]
    evidence = gather_evidence(
        model, features, neighbors, map_model.weights, own=None if row is None else np.array([row])
    )
    details = [sentences.ties(neighbors)]
    if map_model.weights == "distance" and map_model.target:
        details.append([sentences.weighing(neighbors)] * len(rows))
    if not map_model.projection.shows_all_features:
        details.append(sentences.on_screen(_also_on_screen(map_model, rows, position, row)))
        if row is None and map_model.projection.columns:
            details.append(["The query's other columns hold typical values."] * len(rows))
    return _outcome(map_model, neighbors) | {
        "position": position.tolist(),
        "rows": rows.tolist(),
        "names": _names(map_model, rows),
        "cells": _cells(map_model, rows),
        "distances": neighbors.distances[0].tolist(),
        **_votes(evidence),
        "supplies": sentences.columns(features.schema.names, evidence.columns),
        "supplied": _in_table_order(map_model, evidence.columns).round(6).tolist(),
        "details": [" ".join(filter(None, parts)) for parts in zip(*details, strict=True)],
    }


def _votes(evidence: Evidence) -> dict[str, Any]:
    """At each k, the first `fullVoters` rows have a full vote, and the others of the first `voters` share the rest."""
    strengths = evidence.weights[-1] / evidence.votes[-1]
    strengths /= strengths[0]
    return {
        "voters": (evidence.votes > 0).sum(axis=1).tolist(),
        "fullVoters": (evidence.votes > 1 - 1e-9).sum(axis=1).tolist(),
        "fullVotes": sentences.fractions(strengths),  # for each row
        "sharedVotes": sentences.fractions(evidence.votes.diagonal() * strengths),  # for each k
    }


def _outcome(map_model: MapModel, neighbors: NeighborLists) -> dict[str, Any]:
    if map_model.target is None:
        return {"verdicts": sentences.distances(neighbors)}
    votes = vote(neighbors, map_model.model.target, map_model.weights, shares=True)
    predicted = {"predicted": style_of(map_model, votes.predicted[0]).tolist()}
    if map_model.target.labels is None:
        verdicts = sentences.means(votes.predicted[0], str(map_model.data.target), map_model.weights)
        return predicted | {"verdicts": verdicts, "means": votes.predicted[0].tolist()}
    classes = np.flatnonzero(votes.shares[0].any(axis=0))
    verdicts = sentences.winners(votes, neighbors, map_model.target.labels, map_model.weights)
    return predicted | {
        "verdicts": verdicts,
        "classes": classes.tolist(),
        "shares": votes.shares[0][:, classes].round(6).tolist(),
    }


def _in_table_order(map_model: MapModel, shares: np.ndarray) -> np.ndarray:
    """Columns' shares under the table's columns, with -1 under those that the distance does not use."""
    places = {name: i for i, name in enumerate(map_model.features.schema.names)}
    padded = np.column_stack([shares, np.full(len(shares), -1)])
    return padded[:, [places.get(name, -1) for name in table_columns(map_model)]]


def _also_on_screen(
    map_model: MapModel, rows: np.ndarray, position: np.ndarray, row: int | None
) -> np.ndarray:
    """For each k, how many of the k neighbours are no farther on screen than the k-th nearest there."""
    point = position / map_model.projection.units
    own = np.flatnonzero(map_model.model.rows == row) if row is not None else np.empty(0, int)
    radii = map_model.on_screen.search(point[None], len(rows), own if len(own) else None).distances[0]
    apart = np.hypot(*(map_model.positions[rows] / map_model.projection.units - point).T)
    return np.tril(apart <= radii[:, None] * TIE_RATIO).sum(axis=1)


def _names(map_model: MapModel, rows: np.ndarray) -> list[str]:
    return map_model.data.names.of(map_model.features.rows[rows])


def _cells(map_model: MapModel, rows: np.ndarray) -> list[list[str]]:
    return [
        list(cells)
        for cells in zip(*(_column(map_model, name, rows) for name in table_columns(map_model)), strict=True)
    ]


def _column(map_model: MapModel, name: str, rows: np.ndarray) -> list[str]:
    return [cell_text(value) for value in np.asarray(map_model.data.table[name].array.take(rows)).tolist()]
