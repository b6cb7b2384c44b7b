#!/usr/bin/env python3
"""Times the check of a 300-page PDF against `wikipedia`, beside pdftotext. Needs LibreOffice and poppler-utils."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

import common
import office

WORDS = 135_000
RUNS = 3


def paragraphs(folder: Path, separator: str) -> Iterator[str]:
    for path in sorted(folder.iterdir()):
        unwrapped = (" ".join(block.split()) for block in path.read_text(encoding="utf-8").split(separator))
        yield from (block for block in unwrapped if len(block) > 200 and block.isprintable())


def thesis(data: Path, path: Path, copied_one_in: int) -> Path:
    """About 300 pages of books and Wikipedia, with a running header, page numbers and footnotes."""
    own, copied = paragraphs(data / "books/src", "\n\n"), paragraphs(data / "wikipedia", "\n")
    blocks: list[str] = []
    words = 0
    while words < WORDS:
        text = next(own if len(blocks) % copied_one_in else copied)
        note = office.footnote(f"See note {len(blocks)}.") if len(blocks) % 7 == 0 else ""
        blocks.append(office.paragraph(escape(text) + note))
        words += len(text.split())
    office.convert([office.write(path.with_suffix(".fodt"), blocks)], "pdf")
    return path


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        common.cribcheck("ingest", "--index", folder / "index", data / "wikipedia")
        check = [common.binary(), "query", "--index", folder / "index", "--preset", "ugc", "--format", "html"]
        for copied, one_in in [("One paragraph in ten", 10), ("Everything", 1)]:
            pdf = thesis(data, folder / f"{one_in}.pdf", one_in)
            commands = [["pdftotext", pdf, "-"], [common.binary(), "text", pdf], [*check, pdf]]
            peer, reading, whole = (statistics.median(common.timed(c).wall for _ in range(RUNS)) for c in commands)
            rows.append([copied, peer, reading, whole, f"{whole / peer:.1f}"])
    print(common.table(["Copied", "pdftotext s", "Reading s", "Whole check s", "Ratio"], rows))


if __name__ == "__main__":
    main()
