"""Charts as an SVG picture. It needs no script, so it shows in any notebook, saved or live, and with no network."""

import math
from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from descent_explorer.engine.arrays import Array
from descent_explorer.export.chart import BAND_OPACITY, GRID, INK, MUTED, PLOT_ASPECT, Axis, Chart, ChartMark
from descent_explorer.text.messages import number, superscript

# In pixels.
_WIDTH, _HIGHEST_PLOT = 960, 280
_LEFT, _RIGHT, _ABOVE, _BELOW, _LEGEND_LINE = 68, 16, 32, 44, 20
_LETTER = 6.5
"""About the width of one."""
_MOST_DOTS = 100
"""On a longer path they would merge."""
_UNSEEN = 0.25
"""How far an outline may stray: less than its line is wide."""
_HALO = 'stroke="#fff" stroke-width="3" paint-order="stroke"'
_STAR = "m0-7l2 4.6l5 .3l-3.9 3.2l1.3 4.9l-4.4-2.7l-4.4 2.7l1.3-4.9l-3.9-3.2l5-.3z"


def svg_of(charts: Sequence[Chart], lang: str, whole_width: int = _WIDTH) -> str:
    slot = whole_width / len(charts)
    height = min((slot - _LEFT - _RIGHT) / PLOT_ASPECT, _HIGHEST_PLOT)
    parts = []
    for place, chart in enumerate(charts):
        width = height * PLOT_ASPECT if chart.has_equal_axes else slot - _LEFT - _RIGHT
        left = place * slot + _LEFT + (slot - _LEFT - _RIGHT - width) / 2
        parts += [f'<g transform="translate({left:.0f} {_ABOVE})">', *_chart(chart, width, height, lang), "</g>"]
    bottom, left = _ABOVE + height + _BELOW, math.inf
    for name, color in {mark.name: mark.color for chart in charts for mark in chart.marks if mark.name}.items():
        room = 44 + _LETTER * len(name)
        if left + room > whole_width:
            bottom, left = bottom + _LEGEND_LINE, _LEFT
        parts.append(f'<path d="M{left:.0f} {bottom - 14:.0f}h18" stroke="{color}" stroke-width="3"/>')
        parts.append(_text(name, left + 24, bottom - 10, "start", f'fill="{color}"'))
        left += room
    frame = f'viewBox="0 0 {whole_width} {bottom:.0f}" font-family="sans-serif" font-size="12" fill="{INK}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>{"".join(parts)}</svg>'


def _chart(chart: Chart, width: float, height: float, lang: str) -> Iterator[str]:
    yield _text(chart.title, 0, -12, "start", 'font-weight="bold"')
    yield _text(chart.x.label, width / 2, height + 34, "middle")
    yield _text(chart.y.label, -height / 2, 14 - _LEFT, "middle", 'transform="rotate(-90)"')
    small = f'font-size="11" fill="{MUTED}"'
    for value, label in _ticks(chart.x, width / 55, lang):
        x = width * _share(np.array(value), chart.x)
        yield f'<path d="M{x:.1f} 0v{height:.0f}" stroke="{GRID}"/>' + _text(label, x, height + 16, "middle", small)
    for value, label in _ticks(chart.y, height / 40, lang):
        y = height * (1 - _share(np.array(value), chart.y))
        yield f'<path d="M0 {y:.1f}h{width:.0f}" stroke="{GRID}"/>' + _text(label, -5, y + 4, "end", small)
    yield f'<path d="M0 0v{height:.0f}h{width:.0f}" fill="none" stroke="{MUTED}"/>'
    yield f'<svg width="{width:.0f}" height="{height:.0f}">'  # which clips
    labelled: list[Array] = []
    for mark in chart.marks:
        x, y = mark.at()
        pixels = np.column_stack([width * _share(x, chart.x), height * (1 - _share(y, chart.y))])
        yield _mark(mark, _simplified(pixels) if mark.shape == "band" else pixels)
        if mark.label and ((pixels[0] >= 0) & (pixels[0] <= [width, height])).all():
            half = _LETTER * len(mark.label) / 2
            place = np.clip(pixels[0] + [0, 21 if mark.is_label_under else -11], [half, 12], [width - half, height - 4])
            if all((np.abs(place - other) > [2 * half, 14]).any() for other in labelled):
                labelled.append(place)
                yield _text(mark.label, place[0], place[1], "middle", _HALO)
    yield "</svg>"


def _share(values: Array, axis: Axis) -> Array:
    low, high = axis.ends
    share: Array = ((np.log10(values) if axis.is_log else values) - low) / (high - low)
    return share


def _ticks(axis: Axis, most: float, lang: str) -> list[tuple[float, str]]:
    """At multiples of 1, 2 or 5 times a power of ten."""
    low, high = axis.ends.tolist()
    least = max((high - low) / most, axis.is_log or axis.is_whole)
    unit = 10 ** math.floor(math.log10(least))
    gap = next(size * unit for size in (1, 2, 5, 10) if size * unit >= least)
    places = [count * gap for count in range(math.ceil(low / gap), math.floor(high / gap) + 1)]
    if axis.is_log:
        return [(10.0**power, f"10{superscript(round(power))}") for power in places]
    digits = 2 + math.floor(math.log10(max(abs(low), abs(high), gap) / gap))
    return [(value, number(value, lang, digits)) for value in places]


def _simplified(outline: Array) -> Array:
    """Without the points that an eye would not miss. A chord strays from its arc by length times turn over eight."""
    before, after = np.diff(outline, axis=0)[:-1], np.diff(outline, axis=0)[1:]
    turn = np.arctan2(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0], (before * after).sum(axis=1))
    length = np.maximum(np.hypot(*before.T), np.hypot(*after.T))
    chords = np.nan_to_num(np.sqrt(length * np.abs(turn) / (8 * _UNSEEN)), nan=1).cumsum()
    is_kept = np.ones(len(outline), dtype=bool)
    is_kept[1:-1] = np.diff(np.floor(chords), prepend=0) > 0
    return outline[is_kept]


def _mark(mark: ChartMark, pixels: Array) -> str:
    points = [f"{x:.1f} {y:.1f}" if math.isfinite(x + y) else "" for x, y in pixels.tolist()]
    joined = zip(["", *points], points, strict=False)
    line = "".join(f"{'L' if before else 'M'}{point}" for before, point in joined if point)

    def stroked(path: str, width: float, more: str = "", color: str = mark.color) -> str:
        style = f'stroke="{color}" stroke-width="{width}" stroke-linecap="round" stroke-linejoin="round" {more}'
        return f'<path d="{path}" fill="none" {style}/>'

    dots = "".join(f"M{point}h0" for point in points if point)
    match mark.shape:
        case "band":
            fill = f'fill="{mark.color}" fill-opacity="{BAND_OPACITY}" fill-rule="evenodd"'
            return f'<path d="{line}" {fill} stroke="{mark.color}" stroke-opacity=".5" stroke-width=".7"/>'
        case "line" | "dashes":
            return stroked(line, 2, 'stroke-dasharray="5 5"' if mark.shape == "dashes" else "")
        case "path":
            return stroked(line, 1.6) + (stroked(dots, 4.5) if len(points) <= _MOST_DOTS else "")
        case "dots":
            return stroked(dots, 6, 'opacity=".75"')
        case "rings":
            return stroked(dots, 8) + stroked(dots, 5, color="#fff")
        case "star":
            return f'<path d="{"".join(f"M{point}{_STAR}" for point in points if point)}" fill="{mark.color}"/>'


def _text(text: str, x: float | Array, y: float | Array, anchor: str, more: str = "") -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)  # XML refuses control characters
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" {more}>{escape(printable)}</text>'
