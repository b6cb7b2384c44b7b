"""What the scripts about the papers' methods share: corpus halves and scored runs."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import common

METHODS = ["overlap", "fuzzy-2010", "fuzzy-rules", "naive-bayes"]
SEGMENTS = ["w1g", "w3g", "w5g", "s2s"]


def document_number(name: str) -> int:
    return int(re.findall(r"\d+", name)[-1])


def half(corpus: Path, scratch: Path, held_out: bool, every: int = 1) -> Path:
    """A corpus folder in `scratch` that lists the pairs of every `every`th document of one half."""
    folder = scratch / f"{corpus.name}-{held_out}-{every}"
    if not folder.exists():
        folder.mkdir()
        for name in ["src", "susp", "truth.jsonl"]:
            (folder / name).symlink_to((corpus / name).resolve())
        pairs = [line.split() for line in (corpus / "pairs").read_text("utf-8").splitlines()]
        kept = [
            f"{document} {source}\n"
            for document, source in pairs
            if common.is_held_out(document) == held_out and document_number(document) // 2 % every == 0
        ]
        (folder / "pairs").write_text("".join(kept), "utf-8")
    return folder


def compare_arguments(corpus: Path, flags: Sequence[common.Argument]) -> list[common.Argument]:
    folders = ["--suspicious-dir", corpus / "susp", "--source-dir", corpus / "src"]
    return ["compare", "--pairs", corpus / "pairs", *folders, "--min-words", "30", "--format", "json", *flags]


def evaluate(truth: Path, pairs: Path, detections: str) -> dict[str, dict[str, float]]:
    return json.loads(common.cribcheck("evaluate", truth, "--pairs", pairs, "--format", "json", stdin=detections))
