"""Gives each quotation to a speaker, its "I" to that speaker, and its "you" to the one spoken to.

An entity here is its label in the decoder's partition: its first mention.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from corefnn.discourse import TaggedText
from corefnn.discourse.profiles import Profile
from corefnn.discourse.turn_taking import Gap, Line, attribute
from corefnn.document import Span
from corefnn.scores import MentionTable, Partition, links_from_labels
from corefnn.text import english
from corefnn.text.grammar import Gender
from corefnn.text.quotations import find_nested

_LIKELIEST = 4
_SCENE_WORDS = 120
_OWN_I = 0.25
"""The weight of whatever the decoder linked a quotation's "I" to, beside the engine's choice of speaker."""
_TAGGED = 300
"""The same for whoever a "she said" names."""
_TAG_REACH = 3
"""How many words may come between a closing mark and the speaker: "said", "then asked"."""
_REPORTED = 0.8
"""A guess at how often the tag of a quotation inside another is read rightly: no corpus marks them."""
_ENDS_SPEECH = frozenset(",.?!;:—…-")


class SpeakerScores(NamedTuple):
    """An engine's scores for each of the text's ``Q`` quotations, in log odds."""

    is_speech: np.ndarray  # [Q]
    candidates: np.ndarray  # [Q, K], mentions
    log_odds: np.ndarray  # [Q, K], against a speaker who isn't among them


class Attribution(NamedTuple):
    span: Span
    speaker: int | None
    """The first mention of the speaker's entity."""
    confidence: float


def attribute_quotations(
    text: TaggedText,
    profiles: Sequence[Profile],
    mentions: MentionTable,
    partition: Partition,
    scores: SpeakerScores | None,
) -> tuple[Partition, list[Attribution]]:
    """The partition with each quoted "I" and "you" in its place, and the quotations that are speech."""
    if scores is None or not text.quotations:
        return partition, []
    dialogue = _Dialogue(text, profiles, mentions, partition.labels.tolist(), scores)
    attributions, deictics = dialogue.attribute()

    labels, log_odds, forced = partition.labels.tolist(), partition.log_odds.copy(), partition.forced.copy()
    for mention, (entity, confidence) in deictics.items():
        if entity != labels[mention]:
            labels[mention], forced[mention] = entity, True
            log_odds[mention] = math.log(max(confidence, 1e-9) / max(1 - confidence, 1e-9))
    first: dict[int | None, int] = {label: mention for mention, label in reversed(list(enumerate(labels)))}
    return (
        Partition(links_from_labels(labels), log_odds, forced, partition.groups),
        [own._replace(speaker=first.get(own.speaker)) for own in attributions],
    )


class _Dialogue:
    def __init__(
        self,
        text: TaggedText,
        profiles: Sequence[Profile],
        mentions: MentionTable,
        entities: Sequence[int],
        scores: SpeakerScores,
    ) -> None:
        self.text, self.profiles, self.entities, self.scores = text, profiles, entities, scores
        self.starts = [profile.phrase.start for profile in profiles]
        self.paragraphs = list(accumulate(text.breaks))
        self.described = {e for e, info in zip(entities, mentions.rows, strict=True) if not info.is_quoted_deictic}
        """The entities that are more than a chain of quoted "I" and "you"."""

    def attribute(self) -> tuple[list[Attribution], dict[int, tuple[int, float]]]:
        """The speeches, and the entity and probability of the quoted "I" and "you" that they settle."""
        quotations = enumerate(zip(self.text.quotations, self.scores.is_speech.tolist(), strict=True))
        rows = {span: row for row, (span, log_odds) in quotations if self._is_speech(span, log_odds)}
        lines = [
            Line(self._gap(before, span), self._speakers(span, rows[span]), self._called(span))
            for before, span in zip([None, *rows], rows, strict=False)
        ]
        attributions, deictics = [], dict[int, tuple[int, float]]()
        for span, line, (speaker, confidence, addressee) in zip(rows, lines, attribute(lines), strict=True):
            attributions.append(Attribution(span, speaker, confidence))
            parties = self._parties(span, line, speaker, addressee)
            deictics |= {mention: (entity, confidence) for mention, entity in parties.items()}
            # Speech inside speech has a speaker only if a tag names one: the engine scores the outermost alone.
            for inner in self._nested(span):
                tag = self._tag(inner, span)
                reported = None if tag is None else deictics.get(tag, (self.entities[tag],))[0]
                attributions.append(Attribution(inner, reported, _REPORTED))
                if reported is not None:
                    deictics |= {m: (reported, _REPORTED) for m in self._inside(inner) if self.profiles[m].is_speaker}
        return attributions, deictics

    def _parties(self, span: Span, line: Line, speaker: int | None, addressee: int | None) -> dict[int, int]:
        """The entities of those of a quotation's "I" and "you" that may have to move. The two are never one."""
        own = self._own(span)
        selves = {m: self.entities[m] if speaker is None else speaker for m in own if self.profiles[m].is_speaker}
        parties, speaking = dict(selves), {speaker, *selves.values()}
        stranger = -1 - span[0]  # the label of a new entity
        for mention in (m for m in own if self.profiles[m].is_addressee):
            entity = self.entities[mention]
            is_unsettled = line.called is not None or entity in speaking or entity not in self.described
            if is_unsettled and addressee is not None and addressee not in speaking:
                parties[mention] = addressee
            elif entity in speaking:
                parties[mention] = stranger
        return parties

    def _nested(self, span: Span) -> list[Span]:
        return [inner for inner in find_nested(self.text.words, self.text.spaced, span) if self._is_speech(inner, 0)]

    def _inside(self, span: Span) -> range:
        return range(bisect_left(self.starts, span[0]), bisect_left(self.starts, span[1]))

    def _own(self, span: Span) -> list[int]:
        """A quotation's mentions, less those in the speech that it reports."""
        reported = {mention for inner in self._nested(span) for mention in self._inside(inner)}
        return [mention for mention in self._inside(span) if mention not in reported]

    def _is_speech(self, span: Span, log_odds: float) -> bool:
        """A title or a scare quote is a bare phrase: it starts no sentence, and ends with no mark of its own."""
        (start, end), words, sentences = span, self.text.words, self.text.sentences
        is_punctuated = any(word[0] in _ENDS_SPEECH for word in words[max(end - 2, start + 1) : end])
        is_set_off = (
            self.text.breaks[start] or sentences[start - 1] != sentences[start] or words[start - 1] in (",", ":")
        )
        return log_odds + (2 if is_punctuated and is_set_off else 0 if is_punctuated or is_set_off else -2) > 0

    def _gap(self, before: Span | None, span: Span) -> Gap:
        words, speakers = self.text.words, self.text.speakers
        if before is None or span[0] - before[1] > _SCENE_WORDS or speakers[span[0]] != speakers[before[0]]:
            return Gap.SCENE
        last, first = before[1] - 1, span[0]
        was_left_open = words[last] not in ("”", '"', "’", "'", "»") and words[first] in "“\"‘'«"
        if was_left_open and last + 1 == first:
            return Gap.TAG
        if self.paragraphs[last] != self.paragraphs[first]:
            return Gap.LINE if self.paragraphs[first] - self.paragraphs[last] == 1 else Gap.PAUSE
        return Gap.TAG if self.text.sentences[first] - self.text.sentences[last] <= 1 else Gap.NARRATION

    def _speakers(self, span: Span, row: int) -> dict[int | None, float]:
        odds: dict[int | None, float] = defaultdict(float, {None: 1.0})
        for mention, score in zip(
            self.scores.candidates[row].tolist(), self.scores.log_odds[row].tolist(), strict=True
        ):
            if score > -8 and not self.profiles[mention].is_addressee:
                odds[self.entities[mention]] += math.exp(min(score, 30))
        total = sum(odds.values())
        selves = [self.entities[mention] for mention in self._own(span) if self.profiles[mention].is_speaker]
        if selves and selves[0] in self.described:
            odds[selves[0]] += _OWN_I * total
        if (tag := self._tag(span)) is not None:
            odds[self.entities[tag]] += _TAGGED * total
        return {entity: odds[entity] / total for entity in sorted(odds, key=lambda entity: -odds[entity])[:_LIKELIEST]}

    def _called(self, span: Span) -> int | None:
        called = [m for m in self._inside(span) if self.profiles[m].relation == "vocative" and self.profiles[m].name]
        return self.entities[called[0]] if called else None

    def _tag(self, span: Span, outer: Span | None = None) -> int | None:
        """The subject of a "she said" after the quotation, or else before it. A nested one's lies in ``outer``."""
        after = self._tag_after(span[1], outer)
        return self._tag_before(span[0], outer) if after is None else after

    def _tag_after(self, end: int, outer: Span | None) -> int | None:
        words, mention = self.text.words, bisect_left(self.starts, end)
        if mention == len(self.starts) or not self._may_speak(mention, outer):
            return None
        phrase = self.profiles[mention].phrase
        if phrase.start > end + _TAG_REACH or any(self.text.breaks[end : phrase.start + 1]):
            return None
        if phrase.start > end:  # said Jane
            is_inverted = self.text.tags[phrase.start - 1].startswith("VB")
            return mention if is_inverted and words[end].islower() else None
        runs_on = words[end].islower() or "," in words[end - 2 : end]
        following = words[phrase.head + 1 : phrase.end + _TAG_REACH]
        says = words[end - 2] != "." and not english.SPEECH_VERBS.isdisjoint(following)
        return mention if runs_on or says else None

    def _tag_before(self, start: int, outer: Span | None) -> int | None:
        """The one subject of the sentence that leads up to it."""
        text = self.text
        if start == 0 or text.words[start - 1] not in (",", ":") or text.breaks[start]:
            return None
        first = bisect_left(text.sentences, text.sentences[start - 1])
        resumes = text.quoted[first] or text.words[first].islower()
        if not outer and resumes and any(text.quoted[max(first - 1, 0) : start]):
            return None  # it resumes a quotation, whose tag came after that
        leading = self._inside((first, start))
        subjects = [m for m in leading if self.profiles[m].relation == "nsubj" and self._may_speak(m, outer)]
        return subjects[0] if len(subjects) == 1 else None

    def _may_speak(self, mention: int, outer: Span | None) -> bool:
        profile, start = self.profiles[mention], self.starts[mention]
        is_personal = profile.gender in (Gender.MALE, Gender.FEMALE) or profile.is_epicene or profile.is_speaker
        is_placed = outer[0] <= start < outer[1] if outer else not self.text.quoted[start]
        return (profile.type == "person" or is_personal) and is_placed
