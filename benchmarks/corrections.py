"""Fine-tunes on a few corrected texts, and counts the corrected errors that remain and the replacements elsewhere.

The corrections are those that a reviewer would make: each misnamed pronoun is moved to its entity's nearest phrase.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from common import options, table

import corefnn
from corefnn.document import Document, Mention
from corefnn.metrics.naming import is_third_person, judge_pronouns, score_naming
from corefnn.trainers import load_config, train
from corefnn.trainers.data.written import written
from corefnn.trainers.run import quiet_lightning

_MOST_WORDS = 200


def errors(key: Document, result: corefnn.Result) -> set[Mention]:
    return {pronoun for pronoun, verdict in judge_pronouns(key, result.document).items() if verdict != "right"}


def corrections(key: Document, pronouns: set[Mention]) -> list[list[Mention]]:
    clusters = []
    for entity in key.entities or ():
        phrases = [own for own in entity.mentions if not is_third_person(key.text[own.start : own.end])]
        links = [(pronoun, [own for own in phrases if own < pronoun]) for pronoun in pronouns & set(entity.mentions)]
        clusters.append(sorted({own for pronoun, earlier in links if earlier for own in (earlier[-1], pronoun)}))
    return list(filter(None, clusters))


def row(
    resolver: corefnn.Resolver, corrected: dict[Document, set[Mention]], others: Sequence[Document]
) -> list[object]:
    remaining = sum(len(errors(key, resolver(key)) & pronouns) for key, pronouns in corrected.items())
    results = list(resolver.pipe(others))
    naming = score_naming((key, result.document) for key, result in zip(others, results, strict=True))
    return [
        remaining,
        sum(len(result.edits()) for result in results),
        f"{naming['right']:.1f}",
        f"{naming['wrong']:.1f}",
    ]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--texts", type=int, default=14, help="to correct, of the written dev texts (default: 14)")
    parser.add_argument("--complete", action="store_true", help="label the texts' every entity instead")
    args, overrides = parser.parse_known_args()
    before, keys = corefnn.load(args.model), [key for key in written("dev") if not key.turns]
    corrected, records = {}, []
    for key, result in zip(keys, before.pipe(keys), strict=True):
        clusters = corrections(key, pronouns := errors(key, result))
        if clusters and len(corrected) < args.texts and len(key.text.split()) <= _MOST_WORDS:
            corrected[key] = pronouns & {mention for cluster in clusters for mention in cluster}
            clusters = [list(entity.mentions) for entity in key.entities or ()] if args.complete else clusters
            spans = [[[mention.start, mention.end] for mention in cluster] for cluster in clusters]
            records.append({"text": key.text, "clusters": spans, "partial": not args.complete})
    others = [key for key in keys if key not in corrected]
    quiet_lightning()
    with TemporaryDirectory() as folder:
        (labels := Path(folder, "labels.jsonl")).write_text("".join(json.dumps(own) + "\n" for own in records))
        settings = ["--init", args.model, "--train", str(labels), "--output", f"{folder}/model", "--compare", "false"]
        train(load_config("finetune", settings + overrides))
        after = corefnn.load(f"{folder}/model")
    header = ["", "corrected errors", f"replaced in {len(others)} others", "named rightly, %", "wrongly, %"]
    print(table(header, [[name, *row(own, corrected, others)] for name, own in (("before", before), ("after", after))]))


if __name__ == "__main__":
    main()
