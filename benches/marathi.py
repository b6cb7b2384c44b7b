"""Measures Marathi: accuracy on the held-out halves, the starter table, and speed beside English.

It needs the sets `marathi`, `crosslang`, `lexicons`, `sentence-pairs` and `wikipedia`, and the
corpus that marathi_hard.py generates.
"""

import csv
import itertools
import json
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import common
from marathi_text import sentences

WORDS_A_DOCUMENT = 500
RUNS = 7
WORDNET = "lexicons/marathiwn-1.3"


def accuracy(data: Path, work: Path, is_tuning: bool) -> Iterator[list[object]]:
    for name, flags in [("marathi", ["--min-words", "30"]), ("marathi-hard", [])]:
        corpus, index, pairs = data / name, work / name, work / "pairs"
        lines = (corpus / "pairs").read_text("utf-8").splitlines()
        pairs.write_text("".join(f"{line}\n" for line in lines if common.is_held_out(line.split()[0]) != is_tuning))
        documents = [path for path in sorted((corpus / "susp").iterdir()) if common.is_held_out(path) != is_tuning]
        truth = work / "truth.jsonl"
        cases = common.json_lines((corpus / "truth.jsonl").read_text("utf-8"))
        truth.write_text("".join(json.dumps(c) + "\n" for c in cases if common.is_held_out(c["document"]) != is_tuning))

        def measures(*command: common.Argument) -> list[float]:
            found = common.cribcheck(*command, "--index", index, *flags, "--format", "json")
            scores = json.loads(common.cribcheck("evaluate", truth, "--format", "json", stdin=found))["all"]
            return [scores[key] for key in ("plagdet", "recall", "precision")]

        common.cribcheck("ingest", "--index", index, corpus / "src")
        for imported in ("nothing", "WordNet"):
            if imported != "nothing":
                common.cribcheck("lexicon", "import", "--index", index, data / WORDNET)
            folders = ["--suspicious-dir", corpus / "susp", "--source-dir", corpus / "src"]
            yield [name, imported, "pairs", *measures("compare", "--pairs", pairs, *folders)]
            yield [name, imported, "search", *measures("query", *documents)]


def starter_table(data: Path) -> list[object]:
    """Counts the starter table's pairs of words, and those that share a synset in the WordNet."""
    synsets: dict[str, set[str]] = defaultdict(set)
    for line in (data / WORDNET / "index_txt").read_text("utf-8").splitlines():
        lemma, _, pointers, *rest = line.replace("र्\u200d", "ऱ्").replace("\u200d", "").replace("\u200c", "").split()
        synsets[lemma].update(rest[int(pointers) + 1 :])
    lines = (common.ROOT / "data/marathi-synonyms.txt").read_text("utf-8").splitlines()
    groups = [line.split(", ") for line in lines if ", " in line and not line.startswith("#")]
    pairs = {pair for group in groups for pair in itertools.combinations(sorted(group), 2)}
    known = [(a, b) for a, b in pairs if synsets[a] and synsets[b]]
    confirmed = sum(not synsets[a].isdisjoint(synsets[b]) for a, b in known)
    return [len(groups), len(pairs), len(known), confirmed, confirmed / len(pairs), confirmed / len(known)]


def distinct_words(texts: Iterable[str]) -> Iterator[str]:
    """The words of each sentence that has not come before, since a repeat is cheap to analyse."""
    seen: set[str] = set()
    for sentence in itertools.chain.from_iterable(map(sentences, texts)):
        if sentence not in seen:
            seen.add(sentence)
            yield from sentence.split()


def words_a_second(words: list[str], work: Path) -> list[float]:
    """For ingest and query, in CPU time, less what a run on one document takes."""
    texts = [" ".join(words[at : at + WORDS_A_DOCUMENT]) for at in range(0, len(words), WORDS_A_DOCUMENT)]
    stored, fresh = texts[::2], texts[1::2]
    # Every essay has a passage to find.
    essays = [f"{text} {' '.join(source.split()[100:160])}" for text, source in zip(fresh, stored)]
    for name, batch in [("all", texts), ("stored", stored), ("essays", essays)]:
        (work / name).mkdir(parents=True)
        for number, text in enumerate(batch):
            (work / name / f"{number}.txt").write_text(text, "utf-8")
    common.cribcheck("ingest", "--index", work / "index", work / "stored")

    def seconds(*command: common.Argument) -> float:
        shutil.rmtree(work / "new", ignore_errors=True)
        return common.timed([common.binary(), *command]).cpu

    def rate(batch: list[str], folder: Path, *command: common.Argument) -> float:
        whole, one = (min(seconds(*command, path) for _ in range(RUNS)) for path in (folder, folder / "0.txt"))
        return sum(len(text.split()) for text in batch[1:]) / (whole - one)

    return [
        rate(texts, work / "all", "ingest", "--index", work / "new"),
        rate(essays, work / "essays", "query", "--index", work / "index", "--format", "json"),
    ]


def speed(data: Path, work: Path) -> Iterator[list[object]]:
    def read(*folders: str) -> Iterator[str]:
        return (path.read_text("utf-8") for folder in folders for path in sorted((data / folder).iterdir()))

    with open(data / "sentence-pairs/mahaparaphrase/train.csv", encoding="utf-8") as file:
        pairs = [row[0] + "." for row in list(csv.reader(file))[1:]]
    marathi = list(distinct_words(itertools.chain(read("marathi/susp", "crosslang/susp"), pairs)))
    english = list(itertools.islice(distinct_words(read("wikipedia")), len(marathi)))
    rates = zip(words_a_second(english, work / "english"), words_a_second(marathi, work / "marathi-speed"))
    for job, (in_english, in_marathi) in zip(("ingest", "query"), rates):
        yield [job, len(marathi), round(in_english), round(in_marathi), in_marathi / in_english]


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--tuning", action="store_true", help="score the tuning halves instead")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        header = ["Corpus", "Imported", "By", "Plagdet", "Recall", "Precision"]
        print(common.table(header, accuracy(options.data, work, options.tuning)), end="\n\n")
        header = ["Groups", "Pairs", "Both words in the WordNet", "Confirmed", "Share of all", "Share of those"]
        print(common.table(header, [starter_table(options.data)]), end="\n\n")
        header = ["Job", "Words", "English a CPU second", "Marathi a CPU second", "Ratio"]
        print(common.table(header, speed(options.data, work)))


if __name__ == "__main__":
    main()
