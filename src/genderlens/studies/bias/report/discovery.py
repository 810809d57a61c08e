"""The words that a search of the vocabulary found: their sentences, and their tables with what lies behind each."""

from collections.abc import Iterator

from genderlens.diachronic.results import Discovered, Search
from genderlens.phrases import plural, some
from genderlens.report.table import Table
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.robustness import searches_of
from genderlens.studies.bias.report.changes import estimate_cells, estimate_columns, estimate_formats
from genderlens.studies.bias.report.quotes import PASSAGE_COLUMNS, passage_cells
from genderlens.studies.bias.report.terms import interval_name

_TITLES = {"differing": "Words found to differ between groups", "changing": "Words found to change over time"}


def discovery_findings(bias: BiasResult) -> Iterator[str]:
    """Yield how many words each search found, and those with the largest estimates."""
    for kind, search in searches_of(bias).items():
        yield from search_sentences(bias, kind, search)


def search_sentences(bias: BiasResult, kind: str, search: Search) -> Iterator[str]:
    """Yield what one search found."""
    what = "differ between the groups" if kind == "differing" else "change over time"
    if not search["words"]:
        yield f"No word is used widely enough to search for those that {what}."
        return
    words = {own["word"]: _described(bias, own, kind) for own in reversed(search["found"])}
    opening = f"A search of {plural(search['words'], 'word')} for those that {what} found"
    if not words:
        yield f"{opening} none."
        return
    largest = some((words[word] for word in dict.fromkeys(own["word"] for own in search["found"])), most=4)
    yield f"{opening} {largest}."
    yield f"On average, up to {_rate(bias)} of the words that such a search finds are there by chance."


def _rate(bias: BiasResult) -> str:
    return f"{100 * found['fdr']:g}%" if (found := bias.get("discovery")) else ""


def _described(bias: BiasResult, found: Discovered, kind: str) -> str:
    pole = bias["poles"][(found["estimate"] or 0) > 0]
    return f"“{found['word']}” (more {pole} {'for ' if kind == 'differing' else ''}{found['a']})"


def discovery_table(bias: BiasResult, kind: str) -> Table:
    """Return what one search found, with the context words that add most to each estimate."""
    column = "difference" if kind == "differing" else "change"
    rows: list[Json] = [
        {"word": own["word"]}
        | ({"a": own["a"], "b": own["b"]} if kind == "differing" else {})
        | estimate_cells(column, own)
        | {"more often beside it": _context_words(own)}
        for own in searches_of(bias)[kind]["found"]
    ]
    title = f"{_TITLES[kind]}, with {interval_name(bias)}s; positive is {bias['poles'][1]}"
    header = ["word", *(("a", "b") if kind == "differing" else ()), *estimate_columns(column), "more often beside it"]
    legend = (
        f"The corrected p is Benjamini and Hochberg's, at a false discovery rate of {_rate(bias)}. These words were "
        "picked for their estimates, so those are overstated. A word can also stand out because it has another sense, "
        "or is a name, in some texts."
    )
    return Table(kind, title, rows, estimate_formats(column), header, legend=legend)


def _context_words(found: Discovered) -> str:
    sides = {side: [own["word"] for own in found["contexts"] if own["side"] == side] for side in found["passages"]}
    return "; ".join(f"{side}: {', '.join(words)}" for side, words in sides.items() if words)


def discovery_tables(bias: BiasResult) -> Iterator[Table]:
    """Yield each search's words, and their sentences."""
    for kind, search in searches_of(bias).items():
        yield discovery_table(bias, kind)
        rows = [
            {"word": own["word"], "side": side, **passage_cells(passage)}
            for own in search["found"]
            for side, passages in own["passages"].items()
            for passage in passages
        ]
        title = f"Sentences with the {_TITLES[kind].lower()}"
        yield Table(f"{kind}-quotes", title, rows, header=("word", "side", *PASSAGE_COLUMNS))
