"""Runs the whole network over one passage."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corefnn.document import Span
from corefnn.tuned import linking
from corefnn.tuned.features import describe
from corefnn.tuned.linking import Options
from corefnn.tuned.passage import Passage
from corefnn.tuned.reading import Reading, read
from corefnn.tuned.runtime import Runtime


@dataclass(frozen=True)
class NetworkScores:
    passage: Passage
    reading: Reading
    antecedents: Options  # [M, K]
    is_speech: np.ndarray  # [Q], log odds
    speakers: Options  # [Q, K]


def score(
    runtime: Runtime, passage: Passage, scheme: str, given: Sequence[Span] | None = None, language: str | None = None
) -> NetworkScores:
    design = runtime.design
    least = math.log(design.least_mention / (1 - design.least_mention))
    reading = read(runtime, passage, design.schemes.index(scheme), least, given, language)
    facts = describe(passage, reading.sentences, reading.spans)
    antecedents = linking.antecedents(runtime, reading, facts)
    return NetworkScores(passage, reading, antecedents, *linking.speakers(runtime, passage, reading, facts))
