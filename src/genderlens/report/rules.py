"""When a language's numbers can be relied on. docs/methods.md gives the reasons for each threshold."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

TOO_LITTLE_DATA = "too little data"
QUALIFYING_UNSEEN_ACCURACY = 0.8

FEWEST_TOKENS = 1_000_000
FEWEST_TRAINING_NOUNS = 500
FEWEST_EVALUATION_NOUNS = 140
LEAST_COVERAGE = 0.5


class Qualification(NamedTuple):
    """The paper's 80% rule, applied to one lemmatiser."""

    accuracy: float
    measured_on: str
    """`dev` or `test`."""

    @property
    def passed(self) -> bool:
        return self.accuracy >= QUALIFYING_UNSEEN_ACCURACY

    def __str__(self) -> str:
        shown = self.accuracy if self.passed else min(self.accuracy, QUALIFYING_UNSEEN_ACCURACY - 0.001)
        return f"{shown:.1%} of unseen {self.measured_on} words"


def qualification(tagger: Mapping[str, float]) -> Qualification | None:
    """From the metrics of Table 1: on dev as in the paper, else on test. None if no unseen word was scored."""
    for key, measured_on in (("dev_unseen_lemma_accuracy", "dev"), ("unseen_lemma_accuracy", "test")):
        if key in tagger:
            return Qualification(tagger[key], measured_on)
    return None


def coverage(lexicon: Mapping[str, float]) -> float:
    """The share of the word list that is evaluated. Neither neuters nor the user's own nouns count."""
    evaluated = lexicon["evaluation_nouns"] - lexicon.get("own_nouns", 0)
    return evaluated / (lexicon["wordlist_entries"] - lexicon.get("neuter_entries", 0))


def shortfalls(tokens: float, lexicon: Mapping[str, float] | None, *, synthetic: bool) -> list[str]:
    """Why a language has too little data, if it has. A generated language's truth is known, so it never has."""
    if synthetic:
        return []
    sizes: list[tuple[float, int, str]] = [(tokens, FEWEST_TOKENS, "tokens")]
    if lexicon:
        sizes += [
            (lexicon["training_nouns"], FEWEST_TRAINING_NOUNS, "training nouns"),
            (lexicon["evaluation_nouns"], FEWEST_EVALUATION_NOUNS, "evaluation nouns"),
        ]
    reasons = [f"{size:,.0f} {what}, under {least:,}" for size, least, what in sizes if size < least]
    if lexicon and (share := coverage(lexicon)) < LEAST_COVERAGE:
        reasons.append(f"{min(share, LEAST_COVERAGE - 0.01):.0%} coverage, under {LEAST_COVERAGE:.0%}")
    return reasons


def shortfall_note(reasons: Sequence[str]) -> str | None:
    return f"{TOO_LITTLE_DATA}: {'; '.join(reasons)}" if reasons else None
