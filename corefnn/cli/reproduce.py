"""Train and score every row of a paper's tables.

By default on open stand-ins for ACE, which corefnn download gum and corefnn download litbank fetch.
It judges the paper's claims by a paired bootstrap, and draws a plot if the extra `charts` is installed.
"""

import json
import os
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from corefnn.cli import one_line_warnings
from corefnn.cli.outputs import open_output
from corefnn.cli.running import positive
from corefnn.corpora import data_folder
from corefnn.errors import CorefnnError, CorefnnWarning, import_extra
from corefnn.support.files import atomic_path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paper", type=str.lower, choices=("ng-2008", "rahman-ng-2011"))
    parser.add_argument(
        "--data",
        metavar="DIR",
        default=str(data_folder()),
        help="the folder of corpora (default: $COREFNN_DATA, or data)",
    )
    parser.add_argument(
        "--corpus",
        nargs="+",
        action="extend",
        default=[],
        type=str.lower,
        choices=("gum-news", "gum", "litbank"),
        help="the open corpora to use (default: all, or none with --ace)",
    )
    parser.add_argument(
        "--ace", action="append", default=[], type=Path, metavar="DIR", help="an ACE release or section"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="where results are kept (default: runs/PAPER)")
    parser.add_argument(
        "--split", type=str.lower, choices=("test", "dev"), default="test", help="what to score (default: test)"
    )
    parser.add_argument("--config", help="for rahman-ng-2011: how the members are trained (default: rahman-ng-2011)")
    parser.add_argument(
        "--page",
        type=Path,
        metavar="FILE",
        help="a Markdown page whose marked sections take the results, such as docs/PAPER.md; the plot goes beside it",
    )
    parser.add_argument("--device", default="auto", help="cpu, cuda, ... (default: the GPU if there is one)")
    parser.add_argument("--workers", type=positive, metavar="N", help="corpora at once (default: one per CPU)")
    parser.add_argument("--seed", type=int, default=0, help="of every random choice (default: 0)")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")


def run(args: Namespace) -> None:
    output = args.output or Path("runs", args.paper)
    for folder in args.ace:
        if not folder.is_dir():
            raise CorefnnError(f"{folder}: no such folder")
    if args.config and args.paper == "ng-2008":
        raise CorefnnError("--config is for rahman-ng-2011: each row of ng-2008 has a config of its own")

    # One thread each is as fast, and keeps the sums the same whatever --workers is.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    from corefnn.parallel.workers import process_pool
    from corefnn.trainers.reproduce import corpora

    paper = import_module(f"corefnn.trainers.reproduce.{args.paper.replace('-', '_')}")
    chosen = corpora.choose(args.corpus or (() if args.ace else paper.CORPORA), args.ace)
    if args.split == "dev":
        chosen = [replace(corpus, test=corpus.dev, title=f"{corpus.title} (dev)") for corpus in chosen]
    if args.page:
        _check_page(args.page)
    output.mkdir(parents=True, exist_ok=True)
    options = {"data": args.data, "output": output, "device": args.device, "seed": args.seed}
    work = partial(_quietly, paper.reproduce, **options, **({"config": args.config} if args.config else {}))
    if (workers := min(args.workers or os.cpu_count() or 1, len(chosen))) == 1:
        results = list(map(work, chosen))
    else:
        with process_pool(workers, interruptible=True) as pool:
            results = list(pool.map(work, chosen))
    report = {corpus.name: result for corpus, result in zip(chosen, results, strict=True)}
    as_json, as_tables = json.dumps(report) + "\n", paper.render(report)
    for path, text in (
        (output / "results.json", as_json),
        (output / "results.md", as_tables),
        (None, as_json if args.json else as_tables),
    ):
        with open_output(path) as stream:
            stream.write(text)
    try:
        _plot(paper, report, output)
    except CorefnnError as error:
        warnings.warn(f"no plot was drawn: {error}", CorefnnWarning, stacklevel=1)
    if args.page:
        _publish(paper, report, args.page)


def _check_page(page: Path) -> None:
    """Fail now, rather than after the training."""
    from corefnn.trainers.reproduce.markdown import has_sections

    import_extra("matplotlib", "charts")
    try:
        text = page.read_text(encoding="utf-8")
    except UnicodeDecodeError as error:
        raise CorefnnError(f"{page}: is not UTF-8 text, at byte {error.start}") from None
    if not has_sections(text):
        raise CorefnnError(f"{page}: has no lines <!-- reproduce: claims --> and <!-- end --> to write between")


def _publish(paper: ModuleType, report: dict[str, Any], page: Path) -> None:
    from corefnn.trainers.reproduce.markdown import fill_sections

    _plot(paper, report, page.parent)
    text = fill_sections(page.read_text(encoding="utf-8"), paper.sections(report))
    with open_output(page) as stream:
        stream.write(text)


def _plot(paper: ModuleType, report: dict[str, Any], folder: Path) -> None:
    import_extra("matplotlib", "charts")
    from matplotlib.figure import Figure

    figure = Figure(layout="constrained")
    paper.draw(report, figure)
    with atomic_path(folder / paper.PLOT) as draft:
        figure.savefig(draft, format="png", dpi=100)


def _quietly(reproduce: Callable[..., dict], corpus: Any, **options: Any) -> dict:
    from corefnn.trainers.run import quiet_lightning

    with one_line_warnings():
        quiet_lightning()
        return reproduce(corpus, **options)
