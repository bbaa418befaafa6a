"""Why the tuned engine linked one mention as it did: its options, and their probabilities."""

import numpy as np

from corefnn.document import Document, Mention
from corefnn.errors import CorefnnError
from corefnn.explanation import Explanation, Option
from corefnn.tuned.engine import Worked


def explain(document: Document, worked: Worked | None, at: int) -> Explanation:
    spans = worked.scored.reading.spans if worked else None
    tokens = (worked.document.tokens if worked else None) or ()
    edges = [(tokens[a][0], tokens[b - 1][1]) for a, b in zip(spans.start, spans.end, strict=True)] if spans else []
    holding = [(end - start, index) for index, (start, end) in enumerate(edges) if start <= at < end]
    if not (worked and holding):
        raise CorefnnError(f"{document.place}: the model found no mention at character {at}")
    index = min(holding)[1]

    def mention(number: int) -> Mention | None:
        return worked.document.mention(*edges[number]) if number != index else None

    # "New entity" comes first, as a link to itself.
    candidates, scores = (
        np.append(own, column[index]) for own, column in zip((index, 0), worked.scored.antecedents, strict=True)
    )
    odds = np.exp(scores - scores.max())
    ranked = [place for place in np.argsort(-scores, kind="stable") if np.isfinite(scores[place])]
    options = tuple(Option(mention(candidates[place]), float(odds[place] / odds.sum())) for place in ranked)
    return Explanation(worked.document.mention(*edges[index]), mention(worked.decoded.previous[index]), (), options)
