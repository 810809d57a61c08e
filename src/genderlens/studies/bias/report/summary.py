"""Completes an analysis for the report, and reads a result back from any release."""

from collections.abc import Mapping
from typing import Any, cast, get_args

from genderlens.diachronic.pairs import GENDER_POLES
from genderlens.diachronic.results import WordCurve
from genderlens.diachronic.settings import NullSettings
from genderlens.pipeline.records import Record, StageResults
from genderlens.pipeline.stage import DETAILS
from genderlens.storage import Json
from genderlens.studies.bias.analysis import Analysis, BiasResult, Corpus
from genderlens.studies.bias.report.axis import verdict_sentences
from genderlens.studies.bias.report.cautions import bias_warnings
from genderlens.studies.bias.report.sentences import worded
from genderlens.studies.bias.report.terms import is_invalid
from genderlens.studies.bias.settings import main_key


def complete(analysis: Analysis, *, name: str, corpus: Corpus, metrics: dict[str, float], settings: Json) -> BiasResult:
    """Return the analysis with its sentences, its warnings, and the account of how it was made."""
    about = {"name": name, "corpus": corpus, "metrics": metrics, "settings": settings}
    result = cast(BiasResult, worded(analysis) | about)
    of_corpus = corpus["read"]["warnings"] if "read" in corpus else []
    verdict = verdict_sentences(result)[:1] if is_invalid(result) else []
    return result | {"warnings": [*verdict, *of_corpus, *bias_warnings(result)]}


def stage_result(results: StageResults, record: Record) -> BiasResult:
    """Return the result of one corpus, from the records of its stages."""
    name = record.arguments["corpus"]
    own = {each.step: each for each in results.records if each.stage == f"{each.step}-{name}"}
    has_account = any(path.endswith(DETAILS) for path in own["count"].outputs)  # an earlier release kept none
    read = {"read": results.details(own["count"])} if has_account else {}
    return complete(
        upgraded(results.details(record)),
        name=results.titles.get(name, name),
        corpus=cast(Corpus, {"name": name, **own["count"].metrics, **read}),
        metrics=record.metrics | own["smooth"].metrics,
        settings={main_key(key): value for each in own.values() for key, value in each.params.items()},
    )


def summarise(results: StageResults) -> Json:
    """Return the keys `bias` and `bias_others` of summary.json, and the warnings about them."""
    corpora = [stage_result(results, record) for record in results.all("bias")]
    warnings = [text for each in corpora for text in each["warnings"]]
    others = {each["corpus"]["name"]: each for each in corpora[1:]}
    return {"warnings": warnings, "bias": next(iter(corpora), None), "bias_others": others}


def summary_of(result: BiasResult) -> Json:
    """Return the summary of a report on this result alone."""
    shared = {key: result.get(key) for key in ("warnings", "settings", "credits", "provenance") if key in result}
    dropped = {"count": result["corpus"].get("dropped", {})}
    return {"bias": result, "alone": True, "credits": [], "dropped": dropped} | shared


def read_corpora(summary: Json) -> list[BiasResult]:
    """Return a summary's results, the main corpus first. An earlier release kept their settings only in the summary."""
    corpora = []
    for stored in filter(None, [summary.get("bias"), *summary.get("bias_others", {}).values()]):
        settings, prefix = summary["settings"], f"bias.others.{stored['corpus']['name']}."
        main = {key: value for key, value in settings.items() if key == main_key(key)}
        own = {main_key(key): value for key, value in settings.items() if key.startswith(prefix)}
        corpora.append(upgraded({"settings": main | own, **stored}))
    return corpora


def table_prefix(summary: Json, corpus: str) -> str:
    """Return what the names of a corpus's tables start with. Those of the main corpus do not name it."""
    return f"{corpus}-" if corpus in summary.get("bias_others", {}) else ""


def figure_prefix(summary: Json, corpus: str = "") -> str:
    """Return what the names of a corpus's figures start with, or without a corpus, of those that span all.

    Outside a study, figures need no mark that tells them from those of the gender study.
    """
    return "" if summary.get("alone") else f"bias-{table_prefix(summary, corpus)}"


def upgraded(stored: Mapping[str, Any]) -> BiasResult:
    """Return a stored result with the keys that an earlier release did not write. All other code relies on them."""
    window = (stored.get("nulls") or {}).get("window") or [NullSettings().window_start, NullSettings().window_end]
    lacking: Json = dict.fromkeys(("band_level", "converged", "occupations", "nulls", "baselines"))
    result = lacking | {"poles": list(GENDER_POLES), "window": window, "unsteady_years": [], "weat": [], **stored}
    word: Json = {"reason": None, "patchy": False, "shift_year": None} | {key: [] for key in get_args(WordCurve)}
    result["words"] = {name: word | {"mean": found["bias"]} | found for name, found in stored["words"].items()}
    result["pairs"] = [pair | {"cosine_without": pair.get("cosine_without")} for pair in stored["pairs"]]
    return cast(BiasResult, result)
