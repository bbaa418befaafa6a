"""The server's throughput to many clients at once, as a share of the command's on the same records.

Loading and the first few records are left out of both times.
CPU time is the steadier measure on a busy machine.
"""

import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from common import options, table

from corefnn import formats

COREFNN = (sys.executable, "-m", "corefnn")
WARM_UP = 16


def clocks(process: psutil.Process) -> tuple[float, float]:
    return time.perf_counter(), sum(process.cpu_times()[:2])


def since(start: tuple[float, float], process: psutil.Process) -> list[float]:
    return [now - then for now, then in zip(clocks(process), start, strict=True)]


def by_command(lines: list[str], model: str) -> tuple[list[float], list[dict]]:
    """The wall and CPU seconds, and the answers."""

    def run(lines: list[str], folder: str) -> tuple[float, float, str]:
        (path := Path(folder, "in.jsonl")).write_text("".join(lines), encoding="utf-8")
        start, before = time.perf_counter(), sum(psutil.Process().cpu_times()[2:4])
        output = subprocess.check_output([*COREFNN, "resolve", path, "--to", "jsonl", "--model", model], text=True)
        return time.perf_counter() - start, sum(psutil.Process().cpu_times()[2:4]) - before, output

    with TemporaryDirectory() as folder:
        few, every = run(lines[:WARM_UP], folder), run(lines, folder)
    return [every[0] - few[0], every[1] - few[1]], [json.loads(line) for line in every[2].splitlines()[WARM_UP:]]


def client(port: int, lines: list[str]) -> list[dict]:
    connection, answers = HTTPConnection("127.0.0.1", port), []
    for line in lines:
        connection.request("POST", "/resolve", line.encode())
        answers.append(json.load(connection.getresponse()))
    return answers


def by_server(lines: list[str], model: str, clients: int) -> tuple[list[float], list[dict]]:
    with subprocess.Popen([*COREFNN, "serve", "--port", "0", "--model", model], stderr=subprocess.PIPE) as server:
        try:
            port, process = int(re.search(rb":(\d+)$", server.stderr.readline())[1]), psutil.Process(server.pid)
            client(port, lines[:WARM_UP])
            start = clocks(process)
            with ThreadPoolExecutor(clients) as pool:
                shares = list(pool.map(partial(client, port), (lines[WARM_UP + n :: clients] for n in range(clients))))
            return since(start, process), [answer for share in shares for answer in share]
        finally:
            server.terminate()


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--corpus", default="mudoco/dev.jsonl.gz", help="a file under the data folder")
    parser.add_argument("--records", type=int, default=600)
    parser.add_argument("--clients", type=int, default=16)
    args = parser.parse_args()

    documents = islice(formats.read(args.data / args.corpus), WARM_UP + args.records)
    lines = [json.dumps({"id": number, "text": own.text}) + "\n" for number, own in enumerate(documents)]
    command, expected = by_command(lines, args.model)
    server, answers = by_server(lines, args.model, args.clients)
    same = sum(one == other for one, other in zip(sorted(answers, key=lambda own: own["id"]), expected, strict=True))
    shares = (f"{100 * theirs / ours:.0f}%" for theirs, ours in zip(command, server, strict=True))
    header = ("Model", "clients", "same answers", "throughput by the clock", "by CPU time")
    print(table(header, [(args.model, args.clients, f"{same} of {len(expected)}", *shares)]))


if __name__ == "__main__":
    main()
