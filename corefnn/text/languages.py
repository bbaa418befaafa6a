"""Checks that a text is in a language that the model knows."""

import re
from functools import cache
from typing import Any

from corefnn.errors import CorefnnError
from corefnn.text import english

_SAMPLES, _SAMPLE_CHARACTERS = 4, 500
_FEWEST_LETTERS = 25
_SURE, _POSSIBLE, _UNLIKELY = 0.3, 0.1, 0.01
# Common in English, and no word of its neighbours: "a", "in", "he", "was", "of", "have", "are" and "by" all are.
_ONLY_ENGLISH = re.compile(
    "the|and|that|this|with|its?|she|his|they|them|their|your?|were|from|which|who|what|when|would|there|said|our|"
    "about|these|those|because|could|should|does|did|him|into",
    re.IGNORECASE,
)
# English takes whole phrases from these, for music, food, law and medicine, and they can outweigh a short text's own.
_LENDERS = ("an", "ca", "eo", "es", "fr", "gl", "it", "la", "oc", "pt", "ro")
_NOT_IN_LENDERS = re.compile("is|was|her|of|at|for|had|have|we|will|be|been|not|by|my", re.IGNORECASE)
_WORD = re.compile(r"(?<![\w./\\<#$@-])[^\W\d_]+(?![\w/(=]|\.\w)")
"""A run of letters that isn't part of an address or of code."""
_CITED = re.compile(r'\([^()]*\)|"[^"]*"|“[^“”]*”|«[^«»]*»')
"""Where an English text has its foreign phrases."""


def foreign_language(text: str, *, however_short: bool = False) -> str | None:
    """The code of the language that a text is plainly in, unless that is English.

    About ten words are needed, unless it is asked to judge ``however_short`` a text.
    """
    step = max(len(text) // _SAMPLES, _SAMPLE_CHARACTERS)
    sample = " ".join(text[start : start + _SAMPLE_CHARACTERS] for start in range(0, len(text), step))
    words = _WORD.findall(sample)
    # Most English is settled here, which spares loading the identifier.
    if 15 * sum(bool(_ONLY_ENGLISH.fullmatch(word)) for word in words) >= len(words):
        return None
    plain, frame = _without_names(sample), _without_names(_CITED.sub(" ", sample))
    if len(plain.encode()) < (1 if however_short else _FEWEST_LETTERS):
        return None
    if frame != plain and dict(_identifier().rank(frame))[english.LANGUAGE] > _POSSIBLE:
        return None
    ranked = _identifier().rank(plain)
    language, probability = ranked[0]
    own_words = sum(bool(_NOT_IN_LENDERS.fullmatch(word)) for word in words)
    if language in _LENDERS and own_words >= max(2, len(words) / 15):
        return None
    is_language = language != "zxx"  # the identifier's code for what is no language at all
    return language if is_language and probability > _SURE and dict(ranked)[english.LANGUAGE] < _UNLIKELY else None


def _without_names(text: str) -> str:
    """They say nothing of the language around them."""
    return " ".join(word for word in _WORD.findall(text) if not word.istitle()).lower()


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def check_language(language: str | None) -> None:
    if language != english.LANGUAGE:
        raise CorefnnError(
            f"the spaCy pipeline is for language {language!r}, but the model was trained for "
            f"{english.LANGUAGE!r}: use an English pipeline such as en_core_web_sm"
        )
