"""Which response belongs to which key, and where its mentions lie in the key's text."""

import warnings
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from corefnn.document import Document, HasDocument, Mention, Span, Turn, document_of
from corefnn.errors import CorefnnError, CorefnnWarning

Move = Callable[[int, int], Span]

MASKS = {"_", "-", "[WORD]"}
"""What stands for a word in a file that withholds its text."""
# U+3000 is Unicode's last space. A byte-order mark that was left in a text counts as one too.
SPACES = np.array([code for code in range(0x3001) if chr(code).isspace()] + [0xFEFF], dtype=np.uint32)

Scorable = Document | HasDocument
"""A document, or a resolver's result."""


def pair_documents(keys: Iterable[Scorable], responses: Iterable[Scorable]) -> list[tuple[Document, Document]]:
    """Each key with its response: by id, or by order where the two sides name their documents differently.

    No responses at all stand for a system that found nothing.

    Args:
        keys: Annotated documents.
        responses: Documents or results of the same texts.
    """
    key_of, response_of = _by_id(map(document_of, keys), "key"), _by_id(map(document_of, responses), "response")
    if not key_of:
        raise CorefnnError("the key has no documents")
    if not response_of:
        return [(key, replace(key, mentions=None, entities=())) for key in key_of.values()]
    if key_of.keys() == response_of.keys():
        return [(key, response_of[key.id]) for key in key_of.values()]
    if len(key_of) == len(response_of):
        pairs = list(zip(key_of.values(), response_of.values(), strict=True))
        if key_of.keys().isdisjoint(response_of) or all(_same_text(*pair) for pair in pairs):
            return pairs
    sizes = f"documents in the key: {len(key_of)}, in the response: {len(response_of)}"
    if missing := next((key for key in key_of.values() if key.id not in response_of), None):
        raise CorefnnError(f"{missing.place} is not in the response ({sizes})")
    extra = next(response for response in response_of.values() if response.id not in key_of)
    raise CorefnnError(f"{extra.place} is not in the key ({sizes})")


def align(key: Scorable, response: Scorable) -> Document:
    """The response with the key's text and tokens, and its entities moved onto them.

    The texts may differ in white space. Failing that, documents of equally many tokens, most of them the
    same, are aligned token by token with a warning: the official scorers go by position alone.

    Args:
        key: An annotated document.
        response: A document or a `Result` of the same text.
    """
    key, response = document_of(key), document_of(response)
    if "zeros" in getattr(key.source, "record", ()):  # it lists its dropped subjects apart from its entities
        response = _without_zeros(response)
    if response.text == key.text and response.tokens == key.tokens:
        return response
    is_blank = not response.entities and not response.text.strip()
    move = (lambda start, end: (0, 0)) if is_blank else _mover(key, response)

    def moved(mention: Mention) -> Mention:
        head = mention.head and move(*mention.head)
        new = key.mention(*move(mention.start, mention.end), head=head, confidence=mention.confidence)
        if mention.gaps or mention.empty_nodes:
            gaps = tuple(move(*gap) for gap in mention.gaps)
            return replace(new, gaps=gaps, empty_nodes=mention.empty_nodes)
        return new

    return replace(
        response,
        text=key.text,
        tokens=key.tokens,
        sentences=key.sentences,
        turns=tuple(Turn(*move(turn.start, turn.end), turn.speaker) for turn in response.turns),
        mentions=response.mentions and tuple(map(moved, response.mentions)),
        entities=response.entities
        and tuple(replace(each, mentions=tuple(map(moved, each.mentions))) for each in response.entities),
        source=None,
    )


class Unspaced:
    """The characters of a text that aren't white space. Offsets among them hold under any spacing or tokenization."""

    def __init__(self, text: str) -> None:
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")
        offsets = np.flatnonzero(~np.isin(codes, SPACES))
        self.codes = codes[offsets]
        self._offsets = offsets.data  # a view that yields plain integers
        self._text_length = len(text)

    def from_text(self, start: int, end: int) -> Span:
        return bisect_left(self._offsets, start), bisect_left(self._offsets, end)

    def to_text(self, start: int, end: int) -> Span:
        first = self._offsets[start] if start < len(self._offsets) else self._text_length
        return first, (self._offsets[end - 1] + 1 if start < end else first)

    def first_difference(self, other: "Unspaced") -> int | None:
        shortest = min(len(self.codes), len(other.codes))
        differs = self.codes[:shortest] != other.codes[:shortest]
        if differs.any():
            return int(differs.argmax())
        return None if len(self.codes) == len(other.codes) else shortest


def _without_zeros(document: Document) -> Document:
    overt = (
        replace(entity, mentions=tuple(mention for mention in entity.mentions if mention.start < mention.end))
        for entity in document.entities or ()
    )
    return replace(document, entities=document.entities and tuple(entity for entity in overt if entity.mentions))


def _by_id(documents: Iterable[Document], side: str) -> dict[str, Document]:
    found: dict[str, Document] = {}
    for document in documents:
        if document.id in found:
            first = f", first at {found[document.id].origin}" if found[document.id].origin else ""
            raise CorefnnError(f"{document.place} is in the {side} twice{first}: give each its own id")
        found[document.id] = document
    return found


def _same_text(key: Document, response: Document) -> bool:
    return Unspaced(key.text).first_difference(Unspaced(response.text)) is None


def _mover(key: Document, response: Document) -> Move:
    key_unspaced, response_unspaced = Unspaced(key.text), Unspaced(response.text)
    at = key_unspaced.first_difference(response_unspaced)
    if at is None:
        return lambda start, end: key_unspaced.to_text(*response_unspaced.from_text(start, end))

    here, there = response_unspaced.to_text(at, at)[0], key_unspaced.to_text(at, at)[0]
    difference = (
        f"{response.place} differs from its key ({key.place}) at character {here}: "
        f"{_excerpt(response.text, here)} for {_excerpt(key.text, there)}"
    )
    tokens = key.tokens
    if not tokens or not _mostly_same(key.words, response.words):
        raise CorefnnError(f"{difference}; both must annotate the same text")
    warnings.warn(f"{difference}; aligning them by token number", CorefnnWarning, stacklevel=3)

    def by_token(start: int, end: int) -> Span:
        first, last = response.token_span(start, end)
        begins = tokens[first][0] if first < len(tokens) else len(key.text)
        return begins, (tokens[last - 1][1] if first < last else begins)

    return by_token


def _mostly_same(key_words: list[str], response_words: list[str]) -> bool:
    if len(key_words) != len(response_words):
        return False
    pairs = zip(key_words, response_words, strict=True)
    return 2 * sum(a == b or a in MASKS or b in MASKS for a, b in pairs) > len(key_words)


def _excerpt(text: str, at: int) -> str:
    return repr(text[max(at - 10, 0) : at + 20]) if at < len(text) else "the end of the text"
