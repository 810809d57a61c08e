"""The chapter that looks up nouns, and the data that its script needs."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.pipeline.stage import DETAILS, DETAILS_FORMAT
from genderlens.report.explorer import explorer_chapter, reported_output
from genderlens.report.section import Chapter
from genderlens.storage import Json
from genderlens.studies.gender.report.names import CONDITIONS, GENDERS, seeds_of
from genderlens.studies.gender.report.sentences import data_note
from genderlens.studies.gender.report.summary import read_languages
from genderlens.studies.gender.results import Language
from genderlens.studies.gender.steps.lookup import ALL_THINGS

_HERE = Path(__file__).parent
_MOST_NOUNS = 8000
"""The languages share so many nouns, though each keeps all of its evaluation nouns."""
_SOURCES = {
    "override": "the workspace's own lists of nouns, in data/",
    "treebank": "a treebank, which is text with checked grammatical annotation",
    "agreement": "the words that agree with it in the corpus",
    "tagger": "the automatic tagger",
}


def noun_chapters(summary: Json, artifacts: Path | None) -> Iterator[Chapter]:
    """Yield the chapter, if the workspace has the nouns of any of the summary's languages."""
    languages, data = read_languages(summary), []
    for code, language in languages.items():
        if path := reported_output(summary, artifacts, f"lookup-{code}", DETAILS):
            stored = DETAILS_FORMAT.read(path)
            nouns = stored["nouns"][: max(stored["evaluated"], _MOST_NOUNS // len(languages))]
            data.append(_language(code, language, nouns, summary["settings"]) | {"evaluated": stored["evaluated"]})
    if data:
        yield explorer_chapter("nouns", "Look up a noun", _HERE / "explorer.jinja", [_HERE / "explorer.js"], data)


def _language(code: str, language: Language, nouns: list[Json], settings: Mapping[str, object]) -> Json:
    windows = sorted({result["window"] for result in language["results"]})
    runs = {
        f"{condition}/w{window}": name + (f", window {window}" if len(windows) > 1 else "")
        for condition, name in CONDITIONS.items()
        for window in windows
    }
    return {
        "id": code,
        "name": language["name"],
        "caution": data_note(language),
        "seeds": seeds_of([language]),
        "scale": settings.get("gender.adjectives.scale"),
        "runs": runs | {ALL_THINGS: f"{CONDITIONS[NEUTRAL]}, in the test on all nouns for things"},
        "conditions": CONDITIONS,
        "genders": GENDERS,
        "sources": _SOURCES,
        "nouns": list(map(_compact, nouns)),
    }


def _compact(noun: Json) -> Json:
    """Leave out what a noun lacks, and the digits that are not shown."""
    adjectives = [[own["word"], own["count"], own["rating"] and round(own["rating"], 1)] for own in noun["adjectives"]]
    rounded = {run: round(score, 2) for run, score in noun["dimension"].items()}
    shown = noun | {"adjectives": adjectives, "dimension": rounded, "score": noun["score"] and round(noun["score"], 2)}
    return {key: value for key, value in shown.items() if value or (key == "score" and value is not None)}
