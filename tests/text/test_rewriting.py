"""Which mentions are replaced, and how surely."""

import pickle
import random
from itertools import pairwise

import pytest

from corefnn import CorefnnError
from corefnn.document import Document, Group, Heading, Mention, Quotation, Turn
from corefnn.engine import Analysis, ResolvedMention
from corefnn.result import assemble
from corefnn.text.grammar import Kind
from corefnn.text.rewriting import CAREFUL_CONFIDENCE, Edit
from corefnn.text.rewriting.chains import surest_chains
from corefnn.text.rewriting.confidence import read_weights
from corefnn.text.wording import Phrase, Tagged, wording
from tests.text.marked import TAGS, marked

CHAIN_ALONE = {"chain": 1.0}
"""Weights under which an edit's confidence is the product along its chain."""


def test_an_edit_has_its_place_its_entity_its_source_and_a_confidence():
    result = marked("[Ana]1 sold [a boat]2. [It]2@.9 sank. [She]1@.5 left. [She]1@.8 ran.", weights=CHAIN_ALONE)
    assert result.edits(careful=False) == [
        Edit(17, 19, "The boat", 0.9, 1),
        Edit(26, 29, "Ana", 0.5, 0),
        Edit(36, 39, "Ana", 0.4, 0),
    ]
    assert [edit.source.text for edit in result.edits(careful=False)] == ["a boat", "Ana", "Ana"]
    assert pickle.loads(pickle.dumps(result)).edits(careful=False) == result.edits(careful=False)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[Ana Ruiz]1 left. [She]1@.5 ran. [Ruiz]1@.5 came. [She]1@.9 waved.", [("Ana Ruiz", 0.5), ("Ana Ruiz", 0.9)]),
        ("[She]1 left. [She]1@.5 ran. [Ana]1@.8 waved.", [("Ana", 0.4), ("Ana", 0.8)]),
        ("[Tom]1 met [[his]1@.5 cook]2. [She]2@.8 left.", [("Tom's", 0.5), ("Tom's cook", 0.4)]),
        # The name that the chain reaches first wins over a distant one.
        ("[Ana Ruiz]1 left. [Ana Ruiz]1 ran. [Bea]1 came. [She]1@.9 waved.", [("Bea", 0.9)]),
        ("[My mother]1 left. [Tom's mother]1 came. [She]1@.9 waved.", [("Tom's mother", 0.9)]),
        # A description gives way to a proper name or a fuller description only if that is nearly as sure.
        ("[Ana Ruiz]1 left. [The pilot]1@.98 came. [She]1@.9 waved.", [("Ana Ruiz", 0.882)]),
        ("[Ana Ruiz]1 left. [The pilot]1@.98 came. [She]1@.81 waved.", [("The pilot", 0.81)]),
        ("[Ana Ruiz]1 left. [The pilot]1@.9 came. [She]1@.9 waved.", [("The pilot", 0.9)]),
        ("[Ana Ruiz]1 left. [The pilot]1@.5 came. [She]1@.6 waved.", [("The pilot", 0.6)]),
        ("[The mayor of Oslo]1 left. [The mayor]1@.97 came. [She]1 waved.", [("The mayor of Oslo", 0.97)]),
        ("[The mayor of Oslo]1 left. [The mayor]1@.5 came. [She]1@.9 waved.", [("The mayor", 0.9)]),
    ],
)
def test_which_name_a_chain_leads_to(source, expected):
    edits = marked(source, weights=CHAIN_ALONE).edits(careful=False)
    assert [(edit.replacement, edit.confidence) for edit in edits] == expected


@pytest.mark.parametrize("seed", range(20))
def test_the_surest_chain_is_the_best_of_all_paths(seed):
    rng = random.Random(seed)
    mentions = [Mention(place, place + 1, confidence=rng.random()) for place in range(8)]
    ends = {mentions[0], rng.choice(mentions)}
    shortcuts = {m: [(other, rng.random()) for other in mentions[: m.start] if rng.random() < 0.4] for m in mentions}

    def paths(mention):
        if mention in ends:
            return [(1.0, mention)]
        links = [(mentions[mention.start - 1], mention.confidence), *shortcuts[mention]]
        return [(rest * chance, end) for other, chance in links for rest, end in paths(other)]

    chains = surest_chains(mentions, ends, shortcuts, ())
    assert [(chains[m].probability, chains[m].end) for m in mentions] == [max(paths(m)) for m in mentions]


@pytest.mark.parametrize(
    ("surer", "less_sure"),
    [
        ("[A boat]1 sank. [It]1@.8 was old.", "[A boat]1 sank in the bay. [It]1@.8 was old."),
        ("[Ana]1 left. [She]1@.8 ran. [She]1 sank.", "[John]1 left. [She]1@.8 ran. [She]1 sank."),
    ],
)
def test_rivals_and_disagreement_lower_the_confidence(surer, less_sure):
    first, second = (marked(source).edits(careful=False)[0].confidence for source in (surer, less_sure))
    assert first > second


@pytest.mark.parametrize("weights", [[1.0], {"bias": "1"}, {"bias": float("nan")}, {"moon": 1.0}])
def test_a_checkpoints_bad_weights_are_refused(weights):
    with pytest.raises(CorefnnError, match=r"config.json: .*replacement_weights"):
        read_weights({"replacement_weights": weights}, "config.json")


def test_min_confidence():
    result = marked("[Ana]1 left. [She]1@.8 ran. [She]1@.9 waved.", weights=CHAIN_ALONE)
    assert result.rewrite(careful=False, min_confidence=0.8) == "Ana left. Ana ran. She waved."


PAIR = marked("[Ana Ruiz]1 sold [a boat]2. [She]1 left. [It]2 sank. [Ruiz]1 sold [its]2 keys.")


@pytest.mark.parametrize("only", [["Ana Ruiz"], "ruiz", [0], 0, PAIR.entities[:1], PAIR.entities[0], {"Ruiz", "Tom"}])
def test_only_chosen_entities_are_replaced(only):
    assert PAIR.rewrite(only=only) == "Ana Ruiz sold a boat. Ana Ruiz left. It sank. Ruiz sold its keys."


def test_choosing_no_entity_replaces_nothing():
    assert PAIR.edits(only=[]) == PAIR.edits(only="she") == []


def test_chosen_names():
    names = {"Ruiz": "Dr. Ruiz", "the boat": "the old ferry"}
    assert PAIR.rewrite(names=names) == (
        "Ana Ruiz sold a boat. Dr. Ruiz left. The old ferry sank. Ruiz sold the old ferry's keys."
    )
    assert PAIR.rewrite(names=names, only=[0], all_mentions=True) == (
        "Dr. Ruiz sold a boat. Dr. Ruiz left. It sank. Dr. Ruiz sold its keys."
    )


@pytest.mark.parametrize(
    ("source", "name", "expected"),
    [
        ("[She]1 left. [Her]1 boat sank.", "Ana", "Ana left. Ana's boat sank."),
        ("[The men]1 left. [They]1 are late.", "the crew", "The men left. The crew is late."),
        ("[The team]1 left. [They]1 are late.", "the players", "The team left. The players are late."),
        ("[Tom]1 met [[his]1 cook]2. [She]2 left.", "Mr. Pike", "Tom met his cook. Mr. Pike's cook left."),
    ],
)
def test_a_chosen_name_fits_its_place(source, name, expected):
    assert marked(source).rewrite(names={0: name}) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"only": [2]}, "only has 2: give a name, one of this result's 2 entities"),
        ({"only": [True]}, "only has True"),
        ({"only": [[0]]}, r"only has \[0\]"),
        ({"only": marked("[Tom]1 ran. [He]1 left.").entities}, "only has the entity 'Tom'"),
        ({"names": ["Ana"]}, "names is a list"),
        ({"names": {"Ruiz": " "}}, "give the words to call it by"),
    ],
)
def test_bad_choices(options, message):
    with pytest.raises(CorefnnError, match=message):
        PAIR.rewrite(**options)


@pytest.mark.parametrize("value", [80, 1.5, -0.1, float("nan"), "0.8", None])
def test_min_confidence_is_a_probability(value):
    result = marked("We left.")
    for call in (result.rewrite, result.edits, lambda **options: result.chunks(10, **options)):
        with pytest.raises(CorefnnError, match=r"min_confidence is .*from 0 to 1"):
            call(min_confidence=value)


@pytest.mark.parametrize(
    ("uses", "pronoun", "name"), [(4, "She", "The cook"), (3, "She", "A guest"), (4, "It", "A guest")]
)
def test_a_person_with_no_name_goes_by_the_usual_description(uses, pronoun, name):
    assert marked(f"[A guest]1 came. [{pronoun}]1 sank." + " [The cook]1 left." * uses).entities[0].name == name


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[The director, Ana Ruiz]1, came. [She]1 left.", ["Ana Ruiz"]),
        ("[The mayor of Paris, Texas]1, came. [She]1 left.", ["The mayor of Paris"]),
        ("[Madam]1 came. [She]1 left.", []),
        ("Each man bought [a boat]1. [It]1 sank.", []),
        ("Each man left. Ana bought [a boat]1. [It]1 sank.", ["The boat"]),
        ("We have [1/CD boat]1. [It]1 sank.", ["The boat"]),
        ("We sold [a boat with a bunch of keys]1. [It]1 sank.", ["The boat"]),
    ],
)
def test_only_what_picks_out_one_thing_is_a_name(source, expected):
    assert [edit.replacement for edit in marked(source).edits(careful=False)] == expected


def test_a_markdown_heading_keeps_its_words_and_so_its_anchor():
    source, headings = "[Ana]1 left. [She]1 ran. [She]1 waved.", (Heading(10, 18, 2, "She ran."),)
    assert marked(source, headings=headings, text_format="markdown").rewrite() == "Ana left. She ran. Ana waved."
    assert marked(source, headings=headings, text_format="html").rewrite() == "Ana left. Ana ran. Ana waved."


def test_careful_takes_only_sure_chains():
    result = marked(f"[Ana]1 left. [She]1@{CAREFUL_CONFIDENCE} ran. [She]1@.99 waved.", weights=CHAIN_ALONE)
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
    result = marked(
        "[Ana]1 left. [She]1@.8 met [Tom]2 with [Bea]3. [They]4 sold [their]4@.5 boat.",
        groups=(group,),
        weights=CHAIN_ALONE,
    )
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


def test_an_addressee_names_you():
    result = marked("[You]1 were late. We saw [your]1 boat.", turns=(Turn(0, 32, "Mirela", "Dario"),))
    assert result.rewrite(all_mentions=True) == "Dario was late. We saw Dario's boat."


def test_my_is_carried_only_within_one_voice():
    assert marked("[My boat]1 sank. [It]1 was old.").rewrite(careful=False) == "My boat sank. My boat was old."
    assert marked("“[My boat]1 sank.” [It]1 was old.").edits(careful=False) == []


def test_a_plain_texts_labels_part_its_voices():
    chat = "Ana: We saw [your boat]1 in the bay.\n{}: [It]1 was old and blue.\nAna: We are late.\nTom: We are late."
    assert [len(marked(chat.format(name)).edits(careful=False)) for name in ("Ana", "Tom")] == [1, 0]


def test_a_headlines_bare_office_is_no_name():
    assert marked("[Gunman]1 ran. [A tall gunman]1 left. [He]1 waved.").edits()[0].replacement == "The tall gunman"
    result = marked("[Comedian]1 ran. [Tom]1 left. [The comedian]1 came. [He]1 waved.")
    assert (result.entities[0].name, result.edits()[0].replacement) == ("Tom", "Tom")
    assert marked("[Acme Bank]1 sank. [The bank]1 was old. [It]1 was late.").entities[0].name == "Acme Bank"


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
        entity = rng.choice(linked).entity if linked and rng.random() < 0.7 else len(linked)
        mention = document.mention(tokens[start][0], tokens[end - 1][1], confidence=rng.random() ** 0.1)
        linked.append(ResolvedMention(mention, entity, wording(tagged, phrase)))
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
