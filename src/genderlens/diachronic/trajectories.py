"""The measures of Li, Bamler & Mandt, read off a fitted model. Positive bias is female."""

from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np

from genderlens.diachronic.direction import gender_directions
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.pairs import Pair
from genderlens.diachronic.settings import TrajectorySettings
from genderlens.errors import InputError
from genderlens.storage import Array, Json

_MIN_PAIRS = 2


def measure_bias(
    model: DynamicModel, settings: TrajectorySettings, *, pairs: Sequence[Pair], words: Sequence[str]
) -> Json:
    """The direction over time, the trajectories of `words`, and the most biased and most shifted words.

    A word that the corpus lacks keeps its key, with a count of 0, near matches and empty trajectories.
    """
    rows = {word: row for row, word in enumerate(model.words)}
    totals = model.frequencies.sum(axis=0)
    counts = dict(zip(model.words, totals.tolist(), strict=True))
    used = _usable_pairs(pairs, counts, settings)
    male, female = ([rows[word] for word in side] for side in zip(*used, strict=True))
    differences = model.vectors[:, female] - model.vectors[:, male]
    directions, explained = gender_directions(differences)
    similarity = directions @ directions[-1]

    unit = model.vectors / np.linalg.norm(model.vectors, axis=2, keepdims=True)
    bias = unit @ directions[-1]
    frequent = np.flatnonzero(totals >= settings.min_ranked_count)
    ranked = np.setdiff1d(frequent, [rows[word] for pair in pairs for word in pair if word in rows])

    def leaders(scores: Array) -> list[Json]:
        best = ranked[np.argsort(-scores[ranked], kind="stable")[: settings.top]]
        return [
            {
                "word": model.words[row],
                "count": int(totals[row]),
                "mean": float(bias[:, row].mean()),
                "shift": float(bias[-1, row] - bias[0, row]),
                "bias": bias[:, row].tolist(),
            }
            for row in best
        ]

    def trajectory(word: str) -> Json:
        if word not in rows:
            empty: Json = {key: [] for key in ("bias", "bias_own_direction", "similarity", "neighbours")}
            return {"count": 0, "rare": True, "near_matches": get_close_matches(word, model.words), **empty}
        row = rows[word]
        return {
            "count": counts[word],
            "rare": counts[word] < settings.min_ranked_count,
            "bias": bias[:, row].tolist(),
            "bias_own_direction": (unit[:, row] * directions).sum(axis=1).tolist(),
            "similarity": (unit[:, row] @ unit[-1, row]).tolist(),
            "neighbours": _neighbours(model, unit, row, frequent[frequent != row], settings),
        }

    return {
        "years": model.years,
        "direction": {
            "similarity": similarity.tolist(),
            "derivative": np.gradient(similarity, model.years).tolist(),
            "explained_variance": explained.tolist(),
            "pair_agreement": (np.einsum("tpd,td->tp", differences, directions) > 0).mean(axis=1).tolist(),
        },
        "pairs": [
            {
                **pair._asdict(),
                **{f"{side}_count": counts.get(word, 0) for side, word in pair._asdict().items()},
                "used": pair in used,
            }
            for pair in pairs
        ],
        "words": {word: trajectory(word) for word in words},
        "most_female": leaders(bias.mean(axis=0)),
        "most_male": leaders(-bias.mean(axis=0)),
        "most_shifted": leaders(np.abs(bias[-1] - bias[0])),
    }


def _usable_pairs(pairs: Sequence[Pair], counts: dict[str, int], settings: TrajectorySettings) -> list[Pair]:
    used = [pair for pair in pairs if all(counts.get(word, 0) >= settings.min_pair_count for word in pair)]
    if len(used) < _MIN_PAIRS:
        raise InputError(
            f"{len(used)} of the {len(pairs)} gender pairs have both words {settings.min_pair_count} times in the "
            f"corpus, and a direction needs {_MIN_PAIRS}. Add pairs in the corpus's language to data/pairs.tsv, or "
            "lower bias.trajectories.min_pair_count."
        )
    return used


def _neighbours(model: DynamicModel, unit: Array, row: int, pool: Array, settings: TrajectorySettings) -> list[Json]:
    """The nearest words of `pool` at intervals from the first period, and in the last."""
    listed: list[Json] = []
    for period, year in enumerate(model.years):
        if not listed or year >= listed[-1]["year"] + settings.neighbour_years or year == model.years[-1]:
            nearest = pool[np.argsort(-(unit[period, pool] @ unit[period, row]), kind="stable")]
            listed.append({"year": year, "words": [model.words[other] for other in nearest[: settings.neighbours]]})
    return listed
