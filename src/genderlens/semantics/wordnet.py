"""Wordnets in the format of the Open Multilingual Wordnet, and what they say a noun means."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from genderlens.corpus.files import Member, members
from genderlens.corpus.tables.delimited import split_line
from genderlens.corpus.text import normalise
from genderlens.errors import InputError
from genderlens.morphology.conditions import as_token

PERSON, THING = "person", "thing"
FIRST_OFFSETS = {
    "Tops": 1740, "act": 34479, "animal": 1313093, "artifact": 2665985, "attribute": 4615866, "body": 5216365,
    "cognition": 5611302, "communication": 6251781, "event": 7283364, "feeling": 7479926, "food": 7555863,
    "group": 7938773, "location": 8489497, "motive": 9178727, "object": 9186064, "person": 9483738,
    "phenomenon": 11408559, "plant": 11529603, "possession": 13240514, "process": 13423405, "quantity": 13575869,
    "relation": 13780449, "shape": 13860793, "state": 13920012, "substance": 14580597, "time": 15113229,
}  # fmt: skip
"""In WordNet 3.0 each class of nouns is one range of offsets, which starts here."""

_CLASSES, _STARTS = list(FIRST_OFFSETS), list(FIRST_OFFSETS.values())
_MAY_BE_ANIMATE = {PERSON, "animal", "group", "Tops"}
_SYNSET = re.compile(r"(?:[a-z]{2,3}-30-)?([0-9]{1,8})-([nvasr])")
_FORMAT = "A row is a synset of WordNet 3.0, `lemma` and a word, with tabs between them: 03613294-n, spa:lemma, llave."

Synsets = dict[str, list[int]]
"""Each word's synsets, by their offsets in WordNet 3.0."""


class Meaning(NamedTuple):
    kind: str
    """`person` or `thing`."""
    category: str
    """The class of most of its senses."""
    concepts: list[int]


def noun_class(offset: int) -> str:
    """Return the class of a noun's synset, such as `artifact`."""
    return _CLASSES[max(0, bisect_right(_STARTS, offset) - 1)]


@dataclass(frozen=True)
class Wordnet:
    nouns: Synsets
    adjectives: Synsets

    @classmethod
    def read(cls, paths: Iterable[Path], *, respell: Callable[[str], str] = as_token) -> Self:
        """Join the wordnets in these files or folders. Names are left out, as the corpus's nouns are common nouns."""
        found: dict[str, defaultdict[str, set[int]]] = {"n": defaultdict(set), "a": defaultdict(set)}
        for path in paths:
            rows = [row for member in members(path) for row in _rows(member)]
            if not rows:
                raise InputError(f"lists no noun or adjective. {_FORMAT}", file=path)
            capitals = Counter(word[0].isupper() for _, part, word in rows if part == "n")
            for offset, part, word in rows:
                if part == "a" or not word[0].isupper() or capitals[True] > capitals[False]:  # as in German
                    found[part][respell(word)].add(offset)
        return cls(*({word: sorted(own) for word, own in sorted(found[part].items())} for part in "na"))

    def spelled_as(self, words: Collection[str], skeleton: Callable[[str], str]) -> Self:
        """Add each of a corpus's `words` that is missing, if one entry differs from it only in optional letters."""
        return type(self)(*(_respelled(synsets, words, skeleton) for synsets in (self.nouns, self.adjectives)))

    def meaning(self, noun: str) -> Meaning | None:
        """Return a thing if no sense can be animate, a person if most senses are, and otherwise None."""
        concepts = self.nouns.get(noun, [])
        classes = Counter(map(noun_class, concepts))
        if concepts and _MAY_BE_ANIMATE.isdisjoint(classes):
            return Meaning(THING, max(sorted(classes), key=classes.__getitem__), concepts)
        return Meaning(PERSON, PERSON, concepts) if 2 * classes[PERSON] > len(concepts) else None


def words_of(synsets: Mapping[str, list[int]]) -> dict[int, list[str]]:
    """Return each synset's words."""
    words: defaultdict[int, list[str]] = defaultdict(list)
    for word, offsets in synsets.items():
        for offset in offsets:
            words[offset].append(word)
    return dict(words)


def _rows(member: Member) -> Iterator[tuple[int, str, str]]:
    for number, line in enumerate(member.lines(), 1):
        cells = [cell.strip(' "\r\n') for cell in (line.split("\t") if "\t" in line else split_line(line))]
        if not any(cells) or cells[0].startswith("#"):
            continue
        if not (synset := _SYNSET.fullmatch(cells[0])) or len(cells) < 3:
            raise InputError(f"this is no row of a wordnet. {_FORMAT}", file=member.label, line=number)
        if cells[1].rpartition(":")[2] == "lemma" and synset[2] in "nas" and (word := normalise(cells[2])):
            yield int(synset[1]), "n" if synset[2] == "n" else "a", word


def _respelled(synsets: Synsets, words: Collection[str], skeleton: Callable[[str], str]) -> Synsets:
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for entry in synsets:
        alike[skeleton(entry)].append(entry)
    matches = ((word, alike.get(skeleton(word), [])) for word in words)
    return {word: synsets[entries[0]] for word, entries in matches if len(entries) == 1} | synsets
