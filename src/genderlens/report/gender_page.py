"""The gender study's part of the report. Its template is included in the page's."""

from collections import Counter
from collections.abc import Iterator

from matplotlib.figure import Figure

from genderlens.report import published
from genderlens.report.comparisons import comparison_tables
from genderlens.report.drawing import notice_figure
from genderlens.report.gender_figures import accuracy_figure, overview_figure, scores_figure
from genderlens.report.intervals import level_name
from genderlens.report.leaks import audit_sentence, leak_tables
from genderlens.report.names import run_name
from genderlens.report.summary import data_note, headline
from genderlens.report.sweep_figure import sweep_figure
from genderlens.report.table import Table
from genderlens.report.tables import gender_tables
from genderlens.report.transfer import transfer_figure, transfer_sentence, transfer_table
from genderlens.report.verdicts import all_verdicts, verdict_figure, verdict_tables
from genderlens.storage import Json

_SWEEP = "{language}-sweep-{condition}-w{window}"


def gender_page_tables(summary: Json) -> Iterator[Table]:
    gender = summary["gender"]
    if judged := _judged(gender):
        yield from verdict_tables(judged)
        yield from leak_tables(judged)
    if transfer := summary.get("transfer"):
        yield transfer_table(transfer, gender)
    if gender:
        yield from gender_tables(gender)
        yield from comparison_tables(gender)


def gender_figures(summary: Json) -> Iterator[tuple[str, Figure]]:
    gender = summary["gender"]
    if judged := _judged(gender):
        yield "figure-verdicts", verdict_figure(judged, margin=summary["settings"]["gender.verdict.margin"])
    if len(gender) > 1 or _has_several_windows(gender):
        yield "figure-2", overview_figure(gender)
    if transfer := summary.get("transfer"):
        yield "figure-transfer", transfer_figure(transfer, gender)
    for code, language in gender.items():
        note = data_note(language)
        scores = {run_name(result): result["scores"] for result in headline(language)}
        yield f"{code}-accuracy", accuracy_figure(language)
        yield f"{code}-dimension", notice_figure(language["name"], note) if note else scores_figure(scores)
        for result in language["results"]:
            name, majority = run_name(result), result["probe"]["majority"]
            figure = notice_figure(name, note) if note else sweep_figure(name, result["configurations"], majority)
            yield _SWEEP.format(**result), figure


def gender_text(summary: Json) -> Json:
    """What the templates need besides the tables and figures."""
    gender, transfer = summary["gender"], summary.get("transfer", {})
    judged = _judged(gender)
    return {
        "verdicts": {code: all_verdicts(language) for code, language in judged.items()},
        "audits": {code: audit_sentence(language["name"], language["audit"]) for code, language in judged.items()},
        "transfer": [transfer_sentence(transfer, condition) for condition in transfer],
        "several_windows": _has_several_windows(gender),
        "published_accuracy": published.ACCURACY,
        "level": level_name(next(iter(gender.values()), {})),
        "sweeps": {code: _shown_sweeps(language) for code, language in gender.items()},
    }


def _judged(gender: Json) -> Json:
    return {code: language for code, language in gender.items() if "verdicts" in language}


def _has_several_windows(gender: Json) -> bool:
    return any("windows" in result for language in gender.values() for result in headline(language))


def _shown_sweeps(language: Json) -> list[str]:
    """For each condition, that of the window which most splits chose. The rest are only in figures/."""
    names = []
    for result in [] if data_note(language) else headline(language):
        chosen = Counter(split.get("window") or result["window"] for split in result["splits"])
        names.append(_SWEEP.format(**result | {"window": max(sorted(chosen), key=chosen.__getitem__)}))
    return names
