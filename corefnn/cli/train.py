"""Train a model from a YAML file or a packaged config.

Any key can be overridden, as in: --train mine.jsonl --method.epochs 3 --output my-model. Run the same
command again to resume an interrupted run. To fine-tune: corefnn train finetune --train FILE.
"""

import sys
from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", help="a YAML file, or a packaged config such as mention-ranking")
    parser.set_defaults(overrides=[])


def run(args: Namespace) -> None:
    from corefnn import checkpoint
    from corefnn.trainers import load_config, train
    from corefnn.trainers.run import quiet_lightning

    quiet_lightning()
    config = load_config(args.config, args.overrides)
    train(config, progress=sys.stderr.isatty())
    if config.output.exists():
        dev = checkpoint.read_config(config.output)["about"].get("dev")
        print(
            f"Wrote {config.output}" + (f": CoNLL F1 {dev['f1']['conll']:.2f} on dev" if dev else ""), file=sys.stderr
        )
