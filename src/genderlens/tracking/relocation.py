"""Points the workspace's own MLflow database at the workspace, after that was moved or copied.

MLflow stores where files lie by absolute path, and its client cannot change one, so the database is edited.
"""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote, urlsplit

from genderlens.console import say
from genderlens.pipeline.stage import STATE

FILES = f"{STATE}/mlflow-artifacts"
"""This folder of a workspace holds the files of its MLflow runs."""

_OWNERS = (("runs", "artifact_uri"), ("logged_models", "artifact_location"))
"""Each row of these tables has a folder of its own, which the column gives."""
_LOCATIONS = (
    *_OWNERS,
    ("experiments", "artifact_location"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
    ("trace_tags", "value"),
)


def follow_move(root: Path, database: Path) -> None:
    """Replace each earlier path of the workspace with `root`. Nothing at an earlier path is changed."""
    here = f"{(root / FILES).as_uri()}/"
    with closing(sqlite3.connect(database, timeout=60)) as connection:
        locations = [location or "" for (location,) in connection.execute("SELECT artifact_location FROM experiments")]
        ours = [each for each in locations if each.startswith("file:") and f"/{FILES}/" in each]
        for earlier in sorted({f"{each.rpartition(f'/{FILES}/')[0]}/{FILES}/" for each in ours} - {here}):
            names = {"earlier": earlier, "here": here}
            for table, column in _OWNERS:
                query = f"SELECT {column} FROM {table} WHERE instr({column}, :earlier) = 1"
                for (location,) in connection.execute(query, names).fetchall():
                    _bring_files(_path(location), _path(here + location.removeprefix(earlier)))
            with connection:
                for table, column in _LOCATIONS:
                    change = f"{column} = :here || substr({column}, length(:earlier) + 1)"
                    connection.execute(f"UPDATE {table} SET {change} WHERE instr({column}, :earlier) = 1", names)
            say(f"MLflow: this workspace was at {_path(earlier).parents[1]}. Its runs now point to their files here.")


def _bring_files(earlier: Path, here: Path) -> None:
    """An earlier release went on writing to the old path after a move, so some runs have their files only there."""
    if not here.exists() and os.access(earlier, os.R_OK):
        shutil.copytree(earlier, partial := here.with_name(f".{here.name}.tmp"), dirs_exist_ok=True)
        partial.rename(here)


def _path(uri: str) -> Path:
    return Path(unquote(urlsplit(uri).path, errors="surrogateescape"))
