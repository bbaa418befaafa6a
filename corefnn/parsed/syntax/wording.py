"""How a mention reads: what is needed to name an entity after it, or to put another phrase in its place."""

from typing import NamedTuple

from corefnn.parsed.syntax import labels
from corefnn.parsed.syntax.parse import Parse
from corefnn.scorers.attributes import Kind, Mentions, Number
from corefnn.text import english


class Wording(NamedTuple):
    kind: int
    third_person_pronoun: bool
    replaceable: bool
    """False where a name would read wrongly: verbs, reflexives, appositives and predicates."""
    possessive: bool
    plural: bool
    name_end: int
    """The character at which it ends, less any possessive ending, aside or relative clause."""
    keeps_capital: bool
    needs_capital: bool
    clitic_end: int
    clitic: str
    """The full form of a contraction after it that only a pronoun can carry, as in "they're"."""


def wording(parse: Parse, m: Mentions[int]) -> Wording:
    end = m.end - (m.end - m.start > 1 and parse.forms[m.end - 1] in english.POSSESSIVE_ENDINGS)
    if not m.coordinated:
        end = next((token for token in range(m.head + 1, end) if parse.tags[token] in labels.ASIDE_STARTS), end)
    clitic = ""
    if m.kind == Kind.PRONOUN and m.end < len(parse):
        before_participle = "VBN" in parse.tags[m.end + 1 : m.end + 3] and "VB" not in parse.tags[m.end + 1 : m.end + 3]
        full_forms = english.FULL_FORMS_BEFORE_PARTICIPLE if before_participle else english.FULL_FORMS
        clitic = full_forms.get(parse.forms[m.end], "")
    first, form = parse.words[m.start], parse.forms[m.head]
    opens = m.start == 0 or parse.sentences[m.start - 1] != parse.sentences[m.start] or parse.tags[m.start - 1] == "``"
    proper = parse.tags[m.start] in labels.PROPER_NOUNS or (m.kind == Kind.NAME and m.start == m.head)
    inherent = proper or first[1:] != first[1:].lower() or bool(parse.entity_labels[m.start] == "NORP")
    is_pronoun = m.kind == Kind.PRONOUN
    return Wording(
        kind=m.kind,
        third_person_pronoun=is_pronoun and m.person == 3 and form in english.PERSONAL_PRONOUNS,
        replaceable=m.kind != Kind.OTHER and not m.reflexive and (is_pronoun or m.apposed_to == m.predicate_of == -1),
        possessive=bool(m.possessive),
        plural=m.number == Number.PLURAL,
        name_end=parse.offsets[end - 1][1],
        keeps_capital=inherent or not opens,
        needs_capital=first[:1].isupper() and (opens or (is_pronoun and m.person == 3)),
        clitic_end=parse.offsets[m.end][1] if clitic else 0,
        clitic=clitic,
    )


def inflect(name: str, source: Wording, target: Wording, apostrophe: str) -> str:
    """An entity's name, taken from the source mention, as it must read in the target's place."""
    if target.needs_capital:
        name = name[:1].upper() + name[1:]
    elif not source.keeps_capital:
        name = name[:1].lower() + name[1:]
    if target.possessive:
        name += apostrophe if source.plural and name.endswith("s") else f"{apostrophe}s"
    return f"{name} {target.clitic}" if target.clitic else name
