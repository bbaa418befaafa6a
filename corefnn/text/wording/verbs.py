"""The verb after a pronoun, which may have to be spelt out or made singular when a name takes the pronoun's place."""

from typing import NamedTuple

from corefnn.text import english
from corefnn.text.english import penn, usage
from corefnn.text.wording.idioms import is_question_tag
from corefnn.text.wording.phrases import Tagged

_FARTHEST_VERB = 40


class Verb(NamedTuple):
    """A verb that may have to change with its subject, and its full forms after a singular and a plural name."""

    token: int
    singular: str
    plural: str


def contraction(text: Tagged, token: int) -> Verb | None:
    """The verb that "'s", "'d", "'re" and the like stand for, if this token is one."""
    form, following = text.form(token), text.past_adverbs(token + 1)
    is_participle = text.tag(following) in ("VBN", "VBD")
    if form == "'s":
        has_object = is_participle and text.tag(following + 1) in penn.PHRASE_STARTS
        is_active = has_object and text.form(following) not in usage.NAMING_PARTICIPLES
        is_perfect = is_active or text.form(following) in usage.PERFECT_PARTICIPLES
        return Verb(token, "has", "have") if is_perfect else Verb(token, "is", "are")
    if form == "'d":
        is_perfect = is_participle or text.form(token + 1) == "better"
        return Verb(token, "had", "had") if is_perfect else Verb(token, "would", "would")
    plural = english.FULL_FORMS.get(form)
    return Verb(token, usage.SINGULAR_VERBS.get(plural, plural), plural) if plural else None


def plural_verb(text: Tagged, subject: int) -> Verb | None:
    """The verb after "I", "we", "you" or "they", if a singular subject would change it."""
    token = text.past_adverbs(subject + 1)
    form = text.form(token)
    is_present = text.tag(token) == "VBP" and form not in usage.TENSELESS_VERBS and not _looks_inflected(form)
    if not (is_present or form in usage.SINGULAR_VERBS) or _is_inverted(text, subject) or _is_object(text, subject):
        return None
    return Verb(token, _singular(form), "are" if form == "am" else form)


def may_be_one(text: Tagged, subject: int) -> bool:
    """Whether a singular name could stand for "I", "we", "you" or "they", once the verb right after it is changed."""
    if _is_object(text, subject):
        return True
    verb = text.past_adverbs(subject + 1)
    if _is_inverted(text, subject):
        if text.form(_auxiliary_before(text, subject)) in usage.SINGULAR_VERBS:
            return False
    else:
        is_unchanged = text.tag(verb) in ("VBD", "MD") or contraction(text, verb) is not None
        # In "Tom and I are", the verb is not this subject's alone.
        may_be_conjunct = text.form(subject - 1) == "and" and text.tag(subject - 2) in penn.PROPER_NOUNS | {"PRP"}
        if not (is_unchanged or plural_verb(text, subject)) or (may_be_conjunct and text.form(subject) != "they"):
            return False
    return not _has_plural_predicate(text, verb) and not _agrees_later(text, subject, verb)


def _auxiliary_before(text: Tagged, subject: int) -> int:
    return subject - 1 - (text.form(subject - 1) == "n't")


def _is_inverted(text: Tagged, subject: int) -> bool:
    """As in "did they go?", unlike "the point is they go"."""
    before = _auxiliary_before(text, subject)
    form = text.form(before)
    return text.tag(before) == "MD" or form in usage.SINGULAR_VERBS or form == "did"


def _is_object(text: Tagged, token: int) -> bool:
    follows_verb = text.tag(token - 1).startswith(("VB", "IN", "TO")) and not _is_inverted(text, token)
    has_verb = text.tag(text.past_adverbs(token + 1)) in penn.FINITE_VERBS
    return text.form(token) == "you" and follows_verb and not has_verb


def _looks_inflected(form: str) -> bool:
    """Whether a word that is tagged as a plain present tense can't be one."""
    is_past = form.endswith("ed") and not form.endswith("eed") and len(form) > 4
    return is_past or (form.endswith("s") and not form.endswith(("ss", "us"))) or not form.isalpha()


def _singular(verb: str) -> str:
    if verb in usage.SINGULAR_VERBS:
        return usage.SINGULAR_VERBS[verb]
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return f"{verb[:-1]}ies"
    takes_es = verb.endswith(("s", "x", "z", "ch", "sh", "o")) and not verb.endswith(("oo", "io"))
    return f"{verb}es" if takes_es else f"{verb}s"


def _has_plural_predicate(text: Tagged, verb: int) -> bool:
    """As in "they are old friends"."""
    if text.form(verb) not in ("are", "'re", "were", "become", "became", "remain", "remained"):
        return False
    token = text.past_adverbs(verb + 1)
    while text.tag(token) in penn.ADJECTIVES | {"DT", "PRP$", "CD", "NN"}:
        token += 1
    return text.tag(token) in penn.PLURAL_NOUNS


def _agrees_later(text: Tagged, subject: int, verb: int) -> bool:
    """Whether a later word of the sentence agrees with the subject: a second verb, a reflexive, a question tag."""
    for token in range(subject + 1, min(verb + _FARTHEST_VERB, len(text.words))):
        if text.sentences[token] != text.sentences[subject]:
            break
        form, second = text.form(token), text.past_adverbs(token + 1)
        floats = form in ("all", "both", "each") and token <= verb + 2 and text.tag(token + 1) not in penn.PHRASE_STARTS
        is_mutual = form == "together" or f"{form} {text.form(token + 1)}" in ("each other", "one another")
        is_tag = form == text.form(subject) and is_question_tag(text, token)
        # Taggers often take the second of two present tenses for an infinitive or a noun.
        is_present = text.tag(second) == "VBP" or (text.tag(second) in ("VB", "NN") and text.tag(verb) == "VBP")
        has_second_verb = (
            token > verb
            and form in ("and", "but", "or", "yet", "then", ",")
            and (is_present or text.form(second) == "were")
        )
        if floats or is_mutual or is_tag or has_second_verb or form in usage.AGREEING_REFLEXIVES:
            return True
    return False
