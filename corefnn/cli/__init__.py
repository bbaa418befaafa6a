"""The command line.

A command is a module of this package with a docstring, ``add_arguments(parser)`` and ``run(args)``. Every
one is imported at start-up, so it imports whatever is slow to load inside ``run``.
"""

import argparse
import io
import logging
import os
import pkgutil
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version
from typing import NoReturn

from corefnn.errors import CorefnnError, CorefnnWarning, needing_full_install
from corefnn.support.files import printable

__all__ = ["main"]

# What a shell reports for a process that SIGINT or SIGPIPE ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    _fill_closed_streams()
    try:
        args = _parse(argv)
        with one_line_warnings(), _showing_notes(), _exiting_cleanly_when_told(), needing_full_install():
            args.run(args)
        if sys.stdout is not None:
            sys.stdout.flush()
    except SystemExit as exit:
        if not isinstance(exit.code, int | None):
            raise
        return exit.code or 0
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output again as it exits.
        if sys.stdout is not None:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except CorefnnError as error:
        _report("error", error)
        return 1
    except OSError as error:
        _report("error", f"{error.filename}: {error.strerror}" if error.filename else error)
        return 1
    return 0


def _fill_closed_streams() -> None:
    """Python has None for a standard stream that was closed as it started, as by ``>&-``."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if stream is None:
            # Or the next file to be opened would get the stream's descriptor, and whatever a library prints.
            os.set_inheritable(os.open(os.devnull, os.O_RDWR), True)
    if sys.stderr is None:  # or `print` would put warnings among the results
        sys.stderr = io.StringIO()


@contextmanager
def one_line_warnings() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("default", CorefnnWarning)
        warnings.showwarning = lambda message, *_, **__: _report("warning", message)
        yield


@contextmanager
def _showing_notes() -> Iterator[None]:
    """Print what the library logs, such as that it starts a download."""
    logger, handler = logging.getLogger("corefnn"), logging.StreamHandler()
    handler.setFormatter(logging.Formatter("corefnn: %(message)s"))
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


@contextmanager
def _exiting_cleanly_when_told() -> Iterator[None]:
    """Have SIGTERM and SIGHUP unwind the stack as Ctrl-C does, so that no draft file or worker is left behind."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()  # no other may set a handler
    fatal = [number for number in numbers if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _report(kind: str, message: object) -> None:
    print(f"corefnn: {kind}: {printable(' '.join(str(message).splitlines()))}", file=sys.stderr)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        _report("error", f"{message} (see {self.prog} --help)")
        self.exit(2)


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    # Abbreviated options would break as soon as a later release added a similar one.
    parser = _Parser(prog="corefnn", description="Find the phrases that refer to the same thing.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"corefnn {version('corefnn')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command")
    for _, name, _ in pkgutil.iter_modules(__path__):
        module = import_module(f"{__name__}.{name}")
        if hasattr(module, "run"):
            summary = (module.__doc__ or "").partition("\n")[0]
            command = commands.add_parser(name, help=summary, description=module.__doc__, allow_abbrev=False)
            command.set_defaults(run=module.run)
            module.add_arguments(command)
    args, unknown = parser.parse_known_args(argv)
    if hasattr(args, "overrides"):
        args.overrides = [*args.overrides, *unknown]
    elif unknown:
        commands.choices.get(args.command, parser).error(f"unrecognized arguments: {' '.join(unknown)}")
    if args.command is None:
        parser.print_help(sys.stderr)
        parser.exit(2)
    return args
