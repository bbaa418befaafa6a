"""Joins whole checkpoints, tuned ones among them, and fits their votes on the dev documents."""

import json
import shutil
from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import torch

from corefnn import checkpoint, metrics
from corefnn.decoding.batched import voting
from corefnn.decoding.ranker_weights import ANAPHOR_CLASSES
from corefnn.engine import Request
from corefnn.ensemble import Design, Poll, VotingEngine, load_member, member_folder
from corefnn.errors import CorefnnError
from corefnn.metrics.confidence import calibration_error, judged_links
from corefnn.pipeline import decode
from corefnn.support.files import atomic_folder
from corefnn.trainers.card import about, model_card
from corefnn.trainers.config import RunConfig
from corefnn.trainers.validation import Answer, LabelledKey, read_keys, report


def join(
    members: Mapping[str, Path],
    config: RunConfig,
    combine: voting.Combination,
    *,
    metric: str,
    grid: Sequence[float],
    settings: metrics.Settings,
) -> VotingEngine:
    """Fit the combination, and write a checkpoint that holds a copy of each member.

    Args:
        members: Each one's label and folder.
        config: Gives the dev documents, the device and the output.
        combine: The way of voting.
        metric: What hill climbing raises, for ``weighted-voting``.
        grid: The weights that it tries.
        settings: How that metric is scored.
    """
    if not (keys := [key for source in config.dev for key in read_keys(source, config.data)]):
        raise CorefnnError("the method 'ensemble' needs dev documents to fit it on")
    design = Design(
        members=list(members),
        combine=combine,
        weights=[1.0] * len(members),
        best_per_type=dict.fromkeys(ANAPHOR_CLASSES, 0),
    )
    engine = VotingEngine(design, [load_member(folder, config.device) for folder in members.values()])
    given = config.mentions == "given"
    polls = list(engine.poll([Request(key.question(given=given), given) for key in keys]))
    labelled = LabelledKey.of(keys, [poll.first.scored for poll in polls], settings)
    design.best_per_type = _best_per_type(polls, labelled.entities)

    def quality(weights: list[float]) -> float:
        design.weights = weights
        return labelled.f1(_packed([engine.vote(poll).labels for poll in polls]), metric)

    if combine == "weighted-voting":
        design.weights = voting.hill_climb(quality, len(members), grid)
    predictions = (decode(engine.elect(poll), engine.decoder) for poll in polls)
    answers = [Answer.of(key, prediction) for key, prediction in zip(keys, predictions, strict=True)]
    error = calibration_error([link for key, response, _ in answers for link in judged_links(key, response)])
    _write(
        design, members, config, about(config, report(answers, metrics.Settings(singletons=config.singletons)), error)
    )
    return engine


def _packed(links: Sequence[np.ndarray]) -> np.ndarray:
    """Documents' ``[..., M]`` links or labels, end to end."""
    starts = accumulate((own.shape[-1] for own in links), initial=0)
    return np.concatenate([own + start for own, start in zip(links, starts, strict=False)], -1)


def _best_per_type(polls: Sequence[Poll], entities: np.ndarray) -> dict[str, int]:
    types = torch.tensor([ANAPHOR_CLASSES.index(type) for poll in polls for type in poll.types])
    right = voting.right_choices(
        torch.from_numpy(_packed([poll.choices for poll in polls])), torch.from_numpy(entities)
    )
    return dict(zip(ANAPHOR_CLASSES, voting.best_members(right, types, len(ANAPHOR_CLASSES)).tolist(), strict=True))


def _write(design: Design, members: Mapping[str, Path], config: RunConfig, facts: dict[str, Any]) -> None:
    folders = {member_folder(number): folder for number, folder in enumerate(members.values())}
    stored = {
        "format_version": checkpoint.FORMAT_VERSION,
        "engine": "ensemble",
        "design": design.model_dump(),
        "files": {name: checkpoint.read_config(folder).get("weights_sha256") for name, folder in folders.items()},
        "about": facts,
    }
    details = [f"**Combination:** `{design.combine}`."] + [
        f"**Member `{label}`**, of weight {weight:g}: `{name}/`, whose card credits its data."
        for label, weight, name in zip(members, design.weights, folders, strict=True)
    ]
    with atomic_folder(config.output) as draft:
        for name, folder in folders.items():
            shutil.copytree(folder, draft / name)
        (draft / checkpoint.CONFIG).write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
        (draft / checkpoint.CARD).write_text(model_card(config, facts, details), encoding="utf-8")
