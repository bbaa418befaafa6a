import json
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from corefnn import CorefnnError, Resolver
from tests.live.running import call, serving, stand_in_options, until
from tests.stand_in import StandIn

pytest.importorskip("fastapi")

from corefnn.server import schemas, web
from corefnn.server.api import create_app
from corefnn.server.guard import Limits

NOTE = {"id": 7, "text": "🙂 Ingrid left 🙂. then she waved.", "tag": {"start": 9}}


class Held(StandIn):
    """It waits to be let go, and fails on two words."""

    def __init__(self):
        self.go, self.batches = threading.Event(), []

    def resolve(self, requests):
        self.batches.append(len(requests))
        assert self.go.wait(60)
        for request in requests:
            if "refuse" in request.document.text:
                raise CorefnnError("refused")
            if "crash" in request.document.text:
                raise ValueError(request.document.text)
        return super().resolve(requests)


@pytest.fixture(scope="module")
def port():
    with serving(create_app(Resolver(StandIn(), check_language=False), Limits(body_bytes=50_000))) as port:
        yield port


def test_it_answers_as_the_command_does(port, run, tmp_path):
    records = [
        NOTE,
        {"id": "b", "turns": [{"speaker": "A", "text": "Omar came."}, {"speaker": "B", "text": "did he?"}]},
    ]
    records += [{"id": "c", "text": "Omar came. " * 2000, "entities": "mine"}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    options = ["--to", "jsonl", "--rewrite", "careful", "--no-language-check", *stand_in_options(tmp_path)]
    expected = list(map(json.loads, run("resolve", tmp_path / "in.jsonl", *options)[1].splitlines()))
    assert call(port, "/resolve?rewrite=Careful", records) == (200, expected)
    assert call(port, "/resolve?rewrite=careful", NOTE) == (200, expected[0])
    assert call(port, "/resolve", []) == (200, [])
    resolved = schemas.Resolved.model_validate(expected[0])
    assert (resolved.rewritten, resolved.model_extra.keys()) == ("🙂 Ingrid left 🙂. then Ingrid waved.", {"tag"})


@pytest.mark.parametrize("own", [{}, {"entities": [{"start": 30}]}])
def test_utf16_offsets_go_both_ways(port, own):
    record = NOTE | own | {"mentions": [[3, 9], [24, 27]]}
    status, answer = call(port, "/resolve?offsets=utf-16&rewrite=careful&mentions=given", record)
    assert status == 200 and answer.items() >= record.items()
    ours, units = answer.get("coref", answer), NOTE["text"].encode("utf-16-le")
    spans = [(item["start"], item["end"]) for item in (*ours["entities"][0]["mentions"], *ours["edits"])]
    assert [units[2 * start : 2 * end].decode("utf-16-le") for start, end in spans] == ["Ingrid", "she", "she"]
    assert call(port, "/resolve?offsets=utf-16&rewrite=careful&mentions=given", answer) == (200, answer)


@pytest.mark.parametrize(
    ("query", "body", "status", "cause"),
    [
        ("", "Ingrid left.", 400, "isn't one JSON record"),
        ("", b"\xff{}", 400, "isn't one JSON record"),
        ("", "[" * 40_000, 400, "isn't one JSON record"),
        ("", [NOTE, {"body": "x"}], 422, "record '2': expected 'text'"),
        ("", {"text": 3}, 422, "must be a string"),
        ("", {"text": "\ud800"}, 422, "surrogate"),
        ("?rewrite=yes", NOTE, 422, "query.rewrite"),
        ("?rewite=all", NOTE, 422, "query.rewite"),
        ("?text_format=tex", NOTE, 422, "choose from"),
        ("?mentions=given", NOTE, 422, "no mentions of its own"),
        ("", " " * 50_001, 413, "over 50,000 bytes"),
        ("", (b" " * 25_001,) * 2, 413, "over 50,000 bytes"),  # sent in chunks
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_input_gets_its_cause(port, query, body, status, cause):
    found, answer = call(port, f"/resolve{query}", body)
    assert found == status and cause in answer["detail"]


def test_a_client_that_is_still_sending_gets_its_refusal(port, monkeypatch):
    assert call(port, "/resolve", b" " * 20_000_000)[0] == 413
    monkeypatch.setattr("corefnn.server.guard.UPLOAD_SECONDS", 0.05)
    assert call(port, "/resolve", b"{", **{"Content-Length": "9"})[0] == 408


def test_other_sites_are_refused(port):
    for host in (f"localhost:{port}", f"[::1]:{port}", "127.0.0.1"):
        assert call(port, "/resolve", NOTE, Host=host, Origin=f"http://{host}")[0] == 200
    for host in ("site.example", f"localhost.site.example:{port}", "127.0.0.1.example"):
        assert call(port, "/health", Host=host)[0] == 403
    for origin in ("http://site.example", "null", "http://127.0.0.1:1"):
        assert call(port, "/resolve", NOTE, Origin=origin)[0] == 403


def test_a_token_is_needed_once_it_is_set(resolver):
    with serving(create_app(resolver, Limits("secret"))) as port:
        for wrong in ({}, {"Authorization": "Bearer secre"}, {"Authorization": "Bearer é"}):
            assert call(port, "/resolve", NOTE, **wrong)[0] == call(port, "/view", NOTE, **wrong)[0] == 401
        assert call(port, "/resolve", NOTE, Authorization="Bearer secret", Host="corefnn.example")[0] == 200
        assert call(port, "/health")[0] == 200


def test_only_loopback_goes_without_a_token():
    for host in ("0.0.0.0", "::", "", "192.0.2.1", "corefnn.example"):
        with pytest.raises(CorefnnError, match="needs a token"):
            web.check_address(host, None)
        web.check_address(host, "secret")
    with pytest.raises(CorefnnError, match="the token must be"):
        web.check_address("0.0.0.0", "")
    web.check_address("::1", None)


def test_waiting_requests_share_a_batch_and_fail_alone_and_a_full_queue_refuses(caplog):
    engine = Held()
    app = create_app(Resolver(engine, check_language=False), Limits(requests=4))
    with serving(app) as port, ThreadPoolExecutor(5) as pool:
        first = pool.submit(call, port, "/resolve", NOTE)
        until(lambda: engine.batches)
        texts = ("Omar left.", "refuse", "crash privately")
        others = [pool.submit(call, port, "/resolve", {"text": text}) for text in texts]
        until(lambda: len(app.state.worker._waiting) == 3)
        assert (call(port, "/resolve", NOTE)[0], call(port, "/health")[0]) == (503, 200)
        engine.go.set()
        assert [future.result()[0] for future in (first, *others)] == [200, 200, 422, 500]
        assert engine.batches[:2] == [1, 3] and others[0].result()[1]["text"] == "Omar left."
        assert call(port, "/resolve", NOTE)[0] == 200
    assert "ValueError" in caplog.text and "privately" not in caplog.text


def test_the_schema_is_whole(port):
    openapi = call(port, "/openapi.json")[1]
    assert openapi["paths"].keys() == {"/resolve", "/health"}
    used = set(re.findall(r'"#/components/schemas/(\w+)"', json.dumps(openapi)))
    assert {"Record", "Resolved", "Mention"} <= used <= openapi["components"]["schemas"].keys()


def test_the_command_logs_no_text_and_ends_on_sigterm(tmp_path):
    command = [sys.executable, "-m", "corefnn", "serve", "--port", "0", *stand_in_options(tmp_path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            port = int(re.fullmatch(r"corefnn: listening on http://127.0.0.1:(\d+)\n", process.stdout.readline())[1])
            assert call(port, "/resolve?text_format=html", {"id": "Ingrid", "text": "Ingrid <!-- left"})[0] == 200
            assert call(port, "/resolve?Ingrid=1", {"text": "x"})[0] == 422
        finally:
            process.send_signal(signal.SIGTERM)
        assert (process.stdout.read(), process.wait()) == ("", 0)


def test_the_page(tab, port):
    tab.goto(f"http://127.0.0.1:{port}/")
    tab.get_by_label("Text", exact=True).fill("<img src=x> Ingrid left. then she waved.")
    tab.keyboard.press("Control+Enter")
    tab.locator(".cn-m", has_text="she").click()
    assert tab.locator("#rewritten").inner_text() == "<img src=x> Ingrid left. then Ingrid waved."
    assert tab.locator(".cn-m.cn-lit").all_inner_texts() == ["Ingrid", "she"]
    assert not tab.locator("img").count()
