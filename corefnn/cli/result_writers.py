"""The ways that ``resolve`` writes its results, by the names that ``--to`` takes."""

import warnings
from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from corefnn import formats, views
from corefnn.cli.outputs import RECORD_FORMATS, open_output, write_output, write_rewritten
from corefnn.errors import CorefnnWarning
from corefnn.formats.jsonl import record_line
from corefnn.formats.records import Rewritten
from corefnn.formats.tables import ENTITIES, REWRITTEN

if TYPE_CHECKING:
    from corefnn.result import Result

Writer = Callable[[Iterable["Result"], Namespace, str], None]


def _write_documents(results: Iterable["Result"], args: Namespace, format: str) -> None:
    if args.rewrite:
        message = f"--to {format} shows no rewrite; for one, choose rewritten, chunks, jsonl or a table"
        warnings.warn(message, CorefnnWarning, stacklevel=2)
    write_output((result.document for result in results), args, "marked" if format == "text" else format)


def _write_records(results: Iterable["Result"], args: Namespace, format: str) -> None:
    if args.rewrite:
        write_output((_with_rewrite(result, args) for result in results), args, format, (ENTITIES, REWRITTEN))
    else:
        write_output((result.document for result in results), args, format, (ENTITIES,))


def _write_rewritten(results: Iterable["Result"], args: Namespace, _: str) -> None:
    write_rewritten(((result.document, result.rewrite(**_rewrite_options(args))) for result in results), args)


def _write_chunks(results: Iterable["Result"], args: Namespace, _: str) -> None:
    with open_output(args.output) as stream:
        for result in results:
            chunks = result.chunks(args.chunk_size, **_rewrite_options(args))
            stream.writelines(record_line(chunk.to_record()) for chunk in chunks)


def _with_rewrite(result: "Result", args: Namespace) -> Rewritten:
    from corefnn.text.rewriting import apply_edits

    edits = result.edits(**_rewrite_options(args))
    return Rewritten.of(result.document, apply_edits(result.text, edits), [edit.to_record() for edit in edits])


def _rewrite_options(args: Namespace) -> dict[str, Any]:
    return {
        "all_mentions": args.rewrite == "all",
        "careful": args.rewrite in (None, "careful"),
        "min_confidence": args.min_confidence,
    }


WRITERS: dict[str, Writer] = {
    **{name: _write_documents for name in (*formats.WRITERS, *views.WRITERS) if name != "marked"},
    **dict.fromkeys(RECORD_FORMATS, _write_records),
    "rewritten": _write_rewritten,
    "chunks": _write_chunks,
}
