"""The gender study's section of the report."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from genderlens.embeddings.settings import SkipGramSettings
from genderlens.report.drawing import notice_figure
from genderlens.report.section import Chapter, Section
from genderlens.report.table import Table
from genderlens.report.terminal import format_table, wrapped
from genderlens.storage import Json
from genderlens.studies.gender.report import published, sentences
from genderlens.studies.gender.report.comparisons import comparison_tables, headline_results
from genderlens.studies.gender.report.figures import accuracy_figure, overview_figure, scores_figure, sweep_figure
from genderlens.studies.gender.report.labels import label_tables
from genderlens.studies.gender.report.leaks import leak_tables
from genderlens.studies.gender.report.methods import methods_sentences, used_settings
from genderlens.studies.gender.report.summary import read_languages, summarise
from genderlens.studies.gender.report.tables import gender_tables, level_name
from genderlens.studies.gender.report.transfer import transfer_figure, transfer_table
from genderlens.studies.gender.report.vectors import vector_figures, vector_tables
from genderlens.studies.gender.report.verdicts import all_verdicts, verdict_figure, verdict_tables
from genderlens.studies.gender.report.whorf import sentences as whorf
from genderlens.studies.gender.report.whorf.figure import whorf_figure
from genderlens.studies.gender.report.whorf.tables import adjective_tests, whorf_tables
from genderlens.studies.gender.results import Language, OwnVectorResults
from genderlens.studies.gender.steps.experiments import run_name

_HERE = Path(__file__).parent
_SWEEP = "{language}-sweep-{condition}-w{window}"


class GenderSection(Section):
    """This section has the languages, the tests across them, and the user's own vectors."""

    summarise = staticmethod(summarise)

    def __init__(self, summary: Json, artifacts: Path | None = None) -> None:
        self.settings: Json = summary["settings"]
        self.languages = read_languages(summary)
        self.judged = {code: language for code, language in self.languages.items() if language["verdicts"]}
        audits = [(language["name"], language["audit"]) for language in self.judged.values()]
        self.audits = [sentences.audit_sentence(name, audit) for name, audit in audits if audit]
        self.transfer = {condition: own["pairs"] for condition, own in summary.get("transfer", {}).items()}
        self.vectors: list[OwnVectorResults] = list(summary.get("vectors", {}).values())
        headlines = (result for language in self.languages.values() for result in language["headline"].values())
        self.several_windows = any("windows" in result for result in headlines)
        self.whorf: Json = summary.get("whorf") or {}
        self.names = {code: language["name"] for code, language in self.languages.items()}
        self.things: dict[str, list[Json]] = self.whorf.get("things", {})
        self.adjectives = list(adjective_tests(self.whorf, self.names).values()) if self.whorf else []

    def findings(self) -> Iterator[str]:
        if len(self.things) > 1:
            yield whorf.things_overview(self.things, self.names)
        yield " ".join(self.whorf[key]["sentence"] for key in whorf.ACROSS if self.whorf.get(key))
        for code, language in self.languages.items():
            leading = whorf.things_findings(self.things[code], language["name"]) if code in self.things else ()
            yield " ".join([*leading, *sentences.language_findings(language, leads=code not in self.things)])
            if adjectives := self.whorf.get("adjectives", {}).get(code):
                yield adjectives["sentence"]
        yield from sentences.vector_sentences(self.vectors)

    def methods(self) -> Iterator[str]:
        return methods_sentences(list(self.languages.values()), self.vectors, self.settings)

    def credits(self) -> Iterator[str]:
        if self.languages or self.vectors:
            yield (
                "The gender study follows Kann (2019), “Grammatical Gender, Neo-Whorfianism, and Word Embeddings: A "
                "Data-Driven Approach to Linguistic Relativity”."
            )
        if self.adjectives:
            yield "The adjective test follows Boroditsky, Schmidt & Phillips (2003), “Sex, Syntax, and Semantics”."

    def unrepeatable(self) -> Iterator[str]:
        skipgram = used_settings(self.settings, SkipGramSettings)
        if skipgram and not skipgram.bit_exact and skipgram.trainer != "compiled":
            yield "skip-gram ran on several threads, and so varies"

    def tables(self) -> Iterator[Table]:
        if self.whorf:
            yield from whorf_tables(self.whorf, self.languages)
        if self.judged:
            yield from (*verdict_tables(self.judged), *leak_tables(self.judged))
        if self.transfer:
            yield transfer_table(self.transfer, self.languages)
        if self.languages:
            yield from (
                *gender_tables(self.languages),
                *comparison_tables(self.languages),
                *label_tables(self.languages),
            )
        yield from vector_tables(self.vectors, self.settings)

    def main_tables(self) -> dict[str, Table]:
        return {"gender": headline_results(self.languages)}

    def figures(self) -> Iterator[tuple[str, Figure]]:
        if self.whorf:
            yield "figure-whorf", whorf_figure(self.whorf, self.languages)
        if self.judged:
            yield "figure-verdicts", verdict_figure(self.judged, margin=self.settings["gender.verdict.margin"])
        if len(self.languages) > 1 or self.several_windows:
            yield "figure-2", overview_figure(self.languages)
        if self.transfer:
            yield "figure-transfer", transfer_figure(self.transfer, self.languages)
        for code, language in self.languages.items():
            note = sentences.data_note(language)
            scores = {run_name(result): result["scores"] for result in language["headline"].values()}
            yield f"{code}-accuracy", accuracy_figure(language)
            yield f"{code}-dimension", notice_figure(language["name"], note) if note else scores_figure(scores)
            for result in language["results"]:
                name, majority = run_name(result), result["probe"]["majority"]
                figure = notice_figure(name, note) if note else sweep_figure(name, result["configurations"], majority)
                yield _SWEEP.format(**result), figure
        yield from vector_figures(self.vectors)

    def chapters(self) -> Iterator[Chapter]:
        if self.whorf:
            yield Chapter("whorf", "The Whorf question", _HERE / "whorf" / "whorf.jinja")
        if self.languages:
            yield Chapter("gender", "Grammatical gender", _HERE / "gender.jinja")
        if self.vectors:
            yield Chapter("vectors", "Your vectors", _HERE / "vectors.jinja")
        if self.audits:
            yield Chapter("leaks", "Leak audit", _HERE / "leaks.jinja", appendix=True)

    @property
    def text(self) -> Json:
        """Return what the templates need besides the tables and figures."""
        translated, alpha = self.whorf.get("translated"), next(iter(self.languages.values()))["alpha"]
        return {
            "whorf": {
                "adjectives": self.adjectives,
                "things": [whorf.lead_test(tests) for tests in self.things.values()],
                "translated": [whorf.translations_sentence(translated, alpha)] if translated else [],
                "raters": whorf.RATERS if self._has_english_ratings() else "",
            },
            "verdicts": {code: all_verdicts(language) for code, language in self.judged.items()},
            "audits": dict(zip(self.judged, self.audits, strict=True)),
            "transfer": [sentences.transfer_sentence(*each) for each in self.transfer.items()],
            "several_windows": self.several_windows,
            "published_accuracy": published.ACCURACY,
            "level": level_name(next(iter(self.languages.values()))),
            "sweeps": {code: list(_shown_sweeps(language)) for code, language in self.languages.items()},
        }

    def terminal(self) -> Iterator[str]:
        """Yield the headline table, and then sentences that are not wrapped, so that each can be searched for whole."""
        languages = self.languages.values()
        if languages:
            names = ", ".join(f"{each['name']} ({each['corpus']['tokens']:,} tokens)" for each in languages)
            yield f"{wrapped(f'Grammatical gender: {names}')}\n{format_table(headline_results(self.languages))}"
        verdicts = [verdict for language in languages for verdict in all_verdicts(language)]
        things = map(whorf.lead_test, self.things.values())
        blocks = {
            "Leaks": self.audits,
            "Verdicts": _lines(verdicts),
            "Meaning or grammar?": [sentences.transfer_sentence(*each) for each in self.transfer.items()],
            "Your vectors": list(sentences.vector_sentences(self.vectors)),
            "Do contexts add anything to meaning?": _lines(things),
            "Does gender change how things are described?": _lines(self.adjectives),
        }
        yield from ("\n  ".join([heading, *lines]) for heading, lines in blocks.items() if lines)

    def _has_english_ratings(self) -> bool:
        real = any(not self.languages[code]["synthetic"] for code in self.whorf.get("adjectives", ()))
        return real and bool(self.settings.get("gender.adjectives.in_english"))


def _lines(verdicts: Iterable[Mapping[str, Any]]) -> list[str]:
    return [f"{verdict['verdict']:<12}  {verdict['sentence']}" for verdict in verdicts]


def _shown_sweeps(language: Language) -> Iterator[str]:
    """Yield each condition's figure for the window that most splits chose. The rest are only in figures/."""
    for result in () if language["too_little_data"] else language["headline"].values():
        chosen = Counter(split.get("window") or result["window"] for split in result["splits"])
        yield _SWEEP.format(**{**result, "window": max(sorted(chosen), key=chosen.__getitem__)})
