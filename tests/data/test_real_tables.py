"""Public files as their owners saved them, against their known readings."""

import json
from pathlib import Path

import pytest

from knnviz.data.dataset import holds_numbers
from knnviz.data.loading import load

TABLES = Path(__file__).resolve().parents[3] / "shared" / "tables"
if not TABLES.is_dir():
    pytest.skip("the shared tables are absent", allow_module_level=True)


@pytest.mark.parametrize(
    "expected", json.loads((TABLES / "expected.json").read_bytes()), ids=lambda entry: entry["file"]
)
def test_file_gives_its_known_reading(expected):
    data = load(TABLES / expected["file"])
    names = list(data.table.columns)
    assert data.table.shape == (expected["rows"], expected["columns"])
    assert names == (expected["column_names"] or [f"column {i + 1}" for i in range(len(names))])
    assert sum(holds_numbers(data.table[name]) for name in names) == expected["numeric_columns"]
    assert data.table.isna().sum().sum() == expected["missing_cells"]
    assert data.target == names[expected["target_index"]]
    assert expected["task"] in (data.task, "either")
    identifiers = [names[key] if isinstance(key, int) else key for key in expected["id_like_columns"]]
    assert data.having("identifier") == identifiers
    assert data.having("ignored") == []


REAL = TABLES.with_name("real")
# Several of their columns are fair targets, so it is enough to ask, and to offer the usual one.
ASKED = ("UniversalBank.csv.gz", "horse-colic.csv")


@pytest.mark.parametrize(
    "expected", json.loads((REAL / "expected.json").read_bytes()), ids=lambda entry: entry["file"]
)
def test_a_course_file_gives_its_known_shape_target_and_features(expected):
    data = load(REAL / expected["file"])
    assert data.table.shape == (expected["rows"], expected["columns"])
    assert {data.roles[name] for name in expected["not_features"]} <= {"identifier", "ignored"}
    if expected["file"] in ASKED:
        assert expected["target"] in data.target_candidates
    else:
        assert (data.target, data.task) == (expected["target"], expected["task"])
