"""Figures of the bias study, after those of Li, Bamler & Mandt."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from genderlens.report.bias_terms import associations, axis_name, band_name, census, followed, period_name, pole_arrows
from genderlens.report.direction_figures import firmness_figure, turning_figure
from genderlens.report.drawing import BLUE, GREEN, ORANGE, new_figure
from genderlens.report.list_figures import census_figure, weat_figure
from genderlens.report.time_plots import band_key, draw_curve, finish, panel_grid, time_axis, window_key
from genderlens.storage import Json

_MOST_LISTS = 8
_MOST_PANELS = 24
_MOST_SHIFTED = 6


class _Layer(NamedTuple):
    keys: tuple[str, str, str]
    """The curve, and the ends of its band."""
    label: str
    colour: str = BLUE
    line: str = "-"
    band: str | None = None
    """What the band shows, if not the posterior."""


def bias_figures(title: str, bias: Json) -> dict[str, Figure]:
    """By file name. The first word that occurs is the one whose neighbours are drawn."""
    axis, found = axis_name(bias), followed(bias)
    latest = _Layer(("bias", "low", "high"), f"direction of {period_name(bias['years'][-1])}")
    own = _Layer(("bias_own_direction", "own_low", "own_high"), "each period's own direction", ORANGE, "--")
    without = _Layer(("bias", "without_pair_low", "without_pair_high"), "all pairs", GREEN, band="one pair left out")
    figures = {}
    if found:
        word = next(iter(found))
        figures["trajectory"] = _trajectory(f"{title}: “{word}” and its nearest neighbours", bias, found[word])
        words = "words" if len(found) <= _MOST_PANELS else f"the first {_MOST_PANELS} words"
        figures["bias"] = _words(f"{title}: {axis} bias of {words}", bias, found, [latest, own])
        if without.keys[1] in found[word]:
            figures["without-pair"] = _words(f"{title}: bias of {words} without each pair", bias, found, [without])
    if shifted := {each["word"]: each for each in bias["most_shifted"][:_MOST_SHIFTED]}:
        figures["shifted"] = _words(f"{title}: the most shifted words", bias, shifted, [latest])
    figures["direction"] = turning_figure(f"{title}: the {axis} direction", [bias])
    figures["pairs"] = firmness_figure(f"{title}: how firm the direction is", bias)
    if census(bias):
        figures["census"] = census_figure(f"{title}: occupations and the census", bias)
    if associations(bias):
        figures["weat"] = weat_figure(f"{title}: word embedding association tests", bias)
    return figures


def _trajectory(title: str, bias: Json, trajectory: Json) -> Figure:
    """Figure 1, left."""
    years = bias["years"]
    figure, (axes,) = new_figure(title, size=(8, 5))
    draw_curve(axes, years, trajectory, ("similarity", "similarity_low", "similarity_high"), color=BLUE)
    band = f", with {band_name(bias)}" if band_name(bias) else ""
    axes.set_ylabel(f"cosine with its vector\nof {period_name(years[-1])}{band}")
    lists = trajectory["neighbours"]
    lists = [*lists[: -1 : 1 + (len(lists) - 1) // _MOST_LISTS], lists[-1]]
    for position, period in enumerate(lists):
        year = period["year"]
        axes.plot(year, trajectory["similarity"][years.index(year)], "o", color=BLUE, clip_on=False)
        place = ((position + 0.5) / len(lists), -0.14)
        axes.annotate(period_name(year), place, xycoords="axes fraction", ha="center", va="top", weight="bold")
        axes.annotate(
            "\n".join(period["words"][:10]),
            place,
            (0, -14),
            xycoords="axes fraction",
            textcoords="offset points",
            ha="center",
            va="top",
            fontsize=8,
        )
    time_axis(axes, bias)
    return finish(figure)


def _words(title: str, bias: Json, words: Mapping[str, Json], layers: Sequence[_Layer]) -> Figure:
    """Figure 1, right, with a panel for each word so that their bands stay apart."""
    shown = dict(islice(words.items(), _MOST_PANELS))
    figure, panels = panel_grid(title, [f"{word} (rare)" if each.get("rare") else word for word, each in shown.items()])
    lines: dict[str, Artist] = {}
    for axes, found in zip(panels, shown.values(), strict=True):
        for layer in layers:
            style = {"color": layer.colour, "linestyle": layer.line}
            lines[layer.label] = draw_curve(axes, bias["years"], found, layer.keys, **style)
        time_axis(axes, bias)
    figure.supylabel(f"cosine:   {pole_arrows(bias)}", fontsize=10)
    legend = [(line, label) for label, line in lines.items()]
    return finish(figure, [*legend, *band_key(bias, layers[0].colour, layers[0].band), *window_key(bias)])
