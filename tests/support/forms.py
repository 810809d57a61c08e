"""One table, in the ways that people save it."""

import csv
import gzip
import io
import json
import tarfile
import unicodedata
import zipfile

import pandas as pd
from openpyxl import Workbook

from genderlens.corpus.dated.documents import dated_documents
from genderlens.corpus.dated.tables import Reading
from genderlens.corpus.text import normalise


def delimited(rows, delimiter=",", end="\n", quoting=csv.QUOTE_MINIMAL):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, quoting=quoting).writerows(rows)
    return stream.getvalue().replace("\r\n", end)


def workbook(*sheets):
    book = Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(list(row))
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def tarred(name, content):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w") as archive:
        (entry := tarfile.TarInfo(name)).size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    return stream.getvalue()


def _titled(rows):
    return [["Collected for the thesis, second version; do not edit"], [], *rows]


def _gapped(rows):
    return [each for row in rows for each in (row, [], [""] * len(row))]


def _changed(rows, change):
    return [[change(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]


FORMS = {
    "commas.csv": delimited,
    "semicolons.csv": lambda rows: delimited(rows, ";"),
    "tabs.tsv": lambda rows: delimited(rows, "\t"),
    "tabs-named-csv.csv": lambda rows: delimited(rows, "\t"),
    "quoted.csv": lambda rows: delimited(rows, quoting=csv.QUOTE_ALL),
    "separator-line.csv": lambda rows: "sep=;\n" + delimited(rows, ";"),
    "spare-columns.csv": lambda rows: delimited([["", *row, "", ""] for row in rows]),
    "padded.csv": lambda rows: delimited(_changed(rows, " {}\u00a0".format)),
    "workbook.xlsx": workbook,
    "titled.xlsx": lambda rows: workbook([["Notes"]], [["", *row] for row in _gapped(_titled(rows))]),
    "marked.csv": lambda rows: delimited(rows).encode("utf-8-sig"),
    "utf-16.txt": lambda rows: delimited(rows, "\t", "\r\n").encode("utf-16"),
    "utf-16-be.csv": lambda rows: ("\ufeff" + delimited(rows)).encode("utf-16-be"),
    "utf-16-unmarked.csv": lambda rows: delimited(rows).encode("utf-16-le"),
    "utf-32.csv": lambda rows: delimited(rows).encode("utf-32"),
    "windows.csv": lambda rows: delimited(rows, ";", "\r\n").encode("cp1252"),
    "crlf.csv": lambda rows: delimited(rows, end="\r\n"),
    "cr.csv": lambda rows: delimited(rows, end="\r"),
    "no-last-end.csv": lambda rows: delimited(rows).rstrip(),
    "titled.csv": lambda rows: delimited(_titled(rows)),
    "empty-rows.csv": lambda rows: delimited(_gapped(rows)),
    "upper-case.csv": lambda rows: delimited(_changed(rows, str.upper)),
    "title-case.csv": lambda rows: delimited(_changed(rows, str.title)),
    "decomposed.csv": lambda rows: unicodedata.normalize("NFD", delimited(rows)),
    "decomposed.xlsx": lambda rows: workbook(_changed(rows, lambda cell: unicodedata.normalize("NFD", cell))),
    "packed.csv.gz": lambda rows: gzip.compress(delimited(rows).encode()),
    "all-at-once.csv": lambda rows: delimited(_gapped(_titled(_changed(rows, str.upper))), ";", "\r").encode("cp1252"),
}
NAMED_COLUMN_FORMS = {
    "reversed.csv": lambda rows: delimited([row[::-1] for row in rows]),
    "lines.jsonl": lambda rows: "".join(json.dumps(dict(zip(rows[0], row, strict=True))) + "\n" for row in rows[1:]),
    "frame.parquet": lambda rows: pd.DataFrame(rows[1:], columns=rows[0]).to_parquet(),
}


def read_dated(path, dropped, **columns):
    """Each document's year and normalised text."""
    return ((date.year, normalise(text)) for text, date, _ in dated_documents(path, Reading(**columns), dropped))
