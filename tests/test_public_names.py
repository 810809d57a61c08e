"""Every public name of the last release still imports, and takes the arguments that it took."""

import ast
import inspect
import re
import subprocess
import sys
from collections import Counter
from importlib import import_module

import pytest

from genderlens.compatibility.moved import MOVED

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
SCIENCE = ("corpus", "morphology", "embeddings", "probing", "diachronic")
PLATFORM = ("orchestration", "preparation", "profiles", "settings", "models")


def public(nodes):
    return [node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name[0] != "_"]


def refuses(function, definition, *, bound=False):
    """Tell why today's function cannot be called as the released definition could, or return None."""
    arguments = definition.args
    positional = [each.arg for each in arguments.posonlyargs + arguments.args][bound:]
    required = positional[: len(positional) - len(arguments.defaults)]
    options = {each.arg: default for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)}
    signature = inspect.signature(getattr(function, "py_func", function))
    try:
        signature.bind(*required, **{name: 0 for name, default in options.items() if default is None})
        by_place = signature.bind(*positional, **options)
        if not (arguments.posonlyargs or arguments.vararg):
            by_name = signature.bind(**{name: name for name in positional}, **options)
            return None if by_name.arguments == by_place.arguments else "the order has changed"
    except TypeError as error:
        return str(error)
    return None


def breaks_in_class(today, definition):
    known = {*dir(today), *(name for base in today.__mro__ for name in getattr(base, "__annotations__", {}))}
    for node in definition.body:
        name = getattr(getattr(node, "target", None), "id", getattr(node, "name", "_"))
        if name == "__init__":
            yield name, refuses(today, node, bound=True)
        elif name[0] != "_" and name not in known:
            yield name, "it is gone"
        elif name[0] != "_" and isinstance(node, ast.FunctionDef) and callable(getattr(today, name, None)):
            yield name, refuses(getattr(today, name), node, bound=inspect.ismethod(getattr(today, name)))


@pytest.mark.parametrize(
    "files", [*(f"{package}/**/*.py" for package in (*SCIENCE, "api")), *(f"pipeline/{name}.py" for name in PLATFORM)]
)
def test_every_public_function_and_class_takes_what_it_took(release, files):
    breaks, source = {}, release / "src"
    for path in (source / "genderlens").glob(files):
        name = ".".join(path.relative_to(source).with_suffix("").parts).removesuffix(".__init__")
        for node in public(ast.parse(path.read_text("utf-8")).body):
            today, key = getattr(import_module(name), node.name, None), f"{name}.{node.name}"
            if today is None:
                breaks[key] = "it is gone"
            elif isinstance(node, ast.ClassDef):
                breaks |= {key: None} | {f"{key}.{part}": why for part, why in breaks_in_class(today, node)}
            else:
                breaks[key] = refuses(today, node)
    assert breaks or files == "pipeline/profiles.py"  # which has only constants
    assert not (found := [f"{name}: {why}" for name, why in breaks.items() if why]), "\n".join(found)


def test_what_the_released_flows_and_manual_import_is_there(release):
    text = "\n".join(path.read_text("utf-8") for path in (release / "flows/studies.py", *release.glob("docs/*.md")))
    imports = re.findall(r"^from (genderlens[\w.]*) import (.+)", text, re.MULTILINE)
    assert len(imports) >= 5
    for module, names in imports:
        assert all(hasattr(import_module(module), name) for name in names.split(", ")), module
    assert import_module("genderlens.diachronic.settings").TrajectorySettings().draws > 0
    assert callable(import_module("genderlens.pipeline.models")._load_pyfunc)


@pytest.mark.parametrize("old", MOVED)
def test_every_entry_of_the_table_leads_somewhere(old):
    module = import_module(f"genderlens.{old}")
    assert [getattr(module, name) for name in module.__all__]
    assert not hasattr(module, "never_there")


def test_an_old_path_warns_the_caller_and_names_the_new_one(tmp_path):
    (script := tmp_path / "mine.py").write_text("from genderlens.diachronic.atlas import Atlas\nprint(Atlas.__name__)")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert done.stdout == "ExplorerIndex\n"
    assert f"{script}:1: DeprecationWarning: genderlens.diachronic.atlas.Atlas has moved to " in done.stderr
    assert "genderlens.diachronic.measures.explorer_index:ExplorerIndex" in done.stderr


def test_old_readers_still_yield_pairs(write):
    from genderlens.corpus.dated_tables import Reading

    from genderlens.corpus.dated import read_dated, read_dated_texts

    path = write("a.csv", "year,text,party\n1950,We agree,Whig\n")
    ((date, text),) = read_dated_texts(path, Reading(), Counter())
    assert (date.year, text) == (1950, "We agree")
    assert list(read_dated(path, Counter())) == [(1950, "We agree")]


def test_renamed_methods_keep_their_old_names():
    from genderlens.diachronic.space import Space

    assert isinstance(Space.why_missing, property)
