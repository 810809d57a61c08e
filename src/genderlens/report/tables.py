"""The tables of both papers, made from the summary. Cells stay numbers until they are shown."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from genderlens.report import published
from genderlens.report.names import run_name
from genderlens.storage import Json


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    rows: list[Json]
    formats: Mapping[str, str] = field(default_factory=dict)
    """A format specification for each column of numbers."""

    @property
    def columns(self) -> list[str]:
        return list(self.rows[0]) if self.rows else []

    def show(self, column: str, value: Any) -> str:
        return "" if value is None else format(value, self.formats.get(column, ""))


def gender_results(gender: Json) -> Table:
    rows = [
        {
            "embedding": run_name(result),
            "accuracy": result["probe"]["accuracy"],
            "majority": result["probe"]["majority"],
            "p": result["probe"]["p_value"],
            "rho": result["dimension"]["rho"],
            "p (rho)": result["dimension"]["p_value"],
            "published rho": published.RHO.get(code, {}).get(result["condition"]),
        }
        for code, language in gender.items()
        for result in language["results"]
    ]
    formats = {"accuracy": ".1%", "majority": ".1%", "p": ".3f", "rho": ".2f", "p (rho)": ".2g", "published rho": ".2f"}
    return Table("gender-results", "Test accuracy and Spearman's rho, means over the splits (Table 4)", rows, formats)


def gender_tables(gender: Json) -> Iterator[Table]:
    results = [result for language in gender.values() for result in language["results"]]
    yield gender_results(gender)
    yield Table(
        "gendered-nouns",
        "The most gendered held-out nouns, with their true gender (Table 3)",
        [
            {
                "embedding": run_name(result),
                **{
                    f"most {side}": ", ".join(f"{noun['word']} ({noun['gender']})" for noun in result[f"most_{side}"])
                    for side in ("feminine", "masculine")
                },
            }
            for result in results
        ],
    )
    yield Table(
        "lemmatiser",
        "Lemma accuracy on the test treebank (Table 1)",
        [
            {
                "language": language["name"],
                "training tokens": language["tagger"]["training_tokens"],
                "all": language["tagger"].get("lemma_accuracy"),
                "unseen": language["tagger"].get("unseen_lemma_accuracy"),
                **{f"published {key}": published.LEMMA_ACCURACY.get(code, {}).get(key) for key in ("all", "unseen")},
            }
            for code, language in gender.items()
        ],
        {"training tokens": ",", **dict.fromkeys(("all", "unseen", "published all", "published unseen"), ".1%")},
    )
    sizes = (
        "wordlist_entries",
        "evaluation_nouns",
        "labelled_by_override",
        "labelled_by_treebank",
        "labelled_by_tagger",
        "homographs",
    )
    rows = [
        {
            "language": language["name"],
            "corpus tokens": language["corpus"]["tokens"],
            **{key.replace("_", " "): language["lexicon"][key] for key in ("training_nouns", *sizes)},
        }
        for language in gender.values()
    ]
    yield Table(
        "lexicon",
        "The corpus, the nouns, and where evaluation labels come from",
        rows,
        dict.fromkeys(list(rows[0])[1:], ","),
    )
    yield Table(
        "selections",
        "What each split chose on its dev half",
        [{"embedding": run_name(result), **split} for result in results for split in result["splits"]],
        dict.fromkeys(("dev_accuracy", "accuracy", "majority"), ".1%")
        | dict.fromkeys(("split", "depth", "width", "epoch"), "d"),
    )
    yield Table(
        "evaluation-nouns",
        "Every evaluation noun",
        [
            {"language": code, **noun, "concepts": " ".join(noun["concepts"])}
            for code, language in gender.items()
            for noun in language["evaluation_nouns"]
        ],
        {"count": ","},
    )


def bias_results(bias: Json) -> Table:
    first, last = (f"bias {bias['years'][end]}" for end in (0, -1))
    rows = [
        {
            "word": word,
            "count": found["count"],
            first: found["bias"][0] if found["count"] else None,
            last: found["bias"][-1] if found["count"] else None,
            "neighbours then": ", ".join(found["neighbours"][0]["words"][:2]) if found["count"] else None,
            "neighbours now": ", ".join(found["neighbours"][-1]["words"][:2]) if found["count"] else None,
        }
        for word, found in bias["words"].items()
    ]
    title = "Cosine with the latest gender direction; positive is female"
    return Table("bias-results", title, rows, {"count": ",", first: "+.2f", last: "+.2f"})


def bias_tables(bias: Json) -> Iterator[Table]:
    yield bias_results(bias)
    for key, title in (
        ("most_female", "The most female words over all periods"),
        ("most_male", "The most male words over all periods"),
        ("most_shifted", "The most shifted words, from the first period to the last"),
    ):
        rows = [{column: word[column] for column in ("word", "count", "mean", "shift")} for word in bias[key]]
        yield Table(key.replace("_", "-"), title, rows, {"count": ",", "mean": "+.2f", "shift": "+.2f"})
    yield Table(
        "neighbours",
        "Nearest neighbours over time",
        [
            {"word": word, "year": period["year"], "neighbours": ", ".join(period["words"])}
            for word, found in bias["words"].items()
            for period in found["neighbours"]
        ],
    )
    yield Table("pairs", "The gender pairs and their counts", bias["pairs"], {"male_count": ",", "female_count": ","})
    direction = bias["direction"]
    yield Table(
        "direction",
        "The gender direction in each period",
        [
            {"year": year, **{key: values[t] for key, values in direction.items()}}
            for t, year in enumerate(bias["years"])
        ],
        dict.fromkeys(direction, ".3f"),
    )


def dropped_table(dropped: Json) -> Table:
    rows = [
        {"stage": stage, "left out": reason, "count": count}
        for stage, counts in dropped.items()
        for reason, count in counts.items()
    ]
    return Table("left-out", "What each stage left out", rows, {"count": ","})
