"""The routes of ``corefnn serve``."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from corefnn.document import Document
from corefnn.resolver import Resolver
from corefnn.result import Result
from corefnn.server.answers import document_in, record_of, rewrite_options
from corefnn.server.guard import Limits, json_response
from corefnn.server.schemas import Health, Options, Problem, Record, Resolved
from corefnn.server.web import application
from corefnn.server.worker import Job, Worker
from corefnn.views import html_fragment

_QUICK_BYTES = 20_000
"""A longer body is read in another thread, so that other requests aren't kept waiting."""
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": cause}
    for status, cause in {
        400: "The body isn't JSON.",
        401: "The token is missing or wrong.",
        403: "The request is another site's.",
        413: "The body is too large.",
        422: "A record or an option is wrong.",
        503: "Too many requests are waiting.",
    }.items()
}


def create_app(resolver: Resolver, limits: Limits) -> FastAPI:
    app = application("serve", limits)
    worker = app.state.worker = Worker(resolver)

    async def respond(request: Request, options: Options, answer: Callable[[Result], Any]) -> Response:
        body = await request.body()
        documents, is_list = (
            _read(body, options) if len(body) < _QUICK_BYTES else await run_in_threadpool(_read, body, options)
        )

        def response(results: list[Result]) -> Response:
            answers = list(map(answer, results))
            foreign = sum(not result.is_english for result in results)
            headers = {"Corefnn-Warning": f"{foreign} of {len(results)} texts don't look like English"}
            return json_response(answers if is_list else answers[0], headers=headers if foreign else None)

        settings = {"mentions": options.mentions, "singletons": options.singletons and options.singletons == "keep"}
        return await worker.do(Job(documents, settings, response, request.is_disconnected)) or Response(status_code=400)

    @app.post("/resolve", response_model=Resolved | list[Resolved], responses=_PROBLEMS, operation_id="resolve")
    async def resolve(request: Request, options: Annotated[Options, Query()]) -> Response:
        """Find the entities in a record, or in each of a list of records."""
        return await respond(request, options, lambda result: record_of(result, options))

    @app.post("/view", include_in_schema=False)
    async def view(request: Request, options: Annotated[Options, Query()]) -> Response:
        return await respond(request, options, lambda result: _view(result, options))

    @app.get("/health", operation_id="health")
    async def health() -> Health:
        """Answers at once, even while the model is busy."""
        return Health(status="ok", version=app.version)

    _describe_body(app.openapi())
    return app


def _read(body: bytes, options: Options) -> tuple[list[Document], bool]:
    """The documents, and whether they came as a list."""
    try:
        value = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"the body isn't one JSON record or a list of them: {error}") from None
    records = value if isinstance(value, list) else [value]
    return [document_in(record, number, options) for number, record in enumerate(records, 1)], records is value


def _view(result: Result, options: Options) -> dict[str, Any]:
    rewritten = result.rewrite(**rewrite_options(options.rewrite)) if result.is_english else None
    return {"html": html_fragment(replace(result.document, id="Entities")), "rewritten": rewritten}


def _describe_body(openapi: dict[str, Any]) -> None:
    """FastAPI describes only the bodies that it checks itself."""
    record = Record.model_json_schema(ref_template="#/components/schemas/{model}")
    openapi["components"]["schemas"] |= record.pop("$defs") | {"Record": record}
    one = {"$ref": "#/components/schemas/Record"}
    content = {"application/json": {"schema": {"anyOf": [one, {"type": "array", "items": one}]}}}
    openapi["paths"]["/resolve"]["post"]["requestBody"] = {"required": True, "content": content}
