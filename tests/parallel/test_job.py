"""On a private Ray instance, which `corefnn corpus` binds to loopback with usage reporting off."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

pytest.importorskip("ray")
from pyarrow import Table, parquet

TEXT = "Ingrid repaired the gate. She painted it."
COMMAND = [sys.executable, "-m", "corefnn", "corpus", "--workers", "1"]


def records(paths):
    return [json.loads(line) for path in sorted(paths) for line in path.read_text().splitlines()]


def test_a_killed_job_finishes_with_every_record_once(tmp_path):
    lines = [json.dumps({"id": number, "text": TEXT * 4}).encode() for number in range(600)]
    lines[7], lines[300], lines[599] = b"{broken", b'{"text": 5}', b'{"text": "\xff"}'
    (tmp_path / "in.jsonl").write_bytes(b"\n".join(lines))
    output = tmp_path / "out"
    command = [*COMMAND, tmp_path / "in.jsonl", "-o", output, "--shard-lines", "20"]

    with subprocess.Popen(command, start_new_session=True) as job:
        while not list(output.glob("part-*")):
            assert job.poll() is None
            time.sleep(0.02)
        os.killpg(job.pid, signal.SIGKILL)
    done = {path: path.stat().st_mtime_ns for path in output.glob("part-*")}
    assert len(done) < 30

    assert "3 bad records" in subprocess.run(command, capture_output=True, text=True, check=True).stderr
    resolved = records(output.glob("part-*"))
    assert [record["id"] for record in resolved] == [n for n in range(600) if n not in (7, 300, 599)]
    assert all(record["entities"][0]["name"] == "Ingrid" for record in resolved)
    assert [error["line"] for error in records(output.glob("_errors/*"))] == [8, 301, 600]
    assert done == {path: path.stat().st_mtime_ns for path in done}
    assert (
        "other input or settings"
        in subprocess.run([*command, "--singletons", "keep"], capture_output=True, text=True).stderr
    )


def test_parquet_in_and_out(tmp_path):
    rows = [
        {"id": 1, "text": TEXT, "year": 1999},
        {"id": 2, "text": None, "year": 0},
        {"id": 3, "text": "", "year": None},
    ]
    parquet.write_table(Table.from_pylist(rows), tmp_path / "in.parquet", row_group_size=2)
    subprocess.run([*COMMAND, tmp_path / "in.parquet", "-o", tmp_path / "out"], check=True)
    resolved = parquet.read_table(tmp_path / "out").to_pylist()
    assert [(row["id"], row["year"], len(row["entities"])) for row in resolved] == [(1, 1999, 2), (3, None, 0)]
    assert [error["line"] for error in records((tmp_path / "out").glob("_errors/*"))] == [2]
