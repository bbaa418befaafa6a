"""Reads proper names from a parse, and pools what a whole document says about them."""

from collections import Counter, defaultdict

from corefnn.parsed.syntax import labels
from corefnn.parsed.syntax.parse import Parse
from corefnn.text import english
from corefnn.text.english import penn
from corefnn.text.grammar import Gender, SemanticClass
from corefnn.text.names import HYPHENS, Declared, Name, Traits, declaration, in_text, is_name_part


def name_at(parse: Parse, start: int, head: int) -> Name:
    """The run of capitalized words that ends at the head, split after its last title."""
    first = head
    while first > start and parse.words[first - 1][:1].isupper() and parse.tags[first - 1] in penn.NOUNS:
        first -= 1
    words = parse.forms[first : head + 1]
    for index in range(len(words) - 2, -1, -1):
        if words[index] in english.TITLES:
            return Name(words[index], tuple(words[index + 1 :]))
    return Name("", tuple(words))


def initials(parse: Parse, start: int, end: int) -> str:
    """The acronym of a name's capitalized words, or the name itself if it already is one."""
    words = [
        word
        for word, form in zip(parse.words[start:end], parse.forms[start:end], strict=True)
        if word[:1].isupper() and form not in english.COMPANY_SUFFIXES and form not in english.DETERMINERS
    ]
    if len(words) == 1:
        letters = words[0].replace(".", "")
        return letters if len(letters) > 1 and letters.isupper() else ""
    return "".join(word[0] for word in words)


class NameKnowledge:
    """Pools the evidence on each name over a document: the parser labels "Darcy" anew each time."""

    def __init__(self, parse: Parse, declared: Declared) -> None:
        self.parse, self.declared = parse, in_text(declared, parse.words, parse.tags)
        classes: dict[str, Counter[SemanticClass]] = defaultdict(Counter)
        genders: dict[str, set[Gender]] = defaultdict(set)
        for token, tag in enumerate(parse.tags):
            if tag in penn.PROPER_NOUNS and parse.relations[token] != "compound":
                title, words = name_at(parse, 0, token)
                found = SemanticClass.PERSON if title else labels.ENTITY_CLASSES.get(parse.entity_labels[token])
                if found:
                    classes[words[-1]][found] += 1
                if found == SemanticClass.PERSON and (title or len(words) > 1):
                    gender = english.title_gender(title) or english.first_name_gender(words[0])
                    genders[words[-1]] |= {gender} - {Gender.UNKNOWN}
        self.classes = {word: votes.most_common(1)[0][0] for word, votes in classes.items()}
        self.genders = {
            word: next(iter(found)) if len(found) == 1 else Gender.UNKNOWN for word, found in genders.items() if found
        }

    def declaration(self, start: int, end: int, head: int) -> Traits | None:
        """What the user declared of the whole phrase, or else of the name around its head."""
        if not self.declared:
            return None
        words, tags = self.parse.words, self.parse.tags
        first = head
        while first > start and is_name_part(words[first - 1]):
            is_joined = words[first] in HYPHENS or not words[first - 1][:1].isupper()
            if not (is_joined or tags[first - 1] in penn.NOUNS):
                break
            first -= 1
        runs = (words[start:end], words[first:end], words[first : head + 1])
        return next(filter(None, (declaration(self.declared, run) for run in runs)), None)

    def traits(self, name: Name, entity_label: str, declared: Traits | None) -> Traits:
        own = labels.ENTITY_CLASSES.get(entity_label, SemanticClass.UNKNOWN)
        pooled = self.classes.get(name.words[-1], SemanticClass.UNKNOWN)
        first_name = english.first_name_gender(name.words[0])
        labelled = (own or pooled) if len(name.words) > 1 else (pooled or own)
        semantic_class = SemanticClass.PERSON if name.title else labelled
        if first_name and not semantic_class:
            semantic_class = SemanticClass.PERSON

        if semantic_class == SemanticClass.PERSON:
            as_surname = self.genders.get(name.words[0], first_name) if len(name.words) == 1 else first_name
            gender = english.title_gender(name.title) or (
                Gender.UNKNOWN if name.title and len(name.words) == 1 else as_surname
            )
        elif len(name.words) == 1 and semantic_class != SemanticClass.DATE:
            # Small parsers often take a lone first name, or a rare one, for a place or a firm.
            gender = first_name
        else:
            gender = Gender.NEUTER if semantic_class else Gender.UNKNOWN

        if declared and (declared.gender or declared.semantic_class):
            gendered = declared.gender in (Gender.MALE, Gender.FEMALE)
            semantic_class = declared.semantic_class or (SemanticClass.PERSON if gendered else semantic_class)
            personal = gender if gender != Gender.NEUTER else Gender.UNKNOWN
            gender = declared.gender or (personal if semantic_class == SemanticClass.PERSON else Gender.NEUTER)
        return Traits(gender, semantic_class)
