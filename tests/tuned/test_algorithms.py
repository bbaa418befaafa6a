"""Each batched step against a plain loop."""

import itertools
import math
import random

import numpy as np
import pytest
import torch

from corefnn import Document
from corefnn.discourse import turn_taking as turns
from corefnn.discourse.turn_taking import Gap, Line
from corefnn.text import english
from corefnn.text.grammar import Gender
from corefnn.trainers.tuned.frozen import Int8Linear
from corefnn.trainers.tuned.variation import with_other_genders
from corefnn.tuned import features, int8
from corefnn.tuned.design import Design
from corefnn.tuned.detection import after_full_stop, english_tags
from corefnn.tuned.labels import RELATIONS, TAGS
from corefnn.tuned.linking import _previous_with_same
from corefnn.tuned.network.words import SpanScores
from corefnn.tuned.passage import Passage, passage_of, with_tokens
from corefnn.tuned.spans import Spans, coordinations, select, surer_twins, without_particles
from corefnn.tuned.subwords import Subwords, Vocabulary


def passage(text):
    return passage_of(with_tokens(Document("", text)), own_spacing=True)


@pytest.fixture(scope="module")
def vocabulary(tiny_encoder):
    with open(f"{tiny_encoder}/tokenizer.json", encoding="utf-8") as file:  # noqa: PTH123
        return Vocabulary(file.read())


@pytest.mark.parametrize("count", [1, 4, 5, 11])
@torch.no_grad()
def test_span_scores(count):
    torch.manual_seed(count)
    module = SpanScores(Design(width=8, widest_mention=5, schemes=["a", "b"]))
    module.roles.normal_()
    words = torch.randn(count, 8)
    band, (first, last), roles = (
        module(words, torch.tensor([1])),
        module.edges(words).chunk(2, 1),
        words @ module.roles[1],
    )
    for start, end in itertools.combinations_with_replacement(range(count), 2):
        if end - start < 5:
            product = (first[start] * module.agreement[1] * last[end]).sum()
            inside = 0.1 * roles[start + 1 : end + 1, 2].sum()
            expected = product + roles[start, 0] + roles[end, 1] + inside + module.widths[1, end - start]
            assert band[start, end - start] == pytest.approx(float(expected), abs=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_selection(seed):
    chance = random.Random(seed)
    edges = chance.sample(list(itertools.combinations(range(10), 2)), 15)
    heads, logits = [chance.randrange(*span) for span in edges], [chance.uniform(-2, 2) for _ in edges]
    expected = []
    for index in sorted(range(15), key=lambda index: -logits[index]):
        (a, b), others = edges[index], [edges[other] for other in expected]
        crosses = any(a < c < b < d or c < a < d < b for c, d in others)
        repeats = logits[index] < 0 and heads[index] in [heads[other] for other in expected]
        expected += [index] if logits[index] >= -1 and not crosses and not repeats else []
    spans = Spans(*np.array(edges).T, np.array(heads), np.array(logits))
    assert select(spans, spans.head, -1).tolist() == sorted(expected, key=lambda i: (edges[i][0], -edges[i][1]))


@pytest.mark.parametrize(("bare", "expected"), [(0.5, [(0, 3), (0, 2)]), (3.0, [(0, 3), (0, 1)])])
def test_a_name_and_its_possessive_are_one_mention(bare, expected):
    start, end = np.array([(0, 3), (0, 2), (0, 1)]).T
    spans = Spans(start, end, start, np.array([0.1, 2.0, bare]))
    kept = spans[surer_twins(spans, ["Jane", "’s", "letter"])]
    assert list(zip(kept.start, kept.end, strict=True)) == expected


def test_scores_move_off_particles():
    rng = np.random.default_rng(0)
    for _ in range(30):
        words = rng.choice(["猫", "は", "に", "しい", "その"], rng.integers(1, 9)).tolist()
        logits = rng.normal(size=(len(words), 4))
        expected = np.full_like(logits, -np.inf)
        for start, width in np.ndindex(logits.shape):
            own = [*words, "", "", ""][start : start + width + 1]
            while own and own[-1] in ("は", "に"):
                own.pop()
            if own and own[0] not in ("は", "に") and words[max(start - 1, 0) : start + 1] != ["猫", "しい"]:
                expected[start, len(own) - 1] = max(expected[start, len(own) - 1], logits[start, width])
        unspaced = Passage(words, [False] * len(words), [], [], None, [])
        assert np.array_equal(without_particles(logits, unspaced), expected)


def test_windows_keep_each_subword_once(vocabulary):
    for length in range(1, 90):
        ids = np.arange(100, 100 + length)
        windows = vocabulary.windows(Subwords(ids, ids, ids, ids, np.arange(length) * 5 // 4), 20, 6)
        assert np.concatenate([window.ids[window.kept] for window in windows]).tolist() == ids.tolist()
        assert max(len(window.ids) for window in windows) <= 20


def test_a_paragraph_s_start_changes_only_its_own_windows(vocabulary):
    sentences = ["Ada is in.", "So is Bo.", "They sing."] * 20
    texts = " ".join(sentences), "\n\n".join([sentences[0], " ".join(sentences[1:])])
    one, two = ([own.ids.tolist() for own in vocabulary.windows(vocabulary.encode(passage(t)), 30, 6)] for t in texts)
    assert one[0] != two[0] and one[1:] == two[1:]


def test_each_word_has_its_own_subwords(vocabulary):
    subwords = vocabulary.encode(passage("Ada isn't in.\n\n[SEP] \x07 Go"))
    letters = [int(last - first + 1) for first, last in zip(subwords.first, subwords.last, strict=True)]
    assert letters[:2] + letters[-1:] == [3, 2, 2]
    separator = vocabulary.windows(subwords, 99, 0)[0].ids[-1]
    assert subwords.ids.tolist().count(separator) == 1  # the paragraph's, and not the user's


def test_pair_features():
    text = passage("the World Food Fund said that WFF , a fund , met World Food Fund 's aims")
    start, end, head = np.array([(0, 4, 1), (6, 7, 6), (8, 10, 9), (12, 16, 12)]).T
    mentions = features.mention_features(
        features.PackedText([text]), np.zeros(len(text), int), Spans(start, end, head, start)
    )
    offsets = np.cumsum([0, *features.PAIR_LEVELS.values()])[:-1]
    codes = features.pair_codes(mentions[np.array([[1], [2], [3]])], mentions[np.array([0])])[:, 0] - offsets
    column = dict(zip(features.PAIR_LEVELS, codes.T.tolist(), strict=True))
    assert (column["acronym"], column["match"], column["shared words"]) == ([1, 0, 0], [0, 1, 3], [0, 2, 4])


def test_recall_of_far_mentions():
    keys = np.random.default_rng(0).integers(6, size=50)
    expected = [max((j for j in range(k) if keys[j] == keys[k]), default=k) for k in range(50)]
    assert _previous_with_same(keys).tolist() == expected


@pytest.mark.parametrize("smoothing", [None, np.linspace(1, 4, 7, dtype=np.float32)])
def test_int8_weights_come_back(smoothing):
    weight = np.random.default_rng(0).normal(size=(2500, 7)).astype(np.float32)
    tensors = int8.quantize("encoder.m", weight, smoothing)
    tensors |= {} if smoothing is None else {"encoder.m.smoothing": smoothing}
    factor = 1 if smoothing is None else smoothing
    smoothed = weight * factor
    pairs = [] if smoothing is None else [smoothed[:, first] + smoothed[:, first + 1] for first in (0, 2, 4)]
    half_a_level = np.abs([*smoothed.T, *pairs]).max(0)[:, None] / 254 / factor
    error = np.abs(int8.restore(tensors)["encoder.m.weight"] - weight)
    assert error[:5].max() < 0.04
    assert (error <= half_a_level * 1.001).all()


@pytest.mark.parametrize("seed", range(10))
def test_turn_taking_sums_over_all_sequences(seed):
    chance = random.Random(seed)
    lines = [
        Line(chance.choice(list(Gap)), {who: chance.random() for who in "abc"}, chance.choice([None, *"abc"]))
        for _ in range(5)
    ]
    weights = {}
    for speakers in itertools.product("abc", repeat=len(lines)):
        state, factors = (None, None), []
        for line, before, speaker in zip(lines, [None, *lines], speakers, strict=False):
            state, factor = next(
                move for move in turns._moves(state, line, before and before.called) if move[0][0] == speaker
            )
            factors.append(factor)
        weights[speakers] = math.prod(factors)
    for place, spoken in enumerate(turns.attribute(lines)):
        shares = {who: sum(w for s, w in weights.items() if s[place] == who) / sum(weights.values()) for who in "abc"}
        assert (spoken.speaker, spoken.confidence) == (max(shares, key=shares.get), pytest.approx(max(shares.values())))


@pytest.mark.parametrize(
    ("text", "conjuncts", "expected"),
    [
        ("Then , Tom , Ida , and Bo left", [4, 7], [(2, 8)]),
        ("Tom and Ida left , and Bo stayed", [2], [(0, 3)]),
        ("Tom met Ida and Bo left", [], []),
    ],
)
def test_lists_are_made_from_their_members(text, conjuncts, expected):
    words = np.array(text.split())
    start = np.flatnonzero(np.isin(words, ["Tom", "Ida", "Bo"]))
    relations = np.isin(np.arange(len(words)), conjuncts) * RELATIONS.index("conj")
    assert coordinations(Spans(start, start + 1, start, start), words.tolist(), relations) == expected


@pytest.mark.parametrize("mixed", [False, True])
def test_an_int8_layer_follows_the_float_one_both_ways(mixed):
    torch.manual_seed(0)
    linear, smoothing = torch.nn.Linear(24, 16).requires_grad_(False), np.linspace(1, 9, 24, dtype=np.float32)
    inputs = (torch.randn(2, 3000, 24) * torch.from_numpy(smoothing)).requires_grad_()  # more than one part
    with torch.autocast("cpu", torch.bfloat16, enabled=mixed):
        outputs = [layer(inputs) for layer in (linear, Int8Linear(linear, smoothing))]
    assert outputs[0].dtype == outputs[1].dtype
    gradient = torch.randn(2, 3000, 16)
    for exact, rounded in (outputs, [torch.autograd.grad(own, inputs, gradient)[0] for own in outputs]):
        assert 0 < (rounded - exact).norm() < 0.03 * exact.norm()


def test_genders_are_swapped_word_for_word():
    text = "Miss Voss told her brother that Susan had thanked her . HE sold his van"
    *before, name, _, _, him, _, she, _, her, _ = with_other_genders(text.split(), random.Random(0))
    assert " ".join([*before, him, she, her]) == "Mr. Voss told his sister that him SHE her"
    assert english.first_name_gender(name.lower()) == Gender.MALE


def test_a_name_tagged_as_a_pronoun_takes_its_next_likeliest_tag():
    words = ["Anna", "She", "Xe", "ya"]
    scores = np.zeros((len(words), len(TAGS)))
    scores[:, [TAGS.index(tag) for tag in ("PRP", "PRP$", "NNP")]] = 3, 2, 1
    assert [TAGS[tag] for tag in english_tags(words, scores)] == ["NNP", "PRP", "PRP", "PRP"]


def test_a_full_stop_ends_a_sentence_unless_it_ends_an_abbreviation():
    own = passage("Call on Mrs. Hale. Ida, run to Sec. Four of example. com and Messrs. Voss")
    assert [word for word, starts in zip(own.words, after_full_stop(own), strict=True) if starts] == ["Ida"]
