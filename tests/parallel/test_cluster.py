"""How a private Ray instance is started, with a stand-in for Ray."""

import ntpath
import os
import posixpath
from pathlib import Path
from types import SimpleNamespace

import pytest

from corefnn import CorefnnError
from corefnn.parallel import cluster


@pytest.mark.parametrize("paths", [posixpath, ntpath], ids=["posix", "windows"])
def test_ray_finds_the_file_that_keeps_it_from_asking_where_it_runs(paths, monkeypatch):
    seen = {}

    def init(*_, **options):
        seen.update(os.environ | options, has_file=Path(paths.expanduser("~/ray_bootstrap_config.yaml")).exists())
        raise RuntimeError("that is enough")

    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "1")
    monkeypatch.setattr(cluster, "import_extra", lambda *_: SimpleNamespace(init=init))
    monkeypatch.setattr(cluster, "_descendants", set)
    before = dict(os.environ)
    with pytest.raises(CorefnnError, match="that is enough"), cluster.connected(None, 1):
        pass
    assert (seen["has_file"], seen["RAY_USAGE_STATS_ENABLED"], seen["_node_ip_address"]) == (True, "0", "127.0.0.1")
    assert os.environ == before
