"""The whole flow from a document to its analysis. An engine gives the first step, and all share the rest."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from corefnn.decoding import Decoder
from corefnn.decoding.calibration import Calibration, direct_links
from corefnn.decoding.rules import obey_declarations
from corefnn.discourse import TaggedText
from corefnn.discourse.profiles import Profile, TypeScores, entity_types
from corefnn.discourse.quotations import Attribution, SpeakerScores, attribute_quotations
from corefnn.discourse.table import mention_table
from corefnn.document import Document, Group, Mention, Quotation, Span
from corefnn.engine import Analysis, Request, ResolvedMention, placed
from corefnn.errors import CorefnnError
from corefnn.explanation import Alternative, Explanation, Vote
from corefnn.scores import LinkScores, MentionTable, Partition
from corefnn.text.english import penn
from corefnn.text.grammar import Kind
from corefnn.text.wording import Tagged, wording


@dataclass(frozen=True, eq=False)
class Scored:
    """All that an engine says of one document. It is plain data, so another process can decode it."""

    document: Document
    """With its tokens and sentences."""
    text: TaggedText
    profiles: Sequence[Profile]
    """One for each mention."""
    links: LinkScores
    calibration: Calibration
    singleton_threshold: float = -np.inf
    """The detection log odds that a mention with no link must beat to be reported."""
    given: Sequence[Mention] | None = None
    """The document's `own_mentions`, if those were scored."""
    types: TypeScores | None = None
    speakers: SpeakerScores | None = None
    """None if the engine reports only entities: no quotations, split antecedents or direct links."""
    language: str | None = None
    """The code of the language that the engine read it as, unless that is English."""

    def offsets(self, start: int, end: int) -> Span:
        """Where a stretch of tokens lies in the text."""
        tokens = self.document.tokens or ()
        return tokens[start][0], tokens[end - 1][1]

    def span_of(self, mention: int) -> Span:
        """Where a mention lies in the text."""
        return self.offsets(*self.profiles[mention].phrase[:2])


class Prediction(NamedTuple):
    """A decoded document, which still counts in tokens and mentions."""

    scored: Scored
    mentions: MentionTable
    partition: Partition
    quotations: Sequence[Attribution]
    confidences: np.ndarray  # [M]; that of an entity's first mention means nothing


def decode(scored: Scored, decoder: Decoder) -> Prediction:
    """From one document's scores to its entities, its quotations' speakers and its links' probabilities."""
    text, profiles, links = scored.text, scored.profiles, scored.links
    mentions = mention_table(text, profiles, links)  # characters, speakers and agreement, as numbers
    partition = decoder(links, mentions)
    partition = obey_declarations(partition, links, mentions)
    partition, quotations = attribute_quotations(text, profiles, mentions, partition, scored.speakers)
    confidences = scored.calibration(links, mentions, partition) if _has_links(partition) else np.zeros(len(links))
    return Prediction(scored, mentions, partition, quotations, confidences)


class Pipeline(ABC):
    """An `Engine` that scores, decodes and assembles. A subclass gives `score`, and its default `decoder`."""

    decoder: Decoder

    @property
    def on_gpu(self) -> bool:
        return False

    @abstractmethod
    def score(self, requests: Sequence[Request]) -> Iterator[Scored]:
        """Find each document's words and mentions, and score the links between those."""

    def predict(self, requests: Sequence[Request]) -> Iterator[Prediction]:
        for request, scored in zip(requests, self.score(requests), strict=True):
            yield decode(scored, request.decoder or self.decoder)

    def resolve(self, requests: Sequence[Request]) -> list[Analysis]:
        predictions = list(self.predict(requests))  # short texts go faster one step at a time
        pairs = zip(requests, predictions, strict=True)
        return [analysis(prediction, singletons=request.singletons) for request, prediction in pairs]

    def explain(self, request: Request, at: int) -> Explanation:
        (prediction,) = self.predict([request])
        scored = prediction.scored
        found = [scored.document.mention(*scored.span_of(index)) for index in range(len(scored.profiles))]
        holding = [(own.end - own.start, index) for index, own in enumerate(found) if own.start <= at < own.end]
        if not holding:
            raise CorefnnError(f"{request.document.place}: the model found no mention at character {at}")
        index = min(holding)[1]
        antecedents = [None if number == index else own for number, own in enumerate(found)]
        explanation = Explanation(found[index], antecedents[prediction.partition.antecedents[index]], ())
        if request.decoder is None and (votes := self.votes(request, index, antecedents)):
            return replace(explanation, votes=votes)
        return replace(
            explanation,
            options=_options(scored.links, index, antecedents),
            reasons=tuple((request.decoder or self.decoder).reasons(scored.links, prediction.mentions, index)),
            forced=bool(prediction.partition.forced[index]),
        )

    def votes(self, request: Request, index: int, antecedents: Sequence[Mention | None]) -> tuple[Vote, ...]:
        """How the engine's own models linked the mention at ``index``, if they decide for themselves."""
        return ()


def analysis(prediction: Prediction, *, singletons: bool) -> Analysis:
    """A prediction in the document's characters. Without ``singletons``, most mentions with no link are left out."""
    scored, partition, confidences = prediction.scored, prediction.partition, prediction.confidences.tolist()
    tokens = scored.document.tokens or ()
    tagged = Tagged(scored.text.words, scored.text.tags, tokens, scored.text.sentences)
    place = {mention: number for number, mention in enumerate(_reported(prediction, singletons))}
    labels = partition.labels.tolist()
    entities = {first: number for number, first in enumerate(dict.fromkeys(labels[mention] for mention in place))}
    types = entity_types(scored.types, scored.profiles, partition) if scored.types else [None] * len(labels)
    direct = direct_links(scored.links, partition) if scored.speakers and _has_links(partition) else {}

    def resolved(index: int) -> ResolvedMention:
        return ResolvedMention(
            _mention(scored, index, None if labels[index] == index else round(confidences[index], 3)),
            entities[labels[index]],
            wording(tagged, scored.profiles[index].phrase),
            types[index],
            tuple((place[other], probability) for other, probability in direct.get(index, ())),
        )

    found = Analysis(tokens, scored.document.sentences or (), tuple(map(resolved, place)), language=scored.language)
    if scored.speakers is None:
        return found
    quotations = (
        Quotation(*scored.offsets(*span))
        if speaker is None
        else Quotation(*scored.offsets(*span), entities[labels[speaker]], None, round(confidence, 3))
        for span, speaker, confidence in prediction.quotations
    )
    groups = (
        Group(*scored.span_of(mention), tuple(map(scored.span_of, members)))
        for mention, members in partition.groups.items()
    )
    return replace(found, quotations=tuple(quotations), groups=tuple(groups))


def _has_links(partition: Partition) -> bool:
    """Most one-line texts have none, and so need no probabilities."""
    return bool((partition.antecedents != np.arange(len(partition.antecedents))).any())


def _reported(prediction: Prediction, singletons: bool) -> list[int]:
    """A mention with no link stays if it speaks or is in a group, or if it is likely and wanted.

    Those that hold a name are always wanted, since an index needs them.
    """
    scored, labels, groups = prediction.scored, prediction.partition.labels, prediction.partition.groups
    kept = np.bincount(labels, minlength=len(labels))[labels] > 1
    kept[[own.speaker for own in prediction.quotations if own.speaker is not None]] = True
    kept[[mention for group, members in groups.items() for mention in (group, *members)]] = True
    tags = scored.text.tags
    named = [own.phrase.kind == Kind.NAME or tags[own.phrase.end - 1] in penn.PROPER_NOUNS for own in scored.profiles]
    wanted = singletons | np.array(named, bool)
    return np.flatnonzero(kept | (wanted & (scored.links.detection > scored.singleton_threshold))).tolist()


def _mention(scored: Scored, index: int, confidence: float | None) -> Mention:
    profile, tokens, sentences = scored.profiles[index], scored.document.tokens or (), scored.text.sentences
    first, stop = profile.phrase[:2]
    if profile.is_zero:  # CoNLL-U's empty node, just before its verb
        place, sentence = tokens[first - 1][1] if first else 0, sentences[first]
        node = f"{sentence + 1}:{first - (scored.document.sentences or ())[sentence]}.1"
        return Mention(place, place, "", first, first, (place, place), confidence, empty_nodes=(node,))
    if scored.given is not None:
        return placed(scored.given[index], (first, stop), confidence)
    start, end = scored.span_of(index)
    return Mention(start, end, scored.document.text[start:end], first, stop, tokens[profile.head], confidence)


def _options(links: LinkScores, index: int, antecedents: Sequence[Mention | None]) -> tuple[Alternative, ...]:
    """The candidates and "new entity", which is a link to itself, the likeliest first."""
    candidates, scores = np.append(index, links.candidates[index]), np.append(0, links.log_odds[index])
    probabilities = np.exp(scores - np.logaddexp.reduce(scores))
    ranked = [place for place in np.argsort(-scores, kind="stable") if np.isfinite(scores[place])]
    return tuple(Alternative(antecedents[candidates[place]], float(probabilities[place])) for place in ranked)
