"""``resolve`` and ``score`` with the stand-in engine: what they read, what they write and what they refuse."""

import csv
import errno
import io
import json
import os
import subprocess
import sys
import threading
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from corefnn import CorefnnError
from corefnn.formats.name_table import read_names
from tests import stand_in
from tests.formats.samples import SRT, VTT

TEXT, REWRITTEN = "Noor left. She ran.", "Noor left. Noor ran."
RECORD = json.dumps({"text": TEXT}) + "\n"


@pytest.fixture
def resolve(run, tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COREFNN_CACHE", str(tmp_path_factory.mktemp("cache")))
    model = stand_in.write_checkpoint(tmp_path_factory.mktemp("models") / "stand-in")
    return lambda *arguments: run("resolve", "--model", model, *arguments)


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def records(content):
    return [json.loads(line) for line in content.splitlines()]


@pytest.mark.parametrize("arguments", [["in/a.txt"], ["link.txt"], ["in"], ["in", "--to", "rewritten"]], ids=str)
def test_an_input_is_never_replaced(resolve, arguments):
    save("in/b.txt", "Bo left.")
    Path("link.txt").symlink_to(save("in/a.txt", TEXT))
    status, _, errors = resolve(*arguments, "-o", "in/a.txt")
    assert (status, Path("in/a.txt").read_text()) == (1, TEXT)
    assert "the output would replace it" in errors


def test_a_file_on_standard_input_is_never_replaced(resolve, monkeypatch):
    with Path(save("a.txt", TEXT)).open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        status, _, errors = resolve("-o", "a.txt")
        assert (status, Path("a.txt").read_text()) == (1, TEXT) and "a.txt: is an input" in errors
        assert resolve("-o", save("b.txt", "earlier"), "--to", "rewritten")[0] == 0
    assert Path("b.txt").read_text().strip() == REWRITTEN


@pytest.mark.parametrize(("source", "name"), [("a.jsonl", "a.jsonl"), ("-", "standard input")])
def test_output_is_never_appended_to_an_input(resolve, monkeypatch, source, name):
    file = Path(save("a.jsonl", RECORD))
    with file.open() as start, file.open("a") as end, redirect_stdout(end):
        monkeypatch.setattr("sys.stdin", start)
        status, _, errors = resolve(source, "--from", "jsonl", "--to", "jsonl")
    assert (status, file.read_text()) == (1, RECORD)
    assert f"{name}: is also where standard output goes" in errors


def test_one_device_may_be_both_input_and_output(resolve, monkeypatch):
    with Path(os.devnull).open("r+") as device, redirect_stdout(device):
        monkeypatch.setattr("sys.stdin", device)
        assert resolve()[0] == 0


def test_a_full_disk_under_standard_output_is_named(resolve):
    class Full(io.StringIO):
        def flush(self):
            raise OSError(errno.ENOSPC, "No space left on device")

    with redirect_stdout(Full()):
        status, _, errors = resolve(save("a.txt", TEXT))
    assert status == 1 and "standard output: No space left on device" in errors


@pytest.mark.parametrize("output", ["in/out.jsonl", "in/out.conllu", "in/out.txt", "in/out.html"])
def test_an_earlier_output_in_the_folder_is_not_read(resolve, output):
    save("in/a.txt", TEXT)
    assert resolve("in", "-o", output) == (0, "", "")
    first = Path(output).read_text()
    status, _, errors = resolve("in", "-o", output)
    assert (status, Path(output).read_text()) == (0, first)
    assert "skipped as this command's own output" in errors
    Path(output).write_text(corrected := first.replace("Noor", "Nour"))
    assert (resolve("in", "-o", output)[0], Path(output).read_text()) == (1, corrected)


@pytest.mark.parametrize("option", ["-o", "--error-file"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in/gold.jsonl", json.dumps({"id": "a", "text": TEXT, "clusters": [[[0, 4], [11, 14]]]})),
        ("in/tickets.csv", "id,text\n1,The only copy.\n"),
        ("in/deep/page.html", "<p>The only copy."),
        ("in/.hidden/notes.log", "The only copy."),
    ],
)
def test_no_file_of_the_user_s_in_an_input_folder_is_replaced(resolve, option, name, content):
    save("in/a.txt", TEXT)
    status, _, errors = resolve("in", "--on-error", "skip", option, save(name, content))
    assert (status, Path(name).read_text()) == (1, content) and "the output would replace it" in errors


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_folder_in_and_a_folder_out(resolve):
    given = {"a.txt": TEXT, "a.md": f"- {TEXT}", "x/y/b.html": f"<p>{TEXT}</p>", "x/c.jsonl": RECORD * 2, "d.jsonl": ""}
    for name, content in given.items():
        save(f"in/{name}", content)
    assert resolve("in", "-o", "out/") == (0, "", "")
    ids = {name: [record["id"] for record in records(content)] for name, content in files_in("out").items()}
    assert ids == {
        "a.txt.jsonl": ["a.txt"],
        "a.md.jsonl": ["a.md"],
        "x/y/b.jsonl": ["x/y/b"],
        "x/c.jsonl": ["x/c-1", "x/c-2"],
        "d.jsonl": [],
    }
    Path("new").mkdir()
    assert resolve("in", "--to", "rewritten", "-o", "new") == (0, "", "")
    written = files_in("new")
    assert [record["rewritten"] for record in records(written.pop("x/c.jsonl"))] == [REWRITTEN] * 2
    assert written == {name: text.replace(TEXT, REWRITTEN) for name, text in given.items() if name != "x/c.jsonl"}


def test_an_output_folder_never_replaces_an_input_and_is_not_read_again(resolve):
    save("in/a.txt", TEXT)
    for arguments in (["in", "-o", "in"], ["in/a.txt", "-o", "in/"]):
        assert resolve(*arguments, "--to", "rewritten")[0] == 1 and files_in("in") == {"a.txt": TEXT}
    for _ in range(2):
        assert resolve("in", "--to", "rewritten", "-o", "in/out/")[0] == 0
        assert files_in("in") == {"a.txt": TEXT, "out/a.txt": REWRITTEN}
    status, _, errors = resolve("in/a.txt", save("other/a.md", TEXT), "-o", "out/")
    assert status == 1 and "would be the output of both" in errors and not Path("out").exists()


def test_a_name_that_we_choose_replaces_no_file_beside_the_input(resolve):
    Path("note.txt").write_text("Omar said he left.")
    assert resolve("note.txt", "-o", "./")[0] == resolve("note.txt", "-o", "./")[0] == 0
    Path("note.jsonl").write_text("the only copy")
    assert "would replace it" in resolve("note.txt", "-o", "./")[2]
    assert Path("note.jsonl").read_text() == "the only copy"


def test_the_files_before_a_bad_one_are_written(resolve):
    for name, content in {"a.txt": TEXT, "b.txt": b"Zo\xeb", "c.txt": TEXT}.items():
        save(f"in/{name}", content)
    assert (resolve("in", "-o", "out/")[0], set(files_in("out"))) == (1, {"a.jsonl"})
    assert resolve("in", "-o", "out/", "--on-error", "skip")[0] == 0
    assert set(files_in("out")) == {"a.jsonl", "c.jsonl", "corefnn.errors.jsonl"}


def test_a_terminal_gets_a_progress_bar(resolve, monkeypatch):
    save("in/a.txt", TEXT), save("in/b.txt", TEXT)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    for output in ("out/", "out.jsonl"):
        assert "2/2" in resolve("in", "-o", output)[2]


def test_a_command_that_writes_one_file_refuses_a_folder(resolve, run):
    status, _, errors = run("errors", save("a.jsonl", RECORD), "a.jsonl", "-o", "out/")
    assert (status, Path("out").exists()) == (2, False) and "is a folder" in errors


def test_an_output_holds_what_its_extension_promises(resolve):
    save("a.txt", TEXT)
    assert resolve("a.txt", "--to", "rewritten", "-o", "o.csv")[0] == 0
    assert next(csv.DictReader(Path("o.csv").read_text().splitlines()))["coref_rewritten"] == REWRITTEN
    assert resolve("a.txt", "--to", "rewritten", "-o", "o.jsonl")[0] == 0
    assert json.loads(Path("o.jsonl").read_text())["rewritten"] == REWRITTEN
    for format, output in [("chunks", "p.csv"), ("text", "p.json"), ("rewritten", "p.docx"), ("jsonl", "p.conllu")]:
        assert (resolve("a.txt", "--to", format, "-o", output)[0], Path(output).exists()) == (1, False)


@pytest.mark.parametrize("text", [TEXT, "it rained."])
@pytest.mark.parametrize("name", ["o.csv", "o.jsonl", "o.parquet"])
def test_a_second_run_keeps_no_earlier_rewrite(resolve, run, text, name):
    if name == "o.parquet":
        pytest.importorskip("pyarrow")
    format = name.removeprefix("o.")
    resolve(save("a.csv", f"id,text\n1,{text}\n"), "--rewrite", "careful", "-o", name)
    run("convert", name, "-o", f"copy.{format}")
    resolve(name, "-o", f"again.{format}")
    assert b"rewritten" in Path(f"copy.{format}").read_bytes()
    assert b"rewritten" not in Path(f"again.{format}").read_bytes()


@pytest.mark.parametrize("output", ["o.docx", "o.PDF", "o.xlsx", "o.xml.gz", "o.srt"])
def test_an_extension_that_cannot_be_written_is_refused(resolve, output):
    status, _, errors = resolve(save("a.txt", TEXT), "-o", output)
    assert (status, Path(output).exists()) == (1, False) and output in errors
    assert resolve("a.txt", "-o", "o.log")[0] == 0


@pytest.mark.parametrize("bad", [b"broken\n", b'{"text": "Zo\xeb"}\n', b'{"text": 3}\n'])
def test_a_bad_record_comes_after_all_the_good_ones_or_is_skipped(resolve, bad):
    save("a.jsonl", RECORD.encode() * 1000 + bad + RECORD.encode())
    status, output, errors = resolve("a.jsonl", "--to", "jsonl")
    assert (status, len(records(output))) == (1, 1000) and "a.jsonl:1001" in errors

    status, _, errors = resolve("a.jsonl", "-o", "o.jsonl", "--on-error", "skip")
    assert status == 0 and "skipped 1 of 1,002 records; the reasons are in o.jsonl.errors.jsonl" in errors
    assert [record["id"] for record in records(Path("o.jsonl").read_text())[-2:]] == ["a-1000", "a-1002"]
    (skipped,) = records(Path("o.jsonl.errors.jsonl").read_text())
    assert (skipped["file"], skipped["line"]) == ("a.jsonl", 1001) and skipped["reason"] and skipped["record"]


def test_skipping_rows_files_and_records_without_mentions(resolve):
    inputs = [
        save("a.csv", 'id,text\n1,"a"b\n2,c\n'),
        save("b.txt", b"Zo\xeb"),
        save("c.jsonl", '{"text": "Al", "mentions": [[0, 2]]}'),
    ]
    options = ["--mentions", "given", "--on-error", "skip", "--error-file", "bad.jsonl", "--to", "jsonl"]
    assert [record["id"] for record in records(resolve(*inputs, *options)[1])] == ["c-1"]
    skipped = [(record["file"], record["line"]) for record in records(Path("bad.jsonl").read_text())]
    assert skipped == [("a.csv", 2), ("a.csv", 3), ("b.txt", None)]
    status, _, errors = resolve(*inputs[:2], *options)
    assert status == 1 and "every record is bad" in errors


def test_a_table_gets_entities_and_a_rewrite(resolve):
    save("a.csv", f"key;body\nk;{TEXT}\nl;\n")
    assert resolve("a.csv", "--text-field", "body", "--rewrite", "careful", "-o", "o.csv") == (0, "", "")
    header, first, second = Path("o.csv").read_text().splitlines()
    assert (header, second) == ("key;body;coref_entities;coref_rewritten", "l;;[];")
    assert first.startswith(f'k;{TEXT};"[{{') and first.endswith(f";{REWRITTEN}")
    assert resolve(save("empty.csv", "key;text\n"), "--to", "csv")[1] == "key;text;coref_entities\n"


def test_json_output_has_the_shape_of_the_input(resolve):
    for content, read in ((f"[{RECORD}]", json.loads), (RECORD * 2, records)):
        assert resolve(save("a.json", content), "-o", "o.json")[0] == 0
        assert read(Path("o.json").read_text())[0]["entities"][0]["name"] == "Noor"


def test_records_get_the_rewrite_and_its_edits_only_when_asked(resolve):
    save("a.jsonl", RECORD + json.dumps({"text": TEXT, "rewritten": "mine"}))
    assert "edits" not in resolve("a.jsonl", "--to", "jsonl")[1]
    plain, own = records(resolve("a.jsonl", "--to", "jsonl", "--rewrite", "pronouns")[1])
    assert plain["rewritten"] == own["coref"]["rewritten"] == REWRITTEN and own["rewritten"] == "mine"
    assert plain["edits"] == [
        {"start": 11, "end": 14, "replacement": "Noor", "confidence": pytest.approx(0.9, abs=0.1), "entity": 0}
    ]


def test_chunks(resolve):
    chunks = records(resolve(save("a.txt", TEXT), "--to", "chunks", "--chunk-size", 12)[1])
    found = [(chunk["id"], chunk["start"], chunk["end"], chunk["text"]) for chunk in chunks]
    assert found == [("a", 0, 10, "Noor left."), ("a", 11, 19, "Noor ran.")]


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.vtt", VTT.replace("Did she", "Did you"), []),
        ("a.srt", SRT.replace("\n", "\r\n"), []),
        ("a.txt", "[00:01] Ann: Ingrid left.\n[00:02] Bo: so she did.\n", ["--from", "transcript"]),
        ("a.md", "# Ingrid\n\nso *she* left `her`.\n", []),
    ],
    ids=["vtt", "srt", "transcript", "markdown"],
)
def test_a_rewrite_keeps_labels_times_and_markup(resolve, name, content, options):
    assert resolve(save(name, content), *options, "--to", "rewritten", "--rewrite", "pronouns", "-o", "out") == (
        0,
        "",
        "",
    )
    assert Path("out").read_bytes().decode() == content.replace("she", "Ingrid")


def test_plain_text_that_looks_like_a_transcript_gets_one_hint(resolve):
    talk = "Ann: I left.\nBo: So did I.\n"
    errors = resolve(save("a.txt", talk), save("b.txt", talk))[2]
    assert errors.count("\n") == 1 and "pass --from transcript" in errors
    assert "--text-format transcript" in resolve(save("a.jsonl", json.dumps({"text": talk})))[2]
    assert resolve("a.txt", "--from", "text")[2] == resolve("a.txt", "--from", "transcript")[2] == ""


def test_a_table_of_names_warns_of_what_it_cannot_use(resolve):
    save("names.csv", "Cast\nName;Sex;Age\nNoor;F;3\nNor;male;4\n")
    errors = resolve(save("a.txt", TEXT), "--names", "names.csv")[2]
    assert "column 'sex' is taken for 'gender'" in errors and "column 'age' is ignored" in errors
    assert errors.endswith("names.csv: never found in the input: 'Nor'\n")


def test_a_response_is_scored_by_its_predictions_not_its_copy_of_the_key(resolve, run):
    key = {"id": "p", "tokens": TEXT.split(), "clusters": [[[0, 0], [2, 2]]]}
    save("key.jsonl", json.dumps(key))
    save("response.jsonl", json.dumps(key | {"predicted_clusters": [[[1, 1], [3, 3]]]}))
    for name in ("key.jsonl", "response.jsonl"):
        assert json.loads(run("score", name, "response.jsonl", "--json")[1])["conll"] == 0
    assert "has no entities or clusters" in run("score", "key.jsonl", save("raw.txt", TEXT))[2]


@pytest.mark.parametrize(
    ("field", "value", "is_doubtful"),
    [
        ("system", [[[1, 1], [3, 3]]], True),
        ("predicted_clusters", None, True),
        ("predicted_clusters", [], False),
        ("phrases", [[0, 1], [2, 3]], False),
        ("ner", [[[0, 0, "PER"]], []], False),
        ("relations", [[], []], False),
    ],
)
def test_a_field_that_may_be_the_predictions_is_named(resolve, run, field, value, is_doubtful):
    key = {"id": "p", "tokens": TEXT.split(), "clusters": [[[0, 0], [2, 2]]]}
    files = save("key.jsonl", json.dumps(key)), save("response.jsonl", json.dumps(key | {field: value}))
    status, _, errors = run("score", *files)
    assert (status, f"and not by {field!r}" in errors) == (0, is_doubtful)


def test_a_transcript_is_shown_with_each_label_once(resolve):
    output = resolve(save("a.txt", "Ann: Noor left.\nBo: so she did.\n"), "--from", "transcript")[1]
    assert "Ann: [Noor]#1 left.\nBo: so [she]#1 did." in output and output.count("Ann") == 1


def test_conllu_of_subtitles_has_the_prose_and_says_so(resolve):
    _, output, errors = resolve(save("a.vtt", VTT), "--to", "conllu")
    assert "# text = Ingrid sold the van after she moved.\n" in output
    assert "drops whatever isn't prose" in errors


@pytest.mark.parametrize("workers", ["1", "2"])
def test_each_line_of_an_open_pipe_is_answered(tmp_path, workers):
    model = stand_in.write_checkpoint(tmp_path / "model")
    command = [sys.executable, "-m", "corefnn", "resolve", "--model", model, "--plugin", "tests.stand_in"]
    command += ["--from", "jsonl", "--to", "jsonl", "--workers", workers]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        try:
            for count in (1, 3, 1):
                print(RECORD * count, file=process.stdin, flush=True)
                answers = [json.loads(process.stdout.readline()) for _ in range(count)]
                assert [answer["entities"][0]["name"] for answer in answers] == ["Noor"] * count
            process.stdout.close()  # The next answer ends the command, while its input is still open.
            print(RECORD, file=process.stdin, flush=True)
            assert (process.wait(), process.stderr.read()) == (141, "")
        finally:
            watchdog.cancel()


def test_a_table_of_names_says_which_are_the_same(tmp_path):
    table = save(tmp_path / "names.csv", "Name;Same as\nIBM;ibm\nBig Blue;ibm\n")
    assert read_names(table) == {"IBM": {"same_as": "ibm"}, "Big Blue": {"same_as": "ibm"}}
    table.write_text("IBM,,,ibm\nIBM,,,other\n")
    with pytest.raises(CorefnnError, match=r"names\.csv:2: 'IBM' was already declared otherwise"):
        read_names(table)
