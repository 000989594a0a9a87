import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import knnviz as kv
from knnviz.data.sources import File
from knnviz.workspace.session import Session
from tests.workspaces import file_of, houses

VECTORS = np.random.default_rng(0).normal(size=(40, 24)).round(5)
TABLE = pd.DataFrame(
    {"year": np.arange(40) % 9 + 2000, "embedding": list(VECTORS), "label": ["refund", "card"] * 20}
)


def npy(array):
    saved = io.BytesIO()
    np.save(saved, array)
    return saved.getvalue()


FILES = {
    "npy": npy(VECTORS.astype(np.float32)),
    "parquet": TABLE.to_parquet(),
    "json": TABLE.to_json(orient="records").encode(),
    "lists in a csv": TABLE.assign(embedding=VECTORS.tolist()).to_csv(index=False).encode(),
    "arrays in a csv": TABLE.to_csv(index=False).encode(),
}


@pytest.mark.parametrize("kind", FILES)
def test_embeddings_are_one_feature_and_start_on_cosine_unscaled(kind):
    data = kv.load(FILES[kind])
    assert data.having("feature") == ["embedding"]
    assert_allclose(data.X, VECTORS, rtol=1e-6)
    assert_allclose(kv.load(FILES[kind], like=data).X, VECTORS, rtol=1e-6)
    session = Session()
    session.switch_to("iris")
    session.open_file(File("vectors", FILES[kind]))
    assert (session.workspace.settings.model.metric, session.workspace.settings.model.scaling) == (
        "cosine",
        "none",
    )
    session.open_file(file_of(houses()))
    assert session.workspace.settings.model.metric == "euclidean"


@pytest.mark.parametrize("write", [pd.DataFrame.to_parquet, lambda table: table.to_csv(index=False).encode()])
def test_an_empty_vector_is_one_missing_value(write):
    data = kv.load(write(TABLE.assign(embedding=[[], *VECTORS[1:].tolist()])))
    assert (data.target, data.X.isna().all(axis=1).tolist()) == ("label", [True] + [False] * 39)
    assert kv.inspect(data).columns["detail"].to_dict() == {"embedding": "is missing in 1 row (3%)"}


def test_pictures_start_unscaled():
    session = Session()
    session.open_file(file_of(kv.load("digits").table.head(50)))
    assert session.workspace.settings.model.distance.scaling is None


def test_written_vectors_stay_text_if_asked_or_uneven():
    assert not kv.load(FILES["lists in a csv"], kinds={"embedding": "category"}).vectors
    uneven = TABLE.assign(embedding=[vector[: 20 + i % 2] for i, vector in enumerate(VECTORS.tolist())])
    assert not kv.load(uneven.to_csv(index=False).encode()).vectors


def test_a_narrow_or_whole_matrix_has_columns():
    assert kv.load(npy(VECTORS[:, :3]), target=None).X.shape == (40, 3)
    assert kv.load(npy(VECTORS.round()), target=None).table.shape == (40, 24)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (npy(np.array([{"a": 1}], object)), "Python objects"),
        (npy(np.zeros((2, 3, 4))), r"shape \(2, 3, 4\)"),
        (npy(np.array(["a", "b"])), "matrix of numbers"),
        (npy(VECTORS)[:400], "damaged"),
    ],
    ids=["objects", "three axes", "text", "cut short"],
)
def test_other_arrays_are_refused_by_name(content, message):
    with pytest.raises(kv.InputError, match=message):
        kv.load(content)
