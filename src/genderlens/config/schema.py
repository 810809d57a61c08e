"""The shape of params.yaml: the keys of a run, and a group of keys for each study."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, cast

from pydantic import AfterValidator, JsonValue, PositiveInt, create_model

from genderlens.config.arguments import Profile
from genderlens.settings import Choices, Settings
from genderlens.storage import Json

Group = TypeVar("Group", bound=Settings)


def _scheduler_address(address: str) -> str:
    if not re.fullmatch(r"(tcp|tls)://[\w.:\[\]-]+:[0-9]+", address):
        raise ValueError("it must be a Dask scheduler's address, such as tcp://head-node:8786, or null")
    return address


class Params(Settings):
    """Every params.yaml has these keys. `params_model` adds those of the studies."""

    version: Literal[1] = 1
    profile: Profile = "quick"
    """The profile last applied. To change it, name one on the command line."""
    studies: list[str] = []
    cores: PositiveInt | None = None
    cluster: Annotated[str, AfterValidator(_scheduler_address)] | None = None
    fallback: dict[str, JsonValue] | None = None
    """While `embedded` stands in for a study's data that is out of reach: the values that the next run puts back."""

    def at(self, key: str) -> Any:
        """Return the value at a dotted key."""
        value: Any = self
        for part in key.split("."):
            value = value[part] if isinstance(value, dict) else getattr(value, part)
        return value

    def of(self, group: type[Group]) -> Group:
        """Return the settings of the study that has this class of settings."""
        return next(value for _, value in self if isinstance(value, group))


@cache
def params_model(**studies: type[Settings]) -> type[Params]:
    """Return the model of a params.yaml that has these studies' settings under their names."""
    choices, name = cast(Any, Choices), cast(Any, Literal)[tuple(studies)]
    fields: Json = {"studies": (choices[name], list(studies))} | {key: (own, own()) for key, own in studies.items()}
    return create_model("Params", __base__=Params, **fields)


def flatten(params: Mapping[str, object]) -> Json:
    """Return the values by dotted key, with each group of settings replaced by its single values."""
    flat: Json = {}
    for key, value in params.items():
        if isinstance(value, Settings):
            flat |= {f"{key}.{name}": item for name, item in value.model_dump().items()}
        else:
            flat[key] = value
    return flat


def group_in(flat: Mapping[str, object], study: str, model: type[Settings], group: type[Group]) -> Group | None:
    """Return one group of a study's settings from what `flatten` gave, or None if that has none of its values.

    The group is found by its class among the fields of the study's `model`, so renaming its key cannot lose it.
    """
    names = {field.annotation: name for name, field in model.model_fields.items()}
    prefix = f"{study}.{names[group]}."
    values = {key.removeprefix(prefix): value for key, value in flat.items() if key.startswith(prefix)}
    return group.model_validate(values) if values else None
