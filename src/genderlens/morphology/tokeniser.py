"""Sentences and words. Abbreviations and contractions are learned from a treebank."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Self

import regex

from genderlens.corpus.conllu import Contraction, Sentence, Word
from genderlens.storage import Json

MAX_SENTENCE_TOKENS = 1000

_TOKEN = regex.compile(r"\d+(?:[.,:]\d+)+|[\p{L}\p{M}\p{N}]+(?:['’-][\p{L}\p{M}\p{N}]+)*|\.{2,}|\S")
_ENDS = regex.compile(r"\.+|[!?…]")
_CLOSERS = frozenset("\"'’”»)]")
_CONTINUERS = frozenset(",;:")
_ENDING_CONTEXT = 2  # letters of the host that an ending keeps
_ENDING_SUPPORT = 2  # distinct words that must show an ending
_ENDING_PRECISION = 0.9
_LONG_HOST = 5  # a shorter host must be a known word, or Carla would be split like mirarla


@dataclass(frozen=True)
class Tokeniser:
    abbreviations: frozenset[str]
    """Words that keep a following full stop, without it."""
    splits: dict[str, list[str]]
    """Tokens seen in the treebank and their words. A token that stays whole is listed if an ending fits it."""
    endings: dict[str, list[str]]
    """For unseen tokens: an ending, and the host's own ending followed by the clitics."""
    short_hosts: frozenset[str]

    @classmethod
    def learn(cls, sentences: Sequence[Sentence]) -> Self:
        readings: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for sentence in sentences:
            for token, words in sentence.tokens():
                readings[token.lower()][tuple(word.lower() for word in words)] += 1
        usual = {token: list(counts.most_common(1)[0][0]) for token, counts in readings.items()}
        split = {token: words for token, words in usual.items() if len(words) > 1}
        endings = _learn_endings(split, usual)
        whole = {token: words for token, words in usual.items() if token.endswith(tuple(endings))}
        abbreviations = {
            token[:-1]
            for token, counts in readings.items()
            if token.endswith(".") and token[:-1].isalpha()
            if counts.total() >= readings.get(token[:-1], Counter()).total()
        }
        hosts = {words[0] for words in split.values() if len(words[0]) < _LONG_HOST}
        return cls(frozenset(abbreviations), whole | split, endings, frozenset(hosts))

    def to_json(self) -> Json:
        return {**asdict(self), "abbreviations": sorted(self.abbreviations), "short_hosts": sorted(self.short_hosts)}

    @classmethod
    def from_json(cls, content: Json) -> Self:
        sets = {key: frozenset(content[key]) for key in ("abbreviations", "short_hosts")}
        return cls(**{**content, **sets})

    def sentences(self, paragraph: str) -> Iterator[Sentence]:
        """Yield the paragraph's sentences, untagged. One that never ends is cut at MAX_SENTENCE_TOKENS."""
        sentence, ended = Sentence(), False
        for token, spaced in self._tokens(paragraph):
            begins = ended and spaced and not (token[0].islower() or token in _CONTINUERS or _ENDS.match(token))
            if begins or len(sentence.words) >= MAX_SENTENCE_TOKENS:
                yield sentence
                sentence = Sentence()
            words = self.split(token)
            if len(words) > 1:
                start = len(sentence.words)
                sentence.contractions.append(Contraction(token, start, start + len(words)))
            sentence.words.extend(map(Word, words))
            ended = not token[0].isalnum() and bool(_ENDS.match(token) or (ended and token in _CLOSERS))
        if sentence.words:
            yield sentence

    def split(self, token: str) -> list[str]:
        """The words of a token: `Del` gives `De`, `el`."""
        lower = token.lower()
        words = self.splits.get(lower) or self._split_unseen(lower)
        if len(words) == 1:
            return [token]
        if token.isupper():
            return [word.upper() for word in words]
        return [words[0].capitalize(), *words[1:]] if token[0].isupper() else words

    @cached_property
    def _endings(self) -> tuple[str, ...]:
        return tuple(self.endings)

    def _split_unseen(self, token: str) -> list[str]:
        if not token.endswith(self._endings):
            return [token]
        for start in range(max(0, len(token) - max(map(len, self._endings))), len(token)):
            if words := self.endings.get(token[start:]):
                host = token[:start] + words[0]
                if len(host) >= _LONG_HOST or host in self.short_hosts:
                    return [host, *words[1:]]
        return [token]

    def _tokens(self, paragraph: str) -> Iterator[tuple[str, bool]]:
        """Yield each token, and whether a space comes before it."""
        for chunk in paragraph.split():
            tokens: list[str] = []
            for token in [chunk] if chunk.isalpha() else _TOKEN.findall(chunk):
                if token == "." and tokens and self._is_abbreviation(tokens[-1]):
                    tokens[-1] += token
                else:
                    tokens.append(token)
            for position, token in enumerate(tokens):
                yield token, position == 0

    def _is_abbreviation(self, token: str) -> bool:
        return (len(token) == 1 and token.isupper()) or token.lower() in self.abbreviations


def _learn_endings(split: dict[str, list[str]], usual: dict[str, list[str]]) -> dict[str, list[str]]:
    """Endings that nearly always mark clitics, as `arse` does for `ar` + `se`."""
    support: Counter[tuple[str, tuple[str, ...]]] = Counter()
    for token, (host, *clitics) in split.items():
        shared = next((at for at, letter in enumerate(host) if token[at : at + 1] != letter), len(host))
        start = min(shared, len(host) - _ENDING_CONTEXT)
        if start > 0:
            support[token[start:], (host[start:], *clitics)] += 1
    long_tokens = [token for token in usual if len(token) > _LONG_HOST + 1]
    endings: dict[str, list[str]] = {}
    for (ending, words), count in support.most_common():
        if count >= _ENDING_SUPPORT and ending not in endings:
            whole = sum(token.endswith(ending) and token not in split for token in long_tokens)
            if count >= _ENDING_PRECISION * (count + whole):
                endings[ending] = list(words)
    return endings
