"""The verdicts and their controls, as tables and a figure."""

from collections.abc import Iterator, Mapping
from typing import Literal

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from genderlens.report.drawing import GREY, new_figure
from genderlens.report.table import Table
from genderlens.storage import Json
from genderlens.studies.gender.report.figures import CONDITION_COLOURS
from genderlens.studies.gender.report.sentences import TOO_LITTLE_DATA, data_note
from genderlens.studies.gender.report.tables import withhold
from genderlens.studies.gender.results import Language, LanguageVerdict

_MARKERS = {"effect": ("o", True), "no_effect": ("s", True), "inconclusive": ("o", False)}
_MOST_LEVEL_LABELS = 6
# Each column's key and format.
_CONTROLS = {
    "MLP": ("balanced_accuracy", ".1%"),
    "linear probe": ("linear_accuracy", ".1%"),
    "shuffled labels": ("shuffled_accuracy", ".1%"),
    "frequency only": ("frequency_accuracy", ".1%"),
    "description length (bits)": ("description_bits", ",.0f"),
    "compression": ("compression", ".2f"),
    "collapsed configurations": ("collapsed_configurations", "d"),
    "of": ("configurations", "d"),
    "planted effects found": ("planted_found", ".0%"),
}


def all_verdicts(language: Language) -> list[LanguageVerdict]:
    """Return the verdicts over the evaluation nouns, and then any from cross-validation."""
    return [*language["verdicts"].values(), *language["cross_validation"].values()]


def verdict_tables(gender: Mapping[str, Language]) -> Iterator[Table]:
    """Yield the statistics behind the verdicts and behind their cross-validation, and then the controls."""
    yield _verdict_table(gender, "verdicts", "The statistics over nouns behind each verdict")
    yield _verdict_table(gender, "cross_validation", "Cross-validation over the whole lexicon, which includes animates")
    rows = []
    for language in gender.values():
        for condition, verdict in language["verdicts"].items():
            controls = {column: verdict.get(key) for column, (key, _) in _CONTROLS.items()}
            rows.append(withhold({"language": language["name"], "condition": condition} | controls, language, controls))
    yield Table("controls", "Controls", rows, {column: spec for column, (_, spec) in _CONTROLS.items()})


def _verdict_table(gender: Mapping[str, Language], key: Literal["verdicts", "cross_validation"], title: str) -> Table:
    formats = dict.fromkeys(("balanced accuracy", "low", "high", "s.d. over seeds"), ".1%")
    formats |= {"p": ".4f", "Holm p": ".4f", "smallest effect": ".1%"}
    rows = []
    for language in gender.values():
        for condition, verdict in language[key].items():
            others = map(verdict.get, ("seed_sd", "p_value", "corrected_p_value", "smallest_effect"))
            figures = (verdict["balanced_accuracy"], *verdict["interval"], *others)
            row: Json = {"language": language["name"], "condition": condition, "verdict": verdict["verdict"]}
            row |= {"nouns": verdict["nouns"], **dict(zip(formats, figures, strict=True))}
            rows.append(withhold(row, language, formats))
    return Table(key.replace("_", "-"), title, rows, {"nouns": ","} | formats)


def verdict_figure(gender: Mapping[str, Language], *, margin: float) -> Figure:
    """Draw each balanced accuracy with its interval and verdict, over the shaded `margin` above chance."""
    size = (max(8, 1.15 * len(gender)), 4.8)
    figure, (axes,) = new_figure("Can an inanimate noun's gender be predicted from its contexts?", size=size)
    band = axes.axhspan(0.5, 0.5 + margin, color=GREY, alpha=0.15, linewidth=0, label="within the margin of chance")
    axes.axhline(0.5, color="black", linewidth=1)
    places = {}
    for x, language in enumerate(gender.values()):
        if data_note(language):
            axes.text(x, 0.75, TOO_LITTLE_DATA.replace(" data", "\ndata"), ha="center", va="center", weight="bold")
            continue
        conditions = [condition for condition in CONDITION_COLOURS if condition in language["verdicts"]]
        for place, condition in enumerate(conditions):
            verdict, colour = language["verdicts"][condition], CONDITION_COLOURS[condition]
            centre = x + 0.7 * ((place + 0.5) / len(conditions) - 0.5)
            axes.vlines(centre, verdict["interval"][0], verdict["interval"][1], color=colour, linewidth=1.8)
            axes.add_line(_marker(verdict["verdict"], colour, [centre], [verdict["balanced_accuracy"]]))
            places[centre] = condition
    for x in range(1, len(gender)):
        axes.axvline(x - 0.5, color=GREY, alpha=0.25, linewidth=0.8)
    axes.set_xticks(range(len(gender)), [language["name"] for language in gender.values()], parse_math=False)
    axes.xaxis.remove_overlapping_locs = False
    font, rotation, pad = (7, 90, 46) if len(places) > _MOST_LEVEL_LABELS else (9, 0, 22)
    axes.set_xticks(list(places), places.values(), minor=True, fontsize=font, rotation=rotation)
    axes.tick_params(axis="x", which="major", length=0, pad=pad)
    axes.set(xlim=(-0.5, len(gender) - 0.5), ylabel="balanced accuracy, with its interval over nouns")
    axes.set_ylim(min(0.4, axes.get_ylim()[0]), 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    handles = [*(_marker(name, "black", [], []) for name in _MARKERS), band]
    figure.legend(handles=handles, loc="outside lower center", ncols=5, frameon=False, fontsize=9)
    return figure


def _marker(verdict: str, colour: str, x: list[float], y: list[float]) -> Line2D:
    shape, filled = _MARKERS[verdict]
    face = colour if filled else "white"
    return Line2D(x, y, color=colour, marker=shape, markerfacecolor=face, linestyle="", zorder=3, label=verdict)
