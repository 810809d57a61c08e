"""What readers see in the tables in place of keys and codes. The CSV files keep those."""

from dataclasses import replace
from typing import Any

from genderlens.report.table import Table
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.report.terms import is_invalid, unit_name

TEST_NAMES = {
    "changed": "changed at all",
    "changed in window": "changed in the window",
    "faster in window": "faster in the window",
}

_LEAST_P = 0.001
_P_COLUMNS = ("p", "corrected p", "p_value")
_HEADINGS = {
    "year": "period",
    "count": "uses",
    "a": "group",
    "b": "minus group",
    "refits": "after refitting",
    "not tested": "why not tested",
    "p_value": "p",
    "null_median": "chance, median",
    "null_95": "chance, 95th percentile",
    "statistic": "observed",
    "tokens": "words of text",
}
_LABELS: dict[str, dict[Any, str]] = {"used": {True: "yes", False: "no"}}


def for_readers(table: Table, bias: BiasResult) -> Table:
    """Return a table with its corpus in its title, and with the headings and labels that all tables share."""
    corpus = f"{bias['name']} (invalid axis)" if is_invalid(bias) and table.name != "axis" else bias["name"]
    headings = _HEADINGS | {"units": f"units ({unit_name(bias)})"} | dict(table.headings)
    small = {
        column: {
            row[column]: f"< {_LEAST_P}" for row in table.rows if row[column] is not None and row[column] < _LEAST_P
        }
        for column in _P_COLUMNS
        if column in table.columns and column in table.formats
    }
    return replace(
        table,
        title=f"{corpus}: {table.title[:1].lower()}{table.title[1:]}",
        headings={column: headings[column] for column in table.columns if column in headings},
        labels=_LABELS | small | dict(table.labels),
    )
