"""Figures of the gender study."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from genderlens.morphology.settings import LEMMATISED_CONTEXTS
from genderlens.report.drawing import BLUE, COLOURS, GREY, ORANGE, new_figure
from genderlens.storage import Json


def accuracy_figure(language: Json) -> Figure:
    """Figure 2 of Kann (2019), for one language."""
    results = language["results"]
    nouns = language["lexicon"]["evaluation_nouns"]
    title = f"{language['name']}: gender of {nouns} inanimate nouns, predicted from their contexts"
    figure, (axes,) = new_figure(title, size=(max(8, len(results)), 4))
    for lemmatised, colour, label in (
        (False, BLUE, "contexts agree"),
        (True, ORANGE, "contexts lemmatised (gender can leak)"),
    ):
        shown = {
            x: result["probe"]
            for x, result in enumerate(results)
            if (result["condition"] in LEMMATISED_CONTEXTS) == lemmatised
        }
        if shown:
            heights, spreads = ([probe[key] for probe in shown.values()] for key in ("accuracy", "accuracy_sd"))
            bars = axes.bar(list(shown), heights, 0.6, yerr=spreads, color=colour, label=label, capsize=3)
            axes.bar_label(bars, fmt="{:.1%}", padding=2)
    majority = results[0]["probe"]["majority"]
    axes.axhline(majority, color="black", linestyle="--", linewidth=1, label=f"majority class ({majority:.1%})")
    axes.set_xticks(range(len(results)), [f"{result['condition']}\nwindow {result['window']}" for result in results])
    axes.set(ylim=(0, 1.08), ylabel="test accuracy (mean and s.d. over splits)")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def sweep_figure(title: str, configurations: Sequence[Json], majority: float) -> Figure:
    """Test accuracy by depth, a panel per width and a line per nonlinearity."""
    widths, nonlinearities, depths = (
        list(dict.fromkeys(each["params"][key] for each in configurations))
        for key in ("width", "nonlinearity", "depth")
    )
    accuracy = {tuple(each["params"].values()): each["metrics"]["accuracy"] for each in configurations}
    figure, panels = new_figure(title, columns=len(widths), size=(8, 3.4), share_y=True)
    for axes, width in zip(panels, widths, strict=True):
        for nonlinearity, colour, marker in zip(nonlinearities, COLOURS, "os^", strict=False):
            values = [accuracy[depth, width, nonlinearity] for depth in depths]
            axes.plot(depths, values, color=colour, marker=marker, label=nonlinearity)
        axes.axhline(majority, color=GREY, linestyle="--", linewidth=1, label="majority class")
        axes.set(title=f"width {width}", xlabel="depth", xticks=depths)
    panels[0].set_ylabel("test accuracy")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    return figure


def scores_figure(scores: Mapping[str, Sequence[Json]]) -> Figure:
    """Where held-out nouns fall on the gender dimension, a panel per embedding."""
    size = (max(6, 2.4 * len(scores)), 3.2)
    figure, panels = new_figure("Held-out nouns on the gender dimension", columns=len(scores), size=size, share_y=True)
    for axes, (name, nouns) in zip(panels, scores.items(), strict=True):
        bins = np.histogram_bin_edges([noun["score"] for noun in nouns], 20).tolist()
        for gender, label, colour in (("m", "masculine", BLUE), ("f", "feminine", ORANGE)):
            axes.hist(
                [noun["score"] for noun in nouns if noun["gender"] == gender],
                bins,
                color=colour,
                alpha=0.65,
                label=label,
            )
        axes.set_title(name, fontsize=10)
        axes.set_xlabel("standardised score")
    panels[0].set_ylabel("nouns")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    return figure
