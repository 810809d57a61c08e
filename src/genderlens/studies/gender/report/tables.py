"""The tables of the gender study that go by embedding or by language."""

import math
from collections.abc import Iterable, Iterator, Mapping
from statistics import NormalDist

from genderlens.probing.resampling import wilson_interval
from genderlens.report.table import NOTE, Table, interval_cells
from genderlens.storage import Json
from genderlens.studies.gender.report import published
from genderlens.studies.gender.report.sentences import data_note, qualifying
from genderlens.studies.gender.results import (
    Experiments,
    Language,
    LexiconSize,
    Ranking,
)
from genderlens.studies.gender.rules import QUALIFYING_UNSEEN_ACCURACY, qualification
from genderlens.studies.gender.steps.experiments import run_name

ANNOTATORS = {
    "builtin": "built-in tagger",
    "distilled": "built-in tagger, distilled from Stanza",
    "stanza": "Stanza",
    "conllu": "ready CoNLL-U",
}
RESULT_FORMATS = {
    "accuracy": ".1%",
    "majority": ".1%",
    "p": ".3f",
    "rho": ".2f",
    "p (rho)": ".2g",
    "published rho": ".2f",
}
Interval = tuple[float, float] | None


def withhold(row: Json, language: Language, columns: Iterable[str]) -> Json:
    """The row with a note. For a language with too little data, that takes the place of `columns`."""
    note = data_note(language)
    return row | (dict.fromkeys(columns) if note else {}) | {NOTE: note}


def result_row(code: str, result: Experiments) -> Json:
    return {
        "embedding": run_name(result),
        "accuracy": result["probe"]["accuracy"],
        "majority": result["probe"]["majority"],
        "p": result["probe"]["p_value"],
        "rho": result["dimension"]["rho"],
        "p (rho)": result["dimension"]["p_value"],
        "published rho": published.RHO.get(code, {}).get(result["condition"]),
    }


def most_gendered(result: Ranking) -> Json:
    """Return the cells with the nouns at either end of the gender dimension."""
    sides = {"most feminine": result["most_feminine"], "most masculine": result["most_masculine"]}
    return {side: ", ".join(f"{noun['word']} ({noun['gender']})" for noun in nouns) for side, nouns in sides.items()}


def rho_cells(column: str, language: Language, result: Experiments | None) -> Json:
    """The ends of the interval of a result's rho, unless it is withheld."""
    nouns, shown = language["lexicon"]["evaluation_nouns"], None if data_note(language) else result
    return interval_cells(column, rho_interval(shown["dimension"]["rho"], nouns, language["alpha"]) if shown else None)


def gender_results(gender: Mapping[str, Language]) -> Table:
    rows = [
        withhold(result_row(code, result), language, ("accuracy", "majority", "p", "rho", "p (rho)"))
        | rho_cells("rho", language, result)
        for code, language in gender.items()
        for result in language["results"]
    ]
    return Table("gender-results", "Test accuracy and Spearman's rho of each embedding", rows, RESULT_FORMATS)


def _lemmatiser_table(gender: Mapping[str, Language]) -> Table:
    rows = []
    for code, language in gender.items():
        tagger = language["tagger"]
        rule = qualification(tagger)
        note = (
            f"below the paper's {QUALIFYING_UNSEEN_ACCURACY:.0%}: {qualifying(rule)}"
            if rule and not rule.passed
            else None
        )
        rows.append(
            {
                "language": language["name"],
                "training tokens": tagger.get("training_tokens"),
                "all": tagger.get("lemma_accuracy"),
                "unseen": tagger.get("unseen_lemma_accuracy"),
                **{f"published {key}": published.LEMMA_ACCURACY.get(code, {}).get(key) for key in ("all", "unseen")},
                "unseen dev": tagger.get("dev_unseen_lemma_accuracy"),
                "annotator": ANNOTATORS[language["annotator"]],
                NOTE: note if tagger else "not scored",
                **interval_cells("all", lemma_interval(language, "lemma")),
                **interval_cells("unseen", lemma_interval(language, "unseen_lemma")),
            }
        )
    shares = dict.fromkeys(("all", "unseen", "published all", "published unseen", "unseen dev"), ".1%")
    return Table("lemmatiser", "Lemma accuracy on the test treebank (Table 1)", rows, {"training tokens": ","} | shares)


def gender_tables(gender: Mapping[str, Language]) -> Iterator[Table]:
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
    sizes: list[LexiconSize] = ["training_nouns", "wordlist_entries", "evaluation_nouns", "labelled_by_override"]
    sizes += ["labelled_by_treebank", "labelled_by_tagger", "homographs"]
    rows = [
        {
            "language": language["name"],
            "corpus tokens": language["corpus"]["tokens"],
            **{key.replace("_", " "): language["lexicon"][key] for key in sizes},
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


def level_name(language: Language) -> str:
    return f"{100 * (1 - language['alpha']):g}%"


def rho_interval(rho: float, nouns: int, alpha: float) -> Interval:
    """Bonett and Wright's (2000), for one test half of the `nouns`. The mean over the splits is no less certain."""
    if nouns // 2 <= 3:
        return None
    reach = NormalDist().inv_cdf(1 - alpha / 2) * math.sqrt((1 + rho**2 / 2) / (nouns // 2 - 3))
    return math.tanh(math.atanh(rho) - reach), math.tanh(math.atanh(rho) + reach)


def lemma_interval(language: Language, measure: str) -> Interval:
    """Wilson's, as if the test treebank's tokens were independent."""
    if not (tokens := language["tagger"].get(f"{measure}_tokens")):
        return None
    return wilson_interval(language["tagger"][f"{measure}_accuracy"], 0, nouns=tokens, tail=language["alpha"] / 2)
