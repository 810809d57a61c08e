"""Figures and tables as files. Equal content gives equal bytes."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from genderlens.report.latex import format_latex
from genderlens.report.table import Table
from genderlens.storage import write_csv

_WITHOUT_DATES = {
    "png": {"Software": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "svg": {"Date": None, "Creator": None},
}


def save_figure(figure: Figure, folder: Path, name: str) -> list[str]:
    """Write figures/NAME as PNG, PDF and SVG, and return those paths."""
    (folder / "figures").mkdir(parents=True, exist_ok=True)
    fix_layout(figure)
    # Many journals refuse the Type 3 fonts that are the default.
    with rc_context({"pdf.fonttype": 42, "svg.hashsalt": "genderlens"}):
        for suffix, metadata in _WITHOUT_DATES.items():
            figure.savefig(folder / "figures" / f"{name}.{suffix}", metadata=metadata)
    return [f"figures/{name}.{suffix}" for suffix in _WITHOUT_DATES]


def save_table(table: Table, folder: Path) -> list[str]:
    """Write tables/NAME as CSV and LaTeX, and return those paths."""
    names = [f"tables/{table.name}.{suffix}" for suffix in ("csv", "tex")]
    write_csv(folder / names[0], table.rows)
    (folder / names[1]).write_text(format_latex(table), "utf-8")
    return names


def fix_layout(figure: Figure) -> Figure:
    """Lay it out once and for all. With any layout engine, even "none", saving would draw it twice."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine("none")
    figure.set_layout_engine(None)
    return figure
