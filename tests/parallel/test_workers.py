import json
import signal
import time

import pytest

from corefnn.parallel.workers import process_pool


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.mark.parametrize(("device", "sizes"), [("cpu", [1, 2, 2]), ("cuda", [5])])
def test_batches_suit_the_workers_device(device, sizes, watched, run, tmp_path):
    source = write(tmp_path / "in.jsonl", [{"text": "a" * 40_000}] * 5)
    assert run("resolve", source, "--to", "jsonl", "--workers", 2, "--device", device, *watched.options)[0] == 0
    assert sorted(int(size) for _, size, _ in watched.batches()) == sizes


def test_a_deeply_nested_field_passes_through(watched, run, tmp_path):
    (tmp_path / "in.jsonl").write_text(f'{{"text": "Ann left. She ran.", "deep": {"[" * 800}{"]" * 800}}}\n')
    one, two = (
        run("resolve", tmp_path / "in.jsonl", "--to", "jsonl", "--workers", n, *watched.options) for n in (1, 2)
    )
    assert one == two
    assert "[" * 800 in two[1]


def test_workers_die_with_a_killed_parent(watched, tmp_path):
    source = write(tmp_path / "in.jsonl", [{"text": "Wait"}])
    parent, children = watched.start_and_hold("resolve", source, "--workers", 2)
    assert len(children) >= 2
    parent.kill()
    assert not watched.survivors(children)


@pytest.mark.parametrize(("sent", "workers"), [(signal.SIGTERM, 1), (signal.SIGTERM, 2), (signal.SIGHUP, 1)])
def test_a_signal_to_end_leaves_nothing_behind(sent, workers, watched, tmp_path):
    source = write(tmp_path / "in.jsonl", [{"text": "Wait"}])
    (tmp_path / "out").mkdir()
    handler = signal.signal(sent, signal.SIG_DFL)  # under nohup, the command would inherit an ignored SIGHUP
    parent, children = watched.start_and_hold("resolve", source, "-o", tmp_path / "out/a.jsonl", "--workers", workers)
    signal.signal(sent, handler)
    assert list((tmp_path / "out").iterdir())
    parent.send_signal(sent)
    watched.release()
    assert (parent.communicate()[1], parent.returncode) == ("", 128 + sent)
    assert not list((tmp_path / "out").iterdir())
    assert not watched.survivors(children)


def test_an_interruptible_pool_does_not_finish_its_tasks():
    with pytest.raises(KeyboardInterrupt), process_pool(1, interruptible=True) as pool:
        task = pool.submit(time.sleep, 120)
        while not task.running():
            time.sleep(0.01)
        raise KeyboardInterrupt
    assert task.exception()
