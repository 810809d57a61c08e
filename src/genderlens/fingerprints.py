"""Hashes the code that a module or a function rests on: all that it imports, their templates, and the libraries.

DVC, the cache of fits and numba's cache all go by these hashes. Comments, docstrings, layout and the version of Python
change none of them.
"""

import ast
import hashlib
import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import copy
from functools import cache
from importlib.metadata import PackageNotFoundError, packages_distributions, version
from importlib.util import find_spec, resolve_name
from itertools import groupby
from pathlib import Path
from typing import Any, TypedDict

from genderlens.errors import InputError
from genderlens.storage import Format

Entry = str | Callable[..., Any]
"""A module's name, or a function. Of a function's own module, only what it refers to counts."""

_TEMPLATES = (".jinja", ".css", ".js")
_FILE_NAME = re.compile(r"\w[\w/-]{0,80}\.\w+")
_MEMO_FORMAT = Format("parsed-modules", 2)
_memo: dict[str, Any] = {}
"""What `_parse` gave, by the hash of its arguments, and each import name's distributions."""


class Software(TypedDict):
    code: str
    versions: dict[str, str]


def software(*entries: Entry) -> Software:
    """Return one hash for all the code of these entries, and the versions of genderlens and of their libraries."""
    code, imports = hash_code(entries)
    return {"code": digest(code), "versions": {"genderlens": version("genderlens"), **library_versions(imports)}}


def digest(value: object) -> str:
    """Return a hash of anything that JSON can hold, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def hash_code(entries: Iterable[Entry], *, source: Path | None = None) -> tuple[dict[str, str], set[str]]:
    """Return the hash of each module and file that the entries use, and the import names of their libraries.

    Own code is that of genderlens and of the entries' packages. It is read from the folder `source`, if one is given.
    """
    pending = [(each, "") if isinstance(each, str) else (each.__module__, each.__name__) for each in entries]
    own = {"genderlens", *(module.partition(".")[0] for module, _ in pending)}
    code: dict[str, str] = {}
    libraries, seen = set(), set()
    while pending:
        module, function = entry = pending.pop()
        if (top := module.partition(".")[0]) not in own:
            libraries.add(top)
        elif entry not in seen and (path := _locate(module, source or _source_of(top))):
            seen.add(entry)
            hashes, imports = _read_module(path, module, function)
            code |= hashes
            pending += [(name, "") for name in imports]
    return code, libraries - sys.stdlib_module_names


def library_versions(imports: Iterable[str]) -> dict[str, str]:
    """Return the version of each distribution that provides one of these import names.

    Build labels such as +cpu are left out, so that a result pulled from another machine stays current.
    """
    for name in imports:
        _memo[name] = _memo.get(name) or _distributions().get(name, [name])
    names = sorted({distribution.lower() for name in imports for distribution in _memo[name]})
    return {name: installed for name in names if (installed := _installed_version(name))}


def save_parsed(path: Path) -> None:
    """Keep what this process has parsed, since parsing takes longer than many a stage."""
    _MEMO_FORMAT.write(path, _memo)


def load_parsed(path: Path) -> None:
    """Take over what another process has parsed. Only files that are still the same will be found in it."""
    with suppress(InputError):
        _memo.update(_MEMO_FORMAT.read(path))


_distributions = cache(packages_distributions)


@cache
def _installed_version(distribution: str) -> str | None:
    with suppress(PackageNotFoundError):
        return version(distribution).partition("+")[0]
    return None


@cache
def _source_of(top: str) -> Path:
    """Return the folder that holds a top-level package or module."""
    spec: Any = find_spec(top)
    return Path(next(iter(spec.submodule_search_locations or [spec.origin]))).parent


@cache
def _locate(module: str, source: Path) -> Path | None:
    base = source.joinpath(*module.split("."))
    return next((path for path in (base / "__init__.py", base.with_suffix(".py")) if path.is_file()), None)


@cache
def _read_module(path: Path, module: str, function: str) -> tuple[dict[str, str], list[str]]:
    """Return the hashes of a module, the templates beside it and the files that it names, and what it imports."""
    source, parent = path.read_bytes(), module.rpartition(".")[0]
    if (key := hashlib.sha256(source + function.encode()).hexdigest()) not in _memo:
        _memo[key] = _parse(source, function)
    own, imports, named = _memo[key]
    package = module if path.stem == "__init__" else parent
    hashes = {f"{module}:{function}" if function else module: own}
    for name in (*named, *(file.name for file in path.parent.iterdir() if file.suffix in _TEMPLATES)):
        if (file := path.parent / name).is_file():
            hashes[f"{package}/{name}"] = hashlib.sha256(file.read_bytes()).hexdigest()[:16]
    # Importing a module runs the __init__.py of its package first.
    return hashes, [parent or module, *(resolve_name(name, package) for name in imports)]


def _parse(source: bytes, function: str) -> tuple[str, list[str], list[str]]:
    """Return the hash of a module or of one function's part of it, all that this may import, and its file names."""
    tree = ast.parse(source)
    if function:
        tree.body = _needed_by(function, tree.body)
    imports: list[str] = []
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            origin = "." * node.level + (node.module or "")
            imports += [origin, *(f"{origin.removesuffix('.')}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _has_no_effect(statement)]
    text = canonical(tree)
    names = [name for name in re.findall(r"'([\w/.-]+)'", text) if _FILE_NAME.fullmatch(name)]
    return hashlib.sha256(text.encode()).hexdigest()[:16], imports, names


def _needed_by(function: str, body: list[ast.stmt]) -> list[ast.stmt]:
    """Return the statements that define the function and all that it refers to, and those that define no name."""
    definitions: defaultdict[str, list[ast.stmt]] = defaultdict(list)
    for node in body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                (single := copy(node)).names = [alias]
                definitions[(alias.asname or alias.name).partition(".")[0].strip("*")].append(single)
        elif isinstance(node, ast.Assign) and len(node.targets) == 1:
            definitions[getattr(node.targets[0], "id", "")].append(node)
        else:
            definitions[getattr(node, "name", "")].append(node)
    needed, pending = [], [function, ""]
    while pending:
        for node in definitions.pop(pending.pop(), ()):
            needed.append(node)
            pending += [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]
    return needed


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Yield what `ast.walk` does without the expressions, which are most of a tree and hold no imports."""
    yield node
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, field, ()):
            yield from _statements(child)


def _has_no_effect(node: ast.stmt) -> bool:
    """Tell whether a statement is a docstring, or a block that only a type checker reads."""
    if isinstance(node, ast.If):
        return getattr(node.test, "id", None) == "TYPE_CHECKING" and not node.orelse
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def canonical(node: object) -> str:
    """Return a syntax tree as text that is the same in every version of Python, unlike that of `ast.dump`."""
    if isinstance(node, list):
        return f"[{','.join(map(canonical, node))}]"
    if isinstance(node, ast.Constant):
        return ascii(node.value)  # what `repr` escapes depends on the version of Unicode
    if isinstance(node, ast.JoinedStr):
        return f"f{canonical(_pieces(node))}"
    if isinstance(node, ast.AST):  # each version of Python adds some empty fields
        fields = (f"{name}={canonical(value)}" for name, value in ast.iter_fields(node) if value not in (None, []))
        return f"{type(node).__name__}({','.join(fields)})"
    return ascii(node)


def _pieces(string: ast.JoinedStr) -> list[object]:
    """Return an f-string's fields, and the text between them in one piece, since parsers cut it differently."""
    pieces: list[object] = []
    for is_text, values in groupby(string.values, key=lambda value: isinstance(value, ast.Constant)):
        if not is_text:
            pieces += values
        elif text := "".join(str(value.value) for value in values if isinstance(value, ast.Constant)):
            pieces.append(text)
    return pieces
