import re
import sqlite3
import sys
from contextlib import closing

from support.study import call

CREATE = """
import asyncio, pathlib
from prefect.server.database import provide_database_interface
from genderlens.execution.run_server import create_database
create_database(pathlib.Path("ours.db"))
asyncio.run(provide_database_interface().create_db())
"""


def statements(path):
    """The order of a table's constraints varies, and so do the ids and times of its first rows."""
    with closing(sqlite3.connect(path)) as database:
        text = re.sub(r"[\d-]{10} [\d:.]+|[\da-f-]{36}", "", "\n".join(database.iterdump()))
    return sorted(line.rstrip(", ") for line in text.splitlines())


def test_a_new_database_is_the_one_that_prefect_would_make(tmp_path, monkeypatch):
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path))
    call(tmp_path, sys.executable, "-c", CREATE)
    ours = statements(tmp_path / "ours.db")
    assert ours == statements(tmp_path / "prefect.db")
    assert any(line.startswith("CREATE TABLE") and "flow_run" in line for line in ours)
