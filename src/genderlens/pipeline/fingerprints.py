"""What a stage's result rests on besides its inputs and parameters: code, libraries and arguments.

DVC does not follow imports, and an installed package lies outside the workspace. So the `check` stage
writes a fingerprint for each stage, and the stage depends on that file.
"""

import ast
import hashlib
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from genderlens.errors import InputError
from genderlens.pipeline.stage import Stage
from genderlens.pipeline.syntax_tree import canonical
from genderlens.storage import Format, Json

PACKAGE = Path(__file__).parents[1]

_PARSED_FORMAT = Format("parsed-modules", 1)
_parsed: dict[str, tuple[str, list[str]]] = {}
"""What `_parse` gave, by the hash of the bytes that it was given."""


def fingerprint(stage: Stage, *, package: Path = PACKAGE) -> str:
    """JSON with a hash of each module that the stage imports, directly or not."""
    code, libraries = _imported([f"genderlens.pipeline.stages.{stage.step}"], package)
    content = {"arguments": stage.arguments, "code": code, "libraries": libraries}
    return json.dumps(content, indent=1, sort_keys=True) + "\n"


def software(modules: Iterable[str]) -> Json:
    """One hash for the `code` of all that these import, and the `versions` of genderlens and of its libraries."""
    code, libraries = _imported(modules, PACKAGE)
    digest = hashlib.sha256(json.dumps(code, sort_keys=True).encode()).hexdigest()[:32]
    return {"code": digest, "versions": {"genderlens": version("genderlens"), **dict(sorted(libraries.items()))}}


def save_parsed(path: Path) -> None:
    """Parsing the code takes longer than many a stage, so `check` does it for all."""
    _PARSED_FORMAT.write(path, {"modules": _parsed})


def load_parsed(path: Path) -> None:
    with suppress(InputError, OSError):
        _parsed.update(_PARSED_FORMAT.read(path)["modules"])


def _imported(modules: Iterable[str], package: Path) -> tuple[dict[str, str], dict[str, str]]:
    """The hash of each module that these import, directly or not, and the version of each library."""
    code: dict[str, str] = {}
    libraries: dict[str, str] = {}
    pending = list(modules)
    while pending:
        module = pending.pop()
        top, *parts = module.split(".")
        if top != "genderlens":
            if installed := _installed_version(top):
                libraries[top] = installed
        elif module not in code and (path := package.joinpath(*parts).with_suffix(".py")).is_file():
            code[module], imports = _read_module(path)
            pending += imports
    return code, libraries


@cache
def _read_module(path: Path) -> tuple[str, list[str]]:
    """A template, style sheet or script of the same name counts as part of the module."""
    others = (path.with_suffix(suffix) for suffix in (".jinja", ".css", ".js"))
    source, companions = path.read_bytes(), b"".join(each.read_bytes() for each in others if each.exists())
    if (key := hashlib.sha256(source + companions).hexdigest()) not in _parsed:
        _parsed[key] = _parse(source, companions)
    return _parsed[key]


def _parse(source: bytes, companions: bytes) -> tuple[str, list[str]]:
    """A module's hash, blind to comments, docstrings, layout and the version of Python, and all that it may import."""
    tree = ast.parse(source)
    imports: list[str] = []
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            imports += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [item for item in node.body if not _is_docstring(item)]
    return hashlib.sha256(canonical(tree).encode() + companions).hexdigest()[:16], imports


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk` without the expressions, which are most of a tree and hold neither imports nor definitions."""
    yield node
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, field, ()):
            yield from _statements(child)


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


@cache
def _installed_version(name: str) -> str | None:
    """Without a build label such as +cpu, so that a result pulled from another machine stays current."""
    try:
        return None if name in sys.stdlib_module_names else version(name).partition("+")[0]
    except PackageNotFoundError:
        return None
