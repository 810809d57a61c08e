"""What the figures of the bias study share: years along the bottom, a shaded window, and curves with bands."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, MultipleLocator
from numpy.typing import ArrayLike

from genderlens.diachronic.results import Corrected
from genderlens.report.drawing import BLUE, GREY, new_figure
from genderlens.storage import Array, Json
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.robustness import sign_of
from genderlens.studies.bias.report.terms import band_name, covers_window, first_use, period_name, span_name

LINE_STYLES = ("-", "--", ":", "-.")
MOST_PANELS = 24
TICK_STEPS = (1, 2, 5, 10)

_BAND_ALPHA = 0.2
_WINDOW_STYLE: Json = {"color": GREY, "alpha": 0.12, "linewidth": 0}
_COLUMNS = 3


def panel_grid(title: str, names: Sequence[str], *, extra_height: float = 0) -> tuple[Figure, list[Axes]]:
    """Return a figure with a titled panel for each name, all on one scale."""
    columns = 2 if len(names) == _COLUMNS + 1 else min(len(names), _COLUMNS)
    rows = math.ceil(len(names) / columns)
    height = max(3.5, 1 + (1.9 + extra_height) * rows)
    figure, panels = new_figure(title, columns=columns, rows=rows, size=(8, height), share_y=True)
    for spare in panels[len(names) :]:
        spare.remove()
    for axes, name in zip(panels, names, strict=False):
        axes.set_title(name, fontsize=10)
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.tick_params(labelsize=9)
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=TICK_STEPS))
    return figure, panels[: len(names)]


def draw_curve(
    axes: Axes, years: Sequence[float], source: Mapping[Any, Any], keys: Sequence[str], **style: Any
) -> Artist:
    """Draw the curve that `keys[0]` names in `source`. Any other keys name its band, which an older result lacks.

    Nothing is drawn before a word's first occurrence.
    """
    first = first_use(source)
    years, (curve, *band) = years[first:], (source.get(key, [])[first:] for key in keys)
    (line,) = axes.plot(years, curve, marker="o" if len(years) == 1 else "", **style)
    if band and band[0]:
        draw_band(axes, years, band[0], band[1], style["color"])
    return line


def draw_band(axes: Axes, years: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str) -> Artist:
    """Shade what lies between two curves."""
    return axes.fill_between(years, low, high, color=colour, alpha=_BAND_ALPHA, linewidth=0)


def with_gaps(curve: Any) -> Array:
    """Return a curve whose missing values are not drawn."""
    return np.array(curve, float)


def time_axis(axes: Axes, bias: BiasResult, years: Sequence[float] | None = None, *, shaded: bool = True) -> None:
    """Span the x axis over the years, name its ticks as periods, and shade the window."""
    years = years or bias["years"]
    if shaded and covers_window(bias, years):
        axes.axvspan(*bias["window"], zorder=0, **_WINDOW_STYLE)
    axes.set_xlim(years[0], years[-1])
    if (months := round(12 * (years[-1] - years[0]))) <= 24 and any(year % 1 for year in years):
        step = next(step for step in (1, 2, 3, 6) if months <= 4 * step)
        axes.xaxis.set_major_locator(MultipleLocator(step / 12))
    else:
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=TICK_STEPS))
    axes.xaxis.set_major_formatter(lambda year, _: period_name(year))


def window_key(bias: BiasResult, years: Sequence[float] | None = None) -> list[tuple[Artist, str]]:
    """Return the legend's entry for the shaded window, or none if that lies outside the years."""
    return [(Patch(**_WINDOW_STYLE), span_name(*bias["window"]))] if covers_window(bias, years) else []


def band_key(bias: BiasResult, colour: str, name: str | None = None) -> list[tuple[Artist, str]]:
    """Return the legend's entry for a band, or none if there is no band to name."""
    name = name or band_name(bias)
    return [(Patch(color=colour, alpha=_BAND_ALPHA, linewidth=0), name)] if name else []


def pole_arrows(bias: BiasResult, what: str = "") -> str:
    """Return an axis's label, with `what` it shows between the poles.

    Its marks keep right-to-left names from changing places.
    """
    return "\u200e← {0}\u200e    {what}\u200e    {1}\u200e →".format(*bias["poles"], what=what)


def draw_estimates(
    axes: Axes, results: Sequence[Corrected], *, first_row: int = 0, colour: str = BLUE, size: float = 6
) -> None:
    """Draw each estimate with its interval in a row of its own. The point is filled if it passes its test."""
    rows = np.arange(len(results)) + first_row
    estimates = with_gaps([own["estimate"] for own in results])
    axes.hlines(rows, with_gaps([own["low"] for own in results]), with_gaps([own["high"] for own in results]), colour)
    is_shown = np.array([sign_of(own) for own in results], bool)
    for chosen, face in ((is_shown, colour), (~is_shown, "white")):
        axes.plot(estimates[chosen], rows[chosen], "o", color=colour, markerfacecolor=face, markersize=size)
    axes.axvline(0, color=GREY, linewidth=0.8, zorder=0)


def finish(figure: Figure, legend: Sequence[tuple[Artist, str]] = (), *, columns: int = 4) -> Figure:
    """Add the legend. No text is read as a formula, since corpora, poles and tests are named by users."""
    if legend:
        figure.legend(*zip(*legend, strict=True), loc="outside lower center", ncols=columns, frameon=False, fontsize=9)
    for text in figure.findobj(Text):
        text.set_parse_math(False)
    return figure
