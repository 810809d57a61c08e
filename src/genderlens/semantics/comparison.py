"""The adjective test across languages: in each, pooled, within concepts, and on a user's translations."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from genderlens.morphology.gender import FEMININE, MASCULINE
from genderlens.semantics.adjectives import Contrast, contrast, differing_concepts, judge_adjectives, run_adjective_test
from genderlens.semantics.scoring import ScoredNoun
from genderlens.semantics.settings import AdjectiveSettings
from genderlens.semantics.wordnet import THING, Wordnet, noun_class, words_of
from genderlens.storage import Json

_NAMES_SHOWN = 3


def compare_languages(
    found: Mapping[str, Json],
    settings: AdjectiveSettings,
    *,
    alpha: float,
    english: Wordnet,
    apart: Collection[str] = (),
) -> Json:
    """Judge each language's `nouns`, and then all together. The languages `apart` are generated, and are not pooled."""
    nouns = {code: [ScoredNoun(**noun) for noun in own["nouns"]] for code, own in found.items()}
    verdicts = judge_adjectives([run_adjective_test(own, alpha=alpha) for own in nouns.values()], settings, alpha=alpha)
    each = {
        code: {**own, "rated_shares": found[code]["rated_shares"]} for code, own in zip(found, verdicts, strict=True)
    }
    result: Json = {"adjectives": each, "pooled": None, "by_concept": None, "concepts": [], "translated": None}
    if len(real := [code for code in found if code not in apart]) > 1:
        together = [noun for code in real for noun in nouns[code]]
        for key, by_concept in (("pooled", False), ("by_concept", True)):
            test = run_adjective_test(together, alpha=alpha, by_concept=by_concept)
            result[key] = {**judge_adjectives([test], settings, alpha=alpha)[0], "languages": real}
        result["concepts"] = list(_concepts([noun for noun in together if noun.kind == THING], english))
        result["translated"] = _translated({code: found[code]["translations"] for code in real}, alpha)
    return result


def _concepts(things: Sequence[ScoredNoun], english: Wordnet) -> Iterator[Json]:
    """Yield the concepts whose genders differ, with their nouns of each gender and the gap between those."""
    names = words_of(english.nouns)
    for concept, nouns in differing_concepts(things).items():
        row = {"synset": f"{concept:08}-n", "concept": ", ".join(names.get(concept, [])[:_NAMES_SHOWN])}
        means, sizes = [], []
        for side, gender in (("feminine", FEMININE), ("masculine", MASCULINE)):
            own = [noun for noun in nouns if noun.gender == gender]
            row[side] = ", ".join(f"{noun.word} ({noun.language})" for noun in own)
            means.append(float(np.average([noun.score for noun in own], weights=[noun.adjectives for noun in own])))
            sizes.append(sum(noun.adjectives for noun in own))
        yield {**row, "class": noun_class(concept), "adjectives": min(sizes), "gap": means[0] - means[1]}


def _translated(rows: Mapping[str, Sequence[Json]], alpha: float) -> Contrast:
    """Contrast the genders within the concepts of a table of translations."""
    concepts = list(dict.fromkeys(row["concept"] for own in rows.values() for row in own))
    nouns = [
        ScoredNoun(
            code, row["word"], row["gender"], THING, "", [concepts.index(row["concept"])], row["word"],
            row["tokens"], row["adjectives"], row["score"],
        )
        for code, own in rows.items()
        for row in own
        if row["adjectives"]
    ]  # fmt: skip
    return contrast(nouns, alpha=alpha, by_concept=True)
