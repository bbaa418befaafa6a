"""Finds the "she said" of a quotation, which settles its speaker better than the network's few examples can."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from corefnn.document import Span
from corefnn.text import english
from corefnn.tuned.decoding.profiles import Profile
from corefnn.tuned.features import quotation_numbers
from corefnn.tuned.labels import TAGS
from corefnn.tuned.passage import Passage
from corefnn.tuned.reading import Reading

_REACH = 3
"""How many words may come between a closing mark and the speaker: "said", "then asked"."""


class SpeechTags:
    def __init__(self, passage: Passage, reading: Reading, profiles: Sequence[Profile]) -> None:
        self.passage, self.reading, self.profiles = passage, reading, profiles
        self.starts, self.quoted = reading.spans.start.tolist(), quotation_numbers(passage) > 0

    def speaker(self, quotation: Span, outer: Span | None = None) -> int | None:
        """The mention that a tag after the quotation names, or else one before it. A nested one's is in ``outer``."""
        after = self._after(quotation[1], outer)
        return self._before(quotation[0], outer) if after is None else after

    def _after(self, end: int, outer: Span | None) -> int | None:
        words, mention = self.passage.words, bisect_left(self.starts, end)
        if mention == len(self.starts) or not self._may_speak(mention, outer):
            return None
        phrase = self.profiles[mention].phrase
        if phrase.start > end + _REACH or any(self.passage.breaks[end : phrase.start + 1]):
            return None
        if phrase.start > end:  # said Jane
            is_inverted = TAGS[self.reading.tags[phrase.start - 1]].startswith("VB")
            return mention if is_inverted and words[end].islower() else None
        runs_on = words[end].islower() or "," in words[end - 2 : end]
        following = words[phrase.head + 1 : phrase.end + _REACH]
        says = words[end - 2] != "." and not english.SPEECH_VERBS.isdisjoint(following)
        return mention if runs_on or says else None

    def _before(self, start: int, outer: Span | None) -> int | None:
        """The one subject of the sentence that leads up to it."""
        if start == 0 or self.passage.words[start - 1] not in (",", ":") or self.passage.breaks[start]:
            return None
        first = int(np.searchsorted(self.reading.sentences, self.reading.sentences[start - 1]))
        resumes = self.quoted[first] or self.passage.words[first].islower()
        if not outer and resumes and self.quoted[max(first - 1, 0) : start].any():
            return None  # it resumes a quotation, whose tag came after that
        mentions = range(bisect_left(self.starts, first), bisect_left(self.starts, start))
        subjects = [m for m in mentions if self.profiles[m].relation == "nsubj" and self._may_speak(m, outer)]
        return subjects[0] if len(subjects) == 1 else None

    def _may_speak(self, mention: int, outer: Span | None) -> bool:
        profile = self.profiles[mention]
        is_person = profile.type == "person" or profile.pronouns in ("he", "she", "they") or profile.is_speaker
        start = self.starts[mention]
        return is_person and (outer[0] <= start < outer[1] if outer else not self.quoted[start])
