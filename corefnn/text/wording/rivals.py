"""The nouns shortly before a pronoun that it could stand for, whether or not an engine took them for mentions."""

from corefnn.text import english
from corefnn.text.english import penn
from corefnn.text.english.people import PRONOUN_SETS
from corefnn.text.grammar import Gender, SemanticClass
from corefnn.text.wording.phrases import Tagged

_REACH = 40
"""In tokens."""
_OTHER_GENDER = {"he": Gender.FEMALE, "she": Gender.MALE}


def agreeing_nouns(text: Tagged, pronoun: int) -> tuple[int, ...]:
    """The last token of each run of nouns that agrees with the third-person pronoun at this token."""
    nominative, tags = PRONOUN_SETS.get(text.form(pronoun)), text.tags
    tokens = range(max(pronoun - _REACH, 0), pronoun) if nominative else ()
    heads = (token for token in tokens if tags[token] in penn.NOUNS and tags[token + 1] not in penn.NOUNS)
    return tuple(head for head in heads if _agrees(text, head, nominative or ""))


def _agrees(text: Tagged, head: int, nominative: str) -> bool:
    tag = text.tags[head]
    if tag in penn.PLURAL_NOUNS or nominative == "they":
        return tag in penn.PLURAL_NOUNS and nominative == "they"
    if tag == "NNP":
        gender = english.first_name_gender(text.form(head - (text.tag(head - 1) == "NNP")))
        return not gender if nominative == "it" else gender != _OTHER_GENDER.get(nominative)
    noun = english.noun(text.form(head))
    is_person = noun.semantic_class == SemanticClass.PERSON
    return not is_person if nominative == "it" else is_person and noun.gender != _OTHER_GENDER.get(nominative)
