"""What a language's stages have stored about its nouns, for `genderlens noun` and for the report."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from genderlens.diachronic.measures.neighbours import nearest_rows
from genderlens.embeddings.formats import VectorFile
from genderlens.morphology.gender import FEMININE
from genderlens.morphology.lexicon import Lexicon
from genderlens.morphology.nouns.inventory import Inventory
from genderlens.pipeline.stage import DETAILS_FORMAT
from genderlens.probing.splits import load_splits
from genderlens.semantics.pairs import Adjectives
from genderlens.storage import Json
from genderlens.studies.gender.steps.experiments import PREDICTIONS_FORMAT
from genderlens.studies.gender.steps.lookup import ALL_THINGS

_NO_LABEL = "no noun, without a singular, or excluded"
_LISTED = 10
_CANDIDATES = 50_000
"""Neighbours are sought among so many of the most frequent words."""


class NounFacts:
    """This reads the `files` and the `arguments` of a language's stage `lookup`, but no file that is not there yet."""

    def __init__(self, files: Mapping[str, Sequence[Path]], arguments: Json) -> None:
        self._files, self._arguments = files, arguments
        self.inventory, self.lexicon = Inventory.load(files["inventory"][0]), Lexicon.load(files["lexicon"][0])

    def describe(self, words: Iterable[str]) -> dict[str, Json]:
        """Return each lemma's label, predictions, scores, adjectives and neighbours."""
        nouns = {noun["word"]: noun for noun in self._labels(words)}
        self._add_tests(nouns)
        for run, predictions, probe in self._each("runs", "predictions", "probes"):
            for word, guesses in _held_out_guesses(predictions, probe, self._files["splits"][0], nouns):
                nouns[word]["predictions"][run] = guesses
        for run, dimension in self._each("runs", "dimensions"):
            for own in (own for own in DETAILS_FORMAT.read(dimension)["scores"] if own["word"] in nouns):
                nouns[own["word"]]["dimension"][run] = own["score"]
        for condition, vectors in self._each("conditions", "vectors"):
            for word, nearest in _neighbours(vectors, nouns):
                nouns[word]["neighbours"][condition] = nearest
        return nouns

    def _each(self, names: str, *roles: str) -> Iterator[tuple[Any, ...]]:
        """Yield each name of an argument with its file of each role."""
        rows = zip(self._arguments[names], *(self._files[role] for role in roles), strict=True)
        return (row for row in rows if all(path.exists() for path in row[1:]))

    def _stored(self, role: str) -> Iterator[Path]:
        return filter(Path.exists, self._files.get(role, ()))

    def _labels(self, words: Iterable[str]) -> Iterator[Json]:
        inventory, lexicon, families = self.inventory, self.lexicon, defaultdict(list)
        sets = {"the paper's training nouns": lexicon.training, "the paper's evaluation nouns": lexicon.evaluation}
        members = {name: {own.word: own for own in nouns} for name, nouns in sets.items()}
        doubts = {doubt.word: doubt for doubt in inventory.doubts}
        for member in sorted(inventory.nouns.values(), key=lambda other: -other.count):
            families[member.family].append(member.word)
        for word in words:
            listed = {name: own[word] for name, own in members.items() if word in own}
            noun, doubt = inventory.nouns.get(word), doubts.get(word)
            label = noun or next(iter(listed.values()), None)
            unlabelled = "too rare" if word not in inventory.relatives else "gender uncertain" if doubt else _NO_LABEL
            yield {
                "word": word,
                "gender": label and label.gender,
                "source": label and label.source,
                "left_out": None if label else lexicon.left_out.get(word, unlabelled),
                "doubt": doubt and asdict(doubt),
                "homograph": bool(label and label.homograph),
                "ending": noun.ending if noun else "",
                "relatives": [other for other in families[noun.family] if other != word][:_LISTED] if noun else [],
                "used_in": list(listed),
                **{"class": None, "score": None, "adjectives": [], "predictions": {}, "dimension": {}},
                "neighbours": {},
                "tokens": counted.count if (counted := label or doubt) else None,
            }

    def _add_tests(self, nouns: dict[str, Json]) -> None:
        """Add what the adjective test and the probe on all things have of each noun."""
        for role, name in (("scored", "the adjective test"), ("things", "the probe on all things")):
            for own in (own for path in self._stored(role) for own in DETAILS_FORMAT.read(path)["nouns"]):
                if noun := nouns.get(own["word"]):
                    noun["class"] = own["category"]
                    noun["used_in"].append(name)
                    if own.get("answer"):
                        noun["predictions"][ALL_THINGS] = {"feminine": int(own["answer"] == FEMININE), "held_out": 1}
        for adjectives in map(Adjectives.load, self._stored("adjectives")):
            for word, noun in nouns.items():
                counts = adjectives.by_noun.get(word, {}).items()
                noun["adjectives"] = [
                    {"word": each, "count": size, "rating": adjectives.ratings.get(each)} for each, size in counts
                ]
                noun["score"] = adjectives.score(word)


def _held_out_guesses(
    predictions: Path, probe: Path, splits: Path, words: Collection[str]
) -> Iterator[tuple[str, Json]]:
    """Yield what the network that each split chose answered, in the splits that tested a word."""
    (axes, arrays), details = PREDICTIONS_FORMAT.read_arrays(predictions), DETAILS_FORMAT.read(probe)
    dev, tried = load_splits(splits, axes["words"]), [each["params"].items() for each in details["configurations"]]
    chosen = [next(place for place, own in enumerate(tried) if own <= split.items()) for split in details["splits"]]
    answers = arrays["feminine"][chosen, [split["epoch"] - 1 for split in details["splits"]]]
    for column, word in enumerate(axes["words"]):
        if word in words:
            tested = ~dev[:, column]
            yield word, {"feminine": int(answers[tested, column].sum()), "held_out": int(tested.sum())}


def _neighbours(embedding: Path, words: Collection[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield the nearest words of each of these that has a vector. A stage's file lists the most frequent first."""
    found = {}
    for place, (_, token, numbers) in enumerate(VectorFile(embedding).rows()):
        if (word := token.decode()) in words or place < _CANDIDATES:
            found[word] = np.frombuffer(numbers, "<f4")
    names, units = list(found), np.array(list(found.values()))
    units /= np.linalg.norm(units, axis=1, keepdims=True).clip(min=1e-12)
    rows, pool = np.flatnonzero([name in words for name in names]), np.arange(min(len(names), _CANDIDATES))
    for row, nearest in zip(rows.tolist(), nearest_rows(units, rows, pool, _LISTED), strict=True):
        yield names[row], [names[other] for other in nearest]
