from dataclasses import replace

import pytest

from corefnn import formats
from corefnn.document import Group
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats import from_record
from tests.formats.samples import CONLLU, resolved, texts, written


def row(id, form, misc="_", head="_"):
    return f"{id}\t{form}\t_\t_\t_\t_\t{head}\t_\t_\t{misc}\n"


def test_text_follows_spacing_and_multiword_tokens(load):
    (document,) = load(CONLLU, "conllu")
    assert document.text == "Ingrid's van broke, the red one.\nBlames the clutch"
    assert (document.words[:3], len(document.tokens), document.sentences) == (["Ingrid", "'s", "van"], 12, (0, 9))
    assert (document.genre, [turn.speaker for turn in document.turns]) == ("vlog", ["Ann Lee", "Bo"])


def test_words_that_do_not_spell_their_token_are_written_apart(load):
    (document,) = load(row("1-2", "del", "SpaceAfter=No") + row(1, "de") + row(2, "el") + row(3, "!"), "conllu")
    assert (document.text, document.entities, document.mentions) == ("de el!", None, None)


def test_discontinuous_mentions_empty_nodes_and_heads(load):
    (document,) = load(CONLLU, "conllu")
    (_, zero), (van,), (clutch,) = (entity.mentions for entity in document.entities)
    assert [entity.type for entity in document.entities] == ["person", "object", "object"]
    assert [document.text[slice(*span)] for span in (*van.gaps, van.head, clutch.head)] == [" broke, ", "van", "clutch"]
    assert (zero.text, zero.empty_nodes) == ("", ("2:0.1",))
    assert clutch == document.mention(clutch.start, clutch.end)


def test_heads_come_from_the_tree_where_no_field_gives_them(load):
    rows = row(1, "old", "Entity=(1", 2) + row(2, "men", head=0) + row(3, "here", "Entity=1)", 2)
    assert load("# global.Entity = GRP\n" + rows, "conllu")[0].mentions[0].head == (4, 7)


def test_unchanged_entities_lose_nothing(load):
    assert written(load(CONLLU, "conllu"), "conllu") == CONLLU


def test_new_entities_replace_all_that_spoke_of_the_old(load, udapi_read):
    (document,) = load(CONLLU, "conllu")
    output = written([resolved(document, [(0, 2), (10, 11)])] * 2, "conllu")
    assert "Bridge" not in output and "infstat" not in output and "CorrectSpaceAfter" in output
    assert [line.split("\t")[:9] for line in output.splitlines()] == [
        line.split("\t")[:9] for line in CONLLU.splitlines() * 2
    ]
    assert [texts(document) for document in load(output, "conllu")] == [[["Ingrid's van", "the clutch"]]] * 2
    assert [len(entity.mentions) for entity in udapi_read(output).coref_entities] == [2, 2]


def test_rewritten_entities_keep_their_gaps_empty_nodes_and_heads(load, udapi_read):
    (document,) = load(CONLLU, "conllu")
    output = written([replace(document, entities=document.entities[:2])], "conllu")
    (again,) = load(output, "conllu")
    assert again.entities == document.entities[:2]
    assert [mention.head.form for mention in udapi_read(output).coref_mentions] == ["van", "Ingrid", "she"]


def test_one_file_has_one_declaration(load, udapi_read):
    other = load("# global.Entity = GRP-identity\n" + row(1, "Al", "Entity=(1-Q5)", 0), "conllu")
    with pytest.warns(CorefnnWarning, match="mention attributes|entity types"):
        output = written([*other, *load(CONLLU, "conllu")], "conllu")
    assert len(udapi_read(output).coref_entities) == 4


def test_joined_files_do_not_share_entity_ids(load, udapi_read):
    (document,) = load(CONLLU, "conllu")
    output = written([document, replace(document, origin="another.conllu:1")], "conllu")
    assert len(udapi_read(output).coref_entities) == 6
    assert (output.count("infstat:new"), output.count("Bridge=")) == (2, 2)


def test_other_formats_say_what_they_drop(load):
    with pytest.warns(CorefnnWarning) as caught:
        output = written(load(CONLLU, "conllu"), "conll")
    messages = " ".join(str(warning.message) for warning in caught)
    assert all(what in messages for what in ("other columns", "entity types", "discontinuous", "empty nodes"))
    assert len(load(output, "conll")[0].entities) == 3


def test_raw_text_is_cut_at_mention_edges_and_keeps_its_spacing(load):
    record = {"text": " Mr. Lio  waved.\r\n\tHimself!\n", "clusters": [[[1, 8], [19, 22]]]}
    (document,) = load(written([formats.from_record(record, "d")], "conllu"), "conllu")
    assert (document.text, texts(document)) == (record["text"], [["Mr. Lio", "Him"]])
    assert document.sentences == (0, 5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (row(1, "a") + "2\tb\n", ":2: expected 10 tab-separated columns, found 2"),
        (row(1, "a") + row(3, "b"), ":2: expected word 2, found 3"),
        (row("x", "a"), ":1: expected a word's number"),
        (row(1, "a") + row(2, "b", "Entity=e1)"), ":2: entity 'e1' is closed but was never opened"),
        (row(1, "a", "Entity=(e1") + row(2, "b"), ":1: entity 'e1' is opened but never closed"),
        (row(1, "a", "Entity=e1"), ":1: expected brackets"),
        (row(1, "a", "Entity=(e1--2)"), ":1: the head '2' is not a number from 1 to 1"),
        (row(1, "a", "Entity=(e1[1/2])"), ":1: the mention's part .* never comes"),
        (row(1, "a", "Entity=(e1[2/2])"), ":1: .* comes without the part before it"),
    ],
)
def test_faults_are_located(load, content, message):
    with pytest.raises(CorefnnError, match=f"sample.conllu{message}"):
        load(content, "conllu")


def test_raw_text_gets_one_tree_for_each_sentence_and_no_heads_from_it(load):
    document = from_record({"text": "The old gate fell. It broke.", "clusters": [[[0, 12], [19, 21]]]}, "d")
    output = written([document], "conllu")
    rows = [line.split("\t") for line in output.splitlines() if line[:1].isdigit()]
    assert [(row[0], row[7]) for row in rows if row[6] == "0"] == [("1", "root")] * 2
    assert all("_" not in (row[3], row[6], row[7]) for row in rows)
    assert "SpaceAfter=No" not in rows[-1][9]
    (again,) = load(output, "conllu")
    assert (again.text, again.mentions[0].head) == (document.text, None)


def test_split_antecedents_are_the_nearest_earlier_mentions(load):
    words = ["Ruta", "met", "Emeka", "she", "they", "him"]
    marks = ["Entity=(e1)", "_", "Entity=(e2)", "Entity=(e1)", "Entity=(e3)|SplitAnte=e1<e3,e2<e3", "Entity=(e2)"]
    rows = ("\t".join([str(n + 1), words[n], *"_" * 7, marks[n]]) for n in range(6))
    content = "\n".join(rows) + "\n"
    (document,) = load(content, "conllu")
    assert document.groups == (Group(19, 23, ((9, 14), (15, 18))),)
    assert "SplitAnte=e1<e3,e2<e3" in written([document], "conllu")
    with pytest.warns(CorefnnWarning, match=r"sample\.conllu:5: ignoring SplitAnte"):
        assert load(content.replace("e2<", "e9<"), "conllu")[0].groups is None


def test_documents_of_one_id_get_distinct_sentence_ids():
    output = written([from_record({"text": "It fell."}, "d")] * 2, "conllu")
    assert [line for line in output.splitlines() if "sent_id" in line] == ["# sent_id = d-1", "# sent_id = d.2-1"]
