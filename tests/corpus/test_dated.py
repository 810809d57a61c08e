import csv
import datetime
import gzip
import io
import json
import shutil
import tarfile
import zipfile
from collections import Counter

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from genderlens.errors import InputError
from support.forms import read_dated

ROWS = [(datetime.date(1987, 3, 4), 'She said "no",\nand left.'), (datetime.date(1991, 12, 25), "=Año; nuevo")]
READ = [(1987, 'She said "no", and left.'), (1991, "=Año; nuevo")]
DESCRIPTION = "speech_id|chamber|date|speaker\n"


def read(path, **columns):
    return list(read_dated(path, Counter(), **columns))


def table(suffix, header, rows):
    """The bytes of a table, as the format's usual library writes it."""
    stream, text = io.BytesIO(), io.StringIO()
    records = [dict(zip(header, row, strict=True)) for row in rows]
    if suffix == "parquet":
        parquet.write_table(pyarrow.Table.from_pylist(records), stream)
    elif suffix == "xlsx":
        workbook = openpyxl.Workbook()
        workbook.active.append(["Notes"])
        sheet = workbook.create_sheet("Speeches")
        for row in (["A title"], header, *rows, []):
            sheet.append(row)
            for cell in sheet[sheet.max_row]:
                cell.data_type = "s" if isinstance(cell.value, str) else cell.data_type
        workbook.save(stream)
    elif suffix == "json":
        json.dump(records, text, default=str, indent=1)
    elif suffix == "jsonl":
        text.writelines(json.dumps(record, default=str) + "\n" for record in records)
    else:
        csv.writer(text, delimiter="," if suffix == "csv" else "\t").writerows([header, *rows])
    return stream.getvalue() or text.getvalue().encode()


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "jsonl", "parquet", "xlsx"])
def test_each_kind_of_table_alone_compressed_and_in_an_archive(write, suffix):
    content = table(suffix, ["Publication Date", "Full_Text"], ROWS)
    path = write(f"corpus/t.{suffix}", content)
    archive = shutil.make_archive(path.parent, "zip", path.parent)
    for corpus in (path, path.parent, type(path)(archive), write(f"t.{suffix}.gz", gzip.compress(content))):
        assert read(corpus) == READ


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "xlsx"])
def test_columns_of_other_names_must_be_named(write, suffix):
    path = write(f"t.{suffix}", table(suffix, ["Jahr", "Rede"], ROWS))
    assert read(path, date_column="Jahr", text_column="rede") == READ
    with pytest.raises(InputError, match=r"no header names the columns year, text.*date_column and text_column"):
        read(path)


@pytest.mark.parametrize(
    ("suffix", "place"),
    [
        ("csv", "line 3"),
        ("jsonl", "line 2"),
        ("json", "record 2"),
        ("parquet", "row 2"),
        ("xlsx", "sheet 'Speeches', row 4"),
    ],
)
def test_an_unreadable_date_names_file_place_cause_and_remedy(write, suffix, place):
    path = write(f"t.{suffix}", table(suffix, ["date", "text"], [("1987", "a"), ("1987-02-30", "b")]))
    with pytest.raises(InputError, match=rf"t\.{suffix}, {place}: '1987-02-30' is no date of the calendar\. Write it"):
        read(path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.jsonl", '{"year": 1987, "text": "a"}\n{"year": 1988,\n', "line 2: this is not valid JSON"),
        ("t.jsonl", '{"year": 1987, "text": "a"}\n{"text": "b"}\n', "line 2: the object needs the keys year and text"),
        ("t.jsonl", '{"year": 1987, "text": {"a": 1}}\n', "line 1: the text is a nested structure"),
        ("t.parquet", b"PAR1 cut short", "no whole Parquet file"),
        ("t.xlsx", b"PK\x03\x04 cut short", "no whole xlsx workbook"),
        ("t.xls", b"\xd0\xcf\x11\xe0", "Save it as xlsx"),
    ],
)
def test_damaged_tables(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read(write(name, content))


def test_the_debates_as_a_table_a_folder_and_an_archive(write, tmp_path):
    kaggle = write("un.csv", 'session,year,country,text\n25,1970,MAR,"\ufeffPeace and\nsecurity."\n')
    write("un/TXT/Session 25 - 1970/MAR_25_1970.txt", "\ufeffPeace and\rsecurity.")
    write("un/TXT/Session 25 - 1970/notes.txt", "No speech.")
    write("un/copy.csv", kaggle.read_bytes())
    with tarfile.open(tmp_path / "un.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "un", "un")
    assert read(kaggle) == read(tmp_path / "un") == read(tmp_path / "un.tar.gz") == [(1970, "Peace and security.")]


def test_a_folder_of_dated_files(write, tmp_path):
    write("own/1987/speech.txt", "a")
    write("own/1988-03-04 speech.txt.gz", gzip.compress(b"b"))
    write("own/1989.csv", "speaker,text\nAda,c\n")
    write("own/notes.txt", "undated")
    write("own/photo 1990.jpg", b"\xff\xd8")
    dropped = Counter()
    assert list(read_dated(tmp_path / "own", dropped)) == [(1987, "a"), (1988, "b"), (1989, "c")]
    assert dropped == {"files without a date": 1, "files that are not text": 1}


def test_the_numbers_of_a_long_series_are_no_years(write, tmp_path):
    for number in range(950, 2000, 50):
        write(f"dated/1980/{number:04}.txt", "a")
        write(f"undated/speech{number}.txt", "a")
    assert read(tmp_path / "dated") == [(1980, "a")] * 21
    with pytest.raises(InputError, match=r"speech950\.txt: neither its name nor its folder's has a date"):
        read(tmp_path / "undated")


def test_congress_joins_speeches_to_dates_by_id(write, tmp_path):
    write("hein/descr_097.txt", f"{DESCRIPTION}970000003|S|19820105|X\n970000001|H|19810105|X\n970000002|H|None|X\n")
    speeches = 'speech_id|speech\r\n970000001|"Señor | a\x85b\r\n970000002|undated\r\n970000003|later\r\n970000004|lost'
    write("hein/speeches_097.txt", speeches.encode("latin-1"))
    write("hein/097_SpeakerMap.txt", "speakerid|speech_id|lastname\n")
    dropped = Counter()
    assert list(read_dated(tmp_path / "hein", dropped)) == [(1981, '"Señor | a b'), (1982, "later")]
    assert dropped == {"speeches without a date": 2}
    with pytest.raises(InputError, match=r"with the descr_NNN\.txt that dates it"):
        read(tmp_path / "hein/speeches_097.txt")


def edition(file, name, congresses):
    with zipfile.ZipFile(file, "w") as archive:
        for congress in congresses:
            speech, year = f"{congress}0000001", 1787 + 2 * congress
            archive.writestr(f"hein-{name}/descr_{congress:03}.txt", f"{DESCRIPTION}{speech}|S|{year}0105|X\n")
            archive.writestr(f"hein-{name}/speeches_{congress:03}.txt", f"speech_id|speech\n{speech}|{name}\n")


def test_a_congress_in_both_editions_is_read_once(tmp_path):
    edition(tmp_path / "a.zip", "daily", [111, 112])
    edition(tmp_path / "b.zip", "bound", [43, 111])
    assert sorted(read(tmp_path)) == [(1873, "bound"), (2009, "bound"), (2011, "daily")]


def test_a_zip_whose_offsets_wrapped_at_32_bits(tmp_path):
    """The file has a hole of 4 GiB between two members, which no offset in it accounts for."""
    edition(stream := io.BytesIO(), "bound", [43, 111])
    hole = zipfile.ZipFile(stream).infolist()[2].header_offset
    with (path := tmp_path / "hein-bound.zip").open("wb") as file:
        file.write(stream.getvalue()[:hole])
        file.seek(hole + 2**32)
        file.write(stream.getvalue()[hole:])
    try:
        with zipfile.ZipFile(path) as archive, pytest.raises(zipfile.BadZipFile):
            archive.read("hein-bound/speeches_043.txt")
        assert read(path) == [(1873, "bound"), (2009, "bound")]
    finally:
        path.unlink()


def test_real_lines_of_the_congressional_record(mirror):
    speeches = read(mirror / "congress")
    assert [(year, len(text.split())) for year, text in speeches] == [(1981, 283), (1981, 55)]
