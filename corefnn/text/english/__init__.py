"""English: every word list, and the tables derived from WordNet and from lists of first names."""

import gzip
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from corefnn.text import grammar
from corefnn.text.grammar import Animacy, Determiner, Gender, Number, SemanticClass

LANGUAGE = "en"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Pronoun(NamedTuple):
    code: int
    person: int
    gender: Gender
    number: Number
    animacy: Animacy


_PARADIGMS = [
    ("i me my mine myself", 1, Gender.UNKNOWN, Number.SINGULAR, Animacy.ANIMATE),
    ("we us our ours ourselves 's", 1, Gender.UNKNOWN, Number.PLURAL, Animacy.ANIMATE),
    (
        "you your yours yourself yourselves thou thee thy thine thyself ye ya y'all",
        2,
        Gender.UNKNOWN,
        Number.UNKNOWN,
        Animacy.ANIMATE,
    ),
    ("he him his himself", 3, Gender.MALE, Number.SINGULAR, Animacy.ANIMATE),
    ("she her hers herself", 3, Gender.FEMALE, Number.SINGULAR, Animacy.ANIMATE),
    ("it its itself", 3, Gender.NEUTER, Number.SINGULAR, Animacy.INANIMATE),
    ("they them their theirs themselves 'em em", 3, Gender.UNKNOWN, Number.PLURAL, Animacy.UNKNOWN),
    ("this", 3, Gender.NEUTER, Number.SINGULAR, Animacy.INANIMATE),
    ("that", 3, Gender.NEUTER, Number.SINGULAR, Animacy.INANIMATE),
    ("these those", 3, Gender.UNKNOWN, Number.PLURAL, Animacy.UNKNOWN),
    ("here there", 3, Gender.NEUTER, Number.SINGULAR, Animacy.INANIMATE),
    ("who whom whose", 3, Gender.UNKNOWN, Number.UNKNOWN, Animacy.ANIMATE),
]
PRONOUNS = {
    form: Pronoun(code, person, gender, number, animacy)
    for code, (forms, person, gender, number, animacy) in enumerate(_PARADIGMS, start=1)
    for form in forms.split()
}
PERSONAL_PRONOUNS = frozenset(form for form, pronoun in PRONOUNS.items() if pronoun.code <= grammar.PERSONAL_PRONOUNS)
PLACE_PRONOUNS = _words("here there")
POSSESSIVE_PRONOUNS = _words("my mine our ours your yours thy thine his hers its their theirs whose")
REFLEXIVE_ENDINGS = ("self", "selves")
EXPLETIVE = "it"

DROPPED_IN_STRING_MATCH = _words("a an the this these that those")
DETERMINERS = {
    word: determiner
    for determiner, words in {
        Determiner.DEFINITE: "the",
        Determiner.INDEFINITE: "a an another some one other several",
        Determiner.DEMONSTRATIVE: "this these that those such",
        Determiner.QUANTIFIER: "all any both each every either neither no many most few much more",
    }.items()
    for word in words.split()
}
POSSESSIVE_ENDINGS = _words("'s '")
FULL_FORMS = {"'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'m": "are"}

MALE_TITLES = _words("mr mister sir lord king prince duke count baron uncle father brother master monsieur")
FEMALE_TITLES = _words(
    "mrs ms miss madam madame mme lady dame queen princess duchess countess aunt mother sister mademoiselle"
)
TITLES = (
    MALE_TITLES
    | FEMALE_TITLES
    | _words(
        "dr doctor prof professor president senator sen governor gov mayor judge justice captain capt "
        "colonel col general gen major lieutenant lt sergeant sgt admiral rev reverend minister secretary"
    )
)
EXCLUSIVE_TITLES = _words("mr mrs miss")
COMPANY_SUFFIXES = _words("corp corporation inc incorporated ltd limited co company llc plc gmbh")
NOUN_GENDERS = dict.fromkeys(
    MALE_TITLES - {"count", "master"}
    | _words("man boy guy gentleman husband son dad daddy papa nephew grandfather grandson emperor monk"),
    Gender.MALE,
) | dict.fromkeys(
    FEMALE_TITLES - {"miss", "ms"}
    | _words("woman girl wife daughter mom mum mama mamma niece grandmother actress widow ladyship"),
    Gender.FEMALE,
)
MONTHS = {
    form: name
    for name in _words("january february march april may june july august september october november december")
    for form in (name, name[:3])
}
SPEECH_VERBS = _words(
    "say says said ask asks asked tell tells told reply replies replied answer answers answered cry cries "
    "cried add adds added continue continues continued exclaim exclaimed shout shouted whisper whispered "
    "write writes wrote state states stated explain explains explained observe observed remark remarked "
    "return returned repeat repeated think thought call called declare declared note noted mutter muttered "
    "murmur murmured begin began resume resumed insist insisted comment commented inquire inquired demanded"
)

OPENING_QUOTES = _words("“ `` «")
CLOSING_QUOTES = _words("” '' »")
STRAIGHT_QUOTE = '"'
SENTENCE_ENDS = _words(". ! ?")
NO_SPACE_BEFORE = CLOSING_QUOTES | _words(". , ; : ! ? ) ] } % ... … - ’ ' n't 's 'm 're 've 'll 'd")
NO_SPACE_AFTER = OPENING_QUOTES | _words("( [ { $ £ € - ‘")
TREEBANK_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


class Noun(NamedTuple):
    """A noun's first common sense in WordNet."""

    noun_class: int
    semantic_class: SemanticClass
    gender: Gender


UNKNOWN_NOUN = Noun(0, SemanticClass.UNKNOWN, Gender.UNKNOWN)
ANIMAL_CLASS = 3
COUNTABLE_CLASSES = frozenset({ANIMAL_CLASS, 4, 12, 13, 16, 18})
"""WordNet's animals, artifacts, groups, locations, people and plants."""


@cache
def _table(name: str) -> dict[str, str]:
    text = gzip.decompress((files(__name__) / "data" / f"{name}.tsv.gz").read_bytes()).decode()
    fields = text.replace("\n", "\t").split("\t")
    return dict(zip(fields[::2], fields[1::2], strict=True))


@cache
def _sense(entry: str) -> Noun:
    noun_class, semantic_class, *gender = entry.upper().split()
    return Noun(int(noun_class), SemanticClass[semantic_class], Gender[gender[0]] if gender else Gender.UNKNOWN)


def noun(lemma: str) -> Noun:
    entry = _table("nouns").get(lemma)
    sense = _sense(entry) if entry else UNKNOWN_NOUN
    if lemma in NOUN_GENDERS:
        return Noun(sense.noun_class, SemanticClass.PERSON, NOUN_GENDERS[lemma])
    return sense


def singular(plural: str) -> str:
    if plural in _table("plurals"):
        return _table("plurals")[plural]
    for ending, replacement in (("s", ""), ("es", ""), ("ies", "y"), ("men", "man")):
        if plural.endswith(ending) and (stem := plural.removesuffix(ending) + replacement) in _table("nouns"):
            return stem
    return plural.removesuffix("s") or plural


def first_name_gender(name: str) -> Gender:
    return Gender[_table("names").get(name, "unknown").upper()]


def first_names() -> tuple[list[str], list[str]]:
    """The men's and the women's."""
    male, female = ([name for name, own in _table("names").items() if own == gender] for gender in ("male", "female"))
    return male, female


def title_gender(title: str) -> Gender:
    return Gender.MALE if title in MALE_TITLES else Gender.FEMALE if title in FEMALE_TITLES else Gender.UNKNOWN


def normal_form(word: str) -> str:
    """Lower case, with one kind of apostrophe and no full stop after an abbreviation."""
    lower = word.lower().replace("’", "'")
    return lower.rstrip(".") or lower


def natural_spacing(words: list[str]) -> list[bool]:
    """Whether a space follows each word in running text, which is what parsers and encoders learnt from."""
    spaces = [word not in NO_SPACE_AFTER for word in words]
    in_quotation = False
    for position, word in enumerate(words):
        if word == STRAIGHT_QUOTE:
            in_quotation = not in_quotation
            spaces[position] = not in_quotation
        closes = word == STRAIGHT_QUOTE and not in_quotation
        if position and (closes or word.lower().replace("’", "'") in NO_SPACE_BEFORE):
            spaces[position - 1] = False
    return spaces
