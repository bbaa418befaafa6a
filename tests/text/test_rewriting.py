"""Which mentions are replaced, and how surely."""

import pickle
import random
from itertools import pairwise

import pytest

from corefnn import CorefnnError
from corefnn.document import Document, Group, Quotation, Turn
from corefnn.engine import Analysis, Linked
from corefnn.result import assemble
from corefnn.text.grammar import Kind
from corefnn.text.rewriting import CAREFUL_CONFIDENCE, Edit
from corefnn.text.wording import Phrase, Tagged, wording
from tests.text.marked import TAGS, marked


def test_an_edit_has_its_place_its_entity_and_the_confidence_of_its_whole_chain():
    result = marked("[Ana]1 sold [a boat]2. [It]2@.9 sank. [She]1@.5 left. [She]1@.8 ran.")
    assert result.edits(careful=False) == [
        Edit(17, 19, "The boat", 0.9, 1),
        Edit(26, 29, "Ana", 0.5, 0),
        Edit(36, 39, "Ana", 0.4, 0),
    ]
    assert pickle.loads(pickle.dumps(result)).edits(careful=False) == result.edits(careful=False)


@pytest.mark.parametrize(
    ("source", "confidences"),
    [
        ("[Ana Ruiz]1 left. [She]1@.5 ran. [Ruiz]1@.5 came. [She]1@.9 waved.", [0.5, 0.9]),
        ("[Ana Ruiz]1 left. [The pilot]1@.5 came. [She]1@.9 waved.", [0.45]),
        ("[Ana Ruiz]1 left. [Bea]1@.5 came. [She]1@.9 waved.", [0.45]),
        ("[She]1 left. [She]1@.5 ran. [Ana]1@.8 waved.", [0.4, 0.8]),
        ("[Tom]1 met [[his]1@.5 cook]2. [She]2@.8 left.", [0.5, 0.4]),
    ],
)
def test_a_chain_runs_to_the_nearest_mention_of_the_name(source, confidences):
    assert [edit.confidence for edit in marked(source).edits(careful=False)] == confidences


def test_min_confidence_is_of_the_chain():
    result = marked("[Ana]1 left. [She]1@.8 ran. [She]1@.9 waved.")
    assert result.rewrite(careful=False, min_confidence=0.8) == "Ana left. Ana ran. She waved."


@pytest.mark.parametrize("value", [80, 1.5, -0.1, float("nan"), "0.8", None])
def test_min_confidence_is_a_probability(value):
    result = marked("We left.")
    for call in (result.rewrite, result.edits, lambda **options: result.chunks(10, **options)):
        with pytest.raises(CorefnnError, match=r"min_confidence is .*from 0 to 1"):
            call(min_confidence=value)


@pytest.mark.parametrize(("phrase", "confidence", "count"), [("A boat", 0.8, 0), ("A boat", 0.9, 1), ("Acme", 0.8, 1)])
def test_careful_asks_more_of_an_it_that_has_only_a_description(phrase, confidence, count):
    result = marked(f"[{phrase}]1 sank. [It]1@{confidence} was old.")
    assert (len(result.edits()), len(result.edits(careful=False, min_confidence=0.7))) == (count, 1)


@pytest.mark.parametrize(
    ("uses", "pronoun", "name"), [(4, "She", "The cook"), (3, "She", "A guest"), (4, "It", "A guest")]
)
def test_a_person_with_no_name_goes_by_the_usual_description(uses, pronoun, name):
    assert marked(f"[A guest]1 came. [{pronoun}]1 sank." + " [The cook]1 left." * uses).entities[0].name == name


def test_careful_takes_only_sure_chains():
    result = marked(f"[Ana]1 left. [She]1@{CAREFUL_CONFIDENCE} ran. [She]1@.99 waved.")
    assert result.rewrite() == "Ana left. Ana ran. She waved."
    assert result.edits(min_confidence=1) == []


def test_careful_names_an_entity_once_in_a_sentence():
    result = marked("[Ana]1 sold [her]1 boat. [She]1 said [she]1 was late.")
    assert result.rewrite() == "Ana sold her boat. Ana said she was late."


@pytest.mark.parametrize("marks", ["“”", '""'])
def test_careful_leaves_quotations_alone(marks):
    result = marked(f"[Ana]1 left. Tom said {marks[0]}Go. [She]1 ran. So did we{marks[1]}. [She]1 waved.")
    assert [edit.start for edit in result.edits()] == [result.text.rindex("She")]
    assert len(result.edits(careful=False)) == 2


def test_careful_finds_quotations_among_spaced_tokens():
    result = marked('[Ana]1 left . " [She]1 ran . " We saw [her/PRP]1 .')
    assert result.rewrite() == 'Ana left . " She ran . " We saw Ana .'


def test_the_engines_quotations_are_used_where_it_gives_them():
    source = "[Ana]1 left. [She]1 ran. “[She]1 waved.”"
    assert marked(source, quotations=(Quotation(10, 18),)).rewrite() == "Ana left. She ran. “Ana waved.”"


@pytest.mark.parametrize("singletons", [False, True])
def test_a_group_is_named_by_its_members(singletons):
    group = Group(19, 23, ((0, 4), (9, 17)), 0.9)
    result = marked("[Ruta]1 met [a farmer]2. [They]3're late.", groups=(group,), singletons=singletons)
    assert result.edits(careful=False) == [Edit(19, 26, "Ruta and the farmer are", 0.9, 2 if singletons else None)]


def test_a_groups_name_passes_down_its_chain_and_up_its_members():
    group = Group(32, 36, ((10, 13), (18, 21), (27, 30)), 0.5)
    result = marked("[Ana]1 left. [She]1@.8 met [Tom]2 with [Bea]3. [They]4 sold [their]4@.5 boat.", groups=(group,))
    assert [(edit.replacement, edit.confidence) for edit in result.edits(careful=False)[1:]] == [
        ("Ana, Tom and Bea", 0.4),
        ("Ana, Tom and Bea's", 0.2),
    ]


def test_a_group_needs_names_for_all_its_members_and_a_confidence_to_be_careful():
    groups = (Group(13, 17, ((0, 3), (8, 11))),)
    assert marked("[She]1 met [Tom]2. [They]3 left.", groups=groups).edits(careful=False) == []
    result = marked("[Ana]1 met [Tom]2. [They]3 left.", groups=groups)
    assert result.edits(careful=False) == [Edit(13, 17, "Ana and Tom", None, None)]
    assert result.edits() == []


def test_speakers_name_the_entities_that_have_only_pronouns():
    turns = (Turn(0, 20, "Mirela"), Turn(21, 44, "Dario"))
    result = marked("[I]1 lent [you]2 [[my]1 drill]3.\n[I]2 have [it]3 for [you]1.", turns=turns)
    assert [entity.name for entity in result.entities] == ["Mirela", "Dario", "my drill"]
    assert result.rewrite(careful=False) == "I lent you my drill.\nI have Mirela's drill for you."
    assert (
        result.rewrite(all_mentions=True) == "Mirela lent Dario Mirela's drill.\nDario has Mirela's drill for Mirela."
    )


def test_my_is_carried_only_within_one_voice():
    assert marked("[My boat]1 sank. [It]1 was old.").rewrite(careful=False) == "My boat sank. My boat was old."
    assert marked("“[My boat]1 sank.” [It]1 was old.").edits(careful=False) == []


def jumble(rng):
    """A result with arbitrary tags, spans, heads and links, as a poor model might give."""
    words = rng.choices([*TAGS, "Ana", "Mr.", "Minister", "van", "lot", "boat", '"', "IT", "’s"], k=30)
    tags = [TAGS.get(word, "NNP") if rng.random() < 0.7 else rng.choice(sorted(set(TAGS.values()))) for word in words]
    text, tokens = "", []
    for word in words:
        text += rng.choice([" ", " ", "", "\r\n"]) + word
        tokens.append((len(text) - len(word), len(text)))
    tagged = Tagged(words, tags, tokens, [token // 12 for token in range(30)])
    document = Document("1", text, tuple(tokens), (0, 12, 24))
    spans = {(start, min(start + rng.choice([1, 1, 2, 3, 8]), 30)) for start in rng.choices(range(30), k=20)}
    linked = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        kind = Kind.PRONOUN if tags[start] in ("PRP", "PRP$") else rng.choice(list(Kind))
        flags = {flag: rng.random() < 0.2 for flag in ("plural", "possessive", "coordinated")}
        phrase = Phrase(start, end, rng.randrange(start, end), kind, **flags)
        antecedent = rng.randrange(len(linked)) if linked and rng.random() < 0.7 else None
        mention = document.mention(tokens[start][0], tokens[end - 1][1], confidence=rng.random() ** 0.1)
        linked.append(Linked(mention, antecedent, wording(tagged, phrase)))
    return assemble(document, Analysis(document.tokens, document.sentences, tuple(linked)), singletons=True)


@pytest.mark.parametrize("seed", range(10))
def test_whatever_the_links_edits_never_overlap_and_give_the_rewrite(seed):
    rng, count = random.Random(seed), 0
    for result in (jumble(rng) for _ in range(100)):
        for options in ({}, {"careful": False}, {"all_mentions": True}):
            edits, expected = result.edits(**options), result.text
            assert all(earlier.end <= later.start for earlier, later in pairwise(edits))
            for edit in reversed(edits):
                assert edit.start < edit.end
                assert edit.replacement == edit.replacement.strip() != ""
                expected = expected[: edit.start] + edit.replacement + expected[edit.end :]
            assert result.rewrite(**options) == expected
            count += len(edits)
    assert count > 20
