"""The data of the report's explorer. explorer.js draws it."""

import base64
from collections.abc import Mapping

from genderlens.diachronic.atlas import SCALE, Atlas
from genderlens.report.bias_terms import all_corpora, axis_name, band_name, period_name, poles, span_name, window
from genderlens.storage import Array, Json


def explorer_data(summary: Json, atlases: Mapping[str, Atlas]) -> list[Json]:
    """An entry for each corpus that has an atlas under its name."""
    return [_corpus(bias, atlas) for bias in all_corpora(summary) if (atlas := atlases.get(bias["corpus"]["name"]))]


def _corpus(bias: Json, atlas: Atlas) -> Json:
    wide = len(atlas.words) > 1 << 16
    return {
        "name": bias["name"],
        "years": bias["years"],
        "periods": list(map(period_name, bias["years"])),
        "window": window(bias),
        "windowName": span_name(*window(bias)),
        "poles": poles(bias),
        "axis": axis_name(bias),
        "band": band_name(bias),
        "first": next((word for word in bias["words"] if word in atlas.words), atlas.words[0]),
        "words": atlas.words,
        "counts": atlas.counts.tolist(),
        "rareBelow": atlas.rare_below,
        "listed": atlas.listed,
        "scale": SCALE,
        "curves": _packed(atlas.curves, "<i2"),
        "wide": wide,
        "neighbours": _packed(atlas.neighbours, "<u4" if wide else "<u2"),
    }


def _packed(array: Array, kind: str) -> str:
    return base64.b64encode(array.astype(kind).tobytes()).decode()
