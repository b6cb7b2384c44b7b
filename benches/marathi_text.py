"""Writes the two folders of running Marathi text that data/rarity-marathi.txt is fitted on."""

import csv
import re
from pathlib import Path

import common

SENTENCES_A_DOCUMENT = 25


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.?!।])\s+", text.strip())


def main() -> None:
    data: Path = common.parser(__doc__).parse_args().data
    news, pairs = (data / "marathi-text" / name for name in ("news", "pairs"))
    for folder in (news, pairs):
        folder.mkdir(parents=True, exist_ok=True)

    # The corpora reuse their filler, and a repeated sentence would make its words look common.
    seen: set[str] = set()
    for corpus in ("marathi", "crosslang"):
        for path in sorted((data / corpus / "susp").iterdir()):
            if not common.is_held_out(path):
                fresh = [s for s in sentences(path.read_text("utf-8")) if s not in seen]
                seen.update(fresh)
                (news / f"{corpus}-{path.name}").write_text(" ".join(fresh), "utf-8")

    with open(data / "sentence-pairs/mahaparaphrase/train.csv", encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    lines = [row[0] for row in rows] + [row[1] for row in rows if row[2] == "NP"]
    for start in range(0, len(lines), SENTENCES_A_DOCUMENT):
        (pairs / f"{start}.txt").write_text(".\n".join(lines[start : start + SENTENCES_A_DOCUMENT]), "utf-8")


if __name__ == "__main__":
    main()
