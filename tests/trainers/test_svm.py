"""The hinge models are SVMs: on the same instances, training reaches liblinear's objective."""

import numpy as np
import pytest
import torch
from sklearn.svm import LinearSVC

from corefnn.parsed.models.losses import Objective, targets
from corefnn.trainers import load_config, train
from tests.helpers import given_batch


def instances(system, examples):
    """Signed feature vectors, which a good weight vector scores above 1."""
    model = system.model
    batch, labels = given_batch(system, examples)
    identity = torch.eye(model.featurizer.size)
    rows = model.rows(batch, labels if model.ranks_clusters else None)
    vectors = torch.cat(
        [torch.cat([new.sum_features(identity), links.sum_features(identity)], 1) for new, links in rows]
    )
    target = targets(labels, batch.candidates, torch.ones(len(batch), dtype=torch.bool))
    right, wrong = model.instances(batch, labels, target, Objective())
    if right.shape[1] < vectors.shape[1]:  # a classifier has no "new entity" option
        return torch.cat([vectors[:, 1:][right], -vectors[:, 1:][wrong]]).double().numpy()
    assert (right.sum(1) == 1).all()
    return (vectors[right][:, None] - vectors)[wrong].double().numpy()


@pytest.mark.parametrize(
    ("model", "features", "C"),
    [
        ("mention-pair", "combined", 0.025),
        ("mention-ranking", "combined", 0.025),
        ("mention-ranking", "lexical", 0.4),
        ("cluster-ranking", "conventional", 0.005),
    ],
)
def test_objective_is_within_a_percent_of_liblinears(model, features, C, stories, examples, tmp_path):
    settings = {
        "train": str(stories),
        "dev": [],
        "mentions": "given",
        "window": None,
        "model": {"name": model, "features": features, "hash_bits": 9},
        "method": {"C": C, "epochs": 60, "batch_tokens": 300, "learning_rate": 0.05},
        "output": tmp_path / "model",
    }
    system = train(load_config("ontogum", settings)).system
    signed = instances(system, examples)

    def objective(weights):
        return weights @ weights / 2 + C * np.maximum(0, 1 - signed @ weights).sum()

    signs = np.resize([1, -1], len(signed))
    svm = LinearSVC(C=C, loss="hinge", fit_intercept=False, tol=1e-6, max_iter=100_000, random_state=0)
    best = objective(svm.fit(signed * signs[:, None], signs).coef_[0])
    assert 0.999 * best <= objective(system.model.scorer.weight.detach().double().numpy()[:, 0]) <= 1.01 * best
