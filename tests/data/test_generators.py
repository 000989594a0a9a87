import numpy as np
import pytest

import knnviz as kv


@pytest.mark.parametrize(
    ("name", "shape", "task"),
    [
        ("iris", (150, 4), "classification"),
        ("wine", (178, 13), "classification"),
        ("breast_cancer", (569, 30), "classification"),
        ("digits", (1797, 64), "classification"),
        ("diabetes", (442, 10), "regression"),
    ],
)
def test_built_in_sets(name, shape, task):
    data = kv.load(name)
    assert (data.X.shape, data.task, data.y.name) == (shape, task, data.target)


@pytest.mark.parametrize("kind", ["uniform", "blobs", "moons", "circles", "curve"])
def test_a_seed_fixes_the_draw(kind):
    first, again, other = (kv.generate(kind, n=31, random_state=seed) for seed in (1, 1, 2))
    assert (first.table.equals(again.table), first.table.equals(other.table)) == (True, False)
    assert len(first.table) == 31


def test_uniform_points_are_unlabelled_unless_asked():
    data = kv.generate("uniform", dimensions=5)
    assert (data.X.shape, data.y, data.target, data.task) == ((200, 5), None, None, None)


@pytest.mark.parametrize("noise", [0, 0.2])
def test_noise_flips_that_share_of_uniform_labels(noise):
    data = kv.generate("uniform", n=20_000, noise=noise)
    assert np.mean((data.X.mean(axis=1) > 0.5) != (data.y == "B")) == pytest.approx(noise, abs=0.01)


@pytest.mark.parametrize(
    "arguments",
    [{"kind": "spiral"}, {"n": 0}, {"noise": 2}, {"random_state": -1}, {"kind": "moons", "dimensions": 3}],
)
def test_bad_arguments_are_named(arguments):
    with pytest.raises(kv.InputError, match=f"{list(arguments)[-1]} is"):
        kv.generate(**arguments)
