"""The tuned engine's Lightning data module. Pieces are cut, tokenized and labelled in the loader's workers."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pytorch_lightning as pl
import torch
from torch.utils.data import DataLoader, Dataset, DistributedSampler

from corefnn import checkpoint
from corefnn.document import Document
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.trainers.data.digest import digest
from corefnn.trainers.data.loader import Loader
from corefnn.trainers.tuned.annotation import is_reviewed
from corefnn.trainers.tuned.config import Config, config_for
from corefnn.trainers.tuned.examples import Corpus, Example, load_examples, read_corpora
from corefnn.trainers.tuned.labels import LabelledBatch
from corefnn.trainers.tuned.pieces import plan_epoch
from corefnn.trainers.tuned.replay import with_replay
from corefnn.trainers.tuned.teachers import Teachers
from corefnn.trainers.tuned.validation import settings_for
from corefnn.trainers.validation import read_keys
from corefnn.tuned.passage import Passage
from corefnn.tuned.storage import TOKENIZER, Stored, pretrained_folder
from corefnn.tuned.subwords import Vocabulary

_MOST_WORKERS = 8


class DevBatch:
    """One process's share of the first dev corpus, and how to score it."""

    def __init__(self, keys: Sequence[Document], config: Config) -> None:
        self.keys, self.given = keys, config.mentions == "given"
        self.scheme, self.settings = config.dev[0].scheme, settings_for(config.dev[0], config)


class CorefDataModule(pl.LightningDataModule):
    """Annotated documents, as batches for a `CorefModule`.

    Args:
        model: The checkpoint that the module starts from, whose vocabulary and schemes are used.
        train: A file or folder in any annotated format, a source as in a config, or a list of those.
        dev: The same. The first is scored after each epoch, and all calibrate the checkpoint that is saved.
        num_workers: The processes that make batches. By default none on a CPU, and up to eight for each GPU.
        **settings: Keys of a config or of its ``method``, such as ``batch_words=8000`` or ``replay=0``. Any that
            changes the module's ``encoder``, ``schemes`` or ``widest_mention`` must be given here too.
    """

    def __init__(
        self,
        model: str | Path | None = "default",
        train: Any = None,
        dev: Any = None,
        *,
        num_workers: int | None = None,
        **settings: Any,
    ) -> None:
        super().__init__()
        self.config = config_for(model, settings | {"train": train, "dev": dev, "workers": num_workers})
        if not self.config.dev:
            self.val_dataloader = None  # type: ignore[method-assign,assignment]

    @classmethod
    def from_config(cls, config: Config, corpora: Sequence[Corpus] | None = None) -> Self:
        """A data module with a config's sources and method.

        Args:
            config: What `corefnn.trainers.load_config` gave.
            corpora: Documents that are already read, in place of its ``train``.
        """
        settings = config.model_dump(mode="json", exclude={"init", "plugins", "workers"})
        data = cls(config.init, num_workers=config.workers, **settings)
        if corpora is not None:
            data.corpora = with_replay(corpora, config)
        return data

    @cached_property
    def corpora(self) -> Sequence[Corpus]:
        return with_replay(read_corpora(self.config), self.config)

    @cached_property
    def dev(self) -> list[list[Document]]:
        return [read_keys(source, self.config.data) for source in self.config.dev]

    @cached_property
    def steps(self) -> "Steps":
        config = self.config
        if config.init:
            vocabulary = Stored.open(checkpoint.locate(config.init)).vocabulary
        else:
            vocabulary = Vocabulary((pretrained_folder(config.encoder) / TOKENIZER).read_text(encoding="utf-8"))
        groups = load_examples(config, vocabulary, self.corpora)
        if not any(groups):
            raise CorefnnError("nothing to train on: set --train to an annotated file")
        if not config.init and not any(example.syntax or example.taught for group in groups for example in group):
            advice = "fine-tune with --init default, or add a CoNLL-U corpus with trees"
            message = f"nothing here teaches tags, heads or types, which naming and rewriting need: {advice}"
            warnings.warn(message, CorefnnWarning, stacklevel=1)
        return Steps(groups, config, vocabulary)

    @property
    def identity(self) -> str:
        """Tells one set of training data from another."""
        examples = (example for group in self.steps.groups for example in group)
        return digest(
            [digest(own.passage.words, [list(a.entities.items()) for a in own.annotations]) for own in examples]
        )

    def passages(self) -> Iterator[Passage]:
        """The first epoch's pieces."""
        return (piece.passage for step in self.steps.plan(0) for piece in step)

    def credited(self, config: Config) -> Config:
        """The config with the data that this module reads, for a model card.

        Args:
            config: That of the module that was trained.
        """
        train = [corpus.source for corpus in self.corpora]
        return config.model_copy(update={"train": train, "dev": self.config.dev, "mentions": self.config.mentions})

    def train_dataloader(self) -> DataLoader:
        trainer, steps = self.trainer, self.steps
        rank, processes = (trainer.global_rank, trainer.world_size) if trainer else (0, 1)
        steps.teachers.device = trainer.strategy.root_device if trainer else torch.device("cpu")
        workers = self.config.workers
        if workers is None:
            spare = (os.cpu_count() or 1) // (trainer.num_devices if trainer else 1) - 1
            workers = min(max(spare, 0), _MOST_WORKERS) if steps.teachers.device.type == "cuda" else 0
        sampler = _StepSampler(steps, processes, rank, lambda: trainer.current_epoch if trainer else 0)
        # A generator of its own keeps the loader from drawing on the dropout's random numbers.
        return _LazyLoader(steps, None, sampler=sampler, num_workers=workers, generator=torch.Generator())

    def val_dataloader(self) -> Loader:
        """Shares may be uneven, since only their counts are summed. A partly reviewed text can't be scored."""
        rank, processes = (self.trainer.global_rank, self.trainer.world_size) if self.trainer else (0, 1)
        batch = DevBatch([key for key in self.dev[0] if not is_reviewed(key)][rank::processes], self.config)
        return Loader(lambda: iter([batch]), 1)


class Steps(Dataset[LabelledBatch]):
    """Each epoch's batches, by epoch and number."""

    def __init__(self, groups: Sequence[Sequence[Example]], config: Config, vocabulary: Vocabulary) -> None:
        self.groups, self.design, self.vocabulary, self.teachers = groups, config.design, vocabulary, Teachers()
        self.method, self.seed = config.method, config.seed
        self._plans: dict[int, list[list[Example]]] = {}
        self._length = len(self.plan(0))

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, key: tuple[int, int]) -> LabelledBatch:
        plan = self.plan(key[0])
        return self.batch(plan[key[1] % len(plan)])

    def batch(self, pieces: Sequence[Example]) -> LabelledBatch:
        return LabelledBatch(pieces, self.design, self.vocabulary, self.teachers, self.method.batch_words)

    def plan(self, epoch: int) -> list[list[Example]]:
        if epoch not in self._plans:
            self._plans = {epoch: plan_epoch(self.groups, self.method, self.vocabulary, self.seed, epoch)}
        return self._plans[epoch]


class _StepSampler(DistributedSampler):
    """Every epoch and process has as many steps, which may take a few pieces twice or leave a few out."""

    def __init__(self, steps: Steps, processes: int, rank: int, current_epoch: Callable[[], int]) -> None:
        super().__init__(steps, processes, rank, shuffle=False)
        self.current_epoch = current_epoch

    def __iter__(self) -> Iterator[tuple[int, int]]:
        epoch = self.current_epoch()
        return ((epoch, number) for number in range(self.rank, self.total_size, self.num_replicas))


class _LazyLoader(DataLoader):
    """Starts at the first batch. Lightning asks for an iterator before it has restored a resumed run's epoch."""

    dataset: Steps
    sampler: _StepSampler

    def __iter__(self) -> Iterator[LabelledBatch]:  # type: ignore[override]
        steps = self.dataset
        if self.num_workers and any(example.taught for group in steps.groups for example in group):
            for epoch, number in self.sampler:  # a worker can't use the GPU, so it finds the teachers' scores cached
                plan = steps.plan(epoch)
                for piece in plan[number % len(plan)]:
                    steps.teachers.scores_of(piece)
        yield from super().__iter__()
