"""Decides which requests get in: by their site, their token, their size and how many are waiting."""

import asyncio
import hmac
import ipaddress
import logging
import re
import traceback
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corefnn.formats.jsonl import as_json

UPLOAD_SECONDS = 30
"""How long a body may take to arrive. Without a limit, a stalled client would keep its place in the queue."""
_OPEN_PATHS = ("/", "/page.js", "/health", "/openapi.json")
"""With a token, these need none: they hold nothing of any user's."""
_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


@dataclass(frozen=True)
class Limits:
    token: str | None = None
    body_bytes: int = 5_000_000
    requests: int = 64
    """Those with a body that may be in progress at once."""


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def json_response(value: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    """JSON as the commands write it. Half of a surrogate pair in a user's field becomes an escape."""
    return Response(as_json(value).encode("utf-8", "backslashreplace"), status, headers, "application/json")


class Guard:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app, self._limits, self._in_progress = app, limits, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if refusal := self._refusal(scope):
            return await refusal(scope, receive, send_with_headers)
        has_body = scope["method"] == "POST"
        self._in_progress += has_body
        try:
            await self._app(scope, self._limited(receive), send_with_headers)
        except Exception as error:
            # The exception's own message may quote a user's text.
            frames = "".join(traceback.format_tb(error.__traceback__))
            logging.getLogger(__name__).error("a request failed with %s:\n%s", type(error).__name__, frames)
            await _problem(500, "the server failed; its log says where")(scope, receive, send_with_headers)
        finally:
            self._in_progress -= has_body

    def _refusal(self, scope: Scope) -> Response | None:
        headers, limits = Headers(scope=scope), self._limits
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        # Another site can point its own name at this machine, but can't know the token.
        if limits.token is None and not is_loopback(re.sub(r":\d+\Z", "", host).strip("[]")):
            return _problem(403, "the Host header must be localhost or a loopback address, unless a token is set")
        if origin not in ("", f"http://{host}", f"https://{host}"):
            return _problem(403, "the Origin header is another site's: only this server's own page may call it")
        if limits.token is not None and scope["path"] not in _OPEN_PATHS:
            scheme, _, token = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(token.strip().encode(), limits.token.encode()):
                return _problem(401, "send the token as 'Authorization: Bearer TOKEN'", {"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > limits.body_bytes:
            return _problem(413, self._too_large)
        if scope["method"] == "POST" and self._in_progress >= limits.requests:
            return _problem(503, f"{limits.requests} requests are already waiting; try again", {"Retry-After": "1"})
        return None

    def _limited(self, receive: Receive) -> Receive:
        """A chunked body states no length beforehand."""
        size, is_whole, deadline = 0, False, asyncio.get_running_loop().time() + UPLOAD_SECONDS

        async def limited() -> Message:
            nonlocal size, is_whole
            if is_whole:
                return await receive()
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, f"the body took over {UPLOAD_SECONDS} seconds to arrive") from None
            size, is_whole = size + len(message.get("body", b"")), not message.get("more_body")
            if size > self._limits.body_bytes:
                raise HTTPException(413, self._too_large)
            return message

        return limited

    @property
    def _too_large(self) -> str:
        return f"the body is over {self._limits.body_bytes:,} bytes: send less at once, or raise --max-body"


def _problem(status: int, cause: str, headers: dict[str, str] | None = None) -> Response:
    return json_response({"detail": cause}, status, headers)
