import pathlib

import pytest

import sandtable

REPOSITORY = pathlib.Path(__file__).parents[3]


@pytest.fixture(scope="session")
def sample():
    return sandtable.Project(REPOSITORY)


@pytest.fixture(scope="session")
def shop():
    return sandtable.Project(REPOSITORY / "examples" / "shop")
