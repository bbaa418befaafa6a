"""Fetching a corpus from its publishers, and saving the files that pass its checks."""

import gzip
import io
import time
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from corefnn.corpora.catalogue import CORPORA
from corefnn.errors import CorefnnError
from corefnn.support.files import atomic_file

PUBLISHERS = "https://raw.githubusercontent.com"

_WAITS = (1, 2, 4, 8, 16)
"""The seconds before each further try of a request."""


def download(name: str, data: Path, mirror: str = PUBLISHERS) -> Iterator[Path]:
    """Fetch a corpus, yielding each of its files. Intact files aren't fetched again.

    Args:
        name: a key of ``CORPORA``.
        data: the data folder. The files go in its subfolder ``name``.
        mirror: a server that has the publishers' files at ``OWNER/REPOSITORY/COMMIT/PATH``.
    """
    corpus, read = CORPORA[name], cache(lambda path: _fetch(mirror, path).decode())
    for file, is_right in corpus.files.items():
        path = data / name / file
        if (saved := _saved(path)) is None or not is_right(saved):
            refusal = f"{path}: not saved, because what {mirror} sent"
            try:
                content = corpus.make(file, read)
            except (ValueError, LookupError, TypeError, SyntaxError) as error:  # as from a proxy's login page
                raise CorefnnError(f"{refusal} is not in the publisher's format") from error
            if not is_right(content):
                raise CorefnnError(f"{refusal} has the wrong checksum")
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_file(path) as stream:
                stream.write(content)
        yield path


def _fetch(mirror: str, path: str) -> bytes:
    from pooch import HTTPDownloader  # slow to import

    url, waits = f"{mirror.rstrip('/')}/{path}", list(_WAITS)
    while True:
        content = io.BytesIO()
        try:
            HTTPDownloader(timeout=30, chunk_size=1 << 16)(url, content, None)
        except (OSError, ValueError) as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            # A bad address is a ValueError, and a missing file stays missing.
            may_pass = not isinstance(error, ValueError) and (status is None or status in (408, 429) or status >= 500)
            if not (may_pass and waits):
                cause = f"HTTP status {status}" if status else type(error).__name__
                raise CorefnnError(f"{url}: can't be fetched ({cause}); check the network, or pass --mirror") from error
            time.sleep(waits.pop(0))
        else:
            return content.getvalue()


def _saved(path: Path) -> str | None:
    """A file's content before compression, or None if it is missing or can't be read."""
    try:
        content = path.read_bytes()
        return (gzip.decompress(content) if path.suffix == ".gz" else content).decode()
    except (OSError, EOFError, zlib.error, UnicodeDecodeError):
        return None
