"""The explorer's chapter, and the data that its script needs."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from genderlens.diachronic.measures.explorer_index import SCALE, ExplorerIndex
from genderlens.pipeline.records import Record
from genderlens.pipeline.stage import RECORD
from genderlens.report.section import Chapter
from genderlens.storage import Array, Json
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.report.axis import verdict_sentences
from genderlens.studies.bias.report.terms import axis_name, band_name, covers_window, period_name, span_name
from genderlens.studies.bias.steps import EXPLORER_INDEX

_HERE = Path(__file__).parent


def explorer_chapters(corpora: Sequence[Json]) -> Iterator[Chapter]:
    """Yield the explorer's chapter, if it has the data of any corpus."""
    if corpora:
        script = (_HERE / "explorer.js").read_text("utf-8")
        yield Chapter("explorer", "Explore any word", _HERE / "explorer.jinja", appendix=True, script=script)


def explorer_corpora(
    results: Sequence[BiasResult], summary: Json, artifacts: Path | None, given: Mapping[str, ExplorerIndex]
) -> list[Json]:
    """Return the data of each corpus whose index is `given`, or is in the workspace and of these very results."""

    def index_of(corpus: str) -> ExplorerIndex | None:
        stage, digests = f"bias-{corpus}", summary.get("provenance", {}).get("stages", {})
        if corpus in given:
            return given[corpus]
        if not (artifacts and (path := artifacts / stage / EXPLORER_INDEX).is_file()):
            return None
        return ExplorerIndex.load(path) if Record.load(path.with_name(RECORD)).digest == digests.get(stage) else None

    return [explorer_data(bias, index) for bias in results if (index := index_of(bias["corpus"]["name"]))]


def explorer_data(bias: BiasResult, index: ExplorerIndex) -> Json:
    """Return all that the script needs of one corpus."""
    wide = len(index.words) > 1 << 16
    return {
        "name": bias["name"],
        "years": bias["years"],
        "periods": list(map(period_name, bias["years"])),
        "window": bias["window"] if covers_window(bias) else None,
        "windowName": span_name(*bias["window"]) if covers_window(bias) else None,
        "caution": verdict_sentences(bias)[0] if "axis" in bias and bias["axis"]["verdict"] != "valid" else None,
        "baseline": bias["baseline"]["bias"] if "baseline" in bias else None,
        "firsts": None if index.firsts is None else index.firsts.tolist(),
        "poles": bias["poles"],
        "axis": axis_name(bias),
        "band": band_name(bias),
        "first": next((word for word in bias["words"] if word in index.words), index.words[0]),
        "words": index.words,
        "counts": index.counts.tolist(),
        "rareBelow": index.rare_below,
        "listed": index.listed,
        "scale": SCALE,
        "curves": _packed(index.curves, "<i2"),
        "wide": wide,
        "neighbours": _packed(index.neighbours, "<u4" if wide else "<u2"),
    }


def _packed(array: Array, kind: str) -> str:
    return base64.b64encode(array.astype(kind).tobytes()).decode()
