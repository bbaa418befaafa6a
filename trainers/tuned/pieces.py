"""Plans each epoch: which documents it draws, how they are cut and varied, and which pieces share a step."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

from corefnn.support.batching import by_budget
from corefnn.text import english
from corefnn.text.grammar import SemanticClass
from corefnn.trainers.tuned.config import Method, Variation
from corefnn.trainers.tuned.examples import Example
from corefnn.tuned.passage import Passage

_SHORT_WORDS = (20, 120)


def plan_epoch(groups: Sequence[Sequence[Example]], method: Method, seed: int, epoch: int) -> list[list[Example]]:
    """The steps. Pieces of like length go together, so that little is padding."""
    chance = random.Random(f"{seed} {epoch}")
    pieces = [
        _varied(piece, method.vary, chance)
        for group in groups
        for example in _drawn(group, seed, epoch)
        for piece in _cut(example, method, chance)
    ]
    chance.shuffle(pieces)
    pieces.sort(key=lambda piece: len(piece.passage))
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


def _varied(piece: Example, vary: Variation, chance: random.Random) -> Example:
    passage = piece.passage
    if chance.random() < vary.no_speakers:
        passage = replace(passage, speakers=[""] * len(passage))
    if chance.random() < vary.no_paragraphs:
        changes = [True, *(a != b for a, b in pairwise(passage.speakers))]
        passage = replace(passage, breaks=changes)
    if chance.random() < vary.other_names and not any(passage.speakers):
        passage = replace(passage, words=_with_other_names(passage.words, chance))
    if chance.random() < vary.lower_case:
        passage = replace(passage, words=[word.lower() for word in passage.words])
    return replace(piece, passage=passage, original=piece.passage)


def _with_other_names(words: list[str], chance: random.Random) -> list[str]:
    """Each first name becomes another of its gender, so that the model learns the text rather than its people."""
    others: dict[str, str] = {}
    inside_names = {word for before, word in pairwise(words) if before.istitle() and before.isalpha()}  # New York
    for word in dict.fromkeys(words):
        for names, known in _first_names():
            if word in known and word not in inside_names and word.lower() not in words:
                others[word] = chance.choice(names)
    return [others.get(word, word) for word in words]


@cache
def _first_names() -> list[tuple[list[str], set[str]]]:
    """The men's and the women's, less those that are also common nouns or places."""
    plain = (
        [name.title() for name in names if 3 < len(name) < 9 and name.isascii() and _is_only_a_name(name)]
        for names in english.first_names()
    )
    return [(names, set(names)) for names in plain]


def _is_only_a_name(name: str) -> bool:
    return english.noun(name).semantic_class in (SemanticClass.UNKNOWN, SemanticClass.PERSON)
