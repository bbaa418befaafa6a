import random
from pathlib import Path

from spacy.tokens import Doc

from corefnn.linguistics.pipeline import load_pipeline
from corefnn.linguistics.recognizer import Recognizer


def test_the_entities_are_those_of_spacys_own_decoder():
    nlp = load_pipeline()
    words = (Path(__file__).parents[2] / "examples/darwin.txt").read_text(encoding="utf-8").split()
    generator = random.Random(0)
    texts = [words, ["Oslo"], ["New", "York"], ("the Royal Society of Arts and Letters of the " * 9).split()]
    texts += [generator.choices(words, k=generator.randrange(1, 40)) for _ in range(50)]
    docs = list(nlp.pipe((Doc(nlp.vocab, own) for own in texts), disable=["ner"]))
    expected = [nlp.get_pipe("ner")(doc.copy()).to_array(["ENT_IOB", "ENT_TYPE"]).tolist() for doc in docs]

    Recognizer(nlp.get_pipe("ner"))(docs)

    assert [doc.to_array(["ENT_IOB", "ENT_TYPE"]).tolist() for doc in docs] == expected
    lengths = [len(entity) for doc in docs for entity in doc.ents]
    assert min(lengths) == 1
    assert max(lengths) > 9  # past one block of continuations
