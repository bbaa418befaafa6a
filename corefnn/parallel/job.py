"""One corpus job. A shard's output appears whole or not at all, so its presence is the only state to resume from."""

import hashlib
import json
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats import from_record, to_record
from corefnn.parallel import shards
from corefnn.parallel.cluster import HOME_VARIABLES, connected, room_for_workers
from corefnn.parallel.shards import Record, Shard
from corefnn.support.files import atomic_file

if TYPE_CHECKING:
    from corefnn.resolver import Resolver

MANIFEST, ERRORS = "_job.json", "_errors"


@dataclass(frozen=True)
class CorpusJob:
    load: Callable[[], "Resolver"]
    options: dict[str, Any]
    """For `Resolver.pipe`."""
    output: Path
    format: str | None
    encoding: str

    def target(self, shard: Shard) -> Path:
        return self.output / f"{shard.name}.{self.format or shard.format}"

    def remaining(self, planned: list[Shard], model: object) -> list[Shard]:
        """The shards still to do. An output folder that another job began is refused."""
        inputs = [
            [asdict(shard), Path(shard.path).stat().st_size, Path(shard.path).stat().st_mtime] for shard in planned
        ]
        identity = hashlib.sha256(
            json.dumps([inputs, model, self.options, self.format, self.encoding]).encode()
        ).hexdigest()
        manifest, content = self.output / MANIFEST, json.dumps({"format_version": 1, "identity": identity})
        if manifest.exists() and manifest.read_text() == content:
            for draft in self.output.rglob(".*.tmp"):  # what a killed worker was writing
                draft.unlink()
        elif self.output.exists() and any(self.output.iterdir()):
            raise CorefnnError(
                f"{self.output}: holds other files, or a job with other input or settings; name a new folder"
            )
        else:
            self.output.mkdir(parents=True, exist_ok=True)
            with atomic_file(manifest) as stream:
                stream.write(content)
        return [shard for shard in planned if not self.target(shard).exists()]

    def run(self, todo: list[Shard], *, address: str | None, workers: int | None, gpus: float) -> None:
        with connected(address, workers) as ray:
            most = room_for_workers((node["Resources"] for node in ray.nodes() if node["Alive"]), gpus)
            if not most:
                lack = "GPUs: lower --gpus, or" if gpus else "CPUs:"
                raise CorefnnError(f"the Ray cluster has too few {lack} give another --address")
            dataset = ray.data.from_items([asdict(shard) for shard in todo], override_num_blocks=len(todo))
            done = dataset.map(
                _Worker,
                fn_constructor_args=(self, str(Path.home()) if address is None else None),
                compute=ray.data.ActorPoolStrategy(
                    size=min(workers or most, most, len(todo)), max_tasks_in_flight_per_actor=1
                ),
                num_cpus=1,
                num_gpus=gpus,
            )
            for row in done.iter_rows():
                if row["error"]:
                    raise CorefnnError(row["error"])

    def resolve(self, resolver: "Resolver", shard: Shard) -> None:
        items = dict(shards.read(shard))
        documents, reasons = {}, {}  # like the items, by line or row
        for number, item in items.items():
            try:
                documents[number] = self._document(item, shard, number)
            except CorefnnError as error:
                reasons[number] = str(error)
        results = resolver.pipe(documents.values(), **self.options)
        resolved = {number: result.document for number, result in zip(documents, results, strict=True)}
        if self.target(shard).suffix == ".jsonl":
            records = []
            for number, document in resolved.items():
                try:
                    records.append(to_record(document))
                except CorefnnError as error:
                    reasons[number] = str(error)
            write = partial(shards.write_lines, records)
        else:
            from corefnn.parallel import parquet

            table, unfit = parquet.Layout(shard).table(resolved, items)
            reasons |= unfit
            write = partial(parquet.write, table)
        if reasons:
            (self.output / ERRORS).mkdir(exist_ok=True)
            errors = (self._error(items[number], shard, number, reasons[number]) for number in sorted(reasons))
            shards.write_lines(errors, self.output / ERRORS / f"{shard.name}.jsonl")
        write(self.target(shard))  # last, since its presence says that the shard is done

    def _document(self, item: bytes | Record, shard: Shard, number: int) -> Document:
        place = f"{shard.path}:{number}"
        document = from_record(shards.decode(item, place, self.encoding), f"{Path(shard.path).name}-{number}", place)
        if self.options.get("mentions") == "given" and document.mentions is None:
            raise CorefnnError(f"{document.place} has no mentions of its own")
        return document

    def _error(self, item: bytes | Record, shard: Shard, number: int, reason: str) -> Record:
        record = item.decode(self.encoding, "backslashreplace") if isinstance(item, bytes) else item
        return {"file": shard.path, "line": number, "reason": reason, "record": record}


class _Worker:
    def __init__(self, job: CorpusJob, home: str | None) -> None:
        if home:
            os.environ.update(dict.fromkeys(HOME_VARIABLES, home))  # Ray was started with a scratch one
        self.job = job
        self.resolver: Resolver | None = None

    def __call__(self, row: dict[str, Any]) -> dict[str, str]:
        try:
            self.resolver = self.resolver or self.job.load()
            self.job.resolve(self.resolver, Shard(**row))
        except (CorefnnError, OSError) as error:  # returned, because Ray would wrap it in tracebacks
            return {"error": str(error)}
        return {"error": ""}
