"""Grows the decision tree of Ng's supervised row, on each anaphor's closest antecedent and the mentions between."""

from collections.abc import Sequence

import numpy as np
import torch
from pydantic import PositiveInt

from corefnn.decoding.batched import partition
from corefnn.errors import CorefnnError
from corefnn.parsed.models.decision_tree import DecisionTree
from corefnn.parsed.system import System
from corefnn.support.keys import pair_key
from corefnn.trainers.methods import Method
from corefnn.trainers.parsed.config import METHODS
from corefnn.trainers.parsed.examples import Example, in_batches
from corefnn.trainers.parsed.job import Job
from corefnn.trainers.parsed.unsupervised import with_labels


@METHODS.register("tree")
class Tree(Method):
    def __init__(self, *, leaf_size: PositiveInt = 20) -> None:
        """``leaf_size``, the fewest pairs in a leaf, stands in for C4.5's pruning."""
        self.leaf_size = leaf_size

    def fit(self, system: System, job: Job) -> System:
        if not isinstance(system.model, DecisionTree):
            raise CorefnnError(f"the model {system.design.model['name']!r} is not trained by the method 'tree'")
        self.grow(system.model, *instances(system, job.with_mentions(system, job.train)), job.config.seed)
        return system

    def grow(self, model: DecisionTree, indicators: np.ndarray, coreferent: np.ndarray, seed: int) -> None:
        """Fit the tree to ``[P, templates]`` indicators of pairs and their ``[P]`` answers."""
        from scipy.sparse import csr_array
        from sklearn.tree import DecisionTreeClassifier

        if len(np.unique(coreferent)) < 2:
            raise CorefnnError("a tree needs both coreferent and other pairs of mentions to learn from")
        count, width = indicators.shape
        rows = np.arange(0, indicators.size + 1, width, dtype=np.int32)
        one_hot = csr_array(
            (np.ones(indicators.size, np.float32), indicators.ravel(), rows), (count, model.templates.size)
        )
        learner = DecisionTreeClassifier(
            criterion="entropy",
            max_depth=model.depth,
            max_leaf_nodes=model.leaves,
            min_samples_leaf=self.leaf_size,
            random_state=seed % 2**32,
        )
        tree = learner.fit(one_hot, coreferent).tree_
        is_leaf, own = tree.children_left < 0, np.arange(tree.node_count)
        indicator = np.where(is_leaf, 0, tree.feature)
        counts = tree.value[:, 0] * tree.n_node_samples[:, None] + 1  # smoothed, so that no link is certain
        columns = (
            (model.indicator, indicator),
            (model.template, np.searchsorted(model.templates.base.cpu().numpy(), indicator, "right") - 1),
            (model.children_of, np.where(is_leaf, own, [tree.children_left, tree.children_right]).T),
            (model.node_log_odds, np.log(counts[:, 1] / counts[:, 0])),
        )
        for buffer, values in columns:
            buffer.zero_()[: tree.node_count] = torch.from_numpy(values)


def instances(system: System, examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:  # [P, templates], [P]
    assert isinstance(system.model, DecisionTree)
    rows, answers = [], []
    for some in in_batches(examples, 1000):
        batch, labels = with_labels(system, some)
        first = batch.index - batch.position
        closest = partition.to_links(torch.where(labels >= 0, pair_key(first, labels), -1 - batch.index))[:, None]
        for chunk, indicators in system.model.indicators(batch):
            chosen = batch.candidates[chunk] >= closest[chunk]
            rows.append(indicators[chosen])
            answers.append((batch.candidates[chunk] == closest[chunk])[chosen])
    return torch.cat(rows).cpu().numpy(), torch.cat(answers).cpu().numpy()
