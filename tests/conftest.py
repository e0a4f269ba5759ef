import os
from pathlib import Path

import pytest
from hypothesis import settings

import icdcore

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The folder that holds `public/`, `prepared/` and `files/`. Tests that need it skip without it."""
    folder = os.environ.get("ICD_TEST_DATA")
    if not folder:
        pytest.skip("set ICD_TEST_DATA to run the tests on real data")
    return Path(folder)


@pytest.fixture(scope="session")
def shop():
    """The simulated supermarket."""
    return icdcore.samples.load("supermarket")


@pytest.fixture(scope="session")
def shop_results(shop):
    return {measure: icdcore.distances(shop, measure) for measure in icdcore.MEASURES}
