"""The figures of what is tested: the checks of the axis, and each term's change."""

from itertools import islice

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from genderlens.diachronic.results import Change
from genderlens.report.drawing import BLUE, GREY, RED, new_figure
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.robustness import sign_of
from genderlens.studies.bias.report.axis import CHECKS
from genderlens.studies.bias.report.changes import named_changes
from genderlens.studies.bias.report.figures import time_plots as plots
from genderlens.studies.bias.report.terms import interval_name


def axis_figure(title: str, bias: BiasResult) -> Figure:
    """Draw each check that applies by period, with the limits of a valid and of an invalid axis."""
    axis = bias["axis"]
    checks = {key: own for key, own in CHECKS.items() if axis.get(key) is not None}
    figure, panels = new_figure(title, columns=len(checks), size=(8, 3.4))
    for axes, (key, (label, (enough, worst), limits)) in zip(panels, checks.items(), strict=True):
        (line,) = axes.plot(bias["years"], plots.with_gaps(axis["by_period"].get(key)), color=BLUE)
        legend = [
            (line, "each period's own axis"),
            (axes.axhline(enough, color=GREY, linestyle="--", linewidth=1), "what a valid axis needs"),
            (axes.axhline(worst, color=RED, linestyle=":", linewidth=1), "invalid beyond this"),
        ]
        axes.set_title(label, fontsize=10)
        axes.set_ylim(min(limits[0], axes.get_ylim()[0]), limits[1])
        plots.time_axis(axes, bias, shaded=False)
    return plots.finish(figure, legend)


def change_figure(title: str, bias: BiasResult) -> Figure:
    """Draw each term's scores, the line whose rise is its change, and the whole text's scores."""
    shown = list(islice(named_changes(bias), plots.MOST_PANELS))
    figure, panels = plots.panel_grid(title, [f"{name}\n{_caption(own)}" for name, own in shown], extra_height=0.3)
    years, legend = np.array(bias["years"], float), dict[str, Artist]()
    for axes, (_, own) in zip(panels, shown, strict=True):
        weights, line = np.array(own["weights"]), plots.with_gaps(own["line"])
        sizes = 3 + 30 * weights / weights.max()
        legend["a period (larger: more weight)"] = axes.scatter(
            years, plots.with_gaps(own["curve"]), sizes, BLUE, alpha=0.55, linewidths=0, clip_on=False
        )
        if own["high"] is not None and own["estimate"] is not None:
            used, middle = years[weights > 0], np.average(years, weights=weights)
            along = np.array([used[0], middle, used[-1]])
            values = np.interp(along, used, line[weights > 0])
            reach = (own["high"] - own["estimate"]) * np.abs(along - middle) / np.ptp(used)
            (legend["the tested line"],) = axes.plot(along, values, color=BLUE)
            legend[f"its {interval_name(bias)}"] = plots.draw_band(axes, along, values - reach, values + reach, BLUE)
        (legend["the whole text"],) = axes.plot(years, plots.with_gaps(bias["baseline"]["score"]), ":", color=GREY)
        plots.time_axis(axes, bias, shaded=False)
    figure.supylabel(plots.pole_arrows(bias, "bias of contexts"), fontsize=10)
    return plots.finish(figure, [(artist, label) for label, artist in legend.items()])


def _caption(change: Change) -> str:
    if change["estimate"] is None:
        return "not tested"
    verdict = "beyond chance" if sign_of(change) else "may be chance"
    return f"{change['estimate']:+z.2f}, {verdict}".replace("-", "−")
