"""The tables that end the report: what was left out, the settings, and the hashes."""

import json
from collections.abc import Iterator

from genderlens.report.table import Table
from genderlens.storage import Json


def closing_tables(summary: Json) -> Iterator[Table]:
    rows = [
        {"stage": stage, "left out": reason, "count": count}
        for stage, counts in summary["dropped"].items()
        for reason, count in counts.items()
    ]
    yield Table("left-out", "What each stage left out", rows, {"count": ","})
    settings = {key: json.dumps(value, ensure_ascii=False) for key, value in summary["settings"].items()}
    provenance = summary.get("provenance", {})
    for name, title, columns, values in (
        ("settings", "Every setting", ("key", "value"), settings),
        ("input-hashes", "The inputs", ("input", "hash"), provenance.get("inputs")),
        ("result-hashes", "Each stage's result", ("stage", "hash"), provenance.get("stages")),
        ("versions", "The software", ("package", "version"), provenance.get("versions")),
    ):
        if values:
            yield Table(name, title, [dict(zip(columns, item, strict=True)) for item in values.items()])
