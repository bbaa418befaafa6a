"""The named feature sets, as templates. A released set never changes: add a new name instead."""

from dataclasses import dataclass
from typing import Literal

from corefnn.parsed.features import pairs


@dataclass(frozen=True)
class FeatureSet:
    of_anaphor: tuple[str, ...] = ()
    """Indicators that also describe the "new entity" option, with weights of its own."""
    of_antecedent: tuple[str, ...] = ()
    of_pair: tuple[str, ...] = ()
    lexical: bool = False
    conjunctions: tuple[str, ...] = ()
    new_conjunctions: tuple[str, ...] = ()


def _of(side: str, names: str) -> tuple[str, ...]:
    return tuple(f"{side}.{name}" for name in names.split())


def _crossed(firsts: tuple[str, ...], second: str) -> tuple[str, ...]:
    return tuple(f"{first} {second}" for first in firsts)


_FEATURES_1_TO_3 = _of("j", "is_pronoun is_subject nested")
_FEATURES_4_TO_10 = _of("k", "number gender is_pronoun nested semantic_class is_animate pronoun")
_FEATURES_11_TO_39 = (*pairs.CONVENTIONAL, *(f"j.{k[2:]} {k}" for k in _FEATURES_4_TO_10))

_MORE = "kind role determiner width detection repeats reflexive possessive coordinated expletive quoted"
_OUR_ANAPHOR = _FEATURES_4_TO_10 + _of("k", _MORE)
_OUR_ANTECEDENT = _FEATURES_1_TO_3 + _of("j", _MORE)
_OUR_PAIR = _FEATURES_11_TO_39 + pairs.OURS
_MATCHES = ("same_lemma", "same_core", "same_string", "shared_words", "proper_modifiers", "same_modifiers")
_AGREEMENT = ("number", "gender", "animacy", "semantic_class")
_DISTANCES = ("sentence_distance", "mention_distance", "agreeing_between")
_CONTEXT = "head_word first_word previous_word next_word governor_word noun_class"
_CONJUNCTIONS = (
    *_crossed(_MATCHES + _AGREEMENT + _DISTANCES, "k.type j.kind"),
    *_crossed(("substring", "alias", "given_name", "title", "noun_class", "copular"), "k.kind j.kind"),
    *_crossed(("nesting", "any_apposition", "same_role", "different_maximal", "token_distance"), "k.type"),
    *_crossed(("same_speaker", "same_participant", "attribution"), "k.type j.type"),
    *_crossed(_of("j", "detection repeats width noun_class entity_label coordinated expletive"), "k.type"),
    *_crossed(_of("j", "head_word governor_word previous_word next_word"), "k.pronoun"),
    "quotation turn_distance k.pronoun j.pronoun",
    "same_speaker turn_distance k.pronoun j.pronoun",
    "sentence_distance k.type j.type",
    "sentence_distance j.role k.pronoun",
    "sentence_distance j.role k.role k.kind",
    "agreeing_between j.role k.possessive k.kind",
    "governor k.reflexive k.possessive k.kind j.role",
    "same_lemma shared_words k.type j.type",
    "same_lemma sentence_distance k.type",
    "same_lemma proper_modifiers k.kind",
    "same_lemma number k.kind",
    "same_core k.detection j.detection",
    "same_lemma k.lemma",
    "same_lemma k.role j.role",
    "same_lemma k.width j.width",
    "number k.pronoun j.semantic_class",
    "number gender k.pronoun j.kind k.brevity",
    "sentence_distance nesting k.kind k.brevity",
    "mention_distance k.pronoun k.brevity",
    "k.noun_class j.entity_label k.type j.kind",
    "k.lemma j.entity_label j.kind",
)
_NEW_CONJUNCTIONS = (
    "k.type",
    *_crossed(_of("k", "role width detection repeats brevity expletive entity_label modifiers"), "k.type"),
    *_crossed(_of("k", _CONTEXT), "k.pronoun"),
)

FeatureSetName = Literal["conventional", "lexical", "combined", "extended", "indicators", "relations"]
FEATURE_SETS: dict[FeatureSetName, FeatureSet] = {
    "conventional": FeatureSet(_FEATURES_4_TO_10, _FEATURES_1_TO_3, _FEATURES_11_TO_39),
    "lexical": FeatureSet(lexical=True),
    "combined": FeatureSet(_FEATURES_4_TO_10, _FEATURES_1_TO_3, _FEATURES_11_TO_39, lexical=True),
    "extended": FeatureSet(_OUR_ANAPHOR, _OUR_ANTECEDENT, _OUR_PAIR, True, _CONJUNCTIONS, _NEW_CONJUNCTIONS),
    # For neural scorers, which learn conjunctions themselves and read the mentions' own attributes.
    "indicators": FeatureSet(_OUR_ANAPHOR, _OUR_ANTECEDENT, _OUR_PAIR),
    "relations": FeatureSet(of_pair=pairs.CONVENTIONAL + pairs.OURS),
}
