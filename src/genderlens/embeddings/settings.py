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
    trainer: Literal["gensim", "compiled"] = "compiled"
    """Whose code passes over the corpus. `gensim` is the reference: it is much slower, and has no checkpoints."""
    bit_exact: bool = True
    """Keep gensim to one thread, as several differ from run to run. `compiled` is exact on any number of them."""
    seed: Seed = 0

    @property
    def is_threaded(self) -> bool:
        return self.trainer == "compiled" or not self.bit_exact
