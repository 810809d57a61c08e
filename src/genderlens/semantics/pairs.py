"""Pairs each noun with the adjectives that modify it. Agreement has no say in this, or it would decide the result."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from statistics import fmean
from typing import Self

import numpy as np
from scipy import sparse

from genderlens.batching import batches
from genderlens.corpus.conllu import Sentence, part_of_speech
from genderlens.morphology.conditions import as_token
from genderlens.morphology.gender import is_noun
from genderlens.morphology.leaks.repair import Repair
from genderlens.morphology.shards import Shard, sentence_numbers
from genderlens.storage import Array, Format

_FORMAT = Format("adjectives", 1)
_REACH = 3
_FEWEST_EXAMPLES = 20
_LEAST_PRECISION = 2 / 3
_BATCH_WORDS = 500_000
_SENTENCES_LOOKED_AT = 1000

Pattern = tuple[int, tuple[str, ...]]
"""Where an adjective stands from its noun, and the parts of speech between the two."""
Links = tuple[Shard, Array, Array]
"""A shard, the places of possible adjectives in it, and those of their nouns."""

ADJACENT: list[Pattern] = [(-1, ()), (1, ())]


def learn_patterns(treebank: Iterable[Sentence]) -> list[Pattern]:
    """Return the patterns in which an adjective mostly modifies the noun. Without `amod`, they are both sides of it."""
    seen: Counter[Pattern] = Counter()
    right: Counter[Pattern] = Counter()
    for sentence in treebank:
        classes = [part_of_speech(word.tag) for word in sentence.words]
        for place in (place for place, upos in enumerate(classes) if upos == "ADJ"):
            for noun in range(max(0, place - _REACH), min(len(classes), place + _REACH + 1)):
                if classes[noun] == "NOUN":
                    pattern = place - noun, tuple(classes[min(place, noun) + 1 : max(place, noun)])
                    seen[pattern] += 1
                    right[pattern] += sentence.amod.get(place) == noun
    usual = (pattern for pattern, count in right.items() if count >= _FEWEST_EXAMPLES)
    return sorted(pattern for pattern in usual if right[pattern] >= _LEAST_PRECISION * seen[pattern]) or ADJACENT


def link_by_patterns(shards: Iterable[Shard], patterns: Sequence[Pattern]) -> Iterator[Links]:
    """Yield the words that stand in one of the patterns to a noun."""
    for shard in shards:
        classes = np.array([part_of_speech(word.tag) for word in shard.analyses])
        sentence = sentence_numbers(shard)
        all_nouns, found = np.flatnonzero((classes == "NOUN")[shard.codes]), []
        for offset, between in patterns:
            nouns = all_nouns[(all_nouns + offset >= 0) & (all_nouns + offset < len(sentence))]
            nouns = nouns[sentence[nouns + offset] == sentence[nouns]]
            for step, upos in enumerate(between, 1):
                nouns = nouns[(classes == upos)[shard.codes[nouns + min(0, offset) + step]]]
            found.append(np.stack([nouns + offset, nouns]))
        places, nouns = np.concatenate(found, axis=1)
        yield shard, places, nouns


def find_links(shards: Iterable[Shard], treebank: Iterable[Sentence], parsed: Iterable[Sentence]) -> Iterator[Links]:
    """Link by `amod` if the `parsed` corpus has it, and else by the patterns that the `treebank` shows."""
    sentences = iter(parsed)
    first = list(islice(sentences, _SENTENCES_LOOKED_AT))
    if any(sentence.amod for sentence in first):
        return link_by_syntax(chain(first, sentences))
    return link_by_patterns(shards, learn_patterns(treebank))


def link_by_syntax(sentences: Iterable[Sentence]) -> Iterator[Links]:
    """Yield the words that a parsed corpus marks as `amod`."""
    for batch in batches(sentences, lambda sentence: len(sentence.words), _BATCH_WORDS):
        shard = Shard.from_sentences(batch)
        starts = zip(shard.starts.tolist(), batch, strict=True)
        links = [(start + place, start + head) for start, each in starts for place, head in each.amod.items()]
        places, nouns = np.array(links, np.int64).reshape(-1, 2).T
        yield shard, places, nouns


@dataclass(frozen=True)
class Adjectives:
    by_noun: dict[str, dict[str, int]]
    """How often each noun has each adjective, the most frequent first. Both are tokens of `neutral`."""
    ratings: dict[str, float]
    """Of those adjectives that have one."""

    @classmethod
    def count(cls, links: Iterable[Links], repair: Repair, ratings: Mapping[str, float]) -> Self:
        """Count the pairs. A token is an adjective wherever it stands, if it is mostly tagged as one.

        To go by each word's own tag would let in the tagger's errors, which differ between an adjective's genders.
        """
        numbers: dict[str, int] = {}
        pairs, leads = sparse.csr_array((0, 0), dtype=np.int64), np.zeros(0)
        for shard, places, nouns in links:
            readings, codes = repair.readings(shard)
            tokens = np.array([numbers.setdefault(token, len(numbers)) for _, token in readings], np.int64)
            signs = np.array([1 if part_of_speech(word.tag) == "ADJ" else -1 for word, _ in readings])
            votes = signs * np.bincount(codes, minlength=len(readings))
            leads = np.pad(leads, (0, len(numbers) - len(leads))) + np.bincount(tokens, votes, len(numbers))
            whole = np.array([is_noun(word.tag) and token == as_token(word.lemma) for word, token in readings])
            kept = whole[codes[nouns]]
            cells = tokens[codes[nouns[kept]]], tokens[codes[places[kept]]]
            pairs.resize(shape := (len(numbers), len(numbers)))
            pairs += sparse.csr_array((np.ones(kept.sum(), np.int64), cells), shape)
        spelled, found = np.array(list(numbers), object), pairs.tocoo()
        adjectives, wanted = set(spelled[leads > 0]), leads[found.col] > 0
        rows = zip(spelled[found.row[wanted]], (-found.data[wanted]).tolist(), spelled[found.col[wanted]], strict=True)
        by_noun: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for noun, negated, token in sorted(rows):
            by_noun[noun][token] = -negated
        rated = _rate_tokens(ratings, repair)
        return cls(dict(by_noun), {token: rated[token] for token in sorted(rated) if token in adjectives})

    def rated(self, noun: str) -> dict[str, int]:
        """Return the counts of a noun's rated adjectives."""
        return {adjective: size for adjective, size in self.by_noun.get(noun, {}).items() if adjective in self.ratings}

    def score(self, noun: str) -> float | None:
        """Return the mean rating of a noun's distinct adjectives, so that no fixed phrase decides it."""
        return fmean(map(self.ratings.__getitem__, own)) if (own := self.rated(noun)) else None

    def save(self, path: Path) -> None:
        _FORMAT.write(path, {"by_noun": self.by_noun, "ratings": self.ratings})

    @classmethod
    def load(cls, path: Path) -> Self:
        content = _FORMAT.read(path)
        return cls(content["by_noun"], content["ratings"])


def _rate_tokens(ratings: Mapping[str, float], repair: Repair) -> dict[str, float]:
    """A token that is not itself rated, such as a garbage lemma, takes the ratings of the words that became it."""
    merged: defaultdict[str, list[float]] = defaultdict(list)
    for word, rating in ratings.items():
        merged[repair.tokens.get(word, word)].append(rating)
    return {token: ratings.get(token, fmean(own)) for token, own in merged.items()}
