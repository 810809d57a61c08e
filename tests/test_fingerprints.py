"""What the hashes of code see, on a small package that each test writes."""

import ast
import hashlib
import shutil
import sys
from importlib.metadata import version
from types import SimpleNamespace

import pytest

from genderlens.fingerprints import canonical, hash_code, library_versions, software
from support.study import call

PACKAGE = {
    "__init__.py": "from . import setup\n",
    "setup.py": "",
    "unused.py": "",
    "words.txt": "",
    "steps.py": """
from typing import TYPE_CHECKING
from own.fast import add, multiply
if TYPE_CHECKING:
    import own.unused
LIMIT = 1
OTHER_LIMIT = 1
def helper():
    from .pages.render import render
    return LIMIT, "words.txt"
def first():
    return add(helper())
def second():
    import own.unused
    return multiply(OTHER_LIMIT)
""",
    "fast.py": "import dateutil.parser, json\n",
    "pages/__init__.py": "",
    "pages/render.py": "from ..deep import value\n",
    "pages/layout.jinja": "",
    "deep.py": "value = 1\n",
}
FIRST = SimpleNamespace(__module__="own.steps", __name__="first")


@pytest.mark.parametrize(
    ("file", "old", "new", "seen"),
    [
        ("__init__.py", "setup", "setup as loaded", True),
        ("setup.py", "", "X = 1", True),
        ("pages/__init__.py", "", "X = 1", True),
        ("deep.py", "1", "2", True),
        ("pages/layout.jinja", "", "<hr>", True),
        ("words.txt", "", "the", True),
        ("steps.py", "\nLIMIT = 1", "\nLIMIT = 2", True),
        ("steps.py", "def helper", "LIMIT += 1\ndef helper", True),
        ("steps.py", "OTHER_LIMIT = 1", "OTHER_LIMIT = 2", False),
        ("steps.py", "multiply", "divide", False),
        ("steps.py", "def first():", 'def first():  # a comment\n    "A docstring."', False),
        ("unused.py", "", "X = 1", False),
    ],
)
def test_a_functions_hash_sees_all_that_it_can_reach_and_nothing_else(write, tmp_path, file, old, new, seen):
    for name, text in PACKAGE.items():
        write(f"before/own/{name}", text)
    path = shutil.copytree(tmp_path / "before", tmp_path / "after") / "own" / file
    path.write_text(path.read_text().replace(old, new))
    (before, libraries), (after, _) = (hash_code([FIRST], source=tmp_path / name) for name in ("before", "after"))
    assert (before != after) == seen
    assert library_versions(libraries) == {"python-dateutil": version("python-dateutil")}


def test_a_fit_rests_on_the_vector_instructions_and_on_its_libraries():
    assert "genderlens.simd" in hash_code(["genderlens.diachronic.inference.smoothing"])[0]
    assert {"numba", "llvmlite", "numpy", "scipy"} <= software("genderlens.diachronic.inference.smoothing")[
        "versions"
    ].keys()


def test_compiled_code_is_cached_until_a_file_that_it_calls_is_edited(write, tmp_path):
    header = "from genderlens.jit import compiled\n"
    write("own/outer.py", f"{header}from own.inner import value\n@compiled()\ndef twice():\n    return 2 * value()\n")
    script = "from own.outer import twice; print(twice(), sum(twice.stats.cache_hits.values()))"

    def run(value):
        write("own/inner.py", f"{header}@compiled()\ndef value():\n    return {value}\n")
        return call(tmp_path, sys.executable, "-c", script).stdout.split()

    assert [run(1), run(1), run(21)] == [["2", "0"], ["2", "1"], ["42", "0"]]


SYNTAX = r"""
class A(B, key=1):
    async def f(self, a, /, b=(), *c, d, **e) -> None:
        for x, (y, z) in g(*c, **e):
            print(f"{x['a']!r:>{y}.2f} {z=} " "text" f'{{{a}}}\n', f"", f"{a:}", u"\U0001fae8", b"\0", 1e3, ...)
        match a:
            case [1, *_] | {"k": None} if not b:
                return lambda: (yield)
"""


def test_the_code_has_one_hash_in_every_version_of_python():
    """Python 3.11, 3.12 and 3.13 all give this value. They differ on this code in `ast.unparse` and `ast.dump`."""
    assert hashlib.sha256(canonical(ast.parse(SYNTAX)).encode()).hexdigest()[:16] == "35cc650437fe8b9c"


def test_code_that_means_something_else_has_another_hash():
    sources = ["x = 1", "x = 1.0", "x = True", "x = '1'", "x = b'1'", "x = None", "x = f'{a}'", "x = f'{a!r}'"]
    sources += ["x = f'{a:1}'", "x = f'{a} '", "x[1:]", "x[:1]", "f(a, b)", "f((a, b))", "f(a=b)", "import a", "x = a"]
    sources += ["from . import a", "from .. import a", "if a:\n b\n c", "if a:\n b\nc", "if a:\n b\nelse:\n c"]
    assert len({canonical(ast.parse(source)) for source in sources}) == len(sources)
