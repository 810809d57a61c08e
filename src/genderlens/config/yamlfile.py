"""YAML 1.2 files checked by typed models, with errors that name the line and the key."""

import io
from collections.abc import Callable, Sequence
from copy import deepcopy
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import YAMLError

from genderlens.corpus.decoding import marked_encoding
from genderlens.corpus.files import single_member
from genderlens.errors import InputError
from genderlens.storage import atomic

Model = TypeVar("Model", bound=BaseModel)

_DEEPEST, _MOST_VALUES = 64, 1_000_000
_TOO_DEEP = f"nests over {_DEEPEST} lists or mappings. Close those that were left open."


def _yaml() -> YAML:
    yaml = YAML()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = 200
    yaml.max_depth = _DEEPEST
    yaml.representer.ignore_aliases = lambda data: True
    null = "tag:yaml.org,2002:null"
    yaml.representer.add_representer(type(None), lambda self, _: self.represent_scalar(null, "null"))
    return yaml


def read_yaml(path: Path) -> CommentedMap:
    """Read a mapping, keeping its comments and line numbers."""
    document: CommentedMap = deepcopy(_parse(_read_text(path), path))
    return document


def read_plain_yaml(path: Path) -> Any:
    """Read a mapping that a program wrote, in Python's own types, by the faster parser that keeps no layout."""
    return _parse(_read_text(path), path, keep_layout=False)


def _read_text(path: Path) -> str:
    """Return the text with line feeds for line ends. YAML is Unicode, so no encoding is guessed or can be stated."""
    with single_member(path) as member:
        data = b"".join(member.chunks())
    encoding = marked_encoding(data) or "UTF-8"
    try:
        return io.StringIO(data.decode(encoding).removeprefix("\ufeff"), newline=None).read()
    except UnicodeDecodeError as error:
        before = io.StringIO(data[: error.start].decode(encoding, "replace"), newline=None).read()
        message = f"this line is not valid {encoding}, and YAML must be Unicode. Save the file as UTF-8."
        raise InputError(message, file=path, line=before.count("\n") + 1) from error


@lru_cache(maxsize=8)
def _parse(text: str, path: Path, *, keep_layout: bool = True) -> Any:
    """A command reads its settings and its catalogue several times, and a copy takes far less time than a parse."""
    try:
        document = (_yaml() if keep_layout else YAML(typ="safe")).load(text)
        _require_bounded(document, path)
    except MaxDepthExceededError:
        raise InputError(_TOO_DEEP, file=path) from None
    except (YAMLError, ValueError, TypeError, LookupError) as error:
        mark = getattr(error, "problem_mark", None)
        message = f"this is not valid YAML ({getattr(error, 'problem', error)}). Mend the syntax."
        raise InputError(message, file=path, line=mark and mark.line + 1) from error
    if not isinstance(document, dict):
        raise InputError("holds no `key: value` lines. Restore the file from version control.", file=path, line=1)
    return document


def _require_bounded(document: Any, path: Path) -> None:
    """Aliases can repeat each other, and so make a few lines stand for more than memory holds."""
    pending = [(document, 0)]
    for _ in range(_MOST_VALUES):
        if not pending:
            return
        value, depth = pending.pop()
        if depth > _DEEPEST:
            raise InputError(_TOO_DEEP, file=path)
        if isinstance(value, dict | list):
            pending += [(item, depth + 1) for item in (value.values() if isinstance(value, dict) else value)]
    raise InputError(f"stands for over {_MOST_VALUES:,} values. Remove the aliases that repeat each other.", file=path)


def format_yaml(document: Any) -> str:
    """Return the document as YAML without aliases, and with any comments that it was read with."""
    stream = io.StringIO()
    _yaml().dump(document, stream)
    return stream.getvalue()


def write_if_changed(path: Path, text: str) -> bool:
    """Write the text atomically unless the file already has it, and tell whether it was written."""
    if path.exists() and path.read_bytes() == text.encode():
        return False
    with atomic(path) as scratch:
        scratch.write_bytes(text.encode())
    return True


def plain(value: Any) -> Any:
    """Return a round-trip YAML value in Python's own types."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    return next((kind(value) for kind in (bool, int, float, str) if isinstance(value, kind)), value)


def line_of(document: Any, key: str) -> int | None:
    """Return the line of a dotted key, or of its nearest ancestor in the file."""
    line = None
    for part in key.split("."):
        if not isinstance(document, CommentedMap) or part not in document:
            break
        if part in (document.lc.data or {}):
            line = document.lc.key(part)[0] + 1
        document = document[part]
    return line


def validate(model: type[Model], document: Any, refuse: Callable[[str, str], InputError]) -> Model:
    """Check a document. `refuse` makes the error from the first bad key and what is wrong with it."""
    try:
        return model.model_validate(plain(document))
    except ValidationError as error:
        raise refuse(*first_problem(model, error)) from error


def first_problem(model: type[BaseModel], error: ValidationError) -> tuple[str, str]:
    """Return the first dotted key that a model refused, and the rest of a sentence that says why."""
    first = error.errors()[0]
    parts = [str(part) for part in first["loc"] if not isinstance(part, int) and part != "[key]"]
    key, reason = ".".join(parts), first["msg"].removeprefix("Value error, ")
    if first["type"] == "extra_forbidden":
        known = _known_keys(model, parts[:-1])
        near = get_close_matches(parts[-1], known, n=1)
        remedy = f"Did you mean {near[0]}?" if near else f"Remove it; the keys here are {', '.join(known)}."
        return key, f"is not a known key. {remedy}"
    if first["type"] == "missing":
        return key, "is missing. Add it."
    if first["type"] == "string_pattern_mismatch":
        reason = f"it must match {first['ctx']['pattern']}"
    elif first["type"] == "model_type":
        reason = "it is a group of keys"
    value = "these values" if isinstance(first["input"], dict) and first["input"] else repr(first["input"])
    return key, f"cannot be {value}: {reason[0].lower()}{reason[1:]}. Change it."


def _known_keys(model: type[BaseModel], parents: Sequence[str]) -> list[str]:
    schema = model.model_json_schema()
    definitions = schema.get("$defs", {})
    for parent in parents:
        schema = schema.get("properties", {}).get(parent) or next(iter(schema["patternProperties"].values()))
        schema = schema.get("anyOf", [schema])[0]
        schema = definitions.get(schema.get("$ref", "").rpartition("/")[2], schema)
    return list(schema["properties"])
