"""Other exact searches. Each builds its index and returns the distances to every query's k nearest rows."""

from collections.abc import Callable

import faiss
import numpy as np
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree
from sklearn.neighbors import NearestNeighbors

Search = Callable[[np.ndarray, np.ndarray, int], tuple[np.ndarray, np.ndarray]]
POWERS = {"euclidean": 2, "cosine": 2, "manhattan": 1, "chebyshev": np.inf}


def peers(metric: str, p: float, columns: int) -> dict[str, Search]:
    """Searches from (X, queries, k) to (distances, indices). Cosine is Euclidean on unit rows, their fastest way."""
    power = POWERS.get(metric, p)

    def scikit_learn(algorithm: str) -> Search:
        name = {"metric": "chebyshev"} if power == np.inf else {"p": power}
        return lambda X, Q, k: (
            NearestNeighbors(n_neighbors=k, algorithm=algorithm, n_jobs=-1, **name).fit(X).kneighbors(Q)
        )

    found: dict[str, Search] = {
        "cKDTree": lambda X, Q, k: cKDTree(X, balanced_tree=False).query(Q, k, p=power, workers=-1),
        "scikit-learn tree": scikit_learn("kd_tree"),
        "scikit-learn brute": scikit_learn("brute"),
    }
    if power == 2:
        found["faiss"] = _faiss
        if columns < 128:  # Its limit.
            found["pykdtree"] = lambda X, Q, k: KDTree(X).query(Q, k)
    return {name: _by_angle(search) for name, search in found.items()} if metric == "cosine" else found


def _faiss(X: np.ndarray, Q: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    index = faiss.IndexFlatL2(X.shape[1])
    index.add(X.astype(np.float32))
    squares, indices = index.search(Q.astype(np.float32), k)
    return np.sqrt(np.maximum(squares, 0)), indices


def _by_angle(search: Search) -> Search:
    def on_unit_rows(X: np.ndarray, Q: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        units = X / np.linalg.norm(X, axis=1, keepdims=True)
        chords, indices = search(units, units if Q is X else Q / np.linalg.norm(Q, axis=1, keepdims=True), k)
        return chords**2 / 2, indices

    return on_unit_rows
