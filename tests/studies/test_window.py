import numpy as np
from gensim.models import KeyedVectors

from genderlens.embeddings.vectors import save_vectors
from genderlens.morphology.lexicon import Lexicon, Noun
from genderlens.pipeline.stage import DETAILS_FORMAT, Context
from genderlens.probing.settings import DimensionSettings, ProbeSettings, SplitSettings
from genderlens.probing.splits import make_splits, save_splits
from genderlens.progress import silent
from genderlens.studies.gender.steps import experiments

PARAMS = {
    "gender.probe": ProbeSettings(depths=[1, 2], widths=[4], nonlinearities=["tanh"], epochs=10, permutations=19),
    "gender.dimension": DimensionSettings(steps=60),
    "gender.probe.permutations": 19,
    "gender.probe.seed": 0,
    "gender.dimension.top": 5,
}


def test_the_window_stage_gives_the_results_of_the_only_window_that_holds_gender(tmp_path):
    nouns = [Noun(f"w{number}", "mf"[number % 2], "treebank", 60, False) for number in range(100)]
    words = [noun.word for noun in nouns]
    shared = {"lexicon": [tmp_path / "lexicon.json"], "splits": [tmp_path / "splits.json"]}
    Lexicon(nouns[:40], nouns[40:], {}).save(*shared["lexicon"])
    save_splits(*shared["splits"], words[40:], make_splits(60, SplitSettings(count=3)))

    def run(stage, name, inputs, **arguments):
        about = {"language": "es", "condition": "forms", **arguments}
        outcome = stage.run(Context(shared | inputs, PARAMS, about, tmp_path / name, tmp_path, 1, silent, name))
        return outcome.metrics, DETAILS_FORMAT.read(tmp_path / name / "details.json")

    for size, signal in ((2, 0), (5, 4)):
        vectors = KeyedVectors(4)
        vectors.add_vectors(
            words, np.random.default_rng(size).normal(signal * (np.arange(100)[:, None] % 2), 1, (100, 4))
        )
        save_vectors(vectors, path := tmp_path / f"{size}.bin")
        accuracies, _ = run(experiments.probe, f"probe-{size}", {"vectors": [path]}, window=size)
        correlations, ranking = run(experiments.find_dimension, f"dimension-{size}", {"vectors": [path]}, window=size)
    inputs = {
        "predictions": [tmp_path / f"probe-{size}" / "predictions.npz" for size in (2, 5)],
        "probes": [tmp_path / f"probe-{size}" / "details.json" for size in (2, 5)],
        "dimensions": [tmp_path / f"dimension-{size}" / "details.json" for size in (2, 5)],
    }
    metrics, details = run(experiments.choose_window, "window", inputs, windows=[2, 5])

    assert (metrics["times_selected_w2"], metrics["times_selected_w5"]) == (0, 3)
    assert (details["probe"], details["dimension"]) == (accuracies, correlations)
    assert (metrics["p_value"], metrics["rho_p_value"]) == (accuracies["p_value"], correlations["p_value"])
    assert (details["scores"], details["most_feminine"]) == (ranking["scores"], ranking["most_feminine"])
