"""What English names say about whether they are one person's, and the pronouns that people go by."""

from functools import cache, lru_cache
from itertools import dropwhile

from corefnn.text import english
from corefnn.text.grammar import Gender, Likeness
from corefnn.text.names import Name, titles_clash

_NEOPRONOUNS = (
    "xe xem xyr xyrs xir xemself",
    "ze zie sie hir hirs zir zirs zem hirself zirself",
    "ey eir eirs emself",
    "fae faer faers faerself",
)
_NOMINATIVES = {english.PRONOUNS[form].code: form for form in ("he", "she", "it", "they")}
PRONOUN_SETS = {
    **{
        form: _NOMINATIVES[own.code]
        for form, own in english.PRONOUNS.items()
        if own.code in _NOMINATIVES and form not in ("em", "'em")
    },
    "themself": "they",
    **{form: forms.split()[0] for forms in _NEOPRONOUNS for form in forms.split()},
}
"""Each third-person form's nominative. The clipped "'em" is left out, since nothing can stand in its place."""
FIRST_PERSON = frozenset(form for form, own in english.PRONOUNS.items() if own.code == english.PRONOUNS["i"].code)

KIN = {
    form: forms.split("/")[0]
    for forms in english._words(
        "father/dad/daddy/papa mother/mom/mum/mama/mamma husband wife "
        "son daughter brother sister uncle aunt nephew niece"
    )
    for form in forms.split("/")
}
"""Each word's relative."""

SURNAME_TITLES = english.TITLES - english.MALE_TITLES - english.FEMALE_TITLES | {"mr", "mrs", "ms"}
"""Before a single word, these make it a surname. "Sir", "Miss" and "Aunt" may take a first name."""

EPITHETS = frozenset({"my", "dear", "dearest", "darling", "poor"})
_RANKS = frozenset({"mr", "mrs", "miss", "lady", "sir", "lord"})
"""Of which one person has one at a time."""


@lru_cache(maxsize=20_000)
def likeness(a: Name, b: Name) -> Likeness:
    if a == b:
        return Likeness.SAME
    if titles_clash(a.title, b.title) or (a.title != b.title and {a.title, b.title} <= _RANKS):
        return Likeness.CONTRADICTORY
    short, long = sorted((a.words, b.words), key=len)
    if set(short) <= set(long):
        return Likeness.COMPATIBLE
    same_first = is_same_first_name(short[0], long[0])
    if len(short) == 1:
        return Likeness.COMPATIBLE if same_first else Likeness.UNRELATED
    if same_first:
        return Likeness.COMPATIBLE if short[-1] == long[-1] else Likeness.UNRELATED  # she may have married
    return Likeness.UNRELATED if short[0] in long else Likeness.CONTRADICTORY


def is_same_first_name(a: str, b: str) -> bool:
    """Or one is the other's initial or nickname."""
    return a == b or (a[0] == b[0] and 1 in (len(a), len(b))) or b in nicknames_of(a) or a in nicknames_of(b)


def nicknames_of(name: str) -> set[str]:
    return _nicknames().get(name, set())


def is_title(word: str) -> bool:
    return english.normal_form(word) in english.TITLES


def is_form_of_address(word: str) -> bool:
    """Whether it fits many people, as "Captain", "Papa" and "dear" do, though a tagger may take it for a name."""
    form = english.normal_form(word)
    if form in english.TITLES or form in KIN or form in EPITHETS or form == "ma'am":
        return True
    return word.islower() and english.noun(form) != english.UNKNOWN_NOUN and not english.first_name_gender(form)


def without_epithets(words: list[str]) -> list[str]:
    """A name, less the words of "Poor Jane" and "My dear Jane" that their capitals make look like part of it."""
    if len(words) < 2 or words[0].lower() not in EPITHETS:
        return words
    return [*dropwhile(lambda word: word.lower() in EPITHETS or word.islower(), words[:-1]), words[-1]]


@cache
def _nicknames() -> dict[str, set[str]]:
    import nicknames

    return dict(nicknames.NickNamer().nickname_lookup)


def is_pronoun(form: str) -> bool:
    """Of a word's `normal_form`. Neopronouns count."""
    return form in english.PRONOUNS or form in PRONOUN_SETS


def pronoun_gender(form: str) -> tuple[Gender, bool]:
    """A third-person pronoun's gender, and whether it is an epicene one, which has none. "This" is neither."""
    if form not in PRONOUN_SETS:
        return Gender.UNKNOWN, False
    gender = english.PRONOUNS[form].gender if form in english.PRONOUNS else Gender.UNKNOWN
    return gender, not gender
