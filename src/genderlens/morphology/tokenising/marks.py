"""Where a treebank cuts at a mark inside or after a word: `l'|homme`, `dit|-il`, `fin|.`, but `Sra.` and `3,5`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeVar

import regex

from genderlens.corpus.conllu import Sentence

T = TypeVar("T")

KEEP, BEFORE, AFTER, BOTH = range(4)
"""The cuts at a mark."""

_JOINERS = "\u200c\u200d"
_LETTERS = r"\p{L}\p{M}\p{N}"
_IN_WORD = _LETTERS + _JOINERS
_MARKED = regex.compile(rf"(?<![{_IN_WORD}])([{_IN_WORD}]+)([^{_IN_WORD}\s])(?=([{_IN_WORD}]*))")
_TEXT = "# text = "
_APOSTROPHES = "'’"


@dataclass(frozen=True)
class Marks:
    """Keys are the word before, the mark and the word after, separated by spaces. The last may be empty."""

    seen: dict[str, int]
    """The cuts by lower-cased words."""
    usual: dict[str, int]
    """The cuts by kind of word."""
    apostrophe: str = ""
    """The treebank's own, which replaces the other one in words."""
    joiners: str = ""
    """Invisible characters that are part of a word, and no marks. Tagger files before version 3 have none."""

    @classmethod
    def learn(cls, sentences: Sequence[Sentence]) -> Self:
        """Learn the treebank's commonest cut at each mark, by the words around it and by their kinds."""
        cases = Counter(case for sentence in sentences for case in _cases(sentence))
        apostrophes = Counter(mark for _, mark, _, cuts in cases.elements() if mark in _APOSTROPHES and cuts != BOTH)
        apostrophe = _commonest(apostrophes) if apostrophes else ""
        seen: defaultdict[str, Counter[int]] = defaultdict(Counter)
        usual: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for (left, written, right, cuts), count in cases.items():
            mark = apostrophe or written if written in _APOSTROPHES else written
            seen[f"{left} {mark} {right}".lower()][cuts] += count
            usual[f"{_kind(left)} {mark} {_kind(right)}"][cuts] += 1
        by_words, by_kind = ({key: _commonest(votes) for key, votes in table.items()} for table in (seen, usual))
        by_kind.pop("word . ", None)  # an unknown word is no abbreviation, even in a treebank without full stops
        return cls(by_words, by_kind, apostrophe, _JOINERS)

    def cut(self, run: str) -> list[str]:
        """Cut one of the scanner's runs into tokens."""
        first, *rest = self._mark.split(run)
        if not (first and rest):
            return [run]
        tokens, left = [first], first
        for written, right in zip(rest[::2], rest[1::2], strict=True):
            mark = self.apostrophe or written if written in _APOSTROPHES else written
            cuts = self._decide(left, mark, right)
            if cuts & BEFORE:
                tokens.append("")
            tokens[-1] += written if cuts == BOTH else mark
            if cuts & AFTER and right:
                tokens.append("")
            tokens[-1] += right
            left = right
        return tokens

    def _decide(self, left: str, mark: str, right: str) -> int:
        """Cut as the same words were cut, or else by a vote of the cases that share one of them."""
        before, after = f"{left} {mark} ".lower(), f" {mark} {right}".lower()
        if (cuts := self.seen.get(before + right.lower())) is not None:
            return cuts
        kinds = _kind(left), mark, _kind(right)
        usual = self.usual.get(" ".join(kinds), _default(*kinds))
        sides = [side for key in (before, after) if (side := self._sides.get(key))]
        if not sides:
            return usual
        choices = (usual, KEEP, BEFORE, AFTER, BOTH) if right else (usual, AFTER, BOTH)
        return max(choices, key=lambda cuts: (cuts == usual) / 2 + sum(side[cuts] for side in sides))

    @cached_property
    def _mark(self) -> regex.Pattern[str]:
        return regex.compile(f"([^{_LETTERS}{regex.escape(self.joiners)}])")

    @cached_property
    def _sides(self) -> dict[str, Counter[int]]:
        sides: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for key, cuts in self.seen.items():
            left, mark, right = key.split(" ")
            sides[f"{left} {mark} "][cuts] += 1
            if right:
                sides[f" {mark} {right}"][cuts] += 1
        return dict(sides)


def _commonest(votes: Counter[T]) -> T:
    return votes.most_common(1)[0][0]


def _kind(word: str) -> str:
    if word.isdigit():
        return "number"
    if len(word) == 1:
        return "capital" if word.isupper() else "letter"
    return word and "word"


def _default(left: str, mark: str, right: str) -> int:
    """Choose the cut for a case that the treebank never shows."""
    if (right and mark in "'’-") or (left == right == "number" and mark in ".,:"):
        return KEEP
    return AFTER if left == "capital" and mark == "." else BOTH


def _cases(sentence: Sentence) -> Iterator[tuple[str, str, str, int]]:
    text, bounds = _written(sentence)
    for match in _MARKED.finditer(text):
        left, mark, right = match.groups()
        at = match.start(2)
        if right or (mark in ".'’" and not text.startswith("..", at)):
            yield left, mark, right, BEFORE * (at in bounds) | AFTER * (at + 1 in bounds or not right)


def _written(sentence: Sentence) -> tuple[str, set[int]]:
    """Return the sentence as it was written, and where its tokens start and end."""
    tokens = [token for token, _ in sentence.tokens()]
    text = next((line.removeprefix(_TEXT) for line in sentence.comments if line.startswith(_TEXT)), "")
    if "".join(text.split()) != "".join("".join(tokens).split()) or not all(token in text for token in tokens):
        text = _guess_text(tokens)
    bounds: set[int] = set()
    end = 0
    for token in tokens:
        start = text.find(token, end)
        bounds |= {start, end := start + len(token)}
    return text, bounds


def _guess_text(tokens: Sequence[str]) -> str:
    """Without a text comment, only elisions, hyphenated clitics and full stops are known to touch a neighbour."""
    text = " ".join(tokens)
    return str(regex.sub(r"(?<=\p{L}['’-]) (?=\p{L})|(?<=\p{L}) (?=-\p{L}|\.$)", "", text))
