"""The texts of a table: which column has them whole, and whether they were cut."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from statistics import quantiles
from typing import Any

from genderlens.corpus.document import WHOLE_TWEETS, Reading
from genderlens.corpus.files import Member
from genderlens.corpus.markup import without_markup
from genderlens.corpus.tables.columns import Row
from genderlens.corpus.tables.records import read_records, table_format
from genderlens.errors import InputError

_MISSING = re.compile(
    r"\s*(?:NA|#?N/A|n/a|<NA>|NaN|nan|None|null|NULL|\\N|\[deleted\]|\[removed\]|#NAME\?|#VALUE!|#REF!)\s*"
)
_ELLIPSIS = re.compile(r"(?:…|\.\.\.) ?(?:https://t\.co/\w+|\[\+[0-9]+ chars\])?\s*$")
_ELLIPSIS_LENGTH = 40
_SHARED_START = 20
_EXCEL_LIMIT, _NEAR_LIMIT = 32_767, 32_500
_SHORT_LIMIT = 255
"""Excel's older formats, and many databases, cut a cell here."""
_FEWEST_CUT, _SHARE_CUT, _SHARE_LOST = 5, 0.1, 0.1
_SPREAD_OF_CUTS = 0.2


def table_texts(member: Member, reading: Reading, dropped: Counter[str], *, dated: bool) -> Iterator[tuple[Row, str]]:
    """Yield each row, less its column of texts, with its text. Unless `dated` otherwise, it must have dates too.

    The first of the usual names is read, unless another column holds more of the same text.
    """
    kind, names, doubts = table_format(member), reading.texts, _Doubts()
    for row in read_records(member, reading.columns(dated=dated), dropped):
        try:
            texts = {name: _text(row.cells[name]) for name in names if name in row.cells}
        except ValueError as error:
            raise InputError(str(error), file=row.place) from error
        chosen = first = next(iter(texts))
        for name in islice(texts, 1, None):
            if _completes(name, texts[name], texts[chosen]):
                chosen = name
        if not texts[chosen] and isinstance(row.cells[chosen], str) and row.cells[chosen].strip():
            dropped["rows with a missing value, such as NA, for a text"] += 1
            continue
        reading.account.sources["texts"].add(chosen)
        doubts.take(row, chosen, texts)
        cells = {name: cell for name, cell in row.cells.items() if name not in (first, chosen)}
        yield row._replace(cells=cells), without_markup(texts[chosen], dropped)
    reading.account.file(member, kind)
    for fault, message in doubts.warnings(member.label):
        reading.account.warn(fault, message)


def _text(cell: Any) -> str:
    if isinstance(cell, bytes):
        try:
            cell = cell.decode()
        except UnicodeDecodeError as error:
            raise ValueError("the text is not UTF-8. Save it as UTF-8.") from error
    if isinstance(cell, list) and all(isinstance(part, str) for part in cell):
        return " ".join(cell)
    if isinstance(cell, list | dict):
        raise ValueError("the text is a nested structure. Give it as a string, or as a list of strings.")
    return "" if cell is None or _MISSING.fullmatch(text := str(cell)) else text.strip()


def _completes(name: str, text: str, shorter: str) -> bool:
    """Tell whether the column `name` has the whole of a text that was cut."""
    is_cut = _ends_in_ellipsis(shorter)
    if name in WHOLE_TWEETS:  # a retweet's own text starts with a name, and so may be the longer
        return len(text) > len(shorter) or (is_cut and bool(text) and not _ends_in_ellipsis(text))
    if len(text) <= len(shorter):
        return False
    if name.startswith("full"):
        return is_cut or text.startswith(shorter[:_SHARED_START])
    start = _ELLIPSIS.sub("", shorter) if is_cut else ""
    return len(start) >= _SHARED_START and text.startswith(start)


def _ends_in_ellipsis(text: str) -> bool:
    return bool(_ELLIPSIS.search(text[-_ELLIPSIS_LENGTH:]))


class _Doubts:
    """This gathers the signs that a table's texts are not whole."""

    def __init__(self) -> None:
        self._rows = self._longest = 0
        self._read, self._unread, self._cut = Counter[str](), Counter[str](), Counter[str]()
        self._places: dict[str, str] = {}
        self._lengths: Counter[int] = Counter()
        """Of the texts that end in an ellipsis."""

    def take(self, row: Row, chosen: str, texts: dict[str, str]) -> None:
        length = len(text := texts[chosen])
        self._rows, self._longest = self._rows + 1, max(self._longest, length)
        self._read[chosen] += length
        for name, other in texts.items():
            self._unread[name] += max(0, len(other) - length)
        # Saving as CSV changes the line ends, so a cut cell may be a little short of the limit.
        if length == _EXCEL_LIMIT or (_NEAR_LIMIT <= length < _EXCEL_LIMIT and text[-1].isalnum()):
            self._note("excel", row)
        elif length in (_SHORT_LIMIT - 1, _SHORT_LIMIT):  # the last character may have been a space
            self._note("short", row)
        elif _ends_in_ellipsis(text):
            self._note("ellipsis", row)
            self._lengths[length] += 1

    def warnings(self, file: str) -> Iterator[tuple[str, str]]:
        """Yield each kind of fault with its message."""
        for name, characters in self._unread.items():
            if characters > _SHARE_LOST * self._read.total():
                read = f"the column {self._read.most_common(1)[0][0]} was read"
                more = f"{name} has {characters:,} more characters"
                yield "rival", f"{file}: {read}, although {more}. Name the right one with --text-column."
        common = max(_FEWEST_CUT, _SHARE_CUT * self._rows)
        if self._cut["ellipsis"] >= common:  # people trail off at any length, and programs cut at about one
            low, middle, high = quantiles(self._lengths.elements())
            if high - low > _SPREAD_OF_CUTS * middle:
                del self._cut["ellipsis"]
        for fault, least, limit, cause in (
            ("excel", 1, _EXCEL_LIMIT, f"were cut at Excel's limit of {_EXCEL_LIMIT:,} characters"),
            ("short", common, _SHORT_LIMIT, f"stop at {_SHORT_LIMIT} characters, and seem cut"),
            ("ellipsis", common, self._longest, "end in an ellipsis, and seem cut"),
        ):
            if self._cut[fault] >= least and self._longest <= limit:
                found = f"{self._cut[fault]:,} of {self._rows:,} texts, this one first, {cause}"
                yield fault, f"{self._places[fault]}: {found}. Export the whole texts, as CSV or JSON Lines."

    def _note(self, fault: str, row: Row) -> None:
        self._cut[fault] += 1
        self._places.setdefault(fault, row.place)
