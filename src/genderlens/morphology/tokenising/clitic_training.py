"""Learns clitics from a treebank's rare tokens, which are the most like those that it does not show."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import itemgetter

import numpy as np
import regex
from scipy.optimize import minimize
from scipy.sparse import csr_array

from genderlens.corpus.conllu import Contraction, Sentence, part_of_speech
from genderlens.morphology.spelling import shared_start
from genderlens.morphology.tokenising.clitics import SOURCE_SHIFT, Clitics, bare
from genderlens.storage import Array

_RARE = 3
_SUPPORT = 2  # distinct tokens that must show a rule
_PENALTY = 0.5
_NEGLIGIBLE = 0.02
_LETTER = regex.compile(r"[\p{L}\p{M}]")
_TOUCHING_SHARES = (0.005, 0.75)  # fewer are slips of the writers, and more mean a script without spaces


def join_clitics(sentences: Sequence[Sentence]) -> Sequence[Sentence]:
    """Make contractions of the words that touch in the text, if that is how the treebank shows its clitics."""
    gaps = list(map(_gaps_between_letters, sentences))
    touching = sum(sum(each.values()) for each in gaps)
    least, most = (share * sum(map(len, gaps)) for share in _TOUCHING_SHARES)
    return list(map(_joined, sentences, gaps)) if least < touching <= most else sentences


def _gaps_between_letters(sentence: Sentence) -> dict[int, bool]:
    """Tell, by its place, whether a token touches the one before it, for those where two letters meet."""
    neighbours = pairwise(token for token, _ in sentence.tokens())
    return {
        place: not spaced
        for place, ((before, after), spaced) in enumerate(zip(neighbours, sentence.spaces(), strict=False), 1)
        if _LETTER.match(before[-1:]) and _LETTER.match(after)
    }


def _joined(sentence: Sentence, touches: Mapping[int, bool]) -> Sentence:
    tokens: list[Contraction] = []
    for place, (token, words) in enumerate(sentence.tokens()):
        start = tokens[-1].stop if tokens else 0
        before = tokens.pop() if touches.get(place) else Contraction("", start, start)
        tokens.append(Contraction(before.form + token, before.start, start + len(words)))
    return replace(sentence, contractions=[token for token in tokens if token.stop - token.start > 1])


def learn_clitics(
    sentences: Sequence[Sentence],
    readings: Mapping[str, Counter[tuple[str, ...]]],
    *,
    lower: Callable[[str], str] = str.lower,
) -> Clitics:
    """Find the rules that split tokens, and fit their weights. `readings` counts each lower-cased token's words."""
    truths = {token: list(counts.most_common(1)[0][0]) for token, counts in readings.items() if counts.total() <= _RARE}
    rules = [pair for token, words in truths.items() if len(words) > 1 and (pair := _rules(token, words))]
    starts, ends = (
        [list(rule) for rule, count in Counter(each[side] for each in rules).items() if rule[0] and count >= _SUPPORT]
        for side in (0, 1)
    )
    clitics = Clitics([[""], *starts], [["", ""], *ends], {}, [], [])
    if not (starts or ends):
        return clitics
    tokens = list(truths)
    hosts, sources = _hosts(sentences, {token: place for place, token in enumerate(tokens, 1)}, lower)
    sourced = {host: number | sources[host] << SOURCE_SHIFT for host, number in hosts.items()}
    found = replace(clitics, hosts=sourced).readings(tokens)
    splits = zip(found.tokens.tolist(), found.starts.tolist(), found.ends.tolist(), strict=True)
    right = np.array([clitics.words(tokens[at], start, end) == truths[tokens[at]] for at, start, end in splits], bool)
    usable = np.isin(found.tokens, found.tokens[right])
    if not usable.any():
        return clitics
    features, weights = _fit(found.features[usable], found.tokens[usable], right[usable])
    return replace(clitics, hosts=hosts, features=features.tolist(), weights=weights.round(3).tolist())


def _hosts(
    sentences: Sequence[Sentence], places: Mapping[str, int], lower: Callable[[str], str]
) -> tuple[dict[str, int], dict[str, int]]:
    """Map forms and lemmas to the number of their usual part of speech, and to the place of their only token, or 0."""
    classes: defaultdict[str, Counter[int]] = defaultdict(Counter)
    numbers: dict[str, int] = {}
    sources: dict[str, int] = {}
    for sentence in sentences:
        written = (places.get(lower(token), 0) for token, words in sentence.tokens() for _ in words)
        for place, word in zip(written, sentence.words, strict=True):
            for host in dict.fromkeys([bare(lower(word.form)), lower(word.lemma)]):
                classes[host][numbers.setdefault(part_of_speech(word.tag), len(numbers) + 1)] += 1
                sources[host] = place if sources.get(host, place) == place else 0
    return {host: counts.most_common(1)[0][0] for host, counts in classes.items()}, sources


def _rules(token: str, words: list[str]) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """Take for the host the word of which the token spells the most."""
    matches = [
        (shared_start(token[start:], word), host, start)
        for host, word in enumerate(words)
        for start in (range(1, len(token)) if host else [0])
    ]
    shared, host, start = max(matches, key=itemgetter(0))
    if not shared:
        return None
    return (token[:start], *words[:host]), (token[start + shared :], words[host][shared:], *words[host + 1 :])


def _fit(features: Array, tokens: Array, right: Array) -> tuple[Array, Array]:
    """Return the features that matter and their weights in a softmax over a token's readings, with a Gaussian prior."""
    names, columns = np.unique(features.ravel(), return_inverse=True)
    matrix = csr_array((np.ones(len(columns)), columns, np.arange(len(features) + 1) * features.shape[1]))
    _, firsts, sizes = np.unique(tokens, return_index=True, return_counts=True)
    gold = np.flatnonzero(right)[np.unique(tokens[right], return_index=True)[1]]

    def loss(weights: Array) -> tuple[float, Array]:
        scores = matrix @ weights
        scores -= np.repeat(np.logaddexp.reduceat(scores, firsts), sizes)
        errors = np.exp(scores)
        errors[gold] -= 1
        return _PENALTY / 2 * weights @ weights - scores[gold].sum(), _PENALTY * weights + errors @ matrix

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    kept = np.abs(weights) > _NEGLIGIBLE
    return names[kept], weights[kept]
