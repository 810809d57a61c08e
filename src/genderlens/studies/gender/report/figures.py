"""Figures of the gender study."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.report.drawing import BLUE, COLOURS, GREEN, GREY, ORANGE, RED, SKY, new_figure, notice_figure
from genderlens.storage import Json
from genderlens.studies.gender.report.names import CONDITIONS, VERDICTS, measures_note
from genderlens.studies.gender.report.sentences import TOO_LITTLE_DATA, data_note, probes_of
from genderlens.studies.gender.report.tables.embeddings import level_name
from genderlens.studies.gender.results import Configuration, Language, ProbeMetrics, Score

CONDITION_COLOURS = {"forms": BLUE, "nouns": SKY, "not_nouns": RED, "lemmata": ORANGE, NEUTRAL: GREEN}
_HATCHES = {"nouns": "...", "not_nouns": "xxx", "lemmata": "///", NEUTRAL: "--"}  # for print in grey
_MARKERS = {"effect": ("o", True), "no_effect": ("s", True), "inconclusive": ("o", False)}
_HEIGHT, _FURTHER_PANEL = 3.7, 2.3


def verdict_marker(verdict: str, colour: str, x: list[float], y: list[float]) -> Line2D:
    """Return marks whose shape tells a verdict."""
    shape, filled = _MARKERS[verdict]
    style: Json = {"color": colour, "marker": shape, "markerfacecolor": colour if filled else "white"}
    return Line2D(x, y, linestyle="", zorder=3, label=VERDICTS[verdict], **style)


def legend_above(axes: Axes, handles: Sequence[Artist]) -> None:
    """Put a legend between a panel and the figure's title."""
    axes.legend(handles=handles, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=5, frameon=False, fontsize=8.5)


def _add_reason(figure: Figure, gender: Iterable[Language]) -> None:
    """Say below a figure why the paper's measure and the verdict differ."""
    if note := measures_note(gender):
        figure.supxlabel(textwrap.fill(note, int(15 * figure.get_figwidth())), size=8.5, color="#444444")


def overview_figure(gender: Mapping[str, Language]) -> Figure:
    """Draw Figure 2 of Kann (2019): the headline accuracy of every language and condition."""
    size, first = (max(9, 1.15 * len(gender)), 5), next(iter(gender.values()))
    figure, (axes,) = new_figure("Gender of inanimate nouns, predicted from their contexts", size=size)
    legend: dict[str, Artist] = {}
    verdicts, baselines = {}, []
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
            centre, colour = x - 0.4 + width * (place + 0.5), CONDITION_COLOURS[condition]
            style: Json = {"hatch": _HATCHES.get(condition), "hatchcolor": "white", "error_kw": {"linewidth": 1}}
            error = _error(probe, language["accuracy_intervals"].get(condition))
            (bar,) = axes.bar(centre, probe["accuracy"], width, yerr=np.c_[error], color=colour, **style)
            bar.set_label(CONDITIONS[condition])
            legend[condition] = bar
            if verdict := language["verdicts"].get(condition):
                verdicts[verdict["verdict"]] = verdict_marker(verdict["verdict"], "black", [], [])
                axes.add_line(verdict_marker(verdict["verdict"], "black", [centre], [-0.045]))
        majority = probes[conditions[0]]["majority"]
        baselines = [axes.hlines(majority, x - 0.46, x + 0.46, "black", "--", linewidth=1.2, label="commoner gender")]
    axes.set_xticks(range(len(gender)), [language["name"] for language in gender.values()], parse_math=False)
    axes.set(xlim=(-0.6, len(gender) - 0.4), ylim=(-0.09 if verdicts else 0, 1.02))
    axes.set_ylabel(_accuracy_label(first, first["accuracy_intervals"]))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    if verdicts:
        axes.text(-0.005, -0.045, "verdict", transform=axes.get_yaxis_transform(), ha="right", va="center", size=9)
    if legend:
        legend_above(axes, [*legend.values(), *baselines, *verdicts.values()])
    _add_reason(figure, gender.values())
    return figure


def accuracy_figure(language: Language) -> Figure:
    """Draw the paper's measure of each of a language's embeddings, with the verdict on its condition beside it."""
    order = list(CONDITIONS)
    results = sorted(language["results"], key=lambda result: order.index(result["condition"]))
    nouns = language["lexicon"]["evaluation_nouns"]
    title = f"{language['name']}: gender of {nouns} inanimate nouns, predicted from their contexts"
    if note := data_note(language):
        return notice_figure(title, note)
    figure, (axes,) = new_figure(title, size=(8.5, 1.9 + 0.3 * len(results)))
    # Only the headline has intervals.
    is_headline = len(results) == len(language["headline"])
    intervals, labels = language["accuracy_intervals"] if is_headline else {}, []
    for y, result in enumerate(results):
        condition, probe = result["condition"], result["probe"]
        labels.append(CONDITIONS[condition] + ("" if is_headline else f", window {result['window']}"))
        error = np.c_[_error(probe, intervals.get(condition))]
        bars = axes.barh(y, probe["accuracy"], 0.65, xerr=error, color=CONDITION_COLOURS[condition], capsize=2)
        axes.bar_label(bars, fmt="{:.1%}", padding=3, size=9)
    for condition, verdict in language["verdicts"].items():
        rows = [y for y, result in enumerate(results) if result["condition"] == condition]
        text = f"verdict: {VERDICTS[verdict['verdict']]}"
        axes.text(1.01, sum(rows) / len(rows), text, transform=axes.get_yaxis_transform(), va="center", size=9)
    majority = results[0]["probe"]["majority"]
    axes.axvline(majority, color="black", linestyle="--", linewidth=1)
    baseline = f"always the commoner gender: {majority:.1%}"
    axes.text(majority, 1.02, baseline, transform=axes.get_xaxis_transform(), ha="center", size=9)
    axes.set_yticks(range(len(results)), labels)
    axes.set(xlim=(0, 1.12), ylim=(len(results) - 0.5, -0.5), xlabel=_accuracy_label(language, intervals))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", visible=False)
    _add_reason(figure, [language])
    return figure


def _error(probe: ProbeMetrics, interval: Sequence[float] | None) -> list[float]:
    """Return how far a bar's whisker reaches down, and up."""
    return [abs(end - probe["accuracy"]) for end in interval] if interval else [probe["accuracy_sd"]] * 2


def _accuracy_label(language: Language, intervals: Mapping[str, object]) -> str:
    spread = f"{level_name(language)} interval" if intervals else "spread over splits"
    return f"plain accuracy, with its {spread}"


def scores_figure(scores: Mapping[str, Sequence[Score]], *, nouns_of: str = "") -> Figure:
    """Draw where held-out nouns fall on the gender dimension, with a panel for each embedding."""
    size = (max(6, 2.4 * len(scores)), 3.2)
    title = " ".join(filter(None, ["Held-out", nouns_of, "nouns on the gender dimension"]))
    figure, panels = new_figure(title, columns=len(scores), size=size, share_y=True)
    for axes, (name, nouns) in zip(panels, scores.items(), strict=True):
        bins = np.histogram_bin_edges([noun["score"] for noun in nouns], 20).tolist()
        for gender, label, colour in (("m", "masculine", BLUE), ("f", "feminine", ORANGE)):
            own = [noun["score"] for noun in nouns if noun["gender"] == gender]
            axes.hist(own, bins, color=colour, alpha=0.65, histtype="stepfilled", label=label)
        axes.set_title(name, fontsize=10, parse_math=False)
        axes.set_xlabel("place (standardised)")
    panels[0].set_ylabel("nouns")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    return figure


def sweep_figure(title: str, configurations: Sequence[Configuration], majority: float) -> Figure:
    """Draw test accuracy by depth: a panel per learning rate, a group per width and a line per nonlinearity.

    A line breaks where a configuration was not tried. Those that a split selected have a ring, with the count.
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
    figure.subplots_adjust(left=0.115, right=0.99, bottom=0.22 * scale, top=1 - 0.24 * scale)
    rows = figure.add_gridspec(len(accuracies), hspace=0.15)
    panels[0].set_subplotspec(rows[0])
    for row in range(1, len(accuracies)):
        panels.append(axes := figure.add_subplot(rows[row], sharex=panels[0], sharey=panels[0], axisbelow=True))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.25)

    selected = sorted(filter(_times_selected, configurations), key=_times_selected, reverse=True)
    shapes = dict(zip(nonlinearities, "●■▲", strict=False))
    rings: list[Artist] = []
    places = np.arange(len(widths) * (len(depths) + 1)).reshape(len(widths), -1)[:, :-1]
    legend: dict[str, Any] = {}
    for axes, rate in zip(panels, sorted(accuracies, key=lambda rate: -(rate or 0)), strict=True):
        for group, width in zip(places, widths, strict=True):
            for nonlinearity, colour, marker in zip(nonlinearities, COLOURS, "os^", strict=False):
                values = [accuracies[rate].get((depth, width, nonlinearity), np.nan) for depth in depths]
                (legend[nonlinearity],) = axes.plot(group, values, color=colour, marker=marker)
        legend["commoner gender"] = axes.axhline(majority, color=GREY, linestyle="--", linewidth=1)
        chosen = defaultdict(list)
        for network in selected:
            if (own := network["params"]).get("learning_rate") == rate:
                chosen[places[widths.index(own["width"]), depths.index(own["depth"])]].append(network)
        rings += [_mark_selected(axes, x, networks, shapes) for x, networks in chosen.items()]
        axes.margins(y=0.2)
        axes.set_ylabel("test accuracy" if rate is None else f"test accuracy, rate {rate:g}")
    for group, width in zip(places, widths, strict=True):
        panels[0].text(group.mean(), 1.09, f"width {width}", ha="center", transform=panels[0].get_xaxis_transform())
    panels[-1].set_xticks(places.ravel(), [str(depth) for depth in depths] * len(widths))
    panels[-1].set_xlabel("depth")
    panels[-1].yaxis.set_major_formatter(PercentFormatter(1))
    if selected:
        legend["selected, and how often"] = rings[0]
        figure.text(0.5, 1 - 0.125 * scale, _selection_line(selected), ha="center", size=9.5)
    figure.legend(legend.values(), legend, loc="lower center", ncols=5, frameon=False, fontsize=9)
    return figure


def _times_selected(configuration: Configuration) -> int:
    return int(configuration["metrics"].get("times_selected", 0))


def _mark_selected(axes: Axes, x: float, configurations: Sequence[Configuration], shapes: Mapping[str, str]) -> Artist:
    """Ring networks of one depth and width, and count them above, each by the shape of its nonlinearity."""
    heights = [each["metrics"]["accuracy"] for each in configurations]
    text = "\n".join(f"{shapes[each['params']['nonlinearity']]} {_times_selected(each)}×" for each in configurations)
    axes.annotate(text, (x, max(heights)), (0, 8), textcoords="offset points", ha="center", va="bottom", size=7.5)
    return axes.scatter([x] * len(heights), heights, s=150, facecolors="none", edgecolors="black", zorder=4)


def _selection_line(selected: Sequence[Configuration]) -> str:
    """Name the network that most splits selected."""
    own, count = selected[0]["params"], _times_selected(selected[0])
    network = f"depth {own['depth']}, width {own['width']}, {own['nonlinearity']}"
    network += f", rate {own['learning_rate']:g}" if "learning_rate" in own else ""
    tie = ", in a tie" if len(selected) > 1 and _times_selected(selected[1]) == count else ""
    return f"Selected most often{tie}: {network} ({count} of {sum(map(_times_selected, selected))} splits)"
