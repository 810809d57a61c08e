"""A table's files: CSV for programs, and LaTeX for papers."""

from pathlib import Path

from genderlens.report.latex.tables import format_latex
from genderlens.report.table import Table
from genderlens.storage import write_csv


def save_table(table: Table, folder: Path) -> list[str]:
    """Write tables/NAME as CSV and LaTeX, and return those paths."""
    names = [f"tables/{table.name}.{suffix}" for suffix in ("csv", "tex")]
    write_csv(folder / names[0], table.rows, header=table.header)
    (folder / names[1]).write_text(format_latex(table), "utf-8")
    return names
