"""The tools of ``corefnn mcp``."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Annotated, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from corefnn.conversation import Conversation, Turn
from corefnn.errors import CorefnnError
from corefnn.resolver import Resolver
from corefnn.result import Result
from corefnn.server import schemas
from corefnn.server.answers import record_of, rewrite_options
from corefnn.text.rewriting import apply_edits

Format = Annotated[str | None, Field(description=schemas.Options.model_fields["text_format"].description)]
Mode = Annotated[
    Literal["careful", "pronouns", "all"],
    Field(description="careful replaces only sure pronouns; pronouns, every one; all, descriptions and I and you too."),
]


class Found(BaseModel):
    entities: list[schemas.Entity]
    quotations: list[schemas.Quotation] | None = None
    groups: list[schemas.Group] | None = None
    warning: str | None = None


class Rewrite(BaseModel):
    rewritten: str
    edits: list[schemas.Edit]


class Message(BaseModel):
    role: str = Field(description="user, assistant, or a speaker's name.")
    content: str


def create_server(resolver: Resolver) -> MCPServer:
    server = MCPServer(
        "corefnn",
        version=version("corefnn"),
        instructions="Finds the phrases of a text that refer to the same thing. Offsets count Unicode code points.",
        log_level=None,
    )
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    lock = threading.Lock()  # The SDK runs each call in a thread of its own.

    @contextmanager
    def one_at_a_time() -> Iterator[None]:
        try:
            with lock:
                yield
        except CorefnnError as error:
            raise ToolError(str(error)) from None

    @tool
    def resolve(text: str, text_format: Format = None, singletons: bool = False) -> Found:
        """List a text's entities, each with its mentions, and its quotations with their speakers.

        With singletons, entities that are mentioned only once are listed too.
        """
        with one_at_a_time():
            (result,) = resolver.pipe_quietly([text], format=text_format, singletons=singletons)
        warning = None if result.is_english else "the text doesn't look like English"
        return Found(**record_of(result, schemas.Options()), warning=warning)

    @tool
    def rewrite(text: str, text_format: Format = None, mode: Mode = "careful") -> Rewrite:
        """Replace an English text's pronouns by the names of what they refer to."""
        with one_at_a_time():
            (result,) = resolver.pipe_quietly([text], format=text_format)
            if not result.is_english:
                raise ToolError("the text doesn't look like English, and only English can be rewritten")
            return _rewrite(result, mode)

    @tool
    def rewrite_last_turn(messages: Annotated[list[Message], Field(min_length=1)], mode: Mode = "careful") -> Rewrite:
        """Make a chat's last message stand alone, as for a search: its pronouns get names from the earlier ones."""
        *history, last = ((message.role, message.content) for message in messages)
        with one_at_a_time():
            conversation = Conversation(resolver)
            conversation.extend(history)
            return _rewrite(conversation.add(*last), mode)

    return server


def _rewrite(resolved: Result | Turn, mode: str) -> Rewrite:
    edits = resolved.edits(**rewrite_options(mode))
    records = [schemas.Edit.model_validate(edit.to_record()) for edit in edits]
    return Rewrite(rewritten=apply_edits(resolved.text, edits), edits=records)
