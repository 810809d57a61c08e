"""Figures of the measures on word lists: occupations against the census, and association tests."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter
from matplotlib.transforms import Bbox

from genderlens.diachronic.results import Census, Occupation
from genderlens.report.drawing import BLUE, GREY, ORANGE, new_figure
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.report import time_plots as plots
from genderlens.studies.bias.report.terms import SIGNIFICANT, associations, period_name


def census_figure(title: str, bias: BiasResult, found: Census) -> Figure:
    """Draw the occupations against their census shares, and that correlation over time."""
    figure, (scatter, history) = new_figure(title, columns=2, size=(8, 4.4))
    latest = found["latest"]
    scatter.plot([each["share"] for each in latest], [each["bias"] for each in latest], "o", color=BLUE, markersize=4)
    scatter.axhline(0, color=GREY, linewidth=0.8)
    scatter.xaxis.set_major_formatter(PercentFormatter(1))
    scatter.set(xlim=(0, 1), xlabel=f"female share, census of {found['census_years'][-1]}")
    scatter.set_ylabel(plots.pole_arrows(bias))
    scatter.set_title(f"bias in {period_name(found['years'][-1])}", fontsize=10)

    cosine = _tested_curve(history, found["years"], found["correlation"], found["p_value"])
    (distance,) = history.plot(found["years"], found["relative_norm_correlation"], "--", color=ORANGE)
    legend = [(cosine, "cosine"), (distance, "relative norm distance")]
    history.axhline(0, color=GREY, linewidth=0.8)
    history.set_ylim(-1, 1)
    history.set_title("correlation with the share", fontsize=10)
    plots.time_axis(history, bias)
    plots.finish(figure, [*legend, _significant_key(), *plots.window_key(bias)])
    _name_points(figure, scatter, latest)
    return figure


def weat_figure(title: str, bias: BiasResult) -> Figure:
    """Draw each association test's effect size over time, with the significant periods marked."""
    tests = associations(bias)
    figure, panels = plots.panel_grid(title, [test["name"] for test in tests])
    for axes, test in zip(panels, tests, strict=True):
        _tested_curve(axes, bias["years"], test["effect_size"], test["p_value"])
        axes.set_ylim(-2, 2)
        plots.time_axis(axes, bias)
    figure.supylabel("effect size", fontsize=10)
    return plots.finish(figure, [_significant_key(), *plots.window_key(bias)])


def _tested_curve(axes: Axes, years: Sequence[float], values: Sequence[float], p_values: Sequence[float]) -> Artist:
    (line,) = axes.plot(years, values, color=BLUE, marker="_" if len(years) == 1 else "", clip_on=False)
    below = [t for t, p_value in enumerate(p_values) if p_value < SIGNIFICANT]
    axes.plot([years[t] for t in below], [values[t] for t in below], "o", color=BLUE, markersize=4)
    return line


def _significant_key() -> tuple[Artist, str]:
    return Line2D([], [], marker="o", linestyle="", color=BLUE, markersize=4), f"p < {SIGNIFICANT}"


def _name_points(figure: Figure, axes: Axes, points: Sequence[Occupation]) -> None:
    """Name the most biased first, and none that would cover another's name."""
    figure.draw_without_rendering()
    taken: list[Bbox] = []
    for point in sorted(points, key=lambda each: -abs(each["bias"])):
        offset, side = ((-4, 0), "right") if point["share"] > 0.7 else ((4, 0), "left")
        label = axes.annotate(point["word"], (point["share"], point["bias"]), offset, textcoords="offset points")
        label.set(ha=side, va="center", fontsize=8, parse_math=False, in_layout=False)
        if (box := label.get_window_extent()).count_overlaps(taken):
            label.remove()
        else:
            taken.append(box)
