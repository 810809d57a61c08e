"""The rows of a table in any format: delimited text, JSON, Parquet or xlsx, told apart by their content."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from genderlens.corpus.files import Member, on_disk
from genderlens.corpus.limits import whole_allowance
from genderlens.corpus.tables.columns import Columns, Row, column_name
from genderlens.corpus.tables.delimited import parse_table
from genderlens.corpus.tables.workbooks import is_workbook, read_workbook
from genderlens.errors import InputError

_PARQUET = b"PAR1"
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_PARQUET_ROWS = 256


def read_records(member: Member, columns: Columns, dropped: Counter[str], *, quoted: bool = True) -> Iterator[Row]:
    """Yield a table's rows with their cells in `columns`. Without `quoted`, delimited text has no quoted cells."""
    if member.start().startswith(_PARQUET):
        return _read_parquet(member, columns)
    if is_workbook(member):
        return read_workbook(member, columns, dropped)
    if opening := _JSON.match(member.head()):
        return _read_json(member, columns, is_list=bool(opening[1]))
    rows = parse_table(member.lines(), columns, file=member.label, quoted=quoted)
    return (Row(member.label, "line", line, cells) for line, cells in rows)


def parse_json(text: str, *, file: str, line: int = 1, remedy: str) -> Any:
    """Parse JSON that starts on `line` of `file`, or refuse it with the line at fault and the `remedy`."""
    try:
        return json.loads(text.rstrip())
    except json.JSONDecodeError as error:
        cause, offset = error.msg, error.lineno - 1
    except (ValueError, RecursionError):
        cause, offset = "a number too long, or nested too deeply", 0
    raise InputError(f"this is not valid JSON ({cause}). {remedy}", file=file, line=line + offset)


def _read_json(member: Member, columns: Columns, *, is_list: bool) -> Iterator[Row]:
    def parse(text: str, line: int) -> Any:
        remedy = "Write one whole object on each line, or a list of objects."
        return parse_json(text, file=member.label, line=line, remedy=remedy)

    numbered: Iterator[tuple[int, Any]]
    if is_list:
        numbered = enumerate(parse("".join(member.lines()), 1), 1)
    else:
        numbered = ((number, parse(line, number)) for number, line in enumerate(member.lines(), 1) if line.strip())
    for earlier, (number, record) in enumerate(numbered):
        row = Row(member.label, "record" if is_list else "line", number, {})
        if not isinstance(record, dict):
            raise InputError('this is no object. Write it like {"year": 1987, "text": "..."}.', file=row.place)
        if not (positions := columns.find([column_name(key) for key in record], file=row.place)):
            if not earlier:
                raise columns.missing("Give every object these keys.", file=row.place)
            keys = " and ".join(column[0] for column in columns.required)
            raise InputError(f"the object needs the keys {keys}. Add what it lacks, or remove it.", file=row.place)
        values = list(record.values())
        yield row._replace(cells={name: values[position] for name, position in positions.items()})


def _read_parquet(member: Member, columns: Columns) -> Iterator[Row]:
    import pyarrow
    from pyarrow import parquet

    try:
        with on_disk(member) as path, parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as table:
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            whole_allowance(path, member.label).charge(sum(group.total_byte_size for group in groups))
            names = table.schema_arrow.names
            if not (positions := columns.find([column_name(name) for name in names], file=member.label)):
                raise columns.missing(f"It has {', '.join(names[:20])}. Rename them.", file=member.label)
            batches = table.iter_batches(_PARQUET_ROWS, columns=[names[place] for place in positions.values()])
            for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
                yield Row(member.label, "row", number, {name: row[names[place]] for name, place in positions.items()})
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError, LookupError) as error:
        raise member.damaged("Parquet file", error) from error
