"""Scores a fine-tuned model beside its parent, on the user's own held-back texts and on general ones."""

import random
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from corefnn import metrics
from corefnn.document import Document, Mention
from corefnn.engine import Engine
from corefnn.metrics.naming import score_naming
from corefnn.resolver import Resolver
from corefnn.trainers.data.written import written
from corefnn.trainers.tuned.annotation import is_reviewed
from corefnn.trainers.tuned.config import Config, SchemeSource
from corefnn.trainers.tuned.examples import Corpus

_HELD_BACK_ONE_IN = 5
_MOST_HELD_BACK = 30
_GENERAL_TEXTS = 80
REPLACED = "pronouns replaced"


class Comparison(NamedTuple):
    title: str
    before: dict[str, float]
    after: dict[str, float]

    def __str__(self) -> str:
        digits = {name: 0 if name == REPLACED else 1 for name in self.before}
        rows = (f"  {name:28}{self.before[name]:8.{n}f}{self.after[name]:8.{n}f}" for name, n in digits.items())
        return "\n".join([self.title, f"{'':30}{'before':>8}{'after':>8}", *rows])


def hold_back(corpora: Sequence[Corpus], seed: int) -> tuple[list[Corpus], Corpus | None]:
    """The corpora less a fifth of the first annotated one, and that fifth. A few documents can't be parted."""
    number = next((number for number, corpus in enumerate(corpora) if not corpus.source.teacher), None)
    if number is None or len(corpora[number].documents) < _HELD_BACK_ONE_IN:
        return list(corpora), None
    source, documents = corpora[number]
    count = min(round(len(documents) / _HELD_BACK_ONE_IN), _MOST_HELD_BACK)
    held = random.Random(seed).sample(list(documents), count)
    texts = {document.text for document in held}  # another source may have the same text
    rest = [Corpus(own, [document for document in others if document.text not in texts]) for own, others in corpora]
    return (rest, Corpus(source, held)) if rest[number].documents else (list(corpora), None)


def general_texts() -> Corpus:
    texts = list(written("dev"))
    sample = random.Random(0).sample(texts, min(_GENERAL_TEXTS, len(texts)))
    return Corpus(SchemeSource(path="$written/dev", singletons="drop"), sample)


def compare(title: str, before: Engine, after: Engine, corpus: Corpus, config: Config) -> Comparison:
    return Comparison(f"{title} ({len(corpus.documents)})", *(_measure(own, corpus, config) for own in (before, after)))


def _measure(engine: Engine, corpus: Corpus, config: Config) -> dict[str, float]:
    """Where only some links are labelled, only those can be scored."""
    source, keys = corpus
    scheme = source.scheme if source.scheme in getattr(engine, "schemes", ()) else None
    singletons = source.singletons or config.singletons
    results = list(
        Resolver(engine, scheme=scheme).pipe(keys, mentions=config.mentions, singletons=singletons == "keep")
    )
    pairs = [(key, result.document) for key, result in zip(keys, results, strict=True)]
    links = [is_found for pair in pairs for is_found in _labelled_links(*pair)]
    scores = {"labelled links found, %": 100 * sum(links) / max(len(links), 1)}
    if source.partial or any(map(is_reviewed, keys)):
        return scores
    settings = metrics.Settings(singletons=singletons)
    scores["CoNLL F1"] = metrics.score(keys, results, settings)["conll"]
    if source.path == "$written/dev":
        naming = score_naming(pairs)
        scores |= {"pronouns named rightly, %": naming["right"], "pronouns named wrongly, %": naming["wrong"]}
        scores[REPLACED] = sum(len(result.edits()) for result in results if result.is_english)
    return scores


def _labelled_links(key: Document, response: Document) -> list[bool]:
    """For each annotated mention but an entity's first, whether the response joins it to the one before."""
    entities: dict[Mention, int] = {
        mention: number for number, entity in enumerate(response.entities or ()) for mention in entity.mentions
    }
    chains = (pairwise(entity.mentions) for entity in key.entities or ())
    return [first in entities and entities[first] == entities.get(second) for own in chains for first, second in own]
