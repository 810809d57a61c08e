"""Where the nouns' genders come from, and the nouns that a person should look at."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict

from genderlens.morphology.nouns.inventory import Inventory
from genderlens.report.table import Table
from genderlens.storage import Json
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
        yield Table(
            "labels", "The labels of all nouns, and how often their sources are right about gender", rows, formats
        )
        title = "The most frequent nouns whose gender is in doubt. Those without a label are left out"
        yield Table("doubtful-nouns", title, doubts, {"count": ",", "probability": ".2f"})
