"""What readers see in place of the study's keys, and why its two measures of the paper's probe differ."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from genderlens.morphology.gender import FEMININE, MASCULINE
from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.phrases import in_words
from genderlens.probing.verdict import EFFECT, INCONCLUSIVE, NO_EFFECT, Verdict
from genderlens.report.table import Table
from genderlens.studies.gender.results import Experiments, Language
from genderlens.studies.gender.steps.experiments import run_name

CONDITIONS = {
    "forms": "as written",
    "nouns": "only nouns lemmatised",
    "not_nouns": "all but nouns lemmatised",
    "lemmata": "all lemmatised",
    NEUTRAL: "agreement removed",
}
"""These are in the order of the figures, from the most agreement to the least."""
SWEEP_FIGURE = "{language}-sweep-{condition}-w{window}"
"""The report names a sweep's figure so, and its MLflow run finds it by that name."""
VERDICTS = {EFFECT: "effect", NO_EFFECT: "no effect", INCONCLUSIVE: "inconclusive"}
GENDERS = {FEMININE: "feminine", MASCULINE: "masculine", "n": "neuter"}
SOURCES = {"override": "a list of overrides", "treebank": "a treebank", "tagger": "the tagger"}
HEADINGS = {
    "condition": "text",
    "embedding": "language and text",
    "Holm p": "corrected p",
    "count": "uses",
    "majority": "commoner gender",
    "source": "gender from",
    "published rho": "Kann's rho",
    "p (rho)": "p of rho",
    "dev_accuracy": "accuracy on dev",
    "shuffled labels": "shuffled genders",
}


def embedding_name(language: Language, result: Experiments) -> str:
    """Name an embedding, as in "Spanish, as written". Its window is named if the language has several."""
    name = f"{language['name']}, {CONDITIONS[result['condition']]}"
    several = len({each["window"] for each in language["results"]}) > 1
    return f"{name}, window {result['window']}" if several and "windows" not in result else name


def for_readers(tables: Iterable[Table], gender: Mapping[str, Language]) -> Iterator[Table]:
    """Yield the tables with the headings and labels of the columns that many have. A table's own come first."""
    names = {code: language["name"] for code, language in gender.items()}
    embeddings = {
        run_name(result): embedding_name(language, result)
        for language in gender.values()
        for result in (*language["results"], *language["headline"].values())
    }
    labels: dict[str, Mapping[Any, str]] = {"language": names, "embedding": names | embeddings}
    labels |= {"condition": CONDITIONS, "verdict": VERDICTS, "gender": GENDERS, "source": SOURCES}
    for table in tables:
        yield replace(table, headings={**HEADINGS, **table.headings}, labels={**labels, **table.labels})


def seeds_of(gender: Iterable[Language]) -> int:
    """Return how often each embedding was trained. The paper's measures are always those of the first time."""
    return max((len(own["by_seed"]) for language in gender for own in language["verdicts"].values()), default=1)


def first_seed(gender: Iterable[Language]) -> str:
    """Return a sentence for below the paper's measures if there are several seeds, and else nothing."""
    return f"These results are those of the first of {seeds} seeds." if (seeds := seeds_of(gender)) > 1 else ""


def measures_note(gender: Iterable[Language]) -> str:
    """Return the reason why the two measures differ in these languages, or nothing if they have no verdict."""
    tested = (own for language in gender for own in language["verdicts"].values() if own["tested"])
    return next(map(why_measures_differ, tested), "")


def why_measures_differ(verdict: Verdict) -> str:
    """Say why plain accuracy and its p-value need not agree with this verdict on the same embedding."""
    seeds, tests = len(verdict.get("by_seed", ())), verdict.get("tests", 1)  # a user's vectors have neither
    own, paper = ["chooses and scores each network with both genders counted alike"], ["favours the commoner gender"]
    if seeds > 1:
        own.append(f"takes the mean of {seeds} seeds")
        paper.append("comes from the first seed alone")
    if tests > 1:
        own.append(f"corrects p for making {tests} tests")
        paper.append("has an uncorrected p")
    reason = f"it {in_words(own)}, whereas plain accuracy, the paper's measure, {in_words(paper)}"
    return f"Where accuracy and the verdict differ, go by the verdict: {reason}."
