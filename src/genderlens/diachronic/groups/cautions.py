"""What makes a comparison of groups doubtful: few units, one unit that dominates, and groups that differ in time."""

from collections.abc import Iterator, Sequence

import numpy as np

from genderlens.diachronic.groups.grouping import Grouping, units_by_group
from genderlens.diachronic.index.metadata import Metadata
from genderlens.diachronic.index.search import find_terms
from genderlens.diachronic.index.store import CorpusIndex
from genderlens.diachronic.results import Explained, GroupSize
from genderlens.diachronic.terms import Term
from genderlens.storage import Array

FEW_UNITS = 10
DOMINANT = 0.5
"""A unit dominates a term with more than this share of its uses in a group."""
LITTLE_OVERLAP = 0.5
"""A group is confounded with time if its shares of text by period have less than this in common with the others'."""
_FEW_USES = 10
_USUAL_UNITS = ("speaker", "speaker_id", "author", "president", "country", "user", "username", "newspaper")


def group_sizes(index: CorpusIndex, grouping: Grouping) -> dict[str, GroupSize]:
    """Return how much each group has."""
    size, kept = len(grouping.names), grouping.groups >= 0
    documents = np.bincount(grouping.groups[kept], minlength=size)
    tokens = np.bincount(grouping.groups[kept], np.diff(index.document_starts)[kept], size)
    units = units_by_group(grouping.groups, grouping.units, size)
    return {
        name: {"documents": int(documents[group]), "units": int(units[group]), "tokens": int(tokens[group])}
        for group, name in enumerate(grouping.names)
    }


def design_cautions(
    index: CorpusIndex, metadata: Metadata, grouping: Grouping, periods: Array, *, unit: str | None
) -> Iterator[Explained]:
    """Yield what is doubtful about the groups, whatever the term. `periods` has each document's."""
    kept, size = grouping.groups >= 0, len(grouping.names)
    if grouping.without_value:
        yield {"reason": "without_value", "facts": {"documents": grouping.without_value}}
    units = units_by_group(grouping.groups, grouping.units, size).tolist()
    if few := {name: count for name, count in zip(grouping.names, units, strict=True) if count < FEW_UNITS}:
        yield {"reason": "few_units", "facts": {"groups": few, "enough": FEW_UNITS}}
    for name in () if unit else (name for name in _USUAL_UNITS if name in metadata.names):
        if size < len(set(metadata.column(name, "--unit")[kept])) < np.count_nonzero(kept):
            yield {"reason": "no_unit", "facts": {"column": name}}
            break
    tokens = np.zeros((size, periods.max() + 1))
    np.add.at(tokens, (grouping.groups[kept], periods[kept]), np.diff(index.document_starts)[kept])
    shares, others = (each / each.sum(axis=1, keepdims=True) for each in (tokens, tokens.sum(axis=0) - tokens))
    overlaps = dict(zip(grouping.names, np.minimum(shares, others).sum(axis=1).tolist(), strict=True))
    if apart := {name: overlap for name, overlap in overlaps.items() if overlap < LITTLE_OVERLAP}:
        yield {"reason": "confounded", "facts": {"groups": apart}}


def dominant_units(
    index: CorpusIndex, grouping: Grouping, terms: Sequence[Term], unit_names: Array | None
) -> Iterator[Explained]:
    """Yield each term and group in which one of several units has most uses. `unit_names` has each document's."""
    size = len(grouping.names)
    has_several = units_by_group(grouping.groups, grouping.units, size) > 1
    for term, starts in zip(terms, find_terms(index, terms), strict=True):
        documents = index.documents_of(starts)
        documents = documents[grouping.groups[documents] >= 0]
        keys = grouping.units[documents] * size + grouping.groups[documents]
        keys, firsts, uses = np.unique(keys, return_index=True, return_counts=True)
        groups = keys % size
        totals = np.bincount(groups, uses, size)[groups]
        for at in np.flatnonzero((uses > DOMINANT * totals) & (totals >= _FEW_USES) & has_several[groups]):
            document = documents[firsts[at]]
            name = unit_names[document] if unit_names is not None else None
            facts = {"term": term.key, "group": grouping.names[groups[at]], "unit": name or None}
            facts |= {"year": int(index.years[document]), "share": float(uses[at] / totals[at])}
            yield {"reason": "dominant", "facts": facts}
