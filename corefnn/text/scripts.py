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
_LAST_IN_KOREAN = "[은는이가을를의에도와과]"
_BEFORE_PARTICLE = regex.compile(
    rf"(?<=[\p{{Han}}\p{{Katakana}}ー])(?=\p{{Hiragana}})|(?<=さん|たち)(?=[はがをにのとも])|(?={_LAST_IN_KOREAN}$)"
)
"""A Japanese or Korean mention ends there, though one subword may hold both its last letter and the particle."""
_IN_WORD = regex.compile(r"(?<=[\p{Katakana}ー])(?=[\p{Katakana}ー])|(?<=彼)(?=[女ら])|(?<=그)(?=녀)")
"""In a loanword or a pronoun."""
_PARTICLE = regex.compile(
    rf"""
      \0\ ?(?:[はがをの的] | [にでとへ][はも]? | も | から | まで | より)\0
    | \w\0(?:{_LAST_IN_KOREAN} | 에게 | 에서)\0(?!\p{{Hangul}})
    """,
    regex.VERBOSE,
)
_ENDING = regex.compile(r"\p{Han}\0(?![こそあわおご])\p{Hiragana}")
"""Kana after a Chinese character, unless they may begin a Japanese pronoun or a polite noun."""
WIDE_STOPS = frozenset("。！？」』")
"""A sentence may start after one with no space between."""


def tokenize(text: str, pieces: Callable[[str], Sequence[int]]) -> list[Span]:
    """Each word's characters. A stretch of a script with no spaces is cut at the places that ``pieces`` gives."""
    tokens: list[Span] = []
    for word in _WORD.finditer(text):
        if word["run"]:
            cuts = {*pieces(word[0]), *_places(_BEFORE_PARTICLE, word[0])} - _places(_IN_WORD, word[0])
            tokens += pairwise(sorted({*word.span(), *(word.start() + cut for cut in cuts)}))
        else:
            tokens.append(word.span())
    return tokens


def _places(pattern: regex.Pattern[str], run: str) -> set[int]:
    return {match.start() for match in pattern.finditer(run)}


def particles(words: Sequence[str], spaced: Sequence[bool]) -> list[bool]:
    """Those of Chinese, Japanese and Korean, which mark the role of a phrase and are no part of it."""
    written = ["", *(" " * space + word for word, space in zip(words, spaced, strict=True)), ""]
    return [bool(_PARTICLE.search("\0".join(written[word : word + 3]))) for word in range(len(words))]


def endings(words: Sequence[str]) -> list[bool]:
    """The words that only inflect the Japanese word before."""
    return [bool(_ENDING.search("\0".join(pair))) for pair in pairwise(["", *words])]


def are_joined(word: str, following: str) -> bool:
    """Whether running text has no space between them, as in "l'homme" and throughout Chinese."""
    return _JOINED.search(f"{word}\0{following}") is not None
