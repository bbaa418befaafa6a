"""Proposes the phrases that could be mentions: each nominal's subtree, and ways of trimming it."""

from collections.abc import Iterator
from enum import IntEnum
from weakref import WeakKeyDictionary

import numpy as np

from corefnn.parsed.attributes import Spans
from corefnn.parsed.syntax import labels
from corefnn.parsed.syntax.parse import Parse
from corefnn.text import english
from corefnn.text.english import penn

LONGEST = 60

Left = IntEnum("Left", "WHOLE TRIMMED WITH_OPENER ENTITY", start=0)
Right = IntEnum("Right", "WHOLE BARE TRIMMED BEFORE_COMMA BEFORE_CONJUNCT WITH_CLOSER EXTENDED ENTITY", start=0)


_RIGHTS = len(Right)
_PROPOSED: WeakKeyDictionary[Parse, np.ndarray] = WeakKeyDictionary()


def propose(parse: Parse) -> np.ndarray:  # [S, fields of Spans], in text order
    if parse not in _PROPOSED:  # training asks again in every epoch
        _PROPOSED[parse] = _propose(parse)
    return _PROPOSED[parse]


def _propose(parse: Parse) -> np.ndarray:
    found: dict[tuple[int, int], tuple[int, int]] = {}
    for head in filter(lambda token: _is_nominal(parse, token), range(len(parse))):
        ends = list(_ends(parse, head))
        for start, left in _starts(parse, head):
            for end, right in ends:
                if end - start <= LONGEST:
                    found.setdefault((start, end), (head, left * _RIGHTS + right))
    for start, end in _named_entities(parse):
        found.setdefault((start, end), (parse.head_of(start, end), Left.ENTITY * _RIGHTS + Right.ENTITY))

    spans = sorted(found)
    strings = [tuple(parse.hashes[start:end]) for start, end in spans]
    last = {string: index for index, string in enumerate(strings)}
    seen: set[tuple[int, ...]] = set()
    rows = []
    for index, (span, string) in enumerate(zip(spans, strings, strict=True)):
        rows.append((*span, *found[span], 2 * (string in seen) + (last[string] > index)))
        seen.add(string)
    return np.array(rows, np.int64).reshape(-1, len(Spans._fields))


def _is_nominal(parse: Parse, token: int) -> bool:
    tag = parse.tags[token]
    if tag in penn.NOUNS or tag in penn.PRONOUNS or parse.forms[token] in english.PLACE_PRONOUNS:
        return True
    if tag in penn.PUNCTUATION or tag in ("WDT", "WP"):
        return False
    return parse.relations[token] in labels.ARGUMENTS or (tag == "CD" and parse.relations[token] != "compound")


def _starts(parse: Parse, head: int) -> Iterator[tuple[int, int]]:
    starts, _ = parse.subtrees
    before = [child for child in parse.children[head] if child < head]
    start = starts[head]
    while start < head and parse.tags[start] in penn.PUNCTUATION:
        start += 1
    yield start, Left.WHOLE
    if start > starts[head] and parse.tags[start - 1] in penn.OPENERS:
        yield start - 1, Left.WITH_OPENER
    # A stray word or clause before the phrase proper, or a title before a name.
    for child, following in zip(before, [*before[1:], head], strict=False):
        inner = starts[following] if following < head else head
        stray = parse.relations[child] not in ("det", "poss", "amod", "compound", "nummod")
        if inner > start and parse.tags[inner] not in penn.PUNCTUATION and (stray or parse.entity_starts[inner]):
            yield inner, Left.TRIMMED


def _ends(parse: Parse, head: int) -> Iterator[tuple[int, int]]:
    (starts, ends), tags = parse.subtrees, parse.tags

    def trimmed(end: int) -> int:
        while end > head + 1 and tags[end - 1] in penn.PUNCTUATION:
            end -= 1
        return end

    whole = trimmed(ends[head])
    yield whole, Right.WHOLE
    for child in parse.children[head]:
        if child > head and tags[child] not in penn.PUNCTUATION:
            end = trimmed(max(starts[child], head + 1))
            if parse.relations[child] in ("cc", "conj"):
                yield end, Right.BEFORE_CONJUNCT
            else:
                yield end, Right.BARE if end == head + 1 else Right.TRIMMED
    yield head + 1, Right.BARE
    for token in range(head + 2, min(whole, head + LONGEST)):
        if tags[token] in (",", "CC", "-LRB-", ":"):
            yield trimmed(token), Right.BEFORE_COMMA
            break
    if whole < len(parse) and parse.sentences[whole] == parse.sentences[head]:
        if tags[whole] in penn.CLOSERS:
            yield whole + 1, Right.WITH_CLOSER
        elif parse.relations[whole] == "prep" and tags[head] not in penn.PRONOUNS:
            yield trimmed(ends[whole]), Right.EXTENDED  # parsers often attach a preposition too high


def _named_entities(parse: Parse) -> Iterator[tuple[int, int]]:
    for start, begins in enumerate(parse.entity_starts):
        if begins:
            end = start + 1
            while end < len(parse) and parse.entity_labels[end] and not parse.entity_starts[end]:
                end += 1
            yield start, end
