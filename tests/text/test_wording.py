"""How replacements read. The texts are invented, and their links and results model-labelled."""

import pytest

from corefnn.document import Markup
from corefnn.text.grammar import Kind
from corefnn.text.wording import Phrase, Tagged, wording
from tests.text.marked import marked


def called(phrase, pronoun):
    """What the pronoun becomes, in mid-sentence, after a sentence that opens with the phrase."""
    edits = marked(f"[{phrase}]1 came. We saw [{pronoun}]1.").edits(careful=False)
    return edits[0].replacement if edits else None


@pytest.mark.parametrize(
    ("phrase", "pronoun", "expected"),
    [
        ("Danish/JJ Foreign Minister Lene Holm", "her/PRP", "Lene Holm"),
        ("Auditor-General Paul Oke", "him", "Paul Oke"),
        ("Former US President Tao", "him", "Tao"),
        ("President Tao", "him", "President Tao"),
        ("Coach Anna van der Berg", "her/PRP", "Anna van der Berg"),
        ("The old sailor Tom Pike", "him", "Tom Pike"),
        ("Old Mrs. Hale", "her/PRP", "Mrs. Hale"),
        ("Mrs. John Hale", "her/PRP", "Mrs. John Hale"),
        ("Mary Baker Eddy", "her/PRP", "Mary Baker Eddy"),
        ("Martin Luther King Jr", "him", "Martin Luther King Jr"),
        ("Ana Ruiz of Acme", "her/PRP", "Ana Ruiz"),
        ("The Duke of York", "him", "the Duke of York"),
        ("The Prime Minister", "him", "the Prime Minister"),
        ("The White Rabbit", "him", "the White Rabbit"),
        ("General Motors Corp", "it", "General Motors Corp"),
        ("Ana, a pilot", "her/PRP", "Ana"),
        ("The Port Authority (PA)", "it", "the Port Authority"),
        ("“Gone with the Wind”", "it", "“Gone with the Wind”"),
    ],
)
def test_a_name_is_short(phrase, pronoun, expected):
    assert called(phrase, pronoun) == expected


@pytest.mark.parametrize(
    ("phrase", "pronoun", "expected"),
    [
        ("A kayak", "it", "the kayak"),
        ("An old kayak that/WDT sank", "it", "the old kayak"),
        ("The kayak the twins sold", "it", "the kayak"),
        ("A kayak made/VBN of wood", "it", "the kayak"),
        ("The mayor of Oslo", "him", "the mayor of Oslo"),
        ("The man in the blue coat from the shop on the corner", "him", "the man in the blue coat"),
        ("Another kayak", "it", "the kayak"),
        ("Even the cook", "him", "the cook"),
        ("Two men", "them", "the two men"),
        ("Some men", "them", "the men"),
        ("More than 20 people", "them", "the people"),
        ("A lot of people", "them", "the people"),
        ("People", "them", "people"),
        ("People who ran", "them", "the people"),
        ("A fox and a heron", "them", "the fox and the heron"),
        ("Old carrier", "him", "the old carrier"),
        ("Tenant/NN", "it", "Tenant"),
        ("Bath/NN", "it", "Bath"),
        ("Water/NN", "it", "water"),
        ("Zorblax/NN", "it", "Zorblax"),
        ("NASA/NN", "it", "NASA"),
    ],
)
def test_a_description_is_definite_and_has_no_clause(phrase, pronoun, expected):
    assert called(phrase, pronoun) == expected


@pytest.mark.parametrize(
    ("phrase", "pronoun"),
    [
        ("No driver", "him"),
        ("Every driver", "him"),
        ("Few/JJ people", "them"),
        ("Not one driver", "him"),
        ("Nobody/NN", "him"),
        ("Someone/NN", "him"),
        ("One of the men", "him"),
        ("Some of the men", "them"),
        ("The blue one/NN", "it"),
        ("The (old) kayak", "it"),
        ("Her ticket", "it"),
        ("Sank", "it"),
        ("She", "her/PRP"),
        ("The keys", "it"),
        ("The kayak", "them"),
        ("Mr. Hale", "her/PRP"),
        ("Ana and Tom", "him"),
    ],
)
def test_what_names_nothing_or_disagrees_is_not_used(phrase, pronoun):
    assert called(phrase, pronoun) is None


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[The twins]1 said the boat is [theirs]1.", "The twins said the boat is the twins'."),
        ("[Ana]1 said the boat is [hers]1.", "Ana said the boat is Ana's."),
        ("[James]1 sold [his]1 boat.", "James sold James's boat."),
        ("[The Netherlands]1 sold [its]1 boat.", "The Netherlands sold the Netherlands' boat."),
        ("[The men]1 sold [their]1 boat.", "The men sold the men's boat."),
        ("[The man in the coat]1 sold [his]1 boat.", "The man in the coat sold the man's boat."),
        ("[Ana’s]1 boat sank. [Her]1 car sank.", "Ana’s boat sank. Ana’s car sank."),
        ("[Moody's]1 said [its]1 boat sank.", "Moody's said Moody's boat sank."),
        ("Before [she]1 left, [Ana Ruiz]1 waved.", "Before Ana Ruiz left, Ana Ruiz waved."),
        ("[Tom]1 met [[his]1 cook]2. [She]2 left.", "Tom met Tom's cook. Tom's cook left."),
        ("[The cook who sold [his]1 boat]1 left.", "The cook who sold the cook's boat left."),
        ("We saw [a boat]1. “[It]1 sank.”", "We saw a boat. “The boat sank.”"),
        ("We saw [npm/NNP]1. [It]1 ran.", "We saw npm. npm ran."),
        ("We saw the [White House]1. [It]1 is old.", "We saw the White House. The White House is old."),
        ("[Twins]1 Sank. [The twins]1 sold [their]1 boat.", "Twins Sank. The twins sold the twins' boat."),
        ("[Ana]1 left. [SHE]1 RAN.", "Ana left. ANA RAN."),
        (
            "[Mr. Hale]1 left. [Mr. Hale]1 ran. [Mrs. Hale]1 came. [She]1 waved.",
            "Mr. Hale left. Mr. Hale ran. Mrs. Hale came. Mrs. Hale waved.",
        ),
    ],
)
def test_possessives_capitals_and_nesting(source, expected):
    assert marked(source).rewrite(careful=False) == expected


@pytest.mark.parametrize(
    ("phrase", "sentence", "expected"),
    [
        ("Ana", "[She]1's/VBZ late.", "Ana's late."),
        ("James", "[He]1's/VBZ late.", "James is late."),
        ("James", "[He]1's/VBZ sold/VBN the boat.", "James has sold the boat."),
        ("Ana", "[She]1'll run/VB.", "Ana will run."),
        ("Ana", "[She]1'd run/VB.", "Ana would run."),
        ("Ana", "[She]1'd not left/VBN.", "Ana had not left."),
        ("The twins", "[They]1’re late.", "The twins are late."),
        ("The team", "[They]1've left/VBN.", "The team has left."),
        ("The team", "[They]1 weren't late.", "The team wasn't late."),
        ("Sam", "[They]1 also teach/VBP.", "Sam also teaches."),
        ("Sam", "[They]1 fly/VBP.", "Sam flies."),
        ("The Swans", "[They]1 are late.", "The Swans are late."),
    ],
)
def test_contractions_and_agreement(phrase, sentence, expected):
    assert marked(f"[{phrase}]1 came. {sentence}").rewrite(careful=False) == f"{phrase} came. {expected}"


@pytest.mark.parametrize(
    "source",
    [
        "[Ana]1 saw [herself]1.",
        "[Ana]1 left on [her]1 own.",
        "[The cook]1 sold [his]1 or [her]1 boat.",
        "[The cook]1 said [he]1/she left.",
        "[The boat]1 is old, isn't [it]1?",
        "[The boat]1 sank. [It]1 is raining/VBG.",
        "[The boat]1 sank. [It]1 seems/VBZ that we are late.",
        "[The boat]1 sank. [It]1 is hard/JJ to sell/VB a wreck.",
        "[The boat]1 sank. Ana did/VBD [it]1.",
        "[The boat]1 came from [IT]1 today.",
        "[The keys]1 sank. We saw [them]1 all.",
        "[The queen]1 came. [Her]1 Majesty waved.",
        "[The team]1 came. Are [they]1 late?",
        "[The team]1 came. [They]1 run/VBP and swim/VBP.",
    ],
)
def test_a_pronoun_stays_where_a_name_would_read_wrongly(source):
    assert marked(source).edits(careful=False) == []


@pytest.mark.parametrize(
    "source",
    [
        "[Nora]1 is on [her]1 way.",
        "[Nora]1 lost/VBD [her]1 temper.",
        "[Nora]1 sold [her]1 own boat.",
        "[Nora]1 came. Tom gave [her]1 money.",
        "[Nora]1 came. Tom gave [her/PRP]1 money.",
        "[Nora]1 came. Tom saw [her]1 dance.",
        "[Nora]1 came. A friend of [Nora]1 gave [her]1 money.",
        "[John Smith]1 came. [She]1 left.",
        "[Nora]1 came. [They]1 left.",
        "[The man]1 came. [She]1 left. [She]1 ran.",
        "[The boat]1 sank. We ran as [it]1 was explained/VBN.",
        "[The boat]1 sank. [It]1 was Nora who ran.",
        "[The boat]1 sank. We found/VBD [it]1 hard/JJ to sell/VB a wreck.",
        "[The boat]1 sank. Take/VB [it]1 easy/JJ.",
        "[The drink]1 is old, be/VB [it]1 tea or milk.",
        "[The boat]1 sank. [Its]1 not old.",
        "[The boat]1 is known/VBN for [it]1's/VBZ speed.",
        "[The men]1 came. The two of [them]1 left.",
        "[Ana and Tom]1 came. One of [them]1 left.",
        "[Ana or Tom]1 came. [They]1 left.",
        "[“Old Boats”]1 sold. [Its]1 author left.",
        "[Many]1 came. [They]1 left.",
    ],
)
def test_a_replacement_that_would_be_wrong_text_is_not_made(source):
    assert marked(source).edits(careful=False) == []


@pytest.mark.parametrize(
    ("source", "ending"),
    [
        ("[Nora]1 sold [her]1 boat.", "sold Nora's boat."),
        ("[Nora]1 came. Tom saw [her]1 sister.", "saw Nora's sister."),
        ("[Nora]1 came. Tom gave [her/PRP]1 a boat.", "gave Nora a boat."),
        ("[John Smith]1 came. [She]1 said [she]1 left.", "John Smith said John Smith left."),
        ("[Sam]1 came. [She]1 left.", "Sam left."),
        ("[A project with a lot of big/JJ blue keys]1 came. [It]1 sank.", "The project sank."),
        ("[The feature]1 is late, but/CC [it]1's/VBZ planned/VBN.", "but the feature is planned."),
        ("[The boat]1 is late, but/CC [it]1's/VBZ arrived/VBN.", "but the boat has arrived."),
        ("[Acme Inc.]1 came. Tom sued/VBD [it]1.", "Tom sued Acme Inc."),
        ("[Acme Inc.]1 came. [It]1 left.", "Acme Inc. left."),
        ("We bought [vitamin D./SYM]1 [It]1 came.", " Vitamin D came."),
        ("[The men]1 came. One of [them]1 left.", "One of the men left."),
        ("The [Orioles]1 game is on. [The Orioles]1 sold [their]1 boat.", "sold the Orioles' boat."),
        ("[Caviar]1 is old. We sold [the caviar]1. We had [it]1.", "We had caviar."),
    ],
)
def test_what_is_close_to_those_is_replaced(source, ending):
    assert marked(source).rewrite(careful=False).endswith(ending)


def test_a_declared_gender_overrules_a_first_names():
    source = "[John Smith]1 came. [She]1 left."
    assert marked(source, declared={"John Smith": "female"}).rewrite() == "John Smith came. John Smith left."
    assert marked("[Lio]1 came. [He]1 left.", declared={"Lio": "female"}).edits(careful=False) == []


@pytest.mark.parametrize(
    "source", ["[The boat]1 came. [These boats/NNS]1 are old.", "[The old boat]1 came. We saw the [boat]1."]
)
def test_a_description_stays_where_the_name_would_not_fit(source):
    assert marked(source).edits(all_mentions=True) == []


def test_it_after_did_is_replaced_as_the_subject_of_a_question():
    assert (
        marked("[The boat]1 sank. Did/VBD [it]1 leak/VB?").rewrite(careful=False) == "The boat sank. Did the boat leak?"
    )


def test_a_pronoun_at_odds_with_the_others_stays():
    result = marked("[Kim]1 said [she]1 sold [her]1 boat. [He]1 left. [They]1 ran.")
    assert result.rewrite(careful=False) == "Kim said Kim sold Kim's boat. He left. They ran."


def test_all_mentions_loses_no_words():
    result = marked(
        "[Ana Ruiz]1 came. [The pilot, a Dane]1, left. [The pilot who waved]1 ran. We saw [Ruiz's]1 boat, "
        "the [Ruiz]1 house and [Captain Ana Ruiz]1."
    )
    assert result.rewrite(all_mentions=True) == (
        "Ana Ruiz came. Ana Ruiz, a Dane, left. The pilot who waved ran. We saw Ana Ruiz's boat, "
        "the Ruiz house and Captain Ana Ruiz."
    )


def test_a_verb_before_inline_code_is_no_part_of_its_name():
    result = marked("[Run Make]1 first. [It]1 is old.", markup=(Markup(4, 8, "Make"),))
    assert (result.entities[0].name, result.rewrite(careful=False)) == ("Make", "Run Make first. Make is old.")


def test_a_heading_of_one_word_is_a_name_whatever_its_tag():
    def as_name(sentences):
        text = Tagged(["Widget", "It"], ["VB", "PRP"], [(0, 6), (8, 10)], sentences)
        return wording(text, Phrase(0, 1, 0, Kind.OTHER)).name

    assert as_name([0, 1]).usable
    assert not as_name([0, 0]).usable
