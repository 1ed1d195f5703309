"""A bar chart of snapshot times, as SVG."""

import math

COLOURS = ("#1a7f37", "#8c959f", "#424a53")
LEFT, WIDTH, BAR, TOP = 150, 480, 13, 52
DECADES = (10, 100, 1000, 10_000)


def draw(rows, columns):
    """The scale is logarithmic, since the times span three powers of ten."""

    def x(milliseconds):
        return round(LEFT + WIDTH * math.log10(max(milliseconds, 5) / 5) / math.log10(2000))

    def text(left, top, words, anchor="start"):
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}">{words}</text>'

    group = BAR * len(columns) + 12
    bottom = TOP + group * len(rows)
    parts = [text(10, 18, "Milliseconds for a snapshot (logarithmic; shorter is better)")]
    for number, (column, colour) in enumerate(zip(columns, COLOURS, strict=True)):
        left = LEFT + 110 * number
        parts.append(f'<rect x="{left}" y="29" width="11" height="11" fill="{colour}"/>')
        parts.append(text(left + 15, 39, column.removesuffix(" ms")))
    for decade in DECADES:
        parts.append(f'<path d="M{x(decade)} {TOP - 4}V{bottom - 6}" stroke="#d0d7de"/>')
        parts.append(text(x(decade), bottom + 8, f"{decade:,}", "middle"))
    for index, row in enumerate(rows):
        parts.append(text(LEFT - 8, TOP + group * index + 2 * BAR - 3, row["app"], "end"))
        for number, (column, colour) in enumerate(zip(columns, COLOURS, strict=True)):
            top, end = TOP + group * index + BAR * number, x(row[column])
            size = f'width="{end - LEFT}" height="{BAR - 2}"'
            parts.append(f'<rect x="{LEFT}" y="{top}" {size} fill="{colour}"/>')
            parts.append(text(end + 4, top + BAR - 3, f"{row[column]:,.0f}"))
    frame = f'width="{LEFT + WIDTH + 60}" height="{bottom + 20}"'
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {frame} font-family="sans-serif" font-size="12">'
    )
    return "\n".join([opening, f'<rect {frame} fill="white"/>', *parts, "</svg>\n"])
