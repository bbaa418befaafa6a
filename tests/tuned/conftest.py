import pytest
import torch

from corefnn.scorers import Scorer, Sizes
from corefnn.support.registry import SCORERS
from tests.helpers import trained


class Scaled(Scorer):
    def __init__(self, sizes: Sizes):
        super().__init__()
        self.scale, self.smoothing = torch.nn.Parameter(torch.ones(1)), torch.nn.Parameter(torch.ones(1))
        self.columns = torch.nn.Buffer(torch.tensor([2, 0]))

    def embed(self, batch):
        return batch.vectors[:, self.columns].sum(1)

    def forward(self, rows, mentions):
        return 0.1 * self.scale * mentions[rows.antecedent] * (mentions[rows.anaphor] + self.smoothing)


class Recurrent(Scorer):
    def __init__(self, sizes: Sizes):
        super().__init__()
        self.gru = torch.nn.GRU(sizes.vectors, 1)

    def embed(self, batch):
        return self.gru(batch.vectors)[0][:, 0]

    def forward(self, rows, mentions):
        return mentions[rows.antecedent]


class Gendered(Scaled):
    def embed(self, batch):
        return batch.mentions.gender


@pytest.fixture
def own_scorers(monkeypatch):
    SCORERS.names()  # registers ours
    for scorer in (Scaled, Recurrent, Gendered):
        monkeypatch.setitem(SCORERS._classes, scorer.__name__.lower(), scorer)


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
