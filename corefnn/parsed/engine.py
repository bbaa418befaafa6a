"""The parsed engine as the resolver sees it: spaCy's parser, and then a `System`."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import torch

from corefnn.engine import Analysis, Request, own_mentions
from corefnn.errors import CorefnnError
from corefnn.parsed import storage
from corefnn.parsed.assembly import analysis, tokenized
from corefnn.parsed.detectors.selection import Found
from corefnn.parsed.syntax.parse import Parse
from corefnn.parsed.syntax.parser import Parser, is_parsed
from corefnn.parsed.system import System
from corefnn.support.devices import choose_device

if TYPE_CHECKING:
    from corefnn.explanation import Explanation


def load(folder: Path, device: str | torch.device | None) -> "ParsedEngine":
    chosen = choose_device(device)
    return ParsedEngine(storage.load(folder).to(chosen))


class ParsedEngine:
    def __init__(self, system: System) -> None:
        self.system, self.parser = system, Parser(system.design.pipeline)

    @property
    def on_gpu(self) -> bool:
        return self.system.device.type != "cpu"

    @torch.inference_mode()
    def resolve(self, requests: Sequence[Request]) -> list[Analysis]:
        # A system takes these two settings once for a whole batch.
        runs = groupby(requests, lambda request: (request.given, request.declared))
        return [found for _, run in runs for found in self._resolve_alike(list(run))]

    @torch.inference_mode()
    def explain(self, request: Request, at: int) -> "Explanation":
        from corefnn.parsed.explanation import explain

        (parse,) = self._parse([request])
        document = tokenized(request.document, parse)
        found = [Found.given(own_mentions(document)[1])] if request.given else None
        prepared = self.system.prepare([parse], found, request.declared)
        spans = [(parse.offsets[start][0], parse.offsets[end - 1][1]) for start, end in prepared.found[0].spans]
        if not (holding := [(end - start, index) for index, (start, end) in enumerate(spans) if start <= at < end]):
            raise CorefnnError(f"{document.place}: the model found no mention at character {at}")
        return explain(self.system, document, parse, prepared, min(holding)[1])

    def _resolve_alike(self, requests: list[Request]) -> list[Analysis]:
        given, declared = requests[0].given, requests[0].declared
        parses = self._parse(requests)
        documents = [tokenized(request.document, parse) for request, parse in zip(requests, parses, strict=True)]
        own = [own_mentions(document) for document in documents]
        predictions = self.system(parses, [Found.given(spans) for _, spans in own] if given else None, declared)
        return [
            analysis(document, parse, prediction, singletons=request.singletons, given=mentions if given else None)
            for request, document, parse, prediction, (mentions, _) in zip(
                requests, documents, parses, predictions, own, strict=True
            )
        ]

    def _parse(self, requests: list[Request]) -> list[Parse]:
        docs = [request.doc if request.doc is not None and is_parsed(request.doc) else None for request in requests]
        return self.parser([request.document for request in requests], docs, vectors=self.system.reads_parser_vectors)
