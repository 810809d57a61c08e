"""Sorts a corpus's documents into groups, and turns the columns that are held fixed into covariates."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from genderlens.diachronic.index.metadata import Metadata
from genderlens.diachronic.settings import GroupSettings
from genderlens.errors import InputError
from genderlens.phrases import in_words, some
from genderlens.storage import Array

MOST_GROUPS = 100
_FEW_NUMBERS = 12
"""A control with no more values than this is taken for categories, even if they are numbers."""


class Grouping(NamedTuple):
    """The documents of one stratum agree in every control."""

    names: list[str]
    groups: Array
    """This has each document's place among the `names`, or -1 if it is left out."""
    units: Array
    strata: Array
    covariates: Array
    """These are the (strata, columns) values that are held fixed."""
    without_value: int
    """So many of the chosen documents have no group."""


def group_documents(metadata: Metadata, settings: GroupSettings, unit: str | None) -> Grouping:
    """Return the groups of the documents that the settings choose, or refuse columns that allow no comparison."""
    by, chosen, units = str(settings.by), metadata.passing(settings.where), metadata.units(unit)
    names, groups = _categories(metadata.column(by, "--by"), chosen)
    documents = "document that --where leaves" if settings.where else "document"
    if len(names) < 2:
        problem = f"every {documents} has the same {by}, {names[0]!r}" if names else f"no {documents} has a {by}"
        raise InputError(f"{problem}, so there is nothing to compare. Give --by another column.", file=metadata.source)
    if len(names) > MOST_GROUPS:
        problem = f"the column {by} has {len(names):,} values, and at most {MOST_GROUPS} groups can be compared"
        remedy = f"If it names what was sampled, give it as --unit {by}. Else choose some values with --where, or join"
        raise InputError(f"{problem}. {remedy} a table of coarser ones with --metadata.", file=metadata.source)
    kept = groups >= 0
    if np.count_nonzero(units_by_group(groups, units, len(names)) > 1) < 2:
        problem = f"fewer than two values of {by} have more than one {unit or 'document'}"
        remedy = "Give --unit a finer column, or --by a coarser one."
        raise InputError(f"{problem}, so chance cannot be told from a difference. {remedy}", file=metadata.source)

    strata, covariates = np.zeros(len(groups), int), np.empty((1, 0))
    if controls := [_covariates(metadata, name, kept) for name in settings.controls]:
        combinations, strata = np.unique(np.column_stack([own for own, _ in controls]), axis=0, return_inverse=True)
        covariates = np.hstack([rows[values] for (_, rows), values in zip(controls, combinations.T, strict=True)])
        present = np.unique(np.column_stack([groups, strata])[kept], axis=0)
        if explains(covariates[present[:, 1]], np.eye(len(names))[present[:, 0]]):
            problem = f"a document's {by} follows from its {in_words(settings.controls)}, so no difference is left"
            raise InputError(f"{problem} once that is held fixed. Leave it out of --control.", file=metadata.source)
    return Grouping(names, groups, units, strata, covariates, int(np.count_nonzero(chosen & ~kept)))


def units_by_group(groups: Array, units: Array, size: int) -> Array:
    """Return the number of distinct units in each of so many groups. A negative group is none."""
    return np.bincount(np.unique((units * size + groups)[groups >= 0]) % size, minlength=size)


def explains(columns: Array, values: Array) -> bool:
    """Tell whether the values of some rows follow exactly from their other columns."""
    known = np.column_stack([np.ones(len(values)), columns])
    return bool(np.allclose(known @ np.linalg.lstsq(known, values)[0], values, atol=1e-6))


def _categories(values: Array, chosen: Array) -> tuple[list[str], Array]:
    """Return the chosen documents' values in order, and each one's place. Letter case is ignored."""
    counts, spellings = Counter(filter(None, values[chosen])), dict[str, str]()
    for value, _ in counts.most_common():
        spellings.setdefault(value.casefold(), value)
    order = {folded: place for place, folded in enumerate(sorted(spellings))}
    places = {value: order[value.casefold()] for value in counts}
    return [spellings[folded] for folded in order], np.where(chosen, [places.get(value, -1) for value in values], -1)


def _covariates(metadata: Metadata, name: str, kept: Array) -> tuple[Array, Array]:
    """Return the place of each document's value, and a row of covariates for each place.

    The last row is for documents without a value, which are a category of their own.
    """
    values, places = _categories(metadata.column(name, "--control"), kept)
    numbers = np.array([*map(_number, values), np.nan])
    is_number = np.isfinite(numbers)
    if len(np.unique(numbers[is_number])) > _FEW_NUMBERS and is_number[places[kept & (places >= 0)]].mean() > 0.5:
        for value in np.array(values, object)[~is_number[:-1]]:
            if any(map(str.isdigit, value)):  # anything else stands for a missing value
                problem = f"the column {name} has numbers, but {value!r} is not written as one"
                raise InputError(f"{problem}. Write them all as in 1234.5 for --control.", file=metadata.source)
        scaled = (numbers - numbers[is_number].mean()) / numbers[is_number].std()
        return places, np.column_stack([np.where(is_number, scaled, 0), ~is_number])
    if len(values) > MOST_GROUPS:
        problem = f"the column {name} has {len(values):,} values, such as {some(map(repr, values[:2]))}"
        remedy = f"--control takes numbers, or at most {MOST_GROUPS} categories. Join coarser ones with --metadata."
        raise InputError(f"{problem}. {remedy}", file=metadata.source)
    return places, np.eye(len(values) + 1)[:, 1:]


def _number(text: str) -> float:
    with suppress(ValueError):
        return float(text)
    return np.nan
