"""Text files as people save them read like clean ones."""

import csv
import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knnviz.data.dataset import Dataset
from knnviz.data.io import limits
from knnviz.data.io.formats import read
from knnviz.data.io.options import ReadOptions
from knnviz.data.loading import load
from knnviz.errors import InputError
from tests.odd import PIECES

CLEAN = "length,mass,kind\n1.5,1200.25,oak\n2.25,980.5,elm\n3.5,15000,oak\n0.5,7.75,elm\n"
CELLS = {"length": [1.5, 2.25, 3.5, 0.5], "mass": [1200.25, 980.5, 15000, 7.75], "kind": ["oak", "elm"] * 2}
HEADER, BODY = CLEAN.split("\n", 1)
SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("15000", "15.000"),
    "thousands commas": CLEAN.replace("15000", '"15,000"').replace("1200.25", '"1,200.25"'),
    "thousands spaces": CLEAN.replace("15000", "15\u202f000"),
    "tabs": CLEAN.replace(",", "\t"),
    "doubled tab": CLEAN.replace(",", "\t").replace("\t980", "\t\t980"),
    "aligned": CLEAN.replace(",", "   ").replace("\n", "\n "),
    "aligned under a title": "Trees of the north field, by hand\n" + CLEAN.replace(",", "  "),
    "padded": CLEAN.replace(",", " , "),
    "space before quote": CLEAN.replace(",oak", ', "oak"'),
    "sep line": "sep=|\n" + CLEAN.replace(",", "|"),
    "title": "Trees\n\n" + CLEAN,
    "padded title": "Trees,,\n,,\n" + CLEAN,
    "metadata": "Source,Survey\nPlots,12\n\n" + CLEAN,
    "comments": "# made by hand\n# " + CLEAN,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing in header": f"{HEADER},\n{BODY}",
    "trailing in rows": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "empty column": CLEAN.replace(",", ",,"),
    "empty rows": CLEAN.replace("elm\n", "elm\n,,\n\n"),
    "padding with NUL": CLEAN.replace("oak", "oak\0", 1),
    "total": CLEAN + "Total,17188.5,\n",
    "footnote": CLEAN + "\nSource: survey\n",
    "repeated header": CLEAN.replace("3.5,", f"{HEADER}\n3.5,"),
    "total first": f"{HEADER}\n8,17188.5,Total\n{BODY}",
    "single quotes": "".join("'" + line.replace(",", "','") + "'\n" for line in CLEAN.splitlines()),
    "single quotes in the header": "'length','mass','kind'\n" + BODY,
    "saved again with commas": "length;mass;kind,,\n"
    + BODY.replace(",", ";").replace(".", ",").replace("oak", "oak,"),
    "survey export": f'{HEADER}\nHow long is it?,And its mass?,Which tree?\n"{{""Id"":1}}",QID2,QID3\n{BODY}',
    "orange": f"{HEADER}\nc,continuous,oak elm\n,,class\n{BODY}",
    "orange without flags": f"{HEADER}\nc,c,d\n,,\n{BODY}",
    "old line ends": CLEAN.replace("\n", "\r"),
    "byte order mark": "\ufeff" + CLEAN.replace("\n", "\r\n"),
}


def table(text, **options):
    return load(text.encode(), **options).table


@pytest.mark.parametrize("way", SAVED)
def test_saved_file_reads_like_the_clean_one(way):
    assert table(SAVED[way]).to_dict("list") == CELLS


@pytest.mark.parametrize(
    ("encoding", "name"), [("utf-8", "길이"), ("utf-16", "길이é"), ("cp1252", "Größe"), ("cp949", "꽃잎길이")]
)
def test_encodings(encoding, name):
    assert load(CLEAN.replace("length", name).encode(encoding)).table.columns[0] == name


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ["column 1", "column 2", "column 3"], 4),
        ("1,2,3\n4,5,6\n7,8,9\n", ["column 1", "column 2", "column 3"], 3),
        ("p,x,s\ne,x,y\np,b,s\n", ["column 1", "column 2", "column 3"], 3),
        ("cap,stem\nx,s\nx,y\n", ["cap", "stem"], 2),
        ("land,2019,2020,2021\nChad,1.5,2,3\nPeru,4,5,6\n", ["land", "2019", "2020", "2021"], 2),
        ("0,1,2\n0.5,0.2,0.1\n0.3,0.9,0.4\n", ["0", "1", "2"], 2),
        ('"a","b"\n"Fiat",1,2\n"Saab",3,4\n', ["index", "a", "b"], 2),
        ('"a" "b"\n"Fiat 128" 1 2\n"Saab" 3 4\n', ["index", "a", "b"], 2),
        (",a\n0,1.5\n1,2.5\n", ["index", "a"], 2),
        ("a,a,a (2)\n1,2,3\n4,5,6\n", ["a", "a (3)", "a (2)"], 2),
        ("a,b\n(cm),(kg)\n1,2\n3,4\n5,6\n", ["a (cm)", "b (kg)"], 3),
        ("a,b,c\n,$,-\nx,1,2\ny,3,4\nx,5,6\n", ["a", "b $", "c"], 3),
        ("1,5;2,25\n3,5;4,75\n", ["column 1", "column 2"], 2),
        ("name\nAnn Lee\nBo Ek\nCy Ray\n", ["name"], 3),
        ("home town   mean age\nNew York    31\nOslo        45\n", ["home town", "mean age"], 2),
        ("mass\n1,5\n2,25\n3\n", ["mass"], 3),
    ],
)
def test_header(text, names, rows):
    assert (list(table(text).columns), len(table(text))) == (names, rows)


@pytest.mark.parametrize("name", ["Δt", "temp °C", "price £", "µg/m³", "a−b"])
def test_utf8_with_only_a_few_symbols(name):
    assert table(CLEAN.replace("length", name)).columns[0] == name


def test_sparse_export_with_years_under_metadata():
    text = (
        '"Data Source","Indicators",\n\n"Updated","2024-01-01",\n\n"Country","Code","1990","1991","1992",\n'
        '"Aruba","ABW","","","",\n"Chad","TCD","","2.5","3.5",\n"Peru","PER","","","4.5",\n'
    )
    assert list(table(text).columns) == ["Country", "Code", "1990", "1991", "1992"]
    assert table(text)["Country"].tolist() == ["Aruba", "Chad", "Peru"]


@pytest.mark.parametrize("before", [0, 150])
def test_odd_rows_read_alike_near_the_top_and_far_down(before):
    start = CLEAN + "1,2,oak\n" * before
    assert table(start + '4,5,"two\nlines, ""quoted"""\n6,7,elm\n')["kind"].iloc[-2] == 'two\nlines, "quoted"'
    assert table(start + "4,5\n6,7,elm\n").iloc[-2].isna().tolist() == [False, False, True]
    with pytest.raises(InputError, match="has 4 cells, but the table has 3 columns"):
        table(start + "4,5,red,oak\n6,7,elm\n")
    with pytest.raises(InputError, match=f"quote on line {before + 6} is never closed"):
        table(start + '4,5,"oak\n6,7,elm\n')


def test_doubtful_decimal_mark_is_asked_about():
    text = "a\tb\n1,250\t3\n2,875\t4\n"
    with pytest.raises(InputError, match=r'"1,250".*decimal mark'):
        table(text)
    assert table(text, decimal=",")["a"].tolist() == [1.25, 2.875]
    assert table(text, decimal=".")["a"].tolist() == [1250, 2875]


def test_options_used_are_reported_and_can_be_set():
    assert read(SAVED["decimal commas"].encode(), "t", ReadOptions()).options == ReadOptions(
        None, ";", ",", True, "utf_8"
    )
    assert list(table("1:2\n3:4\n", separator=":", header=True).columns) == ["1", "2"]
    assert len(table(CLEAN, header=False)) == 5
    assert load("рост,вес\n1,2\n".encode("koi8-r"), encoding="koi8-r").table.columns[0] == "рост"


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "empty"),
        (b",,\n,,\n", "empty"),
        (b"a,b,c\n", "no rows"),
        (bytes(range(256)) * 4, "binary"),
        (b'[{"a": 1}', "JSON is not valid"),
        (b"\x1f\x8b\x08", "compressed"),
        (b"PK\x03\x04cut short", "damaged"),
        (b"PAR1\x15cut short", "damaged"),
        (b"a  b  c\n1  2  3\n4     6\n7  8  9\n1  2  3\n", "write NA for missing"),
    ],
)
def test_unusable_file_names_the_cause(raw, cause):
    with pytest.raises(InputError, match=cause):
        load(raw)


@pytest.mark.parametrize(
    ("limit", "exact", "cause"),
    [("MAX_BYTES", len(CLEAN), "MB"), ("MAX_ROWS", 4, "3 rows"), ("MAX_CELLS", 12, "11 cells")],
)
def test_limits_are_exact(monkeypatch, limit, exact, cause):
    text = CLEAN if limit != "MAX_CELLS" else BODY
    monkeypatch.setattr(limits, limit, exact)
    assert len(table(text)) == 4
    monkeypatch.setattr(limits, limit, exact - 1)
    with pytest.raises(InputError, match=cause):
        table(text)


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(st.binary(max_size=60) | st.lists(st.sampled_from(PIECES), max_size=50).map("".join).map(str.encode))
def test_odd_bytes_give_a_dataset_or_an_input_error(raw):
    try:
        outcome = load(raw)
    except InputError as error:
        outcome = error
    assert isinstance(outcome, InputError) or (isinstance(outcome, Dataset) and len(outcome.table))


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(
    st.lists(
        st.tuples(
            st.floats(-1e9, 1e9),
            st.integers(-999, 999),
            st.sampled_from(["oak", "a, b", 'x "y"', "p;q", "l\nm"]),
        ),
        min_size=2,
        max_size=12,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_written_table_comes_back_exactly(rows, separator, quoting):
    frame = pd.DataFrame([*rows, (0.5, 0, "elm")], columns=["size", "count", "kind"])
    raw = frame.to_csv(index=False, sep=separator, quoting=quoting).encode()
    assert load(io.BytesIO(raw)).table.to_dict("list") == frame.to_dict("list")


@pytest.mark.parametrize("word", ["Total", "Average"])
def test_a_closing_summary_is_no_row(word):
    assert len(table("name,a,b\n" + "".join(f"p{i},{i},{i * i}\n" for i in range(5)) + f"{word},2,6\n")) == 5


@pytest.mark.parametrize("mark", ['"', '""""', "\u3003"])
def test_a_ditto_mark_is_the_cell_above(mark):
    text = f"shop,kind,size\nnorth,oak,1.5\n{mark},{mark},2.5\n{mark},elm,3.5\nsouth,{mark},4.5\n"
    assert table(text).iloc[:, :2].to_numpy().tolist() == [
        ["north", "oak"],
        ["north", "oak"],
        ["north", "elm"],
        ["south", "elm"],
    ]


def test_quotes_that_are_no_ditto_marks_or_single_quotes_stay():
    assert table('a,b,c\n1.5,",",x\n2.5,",",y\n')["b"].tolist() == [",", ","]
    assert table("a,b\n1.5,'tis\n2.5,rock 'n' roll\n3.5,O'Hara\n")["b"].tolist() == [
        "'tis",
        "rock 'n' roll",
        "O'Hara",
    ]


def test_a_statistics_office_has_its_names_in_three_rows_and_its_total_first():
    head = "year\tarea\tpeople\tpeople\nyear\tarea\tlocal\tlocal\nyear\tarea\tmen\twomen\n"
    rows = "2020\tTotal\t3,003.0\t6,003.0\n" + "".join(
        f"2020\tarea {i}\t1,00{i}.0\t2,00{i}.0\n" for i in range(3)
    )
    data = load((head + rows).encode())
    assert list(data.table) == ["year", "area", "people local men", "people local women"]
    assert (len(data.table), data.target) == (3, None)


@pytest.mark.parametrize(
    "first",
    ["unknown,unknown,oak", "n.d.,n.d.,ash", "1.5,2.5,Average", "NA,NA,ash"],
)
def test_an_odd_first_row_is_still_a_row(first):
    assert len(table(f"{HEADER}\n{first}\n{BODY * 8}n.d.,n.d.,elm\n")) == 34


@pytest.mark.parametrize(
    "text",
    [
        "height,weight,label\nNo rows found\n",
        "height;weight;label\nNo data available for this period;;\n",
        "Access denied",
        "Error\nAccess denied\n",
        "404: Not Found",
        "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n",
    ],
)
def test_a_message_in_place_of_rows_is_refused(text):
    with pytest.raises(InputError, match=r"no (rows of )?data.* Export it again\.$"):
        table(text)


def test_a_refusal_names_the_option_that_could_help():
    with pytest.raises(InputError, match=r"In kv\.load, the option is decimal\.$"):
        table("a\tb\n1,250\t3\n2,875\t4\n")
