"""Figures of the gender study."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.morphology.settings import LEMMATISED_CONTEXTS
from genderlens.report.drawing import BLUE, GREEN, ORANGE, RED, SKY, new_figure, notice_figure
from genderlens.report.intervals import accuracy_interval, level_name
from genderlens.report.rules import TOO_LITTLE_DATA
from genderlens.report.summary import data_note, headline
from genderlens.storage import Json

CONDITION_COLOURS = {"forms": BLUE, "nouns": SKY, "not_nouns": RED, "lemmata": ORANGE, NEUTRAL: GREEN}
_HATCHES = {"nouns": "...", "not_nouns": "xxx", "lemmata": "///", NEUTRAL: "--"}  # for print in grey


def overview_figure(gender: Json) -> Figure:
    """Figure 2 of Kann (2019): the headline accuracy of every language and condition."""
    size = (max(9, 1.15 * len(gender)), 4.4)
    figure, (axes,) = new_figure("Gender of inanimate nouns, predicted from their contexts", size=size)
    legend: dict[str, Any] = {}
    for x, language in enumerate(gender.values()):
        if data_note(language):
            reasons = "\n\n".join(textwrap.fill(reason, 17) for reason in language["too_little_data"])
            axes.text(x, 0.98, TOO_LITTLE_DATA.replace(" data", "\ndata"), ha="center", va="top", weight="bold")
            axes.text(x, 0.84, reasons, ha="center", va="top", fontsize=7.5)
            continue
        probes = {result["condition"]: result["probe"] for result in headline(language)}
        conditions = [condition for condition in CONDITION_COLOURS if condition in probes]
        width = 0.8 / len(conditions)
        for place, condition in enumerate(conditions):
            probe = probes[condition]
            label = f"{condition} (gender can leak)" if condition in LEMMATISED_CONTEXTS else condition
            centre, colour = x - 0.4 + width * (place + 0.5), CONDITION_COLOURS[condition]
            style: Json = {"hatch": _HATCHES.get(condition), "hatchcolor": "white", "error_kw": {"linewidth": 1}}
            error = _error(probe, accuracy_interval(language, condition))
            legend[label] = axes.bar(centre, probe["accuracy"], width, yerr=np.c_[error], color=colour, **style)
        majority = probes[conditions[0]]["majority"]
        legend["majority class"] = axes.hlines(majority, x - 0.46, x + 0.46, "black", "--", linewidth=1.2)
    axes.set_xticks(range(len(gender)), [language["name"] for language in gender.values()], parse_math=False)
    axes.set(xlim=(-0.6, len(gender) - 0.4), ylim=(0, 1.02), ylabel=_accuracy_label(next(iter(gender.values()))))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=6, frameon=False, fontsize=9)
    return figure


def accuracy_figure(language: Json) -> Figure:
    """Figure 2 of Kann (2019), for one language."""
    results = language["results"]
    nouns = language["lexicon"]["evaluation_nouns"]
    title = f"{language['name']}: gender of {nouns} inanimate nouns, predicted from their contexts"
    if note := data_note(language):
        return notice_figure(title, note)
    figure, (axes,) = new_figure(title, size=(max(8, len(results)), 4))
    headlined = language if len(results) == len(headline(language)) else {}  # only the headline has intervals
    for conditions, colour, label in (
        (("forms", "nouns"), BLUE, "contexts agree"),
        (LEMMATISED_CONTEXTS, ORANGE, "contexts lemmatised (gender can leak)"),
        ((NEUTRAL,), GREEN, "leaks repaired"),
    ):
        shown = {x: result["probe"] for x, result in enumerate(results) if result["condition"] in conditions}
        if shown:
            heights = [probe["accuracy"] for probe in shown.values()]
            errors = [
                _error(probe, accuracy_interval(headlined, results[x]["condition"])) for x, probe in shown.items()
            ]
            bars = axes.bar(list(shown), heights, 0.6, yerr=np.transpose(errors), color=colour, label=label, capsize=3)
            axes.bar_label(bars, fmt="{:.1%}", padding=2)
    majority = results[0]["probe"]["majority"]
    axes.axhline(majority, color="black", linestyle="--", linewidth=1, label=f"majority class ({majority:.1%})")
    axes.set_xticks(range(len(results)), [f"{result['condition']}\nwindow {result['window']}" for result in results])
    axes.set(ylim=(0, 1.08), ylabel=_accuracy_label(headlined))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=4, frameon=False, fontsize=9)
    return figure


def _error(probe: Json, interval: Sequence[float] | None) -> list[float]:
    """How far a bar's whisker reaches down, and up."""
    return [abs(end - probe["accuracy"]) for end in interval] if interval else [probe["accuracy_sd"]] * 2


def _accuracy_label(language: Json) -> str:
    spread = f"{level_name(language)} interval" if language.get("accuracy_intervals") else "s.d. over splits"
    return f"test accuracy, with its {spread}"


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
                histtype="stepfilled",
                label=label,
            )
        axes.set_title(name, fontsize=10, parse_math=False)
        axes.set_xlabel("standardised score")
    panels[0].set_ylabel("nouns")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    return figure
