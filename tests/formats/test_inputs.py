import gzip
import pickle

import pytest

from corefnn.document import MAX_CHARACTERS
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats import from_record, read
from tests.formats.samples import CONLL, CONLLU, SAMPLES


@pytest.mark.parametrize("extension", SAMPLES)
def test_files_as_people_save_them(load, extension):
    sample = SAMPLES[extension]
    clean = load(sample, extension)
    assert pickle.loads(pickle.dumps(clean)) == clean
    for variant in (sample.replace("\n", "\r\n"), sample.replace("\n", "\r"), f"\ufeff\n{sample} \n", sample.strip()):
        assert load(variant, extension) == clean
    assert load(sample.encode("utf-16"), extension, encoding="utf-16") == clean
    assert load(gzip.compress(sample.encode()), f"{extension}.gz".upper()) == clean


def test_spaces_for_tabs_and_stray_blank_lines(load):
    assert load(CONLL.replace("\t", "  "), "conll") == load(CONLL, "conll")
    for variant in (CONLLU.replace("\t", "  "), CONLLU.replace("\n", "\n\n"), CONLLU.replace("\n\n", "\n")):
        assert load(variant, "conllu") == load(CONLLU, "conllu")


def test_text_keeps_its_line_ends(load):
    assert load("\ufeff🙂 Zoë\r\nleft.\r", "txt")[0].text == "🙂 Zoë\r\nleft.\r"
    assert load("", "txt")[0].text == ""


@pytest.mark.parametrize(
    ("content", "extension", "message"),
    [
        pytest.param(b"line\n" * 5000 + b"Zo\xeb", "txt", ":5001: is not valid utf-8; .* --encoding", id="cp1252"),
        ("Al".encode("utf-16-le"), "txt", ":1: holds a null byte; .* --encoding"),
        (gzip.compress(b"Al", mtime=0)[:-3], "txt.gz", ": is not a whole gzip file"),
        (b"Al", "odt", ": the extension doesn't tell the format; pass --from"),
    ],
)
def test_unreadable_files_are_explained(load, content, extension, message):
    with pytest.raises(CorefnnError, match=f"sample.{extension}{message}"):
        load(content, extension)


def test_an_unknown_encoding(load):
    with pytest.raises(CorefnnError, match="unknown encoding 'ansi-9'"):
        load("Al", "txt", encoding="ansi-9")


def test_the_size_limit(load):
    longest = "a" * MAX_CHARACTERS
    assert len(load("\ufeff" + longest, "txt")[0].text) == MAX_CHARACTERS
    with pytest.raises(CorefnnError, match="over 10,000,000 characters"):
        load(longest + "a", "txt")
    for record in ({"text": longest + "a"}, {"tokens": [longest, "a"]}):
        with pytest.raises(CorefnnError, match="over 10,000,000 characters"):
            from_record(record, "d")


def test_documents_come_before_the_rest_is_read(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "a"}\nbroken\n')
    assert next(read(tmp_path / "a.jsonl")).text == "a"


def test_a_folder_of_mixed_files(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    for name, content in {"c.TXT": "C", "b/note.txt": "B", "a.conllu": CONLLU, "d.png": "", "._c.txt": ""}.items():
        (tmp_path / name).write_text(content)
    with pytest.warns(CorefnnWarning, match=r"skipped .*: \._c\.txt, b/loop, d\.png"):
        assert [document.id for document in read(tmp_path)] == ["GUM_vlog_van", "b/note", "c"]


def test_a_folder_s_files_are_read_once_each(tmp_path):
    folder, elsewhere = tmp_path / "in", tmp_path / "elsewhere"
    for name in ("_extra.txt", "_posts/a.txt", "z.txt", ".ipynb_checkpoints/z.txt", "_temporary/0/z.txt"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("A")
    elsewhere.mkdir()
    (elsewhere / "b.txt").write_text("B")
    for link, target in {"linked": elsewhere, "twice": elsewhere, "_a": folder / "_posts", "y.txt": "z.txt"}.items():
        (folder / link).symlink_to(target)
    with pytest.warns(CorefnnWarning, match=r": \.ipynb_checkpoints, _a, _temporary, twice, y\.txt$"):
        assert [document.id for document in read(folder)] == ["_extra", "_posts/a", "linked/b", "z"]


def test_a_line_end_that_is_cut_in_two_counts_once(load):
    for padding in range(65_520, 65_526):
        with pytest.raises(CorefnnError, match=r"sample\.jsonl:2: invalid JSON"):
            load('{"text": "' + "a" * padding + '"}\r\nbroken\r\n', "jsonl")


def test_utf_16_needs_its_name(load):
    with pytest.raises(CorefnnError, match="--encoding utf-16"):
        load("Zoë".encode("utf-16"), "txt")
    assert load("Zoë".encode("utf-16"), "txt", encoding="utf-16")[0].text == "Zoë"


def test_a_folder_with_nothing_to_read(tmp_path):
    (tmp_path / "a.log").write_text("A")
    with pytest.raises(CorefnnError, match=r"only a\.log; pass --from"):
        list(read(tmp_path))
    assert [document.text for document in read(tmp_path, "text")] == ["A"]
