"""Finds damage in a workspace's SQLite databases. A damaged one is set aside, since it may hold the user's notes."""

import shlex
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

from genderlens.console import say

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_JOURNALS = ("-wal", "-shm", "-journal")


def set_aside_if_damaged(path: Path, consequence: str) -> None:
    """Rename a database if it is damaged, and say so with the `consequence`. The caller holds its lock."""
    if not (damage := _damage_in(path)):
        return
    kept = _spare_name(path)
    for suffix in (*_JOURNALS, ""):  # a new database must not meet the old one's journal
        if (file := path.with_name(path.name + suffix)).exists():
            file.rename(kept.with_name(kept.name + suffix))
    say(f"Warning: {path} is damaged ({damage}). It is kept as {kept.name}, and a new one is started. {consequence}")


def command_to_set_aside(path: Path) -> str:
    """Return the command that renames a database, or its folder, for a fault that SQLite does not see."""
    return f"`{shlex.join(['mv', str(path), str(_spare_name(path))])}`"


def _spare_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-damaged-{number}") for number in count(1))
    return next(name for name in names if not any(name.parent.glob(f"{name.name}*")))


def _damage_in(path: Path) -> str | None:
    """Return what SQLite finds wrong with a database, or None. One that is absent, or only busy, is not damaged."""
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            database.text_factory = bytes  # a verdict may quote what is no longer text
            (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
            (page_bytes,) = database.execute("PRAGMA page_size").fetchone()
    except sqlite3.Error as error:
        return str(error) if error.sqlite_errorcode & 0xFF in _DAMAGE else None  # the low byte is the main code
    except UnicodeDecodeError:  # SQLite's message quotes the damaged schema
        return "its schema is malformed"
    if verdict != b"ok":
        return "some of its pages are malformed"
    size = path.stat().st_size
    return "it is cut short" if size == 0 or size % page_bytes else None
