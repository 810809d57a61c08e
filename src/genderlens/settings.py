"""The base of every settings class, and the field types that they share."""

from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter

T = TypeVar("T")


class Settings(BaseModel):
    """Settings refuse unknown keys, and convert no value to another type."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


def _distinct(values: list[T]) -> list[T]:
    for position, value in enumerate(values):
        if value in values[:position]:
            raise ValueError(f"{value!r} is listed twice")
    return values


Choices = Annotated[list[T], Field(min_length=1), AfterValidator(_distinct)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
# Slugs become parts of stage names, paths and shell commands.
Slug = Annotated[str, Field(pattern=r"^[a-z][a-z0-9]*(-[a-z0-9]+)*$")]


def one_or_several(item: Any) -> BeforeValidator:
    """Return the check for an `item` or a list of them. A union would report a fault once for each of its members."""
    one, several = TypeAdapter(item), TypeAdapter(Choices[item])
    return BeforeValidator(
        lambda value: (several if isinstance(value, list) else one).validate_python(value, strict=True)
    )
