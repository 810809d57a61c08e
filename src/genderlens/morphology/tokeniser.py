"""Sentences and words. Their ends, abbreviations, elisions, contractions and clitics are learned from a treebank."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import Self

import numpy as np
import pyarrow as pa

from genderlens.corpus.conllu import Sentence, Word
from genderlens.morphology.letters import Casing, casing
from genderlens.morphology.shards import MAX_SENTENCE_TOKENS, Shard
from genderlens.morphology.strings import offsets_of, ranges
from genderlens.morphology.tokenising.clitics import Clitics, end_feature
from genderlens.morphology.tokenising.marks import AFTER, Marks
from genderlens.morphology.tokenising.scanner import scan, sentence_starts
from genderlens.morphology.tokenising.sentence_ends import UNLEARNED, SentenceEnds
from genderlens.storage import Array, Json

_CACHED_TYPES = 1 << 17


@dataclass(frozen=True)
class Tokeniser:
    marks: Marks
    splits: dict[str, list[str]]
    """The treebank's lower-cased tokens and their words. One that stays whole is listed if `clitics` would split it."""
    clitics: Clitics
    ends: SentenceEnds = UNLEARNED
    ranges: bool = True
    """Whether the treebank writes most tokens of several words as ranges, and not as words without a space between."""
    dotless_i: bool = False

    @classmethod
    def learn(cls, sentences: Sequence[Sentence], *, dotless_i: bool = False) -> Self:
        """Learn from a treebank where sentences end, where to cut at marks, and which tokens hold several words."""
        from genderlens.morphology.tokenising.clitic_training import join_clitics, learn_clitics  # SciPy is slow

        lower, joined = casing(dotless_i=dotless_i).lower, join_clitics(sentences)
        given, in_all = (sum(len(sentence.contractions) for sentence in each) for each in (sentences, joined))
        readings: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for sentence in joined:
            for token, words in sentence.tokens():
                readings[lower(token)][tuple(map(lower, words))] += 1
        clitics = learn_clitics(joined, readings, lower=lower)
        usual = {token: list(counts.most_common(1)[0][0]) for token, counts in readings.items()}
        guessed = clitics.split(list(usual))
        splits = {token: words for at, (token, words) in enumerate(usual.items()) if len(words) > 1 or at in guessed}
        return cls(Marks.learn(joined), splits, clitics, SentenceEnds.learn(sentences), 2 * given >= in_all, dotless_i)

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, content: Json) -> Self:
        """Restore a tokeniser from a tagger file of any version."""
        if "endings" in content:
            content = _from_version_1(content)
        ends = SentenceEnds(**content.get("ends", {}))
        flags = {key: content[key] for key in ("ranges", "dotless_i") if key in content}
        return cls(Marks(**content["marks"]), content["splits"], Clitics(**content["clitics"]), ends, **flags)

    def sentences(self, paragraph: str) -> Iterator[Sentence]:
        """Yield the paragraph's sentences, untagged."""
        return self.tokenise(paragraph.replace("\n", " ")).sentences()

    def tokenise(self, text: str) -> Shard:
        """Split paragraphs, one on each line. A sentence that never ends is cut at MAX_SENTENCE_TOKENS."""
        runs, run_codes, run_gaps = scan(text, joiners=self.marks.joiners)
        cuts = {place: self._cut(run) for place, run in enumerate(runs) if not run.isalpha()}
        tokens, codes, firsts = _expand(runs, cuts, run_codes)
        gaps = np.zeros(len(codes), np.uint8)
        gaps[firsts[:-1]] = run_gaps
        forms, word_codes, bounds = _expand(tokens, self._split(tokens), codes)
        sizes = np.diff(bounds)
        starts = sentence_starts(tokens, codes, gaps, sizes, longest=MAX_SENTENCE_TOKENS, ends=self.ends)
        split = np.flatnonzero(sizes > 1)
        contractions = np.column_stack([bounds[split], bounds[split + 1], codes[split]])
        return Shard(list(map(Word, forms)), word_codes, bounds[starts], contractions, tokens)

    def split(self, token: str) -> list[str]:
        """Return the words of a token: `Del` gives `De`, `el`."""
        return self._split([token]).get(0, [token])

    def _split(self, tokens: Sequence[str]) -> dict[int, list[str]]:
        """Return, by place, the words of those tokens that have several."""
        cases = casing(dotless_i=self.dotless_i)
        lowers = list(map(cases.lower, tokens))
        found = self.clitics.split(lowers)
        found |= {place: self.splits[lower] for place, lower in enumerate(lowers) if lower in self.splits}
        return {place: _cased_like(tokens[place], words, cases) for place, words in found.items() if len(words) > 1}

    @cached_property
    def _cut(self) -> Callable[[str], list[str]]:
        return lru_cache(_CACHED_TYPES)(self.marks.cut)


def _cased_like(token: str, words: list[str], cases: Casing) -> list[str]:
    if token.isupper():
        return list(map(cases.upper, words))
    return [cases.upper(words[0][:1]) + words[0][1:], *words[1:]] if token[0].isupper() else words


def _expand(types: Sequence[str], pieces: Mapping[int, list[str]], codes: Array) -> tuple[list[str], Array, Array]:
    """Replace some `types`, by place, with their pieces.

    Return the distinct strings that result, the text as their codes, and where each old code's pieces begin.
    """
    places = np.fromiter(pieces, np.int64, len(pieces))
    firsts, sizes = np.arange(len(types)), np.ones(len(types), np.int64)
    sizes[places] = np.fromiter(map(len, pieces.values()), np.int64, len(pieces))
    firsts[places] = len(types) + offsets_of(sizes[places])[:-1]
    strings = pa.array([*types, *chain.from_iterable(pieces.values())], pa.string())
    distinct = strings.take(ranges(firsts, sizes)).dictionary_encode()
    numbers = distinct.indices.to_numpy()
    counts = sizes[codes]
    return distinct.dictionary.to_pylist(), numbers[ranges(offsets_of(sizes)[codes], counts)], offsets_of(counts)


def _from_version_1(content: Json) -> Json:
    """Convert version 1, which listed abbreviations, and endings of which the longest that fits wins."""
    ends = [[written, *words] for written, words in content["endings"].items()]
    return {
        "marks": {"seen": {f"{word} . ": AFTER for word in content["abbreviations"]}, "usual": {}},
        "splits": content["splits"],
        "clitics": {
            "starts": [[""]],
            "ends": [["", ""], *ends],
            "hosts": dict.fromkeys(content["short_hosts"], 1),
            "features": [end_feature(rule) for rule in range(1, len(ends) + 1)],
            "weights": [len(written) for written, *_ in ends],
        },
    }
