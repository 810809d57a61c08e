"""What the figures of the bias study share: years along the bottom, a shaded window, and curves with bands."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, MultipleLocator

from genderlens.report.drawing import GREY, new_figure
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.report.terms import band_name, period_name, span_name

LINE_STYLES = ("-", "--", ":", "-.")

_BAND_ALPHA = 0.2
_WINDOW_STYLE: Json = {"color": GREY, "alpha": 0.12, "linewidth": 0}
_COLUMNS = 3


def panel_grid(title: str, names: Sequence[str]) -> tuple[Figure, list[Axes]]:
    """Return a figure with a titled panel for each name, all on one scale."""
    columns = 2 if len(names) == _COLUMNS + 1 else min(len(names), _COLUMNS)
    rows = math.ceil(len(names) / columns)
    figure, panels = new_figure(title, columns=columns, rows=rows, size=(8, max(3.5, 1 + 1.9 * rows)), share_y=True)
    for spare in panels[len(names) :]:
        spare.remove()
    for axes, name in zip(panels, names, strict=False):
        axes.set_title(name, fontsize=10)
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.tick_params(labelsize=9)
    return figure, panels[: len(names)]


def draw_curve(
    axes: Axes, years: Sequence[float], source: Mapping[Any, Any], keys: Sequence[str], **style: Any
) -> Artist:
    """Draw the curve that `keys[0]` names in `source`. The other keys name its band, which an older result lacks."""
    (line,) = axes.plot(years, source[keys[0]], **style)
    if source.get(keys[1]):
        axes.fill_between(years, source[keys[1]], source[keys[2]], color=style["color"], alpha=_BAND_ALPHA, linewidth=0)
    return line


def time_axis(axes: Axes, bias: BiasResult, years: Sequence[float] | None = None) -> None:
    """Span the x axis over the years, name its ticks as periods, and shade the window."""
    years = years or bias["years"]
    if _shows_window(bias, years):
        axes.axvspan(*bias["window"], zorder=0, **_WINDOW_STYLE)
    axes.set_xlim(years[0], years[-1])
    if (months := round(12 * (years[-1] - years[0]))) <= 24 and any(year % 1 for year in years):
        step = next(step for step in (1, 2, 3, 6) if months <= 4 * step)
        axes.xaxis.set_major_locator(MultipleLocator(step / 12))
    else:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(lambda year, _: period_name(year))


def window_key(bias: BiasResult, years: Sequence[float] | None = None) -> list[tuple[Artist, str]]:
    """Return the legend's entry for the shaded window, or none if that lies outside the years."""
    shown = _shows_window(bias, years or bias["years"])
    return [(Patch(**_WINDOW_STYLE), span_name(*bias["window"]))] if shown else []


def band_key(bias: BiasResult, colour: str, name: str | None = None) -> list[tuple[Artist, str]]:
    """Return the legend's entry for a band, or none if there is no band to name."""
    name = name or band_name(bias)
    return [(Patch(color=colour, alpha=_BAND_ALPHA, linewidth=0), name)] if name else []


def pole_arrows(bias: BiasResult) -> str:
    """Return an axis's label. Its marks keep right-to-left names from changing places."""
    return "\u200e← {}\u200e      {}\u200e →".format(*bias["poles"])


def finish(figure: Figure, legend: Sequence[tuple[Artist, str]] = (), *, columns: int = 4) -> Figure:
    """Add the legend. No text is read as a formula, since corpora, poles and tests are named by users."""
    if legend:
        figure.legend(*zip(*legend, strict=True), loc="outside lower center", ncols=columns, frameon=False, fontsize=9)
    for text in figure.findobj(Text):
        text.set_parse_math(False)
    return figure


def _shows_window(bias: BiasResult, years: Sequence[float]) -> bool:
    start, end = bias["window"]
    return years[0] < end and years[-1] > start
