"""Gets a public dataset from the mirror or from its address, and verifies it."""

import hashlib
import os
import shutil
from contextlib import nullcontext
from pathlib import Path

from filelock import FileLock

from genderlens.errors import InputError, UnavailableError
from genderlens.pipeline.catalogue import Dataset
from genderlens.pipeline.checksums import checksum
from genderlens.pipeline.download import download, why_unreachable
from genderlens.pipeline.sources import Download, Mirrored, Sharded
from genderlens.progress import Progress, silent
from genderlens.storage import atomic, link_or_copy

MIRROR_VARIABLE = "GENDERLENS_MIRROR"


def obtain(dataset: Dataset, store: Path, *, huge: bool = False, progress: Progress = silent) -> Path:
    """Return the dataset's verified file in `store`, which keeps it when DVC clears a stage's outputs.

    A `huge` file is linked from the mirror, and downloaded while no other is: Wikimedia allows few connections.
    """
    if kept := _kept(dataset, store):
        return kept
    for source, mirrored in _in_mirror(dataset):
        if problem := _mismatch(mirrored, source.checksum, dataset):
            raise InputError(f"{problem}. Replace the mirror's copy, or remove it to download one.", file=mirrored)
        with atomic(_place(source, store)) as scratch:
            (link_or_copy if huge else shutil.copyfile)(mirrored, scratch)
        return _place(source, store)
    if dataset.download is None:
        raise UnavailableError(describe_missing(dataset, "it has no download address"))
    destination = _place(dataset.download, store)
    partial = destination.parent / "partial" / destination.name
    with FileLock(store / "huge.lock") if huge else nullcontext():
        download(dataset.download.url, partial, checked=bool(dataset.download.checksum), progress=progress)
    if problem := _mismatch(partial, dataset.download.checksum, dataset):
        partial.unlink()
        raise InputError(
            f"{problem}. The download was discarded. Run again; if the publisher has changed the file, give the "
            "dataset a new entry in data/catalogue.yaml.",
            file=dataset.download.url,
        )
    return partial.replace(destination)


def why_unavailable(dataset: Dataset, store: Path) -> str | None:
    """None if `obtain` has somewhere to get the dataset from."""
    if dataset.shards:
        absent = _absent_shard(dataset.shards)
        return why_unreachable(dataset.shards.url + absent) if absent else None
    if _is_local(dataset, store):
        return None
    return why_unreachable(dataset.download.url) if dataset.download else "it has no download address"


def is_at_hand(dataset: Dataset, store: Path) -> bool:
    """Whether it can be read in a few minutes, without being downloaded or generated."""
    return not dataset.is_huge and bool(dataset.path or dataset.builtin == "sotu" or _is_local(dataset, store))


def describe_missing(dataset: Dataset, reason: str) -> str:
    mirror = os.environ.get(MIRROR_VARIABLE) or f"${MIRROR_VARIABLE}"
    if shards := dataset.shards:
        address = shards.url + (_absent_shard(shards) or "")
        return f"{dataset.title} at {address}: {reason}. Put it and the other shards in {mirror}/{shards.mirror}"
    address = f" at {dataset.download.url}" if dataset.download else ""
    return f"{dataset.title}{address}: {reason}. Put the file at {mirror}/{_mirror_path(_sources(dataset)[-1])}"


def mirrored_shard(shards: Sharded, name: str) -> Path | None:
    mirror = os.environ.get(MIRROR_VARIABLE)
    return path if mirror and (path := Path(mirror, shards.mirror, name)).is_file() else None


def _is_local(dataset: Dataset, store: Path) -> bool:
    return bool(_in_mirror(dataset)) or any(_place(source, store).exists() for source in _sources(dataset))


def _absent_shard(shards: Sharded) -> str | None:
    """The first that would have to be downloaded."""
    return next(
        (name for name in shards.names(shards.unigrams + shards.fivegrams) if not mirrored_shard(shards, name)), None
    )


def _sources(dataset: Dataset) -> list[Mirrored | Download]:
    return [source for source in (dataset.mirror, dataset.download) if source]


def _place(source: Mirrored | Download, store: Path) -> Path:
    """Keyed by the source, so that a changed address or checksum never finds an old file."""
    key = hashlib.sha256(source.model_dump_json().encode()).hexdigest()[:16]
    return store / key / Path(_mirror_path(source)).name


def _kept(dataset: Dataset, store: Path) -> Path | None:
    for source in _sources(dataset):
        path = _place(source, store)
        if path.exists() and not _mismatch(path, source.checksum, dataset):
            return path
    return None


def _mirror_path(source: Mirrored | Download) -> str:
    """A mirror holds the catalogued copy, or at its top the published file, downloaded by hand."""
    return source.name if isinstance(source, Download) else source.path


def _in_mirror(dataset: Dataset) -> list[tuple[Mirrored | Download, Path]]:
    mirror = os.environ.get(MIRROR_VARIABLE)
    places = [(source, Path(mirror, _mirror_path(source))) for source in _sources(dataset)] if mirror else []
    return [(source, path) for source, path in places if path.is_file()]


def _mismatch(path: Path, expected: str | None, dataset: Dataset) -> str | None:
    if expected is None:
        return None
    try:
        found = checksum(path, expected.partition(":")[0], include=dataset.include)
    except InputError:
        return "the file is damaged and cannot be unpacked"
    return None if found == expected else f"the checksum is {found}, and the catalogue expects {expected}"
