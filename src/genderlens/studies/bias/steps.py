"""The bias study's steps. Each imports its libraries when it runs, since every stage loads all of them."""

from collections import Counter
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from genderlens.diachronic.pairs import read_pair_table, read_pairs
from genderlens.diachronic.wordlists import WordLists
from genderlens.pipeline.stage import DETAILS, DETAILS_FORMAT, Context, Outcome, Step
from genderlens.storage import Json

if TYPE_CHECKING:
    from genderlens.diachronic.counts.matrices import Counts

COUNTS, MODEL, EXPLORER_INDEX = "counts.npz", "model.npz", "atlas.npz"

_LISTS = ["pairs", "occupations", "associations"]
_WORDS = ["bias.words", "bias.occupations", "bias.associations"]


@Step(
    "count",
    inputs=["corpus", *_LISTS],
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

    settings, account = context.params["bias.counts"], Account()
    if sharded := context.arguments.get("shards"):
        counter = partial(count_ngrams, shards := fetched_shards(Sharded(**sharded), context.checkpoints / "downloads"))
        account.files["n-grams"] = shards.unigrams + shards.fivegrams
    else:
        counter = partial(count_corpus, context.input("corpus"), account=account)
    pairs, lists = read_pairs(context.input("pairs"), settings.language), _word_lists(context, settings.language)
    keep = {*context.params["bias.words"], *chain(*pairs), *lists.words}
    dropped: Counter[str] = Counter()
    hooks: Json = {"progress": context.progress, "share": context.share}
    with context.decoding("corpus"):
        counts = counter(settings, keep=keep, dropped=dropped, scratch=context.checkpoints, **hooks)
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
    from genderlens.diachronic.inference.smoothing import fit_smoothing

    counts, settings = Counts.load(context.input("counts")), context.params["bias.smoothing"]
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
    inputs=["counts", "model", "baselines", *_LISTS],
    settings=[*_WORDS, "bias.trajectories", "bias.nulls"],
    outputs=[DETAILS, EXPLORER_INDEX],
    plot=("year", "similarity"),
    kind="dynamic-bias",
    reported=[EXPLORER_INDEX],
)
def measure(context: Context) -> Outcome:
    """Follow the gender direction and the words along it, and test their change against chance."""
    from genderlens.diachronic.counts.matrices import Counts
    from genderlens.diachronic.measures.explorer_index import build_explorer_index
    from genderlens.diachronic.model import DynamicModel
    from genderlens.studies.bias.analysis import analyse_bias, bias_metrics, direction_curve

    counts, model = Counts.load(context.input("counts")), DynamicModel.load(context.input("model"))
    settings, nulls, words = (context.params[f"bias.{key}"] for key in ("trajectories", "nulls", "words"))
    language = context.arguments.get("casing")
    table, lists = read_pair_table(context.input("pairs"), language), _word_lists(context, language)
    result = analyse_bias(model, counts, settings, nulls, pairs=table, words=words, lists=lists)
    index = build_explorer_index(model, settings, pairs=table.pairs, progress=context.progress)
    index.save(context.output / EXPLORER_INDEX)
    baselines = DETAILS_FORMAT.read(context.input("baselines")) if "baselines" in context.inputs else None
    return Outcome(bias_metrics(result), direction_curve(result), details={**result, "baselines": baselines})


def _word_lists(context: Context, language: str | None) -> WordLists:
    def read(role: str) -> WordLists:
        with context.decoding(role):
            return WordLists.read({role: context.input(role)} if role in context.inputs else {}, language)

    return WordLists(read("occupations").occupations, read("associations").tests)
