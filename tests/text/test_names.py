import re
import unicodedata

import pytest

import corefnn
from corefnn.text.grammar import Gender
from corefnn.text.names import declaration, declare
from tests.helpers import groups

NAMES = [
    "Zorvan Kel-Adi",
    "Ilse van der Mök",
    "Renée d'Arcé",
    "J. R. O’Neil",
    "Işıl İnce",
    "Ἀννα Παπά",
    "Нуры Ак-Йол",
    "सीता शर्मा",
    "김민수",
    "マリー・キュリー",
    "عبد الله",
]
TOKENIZERS = {
    "spaces": str.split,
    "punctuation": re.compile(r"\w+|\S").findall,
    "characters": re.compile(r"\S").findall,
}


def gender(table, words):
    traits = declaration(declare(table), words)
    return traits and traits.gender


@pytest.mark.parametrize("tokenize", TOKENIZERS.values(), ids=TOKENIZERS)
@pytest.mark.parametrize(("declared_form", "text_form"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_name_is_found_however_it_is_cut_and_composed(tokenize, declared_form, text_form):
    for name in NAMES:
        words = tokenize(unicodedata.normalize(text_form, name))
        assert gender({unicodedata.normalize(declared_form, name): "female"}, words) == Gender.FEMALE, name
        assert gender({"Somebody Else": "female"}, words) is None


@pytest.mark.parametrize(
    "phrase",
    ["KIM", "Dr. Kim", "Dr . Kim", "Kim 's", "Kim’s", "Kim ' s", "Kim Moyo", "Kim de la Kel - Adi", "Kim さん"],
)
def test_titles_possessives_and_surnames_may_surround_a_name(phrase):
    assert gender({"Kim": "male"}, phrase.split()) == Gender.MALE


@pytest.mark.parametrize(
    "phrase", ["Kim 's brother", "Kim and Lucy", "Lucy Kim", "Kim - Ly", "Kimberly", "Kim の 兄", ""]
)
def test_a_phrase_that_only_holds_a_name_is_not_that_name(phrase):
    assert gender({"Kim": "male"}, phrase.split()) is None


def test_a_full_name_stands_for_its_double_barrelled_form():
    assert gender({"Zorvan Kel": "male"}, ["Zorvan", "Kel", "-", "Adi"]) == Gender.MALE


def test_the_closest_declaration_wins():
    table = {"Mrs Bennet": "female", "Bennet": "male", "Li Na": "female", "Lina": "male"}
    found = [gender(table, phrase.split()) for phrase in ("Mrs. Bennet", "Mr. Bennet", "Li Na", "Lina")]
    assert found == [Gender.FEMALE, Gender.MALE] * 2


@pytest.mark.parametrize("name", ["Zorvan Kel-Adi", "Ilke van der Mök", "Renée de Zorva"])
def test_the_parsed_engine_keeps_to_a_declaration(name):
    for declared, pronoun in (("male", "He"), ("female", "She")):
        resolver = corefnn.load("mention-ranking", names={name: declared})
        texts = [unicodedata.normalize("NFD", f"{name} arrived. {word} sat down.") for word in ("He", "She")]
        assert [group[-1] for result in resolver.pipe(texts) for group in groups(result)] == [pronoun]


@pytest.mark.parametrize("declared", ["Thandiwe N. Moyo", "Moyo, Thandiwe N.", "Dr. Thandiwe N. Moyo, Jr."])
@pytest.mark.parametrize("phrase", ["Thandiwe", "Moyo", "Ms. Moyo 's", "Thandiwe Moyo", "Moyo , Thandiwe N."])
def test_a_persons_full_name_matches_its_parts_and_either_order(declared, phrase):
    assert gender({declared: "female"}, phrase.split()) == Gender.FEMALE


@pytest.mark.parametrize("phrase", ["the Hill", "rose", "Hill Street", "Peter Hill", "Voss", "Blue"])
def test_what_only_looks_like_a_part_has_no_declaration(phrase):
    table = {"Rose Hill": "female", "Ida Voss": "female", "Bo Voss": "male", "Big Blue": {"class": "organization"}}
    assert gender(table, phrase.split()) is None
