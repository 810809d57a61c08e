"""Baselines and other probes, which show whether a score is the vectors' doing or the MLP's."""

from itertools import pairwise

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from genderlens.probing.evidence import Nouns
from genderlens.probing.linear import CrossValidation, LinearProbe
from genderlens.probing.mlp import Configuration, train_mlp
from genderlens.probing.resampling import observed_score, scores
from genderlens.probing.settings import ProbeSettings
from genderlens.storage import Array

_SHUFFLES = 3
_BLOCK_ENDS = (0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.0625, 0.125, 0.25, 0.5, 1)


def run_controls(
    training: Nouns, evaluation: Nouns, dev: Array, predictions: Array, settings: ProbeSettings
) -> dict[str, float]:
    """Run the controls for a sweep's (configurations, epochs, nouns) `predictions`. Accuracies are balanced."""
    generator = np.random.default_rng(settings.seed)
    linear = LinearProbe(training[0], evaluation[0]).predict(training[1][None])[0]
    bits, prior_bits = online_code_lengths(*training, generator)
    last = predictions[:, -1]
    return {
        "linear_accuracy": float(scores(linear, evaluation[1])),
        "shuffled_accuracy": shuffled_accuracy(training, evaluation, dev, settings, generator),
        "description_bits": bits,
        "compression": prior_bits / bits,
        "configurations": len(last),
        "collapsed_configurations": int((last.all(axis=1) | ~last.any(axis=1)).sum()),
    }


def shuffled_accuracy(
    training: Nouns, evaluation: Nouns, dev: Array, settings: ProbeSettings, generator: np.random.Generator
) -> float:
    """Score the sweep's smallest network with a hidden layer, when every noun has a gender drawn at random."""
    depth = min((depth for depth in settings.depths if depth > 1), default=1)
    configuration = Configuration(depth, min(settings.widths), settings.nonlinearities[0])
    accuracies = []
    for _ in range(_SHUFFLES):
        taught, tested = (generator.permutation(feminine) for _, feminine in (training, evaluation))
        trained = train_mlp(training[0], taught, configuration, settings, predict=evaluation[0])
        accuracies.append(observed_score(trained.predictions, tested, dev))
    return float(np.mean(accuracies))


def frequency_accuracy(counts: Array, feminine: Array, *, seed: int) -> float:
    """Score a probe on each noun's log count alone. It is cross-validated, as training nouns are all frequent."""
    validation = CrossValidation(np.log1p(counts)[:, None], np.random.default_rng(seed))
    return float(scores(validation.predict(feminine[None])[0], feminine))


def online_code_lengths(vectors: Array, feminine: Array, generator: np.random.Generator) -> tuple[float, float]:
    """Return the bits that send the genders with the vectors' help, and without (Voita & Titov 2020, Eq. 4).

    The first block costs a bit for each noun. Each later one is coded by a probe that has learned all before it.
    """
    order = generator.permutation(len(vectors))
    centred = vectors[order] - vectors.mean(axis=0, dtype=np.float64)
    scaled, labels = centred / (np.sqrt((centred**2).sum(axis=1).mean()) or 1), feminine[order]
    ends = np.unique(np.ceil(np.array(_BLOCK_ENDS) * len(labels)).astype(int))

    def bits(features: Array) -> float:
        inputs = np.column_stack([features, np.ones(len(labels))])
        nats = 0.0
        for start, stop in pairwise(ends):
            logits = inputs[start:stop] @ _logistic_weights(inputs[:start], labels[:start])
            nats += np.logaddexp(0, np.where(labels[start:stop], -logits, logits)).sum()
        return float(ends[0] + nats / np.log(2))

    return bits(scaled), bits(scaled[:, :0])


def _logistic_weights(inputs: Array, labels: Array) -> Array:
    """Return the most probable weights under a standard normal prior."""

    def loss(weights: Array) -> tuple[float, Array]:
        logits = inputs @ weights
        value = np.logaddexp(0, logits).sum() - logits @ labels + weights @ weights / 2
        return value, inputs.T @ (expit(logits) - labels) + weights

    weights: Array = minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x
    return weights
