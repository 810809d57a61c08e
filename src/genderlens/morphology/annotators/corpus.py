"""Annotates an extracted corpus shard by shard, in several processes, and resumes where it was stopped."""

import multiprocessing
import os
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from genderlens.errors import GenderlensError
from genderlens.morphology.shards import MAX_SENTENCE_TOKENS, Shard, read_notes, shard_path, write_shard
from genderlens.progress import Progress, silent
from genderlens.sharing import ALONE, Share
from genderlens.storage import has_checkpoint, new_checkpoint

SHARD_BYTES = 4_000_000


class Annotator(Protocol):
    def annotate_shard(self, text: str, dropped: Counter[str]) -> Shard:
        """Annotate a piece of an extracted corpus: paragraphs, one on each line, or whole CoNLL-U sentences.

        Words come in the language's spelling, each with a lemma and a tag. The result depends on `text` alone.
        What is left out or patched is counted in `dropped`, by reason.
        """


class _Piece(NamedTuple):
    text: Path
    start: int
    stop: int
    shard: Path


def annotate_corpus(
    text: Path,
    folder: Path,
    build: Callable[[], Annotator],
    *,
    processes: int = 1,
    shard_bytes: int = SHARD_BYTES,
    progress: Progress = silent,
    share: Share = ALONE,
) -> tuple[Counter[str], Counter[str]]:
    """Write the shards that `folder` lacks. Return the corpus's totals, and what was dropped.

    `text` holds a paragraph on each line, or CoNLL-U if it is named so. `build` must pickle, as each process calls it.
    A shard appears whole or not at all, and depends on its own text alone: not on `processes`, nor on a restart.
    One that has been damaged since is written again.
    """
    pieces = [_Piece(text, *span, shard_path(folder, number)) for number, span in enumerate(_spans(text, shard_bytes))]
    is_done = Path.exists if share.step else has_checkpoint  # helpers leave the reading of every shard to the lead
    with share.of("shards", pieces, finished=lambda piece: is_done(piece.shard)) as own:
        pending = list(own)
        done = len(pieces) - len(pending)
        progress(done, len(pieces))
        workers = min(processes, len(pending))
        for _ in _in_processes(pending, build, workers) if workers > 1 else _in_this_process(pending, build):
            progress(done := done + 1, len(pieces))
    totals: Counter[str] = Counter()
    dropped: Counter[str] = Counter()
    for piece in pieces:
        notes = read_notes(piece.shard)
        totals.update(notes["totals"])
        dropped.update(notes["dropped"])
    return totals, dropped


def _spans(text: Path, size: int) -> Iterator[tuple[int, int]]:
    """Yield byte ranges of about `size`, each of whole paragraphs or whole CoNLL-U sentences."""
    conllu, end = text.suffix == ".conllu", text.stat().st_size
    start = 0
    with text.open("rb") as stream:
        while start < end:
            stream.seek(min(start + size, end))
            stream.readline()
            while conllu and stream.readline().strip():
                pass
            yield start, (start := stream.tell())


def _annotate(annotator: Annotator, piece: _Piece) -> None:
    with piece.text.open("rb") as stream:
        stream.seek(piece.start)
        text = stream.read(piece.stop - piece.start).decode()
    dropped: Counter[str] = Counter()
    shard = annotator.annotate_shard(text, dropped)
    totals = {
        "sentences": len(shard.starts),
        "tokens": len(shard.codes),
        "contractions_split": len(shard.contractions),
        "sentences_cut": int((np.diff(shard.starts, append=len(shard.codes)) >= MAX_SENTENCE_TOKENS).sum()),
    }
    with new_checkpoint(piece.shard) as scratch:
        write_shard(scratch, shard, notes={"totals": totals, "dropped": dropped})


def _in_this_process(pieces: Sequence[_Piece], build: Callable[[], Annotator]) -> Iterator[None]:
    annotator = cache(build)
    for piece in pieces:
        _annotate(annotator(), piece)
        yield


def _in_processes(pieces: Sequence[_Piece], build: Callable[[], Annotator], workers: int) -> Iterator[None]:
    context = multiprocessing.get_context("spawn")
    worker_end, parent_end = context.Pipe(duplex=False)
    with worker_end, parent_end, ProcessPoolExecutor(workers, context, _start_worker, (worker_end, build)) as pool:
        try:
            for future in as_completed([pool.submit(_work, piece) for piece in pieces]):
                yield future.result()
        except BaseException as error:
            parent_end.close()
            if isinstance(error, BrokenProcessPool):
                raise GenderlensError(
                    "an annotating process was killed, perhaps for want of memory. The finished shards are kept: "
                    "run again, with fewer `cores` if it recurs."
                ) from error
            raise


_in_worker: dict[str, Callable[[], Annotator]] = {}


def _start_worker(pipe: Connection, build: Callable[[], Annotator]) -> None:
    """A worker ends as soon as its parent closes the pipe, or dies, even by `kill -9`."""

    def exit_with_parent() -> None:
        pipe.poll(None)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    _in_worker["annotator"] = cache(build)


def _work(piece: _Piece) -> None:
    _annotate(_in_worker["annotator"](), piece)
