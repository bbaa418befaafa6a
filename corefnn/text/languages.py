"""Checks that a text is in a language that the model knows."""

from corefnn.errors import CorefnnError
from corefnn.text import english


def check_language(language: str | None) -> None:
    if language != english.LANGUAGE:
        raise CorefnnError(
            f"the spaCy pipeline is for language {language!r}, but the model was trained for "
            f"{english.LANGUAGE!r}: use an English pipeline such as en_core_web_sm"
        )
