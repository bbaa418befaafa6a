"""Small systems and batches for tests."""

from dataclasses import replace

import torch

from corefnn.formats import from_record
from corefnn.parsed.system import Design, System
from corefnn.trainers import load_config, train
from corefnn.trainers.parsed.examples import Example, pack_labels
from corefnn.trainers.parsed.validation import prepare
from corefnn.trainers.settings import read_settings


def untrained(seed=0, **design):
    """With random weights, so that no two options tie."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        system = System(Design(**design)).eval()
        for name, weight in system.named_parameters():
            if not weight.any() and "tuned" not in name:
                weight.data.normal_(std=0.3)
    return system


@torch.no_grad()
def given_batch(system, examples):
    """The batch of the examples' own mentions, and their labels."""
    prepared = prepare(system, [replace(example, found=example.given) for example in examples])
    return prepared.batch, pack_labels(examples, prepared.found, system.device)


def marked_example(parser, marked):
    """From text such as "[[Her] dog] barked", whose brackets are its mentions."""
    text, opened, spans = "", [], []
    for character in marked:
        if character == "[":
            opened.append(len(text))
        elif character == "]":
            spans.append([opened.pop(), len(text)])
        else:
            text += character
    document = from_record({"text": text, "clusters": [[span] for span in spans]}, "marked")
    (parse,) = parser([document])
    return Example(replace(document, tokens=tuple(parse.offsets)), parse)


def trained(config, folder, **settings):
    """Train on the CPU into ``folder``; two underscores in a setting's name are a dot."""
    overrides = {key.replace("__", "."): value for key, value in settings.items()}
    return train(load_config(config, {"output": folder, "device": "cpu"} | overrides))


def groups(result):
    return [[mention.text for mention in entity.mentions] for entity in result.entities]


def spans(result):
    return [[(mention.start, mention.end) for mention in entity.mentions] for entity in result.entities]


def packaged_config(name):
    """A later stage is read without its start, which isn't in the package."""
    is_later_stage = read_settings(name).get("init", "").startswith("runs/")
    return load_config(name, {"init": None} if is_later_stage else {})
