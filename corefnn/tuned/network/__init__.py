"""The tuned network: seven stages that each take tensors and give tensors, so that each exports as an ONNX graph."""

import transformers
from torch import nn

from corefnn.tuned import scoring
from corefnn.tuned.batch import Batch
from corefnn.tuned.design import Design
from corefnn.tuned.network.encoder import Encoder
from corefnn.tuned.network.links import CoarseLinks, FineLinks
from corefnn.tuned.network.mentions import Mentions
from corefnn.tuned.network.speakers import Speakers
from corefnn.tuned.network.words import SpanScores, Words
from corefnn.tuned.subwords import Vocabulary
from corefnn.tuned.torch_runtime import TorchRuntime


class Network(nn.Module):
    def __init__(self, design: Design, pretrained: transformers.PreTrainedModel, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.design, self.vocabulary = design, vocabulary
        self.encoder = Encoder(design.encoder, pretrained)
        self.words = Words(design, self.encoder.width)
        self.spans = SpanScores(design)
        self.mentions = Mentions(design)
        self.coarse = CoarseLinks(design)
        self.fine = FineLinks(design)
        self.speakers = Speakers(design)

    def forward(self, batch: Batch) -> scoring.Output:
        """Every stage's scores for a batch of passages, with or without labels."""
        return scoring.forward(TorchRuntime(self, with_gradients=True), batch)
