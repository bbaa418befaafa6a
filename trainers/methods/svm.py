"""Trains any of the three supervised models as a linear SVM: on the papers' instances, to the objective's minimum."""

import warnings
from collections.abc import Sequence

import numpy as np
import torch
from pydantic import PositiveFloat
from scipy import sparse
from torch import Tensor

from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.features.packing import chunks
from corefnn.parsed.models.losses import UNKNOWN, Objective, targets
from corefnn.parsed.models.mention_pair import MentionPairModel
from corefnn.parsed.models.supervised import Supervised
from corefnn.parsed.system import System
from corefnn.scorers import Rows
from corefnn.scorers.standard import Linear
from corefnn.trainers.methods import Method
from corefnn.trainers.parsed.config import METHODS
from corefnn.trainers.parsed.examples import Example, pack_labels
from corefnn.trainers.parsed.job import Job
from corefnn.trainers.parsed.supervised import prepared_once
from corefnn.trainers.parsed.svm_solver import solve


@METHODS.register("svm")
class SVM(Method):
    def __init__(self, *, C: PositiveFloat = 0.02, tolerance: PositiveFloat = 0.005) -> None:
        """The objective is ``½‖w‖² + C · Σ hinge``. Training stops once it is within ``tolerance`` of its minimum."""
        self.C, self.tolerance = C, tolerance

    def fit(self, system: System, job: Job) -> System:
        model = system.model
        if not isinstance(model, Supervised) or not isinstance(model.scorer, Linear) or system.encoder:
            raise CorefnnError("the method 'svm' trains a supervised model with the scorer 'linear' and no encoder")
        if job.config.init:
            raise CorefnnError("the method 'svm' has one solution whatever it starts from: fine-tune with 'gradient'")
        (examples,) = job.train_detector(system, raw_text=False)
        self.learn(system, examples)
        return system

    @torch.no_grad()
    def learn(self, system: System, examples: Sequence[Example]) -> None:
        """Set the model's weights from examples whose mentions are settled."""
        model = system.model
        assert isinstance(model, Supervised) and isinstance(model.scorer, Linear)
        if lexical := model.featurizer.lexical:
            lexical.learn(prepared_once(system, example).batch.mentions for example in examples)
        solution = solve(instances(system, examples), self.C, self.tolerance, system.device)
        if solution.excess > self.tolerance:
            message = (
                f"the SVM may be {solution.excess:.2%} above its minimum: lower method.C or raise method.tolerance"
            )
            warnings.warn(message, CorefnnWarning, stacklevel=1)
        model.scorer.weight.copy_(solution.weights[:, None])


def instances(system: System, examples: Sequence[Example]) -> sparse.csr_array:  # [N, features]
    """The vectors that good weights score above 1.

    For the classifier they are pairs, negated unless they corefer. For a ranker they are an anaphor's right option
    less each wrong one.
    """
    assert isinstance(system.model, Supervised)
    blocks = []
    for example in examples:
        prepared = prepared_once(system, example)
        if len(prepared.batch):
            labels = pack_labels([example], prepared.found, system.device)
            blocks += _of_document(system.model, prepared.batch, labels, complete=not example.partial)
    if not any(block.shape[0] for block in blocks):
        raise CorefnnError("nothing to train on: the training data has no pair of mentions to learn from")
    return sparse.vstack(blocks, "csr")


def _of_document(model: Supervised, batch: ParsedBatch, labels: Tensor, *, complete: bool) -> list[sparse.csr_array]:
    target = targets(labels, batch.candidates, torch.full_like(labels, complete, dtype=torch.bool))
    labels = torch.where(labels == UNKNOWN, -3 - batch.index, labels)  # each is a cluster of its own
    right, wrong = (mask.cpu().numpy() for mask in model.instances(batch, labels, target, Objective()))
    rows, blocks = model.rows(batch, labels if model.ranks_clusters else None), []
    for chunk, (new, links) in zip(chunks(batch.candidates), rows, strict=True):
        if isinstance(model, MentionPairModel):
            blocks += [_vectors(links, right[chunk], model), -_vectors(links, wrong[chunk], model)]
            continue
        # With a window, an anaphor may have no right option.
        has_right = right[chunk].any(1, keepdims=True)
        better, better_anaphors = _options(new, links, right[chunk], model)
        worse, worse_anaphors = _options(new, links, wrong[chunk] & has_right, model)
        row_of = np.zeros(len(new.anaphor), np.int64)
        row_of[better_anaphors] = np.arange(len(better_anaphors))
        blocks.append(better[row_of[worse_anaphors]] - worse)
    return blocks


def _options(new: Rows, links: Rows, chosen: np.ndarray, model: Supervised) -> tuple[sparse.csr_array, np.ndarray]:
    """The vectors of the ``[A, 1 + K]`` chosen options, and each one's anaphor."""
    parts = ((new, chosen[:, :1]), (links, chosen[:, 1:]))
    vectors = sparse.vstack([_vectors(rows, own, model) for rows, own in parts], "csr")
    return vectors, np.concatenate([own.nonzero()[0] for _, own in parts])


def _vectors(rows: Rows, chosen: np.ndarray, model: Supervised) -> sparse.csr_array:
    """The feature vectors of the ``[A, K]`` chosen options, in order. A cluster's is the sum over its members."""
    number = np.where(chosen, chosen.cumsum().reshape(chosen.shape) - 1, -1)
    if rows.cluster is not None:
        number = np.take_along_axis(number, rows.cluster.cpu().numpy(), 1)
    needed = number >= 0
    features = rows.features.cpu().numpy()[needed].astype(np.int32)
    values = np.ones(features.shape, np.float32) if rows.values is None else rows.values.cpu().numpy()[needed]
    count, width = features.shape
    members = np.arange(count + 1, dtype=np.int32)
    by_member = sparse.csr_array((values.ravel(), features.ravel(), members * width), (count, model.featurizer.size))
    owners = (np.ones(count, np.float32), number[needed].astype(np.int32), members)
    return sparse.csc_array(owners, (chosen.sum(), count)).tocsr() @ by_member
