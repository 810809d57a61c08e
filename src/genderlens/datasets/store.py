"""Gets a public dataset from this machine or from its addresses, and verifies it.

The store is the folder that keeps datasets when DVC clears a stage's outputs. A file that was downloaded by hand lies
at the top of the store, or of the mirror.
"""

import hashlib
import json
import os
import shutil
import warnings
from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from urllib.parse import urljoin

from filelock import FileLock

from genderlens.datasets.catalogue import Dataset
from genderlens.datasets.checksums import SUMS, fault_in, fault_in_sums, read_sums
from genderlens.datasets.conversions import convert
from genderlens.datasets.download import DownloadError, download, why_unreachable
from genderlens.datasets.sources import Download, Mirrored, Sharded
from genderlens.errors import InputError, InputWarning, UnavailableError
from genderlens.progress import Progress, part_of, silent
from genderlens.storage import atomic, link_or_copy

MIRROR_VARIABLE = "GENDERLENS_MIRROR"


def obtain(dataset: Dataset, store: Path, *, huge: bool = False, progress: Progress = silent) -> Path:
    """Return the dataset's verified file, or its folder of parts, in the form that the study reads.

    A `huge` file is linked from the mirror, and downloaded while no other is: Wikimedia allows few connections.
    """
    if found := _stored_copy(dataset, store) or _copy_to_store(dataset, store, huge=huge):
        source, path = found
    elif dataset.download is None:
        raise UnavailableError(_describe_missing(dataset, store, {}))
    elif release := _other_release(dataset.download, store):
        source, path = dataset.download, release
        _warn(f"{path} is read in place of {source.addresses[0]}. It has no known checksum")
    else:
        source, path = dataset.download, _store_path(dataset.download, store)
        with FileLock(store / "huge.lock") if huge else nullcontext():
            _download(dataset, source, store, progress)
    if isinstance(source, Download) and source.convert:
        path = convert(path, source.convert, _store_path(source, store).parent / "converted", include=dataset.include)
        if problem := fault_in(path, source.convert.checksum):
            _warn(f"{dataset.title} was converted to another text than the catalogue's ({problem})")
    return path


def why_unavailable(dataset: Dataset, store: Path) -> str | None:
    """Return what is missing, why, and where to put it; or None if `obtain` has somewhere to get the dataset from."""
    if shards := dataset.shards:
        names = shards.names(shards.unigrams + shards.fivegrams)
        absent = next((name for name in names if not mirrored_shard(shards, name)), None)
        if absent is None or (reason := why_unreachable(shards.url + absent)) is None:
            return None
        folder = _in_mirror(shards.mirror)
        return f"{dataset.title} at {shards.url}{absent}: {reason}. Put it and the other shards in {folder}"
    if is_local(dataset, store):
        return None
    reasons = {}
    for address in dataset.download.addresses if dataset.download else ():
        if (reason := why_unreachable(address)) is None:
            return None
        reasons[address] = reason
    return _describe_missing(dataset, store, reasons)


def is_local(dataset: Dataset, store: Path) -> bool:
    """Tell whether the store or the mirror has the public dataset, so that it needs no download."""
    own = (_store_path(source, store) for source in _sources(dataset))
    return bool(
        any(path.is_dir() or (path.exists() and not fault_in(path)) for path in own)  # these were verified on arrival
        or _stored_copy(dataset, store)
        or _supplied_copy(dataset, store)
        or (dataset.download and _other_release(dataset.download, store))
    )


def is_at_hand(dataset: Dataset, store: Path) -> bool:
    """Tell whether the dataset can be read in a few minutes, without being downloaded or generated."""
    return not dataset.is_huge and bool(dataset.path or dataset.builtin == "sotu" or is_local(dataset, store))


def mirrored_shard(shards: Sharded, name: str) -> Path | None:
    """Return the mirror's copy of a shard, if there is one."""
    return next((path for mirror in _mirror() if (path := mirror / shards.mirror / name).is_file()), None)


def _describe_missing(dataset: Dataset, store: Path, reasons: Mapping[str, str]) -> str:
    """`reasons` says why each address failed."""
    if (source := dataset.download) is None:
        place = _in_mirror(dataset.mirror.path if dataset.mirror else "")
        return f"{dataset.title} has no download address. Put the file at {place}"
    causes = " and ".join(f"from {address} ({reason})" for address, reason in reasons.items())
    what = f"{SUMS} and the files that it lists in" if source.parts else "the file at"
    text = f"{dataset.title} could not be downloaded {causes}. Run again to resume, or put {what} {store / source.name}"
    text += f" (or at the top of ${MIRROR_VARIABLE})"
    if source.by_hand and source.by_hand.page:
        text += f". The current {source.by_hand.files[0]} from {source.by_hand.page} will do too, under its own name"
    return text


def _download(dataset: Dataset, source: Download, store: Path, progress: Progress) -> None:
    if source.needs_date:
        raise InputError(f"{dataset.title} is published by date. Set gender.wikipedia_date, or run `genderlens fetch`.")
    destination, reasons = _store_path(source, store), {}
    fault = partial(fault_in, expected=source.checksum, include=dataset.include) if source.checksum else None

    def advance(done: int, total: int) -> None:
        progress(done, max(done, total or 10**6 * dataset.approximate.megabytes))  # GitHub's archives state no length

    for address in source.addresses:
        try:
            if source.parts:
                return _download_parts(address, source.checksum, destination, progress)
            return download(address, destination, fault=fault, progress=advance)
        except DownloadError as error:
            reasons[address] = str(error)
    raise UnavailableError(_describe_missing(dataset, store, reasons))


def _download_parts(address: str, expected: str | None, destination: Path, progress: Progress) -> None:
    """Parts that are whole are kept from call to call, and their folder takes its name once it has them all."""
    folder = destination.with_name("parts")
    download(address, folder / SUMS, fault=partial(fault_in_sums, expected=expected))
    parts = read_sums(folder / SUMS)
    for number, (name, digest) in enumerate(parts.items()):
        if (folder / name).exists() and not fault_in(folder / name, digest):
            continue
        advance = part_of(progress, number, len(parts))
        try:
            download(urljoin(address, name), folder / name, fault=partial(fault_in, expected=digest), progress=advance)
        except DownloadError as error:
            raise DownloadError(f"{name}: {error}") from error
    shutil.rmtree(folder / "partial")
    shutil.rmtree(destination, ignore_errors=True)
    folder.rename(destination)


def _sources(dataset: Dataset) -> list[Mirrored | Download]:
    return [source for source in (dataset.mirror, dataset.download) if source]


def _mirror() -> list[Path]:
    return [Path(mirror)] if (mirror := os.environ.get(MIRROR_VARIABLE)) else []


def _in_mirror(path: str) -> str:
    """Return how a message names a path in the mirror, even if no mirror is set."""
    return f"{os.environ.get(MIRROR_VARIABLE) or '$' + MIRROR_VARIABLE}/{path}"


def _store_path(source: Mirrored | Download, store: Path) -> Path:
    """The place is keyed by the source, so that the files of two addresses or checksums never meet."""
    if isinstance(source, Download):
        name, key = source.name, {"url": source.addresses[0], "filename": source.filename, "checksum": source.checksum}
    else:
        name, key = Path(source.path).name, source.model_dump()
    digest = hashlib.sha256(json.dumps(key, separators=(",", ":"), ensure_ascii=False).encode())
    return store / digest.hexdigest()[:16] / name


def _stored_copy(dataset: Dataset, store: Path) -> tuple[Mirrored | Download, Path] | None:
    """Return the store's copy. One that came from an earlier address serves too, if it has the checksum."""
    for source in _sources(dataset):
        place = _store_path(source, store)
        for path in dict.fromkeys([place, *(folder / place.name for folder in store.glob("*/") if source.checksum)]):
            if path.exists() and not fault_in(path, source.checksum, include=dataset.include):
                return source, path
    return None


def _supplied_copy(dataset: Dataset, store: Path) -> tuple[Mirrored | Download, Path] | None:
    """Return the mirror's own copy, or else the published file that the user has downloaded."""
    for source in _sources(dataset):
        if isinstance(source, Download):
            paths, is_folder = [folder / source.name for folder in (*_mirror(), store)], source.parts
        else:
            paths, is_folder = [folder / source.path for folder in _mirror()], False
        if path := next((path for path in paths if path.exists() and path.is_dir() == is_folder), None):
            return source, path
    return None


def _copy_to_store(dataset: Dataset, store: Path, *, huge: bool) -> tuple[Mirrored | Download, Path] | None:
    if (given := _supplied_copy(dataset, store)) is None:
        return None
    source, path = given
    if problem := fault_in(path, source.checksum, include=dataset.include):
        raise InputError(f"{problem}. Replace this copy, or remove it to download one.", file=path)
    place = _store_path(source, store)
    copies = {path / name: place / name for name in (*read_sums(path / SUMS), SUMS)} if path.is_dir() else {path: place}
    for original, copy in copies.items():
        with atomic(copy) as scratch:
            (link_or_copy if huge else shutil.copyfile)(original, scratch)
    return source, place


def _other_release(source: Download, store: Path) -> Path | None:
    """Return the release whose name sorts last. One that an earlier catalogue had downloaded counts too."""
    folders = (*_mirror(), store, *store.glob("*/"))
    patterns = source.by_hand.files if source.by_hand else []
    found = [path for folder in folders for pattern in patterns for path in folder.glob(pattern) if path.is_file()]
    return max((path for path in found if not fault_in(path)), key=lambda path: path.name, default=None)


def _warn(message: str) -> None:
    warnings.warn(f"{message}, so results may differ from the published ones.", InputWarning, stacklevel=1)
