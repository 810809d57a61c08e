"""What all figures share. They are made without pyplot, so they need no display and keep no state."""

import io
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, MaxNLocator

from genderlens.storage import Json

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#666666")
BLUE, ORANGE, GREEN, RED, PINK, SKY, GREY = COLOURS
BAND: Json = {"color": GREY, "alpha": 0.18, "linewidth": 0}
"""The style of a shaded range."""
_LAYOUT_TABLES = ("GDEF", "GPOS", "GSUB", "MATH", "kern")
_WITHOUT_DATES = {
    "png": {"Software": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "svg": {"Date": None, "Creator": None},
}


class Drawing(Figure):
    """A notebook shows this kind of figure without pyplot."""

    def _repr_png_(self) -> bytes:
        self.savefig(stream := io.BytesIO(), format="png")
        return stream.getvalue()


def new_figure(
    title: str,
    *,
    columns: int = 1,
    rows: int = 1,
    size: tuple[float, float] = (8, 4),
    share_y: bool = False,
    layout: Literal["constrained"] | None = "constrained",
) -> tuple[Figure, list[Axes]]:
    """Return a titled figure and its panels, row by row, in the report's style."""
    figure = Drawing(figsize=size, dpi=130, layout=layout)
    figure.suptitle(title, parse_math=False)
    panels = list(figure.subplots(rows, columns, squeeze=False, sharey=share_y).flat)
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.25)
        axes.set_axisbelow(True)
    return figure, panels


def answer_figure(labels: Sequence[str], axis: str) -> tuple[Figure, Axes]:
    """Return a low figure that can be read beside an answer, with a row for each label, if any, from y = 0 down."""
    figure = Drawing(figsize=(4.8, max(1.3, 0.5 + 0.14 * len(labels))), dpi=220, layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right", "left"]].set_visible(False)
    if labels:
        axes.set_yticks(range(len(labels)), labels, parse_math=False)
        axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.set_xlabel(axis, fontsize=8, labelpad=2, parse_math=False)
    axes.tick_params(labelsize=8, pad=2)
    axes.tick_params(axis="y", length=0)
    return figure, axes


def notice_figure(title: str, notice: str) -> Figure:
    """Return a notice that stands in for a figure whose numbers are not to be shown."""
    figure = Drawing(figsize=(8, 1.3), dpi=130)
    figure.suptitle(title, y=0.9, parse_math=False)
    figure.text(0.5, 0.38, textwrap.fill(notice, 90), ha="center", va="center", color=RED, parse_math=False)
    return figure


def curve_figure(title: str, rows: Sequence[Mapping[str, float]]) -> Figure:
    """Draw the second column of a stage's curve against its first."""
    x, y, *_ = rows[0]
    figure, (axes,) = new_figure(title, size=(6, 3.5), layout=None)
    figure.subplots_adjust(left=0.16, right=0.97, bottom=0.14, top=0.88)
    axes.plot([row[x] for row in rows], [row[y] for row in rows], color=BLUE, marker=".")
    axes.set(xlabel=x, ylabel=y)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def save_figure(figure: Figure, folder: Path, name: str) -> list[str]:
    """Write figures/NAME as PNG, PDF and SVG, and return those paths."""
    (folder / "figures").mkdir(parents=True, exist_ok=True)
    fix_layout(figure)
    # Many journals refuse the Type 3 fonts that are the default.
    # The PDF backend reads the PostScript key too, and would else embed the font twice for a minus sign.
    with rc_context({"pdf.fonttype": 42, "ps.fonttype": 42, "svg.hashsalt": "genderlens"}), _without_layout_tables():
        for path, metadata in zip(figure_files(name), _WITHOUT_DATES.values(), strict=True):
            figure.savefig(folder / path, metadata=metadata)
            for axes in figure.axes:
                _fix_labels(axes)
    return figure_files(name)


def figure_files(name: str) -> list[str]:
    """Return the paths that `save_figure` writes."""
    return [f"figures/{name}.{suffix}" for suffix in _WITHOUT_DATES]


def _fix_ticks(axes: Axes) -> None:
    """Choose the ticks once. Each drawing would otherwise choose them several times."""
    for axis in (axes.xaxis, axes.yaxis):
        if isinstance(axis.get_major_locator(), MaxNLocator):
            axis.set_major_locator(FixedLocator(axis.get_majorticklocs().tolist()))


def _fix_labels(axes: Axes) -> None:
    """Keep the labels and the title where the last drawing put them, as placing them measures every tick."""
    for axis in (axes.xaxis, axes.yaxis):
        place = axis.label.get_transform().transform(axis.label.get_position())
        axis.set_label_coords(*axes.transAxes.inverted().transform(place))
    axes._autotitlepos = False  # type: ignore[attr-defined]  # set_title(y=...) does this, but resets the style


@contextmanager
def _without_layout_tables() -> Iterator[None]:
    """Leave out of embedded fonts the tables that a PDF never reads, as cutting them down takes a third of the time.

    matplotlib has no option for it, so they are added to the defaults of fontTools.
    """
    from fontTools.subset import Options  # type: ignore[import-untyped]

    dropped = getattr(Options, "_drop_tables_default", [])
    dropped.extend(_LAYOUT_TABLES)
    try:
        yield
    finally:
        del dropped[-len(_LAYOUT_TABLES) :]


def fix_layout(figure: Figure) -> Figure:
    """Lay a figure out once and for all. With any layout engine, even "none", saving would draw it twice."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine("none")
    figure.set_layout_engine(None)
    for axes in figure.axes:
        _fix_ticks(axes)
    return figure
