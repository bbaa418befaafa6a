"""What goes wrong for users of other tools. The texts are invented and their results model-labelled."""

import io
import json
import logging
import random
import textwrap
from itertools import chain
from pathlib import Path

import pytest
import torch

import corefnn
from corefnn import checkpoint, formats
from corefnn.document import MAX_CHARACTERS
from corefnn.parsed import long_texts
from tests.helpers import groups, spans, trained

# Those that need a download are tested apart.
MODELS = [name for name in checkpoint.packaged() if name not in ("large", "multilingual")]
NG_MODELS = ("heuristic", "em", "haghighi-klein")
STORY = (
    "Maria Okoro opened the new bridge on Monday, and she thanked the builders for their long and patient work. "
    "They had finished it early. Okoro said that her council would pay them well. The bridge is now open."
)
# None has the shape of a sketch that the models are trained on.
LINKS = [
    ("Although Ingrid had never seen the gate, she knew how to open it.", [["Ingrid", "she"], ["the gate", "it"]]),
    (
        "By noon the plumber had finished, and he went home. When the roofer turned up, he found the door locked.",
        [["the plumber", "he"], ["the roofer", "he"]],
    ),
    ("Output at the Aldana factory has doubled since May, while the Brandt factory stands idle.", []),
    ("Whenever Ruta and Emeka cook together, they end up arguing about salt.", [["Ruta and Emeka", "they"]]),
    ("Ask Thandiwe whether she can finish by Friday.", [["Thandiwe", "she"]]),
    ("According to the council, its budget will shrink next year.", [["the council", "its"]]),
    ("After a week of rain it finally seems safe to cross the river.", []),
    ("🙂 Critics adored Zoë,\r\nyet she never answered them.", [["Critics", "them"], ["Zoë", "she"]]),
]


@pytest.mark.parametrize("model", ["small", "neural"])
def test_links(model, loaded):
    """Each model gets one wrong, and retraining may change which."""
    wrong = []
    for text, expected in LINKS:
        result = loaded(model)(text)
        assert groups(result) == [[text[start:end] for start, end in entity] for entity in spans(result)]
        wrong += [groups(result)] if groups(result) != expected else []
    assert len(wrong) <= 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ingrid repaired the gate. She painted it.", "Ingrid repaired the gate. Ingrid painted the gate."),
        ("The cook thanked her aunt.", "The cook thanked the cook's aunt."),
        ("The twins sold their boat.", "The twins sold the twins' boat."),
        ("She missed the tram. Her ticket had expired.", "She missed the tram. Her ticket had expired."),
        ("Farid phoned his dentist. She was away.", "Farid phoned Farid's dentist. Farid's dentist was away."),
        ("Greta sold the van. She's bought a bicycle.", "Greta sold the van. Greta's bought a bicycle."),
        ("The twins sold the van.\r\n\tThey're  happy. ", "The twins sold the van.\r\n\tThe twins are  happy. "),
        ("Greta hurt herself. I helped her.", "Greta hurt herself. I helped Greta."),
    ],
)
def test_rewriting(text, expected, loaded):
    assert loaded()(text).rewrite(careful=False) == expected


def test_rewriting_options(loaded):
    result = loaded()("Maria Okoro opened the bridge. Okoro said that she was proud.")
    assert result.rewrite(careful=False).endswith("Okoro said that Maria Okoro was proud.")
    assert result.rewrite(all_mentions=True).endswith("bridge. Maria Okoro said that Maria Okoro was proud.")
    assert result.rewrite(min_confidence=1.01) == result.text


def test_a_verb_in_an_entity_stays_and_names_nothing(loaded):
    text = "Prices rose. It surprised us."
    result = loaded("mention-ranking")({"text": text, "mentions": [[7, 11], [13, 15]]}, mentions="given")
    assert result.rewrite(all_mentions=True) == text


@pytest.mark.parametrize("speakers", [("Mirela", "Dario"), ("SPEAKER_01", "SPEAKER_02"), ("甲", "乙"), ("a b", "a c")])
def test_i_and_you_swap(speakers, loaded):
    lines = ("I lent you my drill", "I gave it back to you.")
    result = loaded()({"turns": [{"speaker": who, "text": line} for who, line in zip(speakers, lines, strict=True)]})
    assert groups(result) == [["I", "my", "you"], ["you", "I"], ["my drill", "it"]]
    assert result.document.sentences == (0, 5)


@pytest.mark.parametrize("model", MODELS)
def test_a_declared_gender_binds(model):
    text = "Thandiwe keeps the books. Thandiwe says that he starts early, and she stays late."
    (entity,) = (own for own in groups(corefnn.load(model, names={"Thandiwe": "female"})(text)) if "Thandiwe" in own)
    assert "he" not in entity


@pytest.mark.parametrize("model", MODELS)
def test_next_to_no_text(model, loaded):
    results = list(loaded(model).pipe(["", " ", "\n\n", "Oslo", "...", "\0", "It rained"]))
    assert [result.entities for result in results] == [()] * 7
    assert loaded(model)("").entities == ()


@pytest.mark.parametrize("model", MODELS)
def test_the_same_entities_alone_in_a_batch_and_in_another_order(model, loaded, examples):
    texts = [STORY, *(example.document.text for example in examples[:4]), ""]
    alone = [spans(loaded(model)(text)) for text in texts]
    assert alone[0]
    assert list(map(spans, loaded(model).pipe(texts))) == alone
    assert list(map(spans, corefnn.load(model, device="cpu").pipe(texts[::-1]))) == alone[::-1]
    for entities in alone:
        mentions = [span for entity in entities for span in entity]
        assert len(mentions) == len(set(mentions))


@pytest.mark.parametrize(
    "untidy",
    [STORY.replace(" ", gap) for gap in ("  ", "\t", "\xa0")]
    + [textwrap.fill(STORY, 70), textwrap.fill(STORY, 30).replace("\n", "\r\n")],
)
def test_untidy_text(untidy, loaded):
    assert [[" ".join(text.split()) for text in own] for own in groups(loaded()(untidy))] == groups(loaded()(STORY))


SURNAMES = [(3, "Varga finally left."), (12, "Varga finally left."), (40, "Varga finally left.")]
# The detector of people and places misses a rare name that opens a sentence, and `neural` may give it to Walsh.
SURNAMES_AND_MOST_WRONG = {
    **dict.fromkeys(MODELS, (SURNAMES, 0)),
    **dict.fromkeys(NG_MODELS, ([SURNAMES[0], (40, "Then Varga left.")], 1)),
    "neural": ([*SURNAMES, (360, "Varga finally left.")], 2),
}
del SURNAMES_AND_MOST_WRONG["rahman-ng"]  # which links neither form


@pytest.mark.parametrize("model", SURNAMES_AND_MOST_WRONG)
def test_a_surname_long_after_the_name(model, loaded):
    (cases, most_wrong), wrong = SURNAMES_AND_MOST_WRONG[model], []
    for repeats, ending in cases:
        filler = "Peter Walsh mended the fence. He said that his tools were old. Walsh went home. " * repeats
        entities = groups(loaded(model)(f"Helena Varga arrived in town. {filler}{ending}"))
        assert max(own.count("Peter Walsh") for own in entities) == repeats
        if [own for own in entities if "Varga" in own] != [["Helena Varga", "Varga"]]:
            wrong.append((repeats, ending))
    assert len(wrong) <= most_wrong


def test_people_of_other_names_stay_apart(loaded):
    entities = groups(loaded()((Path(__file__).parents[1] / "examples/darwin.txt").read_text(encoding="utf-8")))
    (darwin,) = (own for own in entities if "Charles Darwin" in own)
    assert not {"Robert FitzRoy", "John Gould", "Emma Wedgwood"} & set(darwin)


def test_many_words_with_no_full_stop_between_two_short_texts(loaded):
    endless = " ".join(random.Random(0).choices(STORY.replace(".", "").split(), k=12_000))
    first, long, last = loaded("small").pipe([STORY, endless, STORY])
    assert spans(first) == spans(last)
    assert max(end for entity in spans(long) for _, end in entity) > len(endless) - 200


@pytest.mark.parametrize("model", ["neural", "mention-ranking"])
def test_a_text_read_in_parts_has_the_entities_of_the_whole(model, loaded, monkeypatch):
    texts = ["Ingrid said that she left.", f"{STORY} " * 6]
    whole = [set(chain(*spans(result))) for result in loaded(model).pipe(texts)]
    monkeypatch.setattr(long_texts, "PART_TOKENS", 100)
    short, long = (set(chain(*spans(result))) for result in loaded(model).pipe(texts))
    assert short == whole[0]
    assert len(long ^ whole[1]) <= len(whole[1]) // 20  # a token beside a cut has lost some context


def test_text_past_the_limit_is_refused(loaded):
    with pytest.raises(corefnn.CorefnnError, match=f"{MAX_CHARACTERS:,}"):
        loaded()("a" * (MAX_CHARACTERS + 1))


def test_results_are_written_as_their_documents_are(loaded):
    result, stream = loaded()(STORY), io.StringIO()
    formats.write([result, result.document], stream, "jsonl")
    first, second = map(json.loads, stream.getvalue().splitlines())
    assert first == second and first["entities"]
    assert formats.to_record(result) == result.to_record()


def test_a_path_in_the_wrong_place_is_named_as_the_fault():
    with pytest.raises(corefnn.CorefnnError, match="names is a str: give a dictionary"):
        corefnn.load(names="names.csv")
    with pytest.raises(corefnn.CorefnnError, match="takes an open file, not its path"):
        formats.write([], "out.jsonl", "jsonl")


def test_pipe_is_lazy(loaded):
    texts = iter([STORY] * 10_000)
    next(loaded("small").pipe(texts))
    assert len(list(texts)) > 9000


@pytest.mark.parametrize("model", MODELS)
def test_own_mentions_and_tokens(model, loaded):
    record = {
        "tokens": ["New York", "isn't", "small", ";", "it", "grows"],
        "mentions": [[0, 0], [2, 3], [4, 4]],
        "year": 2,
    }
    result = loaded(model)(record, mentions="given")
    assert result.document.words == record["tokens"]
    assert sorted((m.token_start, m.token_end) for entity in result.entities for m in entity.mentions) == [
        (0, 1),
        (2, 4),
        (4, 5),
    ]
    assert result.to_record()["year"] == 2


def test_confidences(loaded):
    for first, *rest in (entity.mentions for entity in loaded()(STORY).entities):
        assert first.confidence is None
        assert all(0 < mention.confidence <= 1 for mention in rest)


def test_as_a_library_it_is_silent_and_leaves_global_state_alone(capfd):
    state = torch.get_rng_state(), random.getstate(), list(logging.root.handlers), torch.get_num_threads()
    for model in ("default", "haghighi-klein"):
        corefnn.load(model)(STORY)
    assert torch.get_rng_state().equal(state[0])
    assert (random.getstate(), logging.root.handlers, torch.get_num_threads()) == state[1:]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("model", ["transformer", "fiction"])
def test_a_name_that_is_no_longer_packaged_says_what_to_use(model):
    with pytest.raises(corefnn.CorefnnError, match="no longer packaged: use base"):
        corefnn.load(model)


def test_a_saved_copy_with_a_frozen_transformer_loads(tiny_encoder, stories, tmp_path, monkeypatch):
    encoder = {"pretrained": tiny_encoder, "layers": [2], "width": 16}
    engine = trained(
        "transformer", tmp_path / "transformer", encoder=encoder, train=stories, copies=1, half=False, method__epochs=2
    )
    monkeypatch.chdir(tmp_path)
    key = next(formats.read(stories))
    nothing, found = corefnn.load("transformer").pipe(
        [formats.from_record({"text": "", "mentions": []}, "a"), key], mentions="given", singletons=True
    )
    assert nothing.entities == () and found.entities
    assert spans(found) == spans(corefnn.Resolver(engine)(key, mentions="given", singletons=True))
