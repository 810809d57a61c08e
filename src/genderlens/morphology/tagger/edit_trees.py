"""Edit trees (Chrupała 2008): the change from a form to its lemma, in a shape that fits other words."""

from difflib import SequenceMatcher
from typing import NamedTuple


class Replace(NamedTuple):
    old: str
    new: str


class Keep(NamedTuple):
    """Copies all but the first `prefix` and the last `suffix` letters, which `left` and `right` edit."""

    prefix: int
    suffix: int
    left: "EditTree"
    right: "EditTree"


EditTree = Replace | Keep


def build_tree(form: str, lemma: str) -> EditTree:
    """Keep the longest common substring, and recurse on what lies to its left and right."""
    start, lemma_start, size = SequenceMatcher(None, form, lemma, autojunk=False).find_longest_match()
    if size == 0:
        return Replace(form, lemma)
    return Keep(
        start,
        len(form) - start - size,
        build_tree(form[:start], lemma[:lemma_start]),
        build_tree(form[start + size :], lemma[lemma_start + size :]),
    )


def apply_tree(tree: EditTree, form: str) -> str | None:
    """The lemma, or None if the tree does not fit the form."""
    if isinstance(tree, Replace):
        return tree.new if form == tree.old else None
    stop = len(form) - tree.suffix
    if stop <= tree.prefix or (right := apply_tree(tree.right, form[stop:])) is None:
        return None
    left = apply_tree(tree.left, form[: tree.prefix])
    return None if left is None else left + form[tree.prefix : stop] + right
