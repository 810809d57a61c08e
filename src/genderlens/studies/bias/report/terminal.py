"""What `genderlens bias` prints: the report's answers, and then the numbers of the terms."""

from collections.abc import Iterator
from dataclasses import replace

from genderlens.report.table import Table
from genderlens.report.terminal import format_answer, format_table, wrapped
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.robustness import SIGNIFICANT, searches_of
from genderlens.studies.bias.report.answers.questions import bias_answers
from genderlens.studies.bias.report.changes import change_table
from genderlens.studies.bias.report.discovery import discovery_table
from genderlens.studies.bias.report.groups import contrast_table, selection_sentences
from genderlens.studies.bias.report.headings import for_readers
from genderlens.studies.bias.report.sentences import association_sentences, occupation_sentences
from genderlens.studies.bias.report.tables import bias_results
from genderlens.studies.bias.report.terms import is_invalid

_MOST_DISCOVERED = 10
_MOST_DIFFERENCES = 20
_ONLY_IN_THE_REPORT = ("p", "unadjusted")
"""These columns could be taken for a second answer, and only the report has room to say why they are not."""


def format_bias(bias: BiasResult) -> str:
    """Return what the command prints, but its warnings. An invalid axis gets no numbers of any word."""
    blocks = list(map(format_answer, bias_answers([bias])))
    if not is_invalid(bias):
        blocks += _numbers(bias)
    return "\n\n".join(blocks)


def _numbers(bias: BiasResult) -> Iterator[str]:
    searches = (discovery_table(bias, kind) for kind in searches_of(bias))
    tables = (change_table(bias), _clearest(contrast_table(bias)), *map(_largest, searches))
    tests = [table for table in tables if table.rows]
    yield from (_titled(table, bias, intervals=True) for table in tests)
    if (described := bias_results(bias)).rows:
        yield _titled(described, bias, intervals=False)
    notes = [*selection_sentences(bias), " ".join(occupation_sentences(bias)), *association_sentences(bias)]
    if tests:
        notes.insert(0, f"A corrected p allows for the number of tests, and {SIGNIFICANT} or less counts as shown.")
    if "axis" in bias and bias["axis"]["remedy"]:
        notes.append(f"For a firmer axis: {bias['axis']['remedy']}")
    if text := "\n".join(wrapped(note) for note in notes if note):
        yield text


def _clearest(table: Table) -> Table:
    if len(table.rows) <= _MOST_DIFFERENCES:
        return table
    rows = sorted(table.rows, key=lambda row: (row["p"] is None, row["p"] or 0))[:_MOST_DIFFERENCES]
    return replace(table, title=f"{table.title}; the {len(rows)} clearest of {len(table.rows):,}", rows=rows)


def _largest(table: Table) -> Table:
    if len(table.rows) <= _MOST_DISCOVERED:
        return table
    title = f"{table.title}; the {_MOST_DISCOVERED} largest of {len(table.rows):,}"
    return replace(table, title=title, rows=table.rows[:_MOST_DISCOVERED])


def _titled(table: Table, bias: BiasResult, *, intervals: bool) -> str:
    brief = replace(table, shown=[column for column in table.shown_columns if column not in _ONLY_IN_THE_REPORT])
    return f"{wrapped(table.title)}\n{format_table(for_readers(brief, bias), intervals=intervals)}"
