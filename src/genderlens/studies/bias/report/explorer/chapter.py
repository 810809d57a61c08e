"""The chapter that explores words, and the data that its scripts need."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from genderlens.diachronic.measures.explorer_index import SCALE, ExplorerIndex
from genderlens.diachronic.results import Change, Level, Passage
from genderlens.report.explorer import explorer_chapter, reported_output
from genderlens.report.section import Chapter
from genderlens.storage import Array, Json
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.report.axis import verdict_sentences
from genderlens.studies.bias.report.explorer.commands import explorer_commands
from genderlens.studies.bias.report.groups import WHOLE_TEXT
from genderlens.studies.bias.report.quotes import source_of
from genderlens.studies.bias.report.terms import axis_name, band_name, covers_window, period_name, span_name, term_name
from genderlens.studies.bias.steps import EXPLORER_INDEX

_HERE = Path(__file__).parent
_SCRIPTS = [_HERE / name for name in ("corpus.js", "chart.js", "terms.js", "explorer.js")]


def explorer_chapters(corpora: Sequence[Json]) -> Iterator[Chapter]:
    """Yield the explorer's chapter, if it has the data of any corpus."""
    if corpora:
        yield explorer_chapter("explorer", "Compare any words", _HERE / "explorer.jinja", _SCRIPTS, corpora)


def explorer_corpora(
    results: Sequence[BiasResult], summary: Json, artifacts: Path | None, given: Mapping[str, ExplorerIndex]
) -> list[Json]:
    """Return the data of each corpus whose index is `given`, or is in the workspace and of these very results."""

    def index_of(corpus: str) -> ExplorerIndex | None:
        if corpus in given:
            return given[corpus]
        path = reported_output(summary, artifacts, f"bias-{corpus}", EXPLORER_INDEX)
        return ExplorerIndex.load(path) if path else None

    indexed = ((bias, index) for bias in results if (index := index_of(bias["corpus"]["name"])))
    return [explorer_data(bias, index) | explorer_commands(bias, summary) for bias, index in indexed]


def explorer_data(bias: BiasResult, index: ExplorerIndex) -> Json:
    """Return the curves, the neighbours and the sentences of one corpus."""
    wide, groups = len(index.words) > 1 << 16, bias.get("groups")
    return {
        "id": bias["corpus"]["name"],
        "name": bias["name"],
        "years": bias["years"],
        "periods": list(map(period_name, bias["years"])),
        "window": bias["window"] if covers_window(bias) else None,
        "windowName": span_name(*bias["window"]) if covers_window(bias) else None,
        "caution": _caution(bias),
        "baseline": bias["baseline"]["bias"] if "baseline" in bias else None,
        "firsts": None if index.firsts is None else index.firsts.tolist(),
        "poles": bias["poles"],
        "axis": axis_name(bias),
        "band": band_name(bias),
        "words": index.words,
        "counts": index.counts.tolist(),
        "rareBelow": index.rare_below,
        "listed": index.listed,
        "scale": SCALE,
        "curves": _packed(index.curves, "<i2"),
        "wide": wide,
        "neighbours": _packed(index.neighbours, "<u4" if wide else "<u2"),
        "by": groups["by"] if groups else None,
        "groups": list(groups["sizes"]) if groups else [],
        "followed": list(_followed(bias)),
        **_sentences(bias, index),
    }


def _caution(bias: BiasResult) -> str | None:
    if "axis" not in bias or (verdict := bias["axis"]["verdict"]) == "valid":
        return None
    meaning = f"measure no {axis_name(bias)} bias" if verdict == "invalid" else "must be read with care"
    return f"{verdict_sentences(bias)[0]} The curves below {meaning}."


def _followed(bias: BiasResult) -> Iterator[Json]:
    """Yield each term, each category and the whole text, with the scores of its contexts in all and by group."""
    groups = bias.get("groups")
    levels = groups["levels"] if groups else {"words": {}, "categories": {}}

    def curves(whole: Change | Json | None, by_group: Mapping[str, Level]) -> Json:
        return {"scores": whole and _scores(whole), "byGroup": [[name, _scores(own)] for name, own in by_group.items()]}

    for key, word in bias["words"].items():
        own = curves(word.get("change"), levels["words"].get(key, {}))
        yield {"name": key, "kind": "term", "count": word["count"], "reason": word["reason"], **own}
    for key, category in bias.get("categories", {}).items():
        own = curves(category["change"], levels["categories"].get(key, {}))
        about = {
            "members": category["terms"],
            "count": category["change"]["uses"],
            "reason": category["change"]["reason"],
        }
        yield {"name": term_name(key, is_category=True), "kind": "category", **about, **own}
    if "baseline" in bias and (whole := bias["baseline"].get("score")):
        yield {
            "name": WHOLE_TEXT,
            "kind": "text",
            **curves({"curve": whole}, groups["whole_text_levels"] if groups else {}),
        }


def _sentences(bias: BiasResult, index: ExplorerIndex) -> Json:
    """Return each term's sentences. Many have one date and source, so they refer to a list of those."""
    sources: dict[tuple[str, str], int] = {}
    by = groups["by"] if (groups := bias.get("groups")) else None

    def source(passage: Passage) -> int:
        cells = {name: value for name, value in passage["metadata"].items() if name != by}
        group = f"{by}: {value}" if by and (value := passage["metadata"].get(by)) else ""
        described = "; ".join(filter(None, [source_of(passage | {"metadata": cells}, most=2), group]))
        return sources.setdefault((passage["date"], described), len(sources))

    quoted = (index.passages or {}) | (bias["quotes"]["words"] if "quotes" in bias else {})
    passages = [[term, [[source(each), each["text"]] for each in own]] for term, own in quoted.items()]
    return {"passages": passages, "sources": list(sources), "quotesAll": index.passages is not None}


def _scores(measured: Mapping[str, Any]) -> Json | None:
    """Return a curve of scores with its periods' weights, unless it is empty."""
    if all(value is None for value in measured["curve"]):
        return None
    values = [None if value is None else round(value, 4) for value in measured["curve"]]
    return {"values": values, "weights": measured.get("weights")}


def _packed(array: Array, kind: str) -> str:
    return base64.b64encode(array.astype(kind).tobytes()).decode()
