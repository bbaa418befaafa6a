import pytest

from corefnn import CorefnnError
from corefnn.trainers.data.sources import Source, read_source
from corefnn.tuned.labels import TYPES


def test_the_written_texts_are_whole_and_split_apart():
    train, dev = (read_source(Source(path=f"$written/{split}"), "") for split in ("train", "dev"))
    words = [sum(len(document.text.split()) for document in own) for own in (train, dev)]
    assert words[0] > 200_000 and 0.08 < words[1] / sum(words) < 0.13
    assert len({document.text for document in train + dev}) == len(train + dev)
    assert {entity.type for document in train + dev for entity in document.entities} == {None, *TYPES}

    in_dev = {document.id for document in dev}
    for twin in (document for document in train + dev if document.genre == "twin"):
        file, _, number = twin.id.rpartition("-")
        assert (twin.id in in_dev) == (f"{file}-{int(number) - 1}" in in_dev)


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("$written/test", r"are \$written/train and \$written/dev"),
        ("$data/everyday/dev.jsonl.gz", "run corefnn download everyday"),
        ("$data/tne/train.jsonl.gz", "corefnn download doesn't make it"),
    ],
)
def test_a_missing_source_says_what_to_do(path, advice, tmp_path):
    with pytest.raises(CorefnnError, match=advice):
        read_source(Source(path=path), str(tmp_path))
