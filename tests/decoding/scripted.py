"""Scores that a test sets, so that no network has to be right."""

import re
from dataclasses import replace

import numpy as np

from corefnn import formats
from corefnn.decoding.calibration import Calibration
from corefnn.pipeline import analysis, decode
from corefnn.result import assemble
from corefnn.support.registry import DECODERS
from corefnn.text import english
from corefnn.text.english.people import PRONOUN_SETS
from corefnn.text.names import declare
from corefnn.tuned.detection import Detection
from corefnn.tuned.engine import as_scored
from corefnn.tuned.labels import RELATIONS, TAGS, TYPES
from corefnn.tuned.linking import Options
from corefnn.tuned.passage import passage_of, with_tokens
from corefnn.tuned.scoring import NetworkScores
from corefnn.tuned.spans import Spans


def tag(word):
    if word.lower() in english.PRONOUNS or word.lower() in PRONOUN_SETS:
        return "PRP"
    return "NNP" if word.istitle() else "VBD" if word == "said" else "NNS" if word == "twins" else "NN"


def resolved(marked, links=(), singletons=False, decoder="cluster-ranking", **options):
    scored = scored_as(marked, links, **options)
    prediction = decode(scored, DECODERS.build(decoder))
    return assemble(scored.document, analysis(prediction, singletons=singletons), singletons=singletons)


def scored_as(
    marked, links=(), turns=False, names=None, vocatives=(), otherwise=-6.0, language=None, places=(), firms=(), to=()
):
    """Brackets mark the mentions. ``links`` gives scores by (mention, antecedent), counting from 0.

    All are people, but for the ``firms``, and the chance that ``places`` gives a mention of being a place.
    ``to`` has the turns' addressees.
    """
    lines = [line.split(": ") for line in marked.splitlines()] if turns else []
    marked = "\n".join(text for _, text in lines) or marked
    text = re.sub(r"[\[\]]", "", marked)
    record = (
        {"turns": [{"speaker": who, "text": re.sub(r"[\[\]]", "", said)} for who, said in lines]}
        if turns
        else {"text": text}
    )
    document = with_tokens(formats.from_record(record, "a"))
    if to:
        addressed = (replace(turn, addressee=whom) for turn, whom in zip(document.turns, to, strict=True))
        document = replace(document, turns=tuple(addressed))
    passage = passage_of(document, own_spacing=True)
    opened, edges = [], []
    for number, bracket in enumerate(re.finditer(r"[\[\]]", marked)):
        if bracket[0] == "[":
            opened.append(bracket.start() - number)
        else:
            edges.append(document.token_span(opened.pop(), bracket.start() - number))
    start, end = np.array(sorted(edges, key=lambda span: (span[0], -span[1]))).T
    count, words = len(start), passage.words

    relations = np.zeros(len(words), int)
    relations[[word for word in range(len(words) - 1) if words[word + 1] == "said"]] = RELATIONS.index("nsubj")
    relations[end[list(vocatives)] - 1] = RELATIONS.index("vocative")
    sentences = np.cumsum([0, *(word == "." for word in words[:-1])])
    types = np.eye(len(TYPES))[[TYPES.index("person")] * count]
    for mention, chance in dict(places).items():
        types[mention, [TYPES.index("person"), TYPES.index("place")]] = 1 - chance, chance
    types[list(firms)] = np.eye(len(TYPES))[TYPES.index("organization")]
    tags = np.array([TAGS.index(tag(word)) for word in words])
    detection = Detection(
        tags, relations, sentences, Spans(start, end, end - 1, np.full(count, 5.0)), None, types, None
    )
    scores = np.where(np.tri(count, k=-1), otherwise, -np.inf)
    for pair, score in dict(links).items():
        scores[pair] = score
    antecedents = Options(np.tile(np.arange(count), (count, 1)), scores).ranked()
    nobody = Options(np.zeros((len(passage.quotations), 0), int), np.zeros((len(passage.quotations), 0)))
    network = NetworkScores(passage, detection, antecedents, np.zeros(len(passage.quotations)), nobody)
    nine_in_ten = Calibration(("bias",), np.log([[9]]))
    return as_scored(document, network, nine_in_ten, declare(names or {}), language)
