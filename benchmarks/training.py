"""How fast a checkpoint is fine-tuned on one-line texts on one CPU thread, beside another version of corefnn.

Only the epochs count, in CPU time. Each version runs in a process of its own, and both run at once.
"""

import json
import os
import subprocess
import sys
import time
from argparse import SUPPRESS, ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory


def measure(model: str, texts: Path) -> None:
    """Uses only what every version has."""
    import pytorch_lightning as pl

    from corefnn.trainers import load_config, train
    from corefnn.trainers.run import quiet_lightning

    def timed_fit(*arguments: object, **options: object) -> None:
        start = time.process_time()
        fit(*arguments, **options)
        print(time.process_time() - start)
        sys.exit()

    quiet_lightning()
    fit, pl.Trainer.fit = pl.Trainer.fit, timed_fit
    settings = {"init": model, "train": str(texts), "device": "cpu", "method.epochs": 1}
    config = load_config("finetune", settings | {"output": texts.with_name(str(os.getpid()))})
    train(config.model_copy(update={"replay": 0, "compare": False}))


def write_texts(path: Path, count: int) -> int:
    """Returns the number of words."""
    from corefnn.trainers.data.written import written

    records = [
        {"text": own.text, "clusters": [[[m.start, m.end] for m in entity.mentions] for entity in own.entities]}
        for own in sorted(written("train"), key=lambda own: len(own.text))[:count]
    ]
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return sum(len(record["text"].split()) for record in records)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="small")
    parser.add_argument("--texts", type=int, default=300, help="of the shortest written training texts (default: 300)")
    parser.add_argument("--against", type=Path, metavar="DIR", help="a checkout of the other version")
    parser.add_argument("--measure", type=Path, help=SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        measure(args.model, args.measure)
        return

    from common import table  # it imports this version, which a measuring process mustn't

    trees = {"this version": Path(__file__).parents[1]} | ({str(args.against): args.against} if args.against else {})
    with TemporaryDirectory() as folder:
        words = write_texts(texts := Path(folder, "texts.jsonl"), args.texts)
        command = [sys.executable, __file__, "--model", args.model, "--measure", texts]
        processes = [
            subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"PYTHONPATH": str(tree)})
            for tree in trees.values()
        ]
        seconds = [float(process.communicate()[0]) for process in processes]
    rows = [[name, f"{words / own:,.0f}", f"{seconds[-1] / own:.2f}"] for name, own in zip(trees, seconds, strict=True)]
    title = f"Fine-tuning `{args.model}` on texts of {words / args.texts:.0f} words"
    print(table([title, "words/s", "ratio"], rows), end="")


if __name__ == "__main__":
    main()
