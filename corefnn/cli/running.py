"""The options of the commands that run a model."""

import atexit
import ctypes
import gc
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from corefnn.cli.streaming import bursts
from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats.name_table import read_names, warning_of_unused

if TYPE_CHECKING:
    from corefnn.resolver import Resolver
    from corefnn.result import Result


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default="default",
        metavar="NAME_OR_PATH",
        help="a packaged checkpoint, a folder, or hf:OWNER/NAME[@REVISION]",
    )
    parser.add_argument(
        "--scheme",
        help="whose annotation rules a tuned checkpoint follows: ontonotes (the default in English), gum, litbank or, "
        "for multilingual, a corpus such as es-ancora",
    )
    parser.add_argument(
        "--decoder",
        metavar="NAME",
        help="how link scores become entities: cluster-ranking, best-first, closest-first, bell-tree or a plugin's "
        "(default: the checkpoint's own)",
    )
    parser.add_argument(
        "--mentions",
        type=str.lower,
        choices=("predicted", "given"),
        default="predicted",
        help="'given' clusters the input's own mentions",
    )
    parser.add_argument("--names", type=Path, metavar="CSV", help="your own names, with columns name, gender, class")
    parser.add_argument(
        "--plugin",
        action="append",
        default=[],
        metavar="FILE",
        help="a Python file that registers a scorer or a decoder",
    )
    parser.add_argument(
        "--no-language-check", action="store_true", help="take the text to be in the checkpoint's language"
    )
    parser.add_argument(
        "--device", help="cpu, cuda or cuda:N (default: the GPU if there is one, but the CPU for base and small)"
    )


def add_workers_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workers",
        type=positive,
        metavar="N",
        help="processes to share the documents among (default: 1, but several for a long input on a GPU)",
    )


def loader(args: Namespace) -> Callable[[], "Resolver"]:
    """A function that any process can call to load the model. What can be checked at once is."""
    return _loader(args, _names(args))


def results(args: Namespace, documents: Iterable[Document], *, singletons: bool | None) -> Iterator["Result"]:
    """The results in order. A fault in the input is raised only after those of all the documents before it."""
    from corefnn.parallel.stream import resolve_stream
    from corefnn.result import warning_of_language

    names = _names(args)
    load = _loader(args, names)
    faults: list[CorefnnError] = []
    documents = _until_fault(warning_of_unused(documents, names, args.names) if names else documents, faults)
    runs = bursts(documents, args)
    resolved = resolve_stream(load, runs, args.workers, mentions=args.mentions, singletons=singletons)
    return _then_raising(warning_of_language(resolved), faults)


def _until_fault(documents: Iterable[Document], faults: list[CorefnnError]) -> Iterator[Document]:
    try:
        yield from documents
    except CorefnnError as fault:
        faults.append(fault)


def _then_raising(resolved: Iterable["Result"], faults: list[CorefnnError]) -> Iterator["Result"]:
    yield from resolved
    if faults:
        raise faults[0]


def _names(args: Namespace) -> dict | None:
    return read_names(args.names, args.encoding) if args.names else None


def _loader(args: Namespace, names: dict | None) -> Callable[[], "Resolver"]:
    from corefnn import checkpoint

    checkpoint.read_config(checkpoint.locate(args.model))
    # One thread each is as fast on small models, and keeps the sums the same whatever --workers is.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    options = {
        "device": args.device,
        "names": names,
        "scheme": args.scheme,
        "decoder": args.decoder,
        "check_language": not args.no_language_check,
    }
    return partial(_load, args.model, args.plugin, options)


def _load(model: str, plugins: list[str], options: dict) -> "Resolver":
    from corefnn.resolver import load
    from corefnn.support.plugins import import_plugins

    import_plugins(plugins)
    resolver = load(model, **options)
    atexit.unregister(_leave_to_system)  # or a process that runs many commands would keep every model
    atexit.register(_leave_to_system, resolver)
    return resolver


def _leave_to_system(resolver: "Resolver") -> None:
    """Keeps Python from freeing it piece by piece, which takes a quarter of a second for a large vocabulary."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(resolver))
    gc.freeze()
