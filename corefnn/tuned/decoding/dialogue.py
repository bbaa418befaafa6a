"""Gives each quotation to a speaker, its "I" to that speaker, and its "you" to the one spoken to."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corefnn.document import Span
from corefnn.text.quotations import find_nested
from corefnn.tuned.decoding.entity import Growing
from corefnn.tuned.decoding.joining import Choice, Joining
from corefnn.tuned.decoding.profiles import Profile
from corefnn.tuned.decoding.speech_tags import SpeechTags
from corefnn.tuned.decoding.turns import Gap, Line, attribute
from corefnn.tuned.scoring import Scored

_LIKELIEST = 4
_SCENE_WORDS = 120
_OWN_I = 0.25
"""The weight of whatever the network linked a quotation's "I" to, beside its choice of speaker."""
_TAGGED = 300
"""The same for whoever a "she said" names."""
_REPORTED = 0.8
"""A guess at how often the tag of a quotation inside another is read rightly: no corpus marks them."""
_ENDS_SPEECH = frozenset(",.?!;:—…-")


class Speech(NamedTuple):
    span: Span
    speaker: Growing | None
    confidence: float


class Dialogue:
    def __init__(self, scored: Scored, profiles: Sequence[Profile], joining: Joining) -> None:
        self.scored, self.profiles, self.joining = scored, profiles, joining
        self.passage, self.sentences = scored.passage, scored.reading.sentences
        self.tags = SpeechTags(scored.passage, scored.reading, profiles)
        self.paragraphs = np.cumsum(self.passage.breaks)

    def run(self) -> list[Speech]:
        quotations, is_speech = self.passage.quotations, self.scored.is_speech
        spoken = [index for index, span in enumerate(quotations) if self._is_speech(span, is_speech[index])]
        spans = [self.passage.quotations[index] for index in spoken]
        lines = [
            Line(self._gap(before, span), self._speakers(span, index), self._called(span))
            for index, before, span in zip(spoken, [None, *spans], spans, strict=False)
        ]
        speeches = []
        for span, line, (speaker, confidence, addressee) in zip(spans, lines, attribute(lines), strict=True):
            nested = self._nested(span)
            for mention in self._own(span, nested):
                profile, entity = self.profiles[mention], self.joining.entity_of[mention]
                if profile.is_speaker:
                    self._move(mention, speaker, confidence)
                elif profile.is_addressee and (line.called or entity is speaker or self._is_vague(entity)):
                    self._move(mention, addressee, confidence)
            speeches += [Speech(span, speaker, confidence), *(self._reported(inner, span) for inner in nested)]
        return speeches

    def _nested(self, span: Span) -> list[Span]:
        inner = find_nested(self.passage.words, self.passage.spaced, span)
        return [own for own in inner if self._is_speech(own, 0)]

    def _own(self, span: Span, nested: Sequence[Span]) -> list[int]:
        """A quotation's mentions, less those in the speech that it reports."""
        reported = {mention for inner in nested for mention in self._inside(inner)}
        return [mention for mention in self._inside(span) if mention not in reported]

    def _reported(self, span: Span, outer: Span) -> Speech:
        """Speech inside speech has a speaker only if a tag names one: the network scores the outermost alone."""
        tagged = self.tags.speaker(span, outer)
        speaker = None if tagged is None else self.joining.entity_of[tagged]
        for mention in self._inside(span):
            if self.profiles[mention].is_speaker:
                self._move(mention, speaker, _REPORTED)
        return Speech(span, speaker, _REPORTED)

    def _is_speech(self, span: Span, logit: float) -> bool:
        """A title or a scare quote is a bare phrase: it starts no sentence, and ends with no mark of its own."""
        start, end = span
        words = self.passage.words
        is_punctuated = any(word[0] in _ENDS_SPEECH for word in words[max(end - 2, start + 1) : end])
        is_set_off = (
            self.passage.breaks[start]
            or self.sentences[start - 1] != self.sentences[start]
            or words[start - 1] in (",", ":")
        )
        return logit + (2 if is_punctuated and is_set_off else 0 if is_punctuated or is_set_off else -2) > 0

    def _inside(self, span: Span) -> range:
        return range(*np.searchsorted(self.scored.reading.spans.start, span).tolist())

    def _gap(self, before: Span | None, span: Span) -> Gap:
        if (
            before is None
            or span[0] - before[1] > _SCENE_WORDS
            or self.passage.speakers[span[0]] != self.passage.speakers[before[0]]
        ):
            return Gap.SCENE
        last, first = before[1] - 1, span[0]
        was_left_open = (
            self.passage.words[last] not in ("”", '"', "’", "'", "»") and self.passage.words[first] in "“\"‘'«"
        )
        if was_left_open and last + 1 == first:
            return Gap.TAG
        if self.paragraphs[last] != self.paragraphs[first]:
            return Gap.LINE if self.paragraphs[first] - self.paragraphs[last] == 1 else Gap.PAUSE
        return Gap.TAG if self.sentences[first] - self.sentences[last] <= 1 else Gap.NARRATION

    def _speakers(self, span: Span, row: int) -> dict[Growing | None, float]:
        entity_of = self.joining.entity_of
        odds: dict[Growing | None, float] = defaultdict(float, {None: 1.0})
        for mention, score in zip(*(column[row].tolist() for column in self.scored.speakers), strict=True):
            if score > -8 and not self.profiles[mention].is_addressee:
                odds[entity_of[mention]] += math.exp(min(score, 30))
        total = sum(odds.values())
        selves = [
            entity_of[mention] for mention in self._own(span, self._nested(span)) if self.profiles[mention].is_speaker
        ]
        if selves and not self._is_vague(selves[0]):
            odds[selves[0]] += _OWN_I * total
        if (tagged := self.tags.speaker(span)) is not None:
            odds[entity_of[tagged]] += _TAGGED * total
        return {entity: odds[entity] / total for entity in sorted(odds, key=lambda entity: -odds[entity])[:_LIKELIEST]}

    def _called(self, span: Span) -> Growing | None:
        called = [m for m in self._inside(span) if self.profiles[m].relation == "vocative" and self.profiles[m].name]
        return self.joining.entity_of[called[0]] if called else None

    def _is_vague(self, entity: Growing) -> bool:
        """Whether it is no more than a chain of "I" and "you"."""
        return not (any(entity.numbers) or entity.pronouns)

    def _move(self, mention: int, entity: Growing | None, probability: float) -> None:
        if entity is not None and entity is not self.joining.entity_of[mention]:
            self.joining.entity_of[mention] = entity
            self.joining.choices[mention] = Choice(probability, forced=True)
