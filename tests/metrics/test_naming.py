import re

import pytest

from corefnn.document import Document, Entity
from corefnn.metrics.naming import judge_pronouns, score_naming

TEXT = "Old Ana Ruiz, a pilot, met Bea. She thanked her. I saw them. It rained."


def annotated(*entities, text=TEXT):
    """Each entity is its name, and then its mentions' words."""
    document = Document("1", text)
    made = [
        Entity(tuple(document.mention(*re.search(rf"\b{words}\b", text).span()) for words in mentions), name)
        for name, *mentions in entities
    ]
    return Document("1", text, entities=tuple(made))


KEY = annotated(("", "Old Ana Ruiz, a pilot", "She"), ("", "Bea", "her", "I"), ("", "them", "It"))


def verdicts(response):
    return {mention.text: verdict for mention, verdict in judge_pronouns(KEY, response).items()}


def test_only_third_person_pronouns_with_an_annotated_name_count():
    assert verdicts(KEY) == {"She": "right", "her": "right"}


@pytest.mark.parametrize(
    ("entity", "verdict"),
    [
        (("Ana Ruiz", "Old Ana Ruiz", "She"), "right"),
        (("a pilot", "a pilot", "She"), "right"),
        (("Ana", "Ana", "She"), "wrong"),
        (("Bea", "Old Ana Ruiz", "Bea", "She"), "wrong"),
        (("She", "She", "her"), "open"),
        (("SPEAKER_1", "She", "I"), "open"),
        (("Bea", "Bea", "I"), "open"),
    ],
)
def test_the_verdict_follows_the_mention_that_gave_the_name(entity, verdict):
    assert verdicts(annotated(entity))["She"] == verdict


@pytest.mark.parametrize(("source", "verdict"), [("Poor BEA", "right"), ("Beatrix", "wrong")])
def test_the_same_words_elsewhere_are_the_same_name(source, verdict):
    text = "Poor BEA saw Beatrix. Bea's cat left her."
    key, response = (annotated((name, name, "her"), text=text) for name in ("Bea's", source))
    assert list(judge_pronouns(key, response).values()) == [verdict]


def test_a_response_may_be_spaced_otherwise():
    response = annotated(("Bea", "Bea", "her"), text=TEXT.replace(". ", " .\n\n"))
    assert verdicts(response) == {"She": "open", "her": "right"}


def test_shares():
    pairs = [(KEY, annotated(("Bea", "Bea", "She", "her"))), (KEY, annotated())]
    assert score_naming(pairs) == {"right": 25, "wrong": 25, "open": 50, "pronouns": 4}
    assert score_naming([]) == {"right": 0, "wrong": 0, "open": 0, "pronouns": 0}
