"""The obvious way to build the dashboard, to compare with: a cached search, `st.slider` and `st.plotly_chart`."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from sklearn.model_selection import KFold
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

MAX_K = 50


@st.cache_resource
def generated(n: int) -> tuple[np.ndarray, np.ndarray]:
    points = np.random.RandomState(42).rand(n, 2)
    return points, (points.mean(axis=1) > 0.5).astype(int)


@st.cache_resource
def uploaded(file_id: str) -> tuple[np.ndarray, np.ndarray]:
    table = pd.read_csv(st.session_state.file)
    return StandardScaler().fit_transform(table.iloc[:, :-1]), pd.factorize(table.iloc[:, -1])[0]


@st.cache_resource
def fitted(key: object, _X: np.ndarray, _y: np.ndarray) -> tuple[NearestNeighbors, np.ndarray]:
    wrong = np.zeros(MAX_K)
    for train, test in KFold(10, shuffle=True, random_state=0).split(_X):
        near = NearestNeighbors(n_neighbors=MAX_K, n_jobs=-1).fit(_X[train]).kneighbors(_X[test])[1]
        counts = (_y[train][near][:, :, None] == np.unique(_y)).cumsum(axis=1)
        wrong += (counts.argmax(axis=2) != _y[test, None]).sum(axis=0)
    return NearestNeighbors().fit(_X), wrong / len(_y)


@st.fragment
def scatter(X: np.ndarray, y: np.ndarray, index: NearestNeighbors) -> None:
    k = st.slider("k", 1, MAX_K, 5)
    picked = st.session_state.get("chart", {}).get("selection", {}).get("points")
    row = picked[0]["point_index"] if picked and picked[0]["curve_number"] == 0 else 0
    near = index.kneighbors(X[[row]], k + 1)[1][0]
    kind = go.Scatter if len(X) <= 1000 else go.Scattergl
    traces = [
        kind(x=X[:, 0], y=X[:, 1], mode="markers", marker_color=y),
        kind(x=X[near, 0], y=X[near, 1], mode="markers"),
    ]
    st.plotly_chart(go.Figure(traces, {"title": f"k {k} row {row}"}), key="chart", on_select="rerun")


file = st.sidebar.file_uploader("Table", key="file")
key = file.file_id if file else int(st.query_params.get("n", 150))
X, y = uploaded(key) if file else generated(key)
index, errors = fitted(key, X, y)
scatter(X, y, index)
st.plotly_chart(go.Figure(go.Scatter(y=errors), {"title": f"curve of {len(X)}"}))
