"""Settings of the repair and the audit. They import nothing heavy, so they can be checked at once."""

from typing import Final, Literal, get_args

from pydantic import Field, PositiveInt

from genderlens.morphology.settings import Condition
from genderlens.settings import Settings

NEUTRAL: Final = "neutral"
AnyCondition = Literal[Condition, "neutral"]
ALL_CONDITIONS: tuple[AnyCondition, ...] = get_args(AnyCondition)


class RepairSettings(Settings):
    min_lemmas: PositiveInt = 3
    """How many of the treebank's lemmas must show an alternation before it is applied to other words."""
    agreeing_share: float = Field(default=0.2, gt=0, le=1)
    """Two forms are merged if this share of either one's tokens is tagged as agreeing."""


class AuditSettings(Settings):
    listed: PositiveInt = 200
    examples: PositiveInt = 3
