from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture
def published():
    folder = Path(__file__).parents[2] / "shared" / "published"
    if not folder.is_dir():
        pytest.skip("The published data sets are not beside this checkout.")
    return folder
