"""Cuts text of any language into words, with no model of that language."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import regex

from corefnn.document import Span

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_RUN_TOGETHER = rf"[[{_UNSPACED}\p{{Hangul}}]&&\w]"  # Korean has spaces, but a mention ends before its particles
_ELISION = r"(?i:[cdjlmnst]|un|\p{L}{0,6}(?:qu|ll))['’]"
_WORD = regex.compile(
    rf"""
      (?:https?://|www\.)[!-~--[<>"\)\]]]{{1,500}}(?<=[\w/])
    | \d+(?:[.,:/]\d+)+
    | (?P<run>{_RUN_TOGETHER}{{1,200}})
    | {_ELISION}(?=\p{{L}})
    | [\w--_--{_RUN_TOGETHER}]{{1,200}}
    | \.{{2,}} | -{{2,}} | [?!]+
    | [^\s\x1c-\x1f\ufeff\u200b](?:[\p{{M}}\p{{Emoji_Modifier}}]|\u200d\p{{So}})*
    """,
    regex.VERBOSE | regex.VERSION1,
)
_JOINED = regex.compile(rf"(?:^{_ELISION}|{_UNSPACED}|[、。「」！？])\0|\0[、。「」！？]", regex.VERSION1)
_BEFORE_PARTICLE = regex.compile(r"(?<=[\p{Han}\p{Katakana}ー])(?=\p{Hiragana})|(?=[은는이가을를의에도와과]$)")
"""A Japanese or Korean mention ends there, though one subword may hold both its last letter and the particle."""
_IN_LOANWORD = regex.compile(r"(?<=[\p{Katakana}ー])(?=[\p{Katakana}ー])")
WIDE_STOPS = frozenset("。！？」』")
"""A sentence may start after one with no space between."""


def tokenize(text: str, pieces: Callable[[str], Sequence[int]]) -> list[Span]:
    """Each word's characters. A stretch of a script with no spaces is cut at the places that ``pieces`` gives."""
    tokens: list[Span] = []
    for word in _WORD.finditer(text):
        if word["run"]:
            cuts = {*pieces(word[0]), *_places(_BEFORE_PARTICLE, word[0])} - _places(_IN_LOANWORD, word[0])
            tokens += pairwise(sorted({*word.span(), *(word.start() + cut for cut in cuts)}))
        else:
            tokens.append(word.span())
    return tokens


def _places(pattern: regex.Pattern[str], run: str) -> set[int]:
    return {match.start() for match in pattern.finditer(run)}


def are_joined(word: str, following: str) -> bool:
    """Whether running text has no space between them, as in "l'homme" and throughout Chinese."""
    return _JOINED.search(f"{word}\0{following}") is not None
