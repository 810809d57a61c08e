"""Figures of the bias study: those after Li, Bamler & Mandt, and those of the measures on word lists."""

from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter
from matplotlib.transforms import Bbox

from genderlens.diachronic.results import Band, Census, DirectionCurve, Occupation, WordCurve, WordResult
from genderlens.report.drawing import BLUE, COLOURS, GREEN, GREY, ORANGE, new_figure
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.robustness import SIGNIFICANT
from genderlens.studies.bias.report import terms
from genderlens.studies.bias.report.answers.figures import axis_answer_figures, term_answer_figures
from genderlens.studies.bias.report.changes import named_changes
from genderlens.studies.bias.report.figures import time_plots as plots
from genderlens.studies.bias.report.figures.groups import group_figures
from genderlens.studies.bias.report.figures.verdicts import axis_figure, change_figure

CORPUS_KEYS = frozenset(
    {
        "name",
        "years",
        "poles",
        "window",
        "band_level",
        "axis",
        "baseline",
        "direction",
        "pairs",
        "most_shifted",
        "occupations",
        "weat",
    }
)
"""These keys of a result do not depend on the terms that are followed."""

_MOST_LISTS = 8
_MOST_SHIFTED = 6
_WIDE_BAND = 4
_TURNS: dict[DirectionCurve, str] = {
    "similarity": "cosine with the latest axis",
    "derivative": "its change per year",
}
_FIRMNESS: dict[DirectionCurve, str] = {
    "explained_variance": "share of variance explained",
    "estimators_agree": "cosine of two estimates of the axis",
    "pair_agreement": "share of pairs that point its way",
}


class _Layer(NamedTuple):
    keys: tuple[WordCurve, ...]
    """The curve, and the ends of its band if that is drawn."""
    label: str
    colour: str = BLUE
    line: str = "-"
    band: str | None = None
    """What the band shows, if not the posterior."""


def bias_figures(title: str, bias: BiasResult) -> dict[str, Figure]:
    """Return the figures by file name. Those of the terms come after the checks of the axis."""
    shared = _corpus_figures(title, bias)
    return ({"axis": shared["axis"]} if "axis" in shared else {}) | _term_figures(title, bias) | shared


def term_figures(title: str, bias: BiasResult) -> dict[str, Figure]:
    """Return the figures of what was asked for, in a report on this corpus alone."""
    return term_answer_figures([bias]) | _term_figures(title, bias)


def corpus_figures(title: str, bias: BiasResult) -> dict[str, Figure]:
    """Return that report's figures that are the same whatever terms are followed. They read only the `CORPUS_KEYS`."""
    return axis_answer_figures([bias]) | _corpus_figures(title, bias)


def _term_figures(title: str, bias: BiasResult) -> dict[str, Figure]:
    """The first word that occurs is the one whose neighbours are drawn."""
    axis, found = terms.axis_name(bias), terms.followed(bias)
    own = _Layer(("bias_own_direction",), "on each period's own axis", ORANGE, "--")
    without = _Layer(("bias", "without_pair_low", "without_pair_high"), "all pairs", GREEN, band="one pair left out")
    figures = {}
    if named_changes(bias):
        figures["change"] = change_figure(f"{title}: change in {axis} bias", bias)
    figures |= group_figures(title, bias)
    if found:
        word = next(iter(found))
        figures["trajectory"] = _trajectory(f"{title}: “{word}” and its nearest neighbours", bias, found[word])
        words = "words" if len(found) <= plots.MOST_PANELS else f"the first {plots.MOST_PANELS} words"
        figures["bias"] = _words(f"{title}: {axis} bias of {words}", bias, found, [_latest(bias), own])
        if found[word]["without_pair_low"]:
            figures["without-pair"] = _words(f"{title}: bias of {words} without each pair", bias, found, [without])
    return _disclaimed(figures, bias)


def _corpus_figures(title: str, bias: BiasResult) -> dict[str, Figure]:
    axis, figures = terms.axis_name(bias), {}
    if "axis" in bias:
        figures["axis"] = axis_figure(f"{title}: checks of the {axis} axis", bias)
    if shifted := {each["word"]: each for each in bias["most_shifted"][:_MOST_SHIFTED]}:
        figures["shifted"] = _words(f"{title}: the most shifted words", bias, shifted, [_latest(bias)])
    figures["direction"] = turning_figure(f"{title}: how the {axis} axis turns", [bias])
    figures["pairs"] = firmness_figure(f"{title}: how firm the axis is", bias)
    if occupations := terms.census(bias):
        figures["census"] = census_figure(f"{title}: occupations and the census", bias, occupations)
    if terms.associations(bias):
        figures["weat"] = weat_figure(f"{title}: word embedding association tests", bias)
    return _disclaimed(figures, bias)


def _latest(bias: BiasResult) -> _Layer:
    return _Layer(("bias", "low", "high"), f"on the axis of {terms.period_name(bias['years'][-1])}")


def _disclaimed(figures: dict[str, Figure], bias: BiasResult) -> dict[str, Figure]:
    for figure in figures.values() if terms.is_invalid(bias) else ():
        figure.suptitle(f"{terms.disclaimer(bias)}\n{figure.get_suptitle()}", parse_math=False)
    return figures


def _trajectory(title: str, bias: BiasResult, trajectory: WordResult) -> Figure:
    """Draw the left of Figure 1 of Li et al."""
    years = bias["years"]
    figure, (axes,) = new_figure(title, size=(8, 5))
    plots.draw_curve(axes, years, trajectory, ("similarity", "similarity_low", "similarity_high"), color=BLUE)
    band = f", with {terms.band_name(bias)}" if terms.band_name(bias) else ""
    axes.set_ylabel(f"likeness (cosine) to its use\nin {terms.period_name(years[-1])}{band}")
    lists = terms.neighbours_in_use(bias, trajectory)
    lists = [*lists[: -1 : 1 + (len(lists) - 1) // _MOST_LISTS], lists[-1]]
    below: Json = {"xycoords": "axes fraction", "ha": "center", "va": "top"}
    for position, period in enumerate(lists):
        year = period["year"]
        axes.plot(year, trajectory["similarity"][years.index(year)], "o", color=BLUE, clip_on=False)
        place = ((position + 0.5) / len(lists), -0.14)
        axes.annotate(terms.period_name(year), place, color=BLUE, **below)
        axes.annotate("\n".join(period["words"][:10]), place, (0, -14), textcoords="offset points", fontsize=8, **below)
    axes.locator_params("y", nbins=5, steps=plots.TICK_STEPS)
    plots.time_axis(axes, bias)
    return plots.finish(figure)


def _words(title: str, bias: BiasResult, words: Mapping[str, Band], layers: Sequence[_Layer]) -> Figure:
    """Draw the right of Figure 1 of Li et al., with a panel for each word so that their bands stay apart."""
    shown = dict(islice(words.items(), plots.MOST_PANELS))
    names = [f"{word} (rare)" if each.get("rare") else word for word, each in shown.items()]
    figure, panels = plots.panel_grid(title, names)
    lines: dict[str, Artist] = {}
    for axes, found in zip(panels, shown.values(), strict=True):
        for layer in layers:
            style = {"color": layer.colour, "linestyle": layer.line}
            lines[layer.label] = plots.draw_curve(axes, bias["years"], found, layer.keys, **style)
        if "baseline" in bias:
            (lines["median of all words"],) = axes.plot(bias["years"], bias["baseline"]["bias"], ":", color=GREY)
        plots.time_axis(axes, bias)
    figure.supylabel(plots.pole_arrows(bias, "bias"), fontsize=10)
    legend = [(line, label) for label, line in lines.items()]
    legend += [*plots.band_key(bias, layers[0].colour, layers[0].band), *plots.window_key(bias)]
    return plots.finish(figure, legend, columns=4 if len(legend) == 4 else 3)


def turning_figure(title: str, corpora: Sequence[BiasResult]) -> Figure:
    """Draw Figure 2 of Li et al., for one corpus or several. The window is that of the first.

    Only a single corpus has bands. Where those would flatten its curves, they get a second row with its own scale.
    """
    first = corpora[0]
    has_bands = len(corpora) == 1 and bool(first["direction"].get("similarity_low"))
    rows = 2 if has_bands and any(_is_wide(first["direction"], key) for key in _TURNS) else 1
    figure, panels = new_figure(title, columns=len(_TURNS), rows=rows, size=(8, 3.8 if rows == 1 else 5.6))
    years = [min(bias["years"][0] for bias in corpora), max(bias["years"][-1] for bias in corpora)]
    lines: dict[int, tuple[Artist, str]] = {}
    for place, (axes, (key, label)) in enumerate(zip(panels, cycle(_TURNS.items()))):
        is_banded = has_bands and place // len(_TURNS) == rows - 1
        keys = (key, f"{key}_low", f"{key}_high") if is_banded else (key,)
        for number, (bias, colour, dashes) in enumerate(zip(corpora, cycle(COLOURS), cycle(plots.LINE_STYLES))):
            line = plots.draw_curve(axes, bias["years"], bias["direction"], keys, color=colour, linestyle=dashes)
            lines[number] = (line, f"{bias['name']} (invalid axis)" if terms.is_invalid(bias) else bias["name"])
        if is_banded and rows > 1:
            axes.margins(y=0.25)
            label = f"the same, with its whole {terms.band_name(first)}"
        if key == "derivative":
            axes.axhline(0, color=GREY, linewidth=0.8)
        elif axes.get_ylim()[1] > 1:  # no cosine is above 1
            low = axes.get_ylim()[0]
            axes.set_ylim(low, 1 + 0.03 * (1 - low))
        axes.set_title(label, fontsize=10)
        plots.time_axis(axes, first, years)
    legend = list(lines.values()) if len(corpora) > 1 else []
    legend += (plots.band_key(first, BLUE) if has_bands else []) + plots.window_key(first, years)
    return plots.finish(figure, legend, columns=3)


def _is_wide(curves: Mapping[Any, Sequence[float]], key: str) -> bool:
    """Tell whether a curve's band is so much wider than its own range that the curve would look flat."""
    values = curves[key]
    band = max(curves.get(f"{key}_high") or values) - min(curves.get(f"{key}_low") or values)
    return band > _WIDE_BAND * (max(values) - min(values))


def firmness_figure(title: str, bias: BiasResult) -> Figure:
    """Draw how much the pairs agree in each period, and how far the direction turns when one is left out."""
    without = {f"{pair['male']}/{pair['female']}": pair["cosine_without"] for pair in bias["pairs"]}
    pairs = [(name, cosine) for name, cosine in without.items() if cosine is not None]
    pairs.sort(key=lambda each: -each[1])
    figure, panels = new_figure(title, columns=1 + bool(pairs), size=(8, max(3.8, 1.8 + 0.2 * len(pairs))))
    series = {label: bias["direction"][key] for key, label in _FIRMNESS.items() if key in bias["direction"]}
    legend: list[tuple[Artist, str]] = [
        (panels[0].plot(bias["years"], values, color=colour, linestyle=style)[0], label)
        for (label, values), colour, style in zip(series.items(), COLOURS, plots.LINE_STYLES, strict=False)
    ]
    panels[0].set_ylim(min(0, *map(min, series.values())), 1.03)
    panels[0].set_title("agreement of the {}–{} pairs".format(*bias["poles"]), fontsize=10)
    plots.time_axis(panels[0], bias)
    if pairs:
        axes, (names, cosines) = panels[1], zip(*pairs, strict=True)
        axes.barh(range(len(pairs)), cosines, color=GREY, height=0.6)
        axes.set_yticks(range(len(pairs)), names, fontsize=9)
        axes.set_xlim(min(0, *cosines), 1)
        axes.set_title("lowest cosine when a pair is left out", fontsize=10)
        axes.grid(False, axis="y")
        axes.grid(axis="x", alpha=0.25)
    return plots.finish(figure, legend + plots.window_key(bias), columns=2)


def census_figure(title: str, bias: BiasResult, found: Census) -> Figure:
    """Draw the occupations against their census shares, and that correlation over time."""
    figure, (scatter, history) = new_figure(title, columns=2, size=(8, 4.4))
    latest = found["latest"]
    shares, biases = [each["share"] for each in latest], [each["bias"] for each in latest]
    (occupations,) = scatter.plot(shares, biases, "D", color=GREEN, markersize=3, clip_on=False)
    scatter.axhline(0, color=GREY, linewidth=0.8)
    scatter.xaxis.set_major_formatter(PercentFormatter(1))
    scatter.set(xlim=(0, 1), xlabel=f"share of women, census of {found['census_years'][-1]}")
    scatter.set_ylabel(plots.pole_arrows(bias, "bias"))
    scatter.set_title(f"each occupation in {terms.period_name(found['years'][-1])}", fontsize=10)

    cosine = _tested_curve(history, found["years"], found["correlation"], found["p_value"])
    (distance,) = history.plot(found["years"], found["relative_norm_correlation"], "--", color=ORANGE)
    legend = [(occupations, "an occupation"), (cosine, "correlation, by bias")]
    legend += [(distance, "correlation, by relative norm distance"), _significant_key()]
    history.axhline(0, color=GREY, linewidth=0.8)
    history.set_ylim(-1, 1)
    history.set_title("correlation with the share, in each period", fontsize=10)
    plots.time_axis(history, bias)
    plots.finish(figure, [*legend, *plots.window_key(bias)], columns=3)
    _name_points(figure, scatter, latest)
    return figure


def weat_figure(title: str, bias: BiasResult) -> Figure:
    """Draw each association test's effect size over time, with the significant periods marked."""
    tests = terms.associations(bias)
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
    axes.plot(
        [years[t] for t in below],
        [values[t] for t in below],
        "o",
        color=BLUE,
        markersize=4,
        clip_on=False,
        in_layout=False,
    )
    return line


def _significant_key() -> tuple[Artist, str]:
    return Line2D([], [], marker="o", linestyle="", color=BLUE, markersize=4), f"a period with p < {SIGNIFICANT}"


def _name_points(figure: Figure, axes: Axes, points: Sequence[Occupation]) -> None:
    """Name the most biased first, on whichever side has room, and none that would cover a point or another name."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    places = axes.transData.transform([(point["share"], point["bias"]) for point in points])
    taken = [Bbox([place - 2, place + 2]) for place in places]
    for point in sorted(points, key=lambda each: -abs(each["bias"])):
        label = axes.annotate(point["word"], (point["share"], point["bias"]), (0, 0), textcoords="offset points")
        label.set(va="center", fontsize=8, parse_math=False, in_layout=False)
        for offset, side in ((4, "left"), (-4, "right")):
            label.set(position=(offset, 0), ha=side)
            box = label.get_window_extent()
            if axes.bbox.x0 <= box.x0 and box.x1 <= axes.bbox.x1 and not box.count_overlaps(taken):
                taken.append(box)
                break
        else:
            label.remove()
