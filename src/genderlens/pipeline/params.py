"""Reads params.yaml, and edits it in place without losing its comments."""

import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError

from genderlens.errors import InputError
from genderlens.pipeline.bias_settings import BiasSettings
from genderlens.pipeline.catalogue import Catalogue
from genderlens.pipeline.settings import GenderSettings, Params
from genderlens.pipeline.yamlfile import format_yaml, line_of, plain, read_yaml, validate, write_if_changed
from genderlens.settings import Settings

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

    def __init__(self, path: Path, catalogue: Catalogue, *, template: Path | None = None) -> None:
        """While there is no file at `path`, `template` is read in its place."""
        self._path = path
        self._catalogue = catalogue
        self._document = read_yaml(path if path.exists() or template is None else template)
        self._stored = plain(self._document)
        self._edited: dict[str, None] = {}

    def get(self, key: str) -> Any:
        value = _find(self._document, key)
        return None if value is _ABSENT else plain(value)

    def has(self, key: str) -> bool:
        return _find(self._document, key) is not _ABSENT

    def update(self, values: Mapping[str, Any]) -> None:
        """Set dotted keys. A mapping given for a group of settings changes only the keys that it names."""
        for key, value in values.items():
            if isinstance(value, dict) and key in _GROUPS:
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
        self._document.pop(name, None)

    def validated(self) -> Params:
        params = validate(Params, self._document, self._refuse)
        bias = params.bias
        references = self._catalogue.bad_references(params.gender.corpora, bias.corpus)
        for key, problem in chain(references, self._bad_vectors(params.gender), self._bad_bias_references(bias)):
            raise self._refuse(key, problem)
        for corpus in bias.others:
            validate(BiasSettings, bias.merged(corpus), partial(self._refuse_override, corpus))
        return params

    def save(self) -> list[str]:
        """Write the edits, and the default of any key that the file lacks. Returns a line per change."""
        settings = self.validated().model_dump(exclude={"fallback"})
        for key, value in _leaves(settings):
            if not self.has(key) or isinstance(self.get(key), date):  # DVC refuses a date that is not quoted
                self.update({key: value})
        if plain(self._document) != self._stored:
            write_if_changed(self._path, format_yaml(self._document))
        changes = [(key, _find(self._stored, key), self.get(key)) for key in self._edited if key != "fallback"]
        return [f"{key}: {_show(old)} -> {_show(new)}" for key, old, new in changes if old != new]

    def _bad_vectors(self, gender: GenderSettings) -> Iterator[tuple[str, str]]:
        if not (gender.corpora or gender.vectors):
            yield "gender.corpora", "cannot be {}: without gender.vectors, it needs at least 1 language. Change it."
        for name, nouns in gender.vectors.items():
            yield from self._catalogue.unsuitable(key := f"gender.vectors.{name}", name, "vectors")
            for role, lexicon in nouns.lexicons.items():
                yield from self._catalogue.unsuitable(f"{key}.{role}", lexicon, "lexicon")
            if nouns.language and nouns.language not in gender.corpora:
                remedy = "Add that language, or do without the vectors by --set 'gender.vectors={}'."
                yield key, f"takes the nouns of {nouns.language}, which gender.corpora lacks. {remedy}"

    def _bad_bias_references(self, bias: BiasSettings) -> Iterator[tuple[str, str]]:
        if bias.occupations:
            yield from self._catalogue.unsuitable("bias.occupations", bias.occupations, "occupations")
        if bias.associations:
            yield from self._catalogue.unsuitable("bias.associations", bias.associations, "associations")
        for corpus in bias.others:
            yield from self._catalogue.unsuitable(f"bias.others.{corpus}", corpus, "dated")
        if bias.corpus in bias.others:
            yield f"bias.others.{bias.corpus}", "is also the main corpus. Remove it, or change bias.corpus."

    def _refuse_override(self, corpus: str, key: str, problem: str) -> InputError:
        return self._refuse(f"bias.others.{corpus}.{key}", problem)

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


_GROUPS = frozenset(_group_keys(Params()))


def _leaves(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        if prefix + name in _GROUPS:
            yield from _leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _find(document: Any, key: str) -> Any:
    for part in key.split("."):
        if not isinstance(document, dict) or part not in document:
            return _ABSENT
        document = document[part]
    return document


def _inline(value: Any) -> Any:
    """A copy. Lists and short, flat mappings are written on one line, which keeps the comment beside them."""
    if not isinstance(value, list | dict):
        return value
    node = CommentedSeq(value) if isinstance(value, list) else CommentedMap({k: _inline(v) for k, v in value.items()})
    if isinstance(value, list) or (len(value) < 4 and not any(isinstance(item, dict) for item in value.values())):
        node.fa.set_flow_style()
    return node


def _show(value: Any) -> str:
    return "(absent)" if value is _ABSENT else json.dumps(value, ensure_ascii=False, default=str)
