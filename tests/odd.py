"""Input at the edges of what KNN can mean."""

import numpy as np
import pandas as pd

_RANDOM = np.random.default_rng(0)
_PLAIN = pd.DataFrame(_RANDOM.normal(size=(24, 3)), columns=list("abc")).assign(label=list("xyz") * 8)

ODD_TABLES = {
    "one row": _PLAIN[:1],
    "two rows": _PLAIN[:2],
    "one column": _PLAIN[["a"]],
    "one feature": _PLAIN[["a", "label"]],
    "one class": _PLAIN.assign(label="x"),
    "hundreds of classes": pd.DataFrame(_RANDOM.normal(size=(620, 2)), columns=list("ab")).assign(
        label=np.arange(620) // 2
    ),
    "equal rows": _PLAIN.assign(a=1.5, b=0.0, c=-2.5),
    "zeros": _PLAIN.assign(a=0.0, b=0.0, c=0.0),
    "an empty column": _PLAIN.assign(b=np.nan),
    "mostly gaps": _PLAIN.mask(_RANDOM.random((24, 4)) < 0.7),
    "infinities": _PLAIN.assign(a=[np.inf, -np.inf, 1.5] * 8),
    "huge": _PLAIN.assign(a=_PLAIN["a"] * 1e300, b=_PLAIN["b"] * 1e300, label=_PLAIN["c"] * 1e300),
    "largest": _PLAIN.assign(a=[1.7e308, -1.7e308, 1.5] * 8),
    "tiny": _PLAIN.assign(a=_PLAIN["a"] * 1e-300, b=_PLAIN["b"] * 1e-300, label=_PLAIN["c"] * 1e-300),
    "huge beside tiny": _PLAIN.assign(a=_PLAIN["a"] * 1e300, b=_PLAIN["b"] * 1e-300),
    "mixed labels": _PLAIN.assign(label=[1, "고양이", "قط", 2.5] * 6),
    "only categories": pd.DataFrame({"a": list("pq") * 12, "b": list("rst") * 8, "label": list("xyyx") * 6}),
    "one number and a category": _PLAIN.assign(b=list("pq") * 12).drop(columns="c"),
    "one feature, regression": _PLAIN[["a"]].assign(label=_PLAIN["b"].mask(_PLAIN["b"] > 1)),
}

# What odd files are made of.
PIECES = [
    *',,;\t |\n\n\n\r"#-.%$(\0é',
    "1",
    "23",
    "0.5",
    "1,5",
    "1e999",
    "a",
    "B",
    "id",
    "NA",
    "sep=",
    "Total",
]
