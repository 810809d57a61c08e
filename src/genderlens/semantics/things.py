"""The probe on all things: do a noun's contexts tell its gender any better than its class and frequency do?"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from genderlens.morphology.conditions import as_token
from genderlens.morphology.gender import FEMININE, NEUTER, is_noun
from genderlens.morphology.leaks.repair import Repair
from genderlens.morphology.nouns.inventory import LabelledNoun
from genderlens.morphology.shards import Shard
from genderlens.probing import resampling
from genderlens.probing.evidence import Evidence, gather_evidence
from genderlens.probing.linear import CrossValidation
from genderlens.probing.settings import VerdictSettings
from genderlens.semantics.regression import centred, numbered
from genderlens.semantics.wordnet import THING, Wordnet
from genderlens.storage import Array

FEWEST_OF_A_GENDER = 50

_SHUFFLES_AT_ONCE = 250


class Thing(NamedTuple):
    word: str
    gender: str
    category: str
    tokens: int
    family: str
    ending: str


class ThingProbe(NamedTuple):
    evidence: Evidence
    """Its balanced accuracy is taken within strata, so class and frequency alone score one half."""
    baseline: float
    """The plain balanced accuracy of class and frequency alone."""
    plain_accuracy: float
    """The plain balanced accuracy of the contexts, with nothing held fixed."""
    answers: Array
    """(nouns,) true where the contexts point to feminine."""


def shared_tokens(shards: Iterable[Shard], repair: Repair, *, share: float) -> set[str]:
    """Return the nouns whose token in `neutral` is often another word's, or that the repair gave another token."""
    totals, as_noun, lemmas = Counter[str](), Counter[str](), Counter[str]()
    for (word, token), count in repair.count_readings(shards).items():
        totals[token] += count
        if is_noun(word.tag):
            lemmas[lemma := as_token(word.lemma)] += count
            as_noun[lemma] += count * (lemma == token)
    return {noun for noun, count in lemmas.items() if as_noun[noun] <= (1 - share) * max(count, totals[noun])}


def find_things(nouns: Iterable[LabelledNoun], wordnet: Wordnet, *, min_count: int) -> Iterator[Thing]:
    """Yield the frequent masculine and feminine nouns that have no animate sense."""
    for noun in nouns:
        meaning = wordnet.meaning(noun.word)
        if meaning and meaning.kind == THING and noun.gender != NEUTER and noun.count >= min_count:
            yield Thing(noun.word, noun.gender, meaning.category, noun.count, noun.family, noun.ending)


def stratify(things: Sequence[Thing], bands: int) -> Array:
    """Return (things,) a number for each class and band of frequency."""
    tokens = np.array([thing.tokens for thing in things])
    band = np.searchsorted(np.quantile(tokens, np.arange(1, bands) / bands), tokens)
    return numbered(list(zip((thing.category for thing in things), band.tolist(), strict=True)))


def shuffles_within(
    labels: Array, strata: Array, families: Array, count: int, generator: np.random.Generator
) -> Iterator[Array]:
    """Yield `count` shuffles of the labels within strata, in blocks of (rows, nouns).

    Relatives tend to share both gender and contexts. So those of a stratum move together, to a family of their size.
    """
    units = numbered(list(zip(strata.tolist(), families.tolist(), strict=True)))
    sizes, order = np.bincount(units), np.argsort(units, kind="stable")
    starts = np.cumsum(sizes) - sizes
    kinds = numbered(list(zip(strata[order[starts]].tolist(), sizes.tolist(), strict=True)))
    places, members = np.argsort(np.argsort(kinds, kind="stable")), np.argsort(order) - starts[units]
    for done in range(0, count, _SHUFFLES_AT_ONCE):
        keys = kinds + generator.random((min(_SHUFFLES_AT_ONCE, count - done), len(kinds)))
        yield labels[order[starts[np.argsort(keys, axis=1)[:, places]][:, units] + members]]


def probe_things(
    vectors: Sequence[Array], things: Sequence[Thing], settings: VerdictSettings, *, bands: int
) -> ThingProbe | None:
    """Cross-validate a linear probe on (things, dimensions) `vectors` for each embedding seed, with families whole.

    Return None if either gender has too few nouns.
    """
    feminine = np.array([thing.gender == FEMININE for thing in things], bool)
    if min(feminine.sum(), (~feminine).sum()) < FEWEST_OF_A_GENDER:
        return None
    strata, families = stratify(things, bands), numbered([thing.family for thing in things])
    share = (np.bincount(strata, feminine) / np.bincount(strata))[strata]
    if len(set(families.tolist())) < 2 or not (share * (1 - share)).any():
        return None

    def validation(values: Array) -> CrossValidation:
        return CrossValidation(values, np.random.default_rng(settings.seed), groups=families)

    def matched(answers: Array, labels: Array) -> Array:
        """Weigh the nouns so that both genders count alike in every stratum."""
        return resampling.scores(answers, labels, np.where(labels, 1 - share, share))

    def plain(values: Array) -> float:
        return float(resampling.scores(validation(values).predict(feminine[None]), feminine)[0])

    within = [centred(each, strata, np.ones(len(things))) for each in vectors]
    probes, generator = list(map(validation, within)), np.random.default_rng(settings.seed)
    blocks = shuffles_within(feminine, strata, families, settings.permutations, generator)
    null = np.concatenate([np.mean([matched(each.predict(labels), labels) for each in probes], 0) for labels in blocks])
    answers = np.concatenate([each.predict(feminine[None]) for each in probes])
    by_seed = matched(answers, feminine)
    error = float(null.std() * 2 * np.sqrt(by_seed.mean() * (1 - by_seed.mean())))
    scored = np.ones_like(feminine)
    evidence = gather_evidence(by_seed.tolist(), null, answers, error, (within[0], feminine), scored, settings)
    classes = numbered([thing.category for thing in things])
    known = np.c_[classes[:, None] == np.arange(classes.max() + 1), np.log([thing.tokens for thing in things])]
    return ThingProbe(evidence, plain(known), float(np.mean(list(map(plain, vectors)))), answers[0])
