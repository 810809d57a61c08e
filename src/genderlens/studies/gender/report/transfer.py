"""Meaning or grammar? The table, figure and sentences of the tests across languages."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import PercentFormatter

from genderlens.report.drawing import GREY, Drawing, notice_figure
from genderlens.report.table import Table
from genderlens.studies.gender.report.names import CONDITIONS
from genderlens.studies.gender.report.sentences import data_note
from genderlens.studies.gender.results import Language, TransferKey, TransferPair, TransferTest

_TITLE = "Meaning or grammar? Each language's gender and the other languages' vectors"
# Each column's test, key and format.
_COLUMNS: dict[str, tuple[TransferTest, TransferKey, str]] = {
    "from own vectors": ("shared", "own", ".1%"),
    "from other vectors": ("shared", "other", ".1%"),
    "by copying gender": ("shared", "copied", ".1%"),
    "difference": ("shared", "difference", "+z.1%"),
    "low": ("shared", "low", "+z.1%"),
    "high": ("shared", "high", "+z.1%"),
    "Holm p (difference)": ("shared", "p_holm", ".2g"),
    "meaning": ("meaning", "accuracy", ".1%"),
    "Holm p (meaning)": ("meaning", "p_holm", ".2g"),
    "grammar": ("grammar", "accuracy", ".1%"),
    "grammar control": ("grammar", "control", ".1%"),
    "Holm p (grammar)": ("grammar", "p_holm", ".2g"),
}
_Panel = tuple[TransferTest, TransferKey, float, str]
"""A panel's test, key, value under no effect, and title."""
_PANELS: Sequence[_Panel] = (
    ("shared", "difference", 0.0, "all concepts: the row's gender,\nown vectors minus the column's"),
    ("meaning", "accuracy", 0.5, "where genders differ: follows\nthe row's gender (meaning)"),
    ("grammar", "accuracy", 0.5, "where genders differ: follows\nthe column's gender (grammar)"),
)


def transfer_table(transfer: Mapping[str, Sequence[TransferPair]], gender: Mapping[str, Language]) -> Table:
    """Return a row for each ordered pair of languages in each condition."""
    rows = [
        {
            "condition": condition,
            "gender of": gender[pair["gender"]]["name"],
            "vectors of": gender[pair["vectors"]]["name"],
            "concepts": pair["concepts"],
            "differing": pair["differing_concepts"],
            **{column: (pair[test] or {}).get(key) for column, (test, key, _) in _COLUMNS.items()},
            "reading": pair_sentence(pair, gender),
        }
        for condition, pairs in transfer.items()
        for pair in pairs
    ]
    formats = {"concepts": ",", "differing": ","} | {column: spec for column, (*_, spec) in _COLUMNS.items()}
    headings = {column: column.replace("Holm p", "corrected p") for column in _COLUMNS}
    headings |= {"differing": "of differing gender", "low": "interval from", "high": "to"}
    header = ("condition", "gender of", "vectors of", *formats, "reading")
    return Table("transfer", f"{_TITLE}, in balanced accuracy", rows, formats, header, headings)


def pair_sentence(pair: TransferPair, gender: Mapping[str, Language]) -> str:
    """Say whose vectors predict a language's gender better, and whether that points to meaning or to grammar."""
    languages = [gender[pair["gender"]], gender[pair["vectors"]]]
    a, b = (language["name"] for language in languages)
    if not (shared := pair["shared"]):
        notes = [f"{language['name']} has {note}" for language in languages if (note := data_note(language))]
        return f"{a} gender is not tested on {b} vectors ({' and '.join(notes) or pair['note']})."
    scores = f"{shared['own']:.0%} against {shared['other']:.0%}"
    if shared["significant"]:
        how = "better" if shared["difference"] > 0 else "worse"
        start = f"{a} gender is predicted {how} from its own vectors than from {b} ones ({scores})"
    else:
        start = (
            f"{a} gender may or may not be predicted as well from {b} vectors as from its own (its own lead by "
            f"{100 * shared['low']:+.0f} to {100 * shared['high']:+.0f} points, not significant after correction)"
        )
    if not pair["meaning"]:
        return f"{start}, and too few concepts tell meaning from grammar ({pair['note']})."
    signs = [
        f"{name} gender ({found['accuracy']:.0%}), which points to {cause}"
        for name, cause, found in ((a, "meaning", pair["meaning"]), (b, "grammar", pair["grammar"]))
        if found and found["significant"]
    ]
    end = f"{b} vectors follow {', and '.join(signs)}" if signs else "neither meaning nor grammar is shown or ruled out"
    return f"{start}, and on the {pair['differing_concepts']} concepts whose genders differ, {end}."


def transfer_figure(transfer: Mapping[str, Sequence[TransferPair]], gender: Mapping[str, Language]) -> Figure:
    """Draw a row of matrices for each condition. Languages that are in no tested pair are left out."""
    tested = [pair for pairs in transfer.values() for pair in pairs if pair["shared"]]
    codes = {code for pair in tested for code in (pair["gender"], pair["vectors"])}
    names = {code: language["name"] for code, language in gender.items() if code in codes}
    if not names:
        return notice_figure(_TITLE, "No pair of languages has enough data.")
    side = max(2.9, 0.42 * len(names))
    figure = Drawing(figsize=(3 * side + 1.4, len(transfer) * side + 1.8), dpi=130, layout="constrained")
    figure.suptitle(_TITLE)
    panels = figure.subplots(len(transfer), len(_PANELS), squeeze=False, sharex=True, sharey=True)
    for row, (condition, pairs) in zip(panels, transfer.items(), strict=True):
        row[0].set_ylabel(f"{CONDITIONS[condition]}\ngender of")
        for axes, panel in zip(row, _PANELS, strict=True):
            image = _matrix(axes, pairs, names, panel)
    for top, bottom, (*_, title) in zip(panels[0], panels[-1], _PANELS, strict=True):
        top.set_title(title, fontsize=10)
        bottom.set_xlabel("vectors of")
    figure.colorbar(image, ax=panels, format=PercentFormatter(1), shrink=0.6, label="above no difference, or chance")
    caption = "Balanced accuracy in percent.   * significant after correction   \u00b7 not tested"
    figure.supxlabel(caption, size=9)
    return figure


def _matrix(axes: Axes, pairs: Sequence[TransferPair], names: Mapping[str, str], panel: _Panel) -> AxesImage:
    test, key, centre, _ = panel
    places = {code: place for place, code in enumerate(names)}
    values = np.full((len(names), len(names)), np.nan)
    for pair in pairs:
        if pair["gender"] not in places or pair["vectors"] not in places:
            continue
        y, x = places[pair["gender"]], places[pair["vectors"]]
        if not (result := pair[test]):
            axes.text(x, y, "\u00b7", ha="center", va="center", color=GREY)
            continue
        values[y, x] = result[key] - centre
        label = f"{round(100 * result[key]):{'d' if centre else '+d'}}{'*' if result['significant'] else ''}"
        colour = "white" if abs(values[y, x]) > 0.27 else "black"
        axes.text(x, y, label, ha="center", va="center", color=colour, fontsize=8)
    axes.set_xticks(range(len(names)), names.values(), rotation=45, ha="right", parse_math=False)
    axes.set_yticks(range(len(names)), names.values(), parse_math=False)
    axes.tick_params(length=0)
    return axes.imshow(values, cmap="PuOr", vmin=-0.5, vmax=0.5, aspect="auto")
