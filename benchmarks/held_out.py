"""Three things that the test sets don't show, on texts that no packaged network learnt from. All are percentages.

knowledge     WinoGrande dev's pronouns that are linked to the right candidate alone, and to the wrong one alone
types         the everyday corpus's named firms, and products and other things, in dev, that get their model-labelled
              type, and that are typed as a person
other genres  CoNLL F1 on OntoGUM train's essays, fiction, letters, podcasts and how-to guides, without singletons
"""

from argparse import RawDescriptionHelpFormatter
from collections import Counter
from pathlib import Path

from common import options, table

import corefnn
from corefnn import Resolver, formats, metrics
from corefnn.trainers.data.written import written

UNLEARNT_GENRES = ("essay", "fiction", "letter", "podcast", "whow")


def knowledge(resolver: Resolver, data: Path) -> dict[str, str]:
    keys, tally = list(formats.read(data / "winogrande/dev-linked.jsonl.gz")), Counter()
    for key, result in zip(keys, resolver.pipe(key.text for key in keys), strict=True):
        (wrong,), (right, pronoun) = sorted((entity.mentions for entity in key.entities), key=len)
        ends = {m.end for e in result.entities if any(m.start == pronoun.start for m in e.mentions) for m in e.mentions}
        tally[right.end in ends, wrong.end in ends] += 1
    return {f"Knowledge, of {len(keys)}: right / wrong": shares(tally, (True, False), (False, True))}


def types(resolver: Resolver, data: Path) -> dict[str, str]:
    keys = [*written("dev"), *formats.read(data / "everyday/dev.jsonl.gz")]
    tallies = {"organization": Counter(), "object": Counter()}
    for key, result in zip(keys, resolver.pipe(key.question(given=False) for key in keys), strict=True):
        entities = (*result.entities, *result.document.named_singletons)
        found = {(m.start, m.end): entity.type for entity in entities if entity.aliases for m in entity.mentions}
        for entity in key.entities:
            spans = [(m.start, m.end) for m in entity.mentions if (m.start, m.end) in found]
            if spans and entity.type in tallies:
                tallies[entity.type][found[spans[0]]] += 1
    return {f"{own.total()} {type}s: right / person": shares(own, type, "person") for type, own in tallies.items()}


def genres(resolver: Resolver, data: Path) -> dict[str, str]:
    keys = [key for key in formats.read(data / "ontogum/train.conllu.gz") if key.genre in UNLEARNT_GENRES]
    results, settings = resolver.pipe(key.question(given=False) for key in keys), metrics.Settings(singletons="drop")
    counts = (metrics.count(key, result.document, settings) for key, result in zip(keys, results, strict=True))
    return {"Other genres F1": f"{metrics.report(sum(counts, metrics.Counts()))['conll']:.1f}"}


def shares(tally: Counter, *outcomes: object) -> str:
    return " / ".join(f"{100 * tally[outcome] / tally.total():.1f}" for outcome in outcomes)


def main() -> None:
    checks = {check.__name__: check for check in (knowledge, types, genres)}
    parser = options(__doc__)
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.add_argument("--models", nargs="+", default=["default"], help="packaged checkpoints or folders")
    parser.add_argument("--only", nargs="+", choices=checks, default=list(checks))
    args = parser.parse_args()
    for model in args.models:
        resolver = corefnn.load(model)
        cells = {title: cell for name in args.only for title, cell in checks[name](resolver, args.data).items()}
        print(table(["", *cells], [[f"`{model}`", *cells.values()]]), flush=True)


if __name__ == "__main__":
    main()
