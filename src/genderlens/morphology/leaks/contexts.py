"""Counts which nouns each context stands beside, before and after the repair."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from scipy.stats import binom

from genderlens.corpus.conllu import Word
from genderlens.morphology.conditions import as_token
from genderlens.morphology.gender import FEMININE, is_noun
from genderlens.morphology.leaks.forms import touches_noun
from genderlens.morphology.leaks.repair import Repair
from genderlens.morphology.shards import Shard, neighbours
from genderlens.storage import Array

_SIDE_WORDS = 8
_NEARLY_ALL = 0.9

Key = tuple[str, str]
"""A token of `neutral`, and a token of `lemmata` that became it."""


@dataclass
class Uses:
    words: Counter[Word] = field(default_factory=Counter)
    masculine: int = 0
    feminine: int = 0
    """The lexicon's nouns directly before or after it."""


class Contexts:
    def __init__(self, shards: Iterable[Shard], repair: Repair, genders: Mapping[str, str]) -> None:
        self.uses: defaultdict[Key, Uses] = defaultdict(Uses)
        self.feminine = np.array([gender == FEMININE for gender in genders.values()])
        rows = {noun: row for row, noun in enumerate(genders)}
        self.columns: dict[str, int] = {}
        self.beside = sparse.csr_array((len(rows), 0))
        """(nouns, tokens of `neutral`) how often they touch."""
        for shard in shards:
            readings, codes = repair.readings(shard)
            nouns = np.array([rows.get(token, -1) if is_noun(word.tag) else -1 for word, token in readings])[codes]
            places, others = map(np.concatenate, zip(*neighbours(shard), strict=True))
            places, others = places[nouns[others] >= 0], others[nouns[others] >= 0]
            contexts, beside = codes[places], nouns[others]
            feminine = self.feminine[beside]
            selections = codes, contexts[~feminine], contexts[feminine]
            tallies = (np.bincount(each, minlength=len(readings)).tolist() for each in selections)
            for (word, token), count, by_masculine, by_feminine in zip(readings, *tallies, strict=True):
                if count:
                    uses = self.uses[token, as_token(word.lemma)]
                    uses.words[word] += count
                    uses.masculine += by_masculine
                    uses.feminine += by_feminine
            # Of a contraction, only the part on the noun's side touches it.
            first, last = (
                np.array([self.columns.setdefault(token.split(" ")[end], len(self.columns)) for _, token in readings])
                for end in (0, -1)
            )
            columns = np.where(others < places, first[contexts], last[contexts])
            self.beside.resize(shape := (len(rows), len(self.columns)))
            self.beside += sparse.csr_array((np.ones(len(beside)), (beside, columns)), shape)

    def leanings(self) -> Array:
        """Return (tokens,) z-scores, positive for feminine. Nouns are the unit, so no one phrase decides them."""
        rates = (sparse.diags_array(1 / np.maximum(self.beside.sum(axis=1), 1)) @ self.beside).sqrt()
        signs = (self.feminine - self.feminine.mean()) / self.feminine.std()
        variances = rates.power(2).mean(axis=0) - rates.mean(axis=0) ** 2
        scores: Array = signs @ rates / np.sqrt(np.maximum(variances, 1e-12) * len(signs))
        return scores

    def exclusive_p_values(self) -> Array:
        """Return (tokens,) the chance of a token's lean over its distinct nouns, or 1 unless nearly all are alike.

        A rare token has little weight in `leanings`, however one-sided it is.
        """
        touched = (self.beside > 0).astype(int)
        nouns, feminine, share = touched.sum(axis=0), self.feminine @ touched, self.feminine.mean()
        tails = np.minimum(binom.cdf(feminine, nouns, share), binom.sf(feminine - 1, nouns, share))
        return np.where(np.maximum(feminine, nouns - feminine) >= _NEARLY_ALL * nouns, 2 * tails, 1)


def find_examples(shards: Iterable[Shard], repair: Repair, keys: Sequence[Key], *, count: int) -> dict[Key, list[str]]:
    """Quote each key's first sentences, with the word in brackets. In each shard, those beside a noun come first."""
    examples: dict[Key, list[str]] = {key: [] for key in keys}
    for shard in shards:
        wanted = [key for key in keys if len(examples[key]) < count]
        if not wanted:
            break
        readings, codes = repair.readings(shard)
        numbers = {key: number for number, key in enumerate(wanted)}
        found = np.array([numbers.get((token, as_token(word.lemma)), -1) for word, token in readings])[codes]
        order = np.lexsort((~touches_noun(shard), found))
        bounds = np.searchsorted(found[order], np.arange(len(wanted) + 1))
        for key, start, stop in zip(wanted, bounds, bounds[1:], strict=False):
            examples[key] += [quote(shard, place) for place in order[start:stop][: count - len(examples[key])]]
    return examples


def quote(shard: Shard, place: int) -> str:
    """Return the words around a place in the shard, with its own in brackets."""
    number = int(np.searchsorted(shard.starts, place, side="right"))
    start, stop = shard.starts[number - 1], shard.starts[number] if number < len(shard.starts) else len(shard.codes)
    first, last = max(start, place - _SIDE_WORDS), min(stop, place + _SIDE_WORDS + 1)
    forms = [shard.analyses[code].form for code in shard.codes[first:last]]
    forms[place - first] = f"[{forms[place - first]}]"
    return ("… " if first > start else "") + " ".join(forms) + (" …" if last < stop else "")
