"""List the packaged checkpoints with their scheme, data and scores."""

import json
import textwrap
from argparse import ArgumentParser, Namespace

from corefnn import checkpoint


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print them as JSON")


def run(args: Namespace) -> None:
    models = {name: checkpoint.read_config(folder)["about"] for name, folder in checkpoint.packaged().items()}
    if args.json:
        print(json.dumps({name: about | {"default": name == checkpoint.DEFAULT} for name, about in models.items()}))
        return
    for name, about in models.items():
        print(name + " (default)" * (name == checkpoint.DEFAULT))
        lines = [about["description"], f"Scheme: {about['scheme']}", f"Data: {'; '.join(about['data'])}"]
        if dev := about.get("dev"):
            mentions = about["training"]["mentions"]
            lines.append(f"CoNLL F1: {dev['f1']['conll']:.1f} on {'; '.join(dev['data'])}, {mentions} mentions")
        for line in lines:
            print(textwrap.fill(line, 100, initial_indent="  ", subsequent_indent="    "))
        print()
