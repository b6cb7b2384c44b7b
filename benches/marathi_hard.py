"""Generates DATA/marathi-hard, a harder Marathi corpus in the layout of DATA/marathi.

It needs the sets `marathi`, `lexicons` and `sentence-pairs`, and takes their text and licences.
"""

import csv
import json
import random
import re
import shutil
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import common
from marathi_text import sentences
from marathi_words import WORD, Words

CASES_A_KIND = 80
UNRELATED_PAIRS_A_DOCUMENT = 3
CLAUSE_BREAK = re.compile(r"(?<=,) | (?=(?:आणि|पण|परंतु|तर|की|कारण|मात्र|तसेच|म्हणून) )")


class Disguise(NamedTuple):
    fewest_words: int
    most_words: int
    reinflect: float = 0.0
    reorder: bool = False
    wordnet: float = 0.0
    dictionary: float = 0.0


KINDS = {
    "short": Disguise(15, 28, reinflect=0.4, wordnet=0.25),
    "inflected": Disguise(25, 60, reinflect=1.0),
    "reordered": Disguise(25, 60, reinflect=0.5, reorder=True),
    "wordnet-swaps": Disguise(25, 60, reinflect=0.3, wordnet=1.0),
    "dictionary-swaps": Disguise(25, 60, reinflect=0.3, dictionary=1.0),
    "everything": Disguise(25, 60, reinflect=0.7, reorder=True, wordnet=1.0, dictionary=0.5),
}


class Case(NamedTuple):
    kind: str
    source: str
    start: int
    original: str
    disguised: str


def reorder(sentence: str, chance: random.Random) -> str:
    """Shuffles the clauses, and in each brings the later phrases forward, leaving the verb last."""
    clauses = [clause.strip(",").split() for clause in CLAUSE_BREAK.split(sentence.rstrip(".।?!"))]
    chance.shuffle(clauses)
    for clause in clauses:
        if len(clause) > 5:
            cut = chance.randrange(2, len(clause) - 3)
            clause[:-2] = clause[cut:-2] + clause[:cut]
    return ", ".join(" ".join(clause) for clause in clauses) + "."


def disguise(passage: str, how: Disguise, words: Words, chance: random.Random, tally: Counter[str]) -> str:
    def rewrite(match: re.Match[str]) -> str:
        word = original = words.analyse(match[0])
        tally["words"] += 1
        if word is None or original is None:
            return match[0]
        if chance.random() < how.dictionary:
            word = words.swap(word, words.dictionary_synonyms(word), chance)
        if word == original and chance.random() < how.wordnet:
            word = words.swap(word, words.wordnet_synonyms(word), chance)
        if chance.random() < how.reinflect:
            word = words.reinflect(word, chance)
        written = match[0] if word == original else words.write(word)
        tally.update(content=1, swapped=word.lemma != original.lemma, changed=written != match[0])
        return written

    parts = sentences(WORD.sub(rewrite, passage))
    if how.reorder:
        parts = [reorder(sentence, chance) for sentence in chance.sample(parts, len(parts))]
    return " ".join(parts)


def excerpt(text: str, how: Disguise, chance: random.Random) -> tuple[int, str] | None:
    """Whole sentences from a random place in `text`, if they come to a fitting length."""
    spans = [match.span() for match in re.finditer(r"\S.*?(?:(?<=\S{4})[.?!।](?=\s)|\Z)", text.rstrip(), re.S)]
    first, wanted = chance.randrange(len(spans)), chance.randint(how.fewest_words, how.most_words)
    start = spans[first][0]
    runs = [text[start:end] for _, end in spans[first : first + 12]]
    fitting = [run for run in runs if how.fewest_words <= len(WORD.findall(run)) <= wanted]
    return (start, fitting[-1]) if fitting else None


def human_cases(data: Path, sources: dict[str, str]) -> list[Case]:
    """People's paraphrases of three sentences. Their originals become new sources."""
    with open(data / "sentence-pairs/mahaparaphrase/val.csv", encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    pairs = [row for row in rows if row[2] == "P" and len(row[1].split()) >= 6]
    padding = [row[0] for row in rows if row[2] == "NP"]

    def joined(lines: list[str]) -> str:
        return " ".join(line.strip().rstrip(".") + "." for line in lines)

    cases = []
    for number in range(CASES_A_KIND):
        original, disguised = (joined([row[side] for row in pairs[3 * number : 3 * number + 3]]) for side in (0, 1))
        before, after = (joined(padding[at : at + 3]) for at in (6 * number, 6 * number + 3))
        name = f"source-document{len(sources) + 1:05}.txt"
        sources[name] = f"{before} {original} {after}\n"
        cases.append(Case("human", name, len(before) + 1, original, disguised))
    return cases


def fillers(corpus: Path, texts: dict[str, str]) -> list[list[list[str]]]:
    """For each half, the sentences of each suspicious document outside its copied passages."""
    texts = dict(texts)
    truth = common.json_lines((corpus / "truth.jsonl").read_text("utf-8"))
    for case in sorted(truth, key=lambda case: -case["offset"]):
        text = texts[case["document"]]
        texts[case["document"]] = text[: case["offset"]] + text[case["offset"] + case["length"] :]
    return [[sentences(text) for name, text in texts.items() if common.is_held_out(name) == half] for half in (0, 1)]


def generate(data: Path) -> None:
    def read(folder: str) -> dict[str, str]:
        return {path.name: path.read_bytes().decode() for path in sorted((data / "marathi" / folder).iterdir())}

    chance = random.Random(1)
    sources, suspicious = read("src"), read("susp")
    words = Words(data / "lexicons", " ".join([*sources.values(), *suspicious.values()]))

    cases: list[Case] = []
    shares = []
    for kind, how in KINDS.items():
        tally: Counter[str] = Counter()
        wanted = len(cases) + CASES_A_KIND
        while len(cases) < wanted:
            name = chance.choice(list(sources))
            if found := excerpt(sources[name], how, chance):
                cases.append(Case(kind, name, *found, disguise(found[1], how, words, chance, tally)))
        shares.append([kind, tally["changed"] / tally["words"], tally["swapped"] / tally["words"], tally["swapped"] / tally["content"]])
    cases += human_cases(data, sources)

    out = data / "marathi-hard"
    shutil.rmtree(out, ignore_errors=True)
    for folder in ("src", "susp"):
        (out / folder).mkdir(parents=True)
    for name, text in sources.items():
        (out / "src" / name).write_bytes(text.encode())

    filler = fillers(data / "marathi", suspicious)
    pairs, truth = [], []
    for number, case in enumerate(cases, 1):
        name = f"suspicious-document{number:05}.txt"
        around = chance.choice(filler[number % 2])
        cut = chance.randrange(1, len(around))
        before = " ".join(around[:cut]) + " "
        (out / "susp" / name).write_bytes(f"{before}{case.disguised} {' '.join(around[cut:])}\n".encode())
        here = {"document": name, "offset": len(before), "length": len(case.disguised)}
        there = {"source": case.source, "source_offset": case.start, "source_length": len(case.original)}
        truth.append(json.dumps({**here, **there, "kind": case.kind}))
        others = chance.sample(list(sources), UNRELATED_PAIRS_A_DOCUMENT)
        pairs += [f"{name} {source}" for source in sorted({case.source, *others})]
    (out / "pairs").write_text("\n".join(pairs) + "\n", "utf-8")
    (out / "truth.jsonl").write_text("\n".join(truth) + "\n", "utf-8")
    print(common.table(["Kind", "Words changed", "Words swapped", "Known content words swapped"], shares))


if __name__ == "__main__":
    generate(common.parser(__doc__).parse_args().data)
