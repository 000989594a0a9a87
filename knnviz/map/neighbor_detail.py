"""A card: one row's or query's neighbours and vote, at every k."""

from typing import Any

import numpy as np

from knnviz.analysis.explanation import column_shares
from knnviz.analysis.rows import row_values
from knnviz.data.cells import cell_text
from knnviz.engine.features import Features
from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.norms import TIE_RATIO
from knnviz.engine.votes import vote, voter_shares
from knnviz.errors import InputError
from knnviz.map import sentences
from knnviz.map.model import MapModel
from knnviz.map.styles import style_of

_MOST_COLUMNS = 30


def table_columns(board: MapModel) -> list[str]:
    """The columns of the neighbours' table: the target, the plotted ones, the other features, then the rest."""
    data, schema = board.data, board.features.schema
    plotted = [schema.names[schema.numeric[i]] for i in board.plane.columns]
    names = dict.fromkeys([*data.having("target"), *plotted, *schema.names, *data.table.columns])
    return [name for name in names if name != data.identifier][:_MOST_COLUMNS]


def row_card(board: MapModel, row: int) -> dict[str, Any]:
    own = np.array([row])
    k = min(board.max_k, len(board.model.rows) - int(row in board.model.rows))
    if not k:
        raise InputError("This is the only training row, so it has no neighbours.")
    features = board.features.take(own)
    card = _card(board, features, board.graph.of_row(row, k), board.positions[row], row)
    return card | {"row": row, "name": _names(board, own)[0], "own": _cells(board, own)[0]}


def query_card(board: MapModel, position: np.ndarray) -> dict[str, Any]:
    features = board.plane.rows_at(position[None], board.typical)
    try:
        found = board.model.search(features, board.max_k)
    except InputError:
        raise InputError("No distance can be measured from this place. Move the query.") from None
    values = row_values(features)
    own = [cell_text(values.get(name)) for name in table_columns(board)]
    return _card(board, features, found, position, None) | {"row": None, "name": "Query", "own": own}


def _card(
    board: MapModel, features: Features, found: NeighborLists, position: np.ndarray, row: int | None
) -> dict[str, Any]:
    model, rows = board.model, board.model.rows[found.rows[0]]
    ks = np.arange(1, len(rows) + 1)
    even, weighted = (voter_shares(found, weights)[0] for weights in ("uniform", board.weights))
    last_votes, weights = even.diagonal() * ks, weighted[-1] / even[-1]
    shares = column_shares(model, model.preprocessor.transform(features)[0], found, weighted)
    details = [sentences.ties(found)]
    if board.weights == "distance" and board.target:
        details.append([sentences.weighing(found)] * len(rows))
    if not board.plane.shows_all_features:
        details.append(sentences.on_screen(_also_on_screen(board, rows, position, row)))
        if row is None and board.plane.columns:
            details.append(["The query's other columns hold typical values."] * len(rows))
    return _outcome(board, found) | {
        "position": position.tolist(),
        "rows": rows.tolist(),
        "names": _names(board, rows),
        "cells": _cells(board, rows),
        "distances": found.distances[0].tolist(),
        "tied": found.tied[0].tolist(),
        "supplies": sentences.columns(features.schema.names, shares),
        "supplied": _in_table_order(board, shares).round(6).tolist(),
        "weights": (weights / weights[0]).round(6).tolist(),
        "lastVotes": sentences.fractions(last_votes),
        "details": [" ".join(filter(None, parts)) for parts in zip(*details, strict=True)],
    }


def _outcome(board: MapModel, found: NeighborLists) -> dict[str, Any]:
    if board.target is None:
        return {"verdicts": sentences.reach(found)}
    votes = vote(found, board.model.target, board.weights, shares=True)
    predicted = {"predicted": style_of(board, votes.predicted[0]).tolist()}
    if board.target.labels is None:
        verdicts = sentences.means(votes.predicted[0], str(board.data.target), board.weights)
        return predicted | {"verdicts": verdicts, "means": votes.predicted[0].tolist()}
    classes = np.flatnonzero(votes.shares[0].any(axis=0))
    verdicts = sentences.winners(votes, found, board.target.labels, board.weights)
    return predicted | {
        "verdicts": verdicts,
        "classes": classes.tolist(),
        "shares": votes.shares[0][:, classes].round(6).tolist(),
    }


def _in_table_order(board: MapModel, shares: np.ndarray) -> np.ndarray:
    """Columns' shares under the table's columns, with -1 under those that the distance does not use."""
    places = {name: i for i, name in enumerate(board.features.schema.names)}
    padded = np.column_stack([shares, np.full(len(shares), -1)])
    return padded[:, [places.get(name, -1) for name in table_columns(board)]]


def _also_on_screen(board: MapModel, rows: np.ndarray, position: np.ndarray, row: int | None) -> np.ndarray:
    """For each k, how many of the k neighbours are no farther on screen than the k-th nearest there."""
    point = position / board.plane.units
    own = np.flatnonzero(board.model.rows == row) if row is not None else np.empty(0, int)
    radii = board.on_screen.search(point[None], len(rows), own if len(own) else None).distances[0]
    apart = np.hypot(*(board.positions[rows] / board.plane.units - point).T)
    return np.tril(apart <= radii[:, None] * TIE_RATIO).sum(axis=1)


def _names(board: MapModel, rows: np.ndarray) -> list[str]:
    names = _column(board, board.data.identifier, rows) if board.data.identifier else [""] * len(rows)
    return [name or f"Row {row}" for name, row in zip(names, rows, strict=True)]


def _cells(board: MapModel, rows: np.ndarray) -> list[list[str]]:
    return [
        list(cells)
        for cells in zip(*(_column(board, name, rows) for name in table_columns(board)), strict=True)
    ]


def _column(board: MapModel, name: str, rows: np.ndarray) -> list[str]:
    return [cell_text(value) for value in np.asarray(board.data.table[name].array.take(rows)).tolist()]
