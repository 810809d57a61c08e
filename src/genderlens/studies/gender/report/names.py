"""What readers see in place of the study's keys, and why its two measures of the paper's probe differ."""

from collections.abc import Iterable, Mapping

from genderlens.morphology.gender import FEMININE, MASCULINE
from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.phrases import in_words
from genderlens.probing.verdict import EFFECT, INCONCLUSIVE, NO_EFFECT, Verdict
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
VERDICTS = {EFFECT: "effect", NO_EFFECT: "no effect", INCONCLUSIVE: "inconclusive"}
GENDERS = {FEMININE: "feminine", MASCULINE: "masculine", "n": "neuter"}
SOURCES = {"override": "your list", "agreement": "its agreement"}
LABELS = {"condition": CONDITIONS, "verdict": VERDICTS, "gender": GENDERS, "source": SOURCES}
"""These are the labels of the columns that many tables have."""
HEADINGS = {"condition": "text", "embedding": "language and text", "Holm p": "corrected p", "count": "uses"}


def embedding_name(language: Language, result: Experiments) -> str:
    """Name an embedding, as in "Spanish, as written". Its window is named if the language has several."""
    name = f"{language['name']}, {CONDITIONS[result['condition']]}"
    several = len({each["window"] for each in language["results"]}) > 1
    return f"{name}, window {result['window']}" if several and "windows" not in result else name


def embedding_labels(gender: Mapping[str, Language]) -> dict[str, Mapping[str, str]]:
    """Return the labels of a table that has a row for each embedding."""
    names = {code: language["name"] for code, language in gender.items()}
    for language in gender.values():
        results = (*language["results"], *language["headline"].values())
        names |= {run_name(result): embedding_name(language, result) for result in results}
    return {**LABELS, "embedding": names}


def seeds_of(gender: Iterable[Language]) -> int:
    """Return how often each embedding was trained. The paper's measures are always those of the first time."""
    return max((len(own["by_seed"]) for language in gender for own in language["verdicts"].values()), default=1)


def why_measures_differ(verdict: Verdict) -> str:
    """Say why the paper's accuracy and its p-value need not agree with this verdict on the same embedding."""
    seeds, tests = len(verdict["by_seed"]), verdict.get("tests", 1)
    own, paper = ["chooses and scores each network with both genders counted alike"], ["favours the commoner gender"]
    if seeds > 1:
        own.append(f"takes the mean of {seeds} seeds")
        paper.append("comes from the first seed alone")
    if tests > 1:
        own.append(f"corrects p for making {tests} tests")
        paper.append("has an uncorrected p")
    reason = f"it {in_words(own)}, whereas the paper's accuracy {in_words(paper)}"
    return f"Where the two differ, go by the verdict: {reason}."
