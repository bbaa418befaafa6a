"""How well the everyday corpus's way of labelling agrees with OntoGUM's annotators, and with itself.

second-labels.jsonl is model-labelled from the labelling guide and the bare texts, without sight of their other labels.
"""

import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from common import options, table

from corefnn import Document, Entity, metrics
from corefnn.trainers.data.sources import Source, read_source


def pairs_by_corpus(data: Path) -> dict[str, list[tuple[Document, Document]]]:
    clusters = defaultdict(dict)
    for line in Path(__file__).with_name("second-labels.jsonl").read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        clusters[record["path"]][record["id"]] = record["clusters"]
    pairs = defaultdict(list)
    for path, own in clusters.items():
        for key in read_source(Source(path=path, ids=list(own)), str(data)):
            entities = (Entity(tuple(key.mention(*span) for span in spans)) for spans in own[key.id])
            pairs["OntoGUM dev" if "ontogum" in path else "our own"].append(
                (key, replace(key, entities=tuple(entities)))
            )
    return pairs


def main() -> None:
    rows = []
    for name, pairs in pairs_by_corpus(options(__doc__).parse_args().data).items():
        keys, responses = zip(*pairs, strict=True)
        scores = metrics.score(keys, responses, metrics.Settings(singletons="drop"))
        words = sum(len(key.text.split()) for key in keys)
        rows.append(
            [
                name,
                f"{words:,}",
                f"{scores['mentions']['f1']:.1f}",
                f"{scores['muc']['f1']:.1f}",
                f"{scores['conll']:.1f}",
            ]
        )
    print(table(("First labels", "Words", "Mentions F1", "MUC F1", "CoNLL F1"), rows))


if __name__ == "__main__":
    main()
