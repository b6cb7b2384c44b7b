#!/usr/bin/env python3
"""Holds `serve` against the command line on pan13: same answers, throughput, memory and latency.

Needs Linux, wrk and sim_text.
"""

import http.client
import json
import os
import statistics
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from urllib.parse import quote

import common

TOKEN = "benchmark"
CLIENTS = 32


class Server:
    def __init__(self, index: Path) -> None:
        command = [common.binary(), "serve", "--index", index, "--listen", "127.0.0.1:0"]
        self.process = subprocess.Popen(command, env=os.environ | {"CRIBCHECK_TOKEN": TOKEN}, stderr=subprocess.PIPE)
        self.address = self.process.stderr.readline().decode().split("//")[1].split("/")[0]

    def post(self, connection: http.client.HTTPConnection, call: str, file: Path) -> dict:
        address = f"/v1/{call}?id={quote(str(file))}"
        connection.request("POST", address, file.read_bytes(), {"Authorization": f"Bearer {TOKEN}"})
        response = connection.getresponse()
        return json.loads(response.read()) | {"status": response.status}

    def heap_megabytes(self) -> int:
        """Resident memory without the index's mapped files."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("RssAnon:")[1].split()[0]) // 1024

    def load(self, listing: Path, seconds: int) -> tuple[float, int, list[int]]:
        """Queries a second, errors, and the heap at the end of each sixth of the run."""
        script = Path(__file__).with_name("serve_load.lua")
        options = ["-t1", f"-c{CLIENTS}", f"-d{seconds}s", "--timeout", "30s", "-H", f"Authorization: Bearer {TOKEN}"]
        command = ["wrk", *options, "-s", script, f"http://{self.address}/v1/query", "--", listing]
        wrk = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        heap = []
        for _ in range(6):
            time.sleep(seconds / 6)
            heap.append(self.heap_megabytes())
        requests, duration, errors = wrk.communicate()[0].splitlines()[-1].split()
        return int(requests) / float(duration), int(errors), heap


def measure(server: Server, data: Path, index: Path, listing: Path, seconds: int) -> list[list[object]]:
    documents = [Path(line) for line in listing.read_text().splitlines()]
    batch = ["query", "--index", index, *documents, "--format", "json"]
    expected = common.json_lines(common.cribcheck(*batch))
    batch_rate = len(documents) / min(common.timed([common.binary(), *batch]).wall for _ in range(3))

    connection, latencies, equal = http.client.HTTPConnection(server.address), [], 0
    for document, result in zip(documents, expected, strict=True):
        start = time.perf_counter()
        answer = server.post(connection, "query", document)
        latencies.append(time.perf_counter() - start)
        equal += answer == result | {"status": 200}
    sources = "\n".join(map(str, sorted((data / "pan13/src").iterdir())))
    peer = ["sim_text", "-S", "-n", "-T", "-r8", "-i"]
    peer_median = statistics.median(common.timed(peer, f"{d}\n/\n{sources}\n".encode()).wall for d in documents[::200])
    median = statistics.median(latencies)
    rate, errors, _ = server.load(listing, seconds)

    statuses, stop = [], threading.Event()

    def ingest() -> None:
        connection = http.client.HTTPConnection(server.address)
        for article in sorted((data / "wikipedia").iterdir()):
            if stop.wait(0.1):
                return
            statuses.append(server.post(connection, "documents", article)["status"])

    writer = threading.Thread(target=ingest)
    writer.start()
    busy_rate, busy_errors, heap = server.load(listing, seconds)
    stop.set()
    writer.join()
    return [
        ["Answers equal to the command line's", f"{equal} of {len(documents)}"],
        ["One client, median", f"{median * 1000:.1f} ms; sim_text takes {peer_median / median:.0f} times as long"],
        [f"{CLIENTS} clients", f"{rate:.0f} queries a second, {rate / batch_rate:.0%} of a batch's; {errors} errors"],
        [f"{CLIENTS} clients beside {len(statuses)} ingests", f"{busy_rate:.0f} queries a second; {busy_errors} errors"],
        ["Ingests that failed", sum(status != 200 for status in statuses)],
        ["Heap through that run, MB", ", ".join(map(str, heap))],
    ]


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--seconds", type=int, default=120, help="the length of each load")
    arguments = parser.parse_args()
    data = arguments.data.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        index, listing = Path(scratch) / "index", Path(scratch) / "documents"
        listing.write_text("".join(f"{path}\n" for path in sorted((data / "pan13/susp").iterdir())))
        common.cribcheck("ingest", "--index", index, data / "pan13/src")
        server = Server(index)
        try:
            print(common.table(["Measure", "Result"], measure(server, data, index, listing, arguments.seconds)))
        finally:
            server.process.terminate()
            server.process.wait()


if __name__ == "__main__":
    main()
