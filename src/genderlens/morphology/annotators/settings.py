"""Settings of the annotators. They import nothing heavy, so they can be checked at once."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from genderlens.settings import Settings


class StanzaSettings(Settings):
    package: str = Field(default="default", pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")
    """Stanza's name for a language's set of models."""
    models: Annotated[str, Field(min_length=1)] | None = None
    """A folder of the user's own Stanza models, relative to the workspace. Nothing is downloaded then."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    batch_words: PositiveInt = 5000
    """How many words Stanza is given at once, which bounds its memory."""
    sample_words: PositiveInt = 500_000
    """How many words Stanza annotates for the built-in tagger to learn from."""
