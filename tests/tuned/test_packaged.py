"""The packaged English tuned models, as users meet them. The texts are invented and their results model-labelled."""

import os
import subprocess
import sys
import textwrap

import pytest
import spacy

import corefnn
from benchmarks.link_cases import passes, read_cases, record_of
from corefnn import checkpoint
from corefnn.trainers import load_config
from corefnn.tuned.engine import TunedEngine
from corefnn.tuned.network import saving
from corefnn.tuned.storage import Stored
from corefnn.tuned.torch_runtime import TorchRuntime
from tests.helpers import groups, spans, trained

FLOORS = {
    "base": {"links.jsonl": 40, "hard-links.jsonl": 44},
    "small": {"links.jsonl": 37, "hard-links.jsonl": 39},
    "large": {"links.jsonl": 40, "hard-links.jsonl": 49},
}
"""How many cases must pass: a few fewer than do, since processors round int8 differently and rankers are refitted."""
STORY = (
    "Maria Okoro opened the new bridge on Monday, and she thanked the builders for their long and patient work. "
    'They had finished it early. "I am proud of this town," Okoro said. The bridge is now open.'
)


@pytest.fixture(params=FLOORS)
def model(request):
    return request.param


@pytest.mark.parametrize("name", FLOORS["small"])
def test_short_cases(name, model, loaded):
    cases = read_cases(name)
    results = loaded(model).pipe(map(record_of, cases))
    failed = [case["kind"] for case, result in zip(cases, results, strict=True) if not passes(case, result)]
    assert len(cases) - len(failed) >= FLOORS[model][name], failed


def test_a_story(model, loaded):
    result = loaded(model)(STORY)
    maria, bridge, builders = result.entities[:3]
    assert [mention.text for mention in maria.mentions] == ["Maria Okoro", "she", "I", "Okoro"]
    assert (maria.type, maria.aliases, maria.pronouns) == ("person", ("Maria Okoro", "Okoro"), "she")
    assert (bridge.pronouns, builders.pronouns) == ("it", "they")
    assert [quotation.speaker for quotation in result.document.quotations] == [0]
    assert len(result.document.sentences) == 4


@pytest.mark.parametrize(
    "untidy", [textwrap.fill(STORY, 70).replace("\n", "\r\n"), STORY.replace(" ", " \u00a0"), f"\ufeff\t{STORY}\n\n"]
)
def test_untidy_text_gives_the_same_entities(untidy, model, loaded):
    found = [[" ".join(text.split()) for text in entity] for entity in groups(loaded(model)(untidy))]
    assert found == groups(loaded(model)(STORY))


def test_the_ending_of_lets_names_no_entity(loaded):
    (entity,) = loaded("small")("Let's go home. They can't stop us now.").entities
    assert (entity.mentions[0].text, entity.name) == ("'s", "us")


@pytest.mark.parametrize("name", ["Anna", "Mei", "Sam"])
def test_a_name_with_a_contraction_is_no_pronoun(name, model, loaded):
    result = loaded(model)(f"{name}'s late again. She missed the bus.")
    assert result.rewrite(careful=False) == f"{name}'s late again. {name} missed the bus."


@pytest.mark.parametrize("heading", ["", "Notes\n\n"])
@pytest.mark.parametrize("name", ["Laura Bianchi", "Maria Okoro"])
def test_a_name_that_opens_a_paragraph_is_whole(heading, name, model, loaded):
    assert groups(loaded(model)(f"{heading}{name} wrote the report, and she sent it."))[0] == [name, "she"]


def test_they_sums_up_two_people_with_rare_names(model, loaded):
    assert (
        loaded(model)("Ruta picked up Emeka. They drove north.")
        .rewrite(careful=False)
        .endswith("Ruta and Emeka drove north.")
    )


def test_torch_finds_what_onnx_runtime_does(model, loaded):
    on_torch = TunedEngine(TorchRuntime(saving.load(Stored.open(checkpoint.locate(model)))), {})
    assert spans(corefnn.Resolver(on_torch)(STORY)) == spans(loaded(model)(STORY))


def test_the_default_imports_neither_torch_nor_spacy_and_fetches_nothing(tmp_path):
    program = "import corefnn, sys; print(corefnn.load()('Ida said she left.').rewrite(careful=False), *sys.modules)"
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "COREFNN_CACHE": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", program], env=offline, text=True)
    assert output.startswith("Ida said Ida left.")
    assert {"torch", "spacy", "transformers", "huggingface_hub"}.isdisjoint(output.split())
    assert [path.name for path in tmp_path.iterdir()] == ["encoders"]  # its own weights, expanded


def test_small_finds_the_same_on_a_gpu_but_only_when_asked(gpu, loaded):
    on_gpu = corefnn.load("small", device=gpu)
    assert on_gpu.on_gpu and not corefnn.load("small").on_gpu
    assert spans(on_gpu(STORY)) == spans(loaded("small")(STORY))


def test_fine_tuning_small_on_a_record_keeps_what_it_knew(tmp_path, loaded):
    (tmp_path / "own.jsonl").write_text('{"text": "Lio waved. He left.", "clusters": [[[0, 3], [11, 13]]]}\n')
    trained("finetune", tmp_path / "m", init="small", train=tmp_path / "own.jsonl")
    assert spans(corefnn.load(tmp_path / "m", device="cpu")(STORY)) == spans(loaded("small")(STORY))


def test_plain_lines_with_labels_keep_their_speakers_apart(model, loaded):
    text = "Ana: I sold my van.\nBen: I kept mine, and I like it.\nAna: I know."
    selves = [[m.start for m in entity.mentions if m.text == "I"] for entity in loaded(model)(text).entities]
    assert sorted(filter(None, selves)) == [[5, 58], [25, 42]]


def test_the_spacy_component_and_a_scheme(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("corefnn", config={"model": model, "scheme": "litbank", "device": "cpu"})
    doc = nlp("Ingrid found a coin. She kept it.")
    found = [[span.text for span in group] for group in doc._.coref_entities]
    assert found == [["Ingrid", "She"]]  # LitBank marks no objects


@pytest.mark.parametrize("model", [*FLOORS, "multilingual"])
def test_it_comes_from_its_config(model):
    name = f"{model}-calibrated" if model in FLOORS else model
    stored, config = Stored.open(checkpoint.locate(model)), load_config(name, {"init": None})
    assert (stored.design, stored.config["about"]["training"]["method"]) == (config.design, config.method.model_dump())
    assert all(
        source.credit in (stored.folder / checkpoint.CARD).read_text(encoding="utf-8") for source in config.train
    )
    for source in (*config.train, *config.dev):
        assert "gum/" not in source.path or {"essay", "fiction", "letter", "podcast", "whow"} <= set(source.skip_genres)
