"""Settings of the tests that use a wordnet. They import nothing heavy, so they can be checked at once."""

from pydantic import Field, PositiveFloat, PositiveInt

from genderlens.settings import Settings

GENDER_SCALE = "gender"


class AdjectiveSettings(Settings):
    scale: str = Field(default=GENDER_SCALE, min_length=1)
    """The column of the ratings. For the Glasgow norms it may be `gender`, `valence` or `size`."""
    in_english: bool = True
    """Whether the rated words are English, and so reach a language's adjectives through the wordnets."""
    min_adjectives: PositiveInt = 3
    """A noun is scored if it has this many distinct rated adjectives."""
    margin: float = Field(default=0.25, gt=0, le=1)
    """The smallest gap among things that matters, as a share of the gap among persons."""
    margin_points: PositiveFloat | None = None
    """The same in points of the scale, in place of `margin`."""


class ThingSettings(Settings):
    min_count: int = Field(default=20, ge=5)
    """The probe takes the things that occur this often."""
    frequency_bands: int = Field(default=3, gt=0, le=100)
    """Genders are compared within each wordnet class and each of these bands of frequency."""
