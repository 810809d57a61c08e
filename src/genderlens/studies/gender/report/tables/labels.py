"""Where the nouns' genders come from, and the nouns that a person should look at."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, fields

from genderlens.morphology.nouns.inventory import Doubt, Inventory
from genderlens.report.table import Table
from genderlens.storage import Json
from genderlens.studies.gender.report.names import GENDERS
from genderlens.studies.gender.results import Language

_SOURCES = ("override", "treebank", "agreement", "tagger")
_DOUBTS_LISTED = 200


def summarise_labels(inventory: Inventory) -> Json:
    """Return the counts of a language's labels, with the most frequent nouns that are in doubt."""
    sources = Counter(noun.source for noun in inventory.nouns.values())
    return {
        "sources": {source: sources[source] for source in _SOURCES},
        "checks": inventory.checks,
        "in_doubt": len(inventory.doubts),
        "doubts": list(map(asdict, inventory.doubts[:_DOUBTS_LISTED])),
    }


def label_tables(gender: Mapping[str, Language]) -> Iterator[Table]:
    """Yield the accuracy of each language's labels, and its doubtful nouns."""
    rows, doubts = [], []
    for language in gender.values():
        if labels := language.get("labels"):
            row = {"language": language["name"], **{f"by {key}": size for key, size in labels["sources"].items()}}
            row |= {"in doubt": labels["in_doubt"], "tagger right": language["tagger"].get("noun_gender_accuracy")}
            row["agreement sure"] = labels["checks"].get("agreement_coverage")
            rows.append(row | {"agreement right": labels["checks"].get("agreement_accuracy")})
            doubts += [{"language": language["name"], **doubt} for doubt in labels["doubts"]]
    if rows:
        formats = dict.fromkeys((*(f"by {source}" for source in _SOURCES), "in doubt"), ",")
        formats |= dict.fromkeys(("tagger right", "agreement sure", "agreement right"), ".1%")
        headings = {f"by {source}": f"from {source}" for source in _SOURCES}
        legend = (
            "The tagger is scored on the noun tokens of a treebank's test part. Agreement is scored on the treebanks' "
            "nouns, each by a model that had not learned from it: how often it is sure, and how often it is then right."
        )
        title = "Where all nouns' genders come from, and how often those sources are right"
        yield Table("labels", title, rows, formats, headings=headings, legend=legend)
        title = "The most frequent nouns whose gender is in doubt. Those without one are left out"
        header = ("language", *(field.name for field in fields(Doubt)))
        headings = {"label": "gender used", "agreement": "agreement says", "tagger": "the tagger says"}
        genders = dict.fromkeys(headings, GENDERS)
        yield Table("doubtful-nouns", title, doubts, {"count": ",", "probability": ".2f"}, header, headings, genders)
