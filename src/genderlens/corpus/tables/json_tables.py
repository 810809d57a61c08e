"""Tables in JSON: an object on each line, a list of objects, or one object as pandas writes it."""

import datetime
import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from genderlens.corpus.files import Member
from genderlens.corpus.tables.columns import Columns, Row, column_name
from genderlens.errors import InputError

OPENING = re.compile(r'\s*(\[\s*)?\{\s*"')

_REMEDY = "Write one whole object on each line, or a list of objects."
_EPOCH, _DAY = datetime.datetime(1970, 1, 1), 86_400_000
_DATE_NAME = re.compile(r"date|time|published|_at$")


def parse_json(text: str, *, file: str, line: int = 1, remedy: str) -> Any:
    """Parse JSON that starts on `line` of `file`, or refuse it with the line at fault and the `remedy`."""
    try:
        return json.loads(text.rstrip())
    except json.JSONDecodeError as error:
        cause, offset = error.msg, error.lineno - 1
    except (ValueError, RecursionError):
        cause, offset = "a number too long, or nested too deeply", 0
    raise InputError(f"this is not valid JSON ({cause}). {remedy}", file=file, line=line + offset)


def read_json(member: Member, columns: Columns) -> Iterator[Row]:
    """Yield the rows. A column with dots in its name, such as `user.name`, may lie in nested objects."""
    nested = [name.split(".") for name in chain(*columns.required) if "." in name]
    for earlier, (unit, number, record) in enumerate(_records(member)):
        row = Row(member.label, unit, number, {})
        if not isinstance(record, dict):
            raise InputError('this is no object. Write it like {"year": 1987, "text": "..."}.', file=row.place)
        record = _dated(record) | {
            ".".join(keys): value for keys in nested if (value := _within(record, keys)) is not None
        }
        names = [column_name(key) for key in record]
        if not (positions := columns.find(names, file=row.place)):
            if not earlier:
                raise columns.missing("Give every object these keys.", file=row.place, found=names)
            keys = " and ".join(column[0] for column in columns.required)
            raise InputError(f"the object needs the keys {keys}. Add what it lacks, or remove it.", file=row.place)
        values = list(record.values())
        yield row._replace(cells={name: values[position] for name, position in positions.items()})


def _within(value: Any, keys: list[str]) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _records(member: Member) -> Iterator[tuple[str, int, Any]]:
    """Yield each record with the unit and the number that messages name it by."""
    lines = ((number, line) for number, line in enumerate(member.lines(), 1))
    filled = ((number, line) for number, line in lines if line.strip())
    number, first = next(filled)
    if first.lstrip().startswith("[") or first.strip() == "{":
        text = "".join([first, *(line for _, line in lines)])
        whole = parse_json(text, file=member.label, line=number, remedy=_REMEDY)
        rows = whole if isinstance(whole, list) else _rows_of(whole)
    else:
        whole, second = parse_json(first, file=member.label, line=number, remedy=_REMEDY), [*islice(filled, 1)]
        if second or (rows := _rows_of(whole)) is None:
            yield "line", number, whole
            for number, line in chain(second, filled):
                yield "line", number, parse_json(line, file=member.label, line=number, remedy=_REMEDY)
            return
    for number, record in enumerate([whole] if rows is None else rows, 1):
        yield "record", number, record


def _rows_of(whole: dict[str, Any]) -> list[Any] | None:
    """Return the rows of an object that is a whole table, or None if it is one row."""
    if not all(isinstance(value, dict | list) for value in whole.values()):
        return None
    data, names = whole.get("data"), whole.get("columns")
    if isinstance(data, list):
        is_split = isinstance(names, list) and all(isinstance(cells, list) for cells in data)
        return [dict(zip(map(str, names or ()), cells, strict=False)) for cells in data] if is_split else data
    if all(key.isdecimal() and isinstance(row, dict) for key, row in whole.items()):
        return list(whole.values())
    by_key = {name: cells if isinstance(cells, dict) else dict(enumerate(cells)) for name, cells in whole.items()}
    keys = dict.fromkeys(chain(*by_key.values()))
    return [{name: cells.get(key) for name, cells in by_key.items()} for key in keys]


def _dated(row: dict[str, Any]) -> dict[str, Any]:
    """pandas writes dates as milliseconds since 1970. Only 13 digits, or 11 in whole days, are sure to be those."""
    for name, cell in row.items():
        is_sure = type(cell) is int and (10**10 if cell % _DAY == 0 else 10**12) <= abs(cell) < 10**13
        if is_sure and _DATE_NAME.search(name.lower()):
            row[name] = _EPOCH + datetime.timedelta(milliseconds=cell)
    return row
