"""Says what was read of a corpus, in the same words wherever it is said."""

from genderlens.corpus.account import Facts
from genderlens.phrases import in_words, some

_LISTED_COLUMNS = 20


def reading_rows(facts: Facts) -> dict[str, str]:
    """Return the lines that apply to a corpus, by their labels."""
    several = len(facts["encodings"]) > 1
    encodings = [f"{name} ({count:,})" if several else name for name, count in facts["encodings"].items()]
    rows = {
        "Files": in_words([f"{kind} ({count:,})" for kind, count in facts["files"].items()]),
        "Encoding": in_words(encodings),
        "Text from": _columns(facts["texts"]),
        "Dates from": in_words(facts["dates"]),
        "Other columns": some(facts["others"], most=_LISTED_COLUMNS),
        "Documents": f"{facts['documents']:,}" if facts["documents"] else "",
        "Years": " to ".join(map(str, dict.fromkeys(facts["years"]))),
    }
    return {label: text for label, text in rows.items() if text}


def reading_lines(facts: Facts) -> list[str]:
    """Return the lines about files and columns, for a command that gives its own totals."""
    return [f"{label}: {text}" for label, text in reading_rows(facts).items() if label != "Documents"]


def _columns(names: list[str]) -> str:
    if len(names) > 1:
        return f"the columns {in_words(names)}, whichever is whole"
    return f"the column {names[0]}" if names else ""
