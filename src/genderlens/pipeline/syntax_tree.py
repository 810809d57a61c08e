"""Writes a module's syntax tree as text that is the same in every version of Python.

`ast.unparse` and `ast.dump` both differ between versions, so neither can go into a fingerprint.
"""

import ast
from itertools import groupby


def canonical(node: object) -> str:
    """Return the tree as text. Empty fields are left out, since each version of Python adds some."""
    if isinstance(node, list):
        return f"[{','.join(map(canonical, node))}]"
    if isinstance(node, ast.Constant):
        return ascii(node.value)  # what `repr` escapes depends on the version of Unicode
    if isinstance(node, ast.JoinedStr):
        return f"f{canonical(_pieces(node))}"
    if isinstance(node, ast.AST):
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
