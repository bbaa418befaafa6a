"""Fits the weights that estimate whether a rewrite's replacement is right."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from corefnn.document import Document, Mention
from corefnn.engine import Engine
from corefnn.metrics.naming import answers
from corefnn.resolver import Resolver
from corefnn.result import Result, rewriter_of
from corefnn.text.languages import foreign_language
from corefnn.text.rewriting import Options
from corefnn.text.rewriting.confidence import CONFIG_KEY, WEIGHTS, Weights, evidence
from corefnn.trainers.validation import logistic_regression

Corpus = Sequence[tuple[Document, Result]]
"""Annotated documents that the model hasn't learnt from, each with the model's result for the same text."""

_FEWEST_OF_EACH = 30
"""Right replacements, and wrong ones, that a fit needs."""
_PRIOR_PRECISION = 10.0


def replacement_config(engine: Engine, corpora: Iterable[Sequence[Document]]) -> dict[str, Weights]:
    """The key that a checkpoint's config gains, or none if there is too little English to fit it on.

    Args:
        engine: the trained engine, with its links' confidences calibrated. It runs as it will for users.
        corpora: annotated documents that it hasn't learnt from.
    """
    resolver = Resolver(engine)
    english = [[key for key in keys if answers(key) and not foreign_language(key.text)] for keys in corpora]
    if sum(len(answers(key)) for keys in english for key in keys) < 2 * _FEWEST_OF_EACH:
        return {}
    weights = fit_replacement_weights([list(zip(keys, resolver.pipe(keys), strict=True)) for keys in english])
    return {CONFIG_KEY: weights} if weights else {}


def fit_replacement_weights(corpora: Iterable[Corpus]) -> dict[str, float] | None:
    """The weights under which `confidence.probability` best fits these results; None if they are too few.

    The fit is drawn towards the fixed weights, so evidence that a small corpus seldom shows keeps its usual weight.
    """
    examples = [example for corpus in corpora for example in judged_replacements(corpus)]
    verdicts = np.array([is_right for _, is_right in examples], float)  # [N]
    if min(verdicts.sum(), (1 - verdicts).sum()) < _FEWEST_OF_EACH:
        return None
    rows = np.array([[facts[name] for name in WEIGHTS] for facts, _ in examples], float)  # [N, E]
    weights = logistic_regression(rows, verdicts, np.array(list(WEIGHTS.values())), _PRIOR_PRECISION)
    return dict(zip(WEIGHTS, weights.round(3).tolist(), strict=True))


def judged_replacements(corpus: Corpus) -> Iterator[tuple[Weights, bool]]:
    """The evidence on each name that a pronoun could take, and whether that name is right.

    A pronoun that the key leaves out refers to nothing, unless the corpus annotates only some types of entity.
    """
    is_complete, options = _annotates_things(corpus), Options()
    for key, result in corpus:
        if not result.is_english:
            continue
        names, keyed = rewriter_of(result, options).names, answers(key)
        for pronoun, sources in names.sources.items():
            wording = names.wordings[pronoun]
            if not (wording.third_person_pronoun and wording.slot and sources.is_estimated):
                continue
            if pronoun not in keyed and not is_complete:
                continue
            phrases = keyed.get(pronoun)
            for naming in sources.namings(pronoun, options.distant_share):
                if isinstance(naming.source, Mention):
                    is_right = bool(phrases and phrases.name(naming.source))
                    yield evidence(pronoun, naming, sources, names.wordings), is_right


def _annotates_things(corpus: Corpus) -> bool:
    """Whether a good share of the *it*s that the model links are in the key. LitBank, with no objects, has few."""
    found = [
        mention in keyed
        for key, result in corpus
        for keyed in [answers(key)]
        for entity in result.entities
        for mention in entity.mentions
        if mention.text.lower() == "it"
    ]
    return 2 * sum(found) >= len(found)
