"""The figure of one embedding's sweep."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from genderlens.report.drawing import COLOURS, GREY, new_figure
from genderlens.storage import Json

_HEIGHT, _FURTHER_PANEL = 3.4, 2.3


def sweep_figure(title: str, configurations: Sequence[Json], majority: float) -> Figure:
    """Test accuracy by depth: a panel per learning rate, a group per width and a line per nonlinearity.

    A line breaks where a configuration was not tried.
    """
    params = [each["params"] for each in configurations]
    widths, depths = (sorted({each[key] for each in params}) for key in ("width", "depth"))
    nonlinearities = list(dict.fromkeys(each["nonlinearity"] for each in params))
    accuracies: dict[float | None, dict[tuple[int, int, str], float]] = defaultdict(dict)
    for each, configuration in zip(params, configurations, strict=True):
        point = (each["depth"], each["width"], each["nonlinearity"])
        accuracies[each.get("learning_rate")][point] = configuration["metrics"]["accuracy"]

    # A report draws one of these per embedding, so it is kept cheap: few axes, and fixed margins.
    height = _HEIGHT + _FURTHER_PANEL * (len(accuracies) - 1)
    figure, panels = new_figure(title, size=(8, height), layout=None)
    scale = _HEIGHT / height
    figure.subplots_adjust(left=0.115, right=0.99, bottom=0.24 * scale, top=1 - 0.17 * scale)
    rows = figure.add_gridspec(len(accuracies), hspace=0.15)
    panels[0].set_subplotspec(rows[0])
    for row in range(1, len(accuracies)):
        panels.append(axes := figure.add_subplot(rows[row], sharex=panels[0], sharey=panels[0], axisbelow=True))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.25)

    places = np.arange(len(widths) * (len(depths) + 1)).reshape(len(widths), -1)[:, :-1]
    legend: dict[str, Any] = {}
    for axes, rate in zip(panels, sorted(accuracies, key=lambda rate: -(rate or 0)), strict=True):
        for group, width in zip(places, widths, strict=True):
            for nonlinearity, colour, marker in zip(nonlinearities, COLOURS, "os^", strict=False):
                values = [accuracies[rate].get((depth, width, nonlinearity), np.nan) for depth in depths]
                (legend[nonlinearity],) = axes.plot(group, values, color=colour, marker=marker)
        legend["majority class"] = axes.axhline(majority, color=GREY, linestyle="--", linewidth=1)
        axes.set_ylabel("test accuracy" if rate is None else f"test accuracy, rate {rate:g}")
    for group, width in zip(places, widths, strict=True):
        panels[0].text(group.mean(), 1.03, f"width {width}", ha="center", transform=panels[0].get_xaxis_transform())
    panels[-1].set_xticks(places.ravel(), [str(depth) for depth in depths] * len(widths))
    panels[-1].set_xlabel("depth")
    panels[-1].yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(legend.values(), legend, loc="lower center", ncols=4, frameon=False)
    return figure
