"""Gets the shards of a dataset one at a time, so that they never all lie on disk."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from genderlens.corpus.dated.ngrams import Ngrams, read_ngrams
from genderlens.corpus.files import members
from genderlens.datasets.download import DownloadError, download
from genderlens.datasets.sources import Sharded
from genderlens.datasets.store import mirrored_shard
from genderlens.diachronic.counts.ngrams import NgramShard, Shards
from genderlens.errors import InputError, UnavailableError
from genderlens.storage import has_checkpoint, record_hash


def fetched_shards(source: Sharded, folder: Path) -> Shards:
    """Return shards that are each read in the mirror, or else downloaded to `folder`, read and deleted."""
    unigrams, fivegrams = source.names(source.unigrams), source.names(source.fivegrams)

    def of_length(length: int) -> list[NgramShard]:
        names = unigrams if length == 1 else fivegrams
        return [(name, partial(_fetch_and_read, source, name, folder, length)) for name in names]

    return Shards(source.url, source.model_dump_json(), len(unigrams), len(fivegrams), of_length)


def _fetch_and_read(source: Sharded, name: str, folder: Path, length: int, dropped: Counter[str]) -> Iterator[Ngrams]:
    if mirrored := mirrored_shard(source, name):
        yield from _read(mirrored, length, dropped)
        return
    url, path = source.url + name, folder / name
    if not has_checkpoint(path):  # a stopped run may have left it
        try:
            download(url, path)
        except DownloadError as error:
            raise UnavailableError(f"{url} could not be downloaded ({error}). Run again to resume.") from error
        record_hash(path)
    try:
        yield from _read(path, length, dropped)
    except InputError as error:
        path.unlink()
        raise InputError(f"{error} The download of {url} was discarded, so run again.") from error
    path.unlink()


def _read(path: Path, length: int, dropped: Counter[str]) -> Iterator[Ngrams]:
    for member in members(path):
        yield from read_ngrams(member, length, dropped)
