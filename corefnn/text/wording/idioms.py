"""The places where a pronoun can't give way to a name, whatever it was linked to."""

from corefnn.text import english
from corefnn.text.english import penn, usage
from corefnn.text.wording.phrases import Tagged

_JOINERS = frozenset("/\\-_=@#$<>|+")


def is_fixed(text: Tagged, token: int) -> bool:
    """Whether the pronoun at this token has to stay."""
    return (
        is_part_of_word(text, token, token + 1)
        or _is_in_set_phrase(text, token)
        or _is_question_tag(text, token)
        or (text.form(token) == english.EXPLETIVE and (_is_dummy_subject(text, token) or _is_deed(text, token)))
    )


def is_part_of_word(text: Tagged, start: int, end: int) -> bool:
    """As in "he/she", "she-wolf", "example.it" and "let's"."""
    before = text.word(start - 1) if text.is_attached(start) else ""
    after = text.word(end) if text.is_attached(end) else ""
    in_address = (before == "." and text.words[start].islower()) or (
        after == "." and text.is_attached(end + 1) and text.word(end + 1).islower()
    )
    return before in _JOINERS or after in _JOINERS or before[-1:].isalnum() or after[:1].isalnum() or in_address


def _is_in_set_phrase(text: Tagged, token: int) -> bool:
    form, before, after = text.form(token), text.form(token - 1), text.form(token + 1)
    if after == "own":  # "on its own", but "on its own account"
        return before in ("on", "of") and text.tag(token + 2) not in penn.NOUNS | penn.ADJECTIVES
    is_either = (after == "or" and _is_other_sex(form, text.form(token + 2))) or (
        before == "or" and _is_other_sex(form, text.form(token - 2))
    )
    is_counted = form in ("it", "them", "us", "you") and after in ("all", "both") and text.tag(token + 2) != "DT"
    is_honorific = text.tags[token] == "PRP$" and after in usage.HONORIFICS and text.is_capitalized(token + 1)
    is_generic = form in ("he", "she", "they") and after in ("who", "whom")
    return is_either or is_counted or is_honorific or is_generic


def _is_other_sex(first: str, second: str) -> bool:
    return {usage.SINGULAR_PRONOUNS.get(first), usage.SINGULAR_PRONOUNS.get(second)} == {"he", "she"}


def _is_question_tag(text: Tagged, token: int) -> bool:
    """As in "..., isn't it?"."""
    verb = token - 1 - (text.form(token - 1) == "n't")
    mark = token + 1 + (text.form(token + 1) == "not")
    return text.form(verb) in usage.AUXILIARIES and text.word(verb - 1) == "," and text.word(mark) in ("?", ",", ".")


def _is_deed(text: Tagged, token: int) -> bool:
    """As in "Ana did it", which stands for an action, unlike "did it sink?"."""
    is_inverted = text.tag(text.past_adverbs(token + 1)) == "VB"
    return text.form(token - 1) in ("do", "does", "did", "done", "doing") and not is_inverted


def _is_dummy_subject(text: Tagged, token: int) -> bool:
    """As in "it's raining", "it seems that ..." and "it is hard to read minds"."""
    word = text.past_adverbs(token + 1)
    if text.form(word) in usage.SEEMING_VERBS:
        following = text.form(word + 1 + (text.form(word + 1) == "out"))
        if following == "that" or (following == "as" and text.form(word + 2) in ("if", "though")):
            return True
    is_linked = False
    while text.form(word) in usage.LINKING_VERBS or text.tag(word) == "MD" or text.form(word) in ("has", "had"):
        is_linked = is_linked or text.form(word) in usage.LINKING_VERBS
        word = text.past_adverbs(word + 1)
    if text.form(word) in usage.WEATHER_VERBS:
        return True
    if not is_linked or text.tag(word) not in penn.ADJECTIVES | {"VBN"}:
        return False
    if text.form(word + 1) in usage.CLAUSE_OPENERS:
        return text.form(word - 1) != "so"
    has_object = text.tag(word + 3) in penn.PHRASE_STARTS or text.form(word + 3) in usage.CLAUSE_OPENERS
    is_judgement = text.tag(word) in penn.ADJECTIVES and text.form(word) not in usage.RAISING_ADJECTIVES
    return is_judgement and text.form(word + 1) == "to" and text.tag(word + 2) == "VB" and has_object
