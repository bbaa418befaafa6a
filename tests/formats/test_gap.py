import pytest

from corefnn.errors import CorefnnError
from tests.formats.samples import GAP, texts


def test_the_labels_group_the_pronoun_and_names(load):
    (document,) = load(GAP, "tsv")
    example = document.source
    assert (document.id, document.tokens, texts(document)) == ("t-1", None, [["Zoë"], ["Ruta", "she"]])
    assert (example.corefers, (*example.names, example.pronoun)) == ((False, True), document.mentions)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t16", "\t15", ":2: Pronoun 'she' is not at offset '15'"),
        ("TRUE", "yes", ":2: B-coref must be TRUE or FALSE"),
        ("\tTRUE\tu", "", ":2: the row ends before its 'B-coref'"),
        ("\t", ",", ":1: expected GAP's tab-separated header"),
    ],
)
def test_faults_are_located(load, old, new, message):
    with pytest.raises(CorefnnError, match=f"sample.tsv{message}"):
        load(GAP.replace(old, new), "tsv")
