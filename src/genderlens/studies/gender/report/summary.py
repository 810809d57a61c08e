"""Gathers the gender study's part of summary.json from the stages' results, and reads it back from any release."""

from dataclasses import asdict
from typing import cast

from genderlens.morphology.lexicon import Lexicon
from genderlens.morphology.nouns.inventory import Inventory
from genderlens.pipeline.records import Record, StageResults
from genderlens.probing.settings import VerdictSettings
from genderlens.report.sources import titles_in_words
from genderlens.storage import Json
from genderlens.studies.gender.report.sentences import (
    gender_warnings,
    linear_warning,
    shortfall_text,
    worded_vectors,
    worded_verdict,
)
from genderlens.studies.gender.report.tables.labels import summarise_labels
from genderlens.studies.gender.report.whorf.sentences import whorf_warnings
from genderlens.studies.gender.report.whorf.summary import summarise_whorf
from genderlens.studies.gender.results import Experiments, Language
from genderlens.studies.gender.rules import shortfalls
from genderlens.studies.gender.steps.nouns import INVENTORY, LEXICON

_USUAL_ALPHA = VerdictSettings().alpha


def summarise(results: StageResults) -> Json:
    """Return the keys `gender`, `whorf`, `transfer` and `vectors`, and the warnings about them."""
    gender = {(code := each.arguments["language"]): _language(results, code) for each in results.all("lexicon")}
    warnings, vectors = list(gender_warnings(*gender.values())), {}
    for name in (each.arguments["vectors"] for each in results.all("own_probe")):
        records = {key: results.one(f"own_{key}", vectors=name) for key in ("probe", "dimension")}
        found = {key: results.details(record)["result"] for key, record in records.items()}
        vectors[name] = {"name": results.titles[name]} | {key: worded_vectors(own) for key, own in found.items()}
        warnings += [f"{results.titles[name]}: {warning}" for warning in found["probe"]["warnings"]]
        warnings += filter(None, [linear_warning(found["probe"], results.titles[name])])
    transfer = {record.arguments["condition"]: results.details(record) for record in results.all("transfer")}
    whorf = summarise_whorf(results) if results.all("whorf") else None
    warnings += whorf_warnings(whorf, results.languages) if whorf else ()
    return {"warnings": warnings, "gender": gender, "whorf": whorf, "transfer": transfer, "vectors": vectors}


def read_languages(summary: Json) -> dict[str, Language]:
    """Return a summary's languages, with the keys that an earlier release did not write filled in."""
    languages = {}
    for code, stored in summary.get("gender", {}).items():
        lacking: Json = {"planted_leak": None, "too_little_data": [], "annotator": "builtin", "alpha": _USUAL_ALPHA}
        lacking |= {"accuracy_intervals": {}, "audit": None, "verdicts": {}, "cross_validation": {}}
        lacking["headline"] = {result["condition"]: result for result in stored["results"]}
        corpus = {"title": stored["corpus"]["name"], **stored["corpus"]}
        languages[code] = cast(Language, lacking | stored | {"corpus": corpus})
    return languages


def _language(results: StageResults, code: str) -> Language:
    steps = ("extract", "annotate", "lexicon", "audit", "evidence")
    extraction, annotation, lexicon, audit, evidence = (results.one(step, language=code) for step in steps)
    generator = next((each for each in results.all("generate") if each.outputs.keys() & extraction.inputs), None)
    scored = [record for step in ("tagger", "score") for record in results.all(step, language=code)]
    each = [_experiments(results, own) for own in results.all("probe", language=code) if "repeat" not in own.arguments]
    chosen = [own.arguments | results.details(own) for own in results.all("window", language=code)]
    judging, corpus = results.one("verdict"), extraction.arguments["corpus"]
    stored = results.details(judging)["verdicts"]
    verdicts = [worded_verdict(own, results.languages) for own in stored if own["language"] == code]
    conditions = results.details(evidence)["conditions"]
    title = titles_in_words([{"title": results.titles.get(name, name)} for name in corpus.split("+")])
    lacking = shortfalls(annotation.metrics["tokens"], lexicon.metrics, synthetic=generator is not None)
    headline = {
        own["condition"]: {key: value for key, value in own.items() if key != "configurations"}
        for own in chosen or each
    }
    language = {
        "name": results.languages[code],
        "synthetic": generator is not None,
        "planted_preference": generator and generator.params["gender.synthetic.preference"],
        "planted_leak": generator and generator.params["gender.synthetic.leak"],
        "too_little_data": list(map(shortfall_text, lacking)),
        "corpus": {"name": corpus, "title": title, **extraction.metrics, **annotation.metrics},
        "annotator": annotation.arguments["annotator"],
        "tagger": scored[0].metrics if scored else {},
        "lexicon": lexicon.metrics,
        "headline": headline,
        "results": each,
        "alpha": judging.params["gender.verdict.alpha"],
        "accuracy_intervals": {key: own["accuracy_interval"] for key, own in conditions.items()},
        "audit": {"metrics": audit.metrics, **results.details(audit)},
        "verdicts": {own["condition"]: own for own in verdicts if not own["includes_animates"]},
        "cross_validation": {own["condition"]: own for own in verdicts if own["includes_animates"]},
        "evaluation_nouns": [asdict(noun) for noun in Lexicon.load(results.path(lexicon, LEXICON)).evaluation],
        "labels": summarise_labels(Inventory.load(results.path(lexicon, INVENTORY))),
        "merges": results.details(results.one("repair", language=code))["merges"],
    }
    return cast(Language, language)


def _experiments(results: StageResults, probe: Record) -> Experiments:
    dimension = results.one("dimension", **probe.arguments)
    sweep, nouns = results.details(probe), results.details(dimension)
    found = probe.arguments | {"probe": probe.metrics, "dimension": dimension.metrics}
    found |= {key: nouns[key] for key in ("most_feminine", "most_masculine", "scores")}
    configurations = [{key: each[key] for key in ("params", "metrics")} for each in sweep["configurations"]]
    return cast(Experiments, found | {"splits": sweep["splits"], "configurations": configurations})
