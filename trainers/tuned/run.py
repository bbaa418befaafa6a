"""One training run of the tuned engine, from a config to a checkpoint."""

import shutil
import warnings
from collections.abc import Sequence

import torch
from safetensors.numpy import save as serialize

from corefnn import checkpoint
from corefnn.document import Document
from corefnn.errors import CorefnnError, CorefnnWarning, import_extra
from corefnn.trainers.replacements import replacement_config
from corefnn.trainers.run import Run
from corefnn.trainers.tuned import frozen
from corefnn.trainers.tuned.card import facts_of, model_card
from corefnn.trainers.tuned.config import Config
from corefnn.trainers.tuned.examples import Example, load_examples
from corefnn.trainers.tuned.loading import Pieces
from corefnn.trainers.tuned.module import Training
from corefnn.trainers.tuned.pieces import plan_epoch
from corefnn.trainers.tuned.rounding import round_encoder
from corefnn.trainers.tuned.validation import judge
from corefnn.trainers.validation import read_keys
from corefnn.tuned import engine
from corefnn.tuned.network import Network, export, saving
from corefnn.tuned.storage import Contents, Stored


def train(config: Config, *, progress: bool = False) -> engine.TunedEngine | None:
    """Train, calibrate on the dev documents if there are any, and write the checkpoint to ``config.output``.

    Under DDP, only the first process returns the engine.
    """
    checkpoint.check_replaceable(config.output)
    run = Run(config, progress=progress)
    start = Stored.open(checkpoint.locate(config.init)) if config.init else None
    if config.export and not (start and start.is_exported):
        import_extra("onnxscript", "export")
    keys = [read_keys(source, config.data) for source in config.dev]
    if config.method.epochs:
        network = _fit(config, run, start, keys[0] if keys else [])
        if not run.is_first_process:
            return None
        contents = pack(network, config, start)
    elif start:
        contents = start.contents()
        contents.config["design"] = config.design.model_dump(mode="json")
    else:
        raise CorefnnError("method.epochs is 0, so there must be a checkpoint to calibrate: set --init")
    return finish(contents, config, run, keys, start.calibration if start else {})


def _fit(config: Config, run: Run, start: Stored | None, dev: Sequence[Document]) -> Network:
    precision = config.method.precision if config.method.precision != "auto" else _best_precision(run.device)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(config.seed)
        network = (saving.load(start, config.design) if start else saving.fresh(config.design)).train()
        groups = _examples(config, network, is_fresh=not start)
        if config.encoder.rounded and not network.encoder.rounded_files:
            steps = plan_epoch(groups, config.method, config.seed, 0)
            round_encoder(network.eval(), (piece.passage for step in steps for piece in step))
            network.train()
        options = {"precision": precision, "limit_val_batches": None if dev else 0}
        in_int8 = config.method.int8 and run.device.type == "cpu" and torch.backends.mkldnn.is_available()
        with frozen.cheapened(network, precision, in_int8=in_int8):
            run.fit(Training(network, config), Pieces(groups, dev, config), epochs=config.method.epochs, **options)
    return network.eval()


def _examples(config: Config, network: Network, *, is_fresh: bool) -> list[list[Example]]:
    groups = load_examples(config, network.vocabulary)
    if not any(groups):
        raise CorefnnError("nothing to train on: set --train to an annotated file")
    if is_fresh and not any(example.syntax or example.taught for group in groups for example in group):
        advice = "fine-tune with --init small, or add a CoNLL-U corpus with trees"
        warnings.warn(
            f"nothing here teaches tags, heads or types, which naming and rewriting need: {advice}",
            CorefnnWarning,
            stacklevel=1,
        )
    return groups


def _best_precision(device: torch.device) -> str:
    if device.type == "cuda":
        return "bf16-mixed" if torch.cuda.is_bf16_supported(including_emulation=False) else "16-mixed"
    has_instructions = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
    return "bf16-mixed" if device.type == "cpu" and has_instructions else "32-true"


def pack(network: Network, config: Config, parent: Stored | None) -> Contents:
    if config.export or (config.export is None and parent and parent.is_exported):
        try:
            return export.exported(network, parent)
        except CorefnnError as error:
            message = f"{error}; so the checkpoint is saved unexported, and runs several times slower on a CPU"
            warnings.warn(message, CorefnnWarning, stacklevel=1)
    return saving.pack(network, serialize(saving.arrays(network, half=config.half)))


def finish(
    contents: Contents,
    config: Config,
    run: Run,
    keys: Sequence[Sequence[Document]],
    calibration: dict[str, list[float]],
) -> engine.TunedEngine:
    """Score and calibrate the very files that users will load."""
    draft = run.folder / "uncalibrated"
    contents.write(draft)
    loaded = engine.load(draft, run.device)
    judged = [judge(loaded, own, source, config) for own, source in zip(keys, config.dev, strict=True)]
    fitted = {own.scheme: own.calibration for own in judged if own.calibration}
    facts, calibration = facts_of(config, judged), calibration | fitted
    calibrated = engine.TunedEngine(loaded.runtime, calibration, loaded.ranker)
    card = model_card(config, facts, judged)
    contents.write(config.output, card, calibration=calibration, about=facts, **replacement_config(calibrated, keys))
    shutil.rmtree(draft)
    run.discard_state()
    return calibrated
