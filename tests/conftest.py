import os
import zipfile
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_folder():
    """The folder that holds the zips of real recordings."""
    if not (folder := os.environ.get("GAIT_TEST_DATA")):
        pytest.skip("GAIT_TEST_DATA is not set, so there are no real recordings")
    return Path(folder)


@pytest.fixture(scope="session")
def unpacked(data_folder, tmp_path_factory):
    """`unpacked("cmu-amc")` is a folder with that zip's files."""

    @cache
    def unpack(name):
        folder = tmp_path_factory.mktemp(name)
        with zipfile.ZipFile(data_folder / f"{name}.zip") as archive:
            archive.extractall(folder)
        return folder

    return unpack


@pytest.fixture
def postgres():
    """The URL of an empty PostgreSQL database."""
    if not (os.environ.get("GAIT_TEST_POSTGRES") and os.environ.get("GAIT_TEST_REDIS")):
        pytest.skip("GAIT_TEST_POSTGRES and GAIT_TEST_REDIS do not name servers to test on")
    from tests.hosting import scratch_database

    with scratch_database() as url:
        yield url
