"""The bias study's steps. Each imports its libraries when it runs, since every stage loads all of them."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from genderlens.diachronic.gendered_words import anchors_of, choose_pairs, sexed_words
from genderlens.diachronic.pairs import PairTable
from genderlens.diachronic.settings import REFITS
from genderlens.diachronic.terms import parse_term
from genderlens.diachronic.wordlists import WordLists
from genderlens.pipeline.stage import DETAILS, DETAILS_FORMAT, Context, Outcome, Step
from genderlens.storage import Json
from genderlens.studies.bias.question import Fitted, Measuring, Question, Text

if TYPE_CHECKING:
    from genderlens.diachronic.counts.matrices import Counts
    from genderlens.diachronic.index.store import CorpusIndex
    from genderlens.diachronic.settings import SmoothingSettings

INDEX, COUNTS, MODEL, EXPLORER_INDEX = "index", "counts.npz", "model.npz", "atlas.npz"

_LISTS = ["pairs", "occupations", "associations"]
_WORDS = ["bias.words", "bias.occupations", "bias.associations"]
_MEASURING = [f"bias.{group}" for group in Measuring._fields]


@Step("index", inputs=["corpus", *_LISTS], settings=["bias.counts"], outputs=[INDEX])
def index_words(context: Context) -> Outcome:
    """Read the corpus into words, sentences and documents."""
    from genderlens.corpus.dated.documents import Kind, recognise_dated
    from genderlens.diachronic.index.building import index_corpus

    keep = {*context.arguments["hyphenated"], *chain(*_pairs(context).pairs), *_word_lists(context).words}
    path, folder = context.input("corpus"), context.output / INDEX
    with context.decoding("corpus"):
        if recognise_dated(path) is Kind.NGRAMS:  # they have no running text, and the count reads them itself
            folder.mkdir()
            (folder / "n-grams").touch()
            return Outcome({})
        options: Json = {"include": context.arguments["include"], "keep": keep, "progress": context.progress}
        return _indexed(index_corpus(path, folder, context.params["bias.counts"], **options))


@Step(
    "lemmatise",
    inputs=["corpus", "pairs", "train", "gold", "overrides", "merges"],
    settings=["bias.counts"],
    outputs=[INDEX],
    threaded=True,
    role="index",
)
def index_lemmas(context: Context) -> Outcome:
    """Read the corpus, annotate it and remove its agreement."""
    from genderlens.diachronic.index.building import index_corpus
    from genderlens.diachronic.index.lemmatising import NeutralWords
    from genderlens.morphology.leaks.neutral_text import read_grammar
    from genderlens.morphology.spelling import NounConventions, Spelling

    about, files = context.arguments, context.inputs
    grammar = read_grammar(
        about["code"],
        Spelling(**about["spelling"]),
        NounConventions(**about["nouns"]),
        training=files["train"],
        gold=files["gold"],
        overrides=context.input("overrides"),
        merges=context.input("merges"),
    )
    sexed = sexed_words(about["code"], _pairs(context).pairs)
    coder = partial(NeutralWords, grammar=grammar, sexed=sexed, processes=context.threads, progress=context.progress)
    with context.decoding("corpus"):
        folder, settings = context.output / INDEX, context.params["bias.counts"]
        return _indexed(
            index_corpus(context.input("corpus"), folder, settings, include=about["include"], new_coder=coder)
        )


def _indexed(index: "CorpusIndex") -> Outcome:
    return Outcome({"documents": len(index.years), "sentences": len(index.sentence_starts) - 1})


@Step(
    "count",
    inputs=["corpus", "index", *_LISTS],
    settings=["bias.counts", *_WORDS],
    outputs=[COUNTS, DETAILS],
    plot=("year", "tokens"),
    role="counts",
)
def count(context: Context) -> Outcome:
    """Choose the vocabulary and count co-occurrences per period."""
    from genderlens.corpus.account import Account
    from genderlens.datasets.shards import fetched_shards
    from genderlens.datasets.sources import Sharded
    from genderlens.diachronic.counts.corpora import count_corpus
    from genderlens.diachronic.counts.ngrams import count_ngrams
    from genderlens.diachronic.index.counting import count_index

    settings, index = context.params["bias.counts"], _index(context)
    question, anchors = _question(context).respelt(index), anchors_of(settings.language)
    hooks: Json = {"progress": context.progress, "share": context.share, "scratch": context.checkpoints}
    if index:
        about: Json = {"keep": question.vocabulary(), "anchors": anchors, "source": context.input("corpus")}
        counts, dropped, account = count_index(index, settings, **about, **hooks)
    else:
        dropped, account = Counter[str](), Account()
        if sharded := context.arguments.get("shards"):
            shards = fetched_shards(Sharded(**sharded), context.checkpoints / "downloads")
            counter, account.files["n-grams"] = partial(count_ngrams, shards), shards.unigrams + shards.fivegrams
        else:
            counter = partial(count_corpus, context.input("corpus"), account=account)
        with context.decoding("corpus"):
            counts = counter(settings, keep={*question.vocabulary(has_text=False), *anchors}, dropped=dropped, **hooks)
    counts.save(context.output / COUNTS)
    curve = [{"year": year, "tokens": tokens} for year, tokens in zip(counts.years, counts.tokens, strict=True)]
    return Outcome(corpus_sizes(counts), curve, dict(sorted(dropped.items())), account.facts())


def corpus_sizes(counts: "Counts") -> dict[str, int]:
    """Return the sizes that a result gives of its corpus, whether a stage or the command counted it."""
    return {"periods": len(counts.years), "tokens": sum(counts.tokens), "vocabulary": len(counts.words)}


@Step(
    "smooth",
    inputs=["counts"],
    settings=["bias.smoothing"],
    outputs=[MODEL],
    plot=("step", "elbo"),
    threaded=True,
    role="model",
    logged=[MODEL],
    headline=["elbo"],
)
def smooth(context: Context) -> Outcome:
    """Fit the dynamic word embeddings."""
    from genderlens.diachronic.counts.matrices import Counts

    return _fit(context, Counts.load(context.input("counts")), context.params["bias.smoothing"])


@Step(
    "refit",
    inputs=["counts", *_LISTS],
    settings=["bias.smoothing", *_WORDS],
    outputs=[MODEL],
    plot=("step", "elbo"),
    threaded=True,
)
def refit(context: Context) -> Outcome:
    """Fit the model again with another seed, vocabulary or length of period."""
    from genderlens.diachronic.counts.matrices import Counts
    from genderlens.diachronic.measures.refits import vary

    counts, settings = Counts.load(context.input("counts")), context.params["bias.smoothing"]
    keep = {*_question(context).vocabulary(), *anchors_of(context.arguments.get("casing"))}
    return _fit(context, *vary(context.arguments["refit"], counts, settings, keep=keep))


def _fit(context: Context, counts: "Counts", settings: "SmoothingSettings") -> Outcome:
    from genderlens.diachronic.inference.smoothing import fit_smoothing

    hooks: Json = {"progress": context.progress, "watch": context.watch, "checkpoints": context.checkpoints}
    model, curve = fit_smoothing(counts, settings, threads=context.threads, keep_checkpoint=True, **hooks)
    model.save(context.output / MODEL)
    metrics = {"elbo": curve[-1]["elbo"], "steps": model.fit["steps"], "converged": int(model.fit["converged"])}
    return Outcome(metrics, curve)


@Step("baselines", inputs=["counts"], settings=["bias.baselines", "bias.smoothing"], outputs=[DETAILS], threaded=True)
def compare(context: Context) -> Outcome:
    """Compare methods of fitting by their likelihood on held-out periods."""
    from genderlens.diachronic.counts.matrices import Counts
    from genderlens.diachronic.measures.baselines import compare_baselines

    counts = Counts.load(context.input("counts"))
    smoothing, baselines = context.params["bias.smoothing"], context.params["bias.baselines"]
    result = compare_baselines(counts, smoothing, baselines, threads=context.threads, progress=context.progress)
    return Outcome({f"held_out_{method}": value for method, value in result["likelihood"].items()}, details=result)


@Step(
    "bias",
    inputs=["index", "counts", "model", "refits", "baselines", "ratings", "english", "wordnets", "metadata", *_LISTS],
    settings=[*_WORDS, "bias.categories", "bias.ratings", *_MEASURING],
    outputs=[DETAILS, EXPLORER_INDEX],
    plot=("year", "similarity"),
    kind="dynamic-bias",
    reported=[EXPLORER_INDEX],
)
def measure(context: Context) -> Outcome:
    """Judge the gender direction, follow the words along it, test their change, and compare the groups."""
    from genderlens.diachronic.counts.matrices import Counts
    from genderlens.diachronic.index.metadata import Metadata
    from genderlens.diachronic.index.passages import quote_vocabulary
    from genderlens.diachronic.measures.explorer_index import build_explorer_index
    from genderlens.diachronic.model import DynamicModel
    from genderlens.studies.bias.analysis import analyse_bias
    from genderlens.studies.bias.measuring.metrics import bias_metrics, direction_curve
    from genderlens.studies.bias.measuring.yardsticks import References, gather_yardsticks

    about, files, index = context.arguments, context.inputs, _index(context)
    settings, text = Measuring(*(context.params[key] for key in _MEASURING)), None
    if index:
        with context.decoding("metadata"):
            metadata = Metadata(index, about["corpus"], next(iter(files["metadata"]), None), settings.groups.join_on)
        text = Text(index, metadata, about["window"])
    else:
        settings.check_for_ngrams(about["corpus"])
    fitted = Fitted(DynamicModel.load(context.input("model")), Counts.load(context.input("counts")), text)
    question = _question(context).respelt(index)
    references = References(next(iter(files["ratings"]), None), files["english"], files["wordnets"])
    with context.decoding("ratings"):
        known = gather_yardsticks(fitted, question.pairs, about.get("casing"), references)
    refits = dict(zip(REFITS, map(DynamicModel.load, files["refits"]), strict=False))
    result, model = analyse_bias(fitted, question, settings, known, refits)
    hooks: Json = {"progress": context.progress, "threads": context.threads}
    explored = build_explorer_index(model, settings.trajectories, pairs=question.pairs.pairs, **hooks)
    if text:
        chosen = text.metadata.passing(settings.groups.where)
        quoted = quote_vocabulary(text.index, fitted.model.words, count=settings.change.quotes, documents=chosen)
        explored = replace(explored, passages=quoted)
    explored.save(context.output / EXPLORER_INDEX)
    baselines = DETAILS_FORMAT.read(context.input("baselines")) if "baselines" in context.inputs else None
    return Outcome(bias_metrics(result), direction_curve(result), details={**result, "baselines": baselines})


def _index(context: Context) -> "CorpusIndex | None":
    from genderlens.diachronic.index.store import HEADER, CorpusIndex

    folders = (folder for folder in context.inputs.get("index", ()) if (folder / HEADER).exists())
    return next(map(CorpusIndex, folders), None)


def _question(context: Context) -> Question:
    """Only a count of n-grams needs the categories' words, which it has as an argument."""
    parse = partial(parse_term, language=context.arguments.get("casing"))
    listed = context.params.get("bias.categories") or context.arguments.get("categories", {})
    categories = {name: list(map(parse, terms)) for name, terms in listed.items()}
    return Question(_pairs(context), list(map(parse, context.params["bias.words"])), categories, _word_lists(context))


def _pairs(context: Context) -> PairTable:
    return choose_pairs(context.input("pairs"), context.arguments.get("casing"), context.arguments["pairs"])


def _word_lists(context: Context) -> WordLists:
    def read(role: str) -> WordLists:
        with context.decoding(role):
            files = {role: context.input(role)} if role in context.inputs else {}
            return WordLists.read(files, context.arguments.get("casing"))

    return WordLists(read("occupations").occupations, read("associations").tests)
