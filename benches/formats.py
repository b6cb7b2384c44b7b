#!/usr/bin/env python3
"""Checks one essay, saved in every format and with each disguise, against the same sources.

Needs LibreOffice; with Debian's hyphen-en-us the PDFs are hyphenated too. Exits with 1 if any copy
gives other sources than the plain text does, a percentage over 2 points away, or the wrong flag.
"""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from xml.sax.saxutils import escape

import common
import office

OFFICE_FORMATS = ["pdf", "docx", "odt", "rtf", "epub", "html"]
CYRILLIC = str.maketrans("aceopx", "асеорх")
FILLER = "zebra quartz violin"

# How each format wraps hidden and white text. Plain text has neither.
HIDDEN = {
    "fodt": '<text:span text:style-name="Hidden">{}</text:span>',
    "md": '<span style="display:none">{}</span>',
    "tex": "\\phantom{{{}}}",
}
WHITE = {
    "fodt": '<text:span text:style-name="White">{}</text:span>',
    "md": '<span style="color:#fff">{}</span>',
    "tex": "\\textcolor{{white}}{{{}}}",
}

Disguise = Callable[[str, str], str]


def at_every(step: int, insertion: str, text: str) -> str:
    words = text.split(" ")
    return "".join(word + (insertion if at % step == step - 1 else " ") for at, word in enumerate(words))


DISGUISES: dict[str, Disguise] = {
    "none": lambda text, _: text,
    "look-alikes": lambda text, _: text.translate(CYRILLIC),
    "zero-width": lambda text, _: re.sub(r"(?<=\b[a-z]{2})(?=[a-z])", "\u200b", text),
    "hidden words": lambda text, kind: at_every(2, " " + HIDDEN[kind].format(FILLER + " "), text),
    "white words": lambda text, kind: at_every(2, " " + WHITE[kind].format(FILLER) + " ", text),
    "white letters for spaces": lambda text, kind: at_every(2, WHITE[kind].format("i"), text),
}


def prose(article: Path) -> list[str]:
    """Long paragraphs that no format needs to escape."""
    lines = article.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if len(line) > 400 and re.fullmatch(r"[A-Za-z0-9 .,;:()'-]+", line)]


def essay(data: Path, library: Path) -> list[str]:
    """Paragraphs from four articles that go into `library`, between some from four that do not."""
    articles = (path for path in sorted((data / "wikipedia").iterdir()) if len(prose(path)) >= 4)
    paragraphs = []
    library.mkdir()
    for number, article in zip(range(8), articles):
        paragraphs += prose(article)[:4]
        if number % 2 == 1:
            (library / article.name).write_bytes(article.read_bytes())
    return paragraphs


def save(paragraphs: list[str], name: str, folder: Path) -> None:
    """Writes the essay with a table, and a footnote in the middle of a sentence of each paragraph."""
    note = "A remark of the author."

    def blocks(kind: str, footnote: Callable[[int], str]) -> list[str]:
        halves = [re.split(r"(?<=[a-z]{4}) (?=the |of |and )", text + " ", maxsplit=1) + [""] for text in paragraphs]
        disguised = [[DISGUISES[name](half, kind).strip() for half in pair[:2]] for pair in halves]
        return [f"{first}{footnote(at)} {second}" for at, (first, second) in enumerate(disguised)]

    markup = blocks("fodt", lambda _: office.footnote(escape(note)))
    body = [*map(office.paragraph, markup[:5]), office.table(markup[5:7]), *map(office.paragraph, markup[7:])]
    office.write(folder / f"{name}.fodt", body)
    office.write(folder / f"{name} in columns.fodt", body, columns=2)
    notes = [f"[^{at}]: {note}" for at in range(len(paragraphs))]
    (folder / f"{name}.md").write_text("\n\n".join(blocks("md", "[^{}]".format) + notes), encoding="utf-8")
    latex = "\n\n".join(blocks("tex", lambda _: f"\\footnote{{{note}}}"))
    latex = f"\\documentclass{{article}}\n\\begin{{document}}\n{latex}\n\\end{{document}}\n"
    (folder / f"{name}.tex").write_text(latex, encoding="utf-8")
    if name in ("none", "look-alikes", "zero-width"):
        plain = blocks("txt", lambda _: "") + [note] * len(paragraphs)
        (folder / f"{name}.txt").write_text("\n\n".join(plain), encoding="utf-8")


def measure(data: Path, folder: Path) -> bool:
    paragraphs = essay(data, folder / "library")
    for name in DISGUISES:
        save(paragraphs, name, folder)
    for target in OFFICE_FORMATS:
        office.convert([folder / f"{name}.fodt" for name in DISGUISES], target)
    office.convert([folder / f"{name} in columns.fodt" for name in DISGUISES], "pdf")
    common.cribcheck("ingest", "--index", folder / "index", folder / "library")

    def check(path: Path) -> tuple[float, set[str], bool]:
        [report] = common.json_lines(common.cribcheck("query", "--index", folder / "index", path, "--format", "json"))
        is_flagged = bool(re.search("look-alike letters|zero-width characters|Hidden, white", str(report)))
        return 100 * report["similarity"], {passage["source"] for passage in report["passages"]}, is_flagged

    expected, expected_sources, _ = check(folder / "none.txt")
    endings = [".txt", ".pdf", " in columns.pdf", *(f".{kind}" for kind in OFFICE_FORMATS[1:]), ".md", ".tex"]
    rows, passed = [], True
    for name in DISGUISES:
        rows.append([name])
        for path in (folder / f"{name}{ending}" for ending in endings):
            if not path.exists():
                rows[-1].append("")
                continue
            percent, sources, is_flagged = check(path)
            # LibreOffice leaves these out when it writes the file, so there is nothing to flag.
            is_dropped = path.suffix == ".pdf" and name in ("hidden words", "zero-width")
            is_right = sources == expected_sources and abs(percent - expected) <= 2
            is_right &= is_dropped or is_flagged == (name != "none")
            passed &= is_right
            rows[-1].append(f"{percent:.1f}{'*' * is_flagged}{'' if is_right else ' WRONG'}")
    print(common.table(["Disguise (* flagged)", *(ending.strip(". ") for ending in endings)], rows))
    return passed


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--keep", type=Path, help="an empty folder to leave the files in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        raise SystemExit(not measure(arguments.data, arguments.keep or Path(folder)))


if __name__ == "__main__":
    main()
