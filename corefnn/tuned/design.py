"""The shape of a tuned network, as configs and checkpoints state it."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveInt, model_validator

Count = Annotated[int, Field(ge=0)]
Share = Annotated[float, Field(ge=0, lt=1)]


class EncoderDesign(BaseModel):
    model_config = ConfigDict(extra="forbid")

    pretrained: str = "FacebookAI/roberta-base"
    """A BERT-like model on the Hugging Face Hub, or its folder."""
    revision: str | None = None
    layers: PositiveInt | None = None
    """How many of its layers to keep; None is all."""
    frozen_layers: Count = 0
    """How many of the lowest ones stay as they are, which spares their backward pass."""
    tuning: Literal["lora", "full"] = "lora"
    """With ``full``, the checkpoint holds the whole encoder, and so fetches nothing."""
    rounded: bool = False
    """Whether the checkpoint holds the encoder too, in about four bits a weight, beside the adapters of ``lora``."""
    embedding_bits: Annotated[int, Field(ge=3, le=8)] = 8
    """With ``full``, what the subwords' vectors are rounded to before training. An export with fewer zips smaller."""
    lora_rank: PositiveInt = 16
    window: Annotated[int, Field(ge=16)] = 384
    overlap: Count = 32
    dropout: Share = 0.1

    @model_validator(mode="after")
    def _check_rounded(self) -> Self:
        if self.rounded and self.tuning == "full":
            raise ValueError("a rounded encoder is tuned through adapters: set tuning to lora, or rounded to false")
        if self.embedding_bits < 8 and self.tuning != "full":
            raise ValueError("embedding_bits is for an encoder that is tuned in full: leave it out")
        return self

    @property
    def is_fetched(self) -> bool:
        """Whether a checkpoint holds only adapters for it."""
        return self.tuning == "lora" and not self.rounded


def _named(spec: Any) -> Any:
    """Settings with no name are this engine's default scorer's, not the registry's."""
    if isinstance(spec, str):
        return {"name": spec}
    return {"name": "product"} | spec if isinstance(spec, dict) else spec


class Design(BaseModel):
    model_config = ConfigDict(extra="forbid", validate_default=True)

    encoder: EncoderDesign = EncoderDesign()
    schemes: Annotated[list[str], Field(min_length=1)] = ["ontonotes"]
    """The annotation rules that it can follow; the first is the default."""
    multilingual: bool = False
    """Whether it reads any language that its encoder knows, rather than English alone."""
    foreign_scheme: str | None = None
    """The default outside English, if that is not the first."""
    zeros: list[str] = []
    """The schemes in which a verb's dropped subject is a mention."""
    width: PositiveInt = 384
    """Of a word's vector, and of a mention's."""
    widest_mention: PositiveInt = 40
    options: PositiveInt = 24
    """How many antecedents of each mention the scorer sees."""
    scorer: Annotated[dict[str, Any], BeforeValidator(_named)] = {"name": "product"}
    dropout: Share = 0.2
    least_mention: Annotated[float, Field(gt=0, lt=1)] = 0.25
    """How likely a span must be to be a mention, to be linked. One that stays alone must be likelier than not."""
    link_bias: float = 0.0
    """Log odds to add to every link, against "new entity"."""

    @model_validator(mode="after")
    def _check_foreign_scheme(self) -> Self:
        if self.foreign_scheme not in (None, *self.schemes):
            raise ValueError(f"foreign_scheme {self.foreign_scheme!r} is not among {', '.join(self.schemes)}")
        return self

    def default_scheme(self, language: str | None) -> str:
        """``language`` is None for English."""
        return self.foreign_scheme if language and self.foreign_scheme else self.schemes[0]
