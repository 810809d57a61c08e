"""Gathers all that a workspace's stages have stored about a few nouns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

import numpy as np

from genderlens.embeddings.vectors import load_vectors
from genderlens.errors import InputError
from genderlens.morphology.conditions import as_token
from genderlens.morphology.gender import FEMININE, is_noun
from genderlens.morphology.leaks.contexts import quote
from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.morphology.lexicon import Lexicon
from genderlens.morphology.nouns.inventory import Inventory
from genderlens.morphology.shards import read_shards
from genderlens.morphology.wordlists import respelling
from genderlens.phrases import some
from genderlens.pipeline.records import Record, StageResults
from genderlens.pipeline.stage import ARTIFACTS, RECORD
from genderlens.probing.splits import load_splits
from genderlens.semantics.pairs import Adjectives
from genderlens.storage import Json
from genderlens.studies.gender.settings import GenderSettings
from genderlens.studies.gender.steps.experiments import PREDICTIONS, PREDICTIONS_FORMAT, VECTORS, run_name
from genderlens.studies.gender.steps.nouns import INVENTORY, LEXICON
from genderlens.studies.gender.steps.whorf import ADJECTIVES
from genderlens.workspace.layout import Workspace

T = TypeVar("T")

_NO_LABEL = "no noun, without a singular, or excluded"
_NEIGHBOURS = 10
_SENTENCES = 5


def describe_nouns(workspace: Workspace, words: Sequence[str], code: str) -> list[Json]:
    """Return each noun's label, predictions, adjectives, neighbours and sentences. A form stands for its lemma."""
    workspace.require_existing()
    params = workspace.params_file().validated()
    if code not in (studied := params.of(GenderSettings).corpora):
        raise InputError(f"--language cannot be {code!r}: the study has {some(studied) or 'none'}. Name one of those.")
    graph = workspace.graph(params.model_copy(update={"studies": ["gender"]}))
    stages = [stage for stage in graph.stages.values() if stage.arguments.get("language") == code]
    paths = (workspace.root / stage.path(RECORD) for stage in stages if "repeat" not in stage.arguments)
    results = StageResults(workspace.root, [Record.load(path) for path in paths if path.exists()])
    if not (folder := workspace.root / ARTIFACTS / f"lexicon-{code}").joinpath(INVENTORY).exists():
        raise InputError(
            f"has no labelled nouns of {code} yet. Run `genderlens run --study gender`.", file=workspace.root
        )
    inventory, lexicon = Inventory.load(folder / INVENTORY), Lexicon.load(folder / LEXICON)
    language = graph.catalogue.languages[code]
    tokens = list(map(respelling(language.spelling, language.nouns), words))
    found = _in_corpus(results.path(results.one("annotate"), "shards"), tokens, inventory)
    nouns = {lemma: _label(lemma, inventory, lexicon) | own for lemma, own in found.items()}
    _add_tests(results, nouns)
    for record in results.all("probe"):
        for word, guesses in _held_out_guesses(results, record, list(nouns)):
            nouns[word]["predictions"][run_name(record.arguments).partition("/")[2]] = guesses
    for record in results.all("embed", window=min(params.of(GenderSettings).windows)):
        if (condition := record.arguments["condition"]) in ("forms", NEUTRAL):
            vectors = load_vectors(results.path(record, VECTORS))
            for word in filter(vectors.has_index_for, nouns):
                nouns[word]["neighbours"][condition] = [
                    near for near, _ in vectors.most_similar(word, topn=_NEIGHBOURS)
                ]
    return list(nouns.values())


def _in_corpus(shards: Path, tokens: Sequence[str], inventory: Inventory) -> dict[str, Json]:
    """Return the lemma of each token, with its count and with sentences from all over the corpus."""
    lemmas: dict[str, Counter[str]] = {token: Counter() for token in tokens if token not in inventory.relatives}
    for shard in read_shards(shards) if lemmas else ():
        for word, count in zip(shard.analyses, np.bincount(shard.codes).tolist(), strict=True):
            for token in {as_token(word.form), as_token(word.lemma)} & lemmas.keys() if is_noun(word.tag) else ():
                lemmas[token][as_token(word.lemma)] += count
    for token in (token for token, own in lemmas.items() if not own):
        near = ", ".join(get_close_matches(token, inventory.nouns)) or "none"
        raise InputError(f"{token!r} is nowhere a noun in the corpus (near matches: {near}). Check its spelling.")
    wanted = [lemmas[token].most_common(1)[0][0] if token in lemmas else token for token in tokens]
    found: dict[str, Json] = {lemma: {"tokens": 0, "sentences": []} for lemma in wanted}
    for shard in read_shards(shards):
        named = np.array([as_token(word.lemma) if is_noun(word.tag) else "" for word in shard.analyses], object)
        for lemma, own in found.items():
            own["tokens"] += len(places := np.flatnonzero((named == lemma)[shard.codes]))
            own["sentences"] += [quote(shard, place) for place in _spread(places.tolist())]
    return {lemma: own | {"sentences": _spread(own["sentences"])} for lemma, own in found.items()}


def _spread(items: list[T]) -> list[T]:
    return items[:: max(1, len(items) // _SENTENCES)][:_SENTENCES]


def _label(word: str, inventory: Inventory, lexicon: Lexicon) -> Json:
    sets = {"the paper's training nouns": lexicon.training, "the paper's evaluation nouns": lexicon.evaluation}
    listed = {name: own for name, nouns in sets.items() for own in nouns if own.word == word}
    noun = inventory.nouns.get(word)
    label = noun or next(iter(listed.values()), None)
    doubt = next((asdict(doubt) for doubt in inventory.doubts if doubt.word == word), None)
    unlabelled = "too rare" if word not in inventory.relatives else "gender uncertain" if doubt else _NO_LABEL
    family = [other for other in inventory.nouns.values() if noun and other.family == noun.family and other is not noun]
    return {
        "word": word,
        "gender": label and label.gender,
        "source": label and label.source,
        "left_out": None if label else lexicon.left_out.get(word, unlabelled),
        "doubt": doubt,
        "homograph": bool(label and label.homograph),
        "ending": noun.ending if noun else "",
        "relatives": [other.word for other in sorted(family, key=lambda other: -other.count)[:_NEIGHBOURS]],
        "used_in": list(listed),
        **{"class": None, "score": None, "adjectives": [], "predictions": {}, "neighbours": {}},
    }


def _add_tests(results: StageResults, nouns: dict[str, Json]) -> None:
    """Add what the adjective test and the probe on all things have of each noun."""
    for step, name in (("adjectives", "the adjective test"), ("things", "the probe on all things")):
        for own in (own for record in results.all(step) for own in results.details(record)["nouns"]):
            if noun := nouns.get(own["word"]):
                noun["class"] = own["category"]
                noun["used_in"].append(name)
                if own.get("answer"):
                    noun["predictions"]["all things"] = {"feminine": int(own["answer"] == FEMININE), "held_out": 1}
    for record in results.all("adjectives"):
        adjectives = Adjectives.load(results.path(record, ADJECTIVES))
        for word, noun in nouns.items():
            own = adjectives.by_noun.get(word, {}).items()
            noun["adjectives"] = [
                {"word": each, "count": size, "rating": adjectives.ratings.get(each)} for each, size in own
            ]
            noun["score"] = adjectives.score(word)


def _held_out_guesses(results: StageResults, probe: Record, words: Sequence[str]) -> Iterator[tuple[str, Json]]:
    """Yield what the network that each split chose answered, in the splits that tested a word."""
    axes, arrays = PREDICTIONS_FORMAT.read_arrays(results.path(probe, PREDICTIONS))
    details, dev = (
        results.details(probe),
        load_splits(results.path(results.one("splits"), "splits.json"), axes["words"]),
    )
    tried = [each["params"].items() for each in details["configurations"]]
    chosen = [next(place for place, own in enumerate(tried) if own <= split.items()) for split in details["splits"]]
    answers = arrays["feminine"][chosen, [split["epoch"] - 1 for split in details["splits"]]]
    for word in (word for word in words if word in axes["words"]):
        tested = ~dev[:, column := axes["words"].index(word)]
        yield word, {"feminine": int(answers[tested, column].sum()), "held_out": int(tested.sum())}
