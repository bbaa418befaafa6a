"""Describes mentions: type, agreement, grammatical role, and the strings that they are compared by."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corefnn.document import Span
from corefnn.parsed.attributes import Mentions, word_hash
from corefnn.parsed.syntax import labels
from corefnn.parsed.syntax.names import NameKnowledge, initials, name_at
from corefnn.parsed.syntax.parse import Parse
from corefnn.parsed.syntax.speakers import find_speakers
from corefnn.text import english
from corefnn.text.english import penn
from corefnn.text.grammar import Animacy, Determiner, Gender, Kind, Number, Role, SemanticClass
from corefnn.text.names import Declared, Name, Traits

WIDTH_BINS = (1, 2, 3, 4, 6, 9, 15)
_NO_NAME = Name("", ("",))


@dataclass(frozen=True)
class Description:
    """The attributes and the proper names of one document's mentions."""

    table: np.ndarray  # [M, fields of Mentions]
    containment: list[int]
    """``outer << 31 | inner`` for each two of their strings of which one holds the other."""
    names: list[Name | None]
    same_as: list[str]
    """The entity that the user declared each to be, if any."""


class _Meaning(NamedTuple):
    gender: int
    number: int
    animacy: int
    semantic_class: int


def describe(parse: Parse, spans: Sequence[Span], declared: Declared | None = None) -> Description:
    describer = _Describer(parse, declared or {})
    rows = [describer(start, end) for start, end in spans]
    table = np.array(rows, np.int64).reshape(-1, len(Mentions._fields))
    return Description(table, _containment(describer.strings), describer.names, describer.same_as)


def _containment(strings: dict[tuple[str, ...], int]) -> list[int]:
    lengths: dict[str, set[int]] = {}
    for string in strings:
        lengths.setdefault(string[0], set()).add(len(string))
    return [
        outer << 31 | strings[inner]
        for string, outer in strings.items()
        for offset, word in enumerate(string)
        for length in lengths.get(word, ())
        if (inner := string[offset : offset + length]) in strings
    ]


class _Describer:
    def __init__(self, parse: Parse, declared: Declared) -> None:
        self.parse = parse
        self.speaker_info = find_speakers(parse)
        self.knowledge = NameKnowledge(parse, declared)
        self.strings: dict[tuple[str, ...], int] = {}
        self.names: list[Name | None] = []
        self.same_as: list[str] = []

    def __call__(self, start: int, end: int) -> Mentions[int]:
        parse, speaker_info = self.parse, self.speaker_info
        forms, hashes, tags = parse.forms, parse.hashes, parse.tags
        first = start + (end - start > 1 and forms[start] in english.DROPPED_IN_STRING_MATCH)
        last = end - (end - first > 1 and forms[end - 1] in english.POSSESSIVE_ENDINGS)
        head = parse.head_of(first, last)
        coordinated = parse.is_coordination(head, end)

        declaration = self.knowledge.declaration(first, last, head)
        kind = self._kind(start, end, head, coordinated, declaration is not None)
        pronoun = english.PRONOUNS[forms[head]] if kind == Kind.PRONOUN else None
        name = name_at(parse, first, head) if kind == Kind.NAME else _NO_NAME
        meaning = self._meaning(kind, head, name, declaration)
        if coordinated:
            meaning = meaning._replace(gender=Gender.UNKNOWN, number=Number.PLURAL)
        self.names.append(name if kind == Kind.NAME and not coordinated else None)
        self.same_as.append(declaration.same_as if declaration and kind == Kind.NAME and not coordinated else "")

        string = tuple(forms[first:last])
        if string not in self.strings:
            self.strings[string] = word_hash(" ".join(string))
        content = [hashes[token] for token in range(first, last) if tags[token] in penn.CONTENT_TAGS]
        modifiers = [token for token in range(first, head) if tags[token] in penn.CONTENT_TAGS]
        proper = [token for token in range(first, last) if token != head and tags[token] in ("NNP", "CD")]
        acronym = initials(parse, first, last) if kind == Kind.NAME else ""
        governor, maximal = self._governor(head), self._maximal(head)
        return Mentions(
            start=start,
            end=end,
            head=head,
            governor=governor,
            maximal=maximal,
            apposed_to=self._apposed_to(start, head),
            predicate_of=self._predicate_of(head),
            quoted_from=speaker_info.quoted_from[head],
            sentence=parse.sentences[head],
            turn=speaker_info.turns[head],
            quoted=speaker_info.quoted[head],
            speaker=speaker_info.speakers[head],
            participant=self._participant(head, pronoun, name),
            kind=kind,
            pronoun=pronoun.code if pronoun else 0,
            person=pronoun.person if pronoun else 3,
            gender=meaning.gender,
            declared=bool(declaration and any(declaration[:2]) and kind == Kind.NAME and meaning.gender),
            number=meaning.number,
            animacy=meaning.animacy,
            semantic_class=meaning.semantic_class,
            noun_class=0 if pronoun else english.noun(parse.lemmas[head]).noun_class,
            entity_label=labels.ENTITY_LABELS.get(parse.entity_labels[head], 0),
            role=labels.ROLES.get(parse.relations[head], Role.OTHER),
            determiner=Determiner.NONE if pronoun else self._determiner(start, head),
            nested=maximal != head,
            reflexive=bool(pronoun) and forms[head].endswith(english.REFLEXIVE_ENDINGS),
            possessive=last < end or tags[head] == "PRP$" or forms[head] in english.POSSESSIVE_PRONOUNS,
            coordinated=coordinated,
            expletive=forms[head] == english.EXPLETIVE and self._anticipates_clause(head),
            width=bisect_left(WIDTH_BINS, end - start),
            string=self.strings[string],
            core=word_hash(" ".join(forms[first : head + 1])),
            head_word=hashes[head],
            lemma=word_hash(parse.lemmas[head]),
            modifiers=word_hash(" ".join(sorted(forms[token] for token in modifiers))),
            proper_modifiers=word_hash(" ".join(forms[token] for token in proper)),
            first_word=hashes[start],
            previous_word=hashes[start - 1] if start else 0,
            next_word=hashes[end] if end < len(hashes) else 0,
            governor_word=hashes[governor] if governor != head else 0,
            title=word_hash(name.title),
            given_name=word_hash(name.words[0]),
            acronym=word_hash(acronym),
            is_acronym=bool(acronym) and parse.words[head].replace(".", "") == acronym,
            date=self._date(first, last) if meaning.semantic_class == SemanticClass.DATE else 0,
            word_bits=sum({1 << word % 62 for word in content}),
            more_word_bits=sum({1 << word // 62 % 62 for word in content}),
        )

    def _kind(self, start: int, end: int, head: int, coordinated: bool, is_declared: bool) -> Kind:
        parse = self.parse
        form, tag = parse.forms[head], parse.tags[head]
        is_acronym = len(form) > 1 and parse.words[head].isupper() and tag not in penn.PRONOUNS
        if form in english.PRONOUNS and not is_acronym and not coordinated and (end - start == 1 or tag == "PRP"):
            return Kind.PRONOUN
        if tag in penn.PROPER_NOUNS or is_declared:
            return Kind.NAME
        # The tagger takes a rare name at the start of a sentence for an ordinary word.
        unknown = parse.words[head].istitle() and english.noun(parse.lemmas[head]) is english.UNKNOWN_NOUN
        if end - start == 1 and unknown and tag in penn.CONTENT_TAGS and parse.relations[head] in labels.ARGUMENTS:
            return Kind.NAME
        return Kind.OTHER if tag.startswith("VB") and parse.relations[head] not in labels.ARGUMENTS else Kind.NOMINAL

    def _meaning(self, kind: Kind, head: int, name: Name, declaration: Traits | None) -> _Meaning:
        parse = self.parse
        if kind == Kind.PRONOUN:
            pronoun = english.PRONOUNS[parse.forms[head]]
            is_person = pronoun.animacy == Animacy.ANIMATE
            return _Meaning(pronoun.gender, pronoun.number, pronoun.animacy, SemanticClass.PERSON * is_person)
        if kind == Kind.OTHER:
            return _Meaning(Gender.NEUTER, Number.SINGULAR, Animacy.INANIMATE, SemanticClass.OTHER)

        tag, noun = parse.tags[head], english.noun(parse.lemmas[head])
        number = (
            Number.PLURAL
            if tag in penn.PLURAL_NOUNS
            else Number.SINGULAR
            if tag in penn.NOUNS or kind == Kind.NAME
            else Number.UNKNOWN
        )
        if kind == Kind.NAME:
            gender, semantic_class, *_ = self.knowledge.traits(name, parse.entity_labels[head], declaration)
            if not semantic_class:
                gender, semantic_class = gender or noun.gender, noun.semantic_class
        else:
            semantic_class = labels.ENTITY_CLASSES.get(parse.entity_labels[head], noun.semantic_class)
            if noun.noun_class == english.ANIMAL_CLASS and not noun.gender:
                return _Meaning(Gender.UNKNOWN, number, Animacy.ANIMATE, semantic_class)
            gender = noun.gender if semantic_class in (SemanticClass.PERSON, SemanticClass.UNKNOWN) else Gender.NEUTER
        if semantic_class == SemanticClass.PERSON:
            return _Meaning(gender, number, Animacy.ANIMATE, semantic_class)
        return _Meaning(
            gender, number, Animacy.INANIMATE if gender == Gender.NEUTER else Animacy.UNKNOWN, semantic_class
        )

    def _participant(self, head: int, pronoun: english.Pronoun | None, name: Name) -> int:
        speaker_info = self.speaker_info
        if not pronoun:
            return speaker_info.speaker_names.get(name.words[0]) or speaker_info.speaker_names.get(name.words[-1], 0)
        if pronoun.person == 3 or pronoun.number == Number.PLURAL or speaker_info.quoted[head]:
            return 0
        return speaker_info.speakers[head] if pronoun.person == 1 else speaker_info.addressees[head]

    def _determiner(self, start: int, head: int) -> Determiner:
        parse = self.parse
        if any(start <= child < head and parse.relations[child] == "poss" for child in parse.children[head]):
            return Determiner.POSSESSIVE
        return english.DETERMINERS.get(parse.forms[start], Determiner.NONE)

    def _governor(self, head: int) -> int:
        """The content word that it depends on, past any preposition."""
        parent = self.parse.parents[head]
        return self.parse.parents[parent] if self.parse.relations[head] == "pobj" else parent

    def _maximal(self, head: int) -> int:
        parse, maximal, token = self.parse, head, head
        for _ in range(16):  # bounded, because a list of thousands is one chain of conjuncts
            if parse.relations[token] not in labels.INSIDE_NOUN_PHRASE:
                break
            token = parse.parents[token]
            if parse.tags[token] in penn.NOUNS:
                maximal = token
        return maximal

    def _apposed_to(self, start: int, head: int) -> int:
        parent = self.parse.parents[head]
        return parent if self.parse.relations[head] == "appos" and parent < start else -1

    def _predicate_of(self, head: int) -> int:
        parse = self.parse
        siblings = parse.children[parse.parents[head]] if parse.relations[head] == "attr" else ()
        return next((sibling for sibling in siblings if parse.relations[sibling] in labels.SUBJECTS), -1)

    def _anticipates_clause(self, head: int) -> bool:
        """Whether "it" only stands in for a later clause, as in "it is likely that" and "it is hard to"."""
        relations = {
            self.parse.relations[sibling] for sibling in self.parse.children[self.parse.parents[head]] if sibling > head
        }
        return bool(relations & {"ccomp", "xcomp"}) and bool(relations & {"acomp", "attr", "auxpass"})

    def _date(self, start: int, end: int) -> int:
        """A key that is equal for all ways of writing one day, month and year."""
        forms = self.parse.forms[start:end]
        months = [english.MONTHS[form] for form in forms if form in english.MONTHS]
        numbers = sorted("".join(filter(str.isdigit, form)) for form in forms if form[:1].isdigit())
        return word_hash(" ".join(months + numbers)) if numbers else 0
