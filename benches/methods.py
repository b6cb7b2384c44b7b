#!/usr/bin/env python3
"""Runs every published method with every segmentation, and rewrites the tables and the plot of
docs/methods.md. The table of times needs sim_text.
"""

import json
import re
import statistics
import tempfile
from pathlib import Path
from typing import NamedTuple

import common
from methods_common import METHODS, SEGMENTS, compare_arguments, document_number, evaluate, half
from methods_plot import plot

CORPORA = ["pan13", "rewrite", "marathi"]
FOLDS = 5

# Who made each kind of case. Verbatim cases are in neither group.
MAKERS = {
    "summary": "human",
    "rewritten": "human",
    "paraphrase": "human",
    "random": "artificial",
    "translation": "artificial",
    "synonym": "artificial",
}

Table = dict[str, dict[str, float]]


class Run(NamedTuple):
    held_out: Table
    folds: list[Table]
    cpu: float

    def by_fold(self, group: str) -> list[float]:
        return [fold[group]["plagdet"] for fold in self.folds if group in fold]


Runs = dict[tuple[str, str], Run]


def run_corpus(corpus: Path, scratch: Path) -> Runs:
    """Times all the pairs, and scores the held-out half, whole and in folds."""
    truth, output = scratch / "makers.jsonl", scratch / "found.jsonl"
    cases = common.json_lines((corpus / "truth.jsonl").read_text("utf-8"))
    truth.write_text("".join(json.dumps(case | {"kind": MAKERS.get(case["kind"], "")}) + "\n" for case in cases))
    held_out = half(corpus, scratch, held_out=True) / "pairs"
    folds = [scratch / f"fold{fold}" for fold in range(FOLDS)]
    for fold, path in enumerate(folds):
        lines = held_out.read_text("utf-8").splitlines(keepends=True)
        path.write_text("".join(line for line in lines if document_number(line.split()[0]) // 2 % FOLDS == fold))

    def run(method: str, segments: str) -> Run:
        flags = ["--method", method, *(["--segments", segments] if segments else []), "--output", output]
        cpu = common.timed([common.binary(), *compare_arguments(corpus, flags)]).cpu
        found = output.read_text("utf-8")
        return Run(evaluate(truth, held_out, found), [evaluate(truth, fold, found) for fold in folds], cpu)

    settings = [(method, segments) for method in METHODS for segments in SEGMENTS]
    return {setting: run(*setting) for setting in [*settings, ("align", "")]}


def spread(value: float, folds: list[float], sign: str = "") -> str:
    return f"{value:{sign}.3f} ± {statistics.stdev(folds):.3f}"


def accuracy_table(runs: Runs) -> str:
    groups = [group for group in ["all", "human", "artificial"] if group in runs["align", ""].held_out]
    rows = [
        [f"`{method}`", segments]
        + [run.held_out["all"][measure] for measure in ["precision", "recall", "f1", "granularity"]]
        + [spread(run.held_out[group]["plagdet"], run.by_fold(group)) for group in groups]
        for (method, segments), run in runs.items()
    ]
    return common.table(["Method", "Segments", "P", "R", "F", "G", "Plagdet", *map(str.title, groups[1:])], rows)


def duel_table(results: dict[str, Runs]) -> str:
    def lead(runs: Runs, segments: str) -> str:
        bayes, rules = runs["naive-bayes", segments], runs["fuzzy-rules", segments]
        folds = [a - b for a, b in zip(bayes.by_fold("all"), rules.by_fold("all"))]
        whole = bayes.held_out["all"]["plagdet"] - rules.held_out["all"]["plagdet"]
        return f"{spread(whole, folds, '+')} ({sum(fold > 0 for fold in folds)} of {len(folds)})"

    rows = [[f"`{name}`", *(lead(runs, segments) for segments in SEGMENTS)] for name, runs in results.items()]
    return common.table(["Corpus", *SEGMENTS], rows)


def speed_table(pan13: Path, runs: Runs) -> str:
    pairs = map(str.split, (pan13 / "pairs").read_text("utf-8").splitlines())
    arguments = "".join(f"{pan13}/susp/{document}\0/\0{pan13}/src/{source}\0" for document, source in pairs)
    peer = common.timed(["xargs", "-0", "-n3", "sim_text", "-S", "-n", "-T", "-r8"], arguments.encode()).cpu
    times = {method: [runs[method, segments].cpu for segments in SEGMENTS] for method in METHODS}
    rows = [[f"`{method}`", *(f"{cpu:.1f} s ({cpu / peer:.1f}×)" for cpu in row)] for method, row in times.items()]
    return common.table(["Method", *SEGMENTS], rows) + f"\n\n`sim_text -S -n -T -r8`, once a pair, takes {peer:.1f} s."


def classifier_table(data: Path) -> str:
    pairs = data / "sentence-pairs"
    test = ["--test", pairs / "mahaparaphrase/val.csv", "--folds", "0"]
    trials: list[tuple[str, str, list[common.Argument]]] = [
        ("`msrp`", "10 folds", [pairs / "msrp/msr_paraphrase_train.txt"]),
        ("`pan10`", "10 folds", [pairs / "pan10"]),
        ("`mahaparaphrase/train.csv`", "`val.csv`", [pairs / "mahaparaphrase/train.csv", *test]),
    ]

    def accuracy(*arguments: common.Argument) -> str:
        summary = json.loads(common.cribcheck("train", *arguments, "--format", "json"))
        if folds := summary["cross_validated"]:
            return f"{folds['accuracy']:.3f} ± {folds['standard_deviation']:.3f}"
        return f"{summary['test_accuracy']:.3f}"

    rows = [[name, on, accuracy(*inputs), accuracy(*inputs, "--unweighted")] for name, on, inputs in trials]
    return common.table(["Fitted on", "Tested on", "Weighted", "`--unweighted`"], rows)


def retrieval_table(data: Path, scratch: Path) -> str:
    def row(name: str) -> list[object]:
        corpus, index = half(data / name, scratch, held_out=True), scratch / f"{name}-index"
        common.cribcheck("ingest", "--index", index, data / name / "src")
        documents = sorted(filter(common.is_held_out, (data / name / "susp").iterdir()))
        query = ["query", "--index", index, *documents, "--method", "fuzzy-2010", "--min-words", "30", "--format", "json"]
        found = (common.cribcheck(*query, "--retrieval", rule) for rule in ["jaccard", "local"])
        return [f"`{name}`", *(evaluate(corpus, corpus / "pairs", lines)["all"]["plagdet"] for lines in found)]

    return common.table(["Corpus", "`--retrieval jaccard`", "`--retrieval local`"], map(row, CORPORA))


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        tables = {"retrieval": retrieval_table(data, scratch), "classifier": classifier_table(data)}
        results = {name: run_corpus(data / name, scratch) for name in CORPORA}
    tables |= {name: accuracy_table(runs) for name, runs in results.items()}
    tables |= {"duel": duel_table(results), "speed": speed_table(data / "pan13", results["pan13"])}

    page = common.ROOT / "docs/methods.md"
    marked = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    page.write_text(marked.sub(lambda it: f"{it[1]}\n{tables[it[2]]}\n\n{it[3]}", page.read_text("utf-8")), "utf-8")
    plagdet = {
        name: {setting: run.held_out["all"]["plagdet"] for setting, run in runs.items()} for name, runs in results.items()
    }
    page.with_suffix(".svg").write_text(plot(plagdet), "utf-8")


if __name__ == "__main__":
    main()
