"""The short result table that a run prints."""

import textwrap
from collections.abc import Mapping

from genderlens.report.bias_sentences import (
    association_sentences,
    baseline_sentences,
    direction_sentences,
    occupation_sentences,
)
from genderlens.report.bias_tables import bias_results, word_changes
from genderlens.report.bias_terms import all_corpora, poles
from genderlens.report.comparisons import headline_results
from genderlens.report.leaks import audit_sentence
from genderlens.report.table import NOTE, Table
from genderlens.report.transfer import transfer_sentence
from genderlens.report.vectors import vector_sentences
from genderlens.report.verdicts import all_verdicts
from genderlens.storage import Json

_WIDTH = 100


def format_summary(summary: Json) -> str:
    parts = []
    if gender := summary["gender"]:
        names = ", ".join(
            f"{language['name']} ({language['corpus']['tokens']:,} tokens)" for language in gender.values()
        )
        title = textwrap.fill(f"Grammatical gender: {names}", _WIDTH, subsequent_indent="  ")
        parts.append(f"{title}\n{_format_table(headline_results(gender))}")
        # Sentences are not wrapped, so that each can be copied or searched for whole.
        transfer = summary.get("transfer", {})
        for heading, sentences in {
            "Leaks": [audit_sentence(each["name"], each["audit"]) for each in gender.values() if "audit" in each],
            "Verdicts": [
                f"{verdict['verdict']:<12}  {verdict['sentence']}"
                for language in gender.values()
                for verdict in all_verdicts(language)
            ],
            "Meaning or grammar?": [transfer_sentence(transfer, condition) for condition in transfer],
        }.items():
            parts.append("\n  ".join([heading, *sentences]) if sentences else "")
    if sentences := vector_sentences(summary):
        parts.append("\n  ".join(["Your vectors", *sentences]))
    parts += map(format_bias, all_corpora(summary))
    parts.append(
        "\n".join(textwrap.fill(f"Warning: {text}", _WIDTH, subsequent_indent="  ") for text in summary["warnings"])
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def result_tables(summary: Json) -> dict[str, Table]:
    """The main table of the gender study and of each dated corpus, by a name that is a slug."""
    tables = {"gender": headline_results(summary["gender"])} if summary["gender"] else {}
    tables |= {f"bias-{bias['corpus']['name']}": bias_results(bias) for bias in all_corpora(summary)}
    return {name: table for name, table in tables.items() if table.rows}


def format_bias(bias: Json) -> str:
    """The results of one corpus, without its warnings. Sentences are not wrapped."""
    lines = [
        f"Bias over time: {bias['name']} ({bias['corpus']['tokens']:,} tokens); positive is {poles(bias)[1]}",
        *(_format_table(table) for table in (bias_results(bias), word_changes(bias)) if table.rows),
    ]
    for sentences in (direction_sentences, occupation_sentences, association_sentences, baseline_sentences):
        lines += [f"  {sentence}" for sentence in sentences(bias)]
    return "\n".join(lines)


def format_rows(rows: Mapping[str, str]) -> str:
    return "\n".join(f"  {label:<25}{text}" for label, text in rows.items())


def _format_table(table: Table) -> str:
    """A row's note takes the place of its numbers."""
    columns = []
    for column in table.shown_columns:
        if column != NOTE:
            cells = [column, *(table.show(column, row[column]) for row in table.rows)]
            align = str.rjust if column in table.formats else str.ljust
            columns.append([align(cell, max(map(len, cells))) for cell in cells])
    lines = []
    for line, note in zip(zip(*columns, strict=True), [None, *(row.get(NOTE) for row in table.rows)], strict=True):
        start = f"  {line[0]}  "
        if note:
            lines.append(textwrap.fill(note, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start)))
        else:
            lines.append((start + "  ".join(line[1:])).rstrip())
    return "\n".join(lines)
