"""Whether a pronoun can stand for a name, by their number and gender."""

from collections import Counter

from corefnn.text.english.people import PRONOUN_SETS
from corefnn.text.grammar import Gender, Kind
from corefnn.text.wording import Wording

_GENDERS = {"he": Gender.MALE, "she": Gender.FEMALE, "it": Gender.NEUTER}


def is_usual(form: str, uses: Counter[str]) -> bool:
    """Whether the pronoun goes with the entity's others. ``uses`` counts them by their nominatives."""
    pronoun = PRONOUN_SETS[form]
    if pronoun == "they":  # one person or a firm may be "they", but not one who is also "he" or "she"
        return max(uses["he"], uses["she"]) <= max(uses["it"] - 1, 0)
    return uses[pronoun] == max(uses[singular] for singular in _GENDERS)


def agrees(form: str, name: Wording, uses: Counter[str], may_be_person: bool) -> bool:
    pronoun = PRONOUN_SETS[form]
    if pronoun == "they" and name.plural:
        return True
    # A plural name, such as "the United States", can be "it".
    if name.plural and not (name.kind == Kind.NAME and pronoun == "it"):
        return False
    if name.name.gender and pronoun != "it":
        return name.name.gender == _GENDERS.get(pronoun) or (pronoun == "they" and name.name.gender == Gender.NEUTER)
    if may_be_person and is_against_first_name(form, name) and uses[pronoun] < 2:
        return False
    return is_usual(form, uses) and (pronoun != "they" or name.name.may_be_they)


def is_against_first_name(form: str, name: Wording) -> bool:
    """As "she" and "they" are for "John Smith". Many firms and products bear a first name, so "it" never is."""
    pronoun, usual = PRONOUN_SETS[form], name.name.usual_gender
    return bool(usual) and not (name.name.gender or name.plural) and pronoun != "it" and usual != _GENDERS.get(pronoun)
