"""Searches the vocabulary for words that differ between groups or change over time, at a false discovery rate.

An estimate is linear in the scores of the context words, so it is exactly the sum of a part for each of them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from genderlens.diachronic.change.regression import Estimate, Regression
from genderlens.diachronic.change.sample import DocumentSample
from genderlens.diachronic.change.scores import Scorer, Scores
from genderlens.diachronic.change.trends import standard_times
from genderlens.diachronic.groups.contrasts import GroupModel
from genderlens.diachronic.index.passages import quote_uses
from genderlens.diachronic.index.search import find_terms
from genderlens.diachronic.results import ContextWord, Discovered, Search
from genderlens.diachronic.terms import Term
from genderlens.storage import Array

LEAST_UNITS = 10
"""A word is searched if so many units use it on each side. This does not depend on its scores."""
OTHERS, LATER, EARLIER = "the others", "later", "earlier"
_CONTEXT_WORDS = 6


class Candidate(NamedTuple):
    """The estimate is the sum of the `pulls` times the word's scores in these `rows`, of which some are side a's."""

    word: str
    sides: tuple[str, str]
    estimate: Estimate
    rows: Array
    pulls: Array
    is_first: Array


Tester = Callable[[str, Scores], Iterator[Candidate]]


def differences(model: GroupModel) -> Tester:
    """Return the test of two groups against each other, or of each of more groups against all the others."""
    size = len(model.names)

    def test(word: str, scores: Scores) -> Iterator[Candidate]:
        fit = Regression(model.sample, [scores], model.design)
        units, groups = model.units(fit), model.groups[fit.rows]
        weights = np.bincount(groups, fit.weights, size)
        for group in range(1 if size == 2 else size):
            if min(units[group], units.sum() - units[group]) >= LEAST_UNITS:
                combination = np.zeros(model.design.shape[1])
                combination[:size] = -weights / (weights.sum() - weights[group])
                combination[group] = 1
                if estimate := fit.contrast(combination):
                    sides = model.names[group], model.names[1] if size == 2 else OTHERS
                    yield Candidate(word, sides, estimate, fit.rows, fit.pulls(combination), groups == group)

    return test


def changes(sample: DocumentSample, years: Sequence[float]) -> Tester:
    """Return the test of a word's change, which is that of a followed term."""
    times = standard_times(sample, years)

    def test(word: str, scores: Scores) -> Iterator[Candidate]:
        fit, span = Regression(sample, [scores], times[:, None]), np.ptp(times[scores.rows], keepdims=True)
        if fit.units >= 2 * LEAST_UNITS and span.any() and (estimate := fit.contrast(span)):
            pulls = fit.pulls(span)
            yield Candidate(word, (LATER, EARLIER), estimate, fit.rows, pulls, pulls > 0)

    return test


def candidates(scorer: Scorer, words: Sequence[str], test: Tester) -> Iterator[Candidate]:
    """Yield the tests of those `words` that enough units use."""
    for word, scores in zip(words, scorer.score([(word,) for word in words]), strict=True):
        yield from test(word, scores) if len(scores.rows) else ()


def search(
    scorer: Scorer, sample: DocumentSample, words: Sequence[str], test: Tester, *, fdr: float, level: float, quotes: int
) -> Search:
    """Test some `words` in the scorer's `sample`, and explain those that Benjamini and Hochberg keep."""
    from scipy.stats import false_discovery_control

    p_values, tested, kept = [], set(), {}
    for place, candidate in enumerate(candidates(scorer, words, test)):
        p_values.append(p_value := candidate.estimate.interval(level)["p_value"] or 0)
        tested.add(candidate.word)
        if p_value <= fdr:
            kept[place] = candidate
    adjusted = false_discovery_control(p_values) if p_values else []
    places = sorted((place for place in kept if adjusted[place] <= fdr), key=lambda at: -abs(kept[at].estimate.value))
    chosen = [kept[place] for place in places]
    contexts = list(_context_words(scorer, sample.words, chosen))
    quoted = iter(quote_uses(sample.index, _telling_uses(sample, chosen, contexts), count=quotes))
    found: list[Discovered] = [
        {
            "word": own.word,
            "a": own.sides[0],
            "b": own.sides[1],
            **own.estimate.interval(level),
            "p_adjusted": float(adjusted[place]),
            "contexts": behind,
            "passages": {side: next(quoted) for side in own.sides},
        }
        for place, own, behind in zip(places, chosen, contexts, strict=True)
    ]
    return {"words": len(tested), "tests": len(p_values), "found": found}


def _context_words(scorer: Scorer, words: Sequence[str], chosen: Sequence[Candidate]) -> Iterator[list[ContextWord]]:
    """Yield the context words that add most to each estimate, by how far they lie from the word's usual context."""
    for own, contexts in zip(chosen, scorer.sample.contexts([(own.word,) for own in chosen]), strict=True):
        weights = scorer.word_weights(contexts, np.bincount(own.rows, own.pulls, len(scorer.sample.units)))
        parts = weights * (scorer.vocabulary - np.average(scorer.vocabulary[contexts.words], weights=contexts.weights))
        leading = np.argsort(-parts * own.estimate.value, kind="stable")[:_CONTEXT_WORDS]
        yield [
            {"word": words[at], "side": own.sides[0 if weights[at] > 0 else 1], "part": float(parts[at])}
            for at in leading
            if parts[at] * own.estimate.value > 0
        ]


def _telling_uses(
    sample: DocumentSample, chosen: Sequence[Candidate], contexts: Iterable[list[ContextWord]]
) -> Iterator[Array]:
    """Yield each word's uses on either side, or only those beside that side's context words if there are any."""
    index, places = sample.index, {word: place for place, word in enumerate(sample.words)}
    found = find_terms(index, [Term.of_word(own.word) for own in chosen])
    for own, behind, starts in zip(chosen, contexts, found, strict=True):
        rows = sample.document_rows[index.documents_of(starts)]
        for side, on_side in zip(own.sides, (own.is_first, ~own.is_first), strict=True):
            uses = starts[np.isin(rows, own.rows[on_side])]
            around = uses[:, None] + np.arange(-sample.window, sample.window + 1)
            wanted = [places[each["word"]] for each in behind if each["side"] == side]
            use, at = np.nonzero(np.isin(sample.vocabulary[index.tokens.take(around, mode="clip")], wanted))
            use = use[index.sentences_of(around[use, at]) == index.sentences_of(uses[use])]
            yield uses[np.unique(use)] if len(use) else uses
