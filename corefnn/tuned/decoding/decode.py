"""The steps of decoding, in order."""

from dataclasses import dataclass

import numpy as np

from corefnn.text.names import Declared
from corefnn.tuned.decoding.cast import find_cast
from corefnn.tuned.decoding.dialogue import Dialogue, Speech
from corefnn.tuned.decoding.entity import Growing, Joiner
from corefnn.tuned.decoding.foreign import ForeignProfiler
from corefnn.tuned.decoding.joining import Choice, Joining
from corefnn.tuned.decoding.participants import find_participants
from corefnn.tuned.decoding.profiles import Profile, Profiler
from corefnn.tuned.features import quotation_numbers
from corefnn.tuned.scoring import Scored


@dataclass(frozen=True)
class Decoded:
    """The first four have one entry per mention."""

    profiles: list[Profile]
    first: np.ndarray
    """Its entity's first mention."""
    previous: np.ndarray
    """The mention before it in its entity, or itself."""
    choices: list[Choice]
    speeches: list[tuple[Speech, int | None]]
    """With the speaker's first mention."""
    groups: dict[int, list[int]]


def decode(scored: Scored, declared: Declared, link_bias: float, language: str | None = None) -> Decoded:
    """``language`` is the code of one that isn't English."""
    passage, reading = scored.passage, scored.reading
    profiler = (
        ForeignProfiler(passage, reading, declared, language) if language else Profiler(passage, reading, declared)
    )
    profiles = profiler()
    cast = find_cast(profiles, scored.antecedents)

    # Among named speakers, words with no speaker may be anyone's. With none, they are the narrator's.
    narrator = None if any(passage.speakers) else ""
    quoted = quotation_numbers(passage)[reading.spans.head].tolist()
    speakers = [
        None if is_quoted else passage.speakers[start] or narrator
        for start, is_quoted in zip(reading.spans.start.tolist(), quoted, strict=True)
    ]
    participants = find_participants(profiles, speakers, passage.speakers)
    joiners = [
        Joiner(
            mention,
            profile,
            cast.get(profile.name) if profile.name else None,
            speaker,
            bool(is_quoted) and (profile.is_speaker or profile.is_addressee),
            participants[mention],
        )
        for mention, (profile, speaker, is_quoted) in enumerate(zip(profiles, speakers, quoted, strict=True))
    ]
    joining = Joining(scored, profiles, link_bias)
    joining.run(joiners)
    speeches = Dialogue(scored, profiles, joining).run() if passage.quotations else []

    firsts: dict[Growing | None, int] = {}
    lasts: dict[Growing, int] = {}
    first, previous = np.empty((2, len(profiles)), np.int64)
    for mention, entity in enumerate(joining.entity_of):
        first[mention], previous[mention] = firsts.setdefault(entity, mention), lasts.get(entity, mention)
        lasts[entity] = mention
    spoken = [(speech, firsts.get(speech.speaker)) for speech in speeches]
    return Decoded(profiles, first, previous, joining.choices, spoken, joining.groups)
