"""Stored formats. Each file names its format and version, and equal content gives equal bytes."""

import csv
import hashlib
import json
import os
import shutil
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from genderlens.errors import InputError, InputWarning

Array = NDArray[Any]
Json = dict[str, Any]


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Give a scratch path that replaces `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid4().hex[:8]}.tmp")  # hosts that share a disk share process ids too
    try:
        yield scratch
        with scratch.open("rb") as stream:
            os.fsync(stream.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def content_hash(path: Path) -> str:
    """Return the SHA-256 of a file's bytes, or of the names and hashes of what a folder holds."""
    if path.is_dir():
        entries = [(entry.name, content_hash(entry)) for entry in sorted(path.iterdir())]
        return hashlib.sha256(json.dumps(entries).encode()).hexdigest()
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def new_checkpoint(path: Path) -> Iterator[Path]:
    """Give a scratch path as `atomic` does, and record the hash that `has_checkpoint` will ask for."""
    with atomic(path) as scratch:
        yield scratch
        record_hash(path, of=scratch)


def has_checkpoint(path: Path) -> bool:
    """Tell whether work can resume from this file. A damaged one is dropped, with a warning."""
    if not path.exists():
        return False
    if not (is_whole := matches_hash(path)):
        drop_checkpoint(path)
    return is_whole


def drop_checkpoint(path: Path) -> None:
    """Delete a damaged checkpoint's file, and say so."""
    path.unlink(missing_ok=True)
    message = f"{path}: this checkpoint is damaged, so it is dropped and its work is done again."
    warnings.warn(message, InputWarning, stacklevel=1)


def record_hash(path: Path, *, of: Path | None = None) -> None:
    """Note, beside a file or folder, its hash or that `of` what is about to replace it.

    Earlier hashes stay, so a kill before the replacement leaves the earlier checkpoint valid.
    """
    with _hashes(path).open("ab") as stream:
        stream.write(f"{content_hash(of or path)}\n".encode())
        stream.flush()
        os.fsync(stream.fileno())


def matches_hash(path: Path) -> bool:
    """Tell whether a file or folder can be read, and is as `record_hash` saw it."""
    try:
        return content_hash(path).encode() in _hashes(path).read_bytes()
    except OSError:
        return False


def _hashes(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def link_or_copy(source: Path, destination: Path) -> None:
    """Make a hard link, which takes no space. Across disks there is none, and the file is copied."""
    try:
        destination.hardlink_to(source.resolve())
    except OSError:
        shutil.copyfile(source, destination)


def copy_tree(source: Path, destination: Path, *, link: bool) -> None:
    """Copy a file or a folder, by hard links if `link` allows them."""
    copy = link_or_copy if link else shutil.copyfile
    if source.is_dir():
        shutil.copytree(source, destination, copy_function=lambda *paths: copy(*map(Path, paths)))
    else:
        copy(source, destination)


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    """Write indented UTF-8 JSON atomically. NaN and infinity are refused."""
    with atomic(path) as scratch:
        scratch.write_text(json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n", "utf-8")


def write_csv(path: Path, rows: Sequence[Mapping[str, Any]], *, header: Iterable[str] = ()) -> None:
    """Write a table for people, which has the columns `header` if it has no rows.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.
    """

    def cell(value: Any) -> Any:
        return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value

    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        if columns := list(rows[0] if rows else header):
            writer.writerow(map(cell, columns))
        writer.writerows(map(cell, row.values()) for row in rows)


def write_table(path: Path, rows: Iterable[Iterable[str]]) -> None:
    """Write an input for genderlens itself, header first, with every cell as it is."""
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(rows)


@dataclass(frozen=True)
class Format:
    """A format is a kind of stored file, written as JSON or as an npz archive with a JSON header."""

    name: str
    version: int
    oldest: int | None = None
    """The first version that its reader still takes, if that is not the current one."""

    @property
    def header(self) -> Json:
        return {"format": f"genderlens-{self.name}", "version": self.version}

    def check(self, found: Any, path: Path) -> Json:
        """Return the content without its header, or refuse a file of another format."""
        if not isinstance(found, dict) or found.get("format") != self.header["format"]:
            raise self._unreadable(path)
        if found.get("version") not in range(self.oldest or self.version, self.version + 1):
            problem = f"this {self.name} file has format version {found.get('version')}"
            message = f"{problem}, and this release reads version {self.version}. Upgrade genderlens."
            raise InputError(message, file=path)
        return {key: value for key, value in found.items() if key not in self.header}

    def write(self, path: Path, content: Mapping[str, Any]) -> None:
        write_json(path, {**self.header, **content})

    def read(self, path: Path) -> Json:
        with self._reading(path):
            return self.check(json.loads(path.read_bytes()), path)

    def write_arrays(self, path: Path, content: Mapping[str, Any], **arrays: Array) -> None:
        """Write an npz archive atomically, with `content` in its JSON header."""
        header = np.frombuffer(json.dumps({**self.header, **content}).encode(), np.uint8)
        with atomic(path) as scratch, scratch.open("wb") as stream:
            np.savez(stream, allow_pickle=False, header=header, **arrays)

    def read_arrays(self, path: Path) -> tuple[Json, dict[str, Array]]:
        """Return the content and the arrays that `write_arrays` was given."""
        with self._reading(path), path.open("rb") as stream, np.lib.npyio.NpzFile(stream) as archive:
            content = self.check(json.loads(archive["header"].tobytes()), path)
            return content, {name: archive[name] for name in archive.files if name != "header"}

    @contextmanager
    def _reading(self, path: Path) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot be read ({error.strerror}). Check the path.", file=path) from error
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise self._unreadable(path) from error

    def _unreadable(self, path: Path) -> InputError:
        message = f"not a genderlens {self.name} file, or a damaged one. Check the path, or make the file again."
        return InputError(message, file=path)
