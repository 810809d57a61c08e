"""Every table and figure that a summary gives, by the name of its files."""

from collections.abc import Iterator

from matplotlib.figure import Figure

from genderlens.report.bias_page import bias_sections, section_figures
from genderlens.report.closing import closing_tables
from genderlens.report.gender_page import gender_figures, gender_page_tables
from genderlens.report.table import Table
from genderlens.report.vectors import vector_figures, vector_tables
from genderlens.storage import Json


def all_tables(summary: Json) -> dict[str, Table]:
    tables = [
        *gender_page_tables(summary),
        *vector_tables(summary),
        *(table for section in bias_sections(summary) for table in section.tables()),
        *closing_tables(summary),
    ]
    return {table.name: table for table in tables}


def all_figures(summary: Json) -> Iterator[tuple[str, Figure]]:
    yield from gender_figures(summary)
    yield from vector_figures(summary)
    yield from section_figures(bias_sections(summary))
