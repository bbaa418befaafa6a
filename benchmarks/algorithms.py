"""The Bell tree and both Gibbs sweeps against the tests' plain Python, on one thread over ACE-like GUM train.

`--only svm` instead compares the objectives that the method `svm` and liblinear reach, for the poster's nine members.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

from common import options

from corefnn.decoding.batched import bell_tree, gibbs
from corefnn.parsed import storage
from corefnn.parsed.system import System
from corefnn.trainers import load_config
from corefnn.trainers.methods.svm import instances
from corefnn.trainers.parsed.config import METHODS
from corefnn.trainers.parsed.examples import load_examples
from corefnn.trainers.parsed.job import Job
from corefnn.trainers.parsed.validation import prepare
from corefnn.trainers.reproduce.corpora import OPEN

sys.path.append(str(Path(__file__).parents[1]))
from tests.parsed.ng import reference


def compare(fast_by_name, plain) -> None:
    def seconds(work) -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    slow = seconds(plain)
    for name, work in fast_by_name.items():
        fast = min(seconds(work) for _ in range(3))
        print(f"{name}: {fast:.3f} s against {slow:.1f} s, {slow / fast:.0f} times faster", flush=True)


def search(em, batch) -> None:
    pairs = em.model.log_odds(em.model.evidence(batch)), batch.candidates, batch.lengths
    matrices = reference.probabilities_of(*pairs)
    compare(
        {"Bell tree, N = 50": lambda: bell_tree.n_best(*pairs, 50, 0.8)},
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

    def with_tensors(group, seen, state):
        sweep = gibbs.Sweep(seen, group.real, group.active, sampler.prior(), state, sampler.power(1))
        return sweep.run(sampler.uniforms(1, group))

    compare(
        {
            "Gibbs sweep, five chains": lambda: [sampler.sweep(sampling, 1) for sampling in samplings],
            "The same with the GPU's tensors": lambda: [with_tensors(*sampling) for sampling in samplings],
        },
        lambda: [chain.sweep(uniforms, sampler.power(1)) for chain, uniforms in chains],
    )


def objectives(data: Path, device: str, every: int) -> None:
    from tests.trainers.test_svm_method import liblinear, objective

    job = Job(load_config("rahman-ng-2011", {"data": str(data), "device": device}))
    examples = job.with_mentions(System(job.config.design), job.train[::every])
    for label, recipe in job.config.method["members"].items():
        system = System(job.config.design.model_copy(update={"model": recipe["model"]})).to(job.device)
        METHODS.build(recipe["method"]).learn(system, examples)
        signed, C = instances(system, examples), recipe["method"]["C"]
        ours = objective(signed, system.model.scorer.weight.detach().cpu()[:, 0], C)
        theirs = objective(signed, liblinear(signed, C), C)
        print(f"{label}, C = {C}: {ours:.1f} against liblinear's {theirs:.1f}, {ours / theirs - 1:+.2%}", flush=True)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument(
        "--every", type=int, default=1, metavar="N", help="use every Nth document: plain Python is slow"
    )
    parser.add_argument("--only", choices=("bell", "gibbs", "svm"))
    parser.add_argument("--device", default="cpu", help="where the SVMs are trained")
    args = parser.parse_args()
    if args.only == "svm":
        objectives(args.data, args.device, args.every)
        return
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
