"""Settings of skip-gram. They import nothing heavy, so they can be checked at once."""

from typing import Literal

from pydantic import Field, PositiveInt

from genderlens.settings import Seed, Settings


class SkipGramSettings(Settings):
    dimensions: int = Field(default=100, ge=2, le=16_000)
    negatives: int = Field(default=10, gt=0, le=100_000)
    min_count: PositiveInt = 5
    epochs: int = Field(default=5, gt=0, le=100_000)
    subsample: float = Field(default=0.001, ge=0, lt=1)
    """word2vec's threshold for thinning out frequent words; 0 keeps all."""
    trainer: Literal["gensim", "compiled"] = "gensim"
    """Whose code passes over the corpus. `compiled` is faster on one core, and never uses more."""
    bit_exact: bool = True
    """Train on one thread. Several are faster, but differ from run to run."""
    seed: Seed = 0

    @property
    def is_threaded(self) -> bool:
        return self.trainer == "gensim" and not self.bit_exact
