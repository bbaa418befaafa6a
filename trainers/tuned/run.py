"""One training run of the tuned engine, from a config to a checkpoint."""

import warnings
from collections.abc import Sequence

import torch

from corefnn import checkpoint
from corefnn.errors import CorefnnError, CorefnnWarning, import_extra
from corefnn.trainers.run import Run
from corefnn.trainers.tuned import finishing
from corefnn.trainers.tuned.comparison import REPLACED, compare, general_texts, hold_back
from corefnn.trainers.tuned.config import Config
from corefnn.trainers.tuned.data import CorefDataModule
from corefnn.trainers.tuned.examples import Corpus, read_corpora
from corefnn.trainers.tuned.module import CorefModule
from corefnn.trainers.tuned.replay import word_count, written_texts_fit
from corefnn.trainers.validation import read_keys
from corefnn.tuned import engine
from corefnn.tuned.storage import Stored

_TRIAL_WORDS = 20_000
"""With fewer, every label counts: texts are held back only from a trial run, and the checkpoint learns them all."""
_LEAST_REPLACED = 0.9
"""Of the pronouns that the parent replaces in general text."""


def train(config: Config, *, progress: bool = False) -> engine.TunedEngine | None:
    """Train, calibrate on the dev documents if there are any, and write the checkpoint to ``config.output``.

    Under DDP, only the first process returns the engine.
    """
    checkpoint.check_replaceable(config.output)
    run = Run(config, progress=progress)
    parent = Stored.open(checkpoint.locate(config.init)) if config.init else None
    if config.export and not (parent and parent.is_exported):
        import_extra("onnxscript", "export")
    dev = [read_keys(source, config.data) for source in config.dev]
    if not config.method.epochs:
        if not parent:
            raise CorefnnError("method.epochs is 0, so there must be a checkpoint to calibrate: set --init")
        contents = parent.contents()
        contents.config["design"] = config.design.model_dump(mode="json")
        finishing.write(contents, config, parent, dev, run.device)
        return engine.load(config.output, run.device)

    corpora = read_corpora(config)
    before = engine.load(parent.folder, run.device) if parent and config.compare else None
    rest, held_back = hold_back(corpora, config.seed) if before and not dev else (corpora, None)
    trial = None
    if held_back and sum(word_count(corpus.documents) for corpus in corpora) < _TRIAL_WORDS:
        run.say(f"A trial run without {len(held_back.documents)} of your texts comes first, to measure the gain")
        trial = _fit(run, config, rest)[0].engine()
    module, data = _fit(run, config, corpora if trial else rest)
    if not run.is_first_process:
        return None
    contents = finishing.pack(module.network, config, parent)
    finishing.write(contents, data.credited(config), parent, dev, run.device)
    run.discard_state()
    after = engine.load(config.output, run.device)

    if before and dev:
        run.say(str(compare("Your dev texts", before, after, Corpus(config.dev[0], dev[0]), config)))
    elif before and held_back:
        title = "Your texts that were held back from " + ("the trial run" if trial else "training")
        run.say(str(compare(title, before, trial or after, held_back, config)))
    if before and written_texts_fit(config, corpora):
        run.say(str(general := compare("General texts", before, after, general_texts(), config)))
        if general.after[REPLACED] < _LEAST_REPLACED * general.before[REPLACED]:
            advice = "raise --replay, or lower --method.epochs"
            warnings.warn(
                f"it replaces fewer pronouns in general text than before: {advice}", CorefnnWarning, stacklevel=1
            )
    return after


def _fit(run: Run, config: Config, corpora: Sequence[Corpus]) -> tuple[CorefModule, CorefDataModule]:
    module, data = CorefModule.from_config(config), CorefDataModule.from_config(config, corpora)
    precision = config.method.precision if config.method.precision != "auto" else _best_precision(run.device)
    with torch.random.fork_rng(devices=[]):
        run.fit(module, data, epochs=config.method.epochs, precision=precision)
    return module.eval(), data


def _best_precision(device: torch.device) -> str:
    if device.type == "cuda":
        return "bf16-mixed" if torch.cuda.is_bf16_supported(including_emulation=False) else "16-mixed"
    has_instructions = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
    return "bf16-mixed" if device.type == "cpu" and has_instructions else "32-true"
