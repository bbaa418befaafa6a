import random

import numpy as np
import pytest

from corefnn import formats, metrics
from corefnn.decoding.calibration import Calibration
from corefnn.trainers.validation import JudgedLinks, LabelledKey, calibrate


def document(entity_by_word):
    entities = sorted(set(entity_by_word.values()))
    clusters = [[[word, word] for word, own in entity_by_word.items() if own == entity] for entity in entities]
    return formats.from_record({"tokens": list("abcdefghijkl"), "clusters": clusters}, "1")


@pytest.mark.parametrize("options", [{}, {"singletons": "drop"}, {"drop_twinless_singletons": True}])
def test_a_labelled_key_scores_as_documents_do(options):
    chance, settings = random.Random(0), metrics.Settings(**options)
    keys, responses = (
        [{word: chance.randrange(5) for word in sorted(chance.sample(range(12), 8))} for _ in range(20)]
        for _ in range(2)
    )
    gold = [{(word, word + 1): entity for word, entity in key.items()} for key in keys]
    labelled = LabelledKey(gold, [[(word, word + 1) for word in own] for own in responses], settings)
    labels = np.array([5 * number + entity for number, own in enumerate(responses) for entity in own.values()])

    expected = [metrics.count(document(key), document(own), settings) for key, own in zip(keys, responses, strict=True)]
    np.testing.assert_allclose(labelled.counts_by_document(labels), [own.array for own in expected])
    assert labelled.f1(labels, "conll") == pytest.approx(metrics.report(sum(expected))["conll"])


def test_calibration_finds_each_kinds_weights_and_gives_an_unseen_kind_the_shared_change():
    generator, true = np.random.default_rng(0), np.array([[1.0, 2.0], [1.0, 0.5]])
    evidence, rows = np.stack([np.ones(20_000), generator.normal(size=20_000)], 1), generator.integers(2, size=20_000)
    right = generator.random(20_000) < Calibration(("bias", "entity"), true).probabilities(evidence, rows)

    start = Calibration(("bias", "entity"), np.array([[0.0, 1.0]] * 3))
    fitted, error = calibrate(start, JudgedLinks(evidence, rows, right))

    np.testing.assert_allclose(fitted.weights[:2], true, atol=0.1)
    np.testing.assert_allclose(fitted.weights[2], true.mean(0), atol=0.15)
    assert error < 0.01
