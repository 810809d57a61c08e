"""The adjective test on any corpus, outside the pipeline: what the command and the Python API share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from genderlens.config.options import chosen_settings
from genderlens.config.schema import flatten
from genderlens.console import progress_bar
from genderlens.corpus.conllu import read_conllu
from genderlens.corpus.decoding import STATED_ENCODING
from genderlens.corpus.running.extraction import Source, extract_corpus
from genderlens.datasets.catalogue import ENGLISH_WORDNET, MERGES, OVERRIDES, Language
from genderlens.errors import InputError, UnavailableError
from genderlens.morphology.leaks.neutral_text import Grammar, neutralise, read_grammar
from genderlens.morphology.leaks.settings import RepairSettings
from genderlens.morphology.settings import LexiconSettings, TaggerSettings
from genderlens.morphology.spelling import NounConventions
from genderlens.morphology.wordlists import respelling
from genderlens.probing.settings import VerdictSettings
from genderlens.semantics.adjectives import judge_adjectives, run_adjective_test
from genderlens.semantics.pairs import Adjectives, find_links
from genderlens.semantics.ratings import rate_adjectives
from genderlens.semantics.scoring import rated_shares, score_nouns
from genderlens.semantics.settings import AdjectiveSettings
from genderlens.semantics.translations import language_names
from genderlens.semantics.wordnet import Wordnet
from genderlens.storage import Json
from genderlens.studies.gender.adding.languages import holds_annotation
from genderlens.studies.gender.adding.wordnets import public_wordnet
from genderlens.studies.gender.report.sentences import in_language
from genderlens.studies.gender.report.whorf.sentences import RATERS, adjective_sentence, coverage_warning
from genderlens.studies.gender.settings import GenderSettings
from genderlens.workspace.inputs import Inputs, cache_folder, provenance
from genderlens.workspace.layout import Workspace

_GROUPS: Json = {
    "gender.adjectives": AdjectiveSettings,
    "gender.lexicon": LexiconSettings,
    "gender.repair": RepairSettings,
    "gender.tagger": TaggerSettings,
    "gender.verdict": VerdictSettings,
}


def analyse_adjectives(
    workspace: Workspace,
    corpus: str,
    code: str,
    *,
    treebanks: Sequence[Path],
    wordnets: Sequence[Path],
    ratings: str | None,
    text_column: str | None,
    changes: Mapping[str, Any],
) -> Json:
    """Return the verdict with its numbers, and each noun's score. The small files are all read before the corpus."""
    settings = chosen_settings(changes, _GROUPS)
    own, alpha = settings["gender.adjectives"], settings["gender.verdict"].alpha
    with cache_folder(workspace, keep=True) as (cache, scratch):
        files = _Files(Inputs(workspace, downloads=cache / "downloads", scratch=scratch))
        source = files.corpus(corpus, text_column)
        annotated = holds_annotation(source.path)
        given = treebanks or ([source.path] if annotated else [])
        language, grammar = files.language(code, given, own=bool(treebanks))
        respell, spelling = respelling(language.spelling, language.nouns), language.spelling.for_tokens()
        wordnet = Wordnet.read(files.wordnets(code, language, wordnets), respell=respell)
        table, english = files.ratings(ratings, in_english=own.in_english)
        rate = partial(rate_adjectives, table, own.scale, english=english, respell=respell)
        if not rate(wordnet=wordnet):
            remedy = "If they are in the corpus's language, add --set gender.adjectives.in_english=false."
            raise InputError(
                f"none of its words is the translation of an adjective in the wordnet. {remedy}", file=table
            )

        path = scratch / ("sentences.conllu" if annotated else "paragraphs.txt")
        _, dropped = extract_corpus([source], path, max_words=None, annotated=annotated)
        grammar = replace(grammar, **{group: settings[f"gender.{group}"] for group in ("tagger", "lexicon", "repair")})
        with progress_bar("annotate") as progress:
            text = neutralise(path, scratch, grammar, progress=progress)
        nouns, repair = text.nouns, text.repair
        wordnet = wordnet.spelled_as({*nouns, *repair.tokens.values()}, language.nouns.skeleton)
        parsed = map(spelling.respell, read_conllu(path)) if annotated else ()
        adjectives = Adjectives.count(find_links(text.shards(), text.gold, parsed), repair, rate(wordnet=wordnet))
        origin = provenance(files.read, analyse_adjectives)

    scored = score_nouns(code, nouns.values(), wordnet, adjectives, min_adjectives=own.min_adjectives)
    result: Json = {**judge_adjectives([run_adjective_test(scored, alpha=alpha)], own, alpha=alpha)[0]}
    result |= {
        "language": code,
        "name": language.name,
        "tokens": text.totals["tokens"],
        "raters": RATERS * own.in_english,
    }
    result["rated_shares"] = rated_shares(nouns.values(), wordnet, adjectives)
    result["sentence"] = adjective_sentence(result, in_language(language.name))
    result["warnings"] = list(filter(None, [coverage_warning(result, language.name)]))
    result |= {"settings": flatten(settings), "dropped": dict(+(dropped + text.dropped)), "credits": files.credits}
    return result | {"provenance": origin, "scores": [noun._asdict() for noun in scored]}


class _Files:
    """This finds what the arguments name, and takes the rest from the catalogue and the workspace."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs, self._catalogue = inputs, inputs.catalogue
        self.credits, self.read = inputs.credits, list[Path]()

    def corpus(self, argument: str, text_column: str | None) -> Source:
        name, path = self._inputs.locate(argument, "text")
        self.read.append(path)
        if not Path(argument).expanduser().exists():
            dataset = self._catalogue.datasets[name]
            return Source(path, dataset.include, dataset.encoding, text_column or dataset.text_column)
        return Source(path, encoding=STATED_ENCODING.get(), text_column=text_column)

    def language(self, code: str, treebanks: Sequence[Path], *, own: bool) -> tuple[Language, Grammar]:
        """Return the language's entry and its grammar.

        The `treebanks` serve if they are the user's `own` choice, or if the catalogue lacks the language.
        """
        known = self._catalogue.languages.get(code)
        if known and not own and not self._catalogue.datasets[known.train[0]].builtin:
            training, gold = self._inputs.treebanks(known)
        elif treebanks:
            training, gold = list(treebanks), []
        else:
            real = ", ".join(key for key, each in self._catalogue.languages.items() if each.wordnets)
            raise InputError(
                f"--language cannot be {code!r} without --treebank. Give its treebank, or use one of {real}."
            )
        self.read += [*training, *gold]
        spelling, nouns = (known.spelling, known.nouns) if known else (None, NounConventions())
        overrides, merges = (self._inputs.table(name.format(code)) for name in (OVERRIDES, MERGES))
        grammar = read_grammar(code, spelling, nouns, training=training, gold=gold, overrides=overrides, merges=merges)
        if not grammar.has_gender:
            remedy = "Give the treebank of a language that has both."
            raise InputError(f"lacks nouns with Gender=Masc or with Gender=Fem. {remedy}", file=training[0])
        new = Language(name=language_names(code)[2], train=["own"], test=["own"], spelling=grammar.spelling)
        return known or new, grammar

    def wordnets(self, code: str, language: Language, given: Sequence[Path]) -> list[Path]:
        if given or language.wordnets:
            self.read += given
            return list(given or map(self._obtain, language.wordnets))
        try:
            name, dataset = public_wordnet(self._catalogue, code)
            self.read.append(path := self._inputs.obtain(name, dataset))
        except UnavailableError as error:
            raise UnavailableError(
                f"{language.name} has no wordnet here. Give one with --wordnet. ({error})"
            ) from error
        self.credits.append(dataset.credits)
        return [path]

    def ratings(self, argument: str | None, *, in_english: bool) -> tuple[Path, list[Path]]:
        """Return the table of ratings, and the English wordnet if they need it."""
        _, path = self._inputs.locate(argument or str(GenderSettings().ratings), "ratings")
        self.read.append(path)
        return path, [self._obtain(ENGLISH_WORDNET)] if in_english else []

    def _obtain(self, name: str) -> Path:
        self.read.append(path := self._inputs.use(name))
        return path
