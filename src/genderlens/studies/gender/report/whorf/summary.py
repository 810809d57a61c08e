"""Gathers the key `whorf` of summary.json."""

from genderlens.morphology.nouns.inventory import Inventory
from genderlens.pipeline.records import StageResults
from genderlens.storage import Json
from genderlens.studies.gender.report.sentences import in_language
from genderlens.studies.gender.report.whorf.sentences import (
    ACROSS,
    across_sentence,
    adjective_sentence,
    things_sentence,
)
from genderlens.studies.gender.steps.nouns import INVENTORY


def worded_whorf(results: StageResults) -> Json:
    """Return the verdicts of the stage `whorf`, each with its sentence."""
    whorf: Json = results.details(results.one("whorf"))
    for code, own in whorf["adjectives"].items():
        own["sentence"] = adjective_sentence(own, in_language(results.languages.get(code, code)))
    for key in filter(whorf.get, ACROSS):
        whorf[key]["sentence"] = across_sentence(key, whorf[key])
    for code, tests in whorf["things"].items():
        for test in tests:
            test["sentence"] = things_sentence(test, results.languages.get(code, code))
    return whorf


def summarise_whorf(results: StageResults) -> Json:
    """Return the verdicts, with each language's translations and its table of nouns."""
    whorf = worded_whorf(results)
    scored, probed = (
        {record.arguments["language"]: results.details(record) for record in results.all(step)}
        for step in ("adjectives", "things")
    )
    nouns = {}
    for code in scored | probed:
        inventory = Inventory.load(results.path(results.one("lexicon", language=code), INVENTORY))
        nouns[code] = _noun_columns(inventory, *(found.get(code, {}).get("nouns", []) for found in (scored, probed)))
    return whorf | {"translations": {code: own["translations"] for code, own in scored.items()}, "nouns": nouns}


def _noun_columns(inventory: Inventory, scored: list[Json], probed: list[Json]) -> dict[str, list[object]]:
    """Return the table by columns, which keeps the summary small."""
    found: dict[str, Json] = {}
    for own in (*scored, *probed):
        found.setdefault(own["word"], {}).update(own)
    columns: dict[str, list[object]] = {}
    for word, own in sorted(found.items()):
        noun, score = inventory.nouns[word], own.get("score")
        row = {"word": word, "gender": noun.gender, "source": noun.source, "class": own["category"]}
        row |= {"family": noun.family, "ending": noun.ending, "probe's answer": own.get("answer")}
        numbers = {"tokens": noun.count, "adjectives": own.get("adjectives"), "score": score and round(score, 3)}
        for column, cell in (row | numbers).items():
            columns.setdefault(column, []).append(cell)
    return columns
