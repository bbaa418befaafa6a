"""The pairs of numbers in ``clusters`` and ``mentions``: whether they count characters or tokens."""

from collections.abc import Callable, Sequence
from typing import Any

from corefnn.document import Document, Mention
from corefnn.errors import CorefnnError
from corefnn.formats.building import brief
from corefnn.formats.records.shapes import Record, is_pair

PairReader = Callable[[Any, str], Mention]
"""Takes a pair, and the name of its field for messages."""


def pair_reader(document: Document, record: Record, clusters: Sequence[Sequence[Any]], place: str) -> PairReader:
    """Pairs count tokens if the record has words. With a text too, it may be fastcoref's, and count characters."""
    pairs = [*(pair for cluster in clusters for pair in cluster), *(record.get("mentions") or ())]
    in_characters = document.tokens is None
    if document.tokens and record.get("text") is not None and _fall_on_words(document, pairs):
        in_characters = any(last >= len(document.tokens) for _, last in pairs)
        # We add a text to the records that we write, and their pairs go on counting tokens.
        has_our_text = not clusters and document.text.split() == document.words
        if not (in_characters or has_our_text or record.get("entities") is not None):
            as_characters, as_tokens = (read(document, pairs[0], "", place).text for read in (_characters, _tokens))
            raise CorefnnError(
                f"{place}: {brief(pairs[0])} could count characters ({brief(as_characters)}) or tokens "
                f"({brief(as_tokens)}); pass --text-field text for characters, or remove 'text' for tokens"
            )
    read = _characters if in_characters else _tokens
    return lambda pair, name: read(document, pair, name, place)


def _fall_on_words(document: Document, pairs: Sequence[Any]) -> bool:
    if not (pairs and all(map(is_pair, pairs))):
        return False
    starts, ends = map(set, zip(*document.tokens or (), strict=True))
    return all(start < end and start in starts and end in ends for start, end in pairs)


def _characters(document: Document, pair: Any, name: str, place: str) -> Mention:
    start, end = _integers(pair, name, place)
    if not 0 <= start < end <= len(document.text):
        size = len(document.text)
        raise CorefnnError(f"{place}: {brief(pair)} in {name!r} is not a [start, end) of the {size} characters")
    return document.mention(start, end)


def _tokens(document: Document, pair: Any, name: str, place: str) -> Mention:
    (first, last), tokens = _integers(pair, name, place), document.tokens or ()
    if not 0 <= first <= last < len(tokens):
        raise CorefnnError(f"{place}: {brief(pair)} in {name!r} is not a [first, last] of the {len(tokens)} tokens")
    return document.mention(tokens[first][0], tokens[last][1])


def _integers(pair: Any, name: str, place: str) -> Sequence[int]:
    if not is_pair(pair):
        raise CorefnnError(f"{place}: a span in {name!r} must be two integers, not {brief(pair)}")
    return pair
