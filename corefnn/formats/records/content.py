"""A record's text, from its ``text``, ``sentences``, ``tokens``, ``turns`` or ``messages``."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from corefnn.document import Document, Span, Turn
from corefnn.errors import CorefnnError
from corefnn.formats.building import brief, from_words, listing, speaker_name, speakers_by_word, turns_of
from corefnn.formats.records.fields import WORDS, Record, as_list, is_list

_TOOLS = ("tool", "function", "ipython", "observation")
_ASSISTANTS = ("assistant", "model")
_SPEAKING_TO_ASSISTANT = ("system", "developer", "user")


def content(record: Record, id: str, place: str) -> Document:
    text = record.get("text")
    if not isinstance(text, str | None):
        raise CorefnnError(f"{place}: 'text' must be a string, not {brief(text)}")
    key = next((key for key in WORDS if _holds_content(key, record.get(key), text)), None)
    if key is None:
        if text is None and "text" in record:
            raise CorefnnError(f"{place}: 'text' must be a string, not null")
        if text is None:
            raise CorefnnError(
                f"{place}: expected 'text', 'sentences', 'tokens' or 'turns', but the fields are {listing(record)}; "
                "name the text's field with --text-field"
            )
        return Document(id, text)
    items = as_list(record[key], f"{key!r}", place)
    if key == "messages":
        document = _from_messages(items, id, place)
        # Beside a text that is something else, such as a rendered prompt, messages are just another field.
        return document if text in (None, document.text) else Document(id, text or "")
    if key == "turns":
        document = _from_turns(items, id, place)
        if text not in (None, document.text):
            raise CorefnnError(f"{place}: 'text' is not the 'turns' joined by line breaks; give only one of them")
        return document
    is_flat = key == "tokens" and not (items and is_list(items[0]))
    sentences = [items] if is_flat else [as_list(item, "each sentence", place, "words") for item in items]
    document = from_words(id, sentences, record.get("speakers"), place)
    if text is not None:
        tokens = _align(document.words, text, place)
        turns = turns_of(tokens, speakers_by_word(sentences, record.get("speakers"), place))
        document = replace(document, text=text, tokens=tokens, turns=turns)
    return replace(document, sentences=None) if is_flat else document


def _holds_content(key: str, value: Any, text: str | None) -> bool:
    """Whether the field holds the document. Beside a text it may be a count, token ids or whole sentences."""
    if value is None or text is None:
        return value is not None
    if not is_list(value) or not value:
        return is_list(value) and not text
    first = value[0]
    if key == "messages":
        return all(_is_message(item) for item in value)
    if key == "turns":
        return isinstance(first, Mapping) and "text" in first
    if is_list(first):
        return all(isinstance(word, str) for word in first)
    return key == "tokens" and isinstance(first, str)


def _is_message(item: object) -> bool:
    if not isinstance(item, Mapping):
        return False
    return _is_from_tool(item) or ("role" in item and isinstance(item.get("content"), str | list | None))


def _is_from_tool(message: Record) -> bool:
    """A tool's result, or an item that has a type instead of a role, such as a function call or the reasoning."""
    if "role" in message:
        return _role(message) in _TOOLS
    return isinstance(message.get("type"), str) and message["type"] != "message" and not _has_words(message)


def _has_words(message: Record) -> bool:
    return isinstance(message.get("content"), str) or isinstance(message.get("text"), str)


def _role(message: Record) -> str:
    return str(message.get("role")).strip().lower()


def _from_messages(messages: Sequence[Any], id: str, place: str) -> Document:
    """What tools say is in the text, but is no prose. The assistant and whoever prompts it are each other's "you"."""
    for message in messages:
        if not _is_message(message):
            raise CorefnnError(f"{place}: each message must have a 'role' and a 'content', unlike {brief(message)}")
    texts = list(map(_message_text, messages))
    speakers = [speaker_name(message.get("name") or message.get("role")) for message in messages]

    def only_speaker(roles: Sequence[str]) -> str | None:
        found = {speaker for speaker, message in zip(speakers, messages, strict=True) if _role(message) in roles}
        return None if len(found) > 1 else found.pop() if found else roles[0]

    assistant, user = only_speaker(_ASSISTANTS), only_speaker(("user",))
    addressees = dict.fromkeys(_SPEAKING_TO_ASSISTANT, assistant) | dict.fromkeys(_ASSISTANTS, user)
    if user is None:  # Several users may be speaking to each other.
        del addressees["user"]
    turns, prose, start = [], [], 0
    for message, text, speaker in zip(messages, texts, speakers, strict=True):
        if text and not _is_from_tool(message):
            prose.append((start, start + len(text)))
            turns += [Turn(*prose[-1], speaker, addressees.get(_role(message)))] if speaker else []
        start += len(text) + 1
    is_all_prose = len(prose) == sum(map(bool, texts))
    return Document(id, "\n".join(texts), turns=tuple(turns), prose=None if is_all_prose else tuple(prose))


def _message_text(message: Record) -> str:
    """The content is a string, a list of parts of which some are text, or null for a tool call."""
    said: Any = message.get("content")
    if not is_list(said):
        return said if isinstance(said, str) else ""
    parts = (part.get("text") if isinstance(part, Mapping) else part for part in said)
    return "\n".join(part for part in parts if isinstance(part, str))


def _from_turns(items: Sequence[Any], id: str, place: str) -> Document:
    turns, start = [], 0
    for item in items:
        if not (isinstance(item, Mapping) and isinstance(item.get("text"), str)):
            raise CorefnnError(f"{place}: each turn must have a 'speaker' and a 'text', unlike {brief(item)}")
        end = start + len(item["text"])
        if end > start and (speaker := speaker_name(item.get("speaker"))):
            turns.append(Turn(start, end, speaker))
        start = end + 1
    return Document(id, "\n".join(item["text"] for item in items), turns=tuple(turns))


def _align(words: list[str], text: str, place: str) -> tuple[Span, ...]:
    tokens, start = [], 0
    for word in words:
        while not text.startswith(word, start):
            if not text[start : start + 1].isspace():
                raise CorefnnError(
                    f"{place}: the token {brief(word)} is not at character {start} of 'text'; "
                    "give only the words, or pass --text-field text to read only the text"
                )
            start += 1
        tokens.append((start, start + len(word)))
        start += len(word)
    if text[start:].strip():
        raise CorefnnError(f"{place}: the tokens stop at character {start}, before the end of 'text'")
    return tuple(tokens)
