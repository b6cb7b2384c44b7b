#!/usr/bin/env python3
"""Prints the tables of docs/accuracy.md, from the held-out half of each corpus.

The data folder holds the public corpora and those that benches/corpora.py generates.
"""

import json
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from common import Argument, cribcheck, is_held_out, json_lines, parser, table

MEASURES = ["plagdet", "recall", "precision", "granularity"]
LONG_PASSAGES = ["--min-words", "30"]
ACCUSING_SIMILARITY = 0.2


class Bench:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work

    def index(self, *folders: str) -> Path:
        """An index of some folders, grown from a copy of the index of all but the last."""
        path = self.work / "+".join(folders).replace("/", "-")
        if not path.exists():
            if folders[:-1]:
                shutil.copytree(self.index(*folders[:-1]), path)
            cribcheck("ingest", "--index", path, self.data / folders[-1])
        return path

    def held_out_pairs(self, corpus: str) -> Path:
        lines = (self.data / corpus / "pairs").read_text().splitlines(keepends=True)
        (path := self.work / "pairs").write_text("".join(line for line in lines if is_held_out(line.split()[0])))
        return path

    def held_out_cases(self, corpus: str) -> list[dict]:
        cases = json_lines((self.data / corpus / "truth.jsonl").read_text())
        return [case for case in cases if is_held_out(case["document"])]

    def compare(self, corpus: str, *flags: str) -> str:
        folders = ["--suspicious-dir", self.data / corpus / "susp", "--source-dir", self.data / corpus / "src"]
        return cribcheck("compare", "--pairs", self.held_out_pairs(corpus), *folders, "--format", "json", *flags)

    def query(self, corpus: str, index: Path, *flags: str) -> str:
        documents = sorted(filter(is_held_out, (self.data / corpus / "susp").iterdir()))
        return cribcheck("query", "--index", index, *documents, "--format", "json", *flags)

    def score(self, corpus: str, detections: str) -> dict[str, dict[str, float]]:
        (truth := self.work / "truth.jsonl").write_text("".join(json.dumps(c) + "\n" for c in self.held_out_cases(corpus)))
        # Only pan13 holds so much unlabelled reuse that passages outside its pairs are set aside.
        listed: Sequence[Argument] = ["--pairs", self.held_out_pairs(corpus)] if corpus == "pan13" else []
        return json.loads(cribcheck("evaluate", truth, *listed, "--format", "json", stdin=detections))

    def traced(self, corpus: str, *flags: str) -> list[float]:
        """The share of cases at least half covered from the right source: by any passage, and by words that count."""
        reports = json_lines(self.query(corpus, self.index("wikipedia"), *flags))
        passages = {Path(report["document"]).name: report["passages"] for report in reports}

        def is_traced(case: dict, counted_only: bool) -> bool:
            def overlap(passage: dict) -> float:
                end = min(case["offset"] + case["length"], passage["offset"] + passage["length"])
                inside = max(0, end - max(case["offset"], passage["offset"]))
                return inside * (passage["counted_words"] / passage["words"] if counted_only else 1)

            right = [passage for passage in passages[case["document"]] if Path(passage["source"]).name == case["source"]]
            return 2 * sum(map(overlap, right)) >= case["length"]

        cases = self.held_out_cases(corpus)
        return [sum(is_traced(case, counted_only) for case in cases) / len(cases) for counted_only in (False, True)]


def plagdet_table(bench: Bench) -> str:
    runs = [
        ("pan13", "pairs", bench.compare("pan13", *LONG_PASSAGES)),
        ("pan13", "pairs, default `--min-words`", bench.compare("pan13")),
        ("pan13", "search, with `wikipedia`", bench.query("pan13", bench.index("wikipedia", "pan13/src"), *LONG_PASSAGES)),
    ]
    for corpus in ["pan13", "books", "rewrite", "model-rewrites"]:
        if corpus != "pan13":
            runs.append((corpus, "pairs", bench.compare(corpus, *LONG_PASSAGES)))
        runs.append((corpus, "search", bench.query(corpus, bench.index(f"{corpus}/src"), *LONG_PASSAGES)))
    rows = []
    for corpus, way, detections in runs:
        scores = bench.score(corpus, detections)
        kinds = list(scores) if (corpus, way) == ("pan13", "pairs") else ["all"]
        for kind in sorted(kinds):
            name = f"`{corpus}`" if kind == "all" else f"`{corpus}`, {kind}"
            rows.append([name, way, *(f"{scores[kind][measure]:.4f}" for measure in MEASURES)])
    return table(["Corpus", "By", *map(str.capitalize, MEASURES)], rows)


def traced_table(bench: Bench) -> str:
    rows = [
        ["One sentence of 15 words", *bench.traced("one-sentence")],
        ["130 words, 80% spun", *bench.traced("spun")],
        ["The same, with `--no-synonyms`", *bench.traced("spun", "--no-synonyms")],
    ]
    return table(["Copied from `wikipedia`", "Traced", "Traced by words that count"], rows)


def honest_table(bench: Bench) -> str:
    def row(name: str, reports: list[dict]) -> list[object]:
        return [name, len(reports), sum(bool(report["passages"]) for report in reports)]

    origins = dict(line.split() for line in (bench.data / "honest/origins").read_text().splitlines())
    reports = json_lines(bench.query("honest", bench.index("wikipedia")))
    rows = [
        row(f"Two pages of `{origin}`, against `wikipedia`", [r for r in reports if origins[Path(r["document"]).name] == origin])
        for origin in sorted(set(origins.values()))
    ]
    planted = {case["document"] for case in bench.held_out_cases("model-rewrites")}
    reports = json_lines(bench.compare("model-rewrites"))
    rows.append(row("A paragraph on the source's topic", [r for r in reports if Path(r["document"]).name not in planted]))

    labels = {line.split()[0]: line.split()[2] for line in (bench.data / "answers/labels.tsv").read_text().splitlines()}
    reports = json_lines(cribcheck("query", "--index", bench.index("answers/src"), bench.data / "answers/susp", "--format", "json"))
    is_honest = [labels[Path(report["document"]).name] == "non" for report in reports]
    rows.append(row("Honest `answers`", [report for report, honest in zip(reports, is_honest) if honest]))
    right = sum((report["similarity"] < ACCUSING_SIMILARITY) == honest for report, honest in zip(reports, is_honest))
    verdict = f"A similarity of {ACCUSING_SIMILARITY} tells copied from honest for {right} of all {len(reports)} `answers`."
    return table(["Honest text", "Documents", "With any passage"], rows) + "\n\n" + verdict


def main() -> None:
    data = parser(__doc__).parse_args().data
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(data, Path(work))
        for make in (plagdet_table, traced_table, honest_table):
            print(make(bench), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
