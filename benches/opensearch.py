#!/usr/bin/env python3
"""Measures `pan13` in both kinds of index, and the loss of a node.

It starts and stops its own OpenSearch with .ci/opensearch, and fails if any answer differs.
"""

import json
import os
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from accuracy import LONG_PASSAGES, Bench
from common import ROOT, Argument, binary, cribcheck, is_held_out, json_lines, parser, table, timed


class Cluster:
    def __init__(self, nodes: int) -> None:
        self.nodes = nodes
        self.address = self.script("start", str(nodes))

    @staticmethod
    def script(*arguments: str) -> str:
        return subprocess.check_output([ROOT / ".ci/opensearch", *arguments], text=True).strip()

    def get(self, path: str) -> dict:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{self.address}/{path}") as reply:
            return json.load(reply)

    def cpu(self) -> float:
        return sum(n["process"]["cpu"]["total_in_millis"] for n in self.get("_nodes/stats/process")["nodes"].values()) / 1000

    def make_whole(self) -> None:
        self.script("start", str(self.nodes))
        self.get("_cluster/health?wait_for_status=green&timeout=300s")

    def run_and_kill(self, group: str, counter: str, count: int, *arguments: Argument) -> None:
        """Runs a command that must succeed, and kills node 2 once one of its statistics has risen by `count`."""

        def given() -> int:
            (node,) = self.get(f"_nodes/node-2/stats/indices/{group}")["nodes"].values()
            return node["indices"][group][counter]

        enough = given() + count
        command = subprocess.Popen([binary(), *arguments], stdout=subprocess.DEVNULL)
        while command.poll() is None and given() < enough:
            time.sleep(0.05)
        self.script("kill", "2")
        require(command.poll() is None, f"{arguments[0]} ended before the node did")
        require(command.wait() == 0, f"{arguments[0]} failed")


@contextmanager
def started(nodes: int) -> Iterator[Cluster]:
    os.environ.update(CRIBCHECK_OPENSEARCH_SHARDS="3", CRIBCHECK_OPENSEARCH_REPLICAS=str(nodes - 1))
    try:
        yield Cluster(nodes)
    finally:
        Cluster.script("stop")


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise SystemExit(complaint)


def query(index: Argument, documents: Sequence[Path], output: Path) -> list[Argument]:
    return ["query", "--index", index, *documents, *LONG_PASSAGES, "--format", "json", "--output", output]


def answers(output: Path) -> list[tuple]:
    """Each report, without the index's name and the times of ingest."""
    fields = ["source", "offset", "length", "source_offset", "source_length", "score", "kind", "excluded"]
    return [
        (report["document"], report["similarity"], report["warnings"], [[p[f] for f in fields] for p in report["passages"]])
        for report in json_lines(output.read_text())
    ]


def rates(bench: Bench, sources: Sequence[Path], documents: Sequence[Path], is_whole: bool) -> str:
    def column(index: Argument, output: Path, server_cpu: Callable[[], float]) -> list[object]:
        def rate(count: int, *arguments: Argument) -> list[object]:
            before = server_cpu()
            wall, cpu = timed([binary(), *arguments])
            return [round(count / wall), f"{1000 * cpu / count:.1f} + {1000 * (server_cpu() - before) / count:.1f}"]

        first, later = sources[: len(sources) * 3 // 4], sources[len(sources) * 3 // 4 :]
        cells = rate(len(first), "ingest", "--index", index, *first)
        cells += rate(len(later), "ingest", "--index", index, *later)
        cells += rate(len(documents), *query(index, documents, output))
        (stats,) = json_lines(cribcheck("stats", "--index", index, "--format", "json"))
        size = sum(size for _, size in stats["sizes"]) / stats["text_bytes"]
        plagdet = f"{bench.score('pan13', output.read_text())['all']['plagdet']:.4f}" if is_whole else "-"
        return [*cells, f"{size:.1f}", plagdet]

    outputs = bench.work / "embedded.jsonl", bench.work / "cluster.jsonl"
    embedded = column(bench.work / "rates", outputs[0], lambda: 0)
    with started(1) as cluster:
        clustered = column(f"{cluster.address}/rates", outputs[1], cluster.cpu)
    require(answers(outputs[0]) == answers(outputs[1]), "the two kinds of index disagree")
    jobs = ["Ingest into a new index", "Ingest into a filled index", "Query"]
    names = [name for job in jobs for name in (f"{job}, documents a second", "CPU ms a document, cribcheck + server")]
    rows = zip([*names, "Index bytes a text byte", "Plagdet"], embedded, clustered)
    return table(["", "Embedded", "OpenSearch"], rows) + f"\n\nAll {len(documents)} reports are the same."


def failover(bench: Bench, sources: Sequence[Path], documents: Sequence[Path]) -> str:
    folder, output = bench.work / "failover", bench.work / "failover.jsonl"
    cribcheck("ingest", "--index", folder, *sources)
    cribcheck(*query(folder, documents, output))
    expected = answers(output)
    with started(2) as cluster:
        index = f"{cluster.address}/failover"

        def check(moment: str) -> list[object]:
            lost = set(cribcheck("list", "--index", folder).splitlines()) - set(cribcheck("list", "--index", index).splitlines())
            wrong = sum(ours != theirs for ours, theirs in zip(answers(output), expected, strict=True))
            require(not lost and not wrong, f"{moment}: {len(lost)} documents lost, {wrong} reports wrong")
            cribcheck("verify", "--index", index)
            return [moment, len(sources), len(lost), len(documents), wrong]

        cribcheck("ingest", "--index", index, *sources[::2])
        cluster.make_whole()
        shards = cluster.get("_cat/shards/failover?format=json")
        require(any(s["node"] == "node-2" and s["prirep"] == "p" for s in shards), "node 2 has no primary shard to lose")
        cluster.run_and_kill("indexing", "index_total", 200, "ingest", "--index", index, *sources[1::2])
        cribcheck(*query(index, documents, output))
        rows = [check("During an ingest")]
        cluster.make_whole()
        output.unlink()
        cluster.run_and_kill("search", "query_total", 3 * len(documents), *query(index, documents, output))
        rows.append(check("During queries"))
    return table(["Node 2 killed", "Documents", "Lost", "Reports", "Wrong"], rows)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--only", choices=["rates", "failover"])
    options.add_argument("--queries", type=int, help="check only this many documents, and so give no plagdet")
    arguments = options.parse_args()
    sources = sorted((arguments.data / "pan13/src").iterdir())
    documents = sorted(filter(is_held_out, (arguments.data / "pan13/susp").iterdir()))[: arguments.queries]
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(arguments.data, Path(work))
        if arguments.only != "failover":
            print(rates(bench, sources, documents, arguments.queries is None), end="\n\n", flush=True)
        if arguments.only != "rates":
            print(failover(bench, sources[:1200], documents[:100]))


if __name__ == "__main__":
    main()
