"""Settings of the generated language. They import nothing heavy, so they can be checked at once."""

from pydantic import Field

from genderlens.settings import Seed, Settings


class SyntheticSettings(Settings):
    sentences: int = Field(default=25_000, ge=100, le=100_000_000)
    extra_nouns: int = Field(default=240, ge=20, le=20_000)
    """Nouns besides those of the concept list. The probe trains on them."""
    preference: float = Field(default=0.0, ge=0, le=1)
    """The planted effect: how often an adjective is chosen for its noun's gender. 0 plants none."""
    leak: float = Field(default=0.0, ge=0, le=0.75)
    """The planted leak: the share of adjectives whose feminine has a lemma of its own. One article then has too."""
    persons: int = Field(default=0, ge=0, le=2000)
    """Further nouns, for people. Half of their adjectives are chosen for their gender."""
    meaning: float = Field(default=0.0, ge=0, le=1)
    """The share of nouns whose gender follows from their topic."""
    seed: Seed = 0
