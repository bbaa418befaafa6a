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
        or _is_bound(text, token)
        or is_question_tag(text, token)
        or (text.form(token) == english.EXPLETIVE and _is_empty_it(text, token))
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
    if f"{before} {form}" in usage.YOU_IDIOMS or f"{form} {after}" in usage.YOU_IDIOMS:
        return True
    is_either = (after == "or" and _is_other_sex(form, text.form(token + 2))) or (
        before == "or" and _is_other_sex(form, text.form(token - 2))
    )
    is_counted = form in ("it", "them", "us", "you") and after in ("all", "both") and text.tag(token + 2) != "DT"
    is_honorific = text.tags[token] == "PRP$" and after in usage.HONORIFICS and text.is_capitalized(token + 1)
    is_generic = form in ("he", "she", "they") and after in ("who", "whom")
    is_determiner = form in ("we", "us", "you") and text.tag(token + 1) in ("NNS", "CD")  # "you two"
    is_numbered = before == "of" and text.tag(token - 2) == "CD" and text.form(token - 3) in ("the", "all")
    return is_either or is_counted or is_honorific or is_generic or is_determiner or is_numbered


def _is_bound(text: Tagged, token: int) -> bool:
    """As in "her own", "on her way" and "did his best"."""
    if text.form(token) not in usage.POSSESSIVE_DETERMINERS:
        return False
    noun = token + 1 + (text.form(token + 1) == "very")
    if text.form(noun) in usage.BOUND_NOUNS:
        return True
    is_modifier = text.tag(noun) in penn.ADJECTIVES and text.tag(noun + 1) in penn.NOUNS  # "did his best work"
    return text.form(token - 1) in usage.BOUND_PHRASES.get(text.form(noun), ()) and not is_modifier


def _is_other_sex(first: str, second: str) -> bool:
    return {usage.SINGULAR_PRONOUNS.get(first), usage.SINGULAR_PRONOUNS.get(second)} == {"he", "she"}


def is_question_tag(text: Tagged, token: int) -> bool:
    """As in "..., isn't it?"."""
    verb = token - 1 - (text.form(token - 1) == "n't")
    mark = token + 1 + (text.form(token + 1) == "not")
    return text.form(verb) in usage.AUXILIARIES and text.word(verb - 1) == "," and text.word(mark) in ("?", ",", ".")


def _is_empty_it(text: Tagged, token: int) -> bool:
    runs = (range(start, start + size) for size in (2, 3) for start in range(token - size + 1, token + 1))
    is_idiom = any(" ".join(map(text.form, run)) in usage.IT_IDIOMS for run in runs)
    is_report = text.form(token - 1) == "as" and text.form(text.past_adverbs(token + 2)) in usage.REPORTED_VERBS
    is_idiom = is_idiom or (text.form(token - 1) == "be" and text.tag(token - 2) in (",", "-LRB-", ":", ".", ""))
    tests = (_is_dummy_subject, _is_dummy_object, _is_cleft, _is_deed)
    return is_idiom or is_report or any(test(text, token) for test in tests)


def _is_dummy_object(text: Tagged, token: int) -> bool:
    """As in "found it hard to read minds" and "made it clear that ..."."""
    adjective = text.past_adverbs(token + 1)
    if not text.tag(token - 1).startswith("VB") or text.tag(adjective) not in penn.ADJECTIVES:
        return False
    following = text.form(adjective + 1)
    has_object = text.tag(adjective + 3) in penn.PHRASE_STARTS | penn.ADJECTIVES
    has_own_subject = following == "for" and "to" in map(text.form, range(adjective + 3, adjective + 6))
    return following in usage.CLAUSE_OPENERS or (following == "to" and has_object) or has_own_subject


def _is_cleft(text: Tagged, token: int) -> bool:
    """As in "it was Ana who rang", "it's time to go" and "it's me"."""
    word = text.past_adverbs(token + 2)
    if text.form(token + 1) not in ("is", "'s", "was"):
        return False
    if text.form(word) in ("time", "me", "you", "him", "us", "them", "because"):
        return True
    if text.form(word) in ("like", "as") and text.form(word - 1) in ("not", "n't"):
        return text.form(word) == "like" or text.form(word + 1) in ("if", "though")
    after = next((later for later in range(word, word + 4) if text.tag(later) not in penn.PROPER_NOUNS), word)
    return after > word and text.form(after) in ("who", "that")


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
    if text.form(word + 1) == "for" and "to" in map(text.form, range(word + 3, word + 6)):
        return text.tag(word) in penn.ADJECTIVES
    if text.form(word + 1) in usage.CLAUSE_OPENERS:
        return text.form(word - 1) != "so"
    has_object = text.tag(word + 3) in penn.PHRASE_STARTS or text.form(word + 3) in usage.CLAUSE_OPENERS
    is_judgement = text.tag(word) in penn.ADJECTIVES and text.form(word) not in usage.RAISING_ADJECTIVES
    return is_judgement and text.form(word + 1) == "to" and text.tag(word + 2) == "VB" and has_object
