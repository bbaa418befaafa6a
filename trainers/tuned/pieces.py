"""Plans each epoch: which documents it draws, how they are cut, and which pieces share a step."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corefnn.support.batching import by_budget
from corefnn.text import english
from corefnn.trainers.tuned.config import Method
from corefnn.trainers.tuned.examples import Example
from corefnn.trainers.tuned.variation import varied
from corefnn.tuned.passage import Passage
from corefnn.tuned.subwords import Vocabulary

_SHORT_WORDS = (20, 120)


def plan_epoch(
    groups: Sequence[Sequence[Example]], method: Method, vocabulary: Vocabulary, seed: int, epoch: int
) -> list[list[Example]]:
    """The steps. Pieces of like length go together, so that little is padding."""
    chance = random.Random(f"{seed} {epoch}")
    pieces = [
        varied(piece, method.vary, chance)
        for group in groups
        for example in _drawn(group, seed, epoch)
        for piece in _cut(example, method, chance)
    ]
    chance.shuffle(pieces)
    pieces.sort(key=lambda piece: vocabulary.rough_length(piece.passage))
    steps = list(
        by_budget(pieces, lambda piece: min(len(piece.passage) * 3 // 2, method.batch_words), method.batch_words)
    )
    chance.shuffle(steps)
    return steps


def _drawn(group: Sequence[Example], seed: int, epoch: int) -> list[Example]:
    """The next share of a shuffled corpus, so that no document comes twice before all have come once."""
    order = random.Random(seed).sample(list(group), len(group))
    count = max(round(group[0].share * len(group)), 1) if group else 0
    return [order[(epoch * count + index) % len(order)] for index in range(count)]


def _cut(example: Example, method: Method, chance: random.Random) -> Iterator[Example]:
    passage = example.passage
    if example.taught:  # the same pieces each time, so that the teacher reads each once
        chance = random.Random(" ".join(passage.words[:50]))
    for start, end in _stretches(passage, 0, len(passage), method.piece_words, chance):
        is_long = end - start > 2 * _SHORT_WORDS[1]
        size = chance.randint(*_SHORT_WORDS) if is_long and chance.random() < method.vary.short else end - start
        yield from (example.part(*span) for span in _stretches(passage, start, end, size, chance))


def _stretches(passage: Passage, start: int, end: int, size: int, chance: random.Random) -> Iterator[tuple[int, int]]:
    """Of about equal length, cut at sentence ends, and at other places each time."""
    count = -((start - end) // size)
    length = (end - start) / count
    starts = passage.sentence_starts or [False, *(word in english.SENTENCE_ENDS for word in passage.words)]
    cuts = {start, end}
    for index in range(1, count):
        wanted = start + int(length * (index + chance.uniform(-0.3, 0.3)))
        cuts.add(next((word for word in range(wanted, min(wanted + size, end)) if starts[word]), wanted))
    return pairwise(sorted(cuts))
