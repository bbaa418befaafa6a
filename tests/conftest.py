import os
from pathlib import Path

import pytest


def _folder(variable, holds):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to a folder of {holds}")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def corpora():
    return _folder("COREFNN_DATA", "corpora, as `corefnn download` fills it")


@pytest.fixture(scope="session")
def scorer_cases():
    return _folder("COREFNN_SCORER_CASES", "the official scorers' test cases")
