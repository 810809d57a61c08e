"""Files that cannot be read as a stream, and zip files that lie in a folder."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from genderlens.corpus.files import Member, members


@contextmanager
def on_disk(member: Member) -> Iterator[Path]:
    """The file itself, or a temporary copy of one that is compressed or in an archive."""
    if type(member.stream.raw) is io.BufferedReader:
        yield Path(member.label)
        return
    with TemporaryDirectory() as folder:
        with (copy := Path(folder, member.path.name)).open("wb") as stream:
            stream.writelines(member.chunks())
        yield copy


def unzipped_members(path: Path) -> Iterator[Member]:
    """As `members`, with the files of each zip file in its place."""
    for member in members(path):
        if member.path.suffix.lower() != ".zip":
            yield member
            continue
        with on_disk(member) as archive:
            for inner in members(archive):
                yield replace(inner, path=member.path.parent / inner.path, label=f"{member.label}:{inner.path}")
