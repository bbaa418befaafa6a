import json
import threading
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

from tests import stand_in


def stand_in_options(folder):
    """For a command in another process."""
    return ["--model", str(stand_in.write_checkpoint(folder / "model")), "--plugin", str(Path(stand_in.__file__))]


@contextmanager
def serving(app):
    """The application on a free port of the loopback address, which is yielded."""
    import uvicorn

    from corefnn.server.web import listen

    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            until(lambda: server.started)
            server.should_exit = True
            thread.join()


def until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def call(port, path, body=None, **headers):
    """The status and the JSON of the answer. A dictionary or a list is sent as JSON."""
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    data = json.dumps(body) if isinstance(body, dict | list) else body
    connection.request("GET" if body is None else "POST", path, data, headers)
    response = connection.getresponse()
    answer = response.status, json.loads(response.read())
    connection.close()
    return answer
