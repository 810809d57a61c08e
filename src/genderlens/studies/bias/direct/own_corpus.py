"""Bias over time in any dated corpus. Every input is checked before the fit, which takes most of the time."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, cast

from genderlens.config.options import validated
from genderlens.config.schema import flatten
from genderlens.console import say
from genderlens.datasets.catalogue import ENGLISH_WORDNET, GLASGOW_NORMS
from genderlens.diachronic.counts.matrices import Counts, isolated_words
from genderlens.diachronic.embeddings import MODEL_FILE, DynamicEmbeddings, load_model
from genderlens.diachronic.gendered_words import base_language, choose_pairs
from genderlens.diachronic.groups.grouping import group_documents
from genderlens.diachronic.index.metadata import Metadata
from genderlens.diachronic.index.search import find_terms
from genderlens.diachronic.measures.space import Space, require_words
from genderlens.diachronic.memory import require_band_memory, require_null_memory
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.pairs import ENGLISH_PAIRS, GENDER_POLES, PairTable, read_pair_table, usable_pairs
from genderlens.diachronic.settings import CountSettings, Refit, SmoothingSettings, TrajectorySettings
from genderlens.diachronic.sizes import measuring_sizes
from genderlens.diachronic.wordlists import WordLists
from genderlens.errors import InputError
from genderlens.memory import memory_errors
from genderlens.semantics.ratings import read_rated_rows
from genderlens.semantics.settings import GENDER_SCALE
from genderlens.settings import Settings
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult, Corpus, analyse_bias
from genderlens.studies.bias.direct.cache import kept_arrays
from genderlens.studies.bias.direct.fitting import FIT_CODE, Source, fit_corpus, refit_corpus, smoothing_settings
from genderlens.studies.bias.direct.indexing import INDEX_CODE, find_grammar, locate_metadata, open_index
from genderlens.studies.bias.direct.interrupts import exit_on_interrupt
from genderlens.studies.bias.direct.output import prepare_folder
from genderlens.studies.bias.direct.request import GROUPS, TRAJECTORIES, Request, checked_changes, measuring_settings
from genderlens.studies.bias.direct.sources import grammar_sources
from genderlens.studies.bias.measuring.metrics import bias_metrics
from genderlens.studies.bias.measuring.yardsticks import References, gather_yardsticks
from genderlens.studies.bias.question import Fitted, Measuring, Question, Text
from genderlens.studies.bias.report.summary import complete
from genderlens.studies.bias.settings import COUNTS, PAIRS, SMOOTHING
from genderlens.studies.bias.steps import corpus_sizes
from genderlens.workspace.inputs import Inputs, cache_folder, corpus_checksum, provenance
from genderlens.workspace.layout import Workspace


class Traced(NamedTuple):
    """The files of the `corpus`, the word `lists` and the `fitted` text last only as long as the block."""

    result: BiasResult
    embeddings: DynamicEmbeddings
    corpus: Path
    lists: dict[str, Path]
    fitted: Fitted
    cache: Path
    """This folder keeps what later calls may reuse."""


class _Prepared(NamedTuple):
    fitted: Fitted
    question: Question
    measuring: Measuring
    settings: dict[str, Settings]
    sizes: Json
    refits: dict[Refit, DynamicModel]


@contextmanager
def trace_bias(
    workspace: Workspace, request: Request, *, keep: bool = True, output: Path | None = None, may_exit: bool = True
) -> Iterator[Traced]:
    """Yield the result with its model.

    With `keep` the index and the fit are kept for later calls. The folder `output` is only checked. With `may_exit`,
    Ctrl-C ends the process if the block does not stop soon.
    """
    given = checked_changes(request.changes)
    language, choice = given[COUNTS].get("language"), given[TRAJECTORIES].get("pairs", "auto")
    if given[GROUPS].get("by") and not (request.words or request.categories):
        given[GROUPS].setdefault("discover", True)
    terms, categories = request.terms(language, discover=given[GROUPS].get("discover", False))
    pairs_file = request.pairs or workspace.input_or_default(PAIRS)
    table = read_pair_table(pairs_file, language) if request.pairs else choose_pairs(pairs_file, language, choice)
    with (
        cache_folder(workspace, keep=keep) as (cache, scratch),
        exit_on_interrupt(scratch) if may_exit else nullcontext(),
        memory_errors("bias.counts.vocabulary or bias.smoothing.dimensions"),
    ):
        inputs = Inputs(workspace, downloads=cache / "downloads", scratch=scratch)
        files: dict[str, Path] = {role: inputs.locate(name, role)[1] for role, name in request.lists.items() if name}
        question = Question(table, terms, categories, WordLists.read(files, language))
        name, path = inputs.locate(request.corpus, "dated")
        path = path / MODEL_FILE if (path / MODEL_FILE).is_file() else path
        if output:
            prepare_folder(output, corpus=path, lists=files)
        references = _references(inputs, request.ratings, language) if table.poles == GENDER_POLES else References()
        second = request.metadata or given[GROUPS].get("metadata")
        joined = locate_metadata(inputs, second, given[GROUPS].get("join_on"))
        checksum, read = corpus_checksum(path), [*files.values(), *filter(None, [references.ratings, joined])]
        sources: Json = {}
        if path.suffix.lower() == ".npz":
            prepared = _load(path, given, question, own_pairs=bool(request.pairs) or choice != "auto")
        else:
            grammar = find_grammar(inputs, given[COUNTS], request.treebanks)
            sources = grammar_sources(workspace, inputs, grammar, own_treebanks=bool(request.treebanks))
            reading: Json = {"keep": question.vocabulary(), "pairs": table.pairs, "grammar": grammar}
            indexed = open_index(
                path, checksum, given[COUNTS], cache, include=inputs.include(request.corpus), **reading
            )
            prepared = _fit(Source(path, checksum, indexed), name, given, question, cache, joined)
            read += grammar.paths if grammar else []
        fitted, question, measuring, settings, sizes, refits = prepared
        known = gather_yardsticks(fitted, question.pairs, language, references)
        analysis, model = analyse_bias(fitted, question, measuring, known, refits, partial(kept_arrays, cache))
        about = cast(Corpus, {"name": name, "checksum": checksum, **sizes})
        flat = flatten(settings | {f"bias.{group}": own for group, own in measuring._asdict().items()})
        result = complete(analysis, name=name, corpus=about, metrics=bias_metrics(analysis), settings=flat)
        read += [file for file in (pairs_file, ENGLISH_PAIRS) if question.pairs == read_pair_table(file, language)][:1]
        origin = provenance(filter(Path.is_file, read), *INDEX_CODE, *FIT_CODE, analyse_bias, known={name: checksum})
        pairs, poles = question.pairs
        embeddings = DynamicEmbeddings(model, pairs=pairs, settings=measuring.trajectories, poles=poles)
        result |= {"credits": inputs.credits, "sources": sources, "provenance": origin}
        yield Traced(result, embeddings, path, files, fitted, cache)


def _references(inputs: Inputs, ratings: str | None, language: str | None) -> References:
    """Return the files that are at hand. Only `ratings` that were asked for are downloaded, with their wordnets."""
    entry = inputs.catalogue.languages.get(base_language(language))
    wordnets = [name for name in (entry.wordnets if entry else ()) if ratings or inputs.has(name)]
    if not (ratings or inputs.has(GLASGOW_NORMS)):
        return References(wordnets=list(map(inputs.use, wordnets)))
    rows = read_rated_rows(table := inputs.locate(ratings or GLASGOW_NORMS, "ratings")[1], GENDER_SCALE)
    english = [ENGLISH_WORDNET] if wordnets and (ratings or inputs.has(ENGLISH_WORDNET)) else []
    return References(table, list(map(inputs.use, english)), list(map(inputs.use, wordnets)), rows)


def _load(path: Path, given: dict[str, Json], question: Question, *, own_pairs: bool) -> _Prepared:
    for group in (COUNTS, SMOOTHING):
        for key in sorted(given[group].keys() - {"language"}):
            raise InputError(f"is fitted already, so {group}.{key} cannot change. Give the corpus instead.", file=path)
    saved = load_model(path)
    model = saved.model
    trajectories = validated(TRAJECTORIES, TrajectorySettings, saved.settings.model_dump() | given[TRAJECTORIES])
    measuring = measuring_settings(given, trajectories)
    asked = "--category" if question.categories else "--robust" if measuring.change.robustness else ""
    if options := asked or measuring.needing_text():
        raise InputError(f"is a model without its text, so {options} cannot be met. Give the corpus.", file=path)
    require_words([term.key for term in question.terms], Space(model).rows)
    question = question if own_pairs else question._replace(pairs=PairTable(saved.listed_pairs, saved.poles))
    sizes = {"periods": len(model.years), "tokens": int(model.frequencies.sum()), "vocabulary": len(model.words)}
    return _Prepared(Fitted(model), question, measuring, {}, sizes, {})


def _fit(
    source: Source, name: str, given: dict[str, Json], question: Question, cache: Path, joined: Path | None
) -> _Prepared:
    index = source.indexed.index if source.indexed else None
    question, asked, metadata = question.respelt(index), measuring_settings(given, TrajectorySettings()), None
    if index:
        metadata = Metadata(index, name, joined, asked.groups.join_on)
        metadata.units(asked.change.unit)
        metadata.passing(asked.groups.where)
        if asked.groups.by:
            group_documents(metadata, asked.groups, asked.change.unit)
    else:
        asked.check_for_ngrams(name)

    def measuring(counts: Counts) -> Measuring:
        sizes = measuring_sizes(int(counts.frequencies.sum()), counts.years[-1] - counts.years[0])
        return measuring_settings(given, validated(TRAJECTORIES, TrajectorySettings, sizes | given[TRAJECTORIES]))

    def check(counts: Counts) -> None:
        totals = dict(zip(counts.words, counts.frequencies.sum(axis=0).tolist(), strict=True))
        isolated, (trajectories, _, nulls, _) = isolated_words(counts), measuring(counts)
        informed = {word: total for word, total in totals.items() if total and word not in isolated}
        others = [term for term in question.all_terms if term.key not in totals]
        if question.all_terms and not (index and any(map(len, find_terms(index, others)))):
            require_words([term.key for term in question.all_terms], informed, occurring=totals)
        usable_pairs(question.pairs.pairs, informed, trajectories)
        sizes = len(counts.years), smoothing_settings(counts, given[SMOOTHING]).dimensions
        require_band_memory(*sizes, trajectories)
        tested = {*(term.key for term in question.terms), *chain(*question.pairs.pairs)}
        require_null_memory(*sizes, nulls, words=len(tested & {*informed}))

    if question.pairs.poles != GENDER_POLES:
        say(
            "The header of the pairs names the poles: {} is negative, and {} is positive.".format(*question.pairs.poles)
        )
    keep = question.vocabulary(has_text=bool(index))
    fit = fit_corpus(source, given, cache, keep=keep, check=check)
    counts, counting = fit.counts, CountSettings(**fit.about["counting"])
    refits = refit_corpus(source, given, cache, fit, keep=keep) if measuring(counts).change.robustness else {}
    settings = {COUNTS: counting, SMOOTHING: SmoothingSettings(**fit.model.fit["settings"] | given[SMOOTHING])}
    sizes = corpus_sizes(counts) | {key: fit.about[key] for key in ("dropped", "read")}
    text = Text(index, metadata, counting.window) if index and metadata else None
    return _Prepared(Fitted(fit.model, counts, text), question, measuring(counts), settings, sizes, refits)
