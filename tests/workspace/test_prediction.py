import pandas as pd
import pytest

import knnviz as kv
from knnviz.data.changes import Exclude
from knnviz.data.sources import TableFile
from knnviz.workspace import prediction
from knnviz.workspace.prediction import TypedRow
from tests.workspaces import buyers, file_of, houses, scene_of


def explained(scene):
    row = TypedRow(scene)
    return prediction.explain(scene, row.model, row.query)


def test_new_rows_meet_the_changed_table():
    scene = scene_of(houses(), Exclude(tuple(range(30))), typed_row=(("area", 140.0), ("type", "flat")))
    data, cells = scene.data, TypedRow(scene).cells
    model = kv.KNNClassifier(scaling="standard").fit(data.X, data.y)
    assert (cells["area"], cells["type"], cells["age"]) == (140, "flat", data.X["age"].median())
    assert explained(scene).neighbors.equals(kv.explain(model, cells).neighbors)
    new = prediction.predict_file(scene, TableFile(file_of(houses()[:30]))).table
    assert new["predicted"].tolist() == model.predict(houses()[:30]).tolist()
    assert new["neighbour 1"].isin(data.table["id"]).all()


POINT = b"pay,share,mass,class\n1.5,5%,3 kg,a\n2.5,9%,4 kg,b\n3.5,7%,8 kg,a\n"
COMMA = b"pay;size;class\n1,5;2;a\n2,5;3;b\n3,5;9;a\n"


@pytest.mark.parametrize(
    ("content", "name", "text", "number"),
    [
        (POINT, "pay", "61,000", 61000),
        (POINT, "pay", "2,5", 2.5),
        (POINT, "pay", " 1e-3 ", 0.001),
        (POINT, "pay", "$1,234.50", 1234.5),
        (POINT, "pay", "-1 234", -1234),
        (POINT, "pay", "", None),
        (POINT, "share", "12%", 0.12),
        (POINT, "mass", "5 kg", 5),
        (COMMA, "pay", "61.000", 61000),
        (COMMA, "pay", "1,234", 1.234),
        (COMMA, "pay", "2.5", 2.5),
    ],
)
def test_a_typed_number_is_read_as_the_file_would_write_it(content, name, text, number):
    assert TypedRow(scene_of(content)).read(name, text) == number
    row = TypedRow(scene_of(content, typed_row=((name, number and float(number)),)))
    assert row.read(name, row.text(name)) == number


@pytest.mark.parametrize("text", ["10k", "5 lb", "12%", "1,2,3", "inf", "1e999", "about 5"])
def test_what_is_no_number_is_refused_and_stays_as_typed(text):
    row = TypedRow(scene_of(POINT, typed_row=(("mass", TypedRow(scene_of(POINT)).read("mass", text)),)))
    assert row.text("mass") == text
    with pytest.raises(kv.InputError, match='cannot be read as a number for "mass"'):
        assert row.query


def test_a_copied_row_does_not_vote_on_its_copy():
    scene = scene_of(buyers(), copied_row=7, scaling="none", test=20)
    data, row = scene.data, TypedRow(scene)
    others = data.table.index[scene.model.rows].drop(7)
    model = kv.KNNClassifier(class_weight="balanced").fit(data.X.loc[others], data.y[others])
    pd.testing.assert_frame_equal(explained(scene).neighbors, kv.explain(model, data.X.loc[7]).neighbors)
    assert prediction.describe_training(scene, row.model) == (
        "The model is trained on 479 rows of table.csv. Left out: 120 in the test set, the row that was copied."
    )


def test_the_share_shown_is_the_one_that_meets_the_threshold_and_a_far_row_is_named():
    scene = scene_of(buyers(), threshold=0.24, k=6, typed_row=(("age", 90.0),))
    row, plain = TypedRow(scene), explained(scene.with_settings(threshold=None, class_weight="none")).votes[1]
    text = prediction.describe_vote(scene, row.model, row.query, explained(scene))
    assert text == f'"1" has {plain:.0%} of the vote, and needs over 24%.'
    assert 'in "age", so' in prediction.describe_range(scene, row.query)
