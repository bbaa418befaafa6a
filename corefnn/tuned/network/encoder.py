"""A pretrained transformer, tuned in full or with LoRA."""

from typing import Any, cast

import torch
import transformers
from torch import Tensor, nn

from corefnn.errors import CorefnnError
from corefnn.support.pretrained import layers_of
from corefnn.tuned.design import EncoderDesign
from corefnn.tuned.int8 import LORA_SCALE
from corefnn.tuned.subwords import SHAPES


class Encoder(nn.Module):
    """Subwords in; a learnt mix of the upper layers out."""

    def __init__(self, design: EncoderDesign, model: transformers.PreTrainedModel) -> None:
        super().__init__()
        self.model, self.width = model.requires_grad_(False), model.config.hidden_size
        depth = model.config.num_hidden_layers
        if design.frozen_layers >= depth:
            raise CorefnnError(f"the encoder has {depth} layers: lower encoder.frozen_layers, so that some are tuned")
        tuned = _layers(model)[design.frozen_layers :]
        if design.tuning == "lora":
            _add_adapters(tuned, design.lora_rank)
        else:
            tuned.requires_grad_(True)
        # Capitals can enter below the first layer only if gradients reach that far.
        self.capitals = None if design.frozen_layers else nn.Parameter(torch.zeros(SHAPES, _embedding_width(model)))
        self.mix = nn.Parameter(torch.zeros((depth + 1) // 2))
        self.norm = nn.LayerNorm(self.width)
        self.rounded_files: dict[str, bytes] = {}
        """If it is rounded, the files that its matrices were expanded from. Training leaves them as they are."""

    def fuse_attention(self, fused: bool) -> None:
        """The fused kernel is for a GPU: its backward pass is slow on a CPU."""
        wanted = "sdpa" if fused and self.model._supports_sdpa else "eager"
        if self.model.config._attn_implementation != wanted:
            self.model.set_attn_implementation(wanted)

    def forward(self, ids: Tensor, shapes: Tensor, mask: Tensor | None = None) -> Tensor:  # [B, L] -> [B, L, width]
        inputs = self.model.get_input_embeddings()(ids)
        if self.capitals is not None:
            inputs = inputs + nn.functional.embedding(shapes, self.capitals)
        states = self.model(inputs_embeds=inputs, attention_mask=mask, output_hidden_states=True).hidden_states
        upper = zip(self.mix.softmax(0).unbind(), states[-len(self.mix) :], strict=True)
        return self.norm(sum(weight * state.to(weight.dtype) for weight, state in upper))


def settings_of(config: transformers.PretrainedConfig, design: EncoderDesign) -> dict[str, Any]:
    """What a design changes in the pretrained model's own configuration."""
    if design.layers and design.layers > config.num_hidden_layers:
        raise CorefnnError(f"the encoder has only {config.num_hidden_layers} layers: lower encoder.layers")
    # Dropping attention weights would cost a CPU a fifth of its time.
    dropouts = {"hidden_dropout_prob": design.dropout, "attention_probs_dropout_prob": 0.0}
    known = {name: value for name, value in dropouts.items() if hasattr(config, name)}
    return known | {"num_hidden_layers": design.layers or config.num_hidden_layers}


def _layers(model: transformers.PreTrainedModel) -> nn.ModuleList:
    if layers := layers_of(model):
        return layers
    raise CorefnnError(f"a {model.config.model_type} encoder has no stack of layers to tune: choose one like RoBERTa")


def _embedding_width(model: transformers.PreTrainedModel) -> int:
    return cast(nn.Embedding, model.get_input_embeddings()).embedding_dim


def _add_adapters(layers: nn.Module, rank: int) -> None:
    import peft

    peft.inject_adapter_in_model(
        peft.LoraConfig(r=rank, lora_alpha=LORA_SCALE * rank, target_modules="all-linear"), layers
    )
    for adapted in (own for own in layers.modules() if isinstance(own, peft.tuners.lora.LoraLayer)):
        adapted.cast_input_dtype_enabled = False  # mixed precision would only cast each input back again
