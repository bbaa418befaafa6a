from dataclasses import replace

import pytest

from corefnn import metrics
from corefnn.document import Document, Entity, Mention
from corefnn.errors import CorefnnError, CorefnnWarning
from tests.metrics.documents import annotated

TEXT = "The old keeper of Skarv waved and he left"


def test_spacing_and_tokenization_do_not_matter():
    key = annotated("🙂 Zoë 's well - known aunt did n't ; she slept", ["Zoë 's well - known aunt", "she"], tokens=True)
    raw = "\ufeff 🙂 Zoë's well-known\r\n\u00a0aunt didn't;\tshe slept\n"
    response = annotated(raw, ["Zoë's well-known\r\n\u00a0aunt ", "she"])
    assert metrics.align(key, response).entities == key.entities
    assert metrics.score([key], [response])["conll"] == metrics.score([response], [key])["conll"] == 100


def test_part_of_a_token_is_not_the_token():
    key = annotated("Zoë's aunt", ["Zoë's"], tokens=True)
    assert metrics.score([key], [annotated("Zoë's aunt", ["Zoë"])])["mentions"]["f1"] == 0


def test_escaped_words_align_by_token_with_a_warning():
    key = annotated("-LRB- Ada -RRB- said she left", ["Ada", "she"], tokens=True)
    response = annotated("( Ada ) said she left", ["Ada", "she"], tokens=True)
    with pytest.warns(CorefnnWarning, match="by token number"):
        assert metrics.score([key], [response])["conll"] == 100


@pytest.mark.parametrize(
    ("text", "message"),
    [("Ada said he left it", "character 9: 'Ada said he left it'"), ("Ada said", "the end"), ("a b c d", "0")],
)
def test_another_text_is_refused(text, message):
    with pytest.raises(CorefnnError, match=f"differs from its key.*{message}"):
        metrics.count(annotated("Ada said she left", tokens=True), annotated(text, tokens=True))


def documents(ids, texts="pqr"):
    return [annotated(text, id=id) for id, text in zip(ids, texts, strict=False)]


@pytest.mark.parametrize(("ids", "texts"), [("213", "qpr"), ("abc", "pqr"), ("012", "pqr")])
def test_documents_pair_by_id_or_by_order(ids, texts):
    pairs = metrics.pair_documents(documents("123"), documents(ids, texts))
    assert [key.text + response.text for key, response in pairs] == ["pp", "qq", "rr"]


@pytest.mark.parametrize(
    ("keys", "responses", "message"),
    [
        (documents("123"), documents("13"), "'2' is not in the response"),
        (documents("12"), documents("123"), "'3' is not in the key"),
        (documents("12"), documents("13", "pr"), "'2' is not in the response"),
        (documents("12"), documents("11"), "'1' is in the response twice"),
        (documents("12"), documents("ab", "qp"), "differs from its key"),
        ([], documents("1"), "the key has no documents"),
        ([Document("1", "p")], documents("1"), "no annotated entities"),
    ],
)
def test_mismatched_files_are_refused(keys, responses, message):
    with pytest.raises(CorefnnError, match=message):
        metrics.score(keys, responses)


@pytest.mark.parametrize("responses", [[], [annotated(TEXT)], [Document("a", TEXT)], [Document("a", "")]])
def test_empty_response_gives_zeros(responses):
    scores = metrics.score([annotated(TEXT, ["Skarv", "left"])], responses)
    assert scores["conll"] == scores["blanc"]["f1"] == scores["lea"]["f1"] == 0


@pytest.mark.parametrize(
    ("given", "matches"),
    [
        (("The old keeper", "keeper"), {"exact", "head", "partial"}),
        (("The old keeper", "old"), {"exact", "partial"}),
        ("keeper", {"head", "partial"}),
        (("keeper of Skarv", "keeper"), {"head"}),
        (("The old", "old"), set()),
    ],
)
def test_each_kind_of_matching(given, matches):
    key, response = annotated(TEXT, [("The old keeper", "keeper")]), annotated(TEXT, [given])
    assert {m for m in ("exact", "head", "partial") if metrics.match_mentions(key, response, m)} == matches


def test_the_larger_overlap_wins_and_then_the_earlier():
    key = annotated(TEXT, [("The old keeper of Skarv", "keeper")])
    for given, best in [("keeper of Skarv", "keeper of Skarv"), ("keeper of", "old keeper")]:
        twins = metrics.match_mentions(key, annotated(TEXT, [given], ["old keeper"]), "partial")
        assert [mention.text for mention in twins] == [best]


def test_missing_heads_are_refused_only_where_needed():
    headed, headless = annotated(TEXT, [("old keeper", "keeper")]), annotated(TEXT, ["keeper of"])
    assert metrics.match_mentions(headed, annotated(TEXT, ["old keeper"]), "head")
    assert metrics.match_mentions(headed, headless, "partial") == {}
    for key, response, match in [(headless, headed, "partial"), (headed, headless, "head")]:
        with pytest.raises(CorefnnError, match=f"{match} matching needs heads.*character 8"):
            metrics.match_mentions(key, response, match)


@pytest.mark.parametrize("match", ["exact", "head", "partial"])
def test_empty_nodes_at_one_place_stay_apart(match):
    def zeros(*nodes):
        mentions = tuple(Mention(4, 4, empty_nodes=(node,)) for node in nodes)
        return replace(annotated(TEXT), entities=(Entity(mentions),))

    scores = metrics.score([zeros("1.1", "1.2")], [zeros("1.1", "1.3")], metrics.Settings(match))
    assert scores["mentions"]["f1"] == 50
