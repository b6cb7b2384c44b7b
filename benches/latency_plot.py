#!/usr/bin/env python3
"""Draws docs/performance.svg from the table of latencies in docs/performance.md."""

import math
import re

from common import ROOT
from methods_plot import text

LEFT, TOP, WIDTH, HEIGHT = 60, 40, 480, 200
SIZES_MB = [10, 100, 1000]
MOST_MB, MOST_MS = 3000, 100


def place(megabytes: float, milliseconds: float) -> tuple[float, float]:
    across = math.log(megabytes / SIZES_MB[0], MOST_MB / SIZES_MB[0])
    return round(LEFT + WIDTH * across, 1), round(TOP + HEIGHT * (1 - milliseconds / MOST_MS), 1)


def main() -> None:
    page = ROOT / "docs/performance.md"
    rows = re.findall(r"^\| (\d+) \| \d+ \| \d+ \| ([\d.]+) \|", page.read_text("utf-8"), re.MULTILINE)
    points = [place(float(megabytes), float(milliseconds)) for megabytes, milliseconds in rows]
    title = "One cold query, in milliseconds, against the text in the index"
    size = f'width="{LEFT + WIDTH + 20}" height="{TOP + HEIGHT + 35}"'
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="#222">']
    parts += [f"<title>{title}</title>", f'<rect {size} fill="#fff"/>', text(LEFT, 20, title, "start", ' font-weight="bold"')]
    for level in range(0, MOST_MS + 1, 25):
        _, y = place(SIZES_MB[0], level)
        parts += [f'<path d="M{LEFT} {y}h{WIDTH}" stroke="#ddd"/>', text(LEFT - 8, y + 4, str(level), "end")]
    parts += [text(place(megabytes, 0)[0], TOP + HEIGHT + 20, f"{megabytes:,} MB") for megabytes in SIZES_MB]
    line = " ".join(f"{x},{y}" for x, y in points)
    parts.append(f'<polyline points="{line}" fill="none" stroke="#0072b2" stroke-width="2"/>')
    parts += [f'<circle cx="{x}" cy="{y}" r="4" fill="#0072b2"/>' for x, y in points]
    page.with_suffix(".svg").write_text("\n".join([*parts, "</svg>\n"]), "utf-8")


if __name__ == "__main__":
    main()
