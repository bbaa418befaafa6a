"""Turns a system's prediction, which counts in tokens, into an `Analysis` in the user's characters."""

from collections.abc import Sequence
from dataclasses import replace

from corefnn.document import Document, Mention
from corefnn.engine import Analysis, Linked, placed
from corefnn.parsed.syntax.parse import Parse
from corefnn.parsed.system import Prediction
from corefnn.scorers.attributes import Mentions
from corefnn.text.grammar import Number
from corefnn.text.wording import Phrase, Tagged, wording


def tokenized(document: Document, parse: Parse) -> Document:
    """The document with the parser's tokens and sentences, where it had none of its own."""
    if document.tokens is not None and document.sentences is not None:
        return document
    starts = tuple(
        token for token, number in enumerate(parse.sentences) if not token or number != parse.sentences[token - 1]
    )
    return replace(document, tokens=tuple(parse.offsets), sentences=starts)


def analysis(
    document: Document,
    parse: Parse,
    prediction: Prediction,
    *,
    singletons: bool,
    given: Sequence[Mention] | None = None,
) -> Analysis:
    """The predicted mentions with their links and wordings.

    The document must be `tokenized`. ``given`` are its `own_mentions`, if those were linked.
    """
    assert document.tokens is not None and document.sentences is not None
    offsets, tagged = parse.offsets, Tagged(parse.words, parse.tags, parse.offsets, parse.sentences)
    kept = range(len(prediction.antecedents)) if singletons else _in_links(prediction.antecedents)
    position = {index: place for place, index in enumerate(kept)}
    mentions = []
    for index in kept:
        m: Mentions[int] = Mentions(*prediction.description.table[index].tolist())
        is_first = prediction.antecedents[index] == index
        antecedent = None if is_first else position[prediction.antecedents[index]]
        confidence = None if is_first else round(prediction.confidences[index], 3)
        if given is None:
            start, end = offsets[m.start][0], offsets[m.end - 1][1]
            mention = Mention(start, end, document.text[start:end], m.start, m.end, offsets[m.head], confidence)
        else:
            mention = placed(given[index], (m.start, m.end), confidence)
        mentions.append(Linked(mention, antecedent, wording(tagged, _phrase(parse, m))))
    return Analysis(document.tokens, document.sentences, tuple(mentions))


def _in_links(antecedents: list[int]) -> list[int]:
    """The mentions at either end of a link."""
    links = [(index, antecedent) for index, antecedent in enumerate(antecedents) if antecedent != index]
    return sorted({end for link in links for end in link})


def _phrase(parse: Parse, m: Mentions[int]) -> Phrase:
    return Phrase(
        m.start,
        m.end,
        m.head,
        m.kind,
        person=m.person,
        plural=m.number == Number.PLURAL,
        possessive=bool(m.possessive),
        reflexive=bool(m.reflexive),
        coordinated=bool(m.coordinated),
        predicative=m.apposed_to != -1 or m.predicate_of != -1,
        demonym=parse.entity_labels[m.start] == "NORP",
    )
