#!/usr/bin/env python3
"""Times `cribcheck text` against pdftotext on a 300-page PDF. Needs LibreOffice and poppler-utils."""

import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

import common
import office

WORDS = 135_000
RUNS = 7


def thesis(data: Path, folder: Path) -> Path:
    """About 300 pages of Wikipedia's prose, with a running header, page numbers and footnotes."""
    blocks: list[str] = []
    words = 0
    for article in sorted((data / "wikipedia").iterdir()):
        for line in article.read_text(encoding="utf-8").splitlines():
            if words < WORDS and len(line) > 200 and line.isprintable():
                note = office.footnote(f"See the article in {article.name}.") if len(blocks) % 7 == 0 else ""
                blocks.append(office.paragraph(escape(line) + note))
                words += len(line.split())
        if words >= WORDS:
            break
    office.convert([office.write(folder / "thesis.fodt", blocks)], "pdf")
    return folder / "thesis.pdf"


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        pdf = thesis(data, Path(folder))
        commands = {"pdftotext": ["pdftotext", pdf, "-"], "cribcheck text": [common.binary(), "text", pdf]}
        runs = {name: [common.timed(command) for _ in range(RUNS)] for name, command in commands.items()}
    rows = [(name, min(t.wall for t in times), min(t.cpu for t in times)) for name, times in runs.items()]
    print(common.table(["Reader", "Wall s", "CPU s"], rows))


if __name__ == "__main__":
    main()
