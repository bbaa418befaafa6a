"""One corpus job. A shard's output appears whole or not at all, so its presence is the only state to resume from."""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from corefnn.document import Document
from corefnn.errors import CorefnnError, import_extra
from corefnn.formats import from_record
from corefnn.parallel import shards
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
        with _connected(address, workers) as ray:
            have = ray.cluster_resources()
            if gpus > have.get("GPU", 0):
                raise CorefnnError("the Ray cluster has too few GPUs: lower --gpus, or give another --address")
            most = int(have["GPU"] / gpus if gpus else have["CPU"])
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
        errors: list[Record] = []

        def documents() -> Iterator[Document]:
            for number, item in shards.read(shard):
                place = f"{shard.path}:{number}"
                try:
                    document = from_record(
                        shards.decode(item, place, self.encoding), f"{Path(shard.path).name}-{number}", place
                    )
                    if self.options.get("mentions") == "given" and document.mentions is None:
                        raise CorefnnError(f"{document.place} has no mentions of its own")
                    yield document
                except CorefnnError as error:
                    record = item.decode(self.encoding, "backslashreplace") if isinstance(item, bytes) else item
                    errors.append({"file": shard.path, "line": number, "reason": str(error), "record": record})

        records = [result.to_record() for result in resolver.pipe(documents(), **self.options)]
        if errors:
            (self.output / ERRORS).mkdir(exist_ok=True)
            shards.write(errors, self.output / ERRORS / f"{shard.name}.jsonl", shard)
        shards.write(records, self.target(shard), shard)


class _Worker:
    def __init__(self, job: CorpusJob, home: str | None) -> None:
        if home:
            os.environ["HOME"] = home
        self.job = job
        self.resolver: Resolver | None = None

    def __call__(self, row: dict[str, Any]) -> dict[str, str]:
        try:
            self.resolver = self.resolver or self.job.load()
            self.job.resolve(self.resolver, Shard(**row))
        except (CorefnnError, OSError) as error:  # returned, because Ray would wrap it in tracebacks
            return {"error": str(error)}
        return {"error": ""}


@contextmanager
def _connected(address: str | None, workers: int | None) -> Iterator[Any]:
    """A running cluster, or else a private one that talks to nothing but this machine's loopback."""
    with TemporaryDirectory() as home:
        # Even with usage reporting off, Ray asks cloud metadata hosts where it runs unless this file exists.
        (Path(home) / "ray_bootstrap_config.yaml").write_text("{}")
        private = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "HOME": home} if address is None else {}
        with _environment(private | {"RAY_USAGE_STATS_ENABLED": "0"}):
            ray = import_extra("ray", "ray")
            import_extra("ray.data", "ray")
            local = {"num_cpus": workers, "include_dashboard": False, "_node_ip_address": "127.0.0.1"}
            try:
                ray.init(address or "local", logging_level="error", log_to_driver=False, **({} if address else local))
            except ConnectionError as error:
                raise CorefnnError(f"no Ray cluster answers at {address}: start one, or leave out --address") from error
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        try:
            yield ray
        finally:
            ray.shutdown()


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    """Set environment variables for a block, and then undo those and whatever the block set."""
    before = dict(os.environ)
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)
