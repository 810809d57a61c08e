"""The condition `neutral`: lemmata, with one token for the forms that differ only in agreement."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from genderlens.corpus.conllu import Word
from genderlens.corpus.tables.lists import read_table
from genderlens.errors import InputError
from genderlens.morphology.conditions import CodedText, as_token
from genderlens.morphology.gender import is_noun
from genderlens.morphology.shards import Shard, add_counts, neighbours
from genderlens.storage import Array, Format

_FORMAT = Format("repair", 2, oldest=1)
_REACH = 2
_CACHED_WORDS = 1 << 18
KEEP = "(keep)"


@dataclass(frozen=True)
class Repair:
    tokens: dict[str, str]
    """By form, or failing that by lemma. A contraction has several, with spaces between them."""
    nouns: frozenset[str]
    """The lexicon. A word that is tagged as one of these keeps its lemma, unless it is among `modifiers`."""
    modifiers: dict[str, float]
    """Forms that are often wrongly tagged as nouns, each with the share of its tokens that touch another noun."""
    kept: frozenset[str]
    """Forms and lemmas that stay as in `lemmata`."""
    homographs: frozenset[tuple[str, str]] = frozenset()
    """Merged forms, each with the lemma of another word that is spelled alike. Where it has that lemma, it keeps it."""

    def readings(self, shard: Shard) -> tuple[list[tuple[Word, str]], Array]:
        """Return the distinct words with their tokens, and (words,) each word's place among them.

        Near another noun, a doubtful noun counts as a modifier. Of two such, it is the likelier one.
        """
        tokens, doubts = zip(*map(self._token_and_doubt, shard.analyses), strict=True) if shard.analyses else ((), ())
        readings, doubt = list(zip(shard.analyses, tokens, strict=True)), np.array(doubts)
        doubtful, as_modifier = (doubt >= 0) & (doubt < np.inf), np.arange(len(readings))
        for code in np.flatnonzero(doubtful).tolist():
            as_modifier[code] = len(readings)
            readings.append((shard.analyses[code], self._token(shard.analyses[code], modifies=True)))
        codes = shard.codes.copy()
        for places, others in neighbours(shard, _REACH, of=doubtful):
            modifiers = places[doubt[shard.codes[places]] > doubt[shard.codes[others]]]
            codes[modifiers] = as_modifier[shard.codes[modifiers]]
        return readings, codes

    def count_readings(self, shards: Iterable[Shard]) -> Counter[tuple[Word, str]]:
        """Count how often each word becomes each token."""
        counts: Counter[tuple[Word, str]] = Counter()
        for shard in shards:
            add_counts(counts, *self.readings(shard))
        return +counts

    @cached_property
    def _token_and_doubt(self) -> Callable[[Word], tuple[str, float]]:
        """Most words recur in every shard. The doubt is -1 for a sure noun of the lexicon, and infinite for no noun."""

        @lru_cache(maxsize=_CACHED_WORDS)
        def read(word: Word) -> tuple[str, float]:
            token = self._token(word, modifies=False)
            is_listed = is_noun(word.tag) and token in self.nouns
            return token, self.modifiers.get(as_token(word.form), -1) if is_listed else np.inf

        return read

    def sentences(self, shards: Iterable[Shard]) -> Iterator[list[str]]:
        """Yield each sentence as the tokens of `neutral`, with contractions split."""
        for shard in shards:
            readings, codes = self.readings(shard)
            tokens = np.array([token for _, token in readings], object)[codes]
            for sentence in shard.by_sentence(tokens):
                yield " ".join(sentence).split(" ")

    def texts(self, shards: Iterable[Shard]) -> Iterator[CodedText]:
        """Yield each shard as the tokens of `neutral`, with contractions split."""
        for shard in shards:
            readings, codes = self.readings(shard)
            yield CodedText([token for _, token in readings], codes, shard.starts).split_at_spaces()

    def _token(self, word: Word, *, modifies: bool) -> str:
        form, lemma = as_token(word.form), as_token(word.lemma)
        if form in self.kept or lemma in self.kept or (lemma in self.nouns and is_noun(word.tag) and not modifies):
            return lemma
        if (form, lemma) in self.homographs:
            return lemma
        return self.tokens.get(form) or self.tokens.get(lemma, lemma)

    def save(self, path: Path) -> None:
        tokens, modifiers = (dict(sorted(table.items())) for table in (self.tokens, self.modifiers))
        content = {"tokens": tokens, "nouns": sorted(self.nouns), "modifiers": modifiers, "kept": sorted(self.kept)}
        _FORMAT.write(path, content | {"homographs": sorted(self.homographs)})

    @classmethod
    def load(cls, path: Path) -> Self:
        content = _FORMAT.read(path)
        nouns, kept = frozenset(content["nouns"]), frozenset(content["kept"])
        homographs = frozenset((form, lemma) for form, lemma in content.get("homographs", ()))
        return cls(content["tokens"], nouns, content["modifiers"], kept, homographs)


def read_merges(path: Path, *, respell: Callable[[str], str] = as_token) -> dict[str, str]:
    """Map a form or lemma to its tokens, with spaces between them, or to none if it is to be left alone."""
    merges: dict[str, str] = {}
    for line, (word, cell) in read_table(path, ("word", "token")):
        tokens = "" if cell.lower() == KEEP else " ".join(filter(None, map(respell, cell.split())))
        if not word or not (tokens or cell.lower() == KEEP):
            remedy = f"Give a word, and the token that it becomes or {KEEP}."
            raise InputError(f"the row has no {'token' if word else 'word'}. {remedy}", file=path, line=line)
        if merges.setdefault(respell(word), tokens) != tokens:
            raise InputError(f"{word!r} is listed with two tokens. Keep one row.", file=path, line=line)
    return merges
