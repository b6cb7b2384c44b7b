"""Makes word-processor documents for the reading measurements, through LibreOffice."""

import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

NAMESPACES = {
    "office": "office",
    "style": "style",
    "text": "text",
    "table": "table",
    "fo": "xsl-fo-compatible",
}

STYLES = """
<office:styles>
 <style:style style:name="Body" style:family="paragraph">
  <style:paragraph-properties fo:text-align="justify" fo:margin-bottom="0.25cm" fo:line-height="130%"/>
  <style:text-properties fo:font-size="12pt" fo:language="en" fo:country="US" fo:hyphenate="true"/>
 </style:style>
 <style:style style:name="Footnote" style:family="paragraph"><style:text-properties fo:font-size="10pt"/></style:style>
</office:styles>
<office:automatic-styles>
 <style:style style:name="Hidden" style:family="text"><style:text-properties text:display="none"/></style:style>
 <style:style style:name="White" style:family="text"><style:text-properties fo:color="#ffffff"/></style:style>
 <style:page-layout style:name="Page">
  <style:page-layout-properties fo:page-width="21cm" fo:page-height="29.7cm" fo:margin="2.5cm">
   <style:columns fo:column-count="{columns}" fo:column-gap="0.8cm"/>
  </style:page-layout-properties>
  <style:header-style><style:header-footer-properties fo:margin-bottom="0.5cm"/></style:header-style>
  <style:footer-style><style:header-footer-properties fo:margin-top="0.5cm"/></style:footer-style>
 </style:page-layout>
</office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Page">
 <style:header><text:p>A running header that tops every page</text:p></style:header>
 <style:footer><text:p>Page <text:page-number text:select-page="current"/></text:p></style:footer>
</style:master-page></office:master-styles>
"""


def paragraph(markup: str) -> str:
    return f'<text:p text:style-name="Body">{markup}</text:p>'


def footnote(text: str) -> str:
    body = f'<text:note-body><text:p text:style-name="Footnote">{escape(text)}</text:p></text:note-body>'
    return f'<text:note text:note-class="footnote"><text:note-citation/>{body}</text:note>'


def table(cells: Sequence[str]) -> str:
    """A table of one row."""
    row = "".join(f"<table:table-cell>{paragraph(cell)}</table:table-cell>" for cell in cells)
    columns = f'<table:table-column table:number-columns-repeated="{len(cells)}"/>'
    return f"<table:table>{columns}<table:table-row>{row}</table:table-row></table:table>"


def write(path: Path, blocks: Iterable[str], columns: int = 1) -> Path:
    """A flat ODT file with a running header and page numbers."""
    names = " ".join(f'xmlns:{p}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for p, n in NAMESPACES.items())
    path.write_text(
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {names} office:version="1.3" '
        f'office:mimetype="application/vnd.oasis.opendocument.text">{STYLES.format(columns=columns)}'
        f"<office:body><office:text>{''.join(blocks)}</office:text></office:body></office:document>",
        encoding="utf-8",
    )
    return path


def convert(paths: Sequence[Path], target: str) -> None:
    """Saves each file beside itself in the format that `target` names to `soffice --convert-to`."""
    folder = paths[0].parent
    profile = f"-env:UserInstallation={(folder / 'profile').resolve().as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", target, "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True)
