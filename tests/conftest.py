import os
from pathlib import Path

import pytest
from hypothesis import settings

# Several test processes that each spin OpenMP threads on the same cores slow boosting down a hundredfold.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


def shared(name):
    folder = Path(__file__).parents[2] / "shared" / name
    if not folder.is_dir():
        pytest.skip(f"The {name} data sets are not beside this checkout.")
    return folder


@pytest.fixture
def published():
    return shared("published")


@pytest.fixture
def real():
    return shared("real")
