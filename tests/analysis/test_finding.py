import pandas as pd
import pytest

import knnviz as kv
from knnviz.analysis.finding import find_rows


def samples(identifiers):
    count = len(identifiers)
    table = pd.DataFrame({"sample_id": identifiers, "size": [i * 7 % 11 + 0.5 for i in range(count)]})
    table["owner"] = [
        "Allison, Miss. Helen",
        "Allison, Master. Hudson",
        *(f"Other {i}x" for i in range(count - 2)),
    ]
    return kv.load(table.to_csv(index=False).encode(), target=None)


PADDED = samples([f"{i:03}" for i in range(1, 151)])
PLAIN = samples([i for i in range(1, 151) if i != 42])


@pytest.mark.parametrize(
    ("data", "text", "name"),
    [
        (PADDED, "042", "sample_id 042"),
        (PADDED, "sample_id 042", "sample_id 042"),
        (PADDED, "row 42", "sample_id 043"),
        (PLAIN, "043", "sample_id 43"),
        (PLAIN, "hudson", "sample_id 2"),
        (kv.load("iris"), " 42 ", "Row 42"),
    ],
)
def test_the_row_that_is_asked_for_opens(data, text, name):
    found = find_rows(data, text)
    assert (found.is_certain, found.first[0].name) == (True, name)


@pytest.mark.parametrize("data", [PADDED, PLAIN, samples([f"S{i}" for i in range(100, 150)])])
def test_an_identifier_that_does_not_exist_is_said_not_to(data):
    found = find_rows(data, "42")
    assert not found.is_certain
    assert found.remark.startswith('No row has the sample_id "42".')


def test_every_text_column_is_searched_and_its_matches_listed():
    found = find_rows(PLAIN, "allison")
    assert (found.is_certain, found.remark) == (False, "2 rows contain it.")
    assert [match.excerpt for match in found.first] == [
        "owner: Allison, Miss. Helen",
        "owner: Allison, Master. Hudson",
    ]
    assert find_rows(kv.load("iris"), "virg").remark == "50 rows contain it. The first 30 are listed."
    assert find_rows(PLAIN, "(.*)").remark == 'No row contains "(.*)".'
