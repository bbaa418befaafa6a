"""Answer HTTP requests for entities and rewrites, and show a page for pasting text."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from corefnn.cli.running import add_model_options, loader, positive
from corefnn.errors import CorefnnError, import_extra

if TYPE_CHECKING:
    from corefnn.resolver import Resolver


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="any but a loopback address needs a token")
    add_port_option(parser, 8000)
    parser.add_argument(
        "--token", help="what clients must send as a bearer token (default: $COREFNN_TOKEN, which ps doesn't show)"
    )
    parser.add_argument(
        "--max-body", type=positive, default=5_000_000, metavar="BYTES", help="of a request (default: 5000000)"
    )
    parser.add_argument(
        "--max-queue", type=positive, default=64, metavar="N", help="requests in progress at once (default: 64)"
    )
    add_served_model_options(parser)


def add_port_option(parser: ArgumentParser, default: int) -> None:
    parser.add_argument("--port", type=_port, default=default, help=f"0 is any free one (default: {default})")


def add_served_model_options(parser: ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument("--encoding", default="utf-8", help="of the --names file (default: utf-8)")


def served_model(args: Namespace) -> Callable[[], "Resolver"]:
    if args.mentions == "given":
        raise CorefnnError("--mentions given is for files; a request to corefnn serve can ask for ?mentions=given")
    return loader(args)


def import_server_libraries() -> None:
    for module in ("fastapi", "uvicorn"):
        import_extra(module, "server")


def run(args: Namespace) -> None:
    load = served_model(args)
    import_server_libraries()
    from corefnn.server import api, guard, web

    token = args.token if args.token is not None else os.environ.get("COREFNN_TOKEN") or None
    web.check_address(args.host, token)  # before the wait for a model
    app = api.create_app(load(), guard.Limits(token, args.max_body, args.max_queue))
    with web.listen(args.host, args.port, token) as listener:
        web.run(app, listener)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
