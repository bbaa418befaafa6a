"""Reads a tuned checkpoint's folder, for either runtime."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from io import BufferedReader
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load as deserialize

from corefnn import checkpoint
from corefnn.decoding.calibration import TUNED_EVIDENCE
from corefnn.errors import CorefnnError
from corefnn.support import hub
from corefnn.support.registry import explain
from corefnn.tuned import features, labels, rounded
from corefnn.tuned.design import Design, EncoderDesign
from corefnn.tuned.subwords import SHAPES, Vocabulary

STAGES = ("encoder", "words", "spans", "mentions", "coarse", "fine", "speakers")
SHORT_ENCODER = "encoder-short"
"""A second graph of an encoder that is tuned in full, for batches of short windows."""
TOKENIZER, PRETRAINED_WEIGHTS = "tokenizer.json", "model.safetensors"
_WEIGHTS = Field(min_length=len(TUNED_EVIDENCE), max_length=len(TUNED_EVIDENCE))
_CALIBRATION = TypeAdapter(dict[str, Annotated[list[float], _WEIGHTS]])
_HEADER_LENGTH_BYTES = 8
_TYPES = {"I8": "i1", "F32": "<f4"}
_FILES = {TOKENIZER, *rounded.FILES, *(f"{stage}.onnx" for stage in (*STAGES, SHORT_ENCODER))}


def fingerprint() -> str:
    """Changes whenever a saved weight would come to mean another feature or label."""
    schema = [labels.TAGS, labels.RELATIONS, labels.TYPES, SHAPES, features.PAIR_LEVELS, features.SPEAKER_LEVELS]
    return checkpoint.checksum(json.dumps(schema).encode())[:16]


def pretrained_folder(encoder: EncoderDesign) -> Path:
    names = (checkpoint.CONFIG, TOKENIZER, PRETRAINED_WEIGHTS)
    if not (folder := Path(encoder.pretrained).expanduser()).is_dir():
        folder = hub.download(encoder.pretrained, encoder.revision, names)
    for name in names:
        if not (folder / name).is_file():
            raise CorefnnError(f"the encoder {encoder.pretrained} has no {name}: choose one that has")
    return folder


def layout(weights: bytes | memoryview) -> dict[str, dict[str, Any]]:
    """Each tensor's ``dtype``, ``shape``, ``offset`` and ``length`` in a safetensors file."""
    start = _HEADER_LENGTH_BYTES + int.from_bytes(weights[:_HEADER_LENGTH_BYTES], "little")
    return {
        name: entry | {"offset": start + first, "length": end - first}
        for name, entry in json.loads(bytes(weights[_HEADER_LENGTH_BYTES:start])).items()
        for first, end in [entry["data_offsets"]]
    }


def views(weights: bytes | memoryview) -> dict[str, np.ndarray]:
    """The int8 and float32 tensors of a safetensors file. The library would copy them."""
    content = np.frombuffer(weights, np.uint8)
    return {
        name: content[entry["offset"] :][: entry["length"]].view(_TYPES[entry["dtype"]]).reshape(entry["shape"])
        for name, entry in layout(weights).items()
        if entry["dtype"] in _TYPES
    }


class Contents(NamedTuple):
    """What a checkpoint holds of a network."""

    config: dict[str, Any]
    weights: bytes
    files: dict[str, bytes]

    def write(self, folder: Path, card: str = "", **facts: Any) -> None:
        """``facts`` are further keys of config.json."""
        checkpoint.write(folder, self.config | facts, self.weights, card, self.files)


@dataclass(frozen=True)
class Stored:
    """A checkpoint whose config is checked. Its other files are read, and checked, when they are asked for."""

    folder: Path
    config: dict[str, Any]
    design: Design

    @classmethod
    def open(cls, folder: Path) -> "Stored":
        config, place = checkpoint.read_config(folder), folder / checkpoint.CONFIG
        try:
            design = Design.model_validate(config.get("design"))
        except ValidationError as error:
            raise CorefnnError(f"{place}: design: {explain(error)}") from None
        if config.get("feature_schema") != fingerprint():
            raise CorefnnError(f"{place}: made with another feature schema than this corefnn has: train it again")
        if not (isinstance(files := config.get("files", {}), dict) and set(files) <= _FILES):
            raise CorefnnError(f"{place}: damaged: 'files' must hold the names and checksums of its own files")
        return cls(folder, config, design)

    @property
    def is_whole(self) -> bool:
        """Whether it holds its own encoder, rather than adapters for one that is fetched."""
        return not self.design.encoder.is_fetched

    @property
    def is_exported(self) -> bool:
        return "encoder" in self.graphs

    @property
    def graphs(self) -> list[str]:
        return [name.removesuffix(".onnx") for name in self.config.get("files", {}) if name.endswith(".onnx")]

    def read(self, name: str) -> bytes:
        with self._opened(name) as stream:
            content = stream.read()
        checkpoint.verify(self.folder / name, content, self._checksums.get(name))
        return content

    def checksum(self, name: str) -> str:
        """Of a file that is there and undamaged."""
        with self._opened(name) as stream:
            found = hashlib.file_digest(stream, "sha256").hexdigest()
        return found if found == self._checksums.get(name) else checkpoint.checksum(self.read(name))

    @contextmanager
    def _opened(self, name: str) -> Iterator[BufferedReader]:
        path = self.folder / name
        try:
            with path.open("rb") as stream:
                yield stream
        except OSError as error:
            raise CorefnnError(f"{path}: {error.strerror}; the checkpoint needs this file, so copy it again") from error

    @property
    def _checksums(self) -> dict[str, str]:
        return self.config.get("files", {}) | {checkpoint.WEIGHTS: self.config.get("weights_sha256")}

    def contents(self) -> Contents:
        return Contents(
            self.config, self.read(checkpoint.WEIGHTS), {name: self.read(name) for name in self.config.get("files", ())}
        )

    def tensors(self, name: str = checkpoint.WEIGHTS) -> dict[str, np.ndarray]:
        try:
            return deserialize(self.read(name))
        except SafetensorError as error:
            raise CorefnnError(f"{self.folder / name}: damaged: {error}") from error

    def frozen_matrices(self) -> Iterator[tuple[str, np.ndarray]]:
        """The large weights that adapters are added to, by module: expanded if they are rounded, or else fetched."""
        if self.design.encoder.rounded:
            for name in rounded.FILES:
                yield from rounded.matrices(self.tensors(name))
        else:
            with safe_open(pretrained_folder(self.design.encoder) / PRETRAINED_WEIGHTS, "np") as pretrained:
                yield from ((module, pretrained.get_tensor(name)) for module, name in self.config["fetched"].items())

    @property
    def calibration(self) -> dict[str, list[float]]:
        """By scheme, the weights that `confidence` needs."""
        try:
            return _CALIBRATION.validate_python(self.config.get("calibration", {}))
        except ValidationError as error:
            raise CorefnnError(f"{self.folder / checkpoint.CONFIG}: calibration: {explain(error)}") from None

    @cached_property
    def vocabulary(self) -> Vocabulary:
        if self.is_whole:
            return Vocabulary(self.read(TOKENIZER).decode())
        return Vocabulary((pretrained_folder(self.design.encoder) / TOKENIZER).read_text(encoding="utf-8"))
