#!/usr/bin/env python3
"""Fits what the papers leave open, on the tuning halves of the corpora.

models      writes the built-in Naive Bayes models to data/
parameters  prints the thresholds and gaps for src/detect/papers/defaults.rs; run it on a build
            that has the new models
"""

import functools
import json
import statistics
import tempfile
from pathlib import Path

import common
from methods_common import SEGMENTS, compare_arguments, evaluate, half

Flags = dict[str, float | str]

# A longer gap would take in whole paragraphs that match nothing.
GAPS = [5, 10, 15, 20, 30, 50, 75, 100, 150, 200, 300, 400, 600, 800]
START_GAP = {"w1g": 50, "w3g": 400, "w5g": 600, "s2s": 600}
START_PERMISSION = {"w1g": 1.0, "w3g": 0.8, "w5g": 0.7, "s2s": 0.45}

LADDERS: dict[str, list] = {
    "gap": GAPS,
    "permission": [step / 20 for step in range(5, 21)],
    "variation": [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 1.0],
    "floor": [0.7, 0.8, 0.85, 0.9, 0.95, 1.0],
    "probability": [0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.98],
}


def fit_models(data: Path, scratch: Path) -> None:
    def train(*inputs: Path) -> dict:
        common.cribcheck("train", *inputs, "--folds", "0", "--output", scratch / "model.json")
        return json.loads((scratch / "model.json").read_text("utf-8"))

    def tuning(name: str, every: int = 1) -> Path:
        return half(data / name, scratch, held_out=False, every=every)

    models = {
        "english": train(tuning("rewrite"), tuning("pan13", every=4)),
        # People's paraphrases teach the sentence classifier more than this easy corpus does.
        "marathi": train(tuning("marathi")) | train(data / "sentence-pairs/mahaparaphrase/train.csv"),
    }
    for language, model in models.items():
        lines = json.dumps(model, separators=(",", ":")).replace('{"name"', '\n{"name"')
        (common.ROOT / f"data/naive-bayes-{language}.json").write_text(lines + "\n", "utf-8")


def starts(method: str, segments: str) -> list[Flags]:
    gap: Flags = {"gap": START_GAP[segments]}
    if method == "fuzzy-rules":
        rules = {"permission": START_PERMISSION[segments], **gap, "floor": 0.95, "variation": 0.4}
        # A single word has one degree, which both similarities give.
        return [{**rules, "similarity": name} for name in (["product"] if segments == "w1g" else ["product", "idf"])]
    return [{"probability": 0.5, **gap}] if method == "naive-bayes" else [gap]


def fit_parameters(corpora: list[Path], method: str, segments: str) -> tuple[float, Flags]:
    """Climbs one parameter at a time to the best mean plagdet."""

    @functools.cache
    def plagdet(**flags: float | str) -> float:
        arguments = [f"--{name}={value}" for name, value in {"method": method, "segments": segments, **flags}.items()]
        found = {corpus: common.cribcheck(*compare_arguments(corpus, arguments)) for corpus in corpora}
        tables = (evaluate(corpus, corpus / "pairs", lines) for corpus, lines in found.items())
        return statistics.mean(table["all"]["plagdet"] for table in tables)

    def climb(best: Flags) -> Flags:
        before = None
        while best != before:
            before = best
            for name, step in [(name, step) for name in best if name in LADDERS for step in (1, -1)]:
                while 0 <= (rung := LADDERS[name].index(best[name]) + step) < len(LADDERS[name]):
                    tried = best | {name: LADDERS[name][rung]}
                    if plagdet(**tried) < plagdet(**best) + 0.001:
                        break
                    best = tried
        return best

    return max(((plagdet(**flags), flags) for flags in map(climb, starts(method, segments))), key=lambda it: it[0])


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--fit", choices=["models", "parameters"], required=True)
    parser.add_argument("--methods", nargs="+", default=["overlap", "fuzzy-rules", "naive-bayes"])
    parser.add_argument("--segments", nargs="+", default=SEGMENTS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if args.fit == "models":
            fit_models(args.data, scratch)
            return
        samples = [("rewrite", 1), ("pan13", 8), ("marathi", 2)]
        corpora = [half(args.data / name, scratch, held_out=False, every=every) for name, every in samples]
        for method in args.methods:
            for segments in args.segments:
                plagdet, flags = fit_parameters(corpora, method, segments)
                print(f"{method} {segments}: mean plagdet {plagdet:.3f} with {flags}", flush=True)


if __name__ == "__main__":
    main()
