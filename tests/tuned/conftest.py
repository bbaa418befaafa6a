import pytest

from tests.helpers import trained


@pytest.fixture(scope="session")
def tiny_config(tiny_encoder, stories, tmp_path_factory):
    """A config that learns the stories' mentions and links in a few seconds."""
    path = tmp_path_factory.mktemp("tuned") / "tiny.yaml"
    path.write_text(f"""
engine: tuned
schemes: [plain, other]
encoder: {{pretrained: {tiny_encoder}, tuning: full, window: 128, overlap: 16, dropout: 0}}
width: 32
widest_mention: 6
options: 6
dropout: 0
scorer: {{name: product, hidden: 16}}
train: {stories}
method: {{epochs: 1, batch_words: 60, learning_rate: 0.02, encoder_learning_rate: 0.01, precision: 32-true}}
""")
    return path


@pytest.fixture(scope="session")
def tiny_model(tiny_config, stories):
    """The folder of a trained tuned checkpoint."""
    folder = tiny_config.with_name("model")
    trained(tiny_config, folder, method__epochs=14, dev={"path": str(stories), "limit": 4}, least_mention=0.1)
    return folder
