import pandas as pd
import pytest

import knnviz as kv

STAFF = pd.DataFrame(
    {"age": [30, 33, 50], "salary": [1000, 1004, 9000], "team": ["a", "b", "a"]}, index=["p", "q", "r"]
)


@pytest.mark.parametrize(
    ("metric", "shares"),
    [
        ("euclidean", [9 / 27, 16 / 27, 2 / 27]),
        ("manhattan", [3 / 9, 4 / 9, 2 / 9]),
        ("chebyshev", [0, 1, 0]),
    ],
)
def test_columns_share_the_distance_to_rows_that_are_not_at_zero(metric, shares):
    why = kv.explain(kv.KNNRegressor(2, metric=metric).fit(STAFF, [1, 2, 9]), STAFF.iloc[[0]])
    assert why.columns[STAFF.columns].tolist() == pytest.approx(shares)
    assert (why.prediction, why.votes, why.neighbors.index.tolist()) == (1.5, None, ["p", "q"])


def test_weights_are_votes_over_distance():
    why = kv.explain(kv.KNNClassifier(2, weights="distance").fit([[1], [3], [-3]], list("abb")), [0])
    assert why.neighbors["vote"].tolist() == pytest.approx([1, 0.5, 0.5])
    assert why.neighbors["weight"].tolist() == pytest.approx([0.75, 0.125, 0.125])
    assert why.votes.tolist() == pytest.approx([0.75, 0.25])


def test_a_row_can_be_a_series_or_a_dict_but_not_two_rows():
    model = kv.KNNClassifier(1).fit(STAFF, list("xyz"))
    assert (
        kv.explain(model, STAFF.loc["r"]).prediction
        == kv.explain(model, STAFF.loc["r"].to_dict()).prediction
        == "z"
    )
    with pytest.raises(kv.InputError, match="one row"):
        kv.explain(model, STAFF)
