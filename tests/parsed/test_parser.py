import random
from pathlib import Path

import numpy as np
from spacy.tokens import Doc

from corefnn.parsed.syntax.fast_layers import Recognizer, TokenVectors


def parsed(nlp):
    words = (Path(__file__).parents[2] / "examples/darwin.txt").read_text(encoding="utf-8").split()
    generator = random.Random(0)
    texts = [words, ["Oslo"], ["New", "York"], ("the Royal Society of Arts and Letters of the " * 9).split()]
    texts += [generator.choices(words, k=generator.randrange(1, 40)) for _ in range(50)]
    docs = (Doc(nlp.vocab, own, [generator.random() < 0.9 for _ in own]) for own in texts)
    return list(nlp.pipe(docs, disable=["ner"]))


def test_the_token_vectors_are_those_of_spacys_own_layers(parser):
    docs = parsed(parser.nlp)
    for doc, vectors in zip(docs, TokenVectors(parser.nlp.get_pipe("tok2vec").model)(docs), strict=True):
        np.testing.assert_allclose(vectors, doc.tensor, atol=1e-4)


def test_the_entities_are_those_of_spacys_own_decoder(parser):
    nlp = parser.nlp
    docs = parsed(nlp)
    expected = [nlp.get_pipe("ner")(doc.copy()).to_array(["ENT_IOB", "ENT_TYPE"]).tolist() for doc in docs]

    Recognizer(nlp.get_pipe("ner"))(docs)

    assert [doc.to_array(["ENT_IOB", "ENT_TYPE"]).tolist() for doc in docs] == expected
    lengths = [len(entity) for doc in docs for entity in doc.ents]
    assert min(lengths) == 1
    assert max(lengths) > 9  # past one block of continuations
