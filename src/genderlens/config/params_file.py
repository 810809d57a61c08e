"""Reads params.yaml, and edits it in place without losing its comments."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError

from genderlens.config.schema import Params
from genderlens.config.yamlfile import format_yaml, line_of, plain, read_yaml, validate, write_if_changed
from genderlens.errors import InputError
from genderlens.settings import Settings

Problems = Iterator[tuple[str, str]]
"""Dotted keys, each with the rest of a sentence that says what is wrong with it."""

_ABSENT = object()


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Parse KEY=VALUE arguments, whose values are YAML."""
    parsed = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals or not key.strip():
            raise InputError(f"--set {assignment!r} is not KEY=VALUE. Write it as in --set gender.probe.epochs=20.")
        try:
            parsed[key.strip()] = YAML(typ="safe", pure=True).load(text)
        except (YAMLError, ValueError, RecursionError) as error:
            raise InputError(f"--set {key}: {text!r} is not a YAML value. Write a list as [a, b].") from error
    return parsed


class ParamsFile:
    """Edits stay in memory until `save`, so a refused one changes nothing."""

    def __init__(
        self, path: Path, model: type[Params], check: Callable[[Params], Problems], *, template: Path | None = None
    ) -> None:
        """`check` finds what `model` cannot. While there is no file at `path`, `template` is read in its place."""
        self._path, self._model, self._check = path, model, check
        self._groups = frozenset(_group_keys(model()))
        self._document = read_yaml(path if path.exists() or template is None else template)
        self._stored = plain(self._document)
        self._edited: dict[str, None] = {}

    def get(self, key: str) -> Any:
        """Return the value at a dotted key with all edits so far, or None if there is none."""
        value = _find(self._document, key)
        return None if value is _ABSENT else plain(value)

    def has(self, key: str) -> bool:
        return _find(self._document, key) is not _ABSENT

    def update(self, values: Mapping[str, Any]) -> None:
        """Set dotted keys. A mapping given for a group of settings changes only the keys that it names."""
        for key, value in values.items():
            if isinstance(value, dict) and key in self._groups:
                self.update({f"{key}.{name}": item for name, item in value.items()})
                continue
            *parents, name = key.split(".")
            group = self._document
            for depth, parent in enumerate(parents, 1):
                group = group.setdefault(parent, CommentedMap())
                if not isinstance(group, dict):
                    raise InputError(f"{key} cannot be set: {'.'.join(parents[:depth])} is not a group of keys.")
            if repr(plain(group.get(name, _ABSENT))) != repr(value):
                group[name] = _inline(value)
                self._edited[key] = None

    def remove(self, name: str) -> None:
        """Remove a key of the top level, if it is there."""
        self._document.pop(name, None)

    def validated(self) -> Params:
        """Return the settings with all edits so far, or refuse the first bad one."""
        params = validate(self._model, self._document, self._refuse)
        for key, problem in self._check(params):
            raise self._refuse(key, problem)
        return params

    def save(self) -> list[str]:
        """Write the edits, and the default of any key that the file lacks. Return a line for each change."""
        settings = self.validated().model_dump(exclude={"fallback"})
        for key, value in _leaves(settings, self._groups):
            if not self.has(key) or isinstance(self.get(key), date):  # DVC refuses a date that is not quoted
                self.update({key: value})
        if plain(self._document) != self._stored:
            write_if_changed(self._path, format_yaml(self._document))
        changes = [(key, _find(self._stored, key), self.get(key)) for key in self._edited if key != "fallback"]
        return [f"{key}: {_show(old)} -> {_show(new)}" for key, old, new in changes if old != new]

    def _refuse(self, key: str, problem: str) -> InputError:
        if any(f"{key}.".startswith(f"{edit}.") or edit.startswith(f"{key}.") for edit in self._edited):
            given = next((edit for edit in self._edited if edit.startswith(f"{key}.")), key)
            return InputError(f"{key} {problem}" + (f" ({given} was set.)" if given != key else ""))
        return InputError(f"{key} {problem}", file=self._path, line=line_of(self._document, key))


def _group_keys(settings: Settings, prefix: str = "") -> Iterator[str]:
    for name, value in settings:
        if isinstance(value, Settings):
            yield prefix + name
            yield from _group_keys(value, f"{prefix}{name}.")


def _leaves(values: Mapping[str, Any], groups: frozenset[str], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        if prefix + name in groups:
            yield from _leaves(value, groups, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _find(document: Any, key: str) -> Any:
    for part in key.split("."):
        if not isinstance(document, dict) or part not in document:
            return _ABSENT
        document = document[part]
    return document


def _inline(value: Any) -> Any:
    """Return a copy that has lists and short, flat mappings on one line, which keeps the comment beside them."""
    if not isinstance(value, list | dict):
        return value
    node = CommentedSeq(value) if isinstance(value, list) else CommentedMap({k: _inline(v) for k, v in value.items()})
    if isinstance(value, list) or (len(value) < 4 and not any(isinstance(item, dict) for item in value.values())):
        node.fa.set_flow_style()
    return node


def _show(value: Any) -> str:
    return "(absent)" if value is _ABSENT else json.dumps(value, ensure_ascii=False, default=str)
