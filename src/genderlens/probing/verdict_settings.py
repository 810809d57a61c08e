"""Settings of the verdict. They import nothing heavy, so they can be checked at once."""

from pydantic import Field

from genderlens.settings import Seed, Settings


class VerdictSettings(Settings):
    margin: float = Field(default=0.05, gt=0, le=0.25)
    """The smallest effect that matters, as balanced accuracy above one half."""
    alpha: float = Field(default=0.05, ge=0.005, le=0.25)
    permutations: int = Field(default=4999, ge=199)
    cross_validation: bool = False
    """Add a second verdict, from cross-validation over the whole lexicon, animates included."""
    seed: Seed = 0
