"""The rows of a table in any format: delimited text, JSON, Parquet or xlsx, told apart by their content."""

from collections import Counter
from collections.abc import Iterator

from genderlens.corpus.files import Member, on_disk
from genderlens.corpus.limits import whole_allowance
from genderlens.corpus.tables.columns import Columns, Row, column_name
from genderlens.corpus.tables.delimited import parse_table
from genderlens.corpus.tables.json_tables import OPENING, parse_json, read_json
from genderlens.corpus.tables.workbooks import is_workbook, read_workbook

__all__ = ["DELIMITED", "parse_json", "read_records", "table_format"]

DELIMITED, _JSON, _PARQUET, _XLSX = "CSV or TSV", "JSON", "Parquet", "xlsx"
_PARQUET_ROWS = 256


def table_format(member: Member) -> str:
    """Return the name of a table's format."""
    if member.start().startswith(b"PAR1"):
        return _PARQUET
    if is_workbook(member):
        return _XLSX
    return _JSON if OPENING.match(member.head()) else DELIMITED


def read_records(member: Member, columns: Columns, dropped: Counter[str], *, quoted: bool = True) -> Iterator[Row]:
    """Yield a table's rows with their cells in `columns`. Without `quoted`, delimited text has no quoted cells."""
    if (kind := table_format(member)) == _PARQUET:
        return _read_parquet(member, columns)
    if kind == _XLSX:
        return read_workbook(member, columns, dropped)
    if kind == _JSON:
        return read_json(member, columns)
    rows = parse_table(member.lines(), columns, file=member.label, quoted=quoted)
    return (Row(member.label, "line", line, cells) for line, cells in rows)


def _read_parquet(member: Member, columns: Columns) -> Iterator[Row]:
    import pyarrow
    from pyarrow import parquet

    try:
        with on_disk(member) as path, parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as table:
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            whole_allowance(path, member.label).charge(sum(group.total_byte_size for group in groups))
            names = table.schema_arrow.names
            if not (positions := columns.find(found := list(map(column_name, names)), file=member.label)):
                raise columns.missing("Rename them.", file=member.label, found=found)
            batches = table.iter_batches(_PARQUET_ROWS, columns=[names[place] for place in positions.values()])
            for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
                yield Row(member.label, "row", number, {name: row[names[place]] for name, place in positions.items()})
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError, LookupError) as error:
        raise member.damaged("Parquet file", error) from error
