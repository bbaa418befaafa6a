"""What ``serve`` and ``review`` share: a guarded application with one page, and running it."""

import logging
import signal
import socket
import warnings
from functools import cache
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader
from starlette.requests import ClientDisconnect

from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.server.guard import Guard, Limits, is_loopback, json_response
from corefnn.views import layout


@cache
def templates() -> Environment:
    """Ours, and the entity page's."""
    return layout.templates().overlay(
        loader=ChoiceLoader([PackageLoader(f"corefnn.{own}") for own in ("server", "views")])
    )


def application(page: str, limits: Limits) -> FastAPI:
    """One that serves the templates ``page``.html and ``page``.js, and answers each fault with its cause."""
    app = FastAPI(
        title="corefnn",
        version=version("corefnn"),
        # These two pages fetch their scripts from another site.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.add_middleware(Guard, limits=limits)
    html = templates().get_template(f"{page}.html").render(needs_token=limits.token is not None)
    script = templates().get_template(f"{page}.js").render()

    @app.get("/", include_in_schema=False)
    async def show_page() -> Response:
        return HTMLResponse(html)

    @app.get("/page.js", include_in_schema=False)
    async def show_script() -> Response:
        return Response(script, media_type="text/javascript")

    @app.exception_handler(CorefnnError)
    async def bad_input(_: Request, error: CorefnnError) -> Response:
        return json_response({"detail": str(error)}, 422)

    @app.exception_handler(RequestValidationError)
    async def bad_option(_: Request, error: RequestValidationError) -> Response:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        return json_response({"detail": "; ".join(faults)}, 422)

    @app.exception_handler(ClientDisconnect)
    async def client_left(*_: object) -> Response:
        return Response(status_code=400)

    return app


def check_address(host: str, token: str | None) -> None:
    if token is not None and not (token.isascii() and token.isprintable() and token and " " not in token):
        raise CorefnnError("the token must be letters, digits or punctuation in ASCII, with no space")
    if token is None and not is_loopback(host):
        raise CorefnnError(f"other machines could reach {host!r}, so it needs a token: set COREFNN_TOKEN, or --token")


def listen(host: str, port: int, token: str | None = None) -> socket.socket:
    check_address(host, token)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise CorefnnError(f"can't listen on {host}, port {port}: {error.strerror}; see --port") from None
    # Connections inherit it. Without it, a response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(app: FastAPI, listener: socket.socket) -> None:
    """Until SIGTERM or Ctrl-C. The requests that were accepted by then are answered first."""
    # A warning or an access log could quote a user's text.
    warnings.simplefilter("ignore", CorefnnWarning)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False, ws="none", server_header=False))
    # uvicorn raises the signal again once it has stopped, which would make a clean end look like a failure.
    previous = signal.signal(signal.SIGTERM, server.handle_exit)
    host, port = listener.getsockname()[:2]
    logging.getLogger(__name__).info("listening on http://%s:%d", f"[{host}]" if ":" in host else host, port)
    try:
        server.run([listener])
    finally:
        signal.signal(signal.SIGTERM, previous)
