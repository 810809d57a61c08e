"""Settings of annotation and of the lexicon. They import nothing heavy, so they can be checked at once."""

from typing import Literal, get_args

from pydantic import Field, NonNegativeInt

from genderlens.settings import Seed, Settings

Condition = Literal["forms", "lemmata", "nouns", "not_nouns"]
CONDITIONS: tuple[Condition, ...] = get_args(Condition)
LEMMATISED_NOUNS: tuple[Condition, ...] = ("lemmata", "nouns")
LEMMATISED_CONTEXTS: tuple[Condition, ...] = ("lemmata", "not_nouns")
"""The conditions that lemmatise every other word, and so are meant to hold no agreement."""


class TaggerSettings(Settings):
    epochs: int = Field(default=6, gt=0, le=100_000)
    learning_rate: float = Field(default=0.05, gt=0, le=1)
    seed: Seed = 0


class LexiconSettings(Settings):
    more_than: NonNegativeInt = 50
    """A training noun is seen more often than this."""
    unanimity: float = Field(default=0.9, gt=0.5, le=1)
    """The share of tokens that must agree for a treebank or the tagger to label an evaluation noun."""
    confidence: float = Field(default=0.9, gt=0.5, lt=1)
    """How sure the corpus's agreement must be of a gender, to label a noun that no treebank has."""
    homograph_share: float = Field(default=0.2, gt=0, le=1)
    """A noun is flagged when this share of its spelling's tokens are other words."""
