"""How well confidences match the share of links that are right."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from corefnn.document import Document


def judged_links(key: Document, response: Document) -> list[tuple[float, bool]]:
    """Each link's confidence, and whether the key has the mention and the one before it in one entity."""
    owner = {mention: number for number, entity in enumerate(key.entities or ()) for mention in entity.mentions}
    return [
        (mention.confidence, owner.get(previous, -1) == owner.get(mention, -2))
        for entity in response.entities or ()
        for previous, mention in pairwise(entity.mentions)
        if mention.confidence is not None
    ]


def calibration_error(links: Sequence[tuple[float, bool]], bins: int = 10) -> float:
    """The expected calibration error: the mean gap between confidence and accuracy, over equally wide bins.

    >>> calibration_error([(0.75, True), (0.75, False)])
    0.25
    """
    confidence, right = np.array(links, float).reshape(-1, 2).T
    gaps = np.bincount(np.minimum(confidence * bins, bins - 1).astype(int), confidence - right)
    return float(np.abs(gaps).sum() / max(len(links), 1))
