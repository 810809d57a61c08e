"""The settings of one analysis: the defaults, changed for this call alone."""

from collections.abc import Collection, Mapping
from typing import Any

from genderlens.config.schema import Group
from genderlens.config.yamlfile import validate
from genderlens.errors import InputError
from genderlens.settings import Settings
from genderlens.storage import Json


def chosen_settings(changes: Mapping[str, Any], groups: Mapping[str, type[Settings]]) -> dict[str, Any]:
    """Return the checked settings of each group, by the dotted key that it has in params.yaml."""
    given = given_values(changes, groups)
    return {group: validated(group, model, given[group]) for group, model in groups.items()}


def given_values(changes: Mapping[str, Any], groups: Collection[str]) -> dict[str, Json]:
    """Sort changes, which have dotted keys, into their groups. Their values are not yet checked."""
    given: dict[str, Json] = {group: {} for group in groups}
    for key, value in changes.items():
        group, _, name = key.rpartition(".")
        if key in groups and isinstance(value, dict):
            given[key] |= value
        elif group in groups:
            given[group][name] = value
        else:
            known = ", ".join(f"{group}.*" for group in groups)
            raise InputError(f"{key} is not a setting of this command. Its settings are {known}.")
    return given


def validated(group: str, model: type[Group], values: Json) -> Group:
    """Check one group's values. An error names the key in full, under `group`."""

    def refuse(key: str, problem: str) -> InputError:
        return InputError(f"{group}.{key} {problem}" if key else f"{group} {problem}")

    return validate(model, values, refuse)
