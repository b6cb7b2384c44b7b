#!/usr/bin/env python3
"""Times `cohort` on 200 and 2,000 essays, of which one in ten copies a passage from another."""

import random
import tempfile
from pathlib import Path

import common

WORDS = 600
RUNS = 3
DECLARATION = (
    "I declare that this essay is my own work, that every source is acknowledged, and that it has not been "
    "handed in for any other course.\n\n"
)


def essays(data: Path, count: int) -> list[list[str]]:
    """The openings of Wikipedia articles, in a seeded order."""
    articles = sorted((data / "wikipedia").iterdir())
    random.Random(1).shuffle(articles)
    openings = (article.read_text(encoding="utf-8").split()[:WORDS] for article in articles)
    return [words for words in openings if len(words) == WORDS][:count]


def write_class(folder: Path, texts: list[list[str]], heading: str) -> set[frozenset[str]]:
    """Returns the planted pairs."""
    folder.mkdir()
    for number, words in enumerate(texts):
        copied = texts[number - 1][200:320] if number % 10 == 1 else []
        (folder / f"{number}.txt").write_text(heading + " ".join(words[:300] + copied + words[300:]), encoding="utf-8")
    return {frozenset([f"{number - 1}.txt", f"{number}.txt"]) for number in range(1, len(texts), 10)}


def rewritten_pairs_found(corpus: Path) -> str:
    """Of the pairs that `compare` finds in a corpus, how many a cohort of all its files does."""
    listed = ["--pairs", corpus / "pairs", "--suspicious-dir", corpus / "susp", "--source-dir", corpus / "src"]
    compared = pairs_of(common.cribcheck("compare", *listed, "--format", "json"))
    found = pairs_of(common.cribcheck("cohort", corpus / "susp", corpus / "src", "--format", "json"))
    return f"{corpus.name}: a cohort finds {len(compared & found)} of the {len(compared)} pairs that compare does"


def pairs_of(output: str) -> set[frozenset[str]]:
    results = (result for result in common.json_lines(output) if result["passages"])
    return {frozenset(Path(result[side]).name for side in ["document", "source"]) for result in results}


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    texts = essays(data, 2000)
    rows = []
    for name, heading in [("essays alone", ""), ("with one declaration in all", DECLARATION)]:
        first = None
        for count in [200, 2000]:
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch) / "class"
                planted = write_class(folder, texts[:count], heading)
                arguments = ["cohort", folder, "--format", "json"]
                found = pairs_of(common.cribcheck(*arguments))
                runs = [common.timed([common.binary(), *arguments]) for _ in range(RUNS)]
            wall, cpu = min(run.wall for run in runs), min(run.cpu for run in runs)
            first = first or (wall, cpu)
            recall = f"{len(planted & found)} of {len(planted)}"
            rows.append([name, count, recall, len(found), wall, cpu, f"{wall / first[0]:.1f}", f"{cpu / first[1]:.1f}"])
    header = ["Class", "Essays", "Planted pairs found", "Pairs listed", "Wall s", "CPU s", "Wall ratio", "CPU ratio"]
    print(common.table(header, rows))
    for corpus in ["rewrite", "model-rewrites"]:
        print(rewritten_pairs_found(data / corpus))


if __name__ == "__main__":
    main()
