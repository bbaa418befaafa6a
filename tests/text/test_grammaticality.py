"""In every mode a replacement is grammatical or isn't made, over generated names, verbs and constructions.

Each case carries its own right text, built from the tables here and not by the rewriter's rules.
"""

import random
import re
from typing import NamedTuple

import pytest

from tests.text.marked import marked

MODES = ({}, {"careful": False}, {"all_mentions": True})
WOMEN = ("Ingrid", "Maria Okoro", "Agnes", "Mrs. Hale", "Priya", "Helen Marsh")
MEN = ("Tom", "James", "Omar Haddad", "Mr. Pike", "Felix", "Lars")
VERBS = {
    "have": "has",
    "own": "owns",
    "carry": "carries",
    "buy": "buys",
    "watch": "watches",
    "fix": "fixes",
    "miss": "misses",
    "need": "needs",
    "veto": "vetoes",
    "wash": "washes",
}
OBJECTS = ("a van", "two horses/NNS", "the lease", "an old piano")
GIFTS = ("money", "advice", "flowers/NNS", "work", "good/JJ news", "directions/NNS", "medicine")
GIVING = ("gave", "sent", "offered", "brought", "showed", "promised", "owed")


class Referent(NamedTuple):
    first: str
    """As the text first mentions it."""
    name: str
    possessive: str
    plural: bool
    pronouns: tuple[str, str, str]


def referent(rng):
    woman, man = rng.choice(WOMEN), rng.choice(MEN)
    she, he, it, they = ("she", "her", "her"), ("he", "him", "his"), ("it", "it", "its"), ("they", "them", "their")
    one, firm = rng.choice(["team", "company", "committee", "class"]), rng.choice(["Acme Inc.", "Norvik", "Siemens"])
    many = rng.choice(["twins", "students", "neighbours"])
    return rng.choice(
        [
            Referent(woman, woman, f"{woman}'s", False, she),
            Referent(man, man, f"{man}'s", False, he),
            Referent("A nurse", "the nurse", "the nurse's", False, rng.choice([she, he])),
            Referent(firm, firm, f"{firm}'s", False, it),
            Referent(f"The {one}", f"the {one}", f"the {one}'s", False, rng.choice([it, they])),
            Referent(f"The {many}/NNS", f"the {many}", f"the {many}'", True, they),
            Referent("The children/NNS", "the children", "the children's", True, they),
            Referent("The police", "the police", "the police's", True, they),
            Referent(f"{man} and {woman}", f"{man} and {woman}", f"{man} and {woman}'s", True, they),
            Referent("A cook and a nurse", "the cook and the nurse", "the cook and the nurse's", True, they),
        ]
    )


def constructions(rng, who):
    """Marked sentences, each with the grammatical ways to name its pronoun. There may be none."""
    (subject, object, owner), name = who.pronouns, who.name
    opening, capital = f"[{subject.title()}]1", name[0].upper() + name[1:]
    (base, third), (second, second_third) = rng.sample(sorted(VERBS.items()), 2)
    thing, adverb = rng.choice(OBJECTS), rng.choice(["", "also ", "never/RB "])
    is_they = subject == "they"

    def said(plural, singular):
        return f"{plural}/VBP" if is_they else f"{singular}/VBZ"

    def named(plural, singular):
        return plural if who.plural else singular

    verb, be, have = named(base, third), named("are", "is"), named("have", "has")
    short_be, short_have = ("'re", "'ve") if is_they else ("'s/VBZ", "'s/VBZ")
    is_short_name = subject in ("he", "she") and name[0].isupper() and name[-1] not in "sx"
    contracted = [f"{capital}'s"] * is_short_name
    yield f"{opening} {adverb}{said(base, third)} {thing}.", [f"{capital} {adverb}{verb} {thing}."]
    yield (
        f"{opening} {said('do', 'does')}n't {base}/VB {thing}.",
        [f"{capital} {named('do', 'does')}n't {base} {thing}."],
    )
    yield f"{opening} {'were' if is_they else 'was'} late.", [f"{capital} {named('were', 'was')} late."]
    yield f"{opening}{short_be} late.", [f"{start} late." for start in (f"{capital} {be}", *contracted)]
    for rest in (f"sold/VBN {thing}", "arrived/VBN", "been/VBN late"):
        yield f"{opening}{short_have} {rest}.", [f"{start} {rest}." for start in (f"{capital} {have}", *contracted)]
    yield f"{opening}'ll {base}/VB {thing}.", [f"{capital} will {base} {thing}."]
    yield f"{opening}'d sold/VBN {thing}.", [f"{capital} had sold {thing}."]
    yield (
        f"{opening} {said(base, third)} {thing} and {said(second, second_third)} a barn.",
        [f"{capital} {verb} {thing} and {named(second, second_third)} a barn."],
    )
    yield f"{said('Are', 'Is')} [{subject}]1 late?", [f"{be.title()} {name} late?"]
    yield f"Did/VBD [{subject}]1 {base}/VB {thing}?", [f"Did {name} {base} {thing}?"]
    yield f"{opening}, however/RB, {said(base, third)} {thing}.", [f"{capital}, however, {verb} {thing}."]
    yield f"We thanked/VBD [{object}/PRP]1.", [f"We thanked {name.removesuffix('.')}."]
    yield f"We painted/VBD [{owner}]1 old barn.", [f"We painted {who.possessive} old barn."]
    giving, gift = rng.choice(GIVING), rng.choice(GIFTS)
    yield f"We {giving}/VBD [{object}/PRP]1 {gift}.", [f"We {giving} {name} {gift}."]
    yield f"The barn is [{owner}]1 own.", []
    if is_they:
        for rest in ("both left", "hurt/VBD themselves/PRP", "met each other/JJ", "were old friends/NNS"):
            yield f"{opening} {rest}.", [f"{capital} {rest}."] * who.plural
        yield "One of [them]1 left.", [f"One of {name} left."] * (who.plural and " and " not in name)


def cases(seed, count):
    rng = random.Random(seed)
    for who in (referent(rng) for _ in range(count)):
        lead = f"[{who.first}]1 {rng.choice(['came', 'waved', 'spoke'])}. "
        for sentence, right in constructions(rng, who):
            yield who, lead + sentence, {plain(lead + own) for own in right}


def plain(source):
    return re.sub(r"\[|\]\d|/[A-Z]+\$?", "", source)


def mistagged(source, rng):
    """With the slips that taggers make."""
    for right, wrong in (("/VBP", rng.choice(["/VB", "/NN"])), ("her/PRP", "her"), (" and ", " and/IN ")):
        source = source.replace(right, wrong, 1) if rng.random() < 0.3 else source
    return source


@pytest.mark.parametrize("seed", range(5))
def test_with_right_links_and_some_wrong_tags(seed):
    rng, replaced, total = random.Random(seed), 0, 0
    for _, source, right in cases(seed, 25):
        result = marked(mistagged(source, rng))
        for options in MODES:
            assert result.rewrite(**options) in right | {result.text}, source
        replaced, total = replaced + bool(result.edits()), total + 1
    assert replaced > 0.6 * total


def test_with_a_models_own_tags_and_links(loaded):
    examples = list(cases(0, 12))
    results = loaded("small").pipe(plain(source) for _, source, _ in examples)
    judged = 0
    for (who, source, right), result in zip(examples, results, strict=True):
        pronoun = len(plain(source[: source.rindex("[")]))
        entities = [[mention.start for mention in entity.mentions] for entity in result.entities]
        if entities == [[0, pronoun]] and result.entities[0].mentions[0].text == plain(who.first):
            judged += bool(result.edits(careful=False))
            assert all(result.rewrite(**options) in right | {result.text} for options in MODES), result.rewrite(
                careful=False
            )
    assert judged > len(examples) / 3
