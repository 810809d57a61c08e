"""The data of the report's explorer. explorer.js draws it."""

import base64

from genderlens.diachronic.measures.explorer_index import SCALE, ExplorerIndex
from genderlens.storage import Array, Json
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.report.terms import axis_name, band_name, period_name, span_name


def explorer_data(bias: BiasResult, index: ExplorerIndex) -> Json:
    """Return all that the script needs of one corpus."""
    wide = len(index.words) > 1 << 16
    return {
        "name": bias["name"],
        "years": bias["years"],
        "periods": list(map(period_name, bias["years"])),
        "window": bias["window"],
        "windowName": span_name(*bias["window"]),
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
