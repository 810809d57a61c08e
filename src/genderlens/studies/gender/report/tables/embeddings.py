"""The tables of the gender study that go by embedding or by language."""

import math
from collections.abc import Iterable, Iterator, Mapping
from statistics import NormalDist
from typing import Any

from genderlens.probing.resampling import wilson_interval
from genderlens.report.table import NOTE, Table, interval_cells, with_interval
from genderlens.storage import Json
from genderlens.studies.gender.report import published
from genderlens.studies.gender.report.names import first_seed, measures_note, seeds_of
from genderlens.studies.gender.report.sentences import data_note, noise_note, qualifying
from genderlens.studies.gender.results import Experiments, Language, LexiconSize, Ranking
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
    "rho": "z.2f",
    "p (rho)": ".2g",
    "published rho": ".2f",
    "balanced accuracy": ".1%",
    "Holm p": ".3f",
}
SELECTION_FORMATS = dict.fromkeys(("dev_accuracy", "accuracy", "majority"), ".1%") | {"learning_rate": "g"}
SELECTION_FORMATS |= dict.fromkeys(("split", "depth", "width", "epoch"), "d")


def withhold(row: Json, language: Language, columns: Iterable[str]) -> Json:
    """Return the row with a note. For a language with too little data, that takes the place of `columns`."""
    note = data_note(language)
    return row | (dict.fromkeys(columns) if note else {}) | {NOTE: note}


def result_row(code: str, result: Experiments) -> Json:
    """Return one embedding's accuracy and rho with their p-values, beside the published rho."""
    return {
        "embedding": run_name(result),
        "accuracy": result["probe"]["accuracy"],
        "majority": result["probe"]["majority"],
        "p": result["probe"]["p_value"],
        "rho": result["dimension"]["rho"],
        "p (rho)": result["dimension"]["p_value"],
        "published rho": published.RHO.get(code, {}).get(result["condition"]),
    }


def verdict_cells(language: Language, result: Experiments) -> Json:
    """Return the verdict on a result's condition with its numbers, or empty cells if it has none to show."""
    verdict: Mapping[str, Any] = {} if data_note(language) else language["verdicts"].get(result["condition"], {})
    score = with_interval("balanced accuracy", verdict.get("balanced_accuracy"), verdict.get("interval"))
    return {"verdict": verdict.get("verdict"), **score, "Holm p": verdict.get("corrected_p_value")}


def paper_headings(gender: Mapping[str, Language]) -> dict[str, str]:
    """Return the headings of the paper's measures, which say if they are those of one seed among several."""
    seed = " (first seed)" if seeds_of(gender.values()) > 1 else ""
    return {"accuracy": f"plain accuracy{seed}", "p": f"its uncorrected p{seed}", "p (rho)": f"p of rho{seed}"}


def gendered_cells(result: Ranking, note: str | None) -> Json:
    """Return the cells with the nouns at either end of the gender dimension, or the `note` that takes their place."""
    sides = {"most feminine": result["most_feminine"], "most masculine": result["most_masculine"]}
    cells = {side: ", ".join(f"{noun['word']} ({noun['gender']})" for noun in nouns) for side, nouns in sides.items()}
    return (dict.fromkeys(cells) if note else cells) | {NOTE: note}


def rho_cells(column: str, language: Language, result: Experiments | None) -> Json:
    """Return the ends of the interval of a result's rho, unless it is withheld."""
    nouns, shown = language["lexicon"]["evaluation_nouns"], None if data_note(language) else result
    return interval_cells(column, rho_interval(shown["dimension"]["rho"], nouns, language["alpha"]) if shown else None)


def _lemmatiser_table(gender: Mapping[str, Language]) -> Table:
    rows = []
    for code, language in gender.items():
        tagger = language["tagger"]
        rule = qualification(tagger)
        note = None if tagger else "not scored"
        if rule and not rule.passed:
            note = f"below the paper's {QUALIFYING_UNSEEN_ACCURACY:.0%}: {qualifying(rule)}"
        row = {
            "language": language["name"],
            "training tokens": tagger.get("training_tokens"),
            "all": tagger.get("lemma_accuracy"),
            "unseen": tagger.get("unseen_lemma_accuracy"),
            **{f"published {key}": published.LEMMA_ACCURACY.get(code, {}).get(key) for key in ("all", "unseen")},
            "unseen dev": tagger.get("dev_unseen_lemma_accuracy"),
            "annotator": ANNOTATORS[language["annotator"]],
            NOTE: note,
        }
        rows.append(row | _lemma_cells("all", language, "lemma") | _lemma_cells("unseen", language, "unseen_lemma"))
    shares = dict.fromkeys(("all", "unseen", "published all", "published unseen", "unseen dev"), ".1%")
    headings = {"all": "all words", "unseen": "unseen words", "unseen dev": "unseen words, dev"}
    headings |= {"published all": "Kann: all", "published unseen": "Kann: unseen"}
    legend = (
        "The lemmas are checked on a treebank's test part. An unseen word is not in its training part. The paper asks "
        "that 80% of the dev part's unseen words be right, and the test part stands in if there is no dev part. The "
        "intervals take tokens to be independent."
    )
    title, formats = "How often the lemmas are right (Kann's Table 1)", {"training tokens": ","} | shares
    return Table("lemmatiser", title, rows, formats, headings=headings, legend=legend)


def gender_tables(gender: Mapping[str, Language]) -> Iterator[Table]:
    """Yield the tables of each embedding's results, and of each language's lemmatiser and nouns."""
    results, extremes, selections = [], [], []
    for code, language in gender.items():
        for result in language["results"]:
            name = {"embedding": run_name(result)}
            row = withhold(result_row(code, result), language, ("accuracy", "majority", "p", "rho", "p (rho)"))
            results.append(row | rho_cells("rho", language, result) | verdict_cells(language, result))
            note = data_note(language) or noise_note(result["dimension"], language["alpha"], seeds=seeds_of([language]))
            extremes.append(name | gendered_cells(result, note))
            for split in result["splits"]:
                selections.append(withhold(name | split, language, ("dev_accuracy", "accuracy", "majority")))
    seed, reason = first_seed(gender.values()), measures_note(gender.values())
    shown = ("embedding", "verdict", "accuracy", "p", "majority", "rho", "p (rho)", "published rho", NOTE)
    legend = f"A verdict is that of a version of the text, over all its windows. {reason} " if reason else ""
    legend += "The p of rho is twice the median of the splits' p-values, and is not corrected."
    title, headings = "The paper's two measures of each embedding", paper_headings(gender)
    yield Table("gender-results", title, results, RESULT_FORMATS, headings=headings, shown=shown, legend=legend)
    yield Table("gendered-nouns", "The most gendered held-out nouns of each embedding", extremes, legend=seed)
    yield _lemmatiser_table(gender)
    yield _lexicon_table(gender)
    title = "The network that each split chose on its dev half, for each embedding"
    yield Table("selections", title, selections, SELECTION_FORMATS, legend=seed)
    rows = [
        {"language": code, **noun, "concepts": " ".join(noun["concepts"])}
        for code, language in gender.items()
        for noun in language["evaluation_nouns"]
    ]
    header = ("language", "word", "gender", "source", "count", "homograph", "concepts")
    concepts = {
        row["concepts"]: row["concepts"].replace("::N", "").replace(" ", ", ").replace("_", " ") for row in rows
    }
    labels: Json = {"homograph": {True: "yes", False: ""}, "concepts": concepts}
    headings = {"concepts": "concepts in the word list"}
    yield Table("evaluation-nouns", "Every evaluation noun", rows, {"count": ","}, header, headings, labels)


def _lexicon_table(gender: Mapping[str, Language]) -> Table:
    sizes: list[LexiconSize] = ["training_nouns", "wordlist_entries", "evaluation_nouns", "labelled_by_override"]
    sizes += ["labelled_by_treebank", "labelled_by_agreement", "labelled_by_tagger", "homographs"]
    sizes = [key for key in sizes if all(key in language["lexicon"] for language in gender.values())]
    rows = []
    for language in gender.values():
        counts = {key.replace("_", " "): language["lexicon"][key] for key in sizes}
        rows.append({"language": language["name"], "corpus tokens": language["corpus"]["tokens"], **counts})
    formats = dict.fromkeys(list(rows[0])[1:], ",")
    headings = {f"labelled by {key}": f"gender from {key}" for key in ("override", "treebank", "agreement", "tagger")}
    title = "The corpus, the nouns, and where the evaluation nouns' genders come from"
    return Table("lexicon", title, rows, formats, headings=headings | {"wordlist entries": "entries of the word list"})


def level_name(language: Language) -> str:
    """Return the confidence level of the language's intervals, as in "95%"."""
    return f"{100 * (1 - language['alpha']):g}%"


def rho_interval(rho: float, nouns: int, alpha: float) -> tuple[float, float] | None:
    """Return Bonett and Wright's (2000) interval for a test half of `nouns`. The splits' mean is no less certain."""
    if nouns // 2 <= 3:
        return None
    reach = NormalDist().inv_cdf(1 - alpha / 2) * math.sqrt((1 + rho**2 / 2) / (nouns // 2 - 3))
    return math.tanh(math.atanh(rho) - reach), math.tanh(math.atanh(rho) + reach)


def _lemma_cells(column: str, language: Language, measure: str) -> Json:
    """Return the ends of Wilson's interval, as if the test treebank's tokens were independent."""
    if not (tokens := language["tagger"].get(f"{measure}_tokens")):
        return interval_cells(column, None)
    accuracy = language["tagger"][f"{measure}_accuracy"]
    return interval_cells(column, wilson_interval(accuracy, 0, nouns=tokens, tail=language["alpha"] / 2))
