"""What counts as a finding, and which findings are made again after every refit."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from genderlens.diachronic.results import Change, Contrast, Corrected, Search, Verdict

if TYPE_CHECKING:
    from genderlens.studies.bias.analysis import Analysis

SIGNIFICANT = 0.05


class Findings(TypedDict):
    """A sign is 1 or -1 for a finding in that direction, and 0 for none."""

    verdict: Verdict
    direction_changed: bool
    words: dict[str, int]
    categories: dict[str, int]
    leaning: dict[str, int]


class Refitted(Findings):
    vocabulary: int
    periods: int
    anchors: float
    human_r: float | None
    estimates: dict[str, dict[str, float | None]]


class Robustness(TypedDict):
    """The last three say whether a finding of the main fit survives. They are None where it made none."""

    refits: dict[str, Refitted]
    verdict: bool
    direction_changed: bool | None
    leaning: dict[str, bool | None]


def changes_of(result: "Analysis") -> dict[str, dict[str, Change]]:
    """Return the changes that were measured, under `words` and `categories`."""
    words = {key: change for key, own in result["words"].items() if (change := own.get("change"))}
    return {"words": words, "categories": {name: own["change"] for name, own in result.get("categories", {}).items()}}


class TermContrast(NamedTuple):
    """A contrast belongs to the term or the category that has this key."""

    is_category: bool
    key: str
    contrast: Contrast


def contrasts_of(result: "Analysis") -> list[TermContrast]:
    """Return the contrasts between groups, those of the terms first."""
    kinds = {False: groups["words"], True: groups["categories"]} if (groups := result.get("groups")) else {}
    return [
        TermContrast(is_category, key, contrast)
        for is_category, terms in kinds.items()
        for key, contrasts in terms.items()
        for contrast in contrasts
    ]


def searches_of(result: "Analysis") -> dict[str, Search]:
    """Return the searches of the vocabulary that were made, as `differing` and `changing`."""
    found = result.get("discovery")
    both = {"differing": found["differing"], "changing": found["changing"]} if found else {}
    return {kind: search for kind, search in both.items() if search}


def sign_of(found: Corrected) -> int:
    """Return the direction of an estimate that is significant after correction, or else 0."""
    if found["p_adjusted"] is None or found["estimate"] is None or found["p_adjusted"] > SIGNIFICANT:
        return 0
    return 1 if found["estimate"] > 0 else -1


def leanings(result: "Analysis") -> dict[str, int]:
    """Return on which side of the vocabulary's median each word's latest band lies, or 0 if it holds the median."""
    middle = result["baseline"]["bias"][-1] if "baseline" in result else 0
    ends = {key: (own["low"][-1], own["high"][-1]) for key, own in result["words"].items() if own["low"]}
    return {key: 1 if low > middle else -1 if high < middle else 0 for key, (low, high) in ends.items()}


def findings_of(result: "Analysis") -> Findings:
    """Return what an analysis would claim."""
    test = result["nulls"]["direction"]["changed"] if result["nulls"] else None
    signs = {kind: {key: sign_of(change) for key, change in own.items()} for kind, own in changes_of(result).items()}
    return {
        "verdict": result["axis"]["verdict"],
        "direction_changed": bool(test and test["p_value"] <= SIGNIFICANT),
        "words": signs["words"],
        "categories": signs["categories"],
        "leaning": leanings(result),
    }


def mark_survivors(result: "Analysis", refits: Mapping[str, tuple["Analysis", int]]) -> Robustness:
    """Mark each change and contrast as `robust` or not. Each refit comes with the size of its vocabulary."""
    main, repeated = findings_of(result), {name: _refitted(*each) for name, each in refits.items()}

    def survives(sign: int, others: list[Mapping[str, int]], key: str) -> bool | None:
        return all(own.get(key) == sign for own in others) if sign else None

    changes, others = changes_of(result), list(repeated.values())
    for key, change in changes["words"].items():
        change["robust"] = survives(main["words"][key], [own["words"] for own in others], key)
    for key, change in changes["categories"].items():
        change["robust"] = survives(main["categories"][key], [own["categories"] for own in others], key)
    for own, *again in zip(contrasts_of(result), *(contrasts_of(each) for each, _ in refits.values()), strict=True):
        sign = sign_of(own.contrast)
        own.contrast["robust"] = all(sign_of(each.contrast) == sign for each in again) if sign else None
    return {
        "refits": repeated,
        "verdict": all(own["verdict"] == main["verdict"] for own in others),
        "direction_changed": all(own["direction_changed"] for own in others) if main["direction_changed"] else None,
        "leaning": {
            key: survives(sign, [own["leaning"] for own in others], key) for key, sign in main["leaning"].items()
        },
    }


def _refitted(result: "Analysis", vocabulary: int) -> Refitted:
    return {
        **findings_of(result),
        "vocabulary": vocabulary,
        "periods": len(result["years"]),
        "anchors": result["axis"]["anchors"],
        "human_r": result["axis"]["human_r"],
        "estimates": {
            kind: {key: change["estimate"] for key, change in own.items()} for kind, own in changes_of(result).items()
        },
    }
