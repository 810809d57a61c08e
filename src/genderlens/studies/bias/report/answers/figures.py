"""The low figures that stand beside the answers."""

from collections.abc import Sequence
from itertools import cycle
from typing import cast

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from genderlens.diachronic.results import Contrast, Corrected
from genderlens.report.drawing import BLUE, GREEN, GREY, ORANGE, PINK, RED, answer_figure
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.robustness import sign_of
from genderlens.studies.bias.report.answers.evidence import Evidence, change_evidence, group_evidence, leading
from genderlens.studies.bias.report.axis import CHECKS
from genderlens.studies.bias.report.figures import time_plots as plots
from genderlens.studies.bias.report.figures.groups import sides_name
from genderlens.studies.bias.report.groups import WHOLE_TEXT
from genderlens.studies.bias.report.quotes import shortened
from genderlens.studies.bias.report.terms import term_name

_MOST_ROWS = 6
_LONGEST_NAME = 24
_CHECK_NAMES = {
    "anchors": "known words on own side",
    "human_r": "agreement with ratings",
    "grammar_r2": "due to grammar",
}
_CORPUS_STYLES = ((BLUE, "o"), (RED, "X"), (ORANGE, "s"), (PINK, "D"), (GREY, "^"))


def axis_answer_figures(corpora: Sequence[BiasResult]) -> dict[str, Figure]:
    """Return the figure of each corpus's checks by its name, or none if no axis was checked."""
    if not (checked := [bias for bias in corpora if "axis" in bias]):
        return {}
    keys = [key for key in CHECKS if any(bias["axis"].get(key) is not None for bias in checked)]
    figure, axes = answer_figure([_CHECK_NAMES[key] for key in keys], "share or correlation (green is valid)")
    for place, key in enumerate(keys):
        enough = CHECKS[key][1][0]
        start, end = (0, enough) if key == "grammar_r2" else (enough, 1)
        axes.barh(place, end - start, 0.7, start, color=GREEN, alpha=0.2, linewidth=0)
    for bias, (colour, marker) in zip(checked, cycle(_CORPUS_STYLES)):
        values = plots.with_gaps([bias["axis"].get(key) for key in keys])
        label = f"{shortened(bias['name'], _LONGEST_NAME)}: {bias['axis']['verdict']}"
        axes.plot(values, range(len(keys)), marker, color=colour, markersize=5, clip_on=False, label=label)
    axes.set_xlim(min(0, axes.get_xlim()[0]), 1)
    labels = [str(line.get_label()) for line in axes.lines]
    figure.set_figheight(figure.get_figheight() + 0.14 * ((len(labels) - 1) // 2))
    spacing = {"borderpad": 0, "borderaxespad": 0.2, "handletextpad": 0, "columnspacing": 0.8, "labelspacing": 0.1}
    figure.legend(axes.lines, labels, loc="outside upper right", ncols=2, frameon=False, fontsize=8, **spacing)
    return {"answer-axis": plots.finish(figure)}


def term_answer_figures(corpora: Sequence[BiasResult]) -> dict[str, Figure]:
    """Return the figures of the changes and of the groups' differences by their names, where something was tested."""
    found = {"answer-change": change_evidence(corpora), "answer-groups": group_evidence(corpora)}
    leads = {name: leading(own) for name, own in found.items() if own}
    return {name: _estimates(own, name) for name, own in leads.items() if own.tested or own.discovered}


def _rows(found: Evidence, *, whole_text: bool) -> list[tuple[str, Corrected]]:
    """Return what the answer mentions, and then the other terms with the least p, as far as there is room."""
    terms = [(term_name(own.key, is_category=own.is_category), own.result) for own in found.tested]
    extra: list[tuple[str, Corrected]] = []
    if found.search and not found.shown:
        most = _MOST_ROWS // 2 if terms else _MOST_ROWS
        extra += [(f"{own['word']} (search)", own) for own in found.search["found"][:most]]
    if whole_text and (groups := found.bias.get("groups")):
        extra += [(WHOLE_TEXT, own) for own in groups["whole_text"] if sign_of(own)][:1]
    return [*terms[: _MOST_ROWS - len(extra)], *extra][:_MOST_ROWS]


def _estimates(found: Evidence, name: str) -> Figure:
    """Draw the estimates behind an answer. Where all compare the same two groups, the axis names those."""
    is_change = name == "answer-change"
    rows, what = _rows(found, whole_text=not is_change), "change"
    labels = [shortened(label, _LONGEST_NAME) for label, _ in rows]
    sides = [] if is_change else [cast(Contrast, own) for _, own in rows]
    names = [sides_name(own["a"], own["b"], _LONGEST_NAME // 2) for own in sides]
    if len(set(names)) == 1:
        what = names[0]
    elif names:
        what, labels = "difference", [f"{label}: {pair}" for label, pair in zip(labels, names, strict=True)]
    figure, axes = answer_figure(labels, "")
    label = plots.pole_arrows(found.bias, f"{what} (● is beyond chance)")
    figure.supxlabel(label, x=0.99, ha="right", fontsize=8)
    plots.draw_estimates(axes, [own for _, own in rows], size=4)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=plots.TICK_STEPS))
    return plots.finish(figure)
