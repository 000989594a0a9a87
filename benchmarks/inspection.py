"""How well `kv.inspect` finds flipped labels, against cleanlab, and what it costs.

    python -m benchmarks.inspection [--seeds 20] [--first-seed 2000] [FILE ...]

cleanlab is no dependency of knnviz: without `pip install cleanlab`, its columns stay empty.
"""

import argparse
from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import knnviz as kv
from benchmarks.timing import draw, duration, ratio, table, timed

FLIPPED = 0.05
PEERS = {"cleanlab, KNN": KNeighborsClassifier(10), "cleanlab, logistic": LogisticRegression(max_iter=1000)}


def flip(y: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Class numbers with some moved to another class at random, and the rows that moved."""
    random, classes = np.random.default_rng(seed), y.max() + 1
    rows = random.choice(len(y), round(FLIPPED * len(y)), replace=False)
    noisy = y.copy()
    noisy[rows] = (y[rows] + random.integers(1, classes, len(rows))) % classes
    return noisy, rows


def rankings(X: pd.DataFrame, y: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """knnviz ranks only the rows that it flags. cleanlab is allowed to rank them all."""
    yield "knnviz", kv.inspect(X, y, task="classification").positions["suspect_labels"]
    if find_spec("cleanlab"):
        from cleanlab.rank import get_label_quality_scores

        numbers = pd.get_dummies(X).astype(float)
        for name, model in PEERS.items():
            pipeline = make_pipeline(StandardScaler(), model)
            chances = cross_val_predict(pipeline, numbers.fillna(numbers.median()), y, method="predict_proba")
            yield name, np.argsort(get_label_quality_scores(y, chances), kind="stable")


def found_shares(X: pd.DataFrame, labels: pd.Series, seeds: range) -> pd.Series:
    y, shares = pd.factorize(labels, sort=True)[0], []
    for seed in seeds:
        noisy, rows = flip(y, seed)
        shares.append({name: np.isin(rows, order[: len(rows)]).mean() for name, order in rankings(X, noisy)})
    flagged = len(kv.inspect(X, y, task="classification").suspect_labels)
    means = pd.DataFrame(shares).mean().reindex(["knnviz", *PEERS]).round(3)
    return pd.Series({"rows": len(y), **means, "flagged before flipping": flagged})


def tables(files: list[str]) -> Iterator[tuple[str, pd.DataFrame, pd.Series]]:
    sets = [kv.load(name) for name in ("digits", "breast_cancer", "wine", "iris", *files)]
    sets += [kv.generate(name, n=600, noise=0.15, random_state=1) for name in ("moons", "circles")]
    for data in sets:
        yield data.name, data.X[data.y.notna()], data.y.dropna()
    X, y = make_classification(1500, 20, n_informative=8, n_classes=4, flip_y=0, class_sep=2, random_state=1)
    yield "make_classification", pd.DataFrame(X), pd.Series(y)


def run(seed: int = 0) -> str:
    """What an inspection of 50,000 x 20 costs, against one search for as many neighbours."""
    X = draw("gaussian", 50_000, 20, seed)
    amounts = X[:, :5].sum(axis=1) + np.random.default_rng(seed + 1).normal(size=len(X))
    search, _ = timed(lambda: kv.neighbors(X, 20, scaling="standard"), 3)
    targets = {"None": None, "Three classes": np.digitize(amounts, [-1, 1]), "A number": amounts}
    times = {name: timed(lambda y=y: kv.inspect(X, y).summary, 3)[0] for name, y in targets.items()}
    rows = ([name, duration(time), duration(search), ratio(time, search)] for name, time in times.items())
    return table(["Target", "`inspect`", "`neighbors`, k = 20", "Times one search"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", help="more tables with classes")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=2000)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    shares = {name: found_shares(X, y, seeds) for name, X, y in tables(options.files)}
    print(f"Share of true flips among the top m suspects, {FLIPPED:.0%} flipped, {len(seeds)} seeds")
    print(pd.DataFrame(shares).T.to_string(float_format="{:g}".format))


if __name__ == "__main__":
    main()
