"""Joins a user's lexicons with their vectors, and accounts for every word that is left out."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from genderlens.embeddings.own_vectors import FoundVectors, find_vectors
from genderlens.errors import InputError
from genderlens.morphology.gender import FEMININE
from genderlens.morphology.wordlists import NEUTERS, read_gendered_words
from genderlens.phrases import plural
from genderlens.progress import Progress, silent
from genderlens.storage import Array, Json

FEWEST_OF_A_GENDER = 5
TYPICAL_LENGTH = 2.0
"""The root mean square length that centred vectors are scaled to: about that of the studies' own."""

_NAMED = 10
_REASONS = {
    "missing": "with no vector",
    "zero": "with a vector of zeros",
    "same_vector": "that would share one vector with another of its words",
    "in_evaluation": "that the evaluation lexicon has too",
}


@dataclass(frozen=True)
class NounSet:
    words: list[str]
    """Sorted, so that the lexicon's order has no say."""
    vectors: Array
    feminine: Array


@dataclass(frozen=True)
class OwnNouns:
    evaluation: NounSet
    training: NounSet
    """Empty without a training lexicon."""
    account: Json
    """What the vector file is, and by lexicon the words that were left out or found under another spelling."""


@dataclass(frozen=True)
class OwnLexicon:
    source: str | Path
    """How messages name it."""
    genders: Mapping[str, str]
    neuters: int = 0

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a table of words and their genders. Neuters are counted and left out."""
        dropped: Counter[str] = Counter()
        return cls(path, read_gendered_words(path, dropped=dropped), dropped[NEUTERS])


def join_nouns(
    vectors: Path, given: Mapping[str, OwnLexicon], *, tell: Callable[[str], None], progress: Progress = silent
) -> OwnNouns:
    """Give each noun its vector. `given` has the lexicon `evaluation`, and perhaps `training`.

    `tell` hears what was left out before any refusal. All vectors are moved and scaled together, without regard to
    gender, so that no result depends on their unit.
    """
    for lexicon in given.values():
        _require_enough(lexicon.genders, lexicon.source, "lists", "Add more.")
    found = find_vectors(vectors, {word for lexicon in given.values() for word in lexicon.genders}, progress=progress)
    tell(f"Read {vectors}: {found.rows:,} words, {found.dimensions} dimensions ({found.format})")
    for warning in found.warnings:
        tell(f"Warning: {warning}")

    account: Json = {"vectors": {"format": found.format, "words": found.rows, "dimensions": found.dimensions}}
    kept: dict[str, dict[str, str]] = {"training": {}}
    for role, lexicon in given.items():
        evaluated = given["evaluation"].genders if role == "training" else {}
        kept[role], left_out = _usable(lexicon.genders, found, evaluated=evaluated)
        account[role] = {
            "nouns": len(kept[role]),
            "feminine": list(kept[role].values()).count(FEMININE),
            "neuters": lexicon.neuters,
            **left_out,
            "found_as": {word: found.tokens[word] for word in kept[role] if found.tokens[word] != word},
        }
        for line in _explanations(account[role]):
            tell(f"{lexicon.source}: {line}")
    for role, lexicon in given.items():
        which = "and that the evaluation lexicon has not" if role == "training" else "in their language and spelling"
        remedy = f"Add nouns that the vectors have, {which}."
        if 2 * len(account[role]["missing"]) > len(lexicon.genders):
            remedy += f" {vectors.name} has words such as {', '.join(map(repr, found.examples))}."
        _require_enough(kept[role], lexicon.source, "is left with", remedy)

    words = [*kept["evaluation"], *kept["training"]]
    rows = _rescaled(np.array([found.vectors[word] for word in words]), vectors)
    feminine = np.array([gender == FEMININE for gender in (*kept["evaluation"].values(), *kept["training"].values())])
    size = len(kept["evaluation"])
    evaluation = NounSet(words[:size], rows[:size], feminine[:size])
    training = NounSet(words[size:], rows[size:], feminine[size:])
    return OwnNouns(evaluation, training, account | {"warnings": found.warnings})


def _usable(
    genders: Mapping[str, str], found: FoundVectors, *, evaluated: Mapping[str, str]
) -> tuple[dict[str, str], Json]:
    """Return the nouns to use, and the others by reason. No vector serves twice, in one lexicon or across both."""
    taken = {found.tokens.get(word) for word in evaluated}
    sharing: dict[str, list[str]] = {}
    for word in genders:
        if word in found.tokens:
            sharing.setdefault(found.tokens[word], []).append(word)
    kept, in_evaluation, same_vector = [], [], []
    for token, words in sharing.items():
        if token in taken:
            in_evaluation += words
            continue
        agreed = len({genders[word] for word in words}) == 1
        owner = [token] if token in words else words[:1] if agreed else []
        kept += owner
        same_vector += [word for word in words if word not in owner]
    return {word: genders[word] for word in sorted(kept)}, {
        "missing": {word: near for word, near in found.missing.items() if word in genders},
        "zero": [word for word in found.zero if word in genders],
        "same_vector": sorted(same_vector),
        "in_evaluation": sorted(in_evaluation),
    }


def _explanations(account: Json) -> list[str]:
    lines = [f"left out {plural(account['neuters'], 'neuter noun')}"] if account["neuters"] else []
    for key, reason in _REASONS.items():
        if words := account[key]:
            names = [_with_near(word, account["missing"].get(word)) for word in words]
            lines.append(f"left out {plural(len(words), 'word')} {reason}: {_some(names)}")
    if found_as := account["found_as"]:
        names = [f"{word!r} as {token!r}" for word, token in found_as.items()]
        lines.append(f"found {plural(len(names), 'word')} only in another case or spelling: {_some(names)}")
    return lines


def _with_near(word: str, near: list[str] | None) -> str:
    return f"{word!r} (near: {', '.join(map(repr, near))})" if near else repr(word)


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more (--json lists all)" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more


def _require_enough(genders: Mapping[str, str], path: str | Path, verb: str, remedy: str) -> None:
    feminine = list(genders.values()).count(FEMININE)
    if min(feminine, len(genders) - feminine) < FEWEST_OF_A_GENDER:
        problem = f"{verb} {len(genders) - feminine:,} masculine and {feminine:,} feminine nouns"
        raise InputError(f"{problem}, and at least {FEWEST_OF_A_GENDER} of each gender are needed. {remedy}", file=path)


def _rescaled(vectors: Array, path: Path) -> Array:
    if (vectors == vectors[0]).all():
        raise InputError("gives every noun the same vector. Check how the file was made.", file=path)
    centred = vectors - vectors.mean(axis=0)
    centred /= np.abs(centred).max()  # or tiny numbers would vanish when squared
    rescaled: Array = centred * (TYPICAL_LENGTH / np.sqrt((centred**2).sum(axis=1).mean()))
    return rescaled.astype(np.float32)
