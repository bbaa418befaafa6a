import gzip

import pytest

from corefnn.formats import format_of, read
from tests.formats.samples import token_groups, written

pytestmark = pytest.mark.filterwarnings("ignore::corefnn.errors.CorefnnWarning")


@pytest.mark.parametrize(
    ("name", "mentions", "entities"),
    [("gum/test.conllu.gz", 7927, 4319), ("ontogum/test.conllu.gz", 3581, 858), ("litbank/test.conll.gz", 2832, 807)],
)
def test_corpora_load_and_round_trip(corpora, load, name, mentions, entities):
    documents = list(read(corpora / name))
    found = [entity for document in documents for entity in document.entities]
    assert (sum(len(entity.mentions) for entity in found), len(found)) == (mentions, entities)
    assert written(documents, format_of(name)).encode() == gzip.decompress((corpora / name).read_bytes())
    some = documents[::5]
    for format in {"jsonl", "conll", "conllu"} - {format_of(name)}:
        again = load(written(some, format), format)
        assert [(d.words, token_groups(d)) for d in again] == [(d.words, token_groups(d)) for d in some]


def test_text_and_heads_agree_with_udapi(corpora, udapi_read):
    from udapi.block.corefud.movehead import MoveHead

    for document in list(read(corpora / "gum/dev.conllu.gz"))[::3]:
        theirs = udapi_read(written([document], "conllu"))
        assert document.text.split() == " ".join(tree.compute_text() for tree in theirs.trees).split()
        span = dict(zip(theirs.nodes, document.tokens, strict=True))
        heads = {(m.start, m.end): m.head for m in document.mentions}
        for mention in theirs.coref_mentions:
            head, _ = MoveHead().find_head(mention)
            assert heads[span[mention.words[0]][0], span[mention.words[-1]][1]] == span.get(head)


def test_gap(corpora):
    assert [len(list(read(path))) for path in sorted((corpora / "gap").iterdir())] == [2000, 454]
