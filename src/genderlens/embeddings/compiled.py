"""Skip-gram's passes over a coded corpus, in compiled code, on any number of threads, and with checkpoints.

The objective, the subsampling, the noise, the first vectors and the falling rate are gensim's. `strata.py` divides the
work, and `descent.py` takes the steps. Each chunk has its own random numbers, so training can resume at any of them.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from genderlens.embeddings.descent import descend, new_scratch, row_layout
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.embeddings.strata import Chunk, Strata
from genderlens.fingerprints import digest
from genderlens.progress import Progress, Watch
from genderlens.simd import aligned_zeros
from genderlens.storage import Array, Format, has_checkpoint, new_checkpoint

CHECKPOINT_SECONDS = 120
_FORMAT = Format("skipgram-checkpoint", 1)
_RATES = 0.025, 0.0001


class Trainer:
    """A trainer holds the `words`' and the `contexts`' vectors, each (words, dimensions), and moves them."""

    def __init__(self, strata: Strata, settings: SkipGramSettings, *, threads: int = 1) -> None:
        self._strata, self._settings, self._threads = strata, settings, min(threads, strata.threads)
        registers, width = row_layout(settings.dimensions)
        rows = aligned_zeros(2, len(strata.corpus.words), width)  # the padding stays zero
        self._vectors = rows[0].reshape(-1), rows[1].reshape(-1), width, registers
        self._scratch = [new_scratch(width, settings.negatives) for _ in range(self._threads)]
        self.words, self.contexts = rows[:, :, : settings.dimensions]
        self.words[:] = np.random.default_rng(settings.seed).random(self.words.shape, np.float32)
        self.words -= 0.5
        self.words /= settings.dimensions / 2
        self.steps = settings.epochs * strata.chunks

    def advance(self, done: int = 0, *, rates: tuple[float, float] = _RATES) -> Iterator[int]:
        """Train the chunks after the first `done`, and yield the number that are done after each."""
        with ThreadPoolExecutor(self._threads) as pool:
            for first in range(done, self.steps, self._threads):
                steps = range(first, min(first + self._threads, self.steps))
                others = pool.map(self._draw, steps[1:])
                for step, chunk in zip(steps, [self._draw(first), *others], strict=True):
                    rate = float(np.interp(step + 0.5, [0, self.steps], rates))
                    for _ in range(self._strata.passes):
                        self._train(chunk, rate / self._strata.passes, pool)
                    yield step + 1

    def _draw(self, step: int) -> Chunk:
        return self._strata.draw(step, self._settings.seed)

    def _train(self, chunk: Chunk, rate: float, pool: ThreadPoolExecutor) -> None:
        counters = np.zeros(1 + self._strata.buckets + self._strata.threads, np.intp)
        work = self._vectors, chunk.pairs, chunk.noise, chunk.blocks, np.float32(rate), self._strata.batch, counters
        others = [pool.submit(descend, *work, scratch) for scratch in self._scratch[1:]]
        descend(*work, self._scratch[0])
        for other in others:
            other.result()


def trainer_bytes(strata: Strata, settings: SkipGramSettings, *, threads: int) -> tuple[int, int]:
    """Return the memory that the vectors take, with the copy that a checkpoint is read into, and that of the chunks."""
    width, threads = row_layout(settings.dimensions)[1], min(threads, strata.threads)
    return 8 * len(strata.corpus.words) * (width + settings.dimensions), (threads + 1) * strata.chunk_bytes


def train_resumably(
    strata: Strata,
    settings: SkipGramSettings,
    loss: Callable[[Array, Array], float],
    *,
    threads: int,
    checkpoints: Path | None,
    progress: Progress,
    watch: Watch,
) -> tuple[Array, Array, list[float]]:
    """Return the words' and the contexts' vectors, and their `loss` after each epoch.

    A checkpoint is named after the corpus and the settings, so no other training resumes from it.
    """
    trainer = Trainer(strata, settings, threads=threads)
    key = digest([settings.model_dump(), strata.window, strata.corpus.length, strata.corpus.checksum])
    path = checkpoints and checkpoints / f"skipgram-{key[:16]}.npz"
    done, losses = _restore(trainer, path) if path and has_checkpoint(path) else (0, [])
    for epoch, earlier in enumerate(losses, 1):
        watch({"epoch": epoch, "loss": earlier})
    progress(done, trainer.steps)
    saved = time.monotonic()
    for step in trainer.advance(done):
        if step % strata.chunks == 0:
            losses.append(loss(trainer.words, trainer.contexts))
            watch({"epoch": len(losses), "loss": losses[-1]})
        if path and time.monotonic() - saved >= CHECKPOINT_SECONDS:
            with new_checkpoint(path) as scratch:
                header = {"done": step, "losses": losses}
                _FORMAT.write_arrays(scratch, header, words=trainer.words, contexts=trainer.contexts)
            saved = time.monotonic()
        progress(step, trainer.steps)
    for stale in path.parent.glob(f"*{path.name}*") if path else ():
        stale.unlink()
    return trainer.words, trainer.contexts, losses


def _restore(trainer: Trainer, path: Path) -> tuple[int, list[float]]:
    header, arrays = _FORMAT.read_arrays(path)
    trainer.words[:], trainer.contexts[:] = arrays["words"], arrays["contexts"]
    return header["done"], header["losses"]
