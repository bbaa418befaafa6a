"""One test runs on a private Ray instance, which `corefnn corpus` binds to loopback with usage reporting off."""

import json
import subprocess
from datetime import date

import pytest

from corefnn import CorefnnError, formats
from corefnn.parallel.cluster import connected, room_for_workers
from corefnn.parallel.job import CorpusJob
from corefnn.support.files import cache_folder

pytest.importorskip("ray")
from pyarrow import Table, parquet

TEXT = "Ingrid repaired the gate. She painted it."


def records(paths):
    return [json.loads(line) for path in sorted(paths) for line in path.read_text().splitlines()]


def test_a_killed_job_leaves_no_process_and_finishes_with_every_record_once(watched, run, tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_worker_niceness", "0")  # or the tests beside this one would starve its workers
    lines = [json.dumps({"id": number, "text": TEXT + " Wait" * (number == 45)}).encode() for number in range(100)]
    lines[7], lines[70], lines[99] = b"{broken", b'{"text": 5}', b'{"text": "\xff"}'
    (tmp_path / "in.jsonl").write_bytes(b"\n".join(lines))
    output = tmp_path / "out"
    arguments = ["corpus", tmp_path / "in.jsonl", "-o", output, "--shard-lines", "20", "--workers", "1"]

    job, children = watched.start_and_hold(*arguments)
    job.kill()
    assert not watched.survivors(children)
    watched.release()
    done = {path: path.stat().st_mtime_ns for path in output.glob("part-*")}
    assert 0 < len(done) < 5

    errors = subprocess.run(watched.command(*arguments), capture_output=True, text=True, check=True).stderr
    assert errors == f"Resolved {5 - len(done)} of 5 shards, the rest earlier; 3 bad records are in {output}/_errors\n"
    resolved = records(output.glob("part-*"))
    assert [record["id"] for record in resolved] == [n for n in range(100) if n not in (7, 70, 99)]
    assert all(record["entities"][0]["name"] == "Ingrid" for record in resolved)
    assert [error["line"] for error in records(output.glob("_errors/*"))] == [8, 71, 100]
    assert done == {path: path.stat().st_mtime_ns for path in done}
    assert {cache for _, _, cache in watched.batches()} == {str(cache_folder())}
    assert "other input or settings" in run(*arguments, *watched.options, "--singletons", "keep")[2]


@pytest.fixture
def corpus(run, loaded, tmp_path, monkeypatch):
    """Runs the command into ``out``, with this process as its only worker."""

    def run_here(job, todo, **_):
        for shard in todo:
            job.resolve(loaded(), shard)

    monkeypatch.setattr(CorpusJob, "run", run_here)
    return lambda source, *options: run("corpus", source, "-o", tmp_path / "out", *options)


def test_parquet_in_and_out(corpus, tmp_path):
    rows = [
        {"id": 1, "text": TEXT, "year": 1999},
        {"id": 2, "text": None, "year": 0},
        {"id": 3, "text": "", "year": None},
    ]
    parquet.write_table(Table.from_pylist(rows), tmp_path / "in.parquet", row_group_size=2)
    assert corpus(tmp_path / "in.parquet")[0] == 0
    resolved = parquet.read_table(tmp_path / "out").to_pylist()
    assert [(row["id"], row["year"], len(row["entities"])) for row in resolved] == [(1, 1999, 2), (3, None, 0)]
    assert [error["line"] for error in records((tmp_path / "out").glob("_errors/*"))] == [2]


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        ([1.5, None], [1.5, None]),
        ([None, date(2024, 5, 1)], [None, date(2024, 5, 1)]),
        (["a", None], ["a", "in.parquet-2"]),
        ([None, None], ["in.parquet-1", "in.parquet-2"]),
    ],
)
def test_ids_keep_their_type(ids, expected, corpus, tmp_path):
    parquet.write_table(Table.from_pydict({"id": ids, "text": [TEXT] * 2}), tmp_path / "in.parquet")
    assert corpus(tmp_path / "in.parquet")[0] == 0
    assert parquet.read_table(tmp_path / "out")["id"].to_pylist() == expected


def test_a_record_that_parquet_cannot_hold_spoils_only_itself(corpus, tmp_path):
    lines = [json.dumps({"id": id, "text": TEXT, "note": "\ud83d"}) for id in ("a", "b\ud83d", "c")]
    (tmp_path / "in.jsonl").write_text("\n".join([*lines, "{broken"]))
    assert "2 bad records" in corpus(tmp_path / "in.jsonl", "--to", "parquet")[2]
    resolved = parquet.read_table(tmp_path / "out").to_pylist()
    assert [(row["id"], json.loads(row["fields"])) for row in resolved] == [(id, {"note": "\ud83d"}) for id in "ac"]
    unfit, broken = records((tmp_path / "out").glob("_errors/*"))
    assert (unfit["line"], unfit["record"], broken["line"]) == (2, lines[1] + "\n", 4)
    assert "--to jsonl" in unfit["reason"]


@pytest.mark.parametrize("format", ["parquet", "jsonl"])
def test_a_users_own_entities_are_kept(format, corpus, tmp_path):
    record = {"text": TEXT, "entities": [{"label": "PER"}], "groups": ["staff"]}
    parquet.write_table(Table.from_pylist([record]), tmp_path / "in.parquet")
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    assert corpus(tmp_path / f"in.{format}", "--to", "parquet")[0] == 0
    (row,) = parquet.read_table(tmp_path / "out").to_pylist()
    theirs, ours = (row, row["coref_entities"]) if format == "parquet" else (json.loads(row["fields"]), row["entities"])
    assert (theirs["entities"], theirs["groups"]) == (record["entities"], ["staff"])
    assert [entity["name"] for entity in ours] == ["Ingrid", "the gate"]


def test_its_own_parquet_reads_back_and_resolves_again(corpus, tmp_path):
    parquet.write_table(Table.from_pylist([{"text": TEXT}]), tmp_path / "in.parquet")
    corpus(tmp_path / "in.parquet")
    (first,) = (tmp_path / "out").rename(tmp_path / "first").glob("part-*")
    corpus(first)
    assert parquet.read_table(tmp_path / "out") == parquet.read_table(first)
    assert [document.text for document in formats.read(first)] == [TEXT]


@pytest.mark.parametrize("indent", [None, 1])
def test_a_json_array_is_refused(indent, corpus, tmp_path):
    (tmp_path / "in.json").write_text(json.dumps([{"text": TEXT}], indent=indent), encoding="utf-8-sig")
    assert "is JSON, not JSON Lines: run corefnn convert" in corpus(tmp_path / "in.json")[2]


def test_a_folders_files_are_chosen_as_resolve_does(corpus, tmp_path):
    source = tmp_path / "in"
    for name in ("in/a", "in/_extra", "in/.ipynb_checkpoints/a-checkpoint", "in/_temporary/0/a", "elsewhere/b"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.jsonl").write_text(json.dumps({"id": name, "text": TEXT}))
    (source / "linked").symlink_to(tmp_path / "elsewhere")
    (source / "README.md").touch()
    status, _, errors = corpus(source)
    assert status == 0
    assert [record["id"] for record in records((tmp_path / "out").glob("part-*"))] == [
        "in/_extra",
        "in/a",
        "elsewhere/b",
    ]
    assert ".ipynb_checkpoints, README.md, _temporary" in errors


@pytest.mark.parametrize(
    ("nodes", "gpus", "room"),
    [
        ([{"CPU": 8}, {"CPU": 4, "GPU": 1}], 0, 12),
        ([{"CPU": 2, "GPU": 1}], 0.25, 2),
        ([{"CPU": 16, "GPU": 2}], 0.4, 4),
        ([{"CPU": 16, "GPU": 1}], 0.1, 10),
        ([{"CPU": 64}, {"CPU": 3, "GPU": 4}], 0.5, 3),
        ([{"CPU": 8, "GPU": 1}] * 2, 2, 0),
    ],
)
def test_a_worker_needs_a_cpu_and_its_share_of_a_gpu_on_one_node(nodes, gpus, room):
    assert room_for_workers(nodes, gpus) == room


@pytest.mark.parametrize("gpus", ["-1", "1.5", "nan", "inf", "all"])
def test_an_impossible_share_of_a_gpu(gpus, corpus):
    assert "neither a fraction of one GPU nor a whole number" in corpus("in.jsonl", f"--gpus={gpus}")[2]


def test_a_start_that_ray_gives_up_on_is_one_line(monkeypatch):
    def give_up(*_, **__):
        raise Exception("The node timed out.\nThis could happen because ...")

    monkeypatch.setattr("ray.init", give_up)
    with pytest.raises(CorefnnError, match=r"Ray didn't start.*: The node timed out\.$"), connected(None, 1):
        pass
