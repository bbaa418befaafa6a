import csv
import io
import json
import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

import networkx
import pytest

from corefnn import CorefnnWarning, views
from corefnn.document import Document, Entity, Mention
from tests.views.stories import FARM, spoken, story


def written(view, *documents):
    stream = io.StringIO()
    views.WRITERS[view](documents, stream)
    return stream.getvalue()


def rows(*documents):
    return list(csv.DictReader(io.StringIO(written("characters", *documents))))


def cells(document, *columns):
    return [tuple(row[column] for column in columns) for row in rows(document)]


def graph(*documents):
    return networkx.read_graphml(io.BytesIO(written("network", *documents).encode()))


def weights(document, kind):
    return {"".join(sorted(pair)): n for *pair, n in graph(document).edges(data=kind) if n}


def test_the_table_has_a_row_for_each_person_and_speaker():
    farm, ruta, emeka = FARM.entities
    ruta = replace(ruta, aliases=("Ruta", "Ms. Ozola"), pronouns="she")
    assert written("characters", replace(FARM, entities=(farm, ruta, emeka))).splitlines() == [
        "name,aliases,pronouns,mentions,quotations,words_spoken,first_appearance,document",
        f"Ruta,Ruta; Ms. Ozola,she,2,2,10,{FARM.text.index('“I')},a",
        f"Emeka,,,1,1,1,{FARM.text.index('Emeka')},a",
        f"Gran,,,0,1,2,{FARM.text.index('‘safe')},a",
    ]


def test_without_types_people_are_told_by_their_pronouns():
    document = story(
        "[Ann Lee]Ann sold [the ship]ship. [She]Ann missed [her]ship, [its]ship sails and [its]ship smell. "
        "[Nobody]Ann blamed [Ann's]Ann luck; nobody could. [Even Ann]Ann said so, even then. [I]I saw [Oslo]Oslo."
    )
    assert cells(document, "name", "aliases", "pronouns") == [("Ann", "Ann Lee; Ann", "she"), ("I", "", "")]


def test_a_type_outweighs_the_pronouns():
    document = story("[The ship]ship and [her]ship [cook]cook.", types={"ship": "object", "cook": "PER"})
    assert cells(document, "name") == [("cook",)]


def test_turns_are_speech_and_join_their_speakers_entities():
    document = story("[I]me lent it.\nThanks, [Mirela]Mirela.\nSo {me:“[I]me will”} it is.\nHm.")
    document = spoken(document, "MIRELA", "Dario", "MIRELA", "Dario")
    assert cells(document, "name", "mentions", "quotations", "words_spoken") == [
        ("MIRELA", "3", "2", "8"),
        ("Dario", "0", "2", "3"),
    ]
    assert weights(document, "conversation") == {"DarioMIRELA": 3}


def test_a_quoted_i_is_not_the_speaker_of_the_turn():
    document = spoken(story("[Bo]Bo said {Bo:“[I]Bo quit.”}"), "Ada")
    assert cells(document, "name", "mentions", "words_spoken") == [("Bo", "2", "2"), ("Ada", "0", "4")]


@pytest.mark.parametrize("name", ["=1+1", "+a", "-a", "@a", "\t=a", "\r\n=a"])
def test_cells_stay_text(name):
    entity = Entity((Mention(0, 1),), name, "person", aliases=(name,), pronouns=name)
    (row,) = rows(Document(name, "x", entities=(entity,)))
    assert {row[column] for column in ("name", "aliases", "pronouns", "document")} == {f"'{name.strip()}"}


@pytest.mark.parametrize("view", ["characters", "network"])
def test_finding_nobody_is_explained(view):
    with pytest.warns(CorefnnWarning, match="the input has no entities"):
        written(view, Document("a", "Ruta left."))
    with pytest.warns(CorefnnWarning, match="no entity has the type person"):
        written(view, story("[It]it rained."))


def test_edges_count_meetings_and_exchanges():
    network = graph(FARM)
    assert not network.is_directed() and list(network) == ["Ruta", "Emeka", "Gran"]
    assert (network.nodes["Ruta"]["label"], network.nodes["Ruta"]["words_spoken"]) == ("Ruta", 10)
    assert network["Ruta"]["Emeka"] == {"weight": 3.0, "cooccurrence": 1, "conversation": 2}
    assert network["Ruta"]["Gran"] == {"weight": 1.0, "cooccurrence": 1, "conversation": 0}


@pytest.mark.parametrize("between", ["\n\nChapter 2\n\n", " Time passed." * 50, " {:“Who?”} "])
def test_a_chapter_a_long_pause_or_an_unknown_voice_ends_a_conversation(between):
    assert weights(story("{A:“Hi.”} {B:“Bye.”}" + between + "{C:“Hello.”}"), "conversation") == {"AB": 1}


def test_cooccurrence_agrees_with_a_plain_count():
    generator = random.Random(0)
    paragraphs = [generator.choices("ABCDEF", k=generator.randint(1, 5)) for _ in range(60)]
    document = story("\n\n".join(" and ".join(f"[she]{name}" for name in names) for names in paragraphs))
    pairs = Counter(a + b for names in paragraphs for a, b in combinations(sorted(set(names)), 2))
    assert weights(document, "cooccurrence") == pairs


def test_edges_grow_linearly_in_a_text_without_breaks():
    small, large = (graph(story(" ".join(f"[she]p{i}" for i in range(size)))) for size in (300, 900))
    assert large.number_of_edges() < 4 * small.number_of_edges()


def test_namesakes_and_odd_names_stay_apart_in_valid_xml():
    odd = replace(FARM, id="<b>\uffff", entities=tuple(replace(e, name='"É&\x00\ud800\uffff') for e in FARM.entities))
    network = graph(FARM, replace(FARM, id="b"), odd)
    assert len(network) == 9 and networkx.number_connected_components(network) == 3
    assert (network.nodes["Ruta (2)"]["label"], network.nodes["Ruta (2)"]["document"]) == ("Ruta", "b")
    assert '"É&\ufffd\ufffd\ufffd (2)' in network


def test_convert_writes_both(run, tmp_path):
    record = {"id": "n", "text": "Ann met Bo. She thanked him.", "clusters": [[[0, 3], [12, 15]], [[8, 10], [24, 27]]]}
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    assert run("convert", tmp_path / "in.jsonl", "--to", "characters")[1].splitlines()[1:] == [
        "Ann,Ann,she,2,,,0,n",
        "Bo,Bo,he,2,,,8,n",
    ]
    assert run("convert", tmp_path / "in.jsonl", "-o", tmp_path / "out.GraphML")[0] == 0
    assert list(networkx.read_graphml(tmp_path / "out.GraphML").edges) == [("Ann", "Bo")]


def test_a_file_starts_with_the_mark_by_which_excel_knows_utf_8(run, tmp_path):
    record = {"text": "Zoë said she left.", "clusters": [[[0, 3], [9, 12]]]}
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    table = run("convert", tmp_path / "in.jsonl", "--to", "characters")[1]
    assert table.startswith("name,") and "Zoë" in table  # a pipe has none
    run("convert", tmp_path / "in.jsonl", "--to", "characters", "-o", tmp_path / "people.csv")
    assert (tmp_path / "people.csv").read_bytes() == table.encode("utf-8-sig")


@pytest.mark.parametrize(("mode", "encoding"), [("w", "utf-8"), ("w", "utf-8-sig"), ("a", "utf-8")])
def test_a_file_never_gets_two_marks(tmp_path, mode, encoding):
    for _ in range(2):
        with (tmp_path / "people.csv").open(mode, encoding=encoding) as stream:
            views.write_characters([FARM], stream)
    assert (tmp_path / "people.csv").read_text("utf-8").rfind("\ufeff") == 0
