"""Gathers all that a workspace's stages have stored about a few nouns."""

from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

import numpy as np

from genderlens.errors import InputError
from genderlens.morphology.conditions import as_token
from genderlens.morphology.gender import is_noun
from genderlens.morphology.leaks.contexts import quote
from genderlens.morphology.nouns.inventory import Inventory
from genderlens.morphology.shards import read_shards
from genderlens.morphology.wordlists import respelling
from genderlens.phrases import some
from genderlens.storage import Json
from genderlens.studies.gender.noun_facts import NounFacts
from genderlens.studies.gender.settings import GenderSettings
from genderlens.workspace.layout import Workspace

T = TypeVar("T")

_SENTENCES = 5


def describe_nouns(workspace: Workspace, words: Sequence[str], code: str) -> list[Json]:
    """Return each noun's label, predictions, adjectives, neighbours and sentences. A form stands for its lemma."""
    workspace.require_existing()
    params = workspace.params_file().validated()
    if code not in (studied := params.of(GenderSettings).corpora):
        raise InputError(f"--language cannot be {code!r}: the study has {some(studied) or 'none'}. Name one of those.")
    graph = workspace.graph(params.model_copy(update={"studies": ["gender"]}))
    stage, root = graph.stages[f"lookup-{code}"], workspace.root
    files = {role: [root / path for path in paths] for role, paths in stage.inputs.items()}
    if not files["inventory"][0].exists():
        raise InputError(f"has no labelled nouns of {code} yet. Run `genderlens run --study gender`.", file=root)
    facts, language = NounFacts(files, stage.arguments), graph.catalogue.languages[code]
    tokens = list(map(respelling(language.spelling, language.nouns), words))
    found = _in_corpus(root / graph.stages[f"annotate-{code}"].path("shards"), tokens, facts.inventory)
    return [noun | found[lemma] for lemma, noun in facts.describe(found).items()]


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
