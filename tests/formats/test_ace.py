import warnings

import pytest

from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats import read
from tests.formats.samples import texts

MARKUP = "<DOC>\n<DOCNO> D1 </DOCNO>\n<TEXT\n lang=en>\nThe Kay &amp; Orr mill closed.\n<P>It burned.\n</DOC>"
COUNTED = "\n D1 \n\nThe Kay &amp; Orr mill closed.\nIt burned.\n"


def save(folder, year, shift=0):
    def charseq(words):
        start = COUNTED.index(words) + shift
        end = start + len(words) - 1
        if year == 2005:
            return f'<charseq START="{start}" END="{end}">{words}</charseq>'
        return f"<charseq>\n<!-- string --><start>{start}</start><end>{end}</end></charseq>"

    mentions = "".join(
        f'<entity_mention ID="m"><extent>{charseq(extent)}</extent><head>{charseq(head)}</head></entity_mention>'
        for extent, head in (("It", "It"), ("The Kay &amp; Orr mill", "mill"))
    )
    opening = '<entity TYPE="FAC">' if year == 2005 else "<entity><entity_type>FACILITY</entity_type>"
    folder.mkdir(parents=True)
    (folder / "D1.sgm").write_text(MARKUP)
    (folder / ("D1.apf.xml" if year == 2005 else "D1.sgm.tmx.rdc.xml")).write_text(
        '<?xml version="1.0"?><!DOCTYPE source_file SYSTEM "apf.dtd"><source_file><document DOCID="D1">'
        f"{opening}{mentions}<entity_attributes><name>{charseq('Kay')}</name></entity_attributes></entity>"
        f"<relation><extent>{charseq('closed')}</extent></relation></document></source_file>"
    )


@pytest.mark.parametrize(("year", "genre", "type"), [(2003, "nwire", "facility"), (2005, "nw", "fac")])
def test_both_dialects(tmp_path, year, genre, type):
    save(tmp_path / genre, year)
    with warnings.catch_warnings(action="error"):
        (document,) = read(tmp_path)
    assert (document.id, document.genre, document.entities[0].type) == ("D1", genre, type)
    assert texts(document) == [["The Kay & Orr mill", "It"]]
    assert document.text[slice(*document.mentions[0].head)] == "mill"


def test_one_annotation_pass_is_read(tmp_path):
    for name in ("adj", "fp1", "timex2norm"):
        save(tmp_path / "bn" / name, 2005)
    with pytest.warns(CorefnnWarning, match="bn/adj, bn/fp1"):
        (document,) = read(tmp_path)
    assert "timex2norm" in document.origin and document.genre == "bn"


def test_offsets_that_miss_their_words_are_reported(tmp_path):
    save(tmp_path / "near", 2005, shift=1)
    with pytest.warns(CorefnnWarning, match="quotes 'It', but is at 't '"):
        list(read(tmp_path / "near"))
    save(tmp_path / "far", 2005, shift=100)
    with pytest.raises(CorefnnError, match=r"D1\.apf\.xml: mention 'm': .* is not a span"):
        list(read(tmp_path / "far"))


def test_a_missing_text_file_is_named(tmp_path):
    save(tmp_path / "nw", 2005)
    (tmp_path / "nw" / "D1.sgm").unlink()
    with pytest.raises(CorefnnError, match=r"D1\.sgm: No such file"):
        list(read(tmp_path))
