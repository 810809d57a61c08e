"""Edit trees (Chrupała 2008): the change from a form to its lemma, in a shape that fits other words."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple


class Replace(NamedTuple):
    old: str
    new: str


class Keep(NamedTuple):
    """Copy all but the first `prefix` and the last `suffix` letters, which `left` and `right` edit."""

    prefix: int
    suffix: int
    left: "EditTree"
    right: "EditTree"


EditTree = Replace | Keep


class Edit(NamedTuple):
    tree: EditTree
    lowers: bool
    """Whether the tree applies to the lower-cased form."""
    name: str


@lru_cache(maxsize=1 << 17)
def find_edit(form: str, lemma: str, lower: Callable[[str], str] = str.lower) -> Edit:
    """Return the edit from the form to the lemma. It lower-cases the form first if the lemma has no capital."""
    lowers = lemma == lemma.lower()
    return _named(build_tree(lower(form) if lowers else form, lemma), lowers)


@cache
def _named(tree: EditTree, lowers: bool) -> Edit:
    return Edit(tree, lowers, f"{lowers}{tree}")


def build_tree(form: str, lemma: str) -> EditTree:
    """Keep the longest common substring, and recurse on what lies to its left and right."""
    start, lemma_start, size = _longest_match(form, lemma)
    if size == 0:
        return Replace(form, lemma)
    return Keep(
        start,
        len(form) - start - size,
        build_tree(form[:start], lemma[:lemma_start]),
        build_tree(form[start + size :], lemma[lemma_start + size :]),
    )


def apply_tree(tree: EditTree, form: str) -> str | None:
    """Return the lemma, or None if the tree does not fit the form."""
    if isinstance(tree, Replace):
        return tree.new if form == tree.old else None
    stop = len(form) - tree.suffix
    if stop <= tree.prefix or (right := apply_tree(tree.right, form[stop:])) is None:
        return None
    left = apply_tree(tree.left, form[: tree.prefix])
    return None if left is None else left + form[tree.prefix : stop] + right


def _longest_match(form: str, lemma: str) -> tuple[int, int, int]:
    """Return the match's start in each, and its length. Of several, it is the first in the form."""
    best = 0, 0, 0
    start, size = 0, 1
    while start + size <= len(form):
        if (found := lemma.find(form[start : start + size])) < 0:
            start += 1
        else:
            best, size = (start, found, size), size + 1
    return best
