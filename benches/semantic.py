#!/usr/bin/env python3
"""Measures --semantic on the held-out halves: its accuracy, what it does to other corpora, its cost."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import common
from common import Argument, cribcheck, timed

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FLAG = ["--semantic"]

# Sentences embedded to estimate what embedding all of a query's candidates would take.
SAMPLE = 100


def example(name: str, *arguments: Argument, stdin: str = "") -> tuple[str, float]:
    """The output and CPU seconds of an example, from $EXAMPLES or else a fresh release build."""
    if "EXAMPLES" not in os.environ:
        subprocess.run(["cargo", "build", "--release", "--quiet", "--example", name], cwd=common.ROOT, check=True)
    program = Path(os.environ.get("EXAMPLES", common.ROOT / "target/release/examples")) / name
    before = os.times()
    done = subprocess.run([program, *arguments], input=stdin, capture_output=True, encoding="utf-8", check=True)
    return done.stdout, sum(os.times()[2:4]) - sum(before[2:4])


class Bench:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self.scratch = data, scratch

    def index(self, *folders: str) -> Path:
        index = self.scratch / "+".join(folders).replace("/", "-")
        if not index.exists():
            cribcheck("ingest", "--index", index, *FLAG, *(self.data / folder for folder in folders))
        return index

    def held_out(self, folder: str, every: int = 1) -> list[Path]:
        return [path for path in sorted((self.data / folder).iterdir()) if common.is_held_out(path)][::every]

    def query(self, index: Path, documents: Sequence[Path], flags: Sequence[str]) -> list[dict]:
        options = ["--index", index, "--min-words", "30", "--format", "json", *flags]
        return common.json_lines(cribcheck("query", *options, *documents))

    def truth(self, corpus: str) -> list[dict]:
        return common.json_lines((self.data / corpus / "truth.jsonl").read_text("utf-8"))

    def score(self, truth: list[dict], reports: list[dict], *flags: Argument) -> list[float]:
        names = {Path(report["document"]).name for report in reports}
        path = self.scratch / "truth.jsonl"
        path.write_text(lines(case for case in truth if case["document"] in names), "utf-8")
        figures = json.loads(cribcheck("evaluate", path, "--format", "json", *flags, stdin=lines(reports)))["all"]
        return [figures[measure] for measure in ["plagdet", "precision", "recall"]]

    def translations(self) -> None:
        truth, essays = self.truth("crosslang"), self.held_out("crosslang/susp")
        rows = [["Marathi from English", *self.score(truth, self.query(self.index("crosslang/src"), essays, FLAG))]]
        reports = self.query(self.index("crosslang/src", "wikipedia"), essays, FLAG)
        rows.append(["The same, with `wikipedia` indexed", *self.score(truth, reports)])
        # Some of the host text is itself translated from Wikipedia, which the truth does not record.
        for report in reports:
            report["passages"] = [p for p in report["passages"] if Path(p["source"]).parent.name != "wikipedia"]
        rows.append(["The same, without the passages from `wikipedia`", *self.score(truth, reports)])
        # The Marathi half is the collection, and every English file is checked against it.
        index = self.scratch / "marathi-half"
        cribcheck("ingest", "--index", index, *FLAG, *essays)
        mirrored = [mirror(case) for case in truth if common.is_held_out(case["document"])]
        reports = self.query(index, [self.data / "crosslang/src"], FLAG)
        rows.append(["English from Marathi", *self.score(mirrored, reports)])
        print(common.table(["`crosslang`", "Plagdet", "Precision", "Recall"], rows), end="\n\n")

    def same_language(self) -> None:
        rows = []
        for corpus, every in [("model-rewrites", 1), ("rewrite", 1), ("marathi", 1), ("pan13", 15)]:
            index, documents = self.index(f"{corpus}/src"), self.held_out(f"{corpus}/susp", every)
            listed = ["--pairs", self.data / corpus / "pairs"] if corpus == "pan13" else []
            plain, semantic = (
                self.score(self.truth(corpus), self.query(index, documents, flags), *listed) for flags in [[], FLAG]
            )
            rows.append([f"`{corpus}`", len(documents), plain[0], *semantic])
        header = ["Corpus", "Documents", "Plagdet without", "Plagdet with", "Precision", "Recall"]
        print(common.table(header, rows), end="\n\n")

    def honest(self) -> None:
        same_topic = [path for path in self.held_out("model-rewrites/susp") if int(path.stem[-5:]) > 1000]
        rows = []
        for name, index, documents in [
            ("Paragraphs on a source's topic", self.index("model-rewrites/src"), same_topic),
            ("`honest`, against `wikipedia`", self.index("crosslang/src", "wikipedia"), self.held_out("honest/susp", 8)),
        ]:
            accused = [sum(bool(r["passages"]) for r in self.query(index, documents, flags)) for flags in [[], FLAG]]
            rows.append([name, len(documents), *accused])
        print(common.table(["Honest text", "Documents", "Accused without", "Accused with"], rows), end="\n\n")

    def cost(self) -> None:
        program = common.binary()
        small, large = self.index("crosslang/src"), self.index("crosslang/src", "wikipedia")
        rows = []
        for flags in [[], FLAG]:
            index = self.scratch / f"timed-{time.time_ns()}"
            timing = timed([program, "ingest", "--index", index, *flags, self.data / "wikipedia"])
            rows.append([f"`{' '.join(['ingest', *flags])}` of `wikipedia`", timing.cpu, timing.wall])
        essays = self.held_out("crosslang/susp", 10)
        for name, index in [("One cold query of `crosslang`", small), ("The same, with `wikipedia` indexed", large)]:
            timings = [timed([program, "query", "--index", index, *FLAG, essay]) for essay in essays]
            rows.append([name, sum(t.cpu for t in timings) / len(essays), sum(t.wall for t in timings) / len(essays)])
            rows.append(["Embedding its sentences and its candidates' (estimate)", embedding_cost(index, essays), ""])
        print(common.table(["Work", "CPU seconds", "Wall seconds"], rows), end="\n\n")


def embedding_cost(index: Path, essays: Sequence[Path]) -> float:
    """The mean over `essays`, scaled up from an even sample of the sentences."""
    sentences = [line for essay in essays for line in example("semantic_candidates", index, essay)[0].split("\n")]
    sample = sentences[:: len(sentences) // SAMPLE + 1]
    seconds = example("embed", stdin="\n".join(sample))[1] - example("embed")[1]
    return seconds / len(sample) * len(sentences) / len(essays)


def mirror(case: dict) -> dict:
    pairs = [("document", "source"), ("offset", "source_offset"), ("length", "source_length")]
    return case | {a: case[b] for a, b in pairs} | {b: case[a] for a, b in pairs}


def lines(rows: Iterable[dict]) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)


def main() -> None:
    parts = ["translations", "same_language", "honest", "cost"]
    parser = common.parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.data, Path(scratch))
        for part in arguments.only:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
