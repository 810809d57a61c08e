"""Figures of the bias study, after those of Li, Bamler & Mandt."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from genderlens.report.drawing import BLUE, COLOURS, GREY, RED, new_figure
from genderlens.storage import Json

_MOVEMENT = (1963, 1980)  # the Women's Rights Movement, as the paper dates it
_MOST_LISTS = 8
_LINE_STYLES = ("-", "--", ":", "-.")


def bias_figures(title: str, bias: Json) -> dict[str, Figure]:
    """By file name. The first word that occurs is the one whose neighbours are drawn."""
    years = bias["years"]
    found = {word: trajectory for word, trajectory in bias["words"].items() if trajectory["count"]}
    figures = {}
    if found:
        word = next(iter(found))
        figures["trajectory"] = _trajectory(f"{title}: “{word}” and its nearest neighbours", years, found[word])
        figures["bias"] = _lines(
            f"{title}: gender bias of words", years, {word: each["bias"] for word, each in found.items()}
        )
    if shifted := bias["most_shifted"][: len(COLOURS)]:
        figures["shifted"] = _lines(
            f"{title}: the most shifted words", years, {each["word"]: each["bias"] for each in shifted}
        )
    return figures | {"direction": _direction(f"{title}: the gender direction", years, bias["direction"])}


def _trajectory(title: str, years: Sequence[int], trajectory: Json) -> Figure:
    """Figure 1, left."""
    figure, (axes,) = new_figure(title, size=(8, 5))
    axes.plot(years, trajectory["similarity"], color=BLUE)
    axes.set_ylabel(f"cosine with its vector of {years[-1]}")
    lists = trajectory["neighbours"]
    lists = [*lists[: -1 : 1 + (len(lists) - 1) // _MOST_LISTS], lists[-1]]
    for position, period in enumerate(lists):
        axes.plot(period["year"], trajectory["similarity"][years.index(period["year"])], "o", color=BLUE)
        place = ((position + 0.5) / len(lists), -0.14)
        axes.annotate(str(period["year"]), place, xycoords="axes fraction", ha="center", va="top", weight="bold")
        words = "\n".join(period["words"][:10])
        axes.annotate(
            words,
            place,
            (0, -14),
            xycoords="axes fraction",
            textcoords="offset points",
            ha="center",
            va="top",
            fontsize=8,
        )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    return figure


def _lines(title: str, years: Sequence[int], series: Mapping[str, Sequence[float]]) -> Figure:
    """Figure 1, right."""
    figure, (axes,) = new_figure(title)
    for number, (word, values) in enumerate(series.items()):
        axes.plot(
            years,
            values,
            color=COLOURS[number % len(COLOURS)],
            linestyle=_LINE_STYLES[number % len(_LINE_STYLES)],
            label=word,
        )
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set_ylabel(f"cosine with the direction of {years[-1]}\n← male      female →")
    _time_axis(axes, years)
    figure.legend(loc="outside right center", frameon=False)
    return figure


def _direction(title: str, years: Sequence[int], direction: Json) -> Figure:
    """Figure 2, and how much of the pairs' variance the direction explains."""
    labels = {
        "similarity": f"cosine with the direction of {years[-1]}",
        "derivative": "its change per year",
        "explained_variance": "share of variance explained",
    }
    figure, panels = new_figure(title, columns=len(labels), size=(10, 3.5))
    for axes, (key, label) in zip(panels, labels.items(), strict=True):
        axes.plot(years, direction[key], color=BLUE)
        axes.set_title(label, fontsize=10)
        _time_axis(axes, years)
    panels[-1].set_ylim(0, 1)
    if (legend := panels[0].get_legend_handles_labels())[0]:
        figure.legend(*legend, loc="outside lower center", frameon=False)
    return figure


def _time_axis(axes: Axes, years: Sequence[int]) -> None:
    if years[0] < _MOVEMENT[1] and years[-1] > _MOVEMENT[0]:
        axes.axvspan(*_MOVEMENT, color=RED, alpha=0.1, linewidth=0, label="{}–{}".format(*_MOVEMENT))
    axes.set_xlim(years[0], years[-1])
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
