import gzip
import os

import pytest

from corefnn.errors import CorefnnError
from corefnn.support.files import atomic_file, atomic_folder, cache_folder, printable


def test_a_file_appears_whole_with_its_line_ends_and_usual_permissions(tmp_path):
    path, plain = tmp_path / "out.txt", tmp_path / "plain"
    plain.touch()
    with atomic_file(path) as stream:
        stream.write("Zoë\r\nleft\n")
        assert not path.exists()
    assert path.read_bytes() == "Zoë\r\nleft\n".encode()
    assert path.stat().st_mode == plain.stat().st_mode


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.gz"
    with atomic_file(path) as stream:
        stream.write("old")
    with pytest.raises(KeyboardInterrupt), atomic_file(path) as stream:
        stream.write("new")
        raise KeyboardInterrupt
    assert gzip.decompress(path.read_bytes()) == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_links_and_private_permissions_survive(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    with atomic_file(link) as stream:
        stream.write("new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


def test_an_open_stream_is_written_in_place(tmp_path):
    path = tmp_path / "log"
    path.write_text("earlier\n")
    with path.open("a") as log, atomic_file(f"/dev/fd/{log.fileno()}") as stream:
        stream.write("later\n")
    assert path.read_text() == "earlier\nlater\n"


def test_a_named_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    with atomic_file(tmp_path / "pipe") as stream:
        stream.write("through")
    assert os.read(reader, 100) == b"through"
    os.close(reader)


def test_a_missing_folder_is_reported_under_the_given_name(tmp_path):
    with pytest.raises(CorefnnError, match=r"absent/out\.txt: can't"), atomic_file(tmp_path / "absent/out.txt"):
        pass


def test_a_folder_is_replaced_only_on_success(tmp_path):
    folder = tmp_path / "runs" / "model"
    for name in ("first", "second"):
        with atomic_folder(folder) as draft:
            (draft / name).touch()
    with pytest.raises(ValueError), atomic_folder(folder) as draft:
        (draft / "third").touch()
        raise ValueError
    assert sorted(path.name for path in folder.parent.rglob("*")) == ["model", "second"]


def test_the_working_folder_is_never_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CorefnnError, match="working folder"), atomic_folder("."):
        pass


def test_the_cache_follows_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFNN_CACHE", str(tmp_path))
    assert cache_folder() == tmp_path


def test_printable_keeps_layout_and_length():
    assert printable("🙂 a\tb\r\nc\n") == "🙂 a\tb\r\nc\n"
    assert printable("\x1b[2J\x9b\ra\u202e") == "\ufffd[2J\ufffd\ufffda\ufffd"
