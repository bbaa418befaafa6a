import pytest

from corefnn import Index


@pytest.fixture
def index(tmp_path):
    with Index(tmp_path / "store.db") as opened:
        yield opened
