"""Finds, fetches and loads the spaCy pipeline."""

import asyncio
import hashlib
import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import spacy
from filelock import FileLock
from spacy.language import Language
from thinc.api import NumpyOps, use_ops

from corefnn.errors import CorefnnError
from corefnn.parsed.syntax import PIPELINE
from corefnn.support.files import atomic_folder, cache_folder
from corefnn.text.languages import check_language

_VERSION = "3.8.0"
_PACKAGE = f"noarch/spacy-model-{PIPELINE}-{_VERSION}-pyhd8ed1ab_0.conda"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_TIMEOUT_SECONDS = 300
_UNUSED = ["lemmatizer", "attribute_ruler", "senter"]


def locate(name: str = PIPELINE) -> str | Path:
    """What to pass to ``spacy.load``: the installed pipeline, or else a copy in the user's cache."""
    if name != PIPELINE or (spacy.util.is_package(name) and spacy.util.get_package_version(name) == _VERSION):
        return name
    folder = _cached_copy()
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                _fetch(folder)
    return folder / "site-packages" / PIPELINE / f"{PIPELINE}-{_VERSION}"


def _cached_copy() -> Path:
    return cache_folder() / f"{PIPELINE}-{_VERSION}"


def _fetch(folder: Path) -> None:
    """Download the pipeline from conda-forge: it is not on PyPI, and many firewalls block ``spacy download``."""
    from rattler import Client
    from rattler.package_streaming import download_to_path, extract

    logging.getLogger(__name__).info("fetching the spaCy pipeline %s (15 MB) from conda-forge, once", PIPELINE)

    async def download(target: Path) -> None:
        package = target / Path(_PACKAGE).name
        await asyncio.wait_for(download_to_path(Client(), _package_url(), package), _TIMEOUT_SECONDS)
        if hashlib.sha256(package.read_bytes()).hexdigest() != _SHA256:
            raise ValueError("what was downloaded has another SHA-256 than the published package")
        extract(package, target)
        package.unlink()

    # A thread of its own, because a notebook's thread already runs an event loop.
    with atomic_folder(folder) as target, ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(asyncio.run, download(target)).result()
        except Exception as error:
            cause = f"not done after {_TIMEOUT_SECONDS} seconds" if isinstance(error, TimeoutError) else error
            raise CorefnnError(
                f"can't fetch the spaCy pipeline ({cause}): run python -m spacy download {PIPELINE}"
            ) from error


def _package_url() -> str:
    from rattler import Channel

    return Channel("conda-forge").base_url + _PACKAGE


def load_pipeline(name: str = PIPELINE) -> Language:
    """A private copy of a pipeline, without the parts that corefnn doesn't read."""
    source = locate(name)
    try:
        # spaCy would import any installed package of that name, and the name may come from a checkpoint.
        if spacy.util.is_package(name) and name not in spacy.util.get_installed_models():
            raise OSError("it is another kind of package")
        with use_ops("numpy"):  # after spacy.prefer_gpu(), the weights would be cupy's
            nlp = spacy.load(source, exclude=_UNUSED)
    except MemoryError:
        raise
    except Exception as error:  # each of its file formats has errors of its own
        if isinstance(source, Path):
            raise CorefnnError(f"{_cached_copy()}: is damaged; delete it, and it will be fetched again") from error
        cause = str(error).strip().partition("\n")[0]
        raise CorefnnError(
            f"can't load the spaCy pipeline {name!r} ({cause}): install it, or give its folder"
        ) from error
    check_language(nlp.lang)
    # numpy's BLAS multiplies faster than the BLIS that thinc defaults to.
    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        for layer in component.model.walk() if hasattr(component, "model") else ():
            layer.ops = ops
    return nlp
