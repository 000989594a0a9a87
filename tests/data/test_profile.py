import numpy as np
import pandas as pd
import pytest

import knnviz as kv
from knnviz.data.profile import class_counts, describe_values
from knnviz.data.row_names import RowNames
from tests.workspaces import houses


def described(data):
    return {line.Index: describe_values(line, len(data.table)) for line in data.profile().itertuples()}


def test_a_profile_equals_what_pandas_gives():
    data = kv.load(houses(), missing={"age": [-999]})
    profile, numeric = data.profile(), data.table.select_dtypes("number")
    assert profile["missing"].to_dict() == data.table.isna().sum().to_dict()
    assert profile["distinct"].to_dict() == data.table.nunique().to_dict()
    expected = numeric.agg(["min", "median", "mean", "max"]).T.astype(float)
    pd.testing.assert_frame_equal(profile.loc[expected.index, expected.columns], expected, check_names=False)
    assert profile.loc["area", "histogram"] == np.histogram(data.table["area"], 20)[0].tolist()
    assert profile.loc["type", "commonest"] == data.table["type"].value_counts().to_dict()


def test_whole_numbers_fill_their_bins_evenly():
    assert (
        kv.load(pd.DataFrame({"age": list(range(30)) * 2}), target=None).profile().loc["age", "histogram"]
        == [4] * 15
    )


@pytest.mark.filterwarnings("error")
def test_values_are_described_as_people_write_them():
    table = pd.DataFrame(
        {
            "price": [34_900, 163_000, 163_000, 755_000, 900_000],
            "built": [1872, 1973, 1973, 1999, 2010],
            "pool": [1, 1, 1, 0, None],
            "empty": None,
            "wide": [-1e300, 0, 1, 2, 1e300],
            "name": list("abcde"),
        }
    )
    assert described(kv.load(table, target=None)) == {
        "price": "34,900 to 900,000, median 163,000",
        "built": "1872 to 2010, median 1973",
        "pool": "0 (20%), 1 (60%)",
        "empty": "Empty",
        "wide": "-1e+300 to 1e+300, median 1",
        "name": "All different, such as a",
    }


def test_class_counts_add_up_however_many_classes_there_are():
    assert class_counts(kv.load("iris")) == [("setosa", 50), ("versicolor", 50), ("virginica", 50)]
    many = kv.load(pd.DataFrame({"x": np.arange(90) / 7, "y": [f"c{i % 30}" for i in range(90)]}), target="y")
    assert class_counts(many)[-1] == ("20 others of up to 3 rows", 60)


def test_a_row_goes_by_its_identifier_if_it_has_one():
    assert RowNames().of([4]) == ["Row 4"]
    assert RowNames(pd.Series([11, 12], name="PassengerId")).of([1, 7]) == ["PassengerId 12", "Row 7"]
    cars = RowNames(pd.Series(["pinto", None, "pinto", "007"], name="name"))
    assert cars.of(range(4)) == ["pinto (row 0)", "Row 1", "pinto (row 2)", "ID 007"]
