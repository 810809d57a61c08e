"""The figures of a comparison: each difference with its interval, and each group's curve."""

from itertools import cycle, islice

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from genderlens.diachronic.results import Comparison
from genderlens.report.drawing import BLUE, COLOURS, GREY, new_figure
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.robustness import SIGNIFICANT
from genderlens.studies.bias.report.figures import time_plots as plots
from genderlens.studies.bias.report.groups import WHOLE_TEXT, grouping_name, named_contrasts, named_levels
from genderlens.studies.bias.report.terms import axis_name, interval_name

_MOST_CONTRASTS = 40
_LONGEST_NAME = 22
_MARKERS = "os^Dv<>"


def group_figures(title: str, bias: BiasResult) -> dict[str, Figure]:
    """Return the figures by file name, which are none without a comparison."""
    if not (groups := bias.get("groups")):
        return {}
    title = f"{title}: {axis_name(bias)} bias by {grouping_name(bias)}"
    figures = {"group-curves": _curves(title, bias, groups)}
    if any(own["estimate"] is not None for _, own in named_contrasts(bias)):
        figures["groups"] = _differences(title, bias, groups)
    return figures


def _differences(title: str, bias: BiasResult, groups: Comparison) -> Figure:
    """Draw the differences in the order of the table. Of too many, those with the least p-values are drawn.

    The terms' differences go before those of the whole text.
    """
    tested = [(name, own) for name, own in named_contrasts(bias) if own["estimate"] is not None]
    ranks = [(name == WHOLE_TEXT, own["p_value"] or 0) for name, own in tested]
    firmest = sorted(sorted(range(len(tested)), key=ranks.__getitem__)[:_MOST_CONTRASTS])
    shown, is_pair = [tested[at] for at in firmest], len(groups["sizes"]) == 2
    if len(shown) < len(tested):
        title += f"\nthe {len(shown)} of {len(tested):,} differences with the least p"
    figure, (axes,) = new_figure(title, size=(8, 2 + 0.25 * len(shown)))
    terms = [own for name, own in shown if name != WHOLE_TEXT]
    plots.draw_estimates(axes, terms)
    plots.draw_estimates(axes, [own for _, own in shown[len(terms) :]], first_row=len(terms), colour=GREY)
    labels = [name if is_pair else f"{name}: {sides_name(own['a'], own['b'])}" for name, own in shown]
    axes.set_yticks(range(len(shown)), labels, fontsize=9)
    axes.set_ylim(len(shown) - 0.4, -0.6)
    sides = sides_name(shown[0][1]["a"], shown[0][1]["b"]) if is_pair else "difference"
    axes.set_xlabel(plots.pole_arrows(bias, sides))
    legend: list[tuple[Artist, str]] = [
        (Line2D([], [], color=BLUE), interval_name(bias)),
        (Line2D([], [], color=BLUE, marker="o", linestyle=""), f"shown to differ (corrected p ≤ {SIGNIFICANT})"),
        (Line2D([], [], color=BLUE, marker="o", linestyle="", markerfacecolor="white"), "not shown to differ"),
    ]
    return plots.finish(figure, legend)


def sides_name(a: str, b: str, longest: int = _LONGEST_NAME) -> str:
    """Return the name of a difference between two groups."""
    return f"{_group_name(a, longest)} minus {_group_name(b, longest)}"


def _group_name(name: str, longest: int = _LONGEST_NAME) -> str:
    """A long name loses its middle, since the names of groups often differ only at one end."""
    return name if len(name) <= longest else f"{name[: longest - longest // 3]}…{name[-(longest // 3) :]}"


def _curves(title: str, bias: BiasResult, groups: Comparison) -> Figure:
    """Draw a panel for each term and for the whole text, with as many of the largest groups as there are colours."""
    levels = named_levels(bias)
    names = list(dict.fromkeys([*islice(levels, plots.MOST_PANELS - 1), WHOLE_TEXT]))
    largest = sorted(groups["sizes"], key=lambda name: -groups["sizes"][name]["tokens"])[: len(COLOURS)]
    if len(largest) < len(groups["sizes"]):
        title += f", in the {len(largest)} largest groups"
    figure, panels = plots.panel_grid(title, names)
    years, legend = np.array(bias["years"], float), dict[str, Artist]()
    for axes, name in zip(panels, names, strict=True):
        for group, colour, marker in zip(sorted(largest), COLOURS, cycle(_MARKERS)):
            legend[group] = Line2D([], [], color=colour, marker=marker, markersize=5)
            if own := levels[name].get(group):
                curve, weights = plots.with_gaps(own["curve"]), np.array(own["weights"])
                axes.plot(years, curve, color=colour, linewidth=1, alpha=0.6)
                sizes = 3 + 25 * weights / weights.max()
                axes.scatter(years, curve, sizes, colour, marker=marker, linewidths=0, clip_on=False)
        plots.time_axis(axes, bias, shaded=False)
    figure.supylabel(plots.pole_arrows(bias, "bias of contexts"), fontsize=10)
    return plots.finish(figure, [(artist, _group_name(label)) for label, artist in legend.items()])
