"""The bar chart in docs/methods.md."""

from methods_common import METHODS, SEGMENTS

COLOURS = ["#999999", "#56b4e9", "#0072b2", "#e69f00"]
LEFT, TOP, BAR, GROUP, HEIGHT, PANEL = 50, 70, 34, 170, 130, 195


def text(x: float, y: float, content: str, anchor: str = "middle", extra: str = "") -> str:
    return f'<text x="{x:g}" y="{y:.1f}" text-anchor="{anchor}"{extra}>{content}</text>'


def plot(plagdet: dict[str, dict[tuple[str, str], float]]) -> str:
    """A panel for each corpus, with a bar for each method and segmentation."""
    right = LEFT + GROUP * len(SEGMENTS)
    parts = []
    for place, (method, colour) in enumerate(zip(METHODS, COLOURS)):
        parts.append(f'<rect x="{LEFT + 130 * place}" y="12" width="14" height="14" fill="{colour}"/>')
        parts.append(text(LEFT + 130 * place + 20, 24, method, "start"))
    for panel, (corpus, scores) in enumerate(plagdet.items()):
        base = TOP + PANEL * panel + HEIGHT
        parts.append(text(LEFT, base - HEIGHT - 20, f"Plagdet on {corpus}", "start", ' font-weight="bold"'))
        for level in (0, 0.5, 1):
            parts.append(f'<path d="M{LEFT} {base - HEIGHT * level:g}H{right}" stroke="#ddd"/>')
            parts.append(text(LEFT - 8, base - HEIGHT * level + 4, f"{level:g}", "end"))
        for group, segments in enumerate(SEGMENTS):
            middle = LEFT + GROUP * (group + 0.5)
            parts.append(text(middle, base + 17, segments))
            for place, (method, colour) in enumerate(zip(METHODS, COLOURS)):
                x, score = middle + BAR * (place - len(METHODS) / 2), scores[method, segments]
                size = f'width="{BAR - 2}" height="{HEIGHT * score:.1f}"'
                parts.append(f'<rect x="{x + 1:g}" y="{base - HEIGHT * score:.1f}" {size} fill="{colour}"/>')
                parts.append(text(x + BAR / 2, base - HEIGHT * score - 4, f"{score:.2f}", extra=' font-size="11"'))
    size = f'width="{right + 20}" height="{TOP + PANEL * len(plagdet) - 35}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="#222">'
    title = "<title>Plagdet of each method by segmentation</title>"
    return "\n".join([head, title, f'<rect {size} fill="#fff"/>', *parts, "</svg>\n"])
