"""A label names a set of runs: all the results of one `genderlens run`, whether it computed them or found them.

A result is published once, so a run may belong to several sets. It has a tag for each, and `label` names its first.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from genderlens.errors import InputError
from genderlens.fingerprints import digest

LABEL_TAG = "label"

_VARIABLE = "GENDERLENS_LABEL"
_LONGEST = 100


def checked_label(label: str | None) -> str | None:
    """Return the label, or else that of the environment, or refuse one that cannot name a set."""
    if label is None and not (label := os.environ.get(_VARIABLE)):
        return None
    if not 0 < len(label.strip()) <= _LONGEST or not label.isprintable():
        raise InputError(f"a label cannot be {label!r}. Give one line of 1 to {_LONGEST} characters.")
    return label.strip()


@contextmanager
def labelled(label: str | None) -> Iterator[None]:
    """Give this label to all that is published in the block, even by a flow that has no such parameter."""
    before = os.environ.get(_VARIABLE, "")
    os.environ[_VARIABLE] = label or before
    try:
        yield
    finally:
        os.environ[_VARIABLE] = before


def label_tags(label: str | None) -> dict[str, str]:
    """Return the tags of a new run with this label."""
    return {LABEL_TAG: label, _key(label): "true"} if label else {}


def label_filter(label: str) -> str:
    """Return the condition by which MLflow's search finds the whole set."""
    return f"tags.`{_key(label)}` = 'true'"


def labels_among(tags: Mapping[str, str]) -> dict[str, str]:
    """Return those of the tags that name sets."""
    return {key: value for key, value in tags.items() if key.partition(".")[0] == LABEL_TAG}


def _key(label: str) -> str:
    """MLflow refuses most punctuation in a key. A hash keeps apart the labels that differ only in that."""
    plain = re.sub(r"[^\w .-]", "_", label)
    return f"{LABEL_TAG}.{label if plain == label else f'{plain}-{digest(label)[:6]}'}"
