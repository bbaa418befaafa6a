"""From a system's links back to the user's characters."""

from collections.abc import Sequence
from dataclasses import replace

from corefnn.document import Document, Entity, Mention
from corefnn.parsed.detectors.selection import Found
from corefnn.parsed.syntax.parse import Parse
from corefnn.parsed.syntax.wording import wording
from corefnn.parsed.system import Prediction
from corefnn.result import Result
from corefnn.scorers.attributes import Mentions
from corefnn.text.rewriting import best_mention, name_of


def tokenized(document: Document, parse: Parse) -> Document:
    """The document with the parser's tokens and sentences, where it had none of its own."""
    if document.tokens is not None and document.sentences is not None:
        return document
    starts = tuple(
        token for token, number in enumerate(parse.sentences) if not token or number != parse.sentences[token - 1]
    )
    return replace(document, tokens=tuple(parse.offsets), sentences=starts)


def own_mentions(document: Document) -> tuple[list[Mention], Found]:
    """A tokenized document's own mentions in the models' order, and their tokens.

    One with no token, such as a CoNLL-U empty node, stands in as the next one.
    """
    last = len(document.tokens or ()) - 1
    spans = {}
    for mention in document.mentions or () if last >= 0 else ():
        start, end = document.token_span(mention.start, mention.end)
        spans[mention] = (min(start, last), max(end, min(start, last) + 1))
    mentions = sorted(spans, key=lambda mention: (spans[mention][0], -spans[mention][1]))
    return mentions, Found.given([spans[mention] for mention in mentions])


def assemble(
    document: Document,
    parse: Parse,
    prediction: Prediction,
    *,
    singletons: bool,
    given: Sequence[Mention] | None = None,
) -> Result:
    members: dict[int, list[int]] = {}
    for index, antecedent in enumerate(prediction.antecedents):
        members[index] = members[antecedent] if antecedent != index else []
        members[index].append(index)
    groups = [group for first, group in members.items() if group[0] == first and (singletons or len(group) > 1)]

    text, offsets, table = document.text, parse.offsets, prediction.description.table
    entities, wordings = [], {}
    for group in groups:
        mentions = []
        for index in group:
            m: Mentions[int] = Mentions(*table[index].tolist())
            confidence = round(prediction.confidences[index], 3) if index != group[0] else None
            if given is None:
                start, end = offsets[m.start][0], offsets[m.end - 1][1]
                mention = Mention(start, end, text[start:end], m.start, m.end, offsets[m.head], confidence)
            else:
                own = given[index]
                mention = replace(
                    own, token_start=m.start, token_end=m.end if own.end > own.start else m.start, confidence=confidence
                )
            mentions.append(mention)
            wordings[mention] = wording(parse, m)
        best = best_mention(text, mentions, wordings)
        entities.append(Entity(tuple(mentions), name_of(text, best, wordings[best])))
    return Result(replace(document, entities=tuple(entities)), wordings)
