#!/usr/bin/env python3
"""Times cribcheck beside sim_text (Debian's similarity-tester), and prints docs/performance.md's first table.

Each figure is the median of several runs, and the two programs take turns. Use a quiet machine.
"""

import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from common import ROOT, Argument, Timing, binary, cribcheck, parser, table, timed

SIM_TEXT = ["sim_text", "-S", "-n", "-T", "-r8"]
COLD_QUERIES = 30
ROUNDS = 3

Run = Callable[[], Timing]


def medians(rounds: Iterable[Sequence[Run]]) -> list[Timing]:
    """Runs each round's contestants in turn, and gives each contestant's median."""
    timings = [[run() for run in contestants] for contestants in rounds]
    return [Timing(*map(statistics.median, zip(*of_one))) for of_one in zip(*timings)]


def ours(*arguments: Argument) -> Run:
    return lambda: timed([binary(), *arguments, "--format", "json"])


def sim_text(documents: Sequence[Path], sources: Sequence[Path]) -> Run:
    return lambda: timed([*SIM_TEXT, "-i"], "".join(f"{name}\n" for name in [*documents, "/", *sources]).encode())


def sim_text_by_pairs(corpus: Path) -> Timing:
    pairs = [line.split() for line in (corpus / "pairs").read_text().splitlines()]
    timings = [timed([*SIM_TEXT, corpus / "susp" / document, "/", corpus / "src" / source]) for document, source in pairs]
    return Timing(*map(sum, zip(*timings)))


def row(work: str, unit: str, first: float, second: float) -> list[str]:
    scale = 1000 if "ms" in unit else 1
    return [work, unit, f"{first * scale:.3g}", f"{second * scale:.3g}", f"{second / first:.2f}"]


def long_documents(data: Path, work: Path) -> list[Path]:
    """A document of 10,000 words, and one of 100,000 that goes on in the same way."""
    words = [word for path in sorted((data / "pan13/susp").iterdir())[:400] for word in path.read_text("utf-8").split(" ")]
    paths = [work / f"{count}.txt" for count in (10_000, 100_000)]
    for path in paths:
        path.write_text(" ".join(words[: int(path.stem)]), "utf-8")
    return paths


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--scale", action="store_true", help="go on to benches/scale, which takes much longer")
    args = arguments.parse_args()
    corpus = args.data / "pan13"
    documents, sources = (sorted((corpus / folder).iterdir()) for folder in ("susp", "src"))
    with tempfile.TemporaryDirectory() as name:
        small, large = Path(name) / "small", Path(name) / "large"
        cribcheck("ingest", "--index", small, corpus / "src")
        shutil.copytree(small, large)
        cribcheck("ingest", "--index", large, args.data / "wikipedia")

        folders = ["--suspicious-dir", corpus / "susp", "--source-dir", corpus / "src"]
        pairs = medians([[ours("compare", "--pairs", corpus / "pairs", *folders), lambda: sim_text_by_pairs(corpus)]] * ROUNDS)
        cold = medians(
            [ours("query", "--index", small, one), ours("query", "--index", large, one), sim_text([one], sources)]
            for one in documents[:: len(documents) // COLD_QUERIES]
        )
        batch = medians([[ours("query", "--index", small, corpus / "susp"), sim_text(documents, sources)]] * ROUNDS)
        growth = medians([[ours("query", "--index", large, path) for path in long_documents(args.data, Path(name))]] * ROUNDS)

    against_peer = [
        row("All pairs", "CPU s", pairs[0].cpu, pairs[1].cpu),
        row("One cold query", "wall ms", cold[0].wall, cold[2].wall),
        row("All queries in one call", "wall s", batch[0].wall, batch[1].wall),
    ]
    print(table(["Work on `pan13`", "Unit", "cribcheck", "sim_text", "Ratio"], against_peer), end="\n\n")
    against_itself = [
        row("One cold query, with `wikipedia` added", "wall ms", cold[0].wall, cold[1].wall),
        row("10,000 words, then 100,000", "wall ms", growth[0].wall, growth[1].wall),
        row("The same", "CPU ms", growth[0].cpu, growth[1].cpu),
    ]
    print(table(["Ten times the text", "Unit", "Before", "After", "Ratio"], against_itself), end="\n\n", flush=True)
    if args.scale:
        subprocess.run(["cargo", "bench", "--bench", "scale", "--", args.data], cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
