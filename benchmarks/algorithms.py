"""The batched Bell tree and Gibbs sweep against the tests' plain Python, on one thread over ACE-like GUM train."""

import sys
import time
from dataclasses import replace
from pathlib import Path

from common import options

from corefnn.parsed import storage
from corefnn.parsed.decoding import bell_tree
from corefnn.trainers.parsed.examples import load_examples
from corefnn.trainers.parsed.validation import prepare
from corefnn.trainers.reproduce.corpora import OPEN

sys.path.append(str(Path(__file__).parents[1]))
from tests.parsed.ng import reference


def compare(name, batched, plain) -> None:
    def seconds(work) -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    fast, slow = min(seconds(batched) for _ in range(3)), seconds(plain)
    print(f"{name}: {fast:.2f} s against {slow:.1f} s, {slow / fast:.0f} times faster", flush=True)


def search(em, batch) -> None:
    pairs = em.model.log_odds(em.model.evidence(batch)), batch.candidates, batch.lengths
    matrices = reference.probabilities_of(*pairs)
    compare(
        "Bell tree, N = 50",
        lambda: bell_tree.n_best(*pairs, 50, 0.8),
        lambda: [reference.bell_tree(matrix, 50, 0.8) for matrix in matrices],
    )


def sweep(sampler, batch) -> None:
    # The second sweep: the first starts from far more entities than any later one has.
    samplings = [sampler.sweep(sampling, 0)[0] for sampling in sampler.start(batch)]
    chains = [
        (chain, uniforms)
        for sampling in samplings
        for document in reference.chains_of(sampler, sampling)
        for chain, uniforms in zip(document, sampler.uniforms(1, sampling.group).T.tolist(), strict=True)
    ]
    compare(
        "Gibbs sweep, five chains",
        lambda: [sampler.sweep(sampling, 1) for sampling in samplings],
        lambda: [chain.sweep(uniforms, sampler.power(1)) for chain, uniforms in chains],
    )


def main() -> None:
    parser = options(__doc__)
    parser.add_argument(
        "--every", type=int, default=1, metavar="N", help="use every Nth document: plain Python is slow"
    )
    parser.add_argument("--only", choices=("bell", "gibbs"))
    args = parser.parse_args()
    em, sampler = storage.load("em"), storage.load("haghighi-klein").model
    em.design.window = None
    examples = load_examples([OPEN["gum"].train], str(args.data), em.design.pipeline)[:: args.every]
    batch = prepare(em, [replace(example, found=example.given) for example in examples]).batch
    if args.only != "gibbs":
        search(em, batch)
    if args.only != "bell":
        sweep(sampler, batch)


if __name__ == "__main__":
    main()
