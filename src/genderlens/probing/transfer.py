"""Meaning or grammar? One language's gender, predicted from another language's vectors of the same concepts.

For the gender of A and the vectors of B there are three tests, each corrected over all pairs:

- `shared`: on all concepts, A's own vectors against B's. Related languages' genders agree, so B's vectors can do
  well here on B's grammar alone. It shows a difference, and never meaning.
- `meaning`: on the concepts whose genders differ, B's vectors follow A's gender once B's own is taken out.
- `grammar`: on those concepts, a probe trained where the genders agree follows B's gender from B's vectors, and
  more often than it does from A's. Meaning would lead it the same way from both.

No probe is trained on the differing concepts alone. There A's gender is the opposite of B's, which B's grammar gives.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
from scipy import stats

from genderlens.morphology.gender import FEMININE
from genderlens.morphology.lexicon import Noun
from genderlens.probing.resampling import holm, p_value
from genderlens.probing.settings import TransferSettings
from genderlens.progress import Progress, silent
from genderlens.storage import Array, Json

_TINY = 1e-12
LEVEL = 0.05
TESTS = ("shared", "meaning", "grammar")
FEWEST_CONCEPTS = 50
FEWEST_OF_A_KIND = 10

_RESAMPLES = 100
_PERMUTATIONS_AT_ONCE = 500


def standardise(vectors: Array) -> Array:
    """Scale the (concepts, dimensions) rows to one length, then centre them and scale them to a mean variance of 1."""
    rows = vectors.astype(np.float64)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(_TINY)
    rows -= rows.mean(axis=0)
    scaled: Array = rows / max(np.sqrt(np.mean(rows**2)), _TINY)
    return scaled


def predict_held_out(vectors: Array, labels: Array, weights: Array, folds: Array) -> Array:
    """Predict (weightings, labellings, concepts) labels, each by a probe trained on the other folds.

    `labels` is (labellings, concepts) and `weights` is (weightings, concepts). Fold -1 is only ever trained on.
    The threshold lies midway between the classes' means, as balanced accuracy asks.
    """
    predictions = np.zeros((len(weights), *labels.shape), bool)
    penalised = _moments(vectors, weights) + len(vectors) * np.eye(vectors.shape[1])
    for fold in np.unique(folds[folds >= 0]):
        test = folds == fold
        kept = weights * ~test
        mean = _means(vectors, kept)
        scatter = penalised - _moments(vectors[test], weights[:, test])
        scatter -= (kept.sum(axis=1, keepdims=True) * mean)[:, :, None] * mean[:, None]
        feminine, masculine = (_means(vectors, kept[:, None] * side) for side in (labels, ~labels))
        directions = np.linalg.solve(scatter, (feminine - masculine).mT).mT
        thresholds = (directions * (feminine + masculine) / 2).sum(axis=2, keepdims=True)
        predictions[:, :, test] = directions @ vectors[test].T > thresholds
    return predictions


def smoother_within(vectors: Array, groups: Array, folds: Array) -> Array:
    """Return the (concepts, concepts) S for which S @ labels scores each by a probe trained on the other folds.

    Every vector first loses the training mean of its group. So a score says which way a concept departs from its
    group, and nothing of the group itself.
    """
    smoother = np.zeros((len(vectors), len(vectors)))
    penalty = len(vectors) * np.eye(vectors.shape[1])
    for fold in np.unique(folds):
        test = folds == fold
        centred = vectors - _means(vectors, np.array([~groups, groups]) & ~test)[groups.astype(int)]
        train = centred[~test]
        smoother[np.ix_(test, ~test)] = np.linalg.solve(train.T @ train + penalty, centred[test].T).T @ train.T
    return smoother


def balanced_accuracies(predictions: Array, labels: Array, weights: Array) -> Array:
    """Average the two classes' weighted recalls. The concepts are on the last axis, and the rest broadcast."""
    right = predictions == labels
    sides = weights * labels, weights * ~labels
    feminine, masculine = ((right * side).sum(axis=-1) / side.sum(axis=-1) for side in sides)
    accuracies: Array = (feminine + masculine) / 2
    return accuracies


def _means(vectors: Array, weights: Array) -> Array:
    means: Array = weights @ vectors / np.maximum(weights.sum(axis=-1, keepdims=True), _TINY)
    return means


def _moments(vectors: Array, weights: Array) -> Array:
    return np.array([(rows := vectors * root[:, None]).T @ rows for root in np.sqrt(weights)])


class Language(NamedTuple):
    nouns: Sequence[Noun]
    vectors: Array
    """(nouns, dimensions)"""


def align(first: Sequence[Noun], second: Sequence[Noun]) -> Array:
    """Return the (2, concepts) rows of the two languages' words for each shared concept.

    Every word and every concept is used at most once. The most frequent words are matched first, whatever their gender.
    """
    naming = defaultdict(list)
    for row, noun in enumerate(second):
        for concept in noun.concepts:
            naming[concept].append(row)
    candidates = sorted(
        (-noun.count * second[other].count, concept, row, other)
        for row, noun in enumerate(first)
        for concept in noun.concepts
        for other in naming[concept]
    )
    matched: dict[str, tuple[int, int]] = {}
    used: set[tuple[int, int]] = set()
    for _, concept, row, other in candidates:
        if concept not in matched and used.isdisjoint(words := ((0, row), (1, other))):
            matched[concept] = (row, other)
            used.update(words)
    return np.array([matched[concept] for concept in sorted(matched)], int).reshape(-1, 2).T


def run_transfer(
    languages: Mapping[str, Language],
    settings: TransferSettings,
    *,
    withheld: Collection[str] = (),
    progress: Progress = silent,
) -> list[Json]:
    """Return a result for each ordered pair. A test that cannot be made is None, and `note` says why.

    The pairs of a `withheld` language are not tested, so they do not count in Holm's correction.
    """
    results: dict[tuple[str, ...], Json] = {}
    couples = list(combinations(sorted(languages), 2))
    for done, codes in enumerate(couples, 1):
        both = [languages[code] for code in codes]
        sides = list(zip(both, align(both[0].nouns, both[1].nouns), strict=True))
        genders = np.array([[side.nouns[row].gender == FEMININE for row in rows] for side, rows in sides], bool)
        counts = {"concepts": genders.shape[1], "differing_concepts": int((genders[0] != genders[1]).sum())}
        if any(code in withheld for code in codes):
            found = [_untested("a language has too little data")] * 2
        else:
            found = list(compare([side.vectors[rows] for side, rows in sides], genders, settings))
        results |= {codes: counts | found[0], codes[::-1]: counts | found[1]}
        progress(done, len(couples))
    pairs = [{"gender": a, "vectors": b, **results[a, b]} for a, b in permutations(languages, 2)]
    for name in TESTS:
        family = [pair[name] for pair in pairs if pair[name]]
        for test, corrected in zip(family, holm([test["p_value"] for test in family]).tolist(), strict=True):
            test |= {"p_holm": corrected, "significant": corrected <= LEVEL}
    return pairs


def compare(vectors: Sequence[Array], genders: Array, settings: TransferSettings) -> Iterator[Json]:
    """Test the first language's gender on the second's vectors, and then the reverse, before any correction.

    `vectors` has each language's (concepts, dimensions), and `genders` is (2, concepts) true for feminine.
    """
    concepts = genders.shape[1]
    if concepts < FEWEST_CONCEPTS:
        yield from [_untested(f"{concepts} shared concepts, under {FEWEST_CONCEPTS}")] * 2
        return
    generator = np.random.default_rng(settings.seed)
    folds = generator.permutation(concepts) % settings.folds
    # The data as they are, then Bayesian bootstrap resamples: each concept stays in its fold, and no class runs empty.
    weights = np.vstack([np.ones(concepts), generator.exponential(size=(_RESAMPLES, concepts))])
    spaces = [standardise(each) for each in vectors]
    held_out = [predict_held_out(space, genders, weights, folds) for space in spaces]
    differ = genders[0] != genders[1]
    from_agreeing = [predict_held_out(space, genders[:1], weights, np.where(differ, 0, -1))[:, 0] for space in spaces]
    for a, b in ((0, 1), (1, 0)):
        if (rarer := min(genders[a].sum(), (~genders[a]).sum())) < FEWEST_OF_A_KIND:
            yield _untested(f"{rarer} shared concepts of the rarer gender, under {FEWEST_OF_A_KIND}")
            continue
        own, other = (balanced_accuracies(held_out[side][:, a], genders[a], weights) for side in (a, b))
        copied = float(balanced_accuracies(genders[b], genders[a], weights[0]))
        shared = {"own": float(own[0]), "other": float(other[0]), "copied": copied} | _difference(own - other, concepts)
        if note := _too_few_to_contrast(genders[a], differ):
            yield _untested(note) | {"shared": shared}
            continue
        meaning = _meaning(spaces[b], genders[a], genders[b], folds, settings.permutations, generator)
        grammar = _grammar(*(each[..., differ] for each in (from_agreeing[b], from_agreeing[a], genders[b], weights)))
        yield {"note": None, "shared": shared, "meaning": meaning, "grammar": grammar}


def transfer_metrics(pairs: Sequence[Json]) -> dict[str, float]:
    """Count the pairs that were tested and those that were significant, and average the `shared` accuracies."""
    shared, meaning, grammar = ([pair[name] for pair in pairs if pair[name]] for name in TESTS)
    means = {f"{key}_accuracy": float(np.mean([test[key] for test in shared])) for key in ("own", "other") if shared}
    return {
        "pairs": len(pairs),
        "pairs_tested": len(shared),
        "pairs_own_better": sum(test["significant"] and test["difference"] > 0 for test in shared),
        "pairs_tested_where_differing": len(meaning),
        "pairs_meaning": sum(test["significant"] for test in meaning),
        "pairs_grammar": sum(test["significant"] for test in grammar),
        **means,
    }


def _untested(note: str) -> Json:
    return {"note": note, **dict.fromkeys(TESTS)}


def _too_few_to_contrast(feminine: Array, differ: Array) -> str | None:
    for kind, chosen in (("differing", differ), ("agreeing", ~differ)):
        if (rarer := min(feminine[chosen].sum(), (~feminine[chosen]).sum())) < FEWEST_OF_A_KIND:
            return f"{rarer} {kind} concepts of the rarer gender, under {FEWEST_OF_A_KIND}"
    return None


def _difference(differences: Array, concepts: int) -> dict[str, float]:
    """Return the first difference, with an interval and a two-sided p-value from the spread of the resampled ones.

    The error is at least one concept, for probes that are right in every resample.
    """
    observed, error = float(differences[0]), max(float(differences[1:].std(ddof=1)), 1 / concepts)
    reach = error * float(stats.t.isf(LEVEL / 2, _RESAMPLES - 1))
    low, high = max(observed - reach, -1.0), min(observed + reach, 1.0)
    two_sided = 2 * float(stats.t.sf(abs(observed) / error, _RESAMPLES - 1))
    return {"difference": observed, "low": low, "high": high, "p_value": two_sided}


def _meaning(
    vectors: Array, foreign: Array, native: Array, folds: Array, shuffles: int, generator: np.random.Generator
) -> dict[str, float]:
    """The foreign genders are shuffled within each native one, which keeps the two as correlated as they are."""
    smoother = smoother_within(vectors, native, folds)

    def accuracies(labels: Array) -> Array:
        return balanced_accuracies(labels @ smoother.T > 0, labels, labels != native)

    observed = float(accuracies(foreign))
    null = []
    for done in range(0, shuffles, _PERMUTATIONS_AT_ONCE):
        labels = np.tile(foreign, (min(_PERMUTATIONS_AT_ONCE, shuffles - done), 1))
        for group in (native, ~native):
            labels[:, group] = generator.permuted(labels[:, group], axis=1)
        null.append(accuracies(labels))
    return {"accuracy": observed, "p_value": p_value(observed, np.concatenate(null))}


def _grammar(from_native: Array, from_foreign: Array, native: Array, weights: Array) -> dict[str, float]:
    """Both parts of the claim must hold, so its p-value is the larger of theirs."""
    follows, control = (balanced_accuracies(each, native, weights) for each in (from_native, from_foreign))
    guesses = from_native[0]
    by_fisher = float(stats.hypergeom.sf((guesses & native).sum() - 1, len(native), native.sum(), guesses.sum()))
    switch = _difference(follows - control, len(native))
    by_bootstrap = switch["p_value"] / 2 if switch["difference"] > 0 else 1 - switch["p_value"] / 2
    return {"accuracy": float(follows[0]), "control": float(control[0]), "p_value": max(by_fisher, by_bootstrap)}
