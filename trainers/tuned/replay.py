"""Keeps a fine-tuned model from forgetting what it knew."""

import random
from collections.abc import Sequence
from itertools import accumulate

from corefnn.document import Document
from corefnn.text.languages import foreign_language
from corefnn.trainers.data.written import written
from corefnn.trainers.tuned.config import Config, SchemeSource
from corefnn.trainers.tuned.examples import Corpus

SCHEME = "ontonotes"
"""The rules that the written texts follow."""
_CREDIT = "the everyday corpus's written texts (model-written and model-labelled; MIT)"


def written_texts_fit(config: Config, corpora: Sequence[Corpus]) -> bool:
    """Whether the model's default scheme is that of the written texts, and it is being tuned for their language."""
    documents = [document for corpus in corpora for document in corpus.documents]
    foreign = (
        sum(bool(foreign_language(own.text, however_short=True)) for own in documents) if config.multilingual else 0
    )
    return config.schemes[0] == SCHEME and 2 * foreign < len(documents)


def with_replay(corpora: Sequence[Corpus], config: Config) -> Sequence[Corpus]:
    """The corpora, and ``config.replay`` words of the written texts for each of theirs. Each epoch draws others."""
    if not (config.replay and config.init):
        return corpora
    corpora = [Corpus(_keeping_singletons(source, documents), documents) for source, documents in corpora]
    if not written_texts_fit(config, corpora) or any(own.source.path == "$written/train" for own in corpora):
        return corpora
    texts = list(written("train"))
    random.Random(config.seed).shuffle(texts)
    words = config.replay * sum(corpus.source.share * word_count(corpus.documents) for corpus in corpora)
    per_epoch = min(sum(total < words for total in accumulate(word_count([text]) for text in texts)) + 1, len(texts))
    drawn = texts[: per_epoch * max(config.method.epochs, 1)]
    source = SchemeSource(path="$written/train", repeated_only=True, share=per_epoch / len(drawn), credit=_CREDIT)
    return [*corpora, Corpus(source, drawn)]


def word_count(documents: Sequence[Document]) -> int:
    return sum(len(document.text.split()) for document in documents)


def _keeping_singletons(source: SchemeSource, documents: Sequence[Document]) -> SchemeSource:
    """Labels with no entity of one mention don't say that the other phrases are no mentions."""
    has_singletons = any(len(entity.mentions) == 1 for document in documents for entity in document.entities or ())
    if has_singletons or source.phrases or source.repeated_only is not None:
        return source
    return source.model_copy(update={"repeated_only": True})
