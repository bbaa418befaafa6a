"""Fetches files from the Hugging Face Hub, once: later calls read its cache."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from corefnn.errors import CorefnnError

_COMMIT_LENGTH = 40


def download(repository: str, revision: str | None, patterns: Sequence[str]) -> Path:
    """The folder that holds the repository's matching files."""
    from huggingface_hub.constants import HF_HUB_CACHE

    if revision and len(revision) == _COMMIT_LENGTH:  # a commit never changes, so there is nothing to ask the hub
        # The cache's layout is documented, and the hub's client is slow to import.
        cached = Path(HF_HUB_CACHE, f"models--{repository.replace('/', '--')}", "snapshots", revision)
        if all(any(cached.glob(pattern)) for pattern in patterns):
            return cached
    from huggingface_hub import snapshot_download

    try:
        with _without_progress_bars():
            return Path(snapshot_download(repository, revision=revision, allow_patterns=list(patterns)))
    except Exception as error:  # its errors share no base class with those of its HTTP client
        cause = str(error).strip().partition("\n")[0][:120]
        raise CorefnnError(
            f"can't fetch {repository} from the Hugging Face Hub ({cause}): check the name and the connection, "
            "or copy its files to a folder and give that"
        ) from error


@contextmanager
def _without_progress_bars() -> Iterator[None]:
    from huggingface_hub import utils

    was_quiet = utils.are_progress_bars_disabled()
    utils.disable_progress_bars()
    try:
        yield
    finally:
        if not was_quiet:
            utils.enable_progress_bars()
