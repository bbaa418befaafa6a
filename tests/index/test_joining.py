"""Who is who, within a document and across them."""

import pytest

from corefnn import Index
from corefnn.index.store import Store
from tests.index.marked import record, records


def are_joined(index, texts):
    """Whether the first mentions of the first and last texts are one entity."""
    documents = records(*texts)
    index.add(documents)
    entity_at = {mention[:2]: entity.id for entity in index.entities() for mention in entity.mentions}
    first, last = (
        entity_at[each["id"], each["entities"][0]["mentions"][0]["start"]] for each in documents[:: len(texts) - 1]
    )
    return first == last


ONE = [
    ("[Norvik Energy ASA|o] grew.", "[Norvik|o] shrank."),
    ("[Acme, Inc.|o] grew.", "[ACME CORPORATION|o] shrank."),
    ("[Wal-Tex|o] grew.", "[Waltex Stores Inc.|o] shrank."),
    ("[Société Brûlé S.A.|o] grew.", "[Societe Brule|p] shrank."),
    ("[Brandt & Weller|p] grew.", "[Brandt and Weller Co.|o] shrank."),
    ("[Mueller Pumps|o] makes valves.", "[Müller Pumps|o] sells valves."),
    ("[First Meridian Bank|o] made loans.", "[FMB|o] sold loans."),
    ("[FMB|o] grew.", "[First Meridian Bank|o] ([FMB|o2]) shrank.", "[First Meridian Bank|o] hired."),
    ("[Robert J. Chen|p] spoke.", "[Bob Chen|p] left."),
    ("[Chief Executive Ingrid Halvorsen|p] runs [Norvik|o].", "[Ms. Halvorsen|p] left [Norvik|o]."),
    ("[the U.S.|l] grew.", "[United States|o] shrank."),
    ("[the Ministry of Defence|o] bought ships.", "[the Defense Ministry|o] sold ships."),
    ("[Leeds-based toolmaker Oxlade Ltd|o] grew.", "[Oxlade|l] shrank."),
    ("[Paris|l], [France|l2] grew.", "[Paris|l] shrank."),
    ("[U.S. Federal Maritime Trade Commission|o] fined ships.", "[Federal Maritime Trade Commission|o] met."),
    ("[U.S. Federal Maritime Commission|o] fined ships.", "[FMC|o] seized ships."),
    ("[Corvex.com|o] grew.", "[Corvex|o] shrank."),
    ("[Corvex K200|o] flew.", "[K200|o] landed."),
]
TWO = [
    ("[Delta Air Lines|o] grew in Asia.", "[Delta|o] grew in Asia.", "[Delta Electronics|o] grew in Asia."),
    ("[Norvik|o] sells gas.", "[Norvik Europe|o] sells gas."),
    ("[Norvik|o] sells gas.", "[Norvik Capital|o] sells gas."),
    ("[Norvik Group|o] sells gas.", "[Norvik Energy|o] sells gas."),
    ("[Norvik Inc.|o] sells gas.", "[Norvik GmbH|o] sells gas."),
    ("[Norvik Logistics|o], a subsidiary of [Norvik|o2], grew.", "[Norvik|o] grew."),
    ("[Ana Ruiz|p] runs [Acme|o].", "[Ms. Ruiz|p] runs [Acme|o].", "[Elena Ruiz|p] runs [Acme|o]."),
    ("[Mario Rossini|p] runs [Acme|o].", "[Maria Rossini|p] runs [Acme|o]."),
    ("[Tom Ruiz Jr.|p] runs [Acme|o].", "[Tom Ruiz Sr.|p] runs [Acme|o]."),
    ("[Tom A. Ruiz|p] runs [Acme|o].", "[Tom B. Ruiz|p] runs [Acme|o]."),
    ("[Mr. Ruiz|p] runs [Acme|o].", "[Mrs. Ruiz|p] runs [Acme|o]."),
    ("[Ana Ruiz|p] sells pumps.", "[Ms. Ruiz|p] won the marathon."),
    ("[Robert Chen|p], the treasurer of [Acme|o], resigned.", "[Robert Chen|p], a pastry chef, opened a bakery."),
    ("[Jordan|l] imports gas.", "[Michael Jordan|p] imports gas."),
    ("[Mr. Ford|p] sells trucks.", "[Ford Motor Co.|o] sells trucks."),
    ("[Paris|l], [Texas|l2] grew.", "[Paris|l], [France|l2] grew."),
    ("[Norvik|o] sells phones.", "[Norvik DS|o] sells phones."),
    ("[Norvik Southern Airlines|o] sells seats.", "[Norvik Eastern Airlines|o] sells seats."),
    ("[Norvik Tallis Polska|o], a unit of [Norvik Tallis|o2], sells gas.", "[Norvik|o] sells gas."),
    ("[Africa|l] sells gold.", "[South Africa|l] sells gold."),
    ("[Alpine Bus Company|o] ([ABC|o]) grew.", "[ABC|o] grew.", "[Arctic Boat Club|o] ([ABC|o]) grew."),
]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("texts", ONE + TWO, ids=lambda texts: texts[-1])
def test_names_of_one_thing_are_joined_and_namesakes_are_not(index, texts, order):
    assert are_joined(index, texts[::order]) == (texts in ONE)


def test_context_chooses_between_two_firms_of_one_short_name(index):
    texts = "[Delta Air Lines|o] added flights.", "[Delta Electronics|o] makes chargers.", "[Delta|o] cut flights."
    assert are_joined(index, texts)


def test_a_models_entity_of_two_firms_is_parted_and_each_pronoun_follows_its_name(index):
    index.add(record("d", "[Corvex|o] said [it|o] grew. [Tallis Steel|o] said [its|o] sales fell. [Corvex|o2] agreed."))
    found = {entity.name: [mention.text for mention in entity.mentions] for entity in index.entities()}
    assert found == {"Corvex": ["Corvex", "it", "Corvex"], "Tallis Steel": ["Tallis Steel", "its"]}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("[Corvex|o] grew, and launched [Corvex Maps|o].", ["Corvex", "Corvex Maps"]),
        ("[Corvex PlayPad|o] sold well. [Corvex|o] grew.", ["Corvex PlayPad", "Corvex"]),
        ("[Corvex|o] grows\n[Corvex Tallis|o] grew. [Corvex|o] hired.", ["Corvex Tallis"]),
    ],
)
def test_a_product_is_not_its_makers_full_name(index, text, names):
    index.add(record("d", text))
    assert [entity.name for entity in index.entities()] == names


def test_one_documents_longer_name_does_not_split_a_firm(index):
    slips = [f"[{word} Corvex|o] grew. [Corvex|o] hired." for word in ("Troubled", "Resurgent")]
    index.add(records("[Corvex|o] grew.", "[Corvex|o] shrank.", *slips, "[Corvex Steel|o] moved."))
    assert [(entity.name, len(entity.documents)) for entity in index.entities()] == [("Corvex", 5)]


def test_a_known_name_that_the_model_missed_is_found_in_prose_only(index):
    index.add(record("a", "[Corvex|o] sued [Target|o2] over [IT|o3]."))
    page = '<p title="Corvex">Target prices fell, a Corvex aide told [Ana Ruiz|p]. It shows.<!-- Corvex --></p>'
    index.add(page := record("b", page) | {"text_format": "html"})
    found = [(m.start, m.text) for entity in index.entities() for m in entity.mentions if m.document == "b"]
    assert found == [(page["text"].index("Corvex aide"), "Corvex"), (page["text"].index("Ana"), "Ana Ruiz")]


def test_a_name_is_read_through_markup(index):
    page = record("d", "<p><b>[Brandt</b> &amp; Weller|o] grew. [It|o] hired.</p>") | {"text_format": "html"}
    page["entities"][0]["aliases"] = ["Brandt & Weller"]
    index.add(page)
    (entity,) = index.entities()
    assert entity.name == "Brandt & Weller"
    assert [page["text"][m.start : m.end] for m in entity.mentions] == ["Brandt</b> &amp; Weller", "It"]


@pytest.mark.parametrize(("name", "found"), [("Ana Ruiz", ["Ana Ruiz"]), ("the cook", [])])
def test_a_speakers_i_has_the_speakers_name_unless_it_is_quoted(index, name, found):
    said = record("d", "[i|p] left.")
    said["entities"][0]["name"] = name
    said["entities"][0]["mentions"][0]["speaker"] = "Ana Ruiz"
    index.add(said)
    assert [entity.name for entity in index.entities()] == found


def test_annotated_links_are_kept_whatever_the_names(index):
    annotated = record("d", "[Corvex|o] grew. [Big Green|o] hired.")
    for mention in annotated["entities"][0]["mentions"]:
        del mention["confidence"]
    index.add(annotated)
    assert [sorted(entity.aliases) for entity in index.entities()] == [["Big Green", "Corvex"]]


@pytest.mark.parametrize(
    ("mention", "names"),
    [
        ("[Acme CEO Ana Ruiz|p]", ["Ana Ruiz"]),
        ("[Analyst Maria Lopez of Corvex Bank|p]", ["Maria Lopez"]),
        ("[Martin Luther King|p]", ["Martin Luther King"]),
        ("[General Motors|p]", ["General Motors"]),
        ("[Canada's Astrel Media|o] Inc.", ["Astrel Media Inc."]),
        ("[the Bank of England|o]", ["Bank of England"]),
        ("[Corvex\nSteel|o]", ["Corvex Steel"]),
        ("[Chief Executive of Acme|p]", []),
        ("[Vice President, Investor Relations|p]", []),
        ("[Ana Ruiz's Corvex|o]", ["Corvex"]),
        ("[Tuesday|t]", []),
    ],
)
def test_names_are_clean(index, mention, names):
    index.add(record("d", f"We met {mention} there."))
    assert [entity.name for entity in index.entities()] == names


def test_a_list_is_no_entity_unless_the_store_knows_it_as_a_firm(index):
    listed = record("list", "[Brandt and Weller|o] grew.")
    listed["entities"] += record("", "[Brandt|o] and [Weller|o2] grew.")["entities"]
    index.add(listed)
    assert [entity.name for entity in index.entities()] == ["Brandt", "Weller"]
    index.remove("list")
    index.add([record("firm", "[Brandt & Weller Inc.|o] shrank."), listed])
    assert [entity.documents for entity in index.entities()] == [("firm", "list")]


def test_same_as_joins_and_parts_new_and_stored_entities(tmp_path):
    texts = records("[Corvex Inc.|o] grew.", "[Tallis|o] grew.", "[Norvik|o] grew.", "[Norvik Energy|o] grew.")
    values = {"Corvex": "c", "Tallis": "c", "Norvik": "n", "Norvik Energy": "e"}
    names = {name: {"same_as": value} for name, value in values.items()}
    with Index(tmp_path / "late.db") as late:
        late.add(texts)
        assert [entity.documents for entity in late.entities()] == [("d1",), ("d2",), ("d3", "d4")]
    with Index(tmp_path / "early.db", names=names) as early, Index(tmp_path / "late.db", names=names) as late:
        early.add(texts)
        for index in (early, late):
            assert [entity.documents for entity in index.entities()] == [("d1", "d2"), ("d3",), ("d4",)]
    with Index(tmp_path / "late.db") as reopened:
        reopened.add(record("d5", "[Norvik Energy|o] bought [Tallis|o2]."))
        assert [entity.documents for entity in reopened.entities()] == [("d1", "d2", "d5"), ("d3",), ("d4", "d5")]
        assert reopened.get("e2").id == "e1"


def test_a_common_surname_costs_no_more_in_a_larger_store(index, monkeypatch):
    loaded, profile = [], Store.profile
    monkeypatch.setattr(Store, "profile", lambda store, entity: loaded.append(entity) or profile(store, entity))
    counts = []
    for hundred in "ab":
        index.add(record(f"{hundred}{n}", f"[Xa{hundred}{n} Smith|p] spoke.") for n in range(100))
        loaded.clear()
        index.add(record(hundred, "[Mr. Smith|p] left."))
        counts.append(len(loaded))
    assert 0 < counts[1] <= counts[0] + 1 < 20
