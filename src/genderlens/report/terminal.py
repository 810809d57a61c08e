"""The short result table that a run prints."""

import textwrap

from genderlens.report.tables import Table, bias_results, gender_results
from genderlens.storage import Json

_WIDTH = 100


def format_summary(summary: Json) -> str:
    parts = []
    if gender := summary["gender"]:
        names = ", ".join(
            f"{language['name']} ({language['corpus']['tokens']:,} tokens)" for language in gender.values()
        )
        parts.append(f"Grammatical gender: {names}\n{_format_table(gender_results(gender))}")
    if bias := summary["bias"]:
        metrics = bias["metrics"]
        parts.append(
            f"Bias over time: {bias['name']} ({bias['corpus']['tokens']:,} tokens); positive is female\n"
            f"{_format_table(bias_results(bias))}\n"
            f"  The gender directions of {bias['years'][0]} and {bias['years'][-1]} have a cosine of "
            f"{metrics['first_to_last_similarity']:.2f}; it changes fastest in {metrics['fastest_year']}."
        )
    parts.append(
        "\n".join(textwrap.fill(f"Warning: {text}", _WIDTH, subsequent_indent="  ") for text in summary["warnings"])
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def _format_table(table: Table) -> str:
    columns = []
    for column in table.columns:
        cells = [column, *(table.show(column, row[column]) for row in table.rows)]
        if any(cells[1:]):
            align = str.rjust if column in table.formats else str.ljust
            columns.append([align(cell, max(map(len, cells))) for cell in cells])
    return "\n".join(("  " + "  ".join(line)).rstrip() for line in zip(*columns, strict=True))
