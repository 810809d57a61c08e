"""The small figures beside the answers. One language gets a row for each measure, and several a column each."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.report.drawing import BAND, BLUE, GREY, ORANGE, answer_figure
from genderlens.semantics.settings import GENDER_SCALE
from genderlens.storage import Json
from genderlens.studies.gender.report.answers.questions import Test, context_tests
from genderlens.studies.gender.results import Language

_MOST_LEVEL_NAMES = 6
_COLUMNS_HEIGHT = 1.9


class _Mark(NamedTuple):
    value: float
    low: float
    high: float
    colour: str


class _Marks(NamedTuple):
    """These are one language's measures by their labels, and the band of values that are too small to matter."""

    marks: Mapping[str, _Mark]
    band: Sequence[float] | None


def adjective_figure(tests: Mapping[str, Test], names: Mapping[str, str]) -> Figure:
    """Draw the gap among things beside that among people."""
    languages = {}
    for code, test in tests.items():
        groups = (("nouns for things", test["things"], BLUE), ("nouns for people", test["persons"], ORANGE))
        marks = {
            label: _Mark(own["estimate"], own["low"], own["high"], colour)
            for label, own, colour in groups
            if own["estimate"] is not None
        }
        languages[names[code]] = _Marks(marks, (-test["margin"], test["margin"]) if test["margin"] else None)
    scale = next(iter(tests.values()))["scale"]
    rating = "femininity" if scale == GENDER_SCALE else scale
    label = f"gap in the adjectives' {rating} (feminine less masculine)"
    return _draw(languages, 0, label, "gap in\nrating")[0]


def context_figure(whorf: Json, languages: Mapping[str, Language]) -> Figure:
    """Draw how well gender is guessed without agreement. One language also has the text as written beside it."""
    tests, found = context_tests(whorf, languages), {}
    has_larger = any("part" in test for test in tests.values())
    for code, test in tests.items():
        paper, is_larger = languages[code]["verdicts"], "part" in test
        shown: dict[str, tuple[Test | None, str]] = {"agreement removed": (test, BLUE)}
        if len(tests) == 1:
            own = [each for each in whorf["things"][code] if each["condition"] == "forms"] if is_larger else []
            shown = {"text as written": (own[0] if own else paper.get("forms"), ORANGE), **shown}
        if has_larger:  # beside other languages, Kann's test keeps its own colour where it stands alone
            shown["agreement removed"] = (test if is_larger else None, BLUE)
            shown["the same, Kann's test"] = (paper.get(NEUTRAL), GREY)
        marks = {
            label: _Mark(each["balanced_accuracy"], each["interval"][0], each["interval"][1], colour)
            for label, (each, colour) in shown.items()
            if each and each["tested"]
        }
        found[languages[code]["name"]] = _Marks(marks, (0.5, 0.5 + test["margin"]) if test["tested"] else None)
    figure, axes = _draw(found, 0.5, "gender guessed right (chance is 50%)", "guessed\nright")
    (axes.xaxis if len(found) == 1 else axes.yaxis).set_major_formatter(lambda share, _: f"{100 * share:g}%")
    return figure


def _draw(languages: Mapping[str, _Marks], nothing: float, label: str, short_label: str) -> tuple[Figure, Axes]:
    """Draw the marks against a line at `nothing`, the value where there is no effect."""
    if len(languages) > 1:
        return _columns(languages, nothing, short_label)
    ((marks, band),) = languages.values()
    figure, axes = answer_figure(list(marks) or ["too few nouns"], label)
    axes.axvline(nothing, color="black", linewidth=1)
    if band:
        axes.axvspan(band[0], band[1], **BAND)
        axes.text(sum(band) / 2, 1.03, "too small to matter", transform=axes.get_xaxis_transform(), ha="center", size=7)
    for y, mark in enumerate(marks.values()):
        axes.hlines(y, mark.low, mark.high, color=mark.colour, linewidth=2)
        axes.plot(mark.value, y, "o", color=mark.colour, markersize=5)
    return figure, axes


def _columns(languages: Mapping[str, _Marks], nothing: float, label: str) -> tuple[Figure, Axes]:
    figure, axes = answer_figure([], "")
    figure.set_figheight(_COLUMNS_HEIGHT)
    axes.axhline(nothing, color="black", linewidth=1)
    legend: dict[str, Artist] = {}
    for x, (marks, band) in enumerate(languages.values()):
        if band:
            legend["too small to matter"] = axes.fill_between([x - 0.4, x + 0.4], band[0], band[1], **BAND)
        if not marks:
            axes.annotate("no\ntest", (x, 0.6), xycoords=axes.get_xaxis_transform(), ha="center", size=7, color=GREY)
        for place, (name, mark) in enumerate(marks.items()):
            centre = x + 0.3 * (place - (len(marks) - 1) / 2)
            axes.vlines(centre, mark.low, mark.high, color=mark.colour, linewidth=1.5)
            legend[name] = axes.plot(centre, mark.value, "o", color=mark.colour, markersize=3.5)[0]
    slant: Json = {"rotation": 20, "ha": "right", "rotation_mode": "anchor"}
    slant = slant if len(languages) > _MOST_LEVEL_NAMES else {}
    axes.set_xticks(range(len(languages)), list(languages), parse_math=False, size=7.5, **slant)
    axes.set_xlim(-0.5, len(languages) - 0.5)
    axes.set_ylabel(label, size=8)
    figure.legend(legend.values(), legend, loc="outside upper right", ncols=3, frameon=False, fontsize=7.5, borderpad=0)
    return figure, axes
