"""Both tests with meaning held fixed, in one figure with a row for each language."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from genderlens.report.drawing import BAND, BLUE, GREEN, GREY, ORANGE, new_figure
from genderlens.storage import Json
from genderlens.studies.gender.report.whorf.sentences import Result, lead_test, level
from genderlens.studies.gender.report.whorf.tables import adjective_tests, paper_accuracy
from genderlens.studies.gender.results import Language

_APART = 0.16


def whorf_figure(whorf: Result, languages: Mapping[str, Language]) -> Figure:
    """Draw the adjective test beside the probe on all things, each with its intervals, margins and verdicts."""
    names = {code: language["name"] for code, language in languages.items()}
    tests, things = adjective_tests(whorf, names), whorf["things"]
    labels = [name for code, name in names.items() if name in tests or code in things]
    rows = {label: row for row, label in enumerate(dict.fromkeys([*labels, *tests]))}
    columns, title = bool(tests) + bool(things), "Does grammatical gender change how things are spoken of?"
    figure, panels = new_figure(title, columns=columns, size=(2 + 4.8 * columns, 2.5 + 0.42 * len(rows)), share_y=True)
    if tests:
        _draw_adjectives(panels[0], {rows[label]: result for label, result in tests.items()})
    if things:
        _draw_things(panels[-1], {rows[names[code]]: (own, languages[code]) for code, own in things.items()})
    for axes in panels:
        axes.grid(axis="y", visible=False)
        if len(rows) > len(labels):
            axes.axhline(len(labels) - 0.5, color=GREY, linewidth=0.8)
        handles = dict(zip(*axes.get_legend_handles_labels()[::-1], strict=True))
        # The legend lies a fixed distance below the panel, however tall that is.
        place: Json = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 4.5, "ncols": 2}
        axes.legend(handles.values(), handles, frameon=False, fontsize=8.5, **place)
    panels[0].set_yticks(list(rows.values()), list(rows), parse_math=False)
    panels[0].set_ylim(len(rows) - 0.5, -0.5)
    return figure


def _draw_adjectives(axes: Axes, tests: Mapping[int, Result]) -> None:
    axes.axvline(0, color="black", linewidth=1)
    for row, result in tests.items():
        for key, label, colour, shift in (("things", "things", BLUE, -1), ("persons", "people, as a check", ORANGE, 1)):
            if (own := result[key])["estimate"] is not None:
                _interval(axes, row + shift * _APART, own["estimate"], (own["low"], own["high"]), colour, label)
        if margin := result["margin"]:
            axes.fill_betweenx([row - 0.4, row + 0.4], -margin, margin, label="too small to matter", **BAND)
        _verdict(axes, row, result["verdict"])
    first = next(iter(tests.values()))
    axes.set_title("Adjectives of feminine and masculine nouns", fontsize=10)
    label = f"gap in the {first['scale']} rating, feminine less masculine, with its {level(first['alpha'])} interval"
    axes.set_xlabel(label, fontsize=9, parse_math=False)


def _draw_things(axes: Axes, things: Mapping[int, tuple[list[Json], Language]]) -> None:
    axes.axvline(0.5, color="black", linewidth=1)
    for row, (tests, language) in things.items():
        for part, colour, shift in (("underived", BLUE, -1), ("all", GREEN, 1)):
            if (own := lead_test(tests, part))["tested"]:
                _interval(
                    axes, row + shift * _APART, own["balanced_accuracy"], own["interval"], colour, f"{part} things"
                )
        if (lead := lead_test(tests))["tested"]:
            axes.fill_betweenx([row - 0.4, row + 0.4], 0.5, 0.5 + lead["margin"], label="too small to matter", **BAND)
        if (paper := paper_accuracy(language)) is not None:
            axes.plot(paper, row, "x", color=GREY, label="Kann's smaller test")
        _verdict(axes, row, lead["verdict"] if lead["tested"] else "too little data")
    axes.set_title("Gender guessed from contexts, agreement removed", fontsize=10)
    axes.set_xlabel("balanced accuracy within class and frequency", fontsize=9)
    axes.locator_params(axis="x", steps=[1, 2, 5, 10])  # a step of 2.5 would be labelled as 2
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _interval(axes: Axes, y: float, value: float, ends: tuple[float, float], colour: str, label: str) -> None:
    axes.hlines(y, *ends, color=colour, linewidth=1.8)
    axes.plot(value, y, "o", color=colour, markersize=4.5, label=label)


def _verdict(axes: Axes, row: int, verdict: str) -> None:
    weight = "bold" if verdict.endswith("effect") else "normal"
    axes.text(
        1.01, row, verdict.replace("_", " "), transform=axes.get_yaxis_transform(), va="center", size=9, weight=weight
    )
