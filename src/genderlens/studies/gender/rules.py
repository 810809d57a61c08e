"""When a language's numbers can be relied on. docs/methods/nouns.md explains the thresholds of size."""

from collections.abc import Mapping
from typing import Any, NamedTuple

QUALIFYING_UNSEEN_ACCURACY = 0.8

FEWEST_TOKENS = 1_000_000
FEWEST_TRAINING_NOUNS = 500
FEWEST_EVALUATION_NOUNS = 140
LEAST_COVERAGE = 0.5

Shortfall = tuple[str, float, float]
"""A measure of size, what it came to, and the least that is enough."""


class Qualification(NamedTuple):
    """A qualification applies the paper's 80% rule to one lemmatiser."""

    accuracy: float
    measured_on: str
    """`dev` or `test`."""

    @property
    def passed(self) -> bool:
        """Tell whether the lemmatiser is accurate enough for the paper to admit its language."""
        return self.accuracy >= QUALIFYING_UNSEEN_ACCURACY


def qualification(tagger: Mapping[str, float]) -> Qualification | None:
    """Judge Table 1's metrics on dev as in the paper, or else on test. Return None if no unseen word was scored."""
    for key, measured_on in (("dev_unseen_lemma_accuracy", "dev"), ("unseen_lemma_accuracy", "test")):
        if key in tagger:
            return Qualification(tagger[key], measured_on)
    return None


def coverage(lexicon: Mapping[Any, float]) -> float:
    """Return the share of the word list that is evaluated. Neither neuters nor the user's own nouns count."""
    evaluated = lexicon["evaluation_nouns"] - lexicon.get("own_nouns", 0)
    return evaluated / (lexicon["wordlist_entries"] - lexicon.get("neuter_entries", 0))


def shortfalls(tokens: float, lexicon: Mapping[str, float] | None, *, synthetic: bool) -> list[Shortfall]:
    """Return the ways in which a language has too little data. A generated one has none, as its truth is known."""
    sizes: list[Shortfall] = [("tokens", tokens, FEWEST_TOKENS)]
    if lexicon:
        sizes.append(("training_nouns", lexicon["training_nouns"], FEWEST_TRAINING_NOUNS))
        sizes.append(("evaluation_nouns", lexicon["evaluation_nouns"], FEWEST_EVALUATION_NOUNS))
        sizes.append(("coverage", coverage(lexicon), LEAST_COVERAGE))
    return [(measure, size, least) for measure, size, least in sizes if size < least and not synthetic]
