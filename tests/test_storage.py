import csv

import numpy as np
import pytest

from genderlens.errors import InputError
from genderlens.storage import Format, atomic, write_csv


def test_a_failed_write_keeps_the_old_file(write, tmp_path):
    path = write("result.txt", "old")
    with pytest.raises(RuntimeError), atomic(path) as scratch:
        scratch.write_text("half")
        raise RuntimeError
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("result.txt", "old")]


def test_formats_refuse_other_versions_and_other_files(tmp_path, write):
    path = tmp_path / "a.npz"
    Format("thing", 2).write_arrays(path, {"name": "ñ"}, values=np.arange(3))
    header, arrays = Format("thing", 2).read_arrays(path)
    assert (header, arrays["values"].tolist()) == ({"name": "ñ"}, [0, 1, 2])
    with pytest.raises(InputError, match="format version 2"):
        Format("thing", 1).read_arrays(path)
    for other in (path, write("text.npz", "words"), write("cut.npz", path.read_bytes()[:99])):
        with pytest.raises(InputError, match="not a genderlens other file"):
            Format("other", 2).read_arrays(other)


def test_corpus_text_never_becomes_a_spreadsheet_formula(tmp_path):
    write_csv(tmp_path / "t.csv", [{"word": "=1+1", "score": -0.5}, {"word": 'a,"b"', "score": 1}])
    rows = list(csv.reader((tmp_path / "t.csv").read_text().splitlines()))
    assert rows == [["word", "score"], ["'=1+1", "-0.5"], ['a,"b"', "1"]]
