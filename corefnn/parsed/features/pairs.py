"""Relations between an anaphor k and a candidate antecedent j, each a small function over ``[M, K]``.

The first part is the relational features of Rahman & Ng 2009, by their numbers there; the second is ours.
The order is part of every checkpoint: only append.
"""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from corefnn.parsed.attributes import Mentions
from corefnn.text.grammar import Determiner, Kind, SemanticClass

INCOMPATIBLE, COMPATIBLE, NOT_APPLICABLE = range(3)


@dataclass(frozen=True)
class Pairs:
    j: Mentions[Tensor]  # [M, K] each
    k: Mentions[Tensor]  # [M, 1] each
    distance: Tensor  # [M, K], in mentions
    containment: Tensor  # sorted; see `Description.containment`
    real: Tensor  # [M, K], false for padding


Feature = Callable[[Pairs], Tensor]
FEATURES: dict[str, Feature] = {}
VALUES: dict[str, list[str]] = {}
"""What each feature's codes mean."""
LEVELS: dict[str, int] = {}
AXIS: dict[str, int] = {}
"""Where each feature is on the last axis of ``ParsedBatch.codes``."""


_YES_OR_NO, _AGREEMENT = "no yes", "no yes unknown"


def _feature(values: str) -> Callable[[Feature], Feature]:
    def register(function: Feature) -> Feature:
        name = function.__name__
        FEATURES[name], VALUES[name], AXIS[name] = function, values.split(), len(AXIS)
        LEVELS[name] = len(VALUES[name])
        return function

    return register


def _where_applicable(holds: Tensor, applicable: Tensor) -> Tensor:
    return holds.to(torch.uint8).masked_fill(~applicable, NOT_APPLICABLE)


def _agreement(j: Tensor, k: Tensor) -> Tensor:
    return _where_applicable(j == k, (j != 0) & (k != 0))


def _same_known(j: Tensor, k: Tensor) -> Tensor:
    return (j == k) & (k != 0)


def _both(p: Pairs, kind: Kind) -> Tensor:
    return (p.j.kind == kind) & (p.k.kind == kind)


def _binned(values: Tensor, *bounds: int) -> Tensor:
    """How many of the bounds each value reaches."""
    bins = values.new_tensor([sum(value >= bound for bound in bounds) for value in range(bounds[-1] + 1)])
    return bins.take(values.clamp(0, bounds[-1]))


def _holds(p: Pairs, outer: Tensor, inner: Tensor) -> Tensor:
    keys = outer << 31 | inner
    return p.containment.take(torch.searchsorted(p.containment[:-1], keys)) == keys


def _covers(outer: Mentions[Tensor], inner: Mentions[Tensor]) -> Tensor:
    return (outer.start <= inner.start) & (inner.end <= outer.end)


@_feature(_YES_OR_NO)
def same_head(p: Pairs) -> Tensor:  # 11
    return p.j.head_word == p.k.head_word


@_feature(_YES_OR_NO)
def same_string(p: Pairs) -> Tensor:  # 12
    return p.j.string == p.k.string


@_feature(_YES_OR_NO)
def substring(p: Pairs) -> Tensor:  # 13
    return _holds(p, p.j.string, p.k.string) | _holds(p, p.k.string, p.j.string)


@_feature(_YES_OR_NO)
def same_pronoun_string(p: Pairs) -> Tensor:  # 14
    return same_string(p) & _both(p, Kind.PRONOUN)


@_feature(_YES_OR_NO)
def same_name_string(p: Pairs) -> Tensor:  # 15
    return same_string(p) & _both(p, Kind.NAME)


@_feature(_YES_OR_NO)
def same_nonpronoun_string(p: Pairs) -> Tensor:  # 16
    return same_string(p) & (p.j.kind != Kind.PRONOUN) & (p.k.kind != Kind.PRONOUN)


@_feature(_AGREEMENT)
def same_modifiers(p: Pairs) -> Tensor:  # 17
    return _agreement(p.j.modifiers, p.k.modifiers)


@_feature(_AGREEMENT)
def same_pronoun(p: Pairs) -> Tensor:  # 18
    return _agreement(p.j.pronoun, p.k.pronoun)


@_feature(_AGREEMENT)
def number(p: Pairs) -> Tensor:  # 19
    return _agreement(p.j.number, p.k.number)


@_feature(_AGREEMENT)
def gender(p: Pairs) -> Tensor:  # 20
    return _agreement(p.j.gender, p.k.gender)


@_feature(_AGREEMENT)
def number_and_gender(p: Pairs) -> Tensor:  # 21
    in_number = number(p)
    return in_number.masked_fill(in_number != gender(p), NOT_APPLICABLE)


@_feature(_AGREEMENT)
def animacy(p: Pairs) -> Tensor:  # 22
    return _agreement(p.j.animacy, p.k.animacy)


@_feature("neither both one")
def both_pronouns(p: Pairs) -> Tensor:  # 23
    return _where_applicable(_both(p, Kind.PRONOUN), (p.j.kind == Kind.PRONOUN) == (p.k.kind == Kind.PRONOUN))


@_feature("neither both one")
def both_names(p: Pairs) -> Tensor:  # 24
    return _where_applicable(_both(p, Kind.NAME), (p.j.kind == Kind.NAME) == (p.k.kind == Kind.NAME))


@_feature(_YES_OR_NO)
def different_maximal(p: Pairs) -> Tensor:  # 25
    return p.j.maximal != p.k.maximal


@_feature(_YES_OR_NO)
def neither_spans(p: Pairs) -> Tensor:  # 26
    return ~(_covers(p.j, p.k) | _covers(p.k, p.j))


@_feature(_YES_OR_NO)
def indefinite(p: Pairs) -> Tensor:  # 27
    return (p.k.determiner == Determiner.INDEFINITE) & (p.k.apposed_to != p.j.head)


@_feature(_YES_OR_NO)
def appositive(p: Pairs) -> Tensor:  # 28
    return (p.k.apposed_to == p.j.head) & ((p.j.kind == Kind.NAME) | (p.k.kind == Kind.NAME))


@_feature(_YES_OR_NO)
def copular(p: Pairs) -> Tensor:  # 29
    return (p.k.predicate_of == p.j.head) | (p.j.predicate_of == p.k.head)


@_feature(_AGREEMENT)
def semantic_class(p: Pairs) -> Tensor:  # 30
    return _agreement(p.j.semantic_class, p.k.semantic_class)


@_feature(_YES_OR_NO)
def alias(p: Pairs) -> Tensor:  # 31
    persons = (p.j.semantic_class == SemanticClass.PERSON) & (p.k.semantic_class == SemanticClass.PERSON)
    acronyms = _same_known(p.j.acronym, p.k.acronym) & ((p.j.is_acronym | p.k.is_acronym) > 0)
    return (persons & _both(p, Kind.NAME) & same_head(p)) | acronyms | _same_known(p.j.date, p.k.date)


@_feature("0 1 2 3 4 5-9 10+")
def sentence_distance(p: Pairs) -> Tensor:  # 32
    return _binned(p.k.sentence - p.j.sentence, 1, 2, 3, 4, 5, 10)


CONVENTIONAL = tuple(FEATURES)


@_feature("1 2 3 4 5-6 7-9 10-14 15-23 24-39 40-79 80-199 200+")
def mention_distance(p: Pairs) -> Tensor:
    return _binned(p.distance, 2, 3, 4, 5, 7, 10, 15, 24, 40, 80, 200)


@_feature("overlap 0 1 2-3 4-8 9-18 19-48 49+")
def token_distance(p: Pairs) -> Tensor:
    return _binned(p.k.start - p.j.end + 1, 1, 2, 3, 5, 10, 20, 50)


@_feature("0 1 2 3-5 6+")
def agreeing_between(p: Pairs) -> Tensor:
    """How many nearer candidates agree with k, and would so have to be passed over."""
    agrees = (number(p) != INCOMPATIBLE) & (gender(p) != INCOMPATIBLE) & (animacy(p) != INCOMPATIBLE)
    agrees &= same_person(p) & p.real
    return _binned(agrees.cumsum(-1) - agrees.long(), 1, 2, 3, 6)


@_feature("no nearest second farther")
def same_lemma(p: Pairs) -> Tensor:
    """0 if the heads' lemmas differ; otherwise 1 for the nearest such candidate, 2 for the next, and then 3."""
    same = (p.j.lemma == p.k.lemma) & p.real
    return same.cumsum(-1).clamp(max=3) * same


@_feature(_YES_OR_NO)
def same_core(p: Pairs) -> Tensor:
    return p.j.core == p.k.core


def _words_within(inner: Mentions[Tensor], outer: Mentions[Tensor]) -> Tensor:
    return (inner.word_bits & ~outer.word_bits | inner.more_word_bits & ~outer.more_word_bits) == 0


@_feature("none some mention's antecedent's all")
def shared_words(p: Pairs) -> Tensor:
    """The content words that they share: 0 none, 1 some, 2 all of k's, 3 all of j's, 4 all of both."""
    some = (p.j.word_bits & p.k.word_bits != 0) & (p.j.more_word_bits & p.k.more_word_bits != 0)
    return some * (1 + _words_within(p.k, p.j) + 2 * _words_within(p.j, p.k))


@_feature("neither antecedent mention different same")
def proper_modifiers(p: Pairs) -> Tensor:
    """Which of the two has names or numbers among its modifiers; 4 if they have the same ones."""
    j, k = p.j.proper_modifiers, p.k.proper_modifiers
    return (j != 0) + 2 * (k != 0) + _same_known(j, k)


@_feature(_AGREEMENT)
def given_name(p: Pairs) -> Tensor:
    return _agreement(p.j.given_name, p.k.given_name)


@_feature(_AGREEMENT)
def title(p: Pairs) -> Tensor:
    return _agreement(p.j.title, p.k.title)


@_feature(_AGREEMENT)
def noun_class(p: Pairs) -> Tensor:
    return _agreement(p.j.noun_class, p.k.noun_class)


@_feature(_YES_OR_NO)
def same_person(p: Pairs) -> Tensor:
    return p.j.person == p.k.person


@_feature(_AGREEMENT)
def same_speaker(p: Pairs) -> Tensor:
    return _agreement(p.j.speaker, p.k.speaker)


@_feature(_AGREEMENT)
def same_participant(p: Pairs) -> Tensor:
    return _agreement(p.j.participant, p.k.participant)


@_feature("0 1 2 3 4+")
def turn_distance(p: Pairs) -> Tensor:
    return _binned(p.k.turn - p.j.turn, 1, 2, 3, 4)


@_feature("neither antecedent mention both")
def quotation(p: Pairs) -> Tensor:
    return p.j.quoted + 2 * p.k.quoted


@_feature("none antecedent-speaks mention-speaks")
def attribution(p: Pairs) -> Tensor:
    """Whether j says k's quotation, or k says j's."""
    return torch.where(p.j.quoted_from == p.k.head, 2, p.k.quoted_from == p.j.head)


@_feature("different same-word same-token")
def governor(p: Pairs) -> Tensor:
    """What they depend on: 0 different words, 1 equal words, 2 the very same token, as a reflexive needs."""
    return torch.where(p.j.governor == p.k.governor, 2, _same_known(p.j.governor_word, p.k.governor_word))


@_feature("none inside around")
def nesting(p: Pairs) -> Tensor:
    return torch.where(_covers(p.k, p.j), 2, _covers(p.j, p.k))


@_feature(_YES_OR_NO)
def any_apposition(p: Pairs) -> Tensor:
    return p.k.apposed_to == p.j.head


@_feature(_YES_OR_NO)
def same_role(p: Pairs) -> Tensor:
    return p.j.role == p.k.role


OURS = tuple(FEATURES)[len(CONVENTIONAL) :]
"""Released feature sets are made of these, so a new feature goes below this line."""
