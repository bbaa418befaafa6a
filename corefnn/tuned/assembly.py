"""Turns decoded mentions, which count in words, into an `Analysis` in the user's characters."""

from collections.abc import Sequence

import numpy as np

from corefnn.document import Document, Group, Mention, Quotation, Span
from corefnn.engine import Analysis, Linked, placed
from corefnn.text.wording import Tagged, wording
from corefnn.tuned.confidence import shortcuts
from corefnn.tuned.decoding.decode import Decoded
from corefnn.tuned.labels import TAGS, TYPES
from corefnn.tuned.scoring import Scored


def analysis(
    document: Document,
    scored: Scored,
    decoded: Decoded,
    confidences: Sequence[float],
    *,
    singletons: bool,
    given: Sequence[Mention] | None = None,
) -> Analysis:
    """The document has tokens. ``given`` are its `own_mentions`, if those were linked."""
    tokens, reading = document.tokens or (), scored.reading
    tags = [TAGS[tag] for tag in reading.tags.tolist()]
    tagged = Tagged(scored.passage.words, tags, tokens, reading.sentences.tolist())
    kept = _kept(scored, decoded, singletons)
    place = {mention: number for number, mention in enumerate(kept)}
    previous, heads, types = decoded.previous.tolist(), reading.spans.head.tolist(), _types(scored, decoded)
    links = shortcuts(scored, decoded)

    def characters(start: int, end: int) -> Span:
        return tokens[start][0], tokens[end - 1][1]

    def linked(index: int) -> Linked:
        phrase, is_first = decoded.profiles[index].phrase, previous[index] == index
        confidence = None if is_first else round(confidences[index], 3)
        if reading.is_zero(phrase.start, phrase.end):
            mention = _zero(tokens, reading.sentences, phrase.start, confidence)
        elif given is None:
            start, end = characters(phrase.start, phrase.end)
            mention = Mention(
                start, end, document.text[start:end], phrase.start, phrase.end, tokens[heads[index]], confidence
            )
        else:
            mention = placed(given[index], (phrase.start, phrase.end), confidence)
        antecedent = None if is_first else place[previous[index]]
        direct = tuple((place[other], probability) for other, probability in links[index])
        return Linked(mention, antecedent, wording(tagged, phrase), types[index], direct)

    def span_of(mention: int) -> Span:
        return characters(*decoded.profiles[mention].phrase[:2])

    quotations = (
        Quotation(*characters(*speech.span))
        if speaker is None
        else Quotation(*characters(*speech.span), place[speaker], None, round(speech.confidence, 3))
        for speech, speaker in decoded.speeches
    )
    groups = (Group(*span_of(mention), tuple(map(span_of, members))) for mention, members in decoded.groups.items())
    sentences = np.flatnonzero(np.diff(reading.sentences, prepend=-1)).tolist()
    return Analysis(tokens, tuple(sentences), tuple(map(linked, kept)), tuple(quotations), tuple(groups))


def _zero(tokens: Sequence[Span], sentences: np.ndarray, verb: int, confidence: float | None) -> Mention:
    """A dropped subject, as CoNLL-U's empty node just before its verb."""
    place, sentence = tokens[verb - 1][1] if verb else 0, sentences[verb]
    node = f"{sentence + 1}:{verb - np.searchsorted(sentences, sentence)}.1"
    return Mention(place, place, "", verb, verb, (place, place), confidence, empty_nodes=(node,))


def _kept(scored: Scored, decoded: Decoded, singletons: bool) -> list[int]:
    """A mention with no link stays if it speaks or is in a group, or if singletons are wanted and it is likely."""
    kept = np.bincount(decoded.first, minlength=len(decoded.first))[decoded.first] > 1
    kept[[speaker for _, speaker in decoded.speeches if speaker is not None]] = True
    kept[[mention for group, members in decoded.groups.items() for mention in (group, *members)]] = True
    return np.flatnonzero(kept | (singletons & (scored.reading.spans.logit > 0))).tolist()


def _types(scored: Scored, decoded: Decoded) -> list[str]:
    """Each mention's entity's: the likeliest over all its mentions, among which a name counts most."""
    votes = scored.reading.types.copy()
    for mention, profile in enumerate(decoded.profiles):
        if profile.declared or profile.name:
            votes[mention, TYPES.index(profile.type)] += 100 if profile.declared else 1
    totals = np.zeros_like(votes)
    np.add.at(totals, decoded.first, votes)
    return [TYPES[type] for type in totals.argmax(1)[decoded.first].tolist()]
