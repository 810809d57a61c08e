"""The tables of the gender study that go by embedding or by language."""

from collections.abc import Iterable, Iterator

from genderlens.report import published
from genderlens.report.intervals import alpha_of, lemma_interval, rho_interval
from genderlens.report.names import ANNOTATORS, run_name
from genderlens.report.rules import QUALIFYING_UNSEEN_ACCURACY, qualification
from genderlens.report.summary import data_note
from genderlens.report.table import NOTE, Table, interval_cells
from genderlens.storage import Json

RESULT_FORMATS = {
    "accuracy": ".1%",
    "majority": ".1%",
    "p": ".3f",
    "rho": ".2f",
    "p (rho)": ".2g",
    "published rho": ".2f",
}


def withhold(row: Json, language: Json, columns: Iterable[str]) -> Json:
    """The row with a note. For a language with too little data, that takes the place of `columns`."""
    note = data_note(language)
    return row | (dict.fromkeys(columns) if note else {}) | {NOTE: note}


def result_row(code: str, result: Json) -> Json:
    return {
        "embedding": run_name(result),
        "accuracy": result["probe"]["accuracy"],
        "majority": result["probe"]["majority"],
        "p": result["probe"]["p_value"],
        "rho": result["dimension"]["rho"],
        "p (rho)": result["dimension"]["p_value"],
        "published rho": published.RHO.get(code, {}).get(result["condition"]),
    }


def most_gendered(result: Json) -> Json:
    return {
        f"most {side}": ", ".join(f"{noun['word']} ({noun['gender']})" for noun in result[f"most_{side}"])
        for side in ("feminine", "masculine")
    }


def rho_cells(column: str, language: Json, result: Json | None) -> Json:
    """The ends of the interval of a result's rho, unless it is withheld."""
    nouns, shown = language["lexicon"]["evaluation_nouns"], None if data_note(language) else result
    return interval_cells(column, rho_interval(shown["dimension"]["rho"], nouns, alpha_of(language)) if shown else None)


def gender_results(gender: Json) -> Table:
    rows = [
        withhold(result_row(code, result), language, ("accuracy", "majority", "p", "rho", "p (rho)"))
        | rho_cells("rho", language, result)
        for code, language in gender.items()
        for result in language["results"]
    ]
    return Table("gender-results", "Test accuracy and Spearman's rho of each embedding", rows, RESULT_FORMATS)


def _lemmatiser_table(gender: Json) -> Table:
    rows = []
    for code, language in gender.items():
        tagger = language["tagger"]
        rule = qualification(tagger)
        note = f"below the paper's {QUALIFYING_UNSEEN_ACCURACY:.0%}: {rule}" if rule and not rule.passed else None
        rows.append(
            {
                "language": language["name"],
                "training tokens": tagger.get("training_tokens"),
                "all": tagger.get("lemma_accuracy"),
                "unseen": tagger.get("unseen_lemma_accuracy"),
                **{f"published {key}": published.LEMMA_ACCURACY.get(code, {}).get(key) for key in ("all", "unseen")},
                "unseen dev": tagger.get("dev_unseen_lemma_accuracy"),
                "annotator": ANNOTATORS[language.get("annotator", "builtin")],
                NOTE: note if tagger else "not scored",
                **interval_cells("all", lemma_interval(language, "lemma")),
                **interval_cells("unseen", lemma_interval(language, "unseen_lemma")),
            }
        )
    shares = dict.fromkeys(("all", "unseen", "published all", "published unseen", "unseen dev"), ".1%")
    return Table("lemmatiser", "Lemma accuracy on the test treebank (Table 1)", rows, {"training tokens": ","} | shares)


def gender_tables(gender: Json) -> Iterator[Table]:
    results = [(language, result) for language in gender.values() for result in language["results"]]
    yield gender_results(gender)
    yield Table(
        "gendered-nouns",
        "The most gendered held-out nouns of each embedding",
        [
            withhold(
                {"embedding": run_name(result), **most_gendered(result)}, language, ("most feminine", "most masculine")
            )
            for language, result in results
        ],
    )
    yield _lemmatiser_table(gender)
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
        "The network that each split chose on its dev half, for each embedding",
        [
            withhold({"embedding": run_name(result), **split}, language, ("dev_accuracy", "accuracy", "majority"))
            for language, result in results
            for split in result["splits"]
        ],
        dict.fromkeys(("dev_accuracy", "accuracy", "majority"), ".1%")
        | dict.fromkeys(("split", "depth", "width", "epoch"), "d")
        | {"learning_rate": "g"},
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
