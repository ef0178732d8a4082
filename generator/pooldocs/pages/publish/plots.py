"""Draws a step's recorded output as a plot.

The output must hold a table: a line of headings, then lines of numbers, with commas or tabs between the columns. The
first column is the horizontal axis, and each of the next four is a series. A cell that is empty or `NaN` is a gap.
Whatever stands above or below the first such table is passed over.
"""

import csv
import itertools
import math
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from pooldocs.base.regex import regex

MAX_SERIES = 4  # plot.css can tell this many apart without colour
WIDTHS = {"wide": 720, "narrow": 360}  # a page shows the one that fits, so that its text keeps its size
_HEIGHT, _LINE = 240, 22  # the heights of the plot area and of a line of text
_MAX_DOTS = 60
_NUMBER = regex(r"[-+]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})([eE][-+]?\d{1,2})?", re.ASCII)
_GAP = regex(r"|nan|[-+]?inf", re.IGNORECASE)
_NOT_XML = regex("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")

Point = tuple[float, float]
Scale = Callable[[float], float]


@dataclass(frozen=True)
class _Series:
    name: str
    runs: list[list[Point]]  # a gap lies between one and the next

    @property
    def points(self) -> list[Point]:
        return [point for run in self.runs for point in run]

    def describe(self) -> str:
        values = [y for _, y in self.points]
        first, last, lowest, highest = map(_written, (values[0], values[-1], min(values), max(values)))
        return f"{self.name} starts at {first} and ends at {last}. Its lowest is {lowest} and its highest {highest}."


def _cells(line: str) -> list[str]:
    # Cut, because the csv module refuses very long cells.
    rows = csv.reader([line[:10_000]], delimiter="\t" if "\t" in line else ",", skipinitialspace=True)
    return [cell.strip() for cell in next(rows)]


def _is_row(cells: list[str]) -> bool:
    return (
        len(cells) > 1
        and bool(_NUMBER.fullmatch(cells[0]))
        and all(_NUMBER.fullmatch(cell) or _GAP.fullmatch(cell) for cell in cells[1:])
    )


def _series(name: str, rows: list[list[str]], column: int) -> _Series:
    stretches = itertools.groupby(rows, lambda row: bool(_GAP.fullmatch(row[column])))
    return _Series(name, [[(float(row[0]), float(row[column])) for row in run] for gap, run in stretches if not gap])


def _tables(output: str) -> Iterator[tuple[str, list[_Series]]]:
    """Yield each table in the output: the name of its horizontal axis, and the series that have a value."""
    lines = [cells for cells in map(_cells, output.removeprefix("\ufeff").splitlines()) if any(cells)]
    headings: list[str] = []
    for numeric, group in itertools.groupby(lines, _is_row):
        if not numeric:
            headings = list(group)[-1]
            continue
        rows = sorted((row for row in group if len(row) == len(headings)), key=lambda row: float(row[0]))
        columns = (_series(name, rows, column) for column, name in enumerate(headings[1 : MAX_SERIES + 1], 1))
        if series := [each for each in columns if each.runs]:
            yield headings[0], series


def _written(value: float) -> str:
    return f"{value:,.12g}"


def _ticks(lowest: float, highest: float) -> list[float]:
    """Return round numbers that reach from the lowest value or below to the highest or above."""
    span = max(highest - lowest, abs(highest) * 1e-9) if highest > lowest else abs(highest) or 1
    unit = Decimal(10) ** math.floor(math.log10(span / 6))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor * 6 >= span * 0.999)
    first, last = math.floor(Decimal(str(lowest)) / step), math.ceil(Decimal(str(highest)) / step)
    return [float(count * step) for count in range(first, max(last, first + 1) + 1)]


def _scale(ticks: Sequence[float], start: float, end: float) -> Scale:
    return lambda value: round(start + (value - ticks[0]) / (ticks[-1] - ticks[0]) * (end - start), 1)


def _add(parent: Element, tag: str, text: str = "", **attributes: object) -> None:
    named = {name.rstrip("_").replace("_", "-"): str(value) for name, value in attributes.items()}
    SubElement(parent, tag, named).text = _NOT_XML.sub(" ", text)


def _short(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _draw_series(svg: Element, series: _Series, style: str, across: Scale, up: Scale) -> None:
    runs = [[f"{across(x)},{up(y)}" for x, y in run] for run in series.runs]
    _add(svg, "path", d=" ".join("M" + " L".join(run) for run in runs), class_=style)
    sparse = len(series.points) <= _MAX_DOTS
    if dots := [point for run in runs if sparse or len(run) == 1 for point in run]:
        _add(svg, "path", d=" ".join(f"M{point} h0" for point in dots), class_=f"{style} dots")


def plot_svg(output: str, title: str, width: int = WIDTHS["wide"]) -> str | None:
    """Return the plot of the first table in the output, or None if there is no table."""
    axis, all_series = next(_tables(output), ("", []))
    if not all_series:
        return None
    xs, ys = zip(*(point for series in all_series for point in series.points), strict=True)
    x_ticks, y_ticks = _ticks(min(xs), max(xs)), _ticks(min(0, *ys), max(0, *ys))  # from zero, so a drop is to scale
    x_room, y_room = (8 * max(len(_written(tick)) for tick in ticks) for ticks in (x_ticks, y_ticks))
    letters = (width - 20) // 10  # on one line
    heading = textwrap.wrap(title, letters, max_lines=210 // letters, placeholder="…")
    top = _LINE * (len(heading) + len(all_series) + 1) + 8
    left, right, bottom = max(y_room + 24, x_room // 2), width - x_room // 2 - 16, top + _HEIGHT
    across, up, height = _scale(x_ticks, left, right), _scale(y_ticks, bottom, top), bottom + 3 * _LINE

    size = {"viewBox": f"0 0 {width} {height}", "width": str(width), "height": str(height)}
    naming = {"role": "img", "aria-labelledby": "title", "aria-describedby": "description"}
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", **size, **naming})
    extent = f"A line plot over {axis}, from {_written(min(xs))} to {_written(max(xs))}."
    _add(svg, "title", title, id="title")
    _add(svg, "desc", " ".join([extent, *(series.describe() for series in all_series)]), id="description")
    _add(svg, "style", Path(__file__).with_name("plot.css").read_text())
    _add(svg, "rect", width=width, height=height, rx=4)
    for row, line in enumerate(heading, 1):
        _add(svg, "text", line, x=16, y=row * _LINE + 4, class_="title")
    for tick in y_ticks:
        _add(svg, "path", d=f"M{left},{up(tick)} H{right}", class_="grid")
        _add(svg, "text", _written(tick), x=left - 10, y=up(tick) + 5, text_anchor="end")
    for tick in x_ticks[:: math.ceil((x_room + 16) * (len(x_ticks) - 1) / (right - left))]:
        _add(svg, "path", d=f"M{across(tick)},{bottom} v6", class_="grid")
        _add(svg, "text", _written(tick), x=across(tick), y=bottom + _LINE, text_anchor="middle")
    _add(svg, "text", _short(axis, letters), x=(left + right) // 2, y=bottom + 2 * _LINE + 6, text_anchor="middle")
    for number, series in enumerate(all_series):
        style, y = f"series s{number}", (len(heading) + number + 1) * _LINE + 6
        _add(svg, "path", d=f"M18,{y - 5} h36", class_=style)
        _add(svg, "text", _short(series.name, letters), x=64, y=y)
        _draw_series(svg, series, style, across, up)
    return tostring(svg, "unicode") + "\n"
