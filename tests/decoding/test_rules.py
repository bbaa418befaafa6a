"""The cluster ranker with its fixed weights, and the rules for names, speakers and quotations."""

import numpy as np
import pytest

from corefnn.decoding.calibration import direct_links
from corefnn.discourse import speakers
from corefnn.discourse.table import mention_table
from corefnn.text.names import Name
from tests.decoding.scripted import resolved, scored_as
from tests.helpers import groups


def test_an_entity_pools_its_members_probabilities():
    links = {(2, 0): 5, (3, 0): 1, (3, 1): 1.4, (3, 2): 1}
    assert groups(resolved("[Ola] met [Kai]. [the pilot] knew [him].", links)) == [["Ola", "the pilot", "him"]]


def test_a_link_against_an_entitys_gender_loses():
    links = {(2, 0): 5, (3, 0): 3, (3, 1): 1}
    assert groups(resolved("[Ola] met [Kai]. [She] liked [him].", links)) == [["Ola", "She"], ["Kai", "him"]]


def test_a_declared_gender_overrides_any_score():
    result = resolved("[Ola] met [Kai]. [She] left.", {(2, 0): 25, (2, 1): 0.5}, names={"ola": "male"})
    assert groups(result) == [["Kai", "She"]]


def test_a_declared_gender_draws_a_pronoun_that_has_no_better_link():
    assert groups(resolved("[Ola] met [Kai]. [He] left.", names={"ola": "male"})) == [["Ola", "He"]]
    assert groups(resolved("[Ola] met [Kai]. [He] left.", {(2, 1): 2}, names={"ola": "male"})) == [["Kai", "He"]]


def test_you_is_the_other_speaker_in_a_short_turn_only():
    talk = "A: [I] saw [you]{}\nB: [I] saw [you]"
    assert groups(resolved(talk.format(""), turns=True)) == [["I", "you"], ["you", "I"]]
    assert groups(resolved(talk.format(" there" * 40), turns=True)) == [["I", "you"]]


@pytest.mark.parametrize("label", ["Ida", "IDA", "Ida Voss (host)", "IdaVoss", "Dr. Ida Voss"])
def test_a_speakers_name_joins_their_i_whichever_comes_first(label):
    assert groups(resolved(f"Bo: Ask [Ida].\n{label}: [I] know.", turns=True)) == [["Ida", "I"]]
    assert groups(resolved(f"{label}: [I] know.\nBo: Ask [Ida].", turns=True)) == [["I", "Ida"]]


@pytest.mark.parametrize(("name", "other"), [("Voss", "Bo Voss"), ("Ruth Voss", "Bo"), ("Ida May Voss", "Bo")])
def test_a_name_that_may_be_someone_elses_joins_no_speaker(name, other):
    assert groups(resolved(f"Ida Voss: [I] know.\n{other}: [I] do.\nKai: Ask [{name}].", turns=True)) == []


@pytest.mark.parametrize(("a", "b"), [("Ida Voss", "Ruth Voss"), ("Mrs. Voss", "Miss Voss"), ("Mr. Voss", "Mrs. Voss")])
def test_relatives_stay_apart(a, b):
    assert groups(resolved(f"[{a}] met [{b}].", {(1, 0): 4})) == []


@pytest.mark.parametrize("pronoun", ["They", "Xe"])
def test_one_person_may_go_by_other_pronouns(pronoun):
    assert groups(resolved(f"[Ola] sat. [{pronoun}] left.", {(1, 0): 1})) == [["Ola", pronoun]]


def test_two_speakers_never_share_an_i_and_each_has_one():
    result = resolved(
        "Ana: [I] stay.\nBo: [I] go.\nAna: Not [me].", {(1, 0): 20, (2, 1): 20}, turns=True, singletons=True
    )
    assert [(entity.name, [m.speaker for m in entity.mentions]) for entity in result.entities] == [
        ("Ana", ["Ana", "Ana"]),
        ("Bo", ["Bo"]),
    ]


def test_a_narrator_is_one_entity():
    assert groups(resolved('[I] sat. "[I] go," said [Kai]. So [I] left.', {(1, 0): 2, (3, 1): 2})) == [
        ["I", "I"],
        ["I", "Kai"],
    ]


def test_untagged_lines_alternate_and_you_is_the_other():
    text = '"Sit," said [Ola].\n\n"No," said [Kai].\n\n"[I] ask [you]."\n\n"Never."'
    result = resolved(text)
    assert [quotation.speaker_name for quotation in result.document.quotations] == ["Ola", "Kai", "Ola", "Kai"]
    assert groups(result) == [["Ola", "I"], ["Kai", "you"]]


def test_you_follows_a_vocative_and_a_dropped_speaker_keeps_a_name():
    result = resolved('"Do [you] hear, [Kai]?" said [Ola].', vocatives=[1])
    (quotation,) = result.document.quotations
    assert (groups(result), quotation.speaker, quotation.speaker_name) == ([["you", "Kai"]], None, "Ola")


def test_a_title_in_quotation_marks_is_not_speech():
    assert resolved('[Ola] read "the long road" twice.').document.quotations == ()


def test_speech_inside_speech_has_its_own_speaker():
    result = resolved("“[Kai] said, ‘[I] am cold,’ so [I] left,” said [Ola].")
    assert [quotation.speaker_name for quotation in result.document.quotations] == ["Ola", "Kai"]
    assert groups(result) == [["Kai", "I"], ["I", "Ola"]]


def test_a_phrase_is_not_its_own_owner():
    links = {(2, 0): 1, (2, 1): 2, (3, 1): 5}
    assert groups(resolved("[Ola] met [Kai]. [[his] friend] sat.", links)) == [["Ola", "his friend"], ["Kai", "his"]]


def test_a_doubtful_link_in_mid_chain_does_not_taint_a_direct_one():
    text = "[Ola] sat. [She] ate. [She] read. [She] left."
    chained = {(1, 0): 0.5, (2, 1): 6, (3, 2): 6}
    weak, direct = (
        resolved(text, links).edits(careful=False)[-1].confidence for links in (chained, chained | {(3, 0): 6})
    )
    assert weak < direct


def test_we_is_the_speaker_and_the_nearest_other():
    result = resolved("[Ola] left. [I] called [Kai]. [We] talked.")
    assert [[result.text[start:end] for start, end in own.members] for own in result.document.groups] == [["I", "Kai"]]


def test_a_split_antecedent():
    result = resolved("[Ola] met [Kai]. [They] left.", {(2, 1): 1})
    (group,) = result.document.groups
    assert (groups(result), [result.text[start:end] for start, end in group.members]) == ([], ["Ola", "Kai"])
    assert result.rewrite(careful=False) == "Ola met Kai. Ola and Kai left."
    assert resolved("[the pilot] met [the cook]. [They] left.", {(2, 1): 3}).document.groups == ()
    assert resolved("[Ola] met [Kai] and [the twins]. [They] left.", {(3, 2): 3}).document.groups == ()


def test_a_list_is_no_member_of_a_group_beside_its_own_members():
    result = resolved("[[Ola] with [Kai]] came. [They] left.", {(3, 0): 3})
    assert (groups(result), result.document.groups) == ([["Ola with Kai", "They"]], ())


@pytest.mark.parametrize(("chance", "count"), [(0.8, 1), (0.99, 0)])
def test_a_name_that_may_be_a_persons_joins_a_group(chance, count):
    assert len(resolved("[Ola] met [Kai]. [They] left.", places={1: chance}).document.groups) == count


def test_a_nickname_stands_for_one_full_name():
    names = ["Albert Voss"] * 20 + ["Al", "Mr. Al Voss", "Alfred"] * 4
    result = resolved(" ".join(f"[{name}] sat." for name in names), otherwise=-np.inf)
    assert [set(entity.aliases) for entity in result.entities] == [{"Albert Voss", "Al", "Mr. Al Voss"}, {"Alfred"}]


def test_recurring_names_become_characters_without_any_link():
    names = ["Margaret", "Mr. Hale", "Maggie", "Mrs. Hale", "Miss Margaret Hale", "Mr. Thornton", "Thornton"] * 4
    result = resolved(" ".join(f"[{name}] sat." for name in names), otherwise=-np.inf)
    assert [set(entity.aliases) for entity in result.entities] == [
        {"Margaret", "Maggie", "Miss Margaret Hale"},
        {"Mr. Hale"},
        {"Mrs. Hale"},
        {"Mr. Thornton", "Thornton"},
    ]
    assert {entity.type for entity in result.entities} == {"person"}


def test_outside_english_an_inflected_name_links_and_declared_genders_hold():
    text, links = "[Иван Петров] знал [Сашу]. Брат [Ивана Петрова] и [она] ушли.", {(2, 0): 3, (3, 0): 4, (3, 1): 1}
    result = resolved(text, links, names={"Иван Петров": "male"}, language="ru")
    assert groups(result) == [["Иван Петров", "Ивана Петрова"], ["Сашу", "она"]]


def test_a_rival_outside_the_entity_lowers_a_direct_links_confidence():
    scores = (scored_as("[Ola] met [Kai]. [He] left.", {(2, 0): 5, (2, 1): rival}).links for rival in (-6, 2))
    found = [direct_links(links, links.partition([0, 1, 0]))[2] for links in scores]
    assert [(antecedent, round(chance, 3)) for ((antecedent, chance),) in found] == [(0, 0.993), (0, 0.946)]


def test_a_mans_wife_is_not_his_daughter():
    links = {(2, 0): 6, (4, 0): 6, (3, 1): 3}
    assert groups(resolved("[Ola] met [[his] wife] and [[his] daughter].", links)) == [["Ola", "his", "his"]]
    assert ["his wife", "his wife"] in groups(resolved("[Ola] met [[his] wife] and [[his] wife].", links))


def test_one_has_one_father_and_any_number_of_brothers():
    links = {(2, 0): 6, (4, 0): 6}
    assert ["his father", "his papa"] in groups(resolved("[Ola] met [[his] father]. Then [[his] papa] left.", links))
    assert len(groups(resolved("[Ola] met [[his] brother]. Then [[his] brother] left.", links))) == 1


def test_mrs_is_the_wife_of_mr_whichever_comes_first():
    assert ["Mrs. Hale", "his wife"] in groups(resolved("[Mrs. Hale] sat. [Mr. Hale] met [[his] wife].", {(3, 1): 6}))
    assert ["his wife", "Mrs. Hale"] in groups(resolved("[Mr. Hale] met [[his] wife]. [Mrs. Hale] sat.", {(2, 0): 6}))


def test_miss_and_a_first_name_meet_in_a_full_name():
    text = "[Miss Voss] sat. " * 4 + "[Ida Voss] sat. " + "[Ida] sat. " * 4
    links = {(4, earlier): 2 for earlier in range(4)} | {(later, 4): 2 for later in range(5, 9)}
    assert len(groups(resolved(text, links))) == 1


@pytest.mark.parametrize("span", ["Poor Ida", ", Ida", "Ida and Ruth", "Ida's Eyes"])
def test_an_alias_is_the_name_alone(span):
    result = resolved(f"[Ida] sat. [{span}] wept. [She] left.", {(1, 0): 16, (2, 1): 6})
    assert [entity.aliases for entity in result.entities] == [("Ida",)]


@pytest.mark.parametrize("decoder", ["cluster-ranking", "best-first"])
def test_a_declared_gender_binds_a_whole_chain(decoder):
    links = {(1, 0): 9, (2, 1): 9}
    result = resolved("[Ola] sat. [the pilot] knew. [He] left.", links, names={"Ola": "female"}, decoder=decoder)
    assert groups(result) == [["Ola", "the pilot"]]


@pytest.mark.parametrize("decoder", ["cluster-ranking", "best-first"])
def test_same_as_joins_and_parts_names_whatever_the_scores(decoder):
    names = {"Big Blue": {"same_as": "a"}, "Ibex": {"same_as": "A"}, "Ibex Two": {"same_as": "b"}}
    result = resolved("[Big Blue] met [Ibex Two]. [Ibex] won.", {(1, 0): 20, (2, 1): 20}, names=names, decoder=decoder)
    assert groups(result) == [["Big Blue", "Ibex"]]


def test_a_declared_full_name_binds_its_surname_unless_another_bears_it():
    names = {"Ola Moyo": "female"}
    assert groups(resolved("[Moyo] sat. [He] left.", {(1, 0): 5}, names=names)) == []
    assert groups(resolved("[Mr. Moyo] sat. [He] left.", {(1, 0): 5}, names=names)) == [["Mr. Moyo", "He"]]
    other = resolved("[Kai Moyo] came. [Moyo] sat. [He] left.", {(1, 0): 5, (2, 1): 5}, names=names)
    assert groups(other) == [["Kai Moyo", "Moyo", "He"]]


def test_an_addressee_settles_you_at_any_length():
    talk = "A: [I] saw [you]" + " there" * 40 + "\nB: [I] left\nC: [I] stayed"
    assert groups(resolved(talk, turns=True, to=["C", None, None])) == [["you", "I"]]
    assert groups(resolved("A: [I] left\nB: saw [you]", turns=True, to=[None, ""])) == []


def test_speakers_who_share_a_surname_are_not_each_compared(monkeypatch):
    firsts = [f"x{first}{second}" for first in "bcdfghjklm" for second in "bcdfghjklm"]
    compared, fits = [], speakers._fits
    monkeypatch.setattr(speakers, "_fits", lambda *pair: compared.append(pair) or fits(*pair))
    names = [Name("", ("smith",)), *(Name("", (first, "smith")) for first in firsts)]
    named = speakers._speakers_named(names, [f"{first} smith" for first in firsts])
    assert list(map(named.get, names)) == [None, *(f"{first} smith" for first in firsts)]
    assert len(compared) <= 2 * len(names)


def test_an_acronym_is_offered_its_name_though_no_link_points_there():
    scored = scored_as("[Royal Mail Group] met [Kai]. [RMG] left.", otherwise=-np.inf)
    assert mention_table(scored.text, scored.profiles, scored.links).rows[2].aliases == (0,)


@pytest.mark.parametrize("tag", ["", " said [Ola]."])
def test_a_quotations_you_is_never_its_i(tag):
    result = resolved(f'"[You] told [me] that [you] would."{tag}', {(1, 0): 9, (2, 0): 9, (2, 1): 9})
    assert groups(result) == [["You", "you"], *([["me", "Ola"]] if tag else [])]


def aliases(names):
    result = resolved(" ".join(f"[{name}] sat." for name in names), otherwise=-np.inf)
    return [set(entity.aliases) for entity in result.entities]


def test_a_surname_is_not_another_mans_first_name():
    names = ["Lewis Grant", *["Grant", "Captain Lewis", "Captain Lewis", "Lewis"] * 4]
    assert aliases(names) == [{"Lewis Grant", "Grant"}, {"Captain Lewis", "Lewis"}]


def test_a_first_name_needs_a_link_to_a_full_name_whose_surname_comes_later():
    known, newcomer = ["Ruth"] * 4, ["Ruth Voss", *["Miss Voss"] * 4]
    assert aliases(known + newcomer) == [{"Ruth"}, {"Ruth Voss", "Miss Voss"}]
    assert aliases(["Miss Voss", *known, *newcomer]) == [{"Ruth Voss", "Miss Voss", "Ruth"}]


@pytest.mark.parametrize("uses", [1, 4])
def test_a_bare_surname_is_the_mans_where_his_sister_is_miss(uses):
    names = ["Mr. Voss", "Miss Voss", "Voss"] * uses
    links = {
        (later, earlier): 4 + (names[earlier] == "Miss Voss") for later in range(len(names)) for earlier in range(later)
    }
    result = resolved(" ".join(f"[{name}] sat." for name in names), links)
    assert set(result.entities[0].aliases) == {"Mr. Voss", "Voss"}


def test_a_woman_may_go_by_the_surname_that_her_husband_has():
    text = "[Ida Voss] met [Mr. Voss]. [Voss] won. [She] left."
    assert groups(resolved(text, {(2, 0): 5, (3, 2): 5})) == [["Ida Voss", "Voss", "She"]]
    text = "[Mr. Voss] sat. [Voss] won." + " [She] left." * 3
    assert groups(resolved(text, {(later, 1): 5 for later in (2, 3, 4)})) == [["Voss", "She", "She", "She"]]


@pytest.mark.parametrize("title", ["Dr.", "Ms."])
def test_a_woman_with_a_title_of_her_own_may_go_by_her_surname(title):
    text = f"[{title} Voss] met [Mr. Voss]. [Voss] won. [She] left."
    assert groups(resolved(text, {(2, 0): 5, (3, 2): 5})) == [[f"{title} Voss", "Voss", "She"]]


def test_one_stray_pronoun_does_not_part_a_man_from_his_surname():
    text = "[Mr. Voss] sat. " + "[Voss] sat. " * 4 + "[She] left. [Voss] met [her]."
    assert groups(resolved(text, {(5, 4): 1, (7, 6): 0, (1, 0): 3}, otherwise=-np.inf))[0][:2] == ["Mr. Voss", "Voss"]


def test_a_rare_nickname_does_not_part_a_name_from_its_other_nickname():
    assert {"Elizabeth", "Miss Eliza"} <= aliases(["Elizabeth"] * 8 + ["Miss Eliza"] * 4 + ["Lizzy"] * 2)[0]


def test_a_relative_in_between_does_not_hide_a_distant_name():
    text = "[Mr. Voss] sat. [Mrs. Voss] sat. " + "[rain] fell. " * 210 + "[Mr. Voss] left."
    assert groups(resolved(text, otherwise=-np.inf)) == [["Mr. Voss", "Mr. Voss"]]


@pytest.mark.parametrize("word", ["Papa", "Dear", "Captain"])
def test_a_form_of_address_makes_no_character(word):
    assert aliases([word, "Ida"] * 5) == [{"Ida"}]


def test_two_speakers_each_have_their_own_van():
    talk = "Ana: [[My] van] broke.\n{}: [[My] van] too."
    assert groups(resolved(talk.format("Bo"), {(2, 0): 3}, turns=True)) == []
    assert ["My van", "My van"] in groups(resolved(talk.format("Ana"), {(2, 0): 3}, turns=True))


def test_she_prefers_a_person_to_a_firm():
    result = resolved("[Ola] joined [Halden]. [She] left.", {(2, 0): 2, (2, 1): 3}, firms=[1])
    assert groups(result) == [["Ola", "She"]]
