import pytest

from tests import stand_in


@pytest.fixture
def model(tmp_path):
    return stand_in.write_checkpoint(tmp_path / "model")
