"""Counts which nouns each context stands beside, before and after the repair."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse
from scipy.special import bdtr, bdtrc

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
        numbers: dict[tuple[Word, str], int] = {}
        tallies = np.zeros((3, 0), np.int64)  # how often each reading occurs, and beside a masculine and a feminine
        for shard in shards:
            readings, codes = repair.readings(shard)
            nouns = np.array([rows.get(token, -1) if is_noun(word.tag) else -1 for word, token in readings])
            sides = neighbours(replace(shard, codes=codes), of=nouns >= 0)
            others, places = map(np.concatenate, zip(*sides, strict=True))
            contexts, beside = codes[places], nouns[codes[others]]
            feminine = self.feminine[beside]
            own = np.array([numbers.setdefault(reading, len(numbers)) for reading in readings])
            tallies = np.pad(tallies, ((0, 0), (0, len(numbers) - tallies.shape[1])))
            for tally, selected in zip(tallies, (codes, contexts[~feminine], contexts[feminine]), strict=True):
                np.add.at(tally, own, np.bincount(selected, minlength=len(own)))
            # Of a contraction, only the part on the noun's side touches it.
            first = np.array([self._column(token.partition(" ")[0]) for _, token in readings])
            last = first.copy()
            for code in [code for code, (_, token) in enumerate(readings) if " " in token]:
                last[code] = self._column(readings[code][1].rpartition(" ")[2])
            columns = np.where(others < places, first[contexts], last[contexts])
            self.beside.resize(shape := (len(rows), len(self.columns)))
            self.beside += sparse.csr_array((np.ones(len(beside)), (beside, columns)), shape)
        for (word, token), count, by_masculine, by_feminine in zip(numbers, *tallies.tolist(), strict=True):
            if count:
                uses = self.uses[token, as_token(word.lemma)]
                uses.words[word] = count
                uses.masculine += by_masculine
                uses.feminine += by_feminine

    def _column(self, token: str) -> int:
        return self.columns.setdefault(token, len(self.columns))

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
        tails = np.minimum(bdtr(feminine, nouns, share), bdtrc(feminine - 1, nouns, share))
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
        tokens = {token for token, _ in wanted}
        known = [numbers.get((token, as_token(word.lemma)), -1) if token in tokens else -1 for word, token in readings]
        found = np.array(known)[codes]
        places = np.flatnonzero(found >= 0)
        order = places[np.lexsort((~touches_noun(shard)[places], found[places]))]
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
