"""The look that the charts share."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

# A chart paints its own background, since an image cannot know the colour of the page around it.
PAPER, BORDER, INK, MUTED, FASTER, SLOWER = "#ffffff", "#d1d9e0", "#1f2328", "#59636e", "#4493f8", "#b6bfc9"
MARGIN, HEADING, CHARACTER = 24, 64, 7
BOLD = 'font-size="14" font-weight="600"'
END, MIDDLE = 'text-anchor="end"', 'text-anchor="middle"'


def text(x: float, y: float, content: str, fill: str = INK, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{fill}"{style and " "}{style}>{escape(content)}</text>'


def page(title: str, setting: str, right: int, bottom: int, body: Iterable[str]) -> str:
    """A whole chart, around a body that lies under HEADING and ends at `right` and `bottom`."""
    width = max(right, MARGIN + max(10 * len(title), CHARACTER * len(setting))) + MARGIN
    height = bottom + MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img"',
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="12">',
        f"<title>{escape(title)}</title>",
        f'<path d="M.5 .5H{width - 0.5}V{height - 0.5}H.5Z" fill="{PAPER}" stroke="{BORDER}"/>',
        text(MARGIN, 32, title, style='font-size="18" font-weight="600"'),
        text(MARGIN, 52, setting, MUTED),
    ]
    return "\n".join([*parts, *body, "</svg>\n"])
