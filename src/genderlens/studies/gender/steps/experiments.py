"""The steps that embed one language and probe it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from genderlens.morphology.gender import FEMININE
from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.pipeline.stage import DETAILS, DETAILS_FORMAT, Context, Outcome, Step, curve_by_epoch
from genderlens.probing.splits import load_splits
from genderlens.storage import Array, Format, Json
from genderlens.studies.gender.steps.stored_vectors import vectors_of

if TYPE_CHECKING:
    from genderlens.morphology.lexicon import Noun

VECTORS, PREDICTIONS, PROBE = "vectors.bin", "predictions.npz", "probe.npz"
PREDICTIONS_FORMAT = Format("predictions", 1)


class Nouns(NamedTuple):
    """Both sets of nouns have their vectors, and whether each is feminine."""

    training: tuple[Array, Array]
    evaluation: tuple[Array, Array]
    dev: Array
    evaluated: list["Noun"]


@Step(
    "embed",
    inputs=["shards", "repair"],
    settings=["gender.skipgram"],
    outputs=[VECTORS],
    plot=("epoch", "loss"),
    kind="embedding",
    role="embedding",
)
def embed(context: Context) -> Outcome:
    """Train skip-gram on one condition."""
    from genderlens.embeddings.skipgram import embed_texts
    from genderlens.embeddings.vectors import write_vectors
    from genderlens.morphology.conditions import condition_texts
    from genderlens.morphology.leaks.repair import Repair
    from genderlens.morphology.shards import read_shards

    shards, condition = context.input("shards"), context.arguments["condition"]
    if condition == NEUTRAL:
        texts = Repair.load(context.input("repair")).texts(read_shards(shards))
    else:
        texts = condition_texts(shards, condition)
    settings = context.params["gender.skipgram"]
    settings = settings.model_copy(update={"seed": settings.seed + context.arguments.get("repeat", 0)})
    window, threads = context.arguments["window"], context.threads
    hooks: Json = {"progress": context.progress, "watch": context.watch, "scratch": context.output}
    found = embed_texts(texts, settings, window=window, threads=threads, checkpoints=context.checkpoints, **hooks)
    write_vectors(found.words, found.vectors, context.output / VECTORS)
    return Outcome({"vocabulary": len(found.words), "loss": found.losses[-1]}, curve_by_epoch(found.losses))


@Step(
    "probe",
    inputs=["vectors", "lexicon", "splits"],
    settings=["gender.probe"],
    outputs=[DETAILS, PREDICTIONS, PROBE],
    plot=("split", "accuracy"),
    kind="classifier",
    logged=[PROBE],
    headline=["accuracy"],
    sweeps=True,
)
def probe(context: Context) -> Outcome:
    """Sweep the MLP on each dev half, and score it on the test half."""
    from genderlens.probing.mlp import SelectedProbe, denormals_flushed
    from genderlens.probing.probe import run_probe
    from genderlens.probing.sweep import new_journal

    nouns, settings = load_nouns(context, context.input("vectors")), context.params["gender.probe"]
    # The journal holds times, so it is state and not an output.
    journal = context.state / "optuna" / f"{run_name(context.arguments).replace('/', '-')}.log"
    hooks: Json = {"progress": context.progress, "watch": context.watch, "checkpoints": context.checkpoints}
    with denormals_flushed(), new_journal(journal) as storage:
        result = run_probe(nouns.training, nouns.evaluation, nouns.dev, settings, storage=storage, **hooks)
        SelectedProbe.train(*nouns.training, result.splits, settings).save(context.output / PROBE)
    axes = {"configurations": [each["name"] for each in result.configurations]}
    axes["words"] = [noun.word for noun in nouns.evaluated]
    PREDICTIONS_FORMAT.write_arrays(context.output / PREDICTIONS, axes, feminine=result.predictions)
    details = {"splits": result.splits, "configurations": result.configurations}
    return Outcome(result.metrics, accuracy_curve(result.splits), details=details)


@Step(
    "dimension",
    inputs=["vectors", "lexicon", "splits"],
    settings=["gender.dimension"],
    outputs=[DETAILS],
    plot=("step", "objective"),
    kind="gender-dimension",
    headline=["rho"],
)
def find_dimension(context: Context) -> Outcome:
    """Fit the ultradense gender dimension."""
    from genderlens.probing.dimension import run_dimension

    nouns, settings = load_nouns(context, context.input("vectors")), context.params["gender.dimension"]
    result = run_dimension(*nouns.evaluation, nouns.dev, settings, progress=context.progress)
    by_split = [{nouns.evaluated[row].word: score for row, score in each.items()} for each in result.scores_by_split]
    ranking = ranked_nouns(nouns.evaluated, result.scores, top=settings.top)
    details = {"splits": result.splits, **ranking, "scores_by_split": by_split}
    return Outcome(result.metrics, result.curve, details=details)


@Step(
    "window",
    inputs=["predictions", "probes", "dimensions", "lexicon", "splits"],
    settings=["gender.probe.permutations", "gender.probe.seed", "gender.dimension.top"],
    outputs=[DETAILS],
    plot=("split", "accuracy"),
    kind="classifier",
    headline=["accuracy", "rho"],
)
def choose_window(context: Context) -> Outcome:
    """Choose the window on each dev half, and score the choice on the test half."""
    from genderlens.morphology.lexicon import Lexicon
    from genderlens.probing.statistics import Candidate, choose_windows

    nouns, candidates = Lexicon.load(context.input("lexicon")).evaluation, {}
    rows = {noun.word: row for row, noun in enumerate(nouns)}
    for place, window in enumerate(context.arguments["windows"]):
        sweep, dimension = (DETAILS_FORMAT.read(context.inputs[role][place]) for role in ("probes", "dimensions"))
        scores = [{rows[word]: score for word, score in split.items()} for split in dimension["scores_by_split"]]
        predictions = _predictions(context.inputs["predictions"][place])
        candidates[window] = Candidate(predictions, sweep["splits"], dimension["splits"], scores)
    feminine, dev = np.array([noun.gender == FEMININE for noun in nouns]), load_splits(context.input("splits"), [*rows])
    permutations, seed = context.params["gender.probe.permutations"], context.params["gender.probe.seed"]
    result = choose_windows(candidates, feminine, dev, permutations=permutations, seed=seed)
    ranking = ranked_nouns(nouns, result.scores, top=context.params["gender.dimension.top"])
    chosen = Counter(split["window"] for split in result.splits)
    dimension = {"rho_p_value" if name == "p_value" else name: value for name, value in result.dimension.items()}
    metrics = result.probe | dimension | {f"times_selected_w{window}": chosen[window] for window in candidates}
    details = {"probe": result.probe, "dimension": result.dimension, **ranking, "splits": result.splits}
    return Outcome(metrics, accuracy_curve(result.splits), details=details)


@Step(
    "evidence",
    inputs=["lexicon", "splits", "vectors", "predictions"],
    settings=["gender.verdict", "gender.probe"],
    outputs=[DETAILS],
)
def weigh(context: Context) -> Outcome:
    """Test each condition over nouns, and run the controls.

    Each condition has vectors for each seed, of the smallest window, and predictions for each seed and window.
    """
    from genderlens.probing.mlp import denormals_flushed

    conditions, windows = context.arguments["conditions"], len(context.arguments["windows"])
    vectors, stored = iter(context.inputs["vectors"]), map(_predictions, context.inputs["predictions"])
    repeats, results = len(context.inputs["vectors"]) // len(conditions), {}
    for done, condition in enumerate(conditions, 1):
        with denormals_flushed():
            seeds = [load_nouns(context, path) for path in islice(vectors, repeats)]
            results[condition] = _evidence(context, seeds, [np.concatenate([*islice(stored, windows)]) for _ in seeds])
        context.progress(done, len(conditions))
    metrics = {f"{name}.balanced_accuracy": each["sweep"]["balanced_accuracy"] for name, each in results.items()}
    return Outcome(metrics, details={"conditions": results})


def _evidence(context: Context, seeds: list[Nouns], predictions: list[Array]) -> Json:
    from genderlens.probing.controls import frequency_accuracy, run_controls
    from genderlens.probing.evidence import accuracy_interval, cross_validated_evidence, sweep_evidence

    settings, (training, evaluation, dev, evaluated) = context.params["gender.verdict"], seeds[0]
    by_frequency = frequency_accuracy(np.array([noun.count for noun in evaluated]), evaluation[1], seed=settings.seed)
    controls = run_controls(training, evaluation, dev, predictions[0], context.params["gender.probe"])
    result = {
        "sweep": asdict(sweep_evidence(predictions, training, evaluation, dev, settings)),
        "accuracy_interval": accuracy_interval(predictions[0], evaluation[1], dev, settings),
        "controls": {"frequency_accuracy": by_frequency, **controls},
    }
    if settings.cross_validation:
        vectors = [np.concatenate([each.training[0], each.evaluation[0]]) for each in seeds]
        feminine = np.concatenate([training[1], evaluation[1]])
        result["cross_validation"] = asdict(cross_validated_evidence(vectors, feminine, settings))
    return result


def run_name(about: Mapping[str, Any]) -> str:
    """Return a name such as `es/lemmata/w2`, or `es/lemmata/chosen` where each split chose among several windows.

    The same embedding from another seed is `es/lemmata/w2/r1`.
    """
    window = "chosen" if "windows" in about else f"w{about['window']}"
    return f"{about['language']}/{about['condition']}/{window}" + (f"/r{about['repeat']}" if "repeat" in about else "")


def load_nouns(context: Context, embedding: Path) -> Nouns:
    """Return a stage's nouns with their vectors in this file."""
    from genderlens.morphology.lexicon import Lexicon

    lexicon = Lexicon.load(context.input("lexicon"))
    nouns = [*lexicon.training, *lexicon.evaluation]
    vectors, cut = vectors_of(embedding, [noun.word for noun in nouns]), len(lexicon.training)
    feminine = np.array([noun.gender == FEMININE for noun in nouns])
    training, evaluation = (vectors[:cut], feminine[:cut]), (vectors[cut:], feminine[cut:])
    dev = load_splits(context.input("splits"), [noun.word for noun in lexicon.evaluation])
    return Nouns(training, evaluation, dev, lexicon.evaluation)


def accuracy_curve(splits: Sequence[Json]) -> list[dict[str, float]]:
    """Return a row of the curve for each split."""
    columns = ("split", "accuracy", "dev_accuracy", "majority", "window")
    return [{column: split[column] for column in columns if column in split} for split in splits]


def ranked_nouns(nouns: Sequence["Noun"], scores: Mapping[int, float], *, top: int) -> Json:
    """Return the nouns in the order of their scores, and the `top` ones at either end."""
    from genderlens.probing.statistics import rank_scores

    return rank_scores([(noun.word, noun.gender) for noun in nouns], scores, top=top)


def _predictions(path: Path) -> Array:
    return PREDICTIONS_FORMAT.read_arrays(path)[1]["feminine"]
