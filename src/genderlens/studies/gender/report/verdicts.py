"""The verdicts and their controls, as tables and a figure."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Literal

from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from genderlens.report.drawing import BAND, GREY, new_figure
from genderlens.report.table import Table
from genderlens.storage import Json
from genderlens.studies.gender.report.figures import CONDITION_COLOURS, legend_above, verdict_marker
from genderlens.studies.gender.report.names import CONDITIONS, VERDICTS, first_seed
from genderlens.studies.gender.report.sentences import TOO_LITTLE_DATA, data_note
from genderlens.studies.gender.report.tables.embeddings import withhold
from genderlens.studies.gender.results import Language, LanguageVerdict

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
    yield _verdict_table(gender, "verdicts", "The statistics behind each verdict")
    yield _verdict_table(gender, "cross_validation", "The same test on all nouns, animates included")
    rows = []
    for language in gender.values():
        for condition, verdict in language["verdicts"].items():
            controls = {column: verdict.get(key) for column, (key, _) in _CONTROLS.items()}
            rows.append(withhold({"language": language["name"], "condition": condition} | controls, language, controls))
    formats = {column: spec for column, (_, spec) in _CONTROLS.items()}
    headings = {"MLP": "network", "collapsed configurations": "collapsed networks"}
    legend = (
        "The first four scores are balanced accuracies. A linear probe should not do clearly better than the network. "
        "Shuffled genders, and a noun's frequency alone, should score 50%. Compression above 1 means that the vectors "
        "shorten a description of the nouns' genders. A collapsed network gives all nouns one gender. The last column "
        "is how often an effect as large as the margin is found when it is planted in the vectors."
    )
    if first_seed(gender.values()):
        legend += " The network's score is the mean over the seeds, and the controls are those of the first seed."
    header = ("language", "condition", *formats)
    yield Table("controls", "Checks on the probe", rows, formats, header, headings, legend=legend)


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
    header = ("language", "condition", "verdict", "nouns", *formats)
    headings = {"low": "interval from", "high": "to", "s.d. over seeds": "spread over seeds"}
    legend = (
        "The p comes from shuffling the nouns' genders and choosing the probe anew. Its correction is Holm's, over all "
        "languages and versions of the text with enough data. The smallest effect is the gain over chance that would "
        "be found four times in five."
    )
    return Table(key.replace("_", "-"), title, rows, {"nouns": ","} | formats, header, headings, legend=legend)


def verdict_figure(gender: Mapping[str, Language], *, margin: float) -> Figure:
    """Draw each balanced accuracy with its interval and verdict, over the shaded `margin` above chance."""
    size, is_alone = (max(8.5, 1.15 * len(gender)), 4.4), len(gender) == 1
    title = "Can an inanimate noun's gender be predicted from its contexts?"
    figure, (axes,) = new_figure(title, size=size)
    band = axes.axhspan(0.5, 0.5 + margin, label="too close to chance to matter", **BAND)
    axes.axhline(0.5, color="black", linewidth=1)
    places = {}
    for x, language in enumerate(gender.values()):
        if data_note(language):
            axes.text(x, 0.75, TOO_LITTLE_DATA.replace(" data", "\ndata"), ha="center", va="center", weight="bold")
            continue
        conditions = [condition for condition in CONDITIONS if condition in language["verdicts"]]
        for place, condition in enumerate(conditions):
            verdict, colour = language["verdicts"][condition], CONDITION_COLOURS[condition]
            centre = x + (1 if is_alone else 0.7) * ((place + 0.5) / len(conditions) - 0.5)
            axes.vlines(centre, verdict["interval"][0], verdict["interval"][1], color=colour, linewidth=1.8)
            axes.add_line(verdict_marker(verdict["verdict"], colour, [centre], [verdict["balanced_accuracy"]]))
            places[centre] = condition
    for x in range(1, len(gender)):
        axes.axvline(x - 0.5, color=GREY, alpha=0.25, linewidth=0.8)
    names = [language["name"] for language in gender.values()]
    if is_alone:
        axes.set_xticks(list(places), [textwrap.fill(CONDITIONS[condition], 14) for condition in places.values()])
        axes.set_xlabel(names[0], parse_math=False)
    else:
        axes.set_xticks(range(len(gender)), names, parse_math=False)
        used = [key for key in CONDITIONS if key in places.values()]
        legend_above(axes, [Patch(color=CONDITION_COLOURS[key], label=CONDITIONS[key]) for key in used])
    axes.set(xlim=(-0.5, len(gender) - 0.5), ylabel="balanced accuracy, with its interval")
    axes.set_ylim(min(0.4, axes.get_ylim()[0]), 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    handles = [*(verdict_marker(name, "black", [], []) for name in VERDICTS), band]
    figure.legend(handles=handles, loc="outside lower center", ncols=4, frameon=False, fontsize=9)
    return figure
