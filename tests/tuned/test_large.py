"""The packaged `large`, as users meet it. The texts are invented and their results model-labelled."""

import json
import re
import textwrap
from pathlib import Path

import pytest
import spacy

import corefnn
from corefnn import checkpoint
from corefnn.trainers import load_config
from corefnn.tuned.engine import TunedEngine
from corefnn.tuned.network import saving
from corefnn.tuned.storage import Stored
from corefnn.tuned.torch_runtime import TorchRuntime
from tests.helpers import groups, spans

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "fixtures/links.jsonl").read_text().splitlines()]
STILL_WRONG = ("Despite its small size", "so i called mark")
STORY = (
    "Maria Okoro opened the new bridge on Monday, and she thanked the builders for their long and patient work. "
    'They had finished it early. "I am proud of this town," Okoro said. The bridge is now open.'
)


def marked(case):
    known = pytest.mark.xfail(case["text"].startswith(STILL_WRONG), reason="a known wrong link", strict=False)
    return pytest.param(case, marks=known, id=case["kind"])


@pytest.mark.parametrize("case", [marked(case) for case in CASES])
def test_short_cases(case, loaded):
    result = loaded("large")({"turns": case["turns"]} if "turns" in case else case["text"])

    def entities(reference):
        phrase, number = reference.split("#")
        end = list(re.finditer(rf"\b{re.escape(phrase)}\b", result.text))[int(number) - 1].end()
        return {entity for entity in result.entities if any(mention.end == end for mention in entity.mentions)}

    assert all(entities(a) & entities(b) for a, b in case["same"])
    assert not any(entities(a) & entities(b) for a, b in case["apart"])
    assert "rewrite" not in case or result.rewrite() == case["rewrite"]


def test_a_story(loaded):
    result = loaded("large")(STORY)
    maria, bridge, builders = result.entities[:3]
    assert [mention.text for mention in maria.mentions] == ["Maria Okoro", "she", "I", "Okoro"]
    assert (maria.type, maria.aliases, maria.pronouns) == ("person", ("Maria Okoro", "Okoro"), "she")
    assert (bridge.pronouns, builders.pronouns) == ("it", "they")
    assert [quotation.speaker for quotation in result.document.quotations] == [0]
    assert len(result.document.sentences) == 4


@pytest.mark.parametrize(
    "untidy", [textwrap.fill(STORY, 70).replace("\n", "\r\n"), STORY.replace(" ", " \u00a0"), f"\ufeff\t{STORY}\n\n"]
)
def test_untidy_text_gives_the_same_entities(untidy, loaded):
    found = [[" ".join(text.split()) for text in entity] for entity in groups(loaded("large")(untidy))]
    assert found == groups(loaded("large")(STORY))


def test_torch_finds_what_onnx_runtime_does(loaded):
    on_torch = TunedEngine(TorchRuntime(saving.load(Stored.open(checkpoint.locate("large")))), {})
    assert spans(corefnn.Resolver(on_torch)(STORY)) == spans(loaded("large")(STORY))


def test_plain_lines_with_labels_keep_their_speakers_apart(loaded):
    text = "Ana: I sold my van.\nBen: I kept mine, and I like it.\nAna: I know."
    selves = [[m.start for m in entity.mentions if m.text == "I"] for entity in loaded("large")(text).entities]
    assert sorted(filter(None, selves)) == [[5, 58], [25, 42]]


def test_the_spacy_component_and_a_scheme():
    nlp = spacy.blank("en")
    nlp.add_pipe("corefnn", config={"model": "large", "scheme": "litbank", "device": "cpu"})
    doc = nlp("Ingrid found a coin. She kept it.")
    found = [[span.text for span in group] for group in doc._.coref_entities]
    assert found == [["Ingrid", "She"]]  # LitBank marks no objects


def test_it_comes_from_its_config():
    stored, config = Stored.open(checkpoint.locate("large")), load_config("large")
    assert (stored.design, stored.config["about"]["training"]["method"]) == (config.design, config.method.model_dump())
    assert all(
        source.credit in (stored.folder / checkpoint.CARD).read_text(encoding="utf-8") for source in config.train
    )
    for source in (*config.train, *config.dev):
        assert "gum/" not in source.path or {"essay", "fiction", "letter", "podcast", "whow"} <= set(source.skip_genres)
