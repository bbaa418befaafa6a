"""What the server takes and gives. Records are checked by the command's own reader, and these types describe them."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from corefnn.formats.text import TEXT_FORMATS

Span = tuple[int, int]


class Options(BaseModel):
    """Those of ``corefnn resolve``, and ``offsets``."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    rewrite: Literal["careful", "pronouns", "all"] | None = Field(
        default=None, description="Adds `rewritten` and `edits`."
    )
    offsets: Literal["code-points", "utf-16"] = Field(
        default="code-points", description="`utf-16` counts as JavaScript does."
    )
    min_confidence: float = Field(default=0, ge=0, le=1, description="The least confidence that an edit may have.")
    singletons: Literal["keep", "drop"] | None = Field(default=None, description="Entities of one mention.")
    mentions: Literal["predicted", "given"] = Field(default="predicted", description="`given` links the records' own.")
    text_format: str | None = Field(
        default=None, description=f"What each text is written in: {', '.join(TEXT_FORMATS)}."
    )
    text_field: str | None = Field(default=None, description="The field with the text.")
    id_field: str | None = Field(default=None, description="The field with the id.")

    @field_validator("rewrite", "offsets", "singletons", "mentions", "text_format", mode="before")
    @classmethod
    def _in_lower_case(cls, value: Any) -> Any:
        return value.lower() if isinstance(value, str) else value


class Turn(BaseModel):
    speaker: str | int | None = None
    text: str


class Message(BaseModel):
    model_config = ConfigDict(extra="allow")

    role: str | None = None
    content: str | list[Any] | None = None


class Record(BaseModel):
    """One document, as one of `text`, `turns`, `messages`, `sentences` or `tokens`. Other fields are passed through."""

    model_config = ConfigDict(extra="allow", json_schema_extra={"examples": [{"text": "Ingrid left. She waved."}]})

    id: str | int | None = None
    text: str | None = None
    turns: list[Turn] | None = None
    messages: list[Message] | None = None
    sentences: list[list[str]] | None = None
    tokens: list[str] | None = None
    mentions: list[Span] | None = Field(None, description="For `mentions=given`.")


class Mention(BaseModel):
    text: str
    start: int
    end: int
    token_start: int | None
    token_end: int | None
    confidence: float | None = Field(description="The probability that its link is right; null for the first.")
    head: Span | None = None
    speaker: str | None = None


class Entity(BaseModel):
    name: str
    type: str | None = None
    aliases: list[str] = []
    pronouns: str | None = None
    mentions: list[Mention]


class Quotation(BaseModel):
    start: int
    end: int
    speaker: int | None = Field(description="An index into `entities`.")
    speaker_name: str | None
    confidence: float | None


class Group(BaseModel):
    """A mention that sums up several others."""

    start: int
    end: int
    members: list[Span]


class Edit(BaseModel):
    start: int
    end: int
    replacement: str
    confidence: float | None
    entity: int | None = Field(description="An index into `entities`.")


class Resolved(Record):
    """The record with what was found. If it had a field of one of these names, they are all under `coref` instead."""

    model_config = ConfigDict(json_schema_extra={})

    entities: list[Entity]
    quotations: list[Quotation] | None = None
    groups: list[Group] | None = None
    rewritten: str | None = None
    edits: list[Edit] | None = None


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class Problem(BaseModel):
    detail: str = Field(description="The cause, in one line.")
