"""Figures of the gender study."""

import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.morphology.settings import LEMMATISED_CONTEXTS
from genderlens.report.drawing import BLUE, COLOURS, GREEN, GREY, ORANGE, RED, SKY, new_figure, notice_figure
from genderlens.storage import Json
from genderlens.studies.gender.report.sentences import TOO_LITTLE_DATA, data_note, probes_of
from genderlens.studies.gender.report.tables import level_name
from genderlens.studies.gender.results import Configuration, Language, ProbeMetrics, Score

CONDITION_COLOURS = {"forms": BLUE, "nouns": SKY, "not_nouns": RED, "lemmata": ORANGE, NEUTRAL: GREEN}
_HATCHES = {"nouns": "...", "not_nouns": "xxx", "lemmata": "///", NEUTRAL: "--"}  # for print in grey
_HEIGHT, _FURTHER_PANEL = 3.4, 2.3


def overview_figure(gender: Mapping[str, Language]) -> Figure:
    """Draw Figure 2 of Kann (2019): the headline accuracy of every language and condition."""
    size, first = (max(9, 1.15 * len(gender)), 4.4), next(iter(gender.values()))
    figure, (axes,) = new_figure("Gender of inanimate nouns, predicted from their contexts", size=size)
    legend: dict[str, Any] = {}
    for x, language in enumerate(gender.values()):
        if data_note(language):
            reasons = "\n\n".join(textwrap.fill(reason, 17) for reason in language["too_little_data"])
            axes.text(x, 0.98, TOO_LITTLE_DATA.replace(" data", "\ndata"), ha="center", va="top", weight="bold")
            axes.text(x, 0.84, reasons, ha="center", va="top", fontsize=7.5)
            continue
        probes = probes_of(language)
        conditions = [condition for condition in CONDITION_COLOURS if condition in probes]
        width = 0.8 / len(conditions)
        for place, condition in enumerate(conditions):
            probe = probes[condition]
            label = f"{condition} (gender can leak)" if condition in LEMMATISED_CONTEXTS else condition
            centre, colour = x - 0.4 + width * (place + 0.5), CONDITION_COLOURS[condition]
            style: Json = {"hatch": _HATCHES.get(condition), "hatchcolor": "white", "error_kw": {"linewidth": 1}}
            error = _error(probe, language["accuracy_intervals"].get(condition))
            legend[label] = axes.bar(centre, probe["accuracy"], width, yerr=np.c_[error], color=colour, **style)
        majority = probes[conditions[0]]["majority"]
        legend["majority class"] = axes.hlines(majority, x - 0.46, x + 0.46, "black", "--", linewidth=1.2)
    axes.set_xticks(range(len(gender)), [language["name"] for language in gender.values()], parse_math=False)
    axes.set(xlim=(-0.6, len(gender) - 0.4), ylim=(0, 1.02), ylabel=_accuracy_label(first, first["accuracy_intervals"]))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=6, frameon=False, fontsize=9)
    return figure


def accuracy_figure(language: Language) -> Figure:
    """Draw Figure 2 of Kann (2019) for one language."""
    results = language["results"]
    nouns = language["lexicon"]["evaluation_nouns"]
    title = f"{language['name']}: gender of {nouns} inanimate nouns, predicted from their contexts"
    if note := data_note(language):
        return notice_figure(title, note)
    figure, (axes,) = new_figure(title, size=(max(8, len(results)), 4))
    # Only the headline has intervals.
    intervals = language["accuracy_intervals"] if len(results) == len(language["headline"]) else {}
    for conditions, colour, label in (
        (("forms", "nouns"), BLUE, "contexts agree"),
        (LEMMATISED_CONTEXTS, ORANGE, "contexts lemmatised (gender can leak)"),
        ((NEUTRAL,), GREEN, "leaks repaired"),
    ):
        shown = {x: result["probe"] for x, result in enumerate(results) if result["condition"] in conditions}
        if shown:
            heights = [probe["accuracy"] for probe in shown.values()]
            errors = [_error(probe, intervals.get(results[x]["condition"])) for x, probe in shown.items()]
            bars = axes.bar(list(shown), heights, 0.6, yerr=np.transpose(errors), color=colour, label=label, capsize=3)
            axes.bar_label(bars, fmt="{:.1%}", padding=2)
    majority = results[0]["probe"]["majority"]
    axes.axhline(majority, color="black", linestyle="--", linewidth=1, label=f"majority class ({majority:.1%})")
    axes.set_xticks(range(len(results)), [f"{result['condition']}\nwindow {result['window']}" for result in results])
    axes.set(ylim=(0, 1.08), ylabel=_accuracy_label(language, intervals))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=4, frameon=False, fontsize=9)
    return figure


def _error(probe: ProbeMetrics, interval: Sequence[float] | None) -> list[float]:
    """Return how far a bar's whisker reaches down, and up."""
    return [abs(end - probe["accuracy"]) for end in interval] if interval else [probe["accuracy_sd"]] * 2


def _accuracy_label(language: Language, intervals: Mapping[str, object]) -> str:
    spread = f"{level_name(language)} interval" if intervals else "s.d. over splits"
    return f"test accuracy, with its {spread}"


def scores_figure(scores: Mapping[str, Sequence[Score]]) -> Figure:
    """Draw where held-out nouns fall on the gender dimension, with a panel for each embedding."""
    size = (max(6, 2.4 * len(scores)), 3.2)
    figure, panels = new_figure("Held-out nouns on the gender dimension", columns=len(scores), size=size, share_y=True)
    for axes, (name, nouns) in zip(panels, scores.items(), strict=True):
        bins = np.histogram_bin_edges([noun["score"] for noun in nouns], 20).tolist()
        for gender, label, colour in (("m", "masculine", BLUE), ("f", "feminine", ORANGE)):
            own = [noun["score"] for noun in nouns if noun["gender"] == gender]
            axes.hist(own, bins, color=colour, alpha=0.65, histtype="stepfilled", label=label)
        axes.set_title(name, fontsize=10, parse_math=False)
        axes.set_xlabel("standardised score")
    panels[0].set_ylabel("nouns")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    return figure


def sweep_figure(title: str, configurations: Sequence[Configuration], majority: float) -> Figure:
    """Draw test accuracy by depth: a panel per learning rate, a group per width and a line per nonlinearity.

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
