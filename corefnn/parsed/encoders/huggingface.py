"""A Hugging Face encoder such as BERT, by name or folder: frozen, or tuned with LoRA or in full."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, Self

import torch
from pydantic import Field
from safetensors.torch import load_file, save
from torch import Tensor, nn

from corefnn.parsed.batch import Text
from corefnn.parsed.cache import is_cached, keep
from corefnn.parsed.encoders import Encoder
from corefnn.parsed.encoders.backbone import Backbone, frozen_backbone
from corefnn.parsed.encoders.context import Context
from corefnn.support.registry import ENCODERS


@ENCODERS.register("huggingface")
class HuggingFace(Encoder):
    reads_parser_vectors = False

    def __init__(
        self,
        *,
        pretrained: str = "FacebookAI/roberta-base",
        revision: str | None = None,
        layers: Annotated[list[Annotated[int, Field(ge=1)]], Field(min_length=1)] = [4, 6, 8],  # noqa: B006
        window: Annotated[int, Field(ge=8)] = 384,
        overlap: Annotated[int, Field(ge=0)] = 48,
        tuning: Literal["frozen", "lora", "full"] = "frozen",
        lora_rank: int = 8,
        int8: bool = True,
        width: int = 256,
        depth: int = 2,
        dropout: float = 0.2,
    ) -> None:
        """``revision`` is a branch, a tag or a commit on the hub; a checkpoint holds the commit that it stood for.

        ``int8`` applies to a frozen encoder on a CPU; a GPU runs in bfloat16.
        """
        super().__init__()
        self.source = pretrained, revision
        load = frozen_backbone if tuning == "frozen" else Backbone
        self.backbone = load(pretrained, layers, window, overlap, revision)
        if tuning == "lora":
            import peft

            peft.inject_adapter_in_model(
                peft.LoraConfig(r=lora_rank, lora_alpha=2 * lora_rank, target_modules="all-linear"),
                self.backbone.blocks,
            )
        elif tuning == "full":
            self.backbone.model.requires_grad_(True)
        self.tuned = nn.ParameterList(weight for weight in self.backbone.model.parameters() if weight.requires_grad)
        self.int8 = int8 and not self.tuned
        self.identity = [pretrained, self.backbone.commit, layers, window, overlap]
        self.width = width
        self.input = nn.Linear(self.backbone.width, width)
        self.dropout = nn.Dropout(dropout)
        self.context = Context(width, depth, dropout)

    def train(self, mode: bool = True) -> Self:
        self.backbone.model.train(mode and bool(self.tuned))
        return super().train(mode)

    def forward(self, text: Text) -> Tensor:
        return self._read([self], text)

    @classmethod
    def side_by_side(cls, copies: Sequence[Self], text: Text) -> Tensor:
        return super().side_by_side(copies, text) if copies[0].tuned else copies[0]._read(copies, text)

    def _read(self, readers: Sequence[Self], text: Text) -> Tensor:
        """Run this backbone once, a block at a time, for the trained layers of all the readers."""
        blocks = (
            block
            for words, spaces in zip(text.words, text.spaces, strict=True)
            if words
            for block in self._vectors(words, spaces)
        )
        # Whole channels are dropped, which is cheap, and the few huge ones are tamed.
        kept = self.dropout(self.input.weight.new_ones(self.input.in_features))
        weight = torch.cat([reader.input.weight for reader in readers]) * kept
        bias = torch.cat([reader.input.bias for reader in readers])
        projected = torch.cat([nn.functional.linear(block.clamp(-3, 3).float(), weight, bias) for block in blocks])
        shares = zip(readers, projected.chunk(len(readers), 1), strict=True)
        return torch.cat([reader.context(own, text) for reader, own in shares], 1)

    def _vectors(self, words: list[str], spaces: list[bool]) -> Iterable[Tensor]:
        device = self.input.weight.device
        int8 = self.int8 and device.type == "cpu"
        blocks = self.backbone.encode(words, spaces, device, int8=int8)
        if self.cache is None or self.tuned:
            return blocks
        path = self.cache / hashlib.sha256(json.dumps([self.identity, int8, words, spaces]).encode()).hexdigest()
        if not is_cached(path):
            keep(path, save({"vectors": torch.cat(list(blocks)).half().cpu()}))
        return [load_file(path)["vectors"].to(device)]
