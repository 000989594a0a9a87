import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import knnviz as kv
from knnviz.data import changes as c
from knnviz.data.describing import Description, describe
from knnviz.data.editing import edit_table, interpret_columns
from knnviz.data.io.formats import read
from knnviz.data.io.options import ReadOptions

TABLE = read(
    b"a,b,kind,y\n1.5,0,p,5\n-999,0,q,6\n3.5,1,,7\n4.5,1,p,8\n5.5,2,p,9\n6.5,2,q,10\n7.5,2,p,11\n",
    "t",
    ReadOptions(),
)


def changed(*changes):
    return edit_table(interpret_columns(TABLE, changes), changes)


def test_rows_keep_their_numbers_and_the_original_stays():
    before = changed().table.copy()
    changes = c.Exclude((0, 3, 4, 5, 6)), c.Relabel("y", (2,), (7.5,)), c.MarkMissing("a", ("-999",))
    data = changed(*changes, c.DropColumn("b"), c.DropColumn("kind"))
    assert_frame_equal(data.table, pd.DataFrame({"a": [np.nan, 3.5], "y": [6, 7.5]}, [1, 2]))
    assert_frame_equal(changed().table, before)


@pytest.mark.parametrize(
    ("changes", "rows"),
    [
        ([c.KeepValues("kind", ("q", None))], [1, 2, 5]),
        ([c.KeepValues("kind", ("p",)), c.KeepRange("a", 4.5, 5.5)], [3, 4]),
        ([c.KeepRange("a", None, 3.5), c.MarkMissing("a", ("-999",))], [0, 2]),
        ([c.KeepValues("b", (1,)), c.SetKind("b", "category")], [2, 3]),
        ([c.KeepValues("b", ("1",))], [2, 3]),
        ([c.KeepValues("kind", ("q",)), c.DropColumn("kind")], [1, 5]),
    ],
)
def test_a_filter_keeps_the_same_rows_whatever_else_changes(changes, rows):
    assert changed(*changes).table.index.tolist() == rows


def test_a_new_label_takes_the_type_of_its_column():
    assert changed(c.SetTarget("b"), c.Relabel("b", (0,), (2,)), c.SetKind("b", "category")).y.nunique() == 3


def test_a_range_keeps_its_column_numeric():
    with pytest.raises(kv.InputError, match="must stay numeric"):
        changed(c.KeepRange("b", 1), c.SetKind("b", "category"))


@pytest.mark.parametrize(
    ("changes", "target", "task"),
    [
        ([c.SetTarget("b"), c.SetTask("regression", "b")], "b", "regression"),
        ([c.SetTask("regression", "y"), c.SetTarget("kind")], "kind", "classification"),
        ([c.SetTask("regression", "y"), c.SetKind("y", "category")], "y", "classification"),
        ([c.SetRole("a", "ignored"), c.SetRole("a", "target")], "a", "regression"),
        ([c.SetTarget("a"), c.DropColumn("a")], None, None),
    ],
)
def test_a_later_change_overrules_an_earlier_one(changes, target, task):
    assert (changed(*changes).target, changed(*changes).task) == (target, task)


def test_taking_a_code_away_rewrites_the_change_that_added_it():
    changes = c.MarkMissing("a", ("-999", "0")), c.Exclude((1,)), c.MarkMissing("b", ("0",))
    assert c.with_missing_values(changes, TABLE.column("a"), ["0", "9"]) == (
        c.MarkMissing("a", ("0",)),
        *changes[1:],
        c.MarkMissing("a", ("9",)),
    )


@pytest.mark.parametrize(
    ("change", "sentence", "rows"),
    [
        (c.Exclude((4, 6)), "Excluded rows 4, 6.", ""),
        (c.Exclude((0, 1, 2, 3, 4, 6)), "Excluded 6 rows.", "0, 1, 2, 3, 4, 6"),
        (c.MarkMissing("a", ("-999",)), 'Treated "-999" as missing in "a", in row 1.', ""),
        (c.KeepValues("kind", ("p",)), 'Kept only rows where "kind" is p, leaving out rows 1, 2, 5.', ""),
        (
            c.KeepRange("a", 0.0, 7.0),
            'Kept only rows where "a" is at least 0 and at most 7, leaving out rows 1, 6.',
            "",
        ),
        (c.Relabel("y", (2,), (7.5,)), 'Set "y" to 7.5 in row 2.', ""),
    ],
)
def test_a_change_names_its_rows(change, sentence, rows):
    assert describe((change,), TABLE, interpret_columns(TABLE, (change,))) == [Description(sentence, rows)]


def test_a_second_filter_counts_only_the_rows_that_it_takes_out():
    changes = c.KeepValues("kind", ("p",)), c.KeepRange("b", 1)
    assert describe(changes, TABLE, interpret_columns(TABLE, ()))[1].sentence.endswith("leaving out row 0.")


def test_a_filter_follows_a_value_whose_spelling_is_merged():
    table, changes = (
        read(b"a,b\nny,1\nNY,2\nNY,3\nLA,4\n", "t", ReadOptions()),
        (c.KeepValues("a", ("ny",)), c.MergeCase()),
    )
    assert edit_table(interpret_columns(table, changes), changes).table.index.tolist() == [0, 1, 2]


def test_a_fraction_is_no_class():
    with pytest.raises(kv.InputError, match="Undo that label first"):
        changed(c.SetTarget("b"), c.Relabel("b", (0,), (1.5,)))


def test_a_mark_among_text_can_become_a_value_and_go_back_but_one_among_numbers_stays_missing():
    table = read(b"alley,size\nPaved,1.5\nNA,NA\n?,2.5\n", "t", ReadOptions())
    alley, size = table.columns
    assert (c.missing_values((), alley), c.missing_values((), size)) == (("NA", "?"), ())
    changes = c.with_missing_values((), alley, ["?"])
    assert interpret_columns(table, changes).table["alley"].fillna("").tolist() == ["Paved", "NA", ""]
    assert c.with_missing_values(changes, alley, ["?", "NA"]) == ()
