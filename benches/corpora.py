#!/usr/bin/env python3
"""Generates the corpora that the public ones lack, into the data folder. The output is seeded.

model-rewrites  the paragraphs of benches/rewrites, set into Wikipedia text
spun            130-word passages of Wikipedia with 80% of their replaceable words swapped for synonyms
one-sentence    15-word sentences of Wikipedia, copied exactly
fragments       clauses and sentences of Wikipedia, exact or lightly edited, set inside other sentences
patchwork       several sentences from one place in Wikipedia, with other text between them
on-topic        reworded sentences of a Wikipedia article, set among others of the same article
honest          two-page excerpts of news, books and web pages, with nothing planted in them

A Wikipedia source keeps its file name, so the truth also holds for an index of all `wikipedia`.
`spun` needs WordNet 3.0's data.* and *.exc files in the data folder's `wordnet`.
"""

import json
import random
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import common
from spinner import FUNCTION_WORDS, Spinner

CASES = 600
HOST_WORDS = 500
SPUN_WORDS = 130
SPUN_SHARE = 0.8
SENTENCE_WORDS = 15
TWO_PAGES = 1000

SENTENCE_START = re.compile(r"(?<=[a-z]{3}[.!?]) (?=[A-Z])")


class Planted(NamedTuple):
    """A text, and the place of a passage in it."""

    text: str
    offset: int
    length: int


class Corpus:
    """A corpus being written."""

    def __init__(self, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "src").mkdir(parents=True)
        (folder / "susp").mkdir()
        (folder / "pairs").touch()
        (folder / "truth.jsonl").touch()
        self.folder = folder
        self.pairs: set[tuple[str, str]] = set()

    def write(self, name: str, text: str, mode: str = "w") -> None:
        with (self.folder / name).open(mode, encoding="utf-8", newline="") as file:
            file.write(text)

    def add_document(self, number: int, text: str, source: str | None = None) -> str:
        name = f"suspicious-document{number:05}.txt"
        self.write(f"susp/{name}", text)
        if source and (name, source) not in self.pairs:
            self.pairs.add((name, source))
            self.write("pairs", f"{name} {source}\n", "a")
        return name

    def add_case(self, number: int, here: Planted, source: str, there: Planted, kind: str) -> None:
        self.write(f"src/{source}", there.text)
        case = {"document": self.add_document(number, here.text, source), "offset": here.offset, "length": here.length}
        case |= {"source": source, "source_offset": there.offset, "source_length": there.length, "kind": kind}
        self.write("truth.jsonl", json.dumps(case) + "\n", "a")


def read(path: Path) -> str:
    return path.read_bytes().decode("utf-8-sig")


def shuffled(folder: Path, chance: random.Random) -> list[Path]:
    paths = sorted(folder.iterdir())
    chance.shuffle(paths)
    return paths


def is_english_prose(text: str) -> bool:
    words = text.lower().split()
    return sum(word in FUNCTION_WORDS for word in words) > 0.25 * len(words)


def excerpt(text: str, words: int, chance: random.Random) -> str | None:
    """Consecutive paragraphs of about `words` words, unwrapped, if `text` has that much prose."""
    breaks = r"\s*\n\s*\n\s*" if text.count("\n") > len(text) / 100 else r"\s*\n\s*"
    paragraphs = [paragraph.split() for paragraph in re.split(breaks, text)]
    remaining, starts = 0, []
    for start in reversed(range(len(paragraphs))):
        remaining += len(paragraphs[start])
        if remaining >= words:
            starts.append(start)
    if not starts:
        return None
    taken: list[list[str]] = []
    for paragraph in paragraphs[chance.choice(starts) :]:
        taken.append(paragraph)
        if sum(map(len, taken)) >= words:
            break
    result = "\n\n".join(" ".join(paragraph) for paragraph in taken if paragraph)
    return result if sum(map(len, taken)) < 1.4 * words and is_english_prose(result) else None


def excerpts(folder: Path, words: int, chance: random.Random) -> Iterator[str]:
    """An excerpt of each file in turn, going round again for as long as more are wanted."""
    seen: set[str] = set()
    while True:
        for path in shuffled(folder, chance):
            if (text := excerpt(read(path), words, chance)) and text not in seen:
                seen.add(text)
                yield text


def plant(passage: str, host: str, chance: random.Random) -> Planted:
    """Sets `passage` between two sentences of `host`, or as a paragraph of its own."""
    between_sentences = [match.end() for match in SENTENCE_START.finditer(host)]
    between_paragraphs = [match.end() for match in re.finditer("\n\n", host)] or [0]
    inline = between_sentences and chance.random() < 0.5
    at = chance.choice(between_sentences if inline else between_paragraphs)
    return Planted(host[:at] + passage + (" " if inline else "\n\n") + host[at:], at, len(passage))


def model_rewrites(data: Path, corpus: Corpus, chance: random.Random) -> None:
    hosts = excerpts(data / "wikipedia", HOST_WORDS, chance)
    files = sorted((common.ROOT / "benches/rewrites").glob("*.txt"))
    topics = [block.splitlines()[1:] for file in files for block in read(file).strip().split("\n\n")]
    for number, lines in enumerate(topics, 1):
        planted = {
            role: plant(paragraph, next(hosts), chance) for role, paragraph in (line.split(": ", 1) for line in lines)
        }
        source = f"source-document{number:05}.txt"
        corpus.add_case(number, planted["rewrite"], source, planted["original"], "rewritten")
        if "honest" in planted:
            corpus.add_document(1000 + number, planted["honest"].text, source)


def wikipedia_passages(data: Path, pattern: str, chance: random.Random) -> Iterator[tuple[str, Planted]]:
    """From each article, one stretch of prose that starts a sentence and matches `pattern`."""
    starting = re.compile(rf"(?:^|(?<=[a-z]{{3}}[.!?] ))(?=[A-Z]){pattern}", re.MULTILINE)
    for path in shuffled(data / "wikipedia", chance):
        text = read(path)
        if matches := [match for match in starting.finditer(text) if is_english_prose(match[0])]:
            match = chance.choice(matches)
            yield path.name, Planted(text, match.start(), len(match[0]))


def plant_wikipedia(
    data: Path, corpus: Corpus, chance: random.Random, pattern: str, change: Callable[[str], str], kind: str
) -> None:
    hosts = excerpts(data / "books/src", HOST_WORDS, chance)
    for number, (name, there) in zip(range(1, CASES + 1), wikipedia_passages(data, pattern, chance)):
        passage = change(there.text[there.offset : there.offset + there.length])
        corpus.add_case(number, plant(passage, next(hosts), chance), name, there, kind)


def spun(data: Path, corpus: Corpus, chance: random.Random) -> None:
    spinner = Spinner(data / "wordnet")
    pattern = rf"(?:\S+ +){{{SPUN_WORDS - 1}}}\S+"
    plant_wikipedia(data, corpus, chance, pattern, lambda text: spinner.spin(text, SPUN_SHARE, chance), "spun")


def one_sentence(data: Path, corpus: Corpus, chance: random.Random) -> None:
    # No hyphens or inner full stops, so that everyone counts the same 15 words.
    pattern = rf"(?:[\"(]?\w+(?:'s)?[\")]?[,;:]? ){{{SENTENCE_WORDS - 1}}}\w{{3,}}\.(?= [A-Z]|$)"
    plant_wikipedia(data, corpus, chance, pattern, lambda text: text, "verbatim")


def fragments(data: Path, corpus: Corpus, chance: random.Random) -> None:
    """The public corpora copy whole sentences only, so a detector fitted to them alone would pad."""
    spinner, hosts = Spinner(data / "wordnet"), excerpts(data / "books/src", HOST_WORDS, chance)
    stretches = wikipedia_passages(data, r"(?:\S+ ){89}\S+", chance)
    for number, (name, stretch) in zip(range(1, 2 * CASES + 1), stretches):
        text, host = stretch.text[stretch.offset : stretch.offset + stretch.length], next(hosts)
        words = text.split(" ")
        sentence = SENTENCE_START.split(text)[0].split(" ")
        is_sentence = chance.random() < 0.4 and 15 <= len(sentence) <= 45
        skipped = 0 if is_sentence else chance.randrange(12)
        original = sentence if is_sentence else words[skipped : skipped + chance.randint(14, chance.choice([30, 75]))]
        copy = " ".join(original)
        if is_sentence or chance.random() < 0.4:
            inner = [word for word in original[2:-2] if chance.random() > 0.08]
            copy = " ".join([*original[:2], spinner.spin(" ".join(inner), chance.uniform(0.1, 0.5), chance), *original[-2:]])
        if is_sentence:
            here = plant(copy, host, chance)
        else:
            at = chance.choice([match.end() for match in re.finditer(" ", host)])
            here = Planted(host[:at] + copy + " " + host[at:], at, len(copy))
        offset = stretch.offset + sum(len(word) + 1 for word in words[:skipped])
        there = Planted(stretch.text, offset, len(" ".join(original)))
        corpus.add_case(number, here, name, there, "sentence" if is_sentence else "clause")


def patchwork(data: Path, corpus: Corpus, chance: random.Random) -> None:
    """A detector that joins these would accuse the honest sentences between them."""
    spinner, hosts = Spinner(data / "wordnet"), excerpts(data / "books/src", HOST_WORDS, chance)
    stretches = wikipedia_passages(data, r"(?:\S+\s+){249}\S+", chance)
    for number, (name, stretch) in zip(range(1, CASES + 1), stretches):
        starts = [match.end() for match in SENTENCE_START.finditer(stretch.text, stretch.offset, stretch.offset + stretch.length)]
        pieces = [(start, end - 1) for start, end in zip(starts, starts[1:]) if 100 < end - start < 500]
        pieces = chance.sample(pieces, min(len(pieces), chance.randint(2, 3)))
        own = SENTENCE_START.split(next(hosts))
        text, spun_share = own.pop(), chance.choice([0.0, 0.0, 0.3])
        for start, end in pieces:
            between = ""
            while own and len(between) < chance.choice([100, 250]):
                between += own.pop() + " "
            copy = spinner.spin(stretch.text[start:end], spun_share, chance)
            text += " " + between + copy
            here = Planted(text + " " + " ".join(own[:8]), len(text) - len(copy), len(copy))
            corpus.add_case(number, here, name, Planted(stretch.text, start, end - start), "sentence")


def on_topic(data: Path, corpus: Corpus, chance: random.Random) -> None:
    """An essay repeats its source's key words everywhere, which must not excuse the copied part."""
    spinner = Spinner(data / "wordnet")
    stretches = wikipedia_passages(data, r"(?:\S+\s+){799}\S+", chance)
    for number, (name, stretch) in zip(range(1, CASES + 1), stretches):
        sentences = SENTENCE_START.split(stretch.text[stretch.offset : stretch.offset + stretch.length])
        source, own = sentences[: len(sentences) * 2 // 3], " ".join(sentences[len(sentences) * 2 // 3 :])
        first = chance.randrange(max(1, len(source) - 2))
        original = " ".join(source[first : first + chance.randint(2, 4)])
        if not 35 <= len(original.split()) <= 130:
            continue
        words, edited = spinner.spin(original, chance.uniform(0.1, 0.5), chance).split(), chance.uniform(0.1, 0.25)
        for at in reversed(range(1, len(words) - 2)):
            if chance.random() < edited:
                added = chance.choices(re.findall(r"[a-z]+", own), k=chance.randint(0, 2))
                words[at : at + chance.randint(0, 2)] = added
        text = " ".join(source)
        there = Planted(text, text.index(original), len(original))
        corpus.add_case(number, plant(" ".join(words), own, chance), name, there, "rewritten")


def honest(data: Path, corpus: Corpus, chance: random.Random) -> None:
    shares = [("rewrite/src", 60, 750), ("books/src", 200, TWO_PAGES), ("pan13/src", 340, TWO_PAGES)]
    number = 0
    for folder, count, words in shares:
        for _, text in zip(range(count), excerpts(data / folder, words, chance)):
            number += 1
            corpus.write("origins", f"{corpus.add_document(number, text)} {folder}\n", "a")


GENERATORS = {"model-rewrites": model_rewrites, "spun": spun, "one-sentence": one_sentence, "fragments": fragments, "patchwork": patchwork, "on-topic": on_topic, "honest": honest}


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--only", choices=GENERATORS, nargs="+", default=list(GENERATORS))
    args = parser.parse_args()
    for name in args.only:
        GENERATORS[name](args.data, Corpus(args.data / name), random.Random(name))
        print(name, len(list((args.data / name / "susp").iterdir())), "documents")


if __name__ == "__main__":
    main()
