"""What each decoder makes of one checkpoint's link scores. Every text is scored once, and then decoded in each way."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from characters import gathered_names
from common import NOVEL, options, table
from link_cases import passes, read_cases, record_of

from corefnn import Document, Result, formats, metrics
from corefnn.decoding import Decoder
from corefnn.decoding.ranker_weights import ANAPHOR_CLASSES
from corefnn.engine import Request, load_engine
from corefnn.metrics.naming import score_naming
from corefnn.pipeline import Pipeline, Prediction, analysis, decode
from corefnn.result import assemble
from corefnn.support.plugins import import_plugins
from corefnn.support.registry import DECODERS
from corefnn.text.english.people import PRONOUN_SETS

CORPORA = {
    "OntoGUM": ("ontogum/{split}.conllu.gz", None, "ontonotes", "drop"),
    "LitBank": ("litbank/{split}.conll.gz", None, "litbank", "keep"),
    "fiction": ("ontogum/train.conllu.gz", "fiction", "ontonotes", "drop"),  # no packaged checkpoint learns from it
}
"""Each one's file, genre, scheme and way with singletons."""
TEXTS = (*CORPORA, "novel", "cases")
VOTES = ("antecedent-voting", "cluster-voting")
"""The ways that have nothing to fit."""


class Decodings:
    """Decodes texts in every way, in the order of `names`."""

    def __init__(self, engine: Pipeline, decoders: list[str], voters: list[Pipeline]) -> None:
        self.engine, self.voters = engine, voters
        self.ways: dict[str, tuple[Decoder, bool]] = {"the checkpoint's own": (engine.decoder, True)}
        if getattr(engine, "ranker", None):
            self.ways["`cluster-ranking`, fixed weights"] = engine.decoder, False
        self.ways |= {f"`{name}`": (DECODERS.build(name), True) for name in decoders}
        self.names = [*self.ways, *(f"`{name}`" for name in VOTES if voters)]

    def __call__(
        self, documents: list[Document], scheme: str | None = None, *, singletons: bool = False
    ) -> Iterator[list[Result]]:
        for predictions in self._predictions(documents, scheme):
            analyses = ((own.scored.document, analysis(own, singletons=singletons)) for own in predictions)
            yield [assemble(*own, singletons=singletons) for own in analyses]

    def _predictions(self, documents: list[Document], scheme: str | None) -> Iterator[list[Prediction]]:
        scored = list(self.engine.score(_requests(self.engine, documents, scheme)))
        fixed = [replace(own, links=replace(own.links, ranker_weights=None)) for own in scored]
        for decoder, is_learnt in self.ways.values():
            yield [decode(own, decoder) for own in (scored if is_learnt else fixed)]
        if self.voters:
            others = [voter.predict(_requests(voter, documents, scheme)) for voter in self.voters]
            first = (decode(own, self.engine.decoder) for own in scored)
            yield from _votes([self.engine, *self.voters], list(zip(first, *others, strict=True)))


def _requests(engine: Pipeline, documents: list[Document], scheme: str | None) -> list[Request]:
    scheme = scheme if scheme in getattr(engine, "schemes", ()) else None
    return [Request(own.question(given=False), scheme=scheme) for own in documents]


def _votes(members: list[Pipeline], predictions: list[tuple[Prediction, ...]]) -> Iterator[list[Prediction]]:
    from corefnn.ensemble import Design, Poll, VotingEngine  # it needs torch

    polls, count = list(map(Poll.of, predictions)), len(members)
    equal = {"members": [""] * count, "weights": [1] * count, "best_per_type": dict.fromkeys(ANAPHOR_CLASSES, 0)}
    for combine in VOTES:
        engine = VotingEngine(Design(combine=combine, **equal), members)
        yield [decode(engine.elect(poll), engine.decoder) for poll in polls]


def mixed_genders(response: Document) -> tuple[int, int]:
    """The gendered pronouns in an entity that has more of the other gender, and all of them."""
    counts = [Counter(PRONOUN_SETS.get(m.text.lower()) for m in entity.mentions) for entity in response.entities]
    return sum(min(own["he"], own["she"]) for own in counts), sum(own["he"] + own["she"] for own in counts)


def columns(decodings: Decodings, name: str, args) -> tuple[list[str], list[list[str]]]:
    """The headings for one kind of text, and each decoder's cells."""
    if name == "cases":
        cases = read_cases("hard-links.jsonl")
        documents = [formats.from_record(record_of(case), case["kind"]) for case in cases]
        return [f"Hard cases, of {len(cases)}"], [[str(sum(map(passes, cases, own)))] for own in decodings(documents)]
    if name == "novel":
        novels = (own.document for (own,) in decodings(list(formats.read(args.data / NOVEL))))
        shares = ((gathered_names(novel), mixed_genders(novel)) for novel in novels)
        return ["Novel: names", "genders"], [[f"{100 * part / whole:.1f}%" for part, whole in own] for own in shares]
    path, genre, scheme, singletons = CORPORA[name]
    keys = [key for key in formats.read(args.data / path.format(split=args.split)) if genre in (None, key.genre)]
    rows = []
    for results in decodings(keys, scheme, singletons=True):
        pairs = [(key, result.document) for key, result in zip(keys, results, strict=True)]
        counts = (metrics.count(*pair, metrics.Settings(singletons=singletons)) for pair in pairs)
        conll, naming = metrics.report(sum(counts, metrics.Counts()))["conll"], score_naming(pairs)
        rows.append([f"{conll:.1f}", f"{naming['right']:.1f} / {naming['wrong']:.1f}"])
    return [f"{name} F1", "pronouns"], rows


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--decoders", nargs="*", default=["best-first", "closest-first", "bell-tree"])
    parser.add_argument("--voters", nargs="*", default=[], help="checkpoints that vote with --model, equally")
    parser.add_argument("--plugin", action="append", default=[], help="a file that registers a decoder")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--only", nargs="+", choices=TEXTS, default=TEXTS)
    args = parser.parse_args()
    import_plugins(args.plugin)
    decodings = Decodings(load_engine(args.model, None), args.decoders, [load_engine(own, None) for own in args.voters])
    header, rows = ["Decoder"], [[name] for name in decodings.names]
    for name in args.only:
        headings, cells = columns(decodings, name, args)
        header, rows = header + headings, [row + own for row, own in zip(rows, cells, strict=True)]
    print(table(header, rows))


if __name__ == "__main__":
    main()
