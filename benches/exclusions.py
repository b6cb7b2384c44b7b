#!/usr/bin/env python3
"""Shows how much real copying the default exclusions hide. Run corpora.py first.

A case is traced when passages from its source cover half of it. "Counted" scales each passage
down to the share of its words that count.
"""

import tempfile
from collections import defaultdict
from pathlib import Path

import common

# Each corpus, and the folder that is indexed for it.
CORPORA = {"one-sentence": "wikipedia", "spun": "wikipedia", "rewrite": "rewrite/src", "marathi": "marathi/src"}


def is_traced(case: dict, passages: list[dict], counted_only: bool) -> bool:
    def overlap(passage: dict) -> float:
        end = min(case["offset"] + case["length"], passage["offset"] + passage["length"])
        inside = max(0, end - max(case["offset"], passage["offset"]))
        return inside * (passage["counted_words"] / passage["words"] if counted_only else 1)

    return sum(overlap(p) for p in passages if Path(p["source"]).name == case["source"]) * 2 >= case["length"]


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for corpus, sources in CORPORA.items():
            index = Path(scratch) / sources.replace("/", "-")
            query = ["query", "--index", index, "--ingest", data / sources, data / corpus / "susp", "--format", "json"]
            passages = defaultdict(list)
            for result in common.json_lines(common.cribcheck(*query)):
                passages[Path(result["document"]).name] = result["passages"]
            truth = common.json_lines((data / corpus / "truth.jsonl").read_text(encoding="utf-8"))
            cases = [case for case in truth if common.is_held_out(case["document"])]
            traced = [sum(is_traced(c, passages[c["document"]], only) for c in cases) for only in (False, True)]
            rows.append([corpus, len(cases), *(count / len(cases) for count in traced)])
    print(common.table(["Corpus", "Cases", "Traced by all passages", "Traced by what counts"], rows))


if __name__ == "__main__":
    main()
