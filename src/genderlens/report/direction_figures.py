"""Figures of the direction itself: how it turns, and how firmly the pairs fix it."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genderlens.report.bias_terms import poles
from genderlens.report.drawing import BLUE, COLOURS, GREY, new_figure
from genderlens.report.time_plots import LINE_STYLES, band_key, draw_curve, finish, time_axis, window_key
from genderlens.storage import Json

_TURNS = {"similarity": "cosine with the latest direction", "derivative": "its change per year"}
_FIRMNESS = {
    "explained_variance": "share of variance explained",
    "estimators_agree": "cosine of first component and mean difference",
    "pair_agreement": "share of pairs that point its way",
}


def turning_figure(title: str, corpora: Sequence[Json]) -> Figure:
    """Figure 2, for one corpus or several. The window is that of the first."""
    figure, panels = new_figure(title, columns=len(_TURNS), size=(8, 3.8))
    years = [min(bias["years"][0] for bias in corpora), max(bias["years"][-1] for bias in corpora)]
    lines: dict[int, tuple[Artist, str]] = {}
    for axes, (key, label) in zip(panels, _TURNS.items(), strict=True):
        for number, bias in enumerate(corpora):
            style = {"color": COLOURS[number % len(COLOURS)], "linestyle": LINE_STYLES[number % len(LINE_STYLES)]}
            line = draw_curve(axes, bias["years"], bias["direction"], (key, f"{key}_low", f"{key}_high"), **style)
            lines[number] = (line, bias.get("name", ""))
        _fit_to_curves(axes, [value for bias in corpora for value in bias["direction"][key]])
        axes.set_title(label, fontsize=10)
        time_axis(axes, corpora[0], years)
    panels[-1].axhline(0, color=GREY, linewidth=0.8)
    named = list(lines.values()) if len(corpora) > 1 else []
    return finish(figure, [*named, *band_key(corpora[0], BLUE), *window_key(corpora[0], years)], columns=3)


def _fit_to_curves(axes: Axes, values: Sequence[float]) -> None:
    """A weak direction's bands are so wide that they would flatten the curves, so they may run off the panel."""
    if room := 1.5 * (max(values) - min(values)):
        low, high = axes.get_ylim()
        axes.set_ylim(max(low, min(values) - room), min(high, max(values) + room))


def firmness_figure(title: str, bias: Json) -> Figure:
    """How much the pairs agree in each period, and how far the direction turns when one is left out."""
    pairs = [pair for pair in bias["pairs"] if pair.get("cosine_without") is not None]
    figure, panels = new_figure(title, columns=1 + bool(pairs), size=(8, max(3.8, 1.8 + 0.2 * len(pairs))))
    series = {label: bias["direction"][key] for key, label in _FIRMNESS.items() if key in bias["direction"]}
    legend: list[tuple[Artist, str]] = [
        (panels[0].plot(bias["years"], values, color=colour, linestyle=style)[0], label)
        for (label, values), colour, style in zip(series.items(), COLOURS, LINE_STYLES, strict=False)
    ]
    panels[0].set_ylim(min(0, *map(min, series.values())), 1.03)
    panels[0].set_title("agreement of the {}–{} pairs".format(*poles(bias)), fontsize=10)
    time_axis(panels[0], bias)
    if pairs:
        axes = panels[1]
        pairs.sort(key=lambda pair: -pair["cosine_without"])
        cosines = [pair["cosine_without"] for pair in pairs]
        axes.barh(range(len(pairs)), cosines, color=GREY, height=0.6)
        axes.set_yticks(range(len(pairs)), [f"{pair['male']}/{pair['female']}" for pair in pairs], fontsize=9)
        axes.set_xlim(min(0, *cosines), 1)
        axes.set_title("lowest cosine when a pair is left out", fontsize=10)
        axes.grid(False, axis="y")
        axes.grid(axis="x", alpha=0.25)
    return finish(figure, legend + window_key(bias), columns=2)
