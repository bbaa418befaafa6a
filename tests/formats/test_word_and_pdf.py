import io
import sys
import zipfile
import zlib

import pytest

from corefnn import CorefnnError, CorefnnWarning
from corefnn.formats import to_record

pytest.importorskip("mammoth")
pytest.importorskip("pdfminer")

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
PICTURE = "q 500 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def paragraph(*runs, style=""):
    runs = (run if run.startswith("<") else f"<w:r><w:t>{run}</w:t></w:r>" for run in runs)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{"".join(runs)}</w:p>'


def docx(body, **parts):
    parts = {f"word/{name}.xml": f"<w:{name} {WORD}>{content}</w:{name}>" for name, content in parts.items()}
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<w:document {WORD}><w:body>{body}</w:body></w:document>")
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def lines(*texts, top=700, size=10):
    return f"BT /F {size} Tf {1.2 * size} TL 72 {top} Td " + "".join(f"({text}) Tj T* " for text in texts) + "ET "


def stream(content, entries=""):
    """Bytes are taken to be deflated."""
    if isinstance(content, bytes):
        content, entries = content.hex(), entries + " /Filter [/ASCIIHexDecode /FlateDecode]"
    return f"<< /Length {len(content)} {entries} >>\nstream\n{content}\nendstream"


def pdf(*pages, trailer="", figures=()):
    """The figures are named /X0, /X1 and so on."""
    names = " ".join(f"/X{number} {3 + 2 * len(pages) + number} 0 R" for number in range(len(figures)))
    font = "/Font << /F << /Subtype /Type1 /BaseFont /Helvetica >> >>"
    resources = f"/MediaBox [0 0 612 792] /Resources << {font} /XObject << {names} >> >>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for page in pages:
        objects += [f"<< /Type /Page /Parent 2 0 R {resources} /Contents {len(objects) + 2} 0 R >>", stream(page)]
    objects += [stream(figure, "/Subtype /Form /BBox [0 0 612 792]") for figure in figures]
    content, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{body}\nendobj\n"
    return f"{content}{table}trailer\n<< /Root 1 0 R {trailer} >>\nstartxref\n{len(content)}\n%%EOF\n".encode()


def test_word(load):
    note = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    changes = "<w:del><w:r><w:delText>never </w:delText></w:r></w:del><w:ins><w:r><w:t>ran</w:t></w:r></w:ins>"
    raised = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>st</w:t></w:r>'
    body = (
        paragraph("Pumps", style="Title")
        + paragraph("Use", style="Heading1")
        + paragraph("Ing", "rid left R&amp;D.", note, " She ", changes, " 1", raised, ".")
        + f"<w:tbl><w:tr><w:tc>{paragraph('One')}</w:tc><w:tc>{paragraph('Two')}</w:tc></w:tr></w:tbl>"
    )
    styles = '<w:style w:type="paragraph" w:styleId="Title"><w:name w:val="Title"/></w:style>'
    (document,) = load(
        docx(body, styles=styles, footnotes=f'<w:footnote w:id="1">{paragraph("A note.")}</w:footnote>'), "docx"
    )
    text = "Pumps\n\nUse\n\nIngrid left R&D. She ran 1st.\n\nOne\n\nTwo\n\nA note.\n"
    assert to_record(document) == {"id": "sample", "text": text, "title": "Pumps"}
    assert document.headings_at(text.index("She")) == ("Pumps", "Use")


def test_a_pdf_s_paragraphs_are_put_together_again(load):
    first = lines("Ingrid repaired the gate, which is a well-", "known one. A well-known man said that she re-")
    second = lines("paired it badly.") + lines("Tom came.", top=600)
    margins = [lines("Yearly report", top=760) + lines(f"Page {number} of 2", top=30) for number in (1, 2)]
    content = pdf(
        margins[0] + lines("Use", top=730, size=16) + first, margins[1] + second, trailer="/Info << /Title (Pumps) >>"
    )
    (document,) = load(content, "pdf")
    assert document.text == (
        "Use\n\nIngrid repaired the gate, which is a well-known one. A well-known man said that she repaired it badly."
        "\n\nTom came.\n"
    )
    assert document.headings_at(document.text.index("Tom")) == ("Pumps", "Use")


def test_scanned_pages_among_others_are_named(load):
    with pytest.warns(CorefnnWarning, match="may be scanned, and aren't read: 2$"):
        assert load(pdf(lines("Tom came.") + PICTURE, PICTURE), "pdf")[0].text == "Tom came.\n"


ENCRYPTED = f"/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >>"
PACKED = zlib.compress(lines("Tom came.").encode())


def nested_tables(depth):
    return docx("<w:tbl><w:tr><w:tc>" * depth + paragraph("Deep") + "</w:tc></w:tr></w:tbl>" * depth)


def nested_figures(depth):
    return pdf("/X0 Do", figures=[*(f"/X{number} Do" for number in range(1, depth)), lines("Deep")])


def test_nesting_up_to_the_limits_is_read(load):
    assert load(nested_tables(41), "docx")[0].text == load(nested_figures(50), "pdf")[0].text == "Deep\n"


def test_a_crowded_page_is_read_from_the_top_down(load, monkeypatch):
    monkeypatch.setattr("corefnn.formats.documents.pdf_pages._MOST_LINES_IN_COLUMNS", 1)
    assert load(pdf(lines("Al left.", top=300) + lines("Tom came.")), "pdf")[0].text == "Tom came.\n\nAl left.\n"


@pytest.mark.parametrize(
    ("pages", "figures"),
    [
        ([zlib.compress(b" " * 20_000)], []),
        ([zlib.compress(b" " * 4000)] * 3, []),
        (["/X0 Do " * 3], [zlib.compress(b" " * 4000)]),
    ],
    ids=["one stream", "all pages", "a figure used again"],
)
def test_a_pdf_may_unpack_only_so_far(load, monkeypatch, pages, figures):
    monkeypatch.setattr("corefnn.formats.documents.pdf_pages.MOST_UNPACKED", 10_000)
    assert load(pdf(PACKED, zlib.compress(b" " * 8000)), "pdf")[0].text == "Tom came.\n"
    with pytest.raises(CorefnnError, match="unpacks to over 10,000 bytes"):
        load(pdf(*pages, figures=figures), "pdf")


@pytest.mark.parametrize(
    ("content", "extension", "message"),
    [
        (pdf(PICTURE), "pdf", "has no text.*scanned"),
        (pdf(PICTURE + " " + lines("Scanned by Al", top=20)), "pdf", "has no text.*scanned"),
        (pdf(lines("Tom"), trailer=ENCRYPTED), "pdf", "is encrypted"),
        (pdf(lines("Tom"))[:400], "pdf", "is damaged"),
        (pdf(lines("Tom"))[:-10], "pdf", "is damaged"),
        (b"", "pdf", "is damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "docx", "is encrypted"),
        (b"\xd0\xcf\x11\xe0", "docx", r"is in Word's old \.doc format"),
        (docx(paragraph("Tom"))[:-30], "docx", "is damaged"),
        (docx("<w:p>"), "docx", "is damaged"),
        (nested_tables(43), "docx", "its tables or other XML elements are nested more than 130 deep"),
        (nested_figures(51), "pdf", "page 1 has figures nested more than 50 deep"),
        (pdf(PACKED, PACKED[:9] + b"xx" + PACKED[11:]), "pdf", "is damaged"),
    ],
    ids=range(13),
)
def test_a_file_that_cannot_be_read_says_why(load, content, extension, message):
    with pytest.raises(CorefnnError, match=f"sample.{extension}: {message}"):
        load(content, extension)
    bad = []
    assert load(content, extension, on_error=bad.append) == [] and len(bad) == 1


@pytest.mark.parametrize(
    ("limit", "content", "extension", "message"),
    [
        ("extraction.LARGEST_FILE", pdf(lines("Tom")), "pdf", "is over 1 bytes"),
        ("pdf_pages.MOST_PAGES", pdf(lines("Tom"), lines("Al")), "pdf", "has over 1 pages"),
        ("pdf_pages.MOST_ON_A_PAGE", pdf(lines("Tom")), "pdf", "page 1 has over 1 characters"),
        ("word.MOST_ELEMENTS", docx(paragraph("Tom")), "docx", "has over 1 XML elements"),
        ("word.LARGEST_XML", docx(paragraph("Tom")), "docx", "unpacks to over 1 bytes"),
    ],
    ids=range(5),
)
def test_limits(load, monkeypatch, limit, content, extension, message):
    monkeypatch.setattr(f"corefnn.formats.documents.{limit}", 1)
    with pytest.raises(CorefnnError, match=message):
        load(content, extension)


@pytest.mark.parametrize(("library", "extension"), [("mammoth", "docx"), ("pdfminer", "pdf")])
def test_a_missing_library_names_its_extra(load, monkeypatch, library, extension):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(CorefnnError, match=r"pip install 'corefnn\[documents\]'"):
        load(b"", extension)
