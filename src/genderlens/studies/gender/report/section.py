"""The gender study's section of the report."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure

from genderlens.embeddings.settings import SkipGramSettings
from genderlens.report.citations import cited_works
from genderlens.report.drawing import notice_figure
from genderlens.report.section import Answer, Chapter, Section
from genderlens.report.table import Table
from genderlens.storage import Json
from genderlens.studies.gender.report import published, sentences
from genderlens.studies.gender.report.answers import questions
from genderlens.studies.gender.report.answers.figures import adjective_figure, context_figure
from genderlens.studies.gender.report.explorer import noun_chapters
from genderlens.studies.gender.report.figures import accuracy_figure, overview_figure, scores_figure, sweep_figure
from genderlens.studies.gender.report.glossary import TERMS
from genderlens.studies.gender.report.leaks import leak_tables
from genderlens.studies.gender.report.methods import methods_sentences, used_settings
from genderlens.studies.gender.report.names import (
    CONDITIONS,
    SWEEP_FIGURE,
    VERDICTS,
    embedding_name,
    first_seed,
    for_readers,
    measures_note,
)
from genderlens.studies.gender.report.summary import read_languages, summarise
from genderlens.studies.gender.report.tables.comparisons import comparison_tables, headline_results
from genderlens.studies.gender.report.tables.embeddings import gender_tables
from genderlens.studies.gender.report.tables.labels import label_tables
from genderlens.studies.gender.report.transfer import transfer_figure, transfer_table
from genderlens.studies.gender.report.vectors import vector_figures, vector_tables
from genderlens.studies.gender.report.verdicts import all_verdicts, verdict_figure, verdict_tables
from genderlens.studies.gender.report.whorf import sentences as whorf
from genderlens.studies.gender.report.whorf.figure import whorf_figure
from genderlens.studies.gender.report.whorf.tables import adjective_table, adjective_tests, things_table, whorf_tables
from genderlens.studies.gender.results import Language, OwnVectorResults

_HERE = Path(__file__).parent


class GenderSection(Section):
    """This section has the languages, the tests across them, and the user's own vectors."""

    summarise = staticmethod(summarise)

    def __init__(self, summary: Json, artifacts: Path | None = None) -> None:
        super().__init__(summary, artifacts)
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

    def answers(self) -> Iterator[Answer]:
        if self.whorf.get("adjectives"):
            yield questions.adjective_answer(self.whorf, self.languages)
        if self.languages:
            yield questions.context_answer(self.whorf, self.languages)
        if self.vectors:
            yield questions.vector_answer(self.vectors)

    def findings(self) -> Iterator[str]:
        yield from (test["sentence"] for test in self.adjectives)
        if len(self.things) > 1:
            yield whorf.things_overview(self.things, self.names)
        for code, language in self.languages.items():
            if code in self.things:
                yield " ".join(whorf.things_findings(self.things[code], language["name"]))
            yield " ".join(sentences.language_findings(language))
        yield measures_note(self.languages.values())
        yield from sentences.vector_sentences(self.vectors)

    def methods(self) -> Iterator[str]:
        return methods_sentences(
            list(self.languages.values()), self.vectors, self.settings, self.summary.get("sources")
        )

    def citations(self) -> Iterator[str]:
        return cited_works(self.methods())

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
        return for_readers(self._tables(), self.languages)

    def _tables(self) -> Iterator[Table]:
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
        tables = {"gender": headline_results(self.languages)}
        if self.whorf:
            adjectives = adjective_table(adjective_tests(self.whorf, self.names))
            tables = {"adjectives": adjectives, "things": things_table(self.things, self.languages), **tables}
        return dict(zip(tables, for_readers(tables.values(), self.languages), strict=True))

    def figures(self) -> Iterator[tuple[str, Figure]]:
        if self.whorf.get("adjectives"):
            yield questions.ADJECTIVE_FIGURE, adjective_figure(self.whorf["adjectives"], self.names)
        if any(test["tested"] for test in questions.context_tests(self.whorf, self.languages).values()):
            yield questions.CONTEXT_FIGURE, context_figure(self.whorf, self.languages)
        if self.whorf:
            yield "figure-whorf", whorf_figure(self.whorf, self.languages)
        if self.judged:
            yield "figure-verdicts", verdict_figure(self.judged, margin=self.settings["gender.verdict.margin"])
        if len(self.languages) > 1 or self.several_windows:
            yield "figure-2", overview_figure(self.languages)
        if self.transfer:
            yield "figure-transfer", transfer_figure(self.transfer, self.languages)
        for code, language in self.languages.items():
            note, headline, own_name = sentences.data_note(language), language["headline"], language["name"]
            scores = {name: headline[key]["scores"] for key, name in CONDITIONS.items() if key in headline}
            yield f"{code}-accuracy", accuracy_figure(language)
            yield (
                f"{code}-dimension",
                notice_figure(own_name, note) if note else scores_figure(scores, nouns_of=own_name),
            )
            for result in language["results"]:
                name, majority = embedding_name(language, result), result["probe"]["majority"]
                if not note and (verdict := language["verdicts"].get(result["condition"])):
                    name += (
                        f"{', first seed' if first_seed([language]) else ''} (verdict: {VERDICTS[verdict['verdict']]})"
                    )
                figure = notice_figure(name, note) if note else sweep_figure(name, result["configurations"], majority)
                yield SWEEP_FIGURE.format(**result), figure
        yield from vector_figures(self.vectors)

    def chapters(self) -> Iterator[Chapter]:
        if self.adjectives:
            yield Chapter("whorf", "Gender and adjectives", _HERE / "whorf" / "whorf.jinja")
        if self.languages:
            yield Chapter("gender", "Gender and context", _HERE / "gender.jinja")
        if self.vectors:
            yield Chapter("vectors", "Your vectors", _HERE / "vectors.jinja")
        if self.audits:
            yield Chapter("leaks", "Leak audit", _HERE / "leaks.jinja", appendix=True)
        yield from noun_chapters(self.summary, self.artifacts)

    @staticmethod
    def terms(*names: str) -> dict[str, str]:
        """Return these terms with their meanings."""
        return {name: TERMS[name] for name in names}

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
            "sweeps": {code: list(_shown_sweeps(language)) for code, language in self.languages.items()},
        }

    def _has_english_ratings(self) -> bool:
        real = any(not self.languages[code]["synthetic"] for code in self.whorf.get("adjectives", ()))
        return real and bool(self.settings.get("gender.adjectives.in_english"))


def _shown_sweeps(language: Language) -> Iterator[str]:
    """Yield each condition's figure for the window that most splits chose. The rest are only in figures/."""
    for result in () if language["too_little_data"] else language["headline"].values():
        chosen = Counter(split.get("window") or result["window"] for split in result["splits"])
        yield SWEEP_FIGURE.format(**{**result, "window": max(sorted(chosen), key=chosen.__getitem__)})
