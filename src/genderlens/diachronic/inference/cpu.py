"""The engine for the CPU: compiled, threaded, and with a sample of the negative counts."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product

import numpy as np

from genderlens.diachronic.inference import cells, chains
from genderlens.diachronic.inference.engine import SIGNS, Engine, Rule
from genderlens.diachronic.inference.kernels.normals import standard_normal
from genderlens.diachronic.inference.problem import Problem
from genderlens.diachronic.inference.sampled import SampledLikelihood
from genderlens.storage import Array

_NOISE = 1 << 18
_SHIFTS = (0, 0.5, 0.25, 0.75)  # by turn, so that the turns draw a context from each quarter of its stratum
_CELLS_PER_THREAD = 500_000  # with fewer, handing the work to another thread costs much of what it saves


class CpuEngine(Engine):
    """Random numbers are drawn before work is shared out, so the number of threads does not change the result."""

    def __init__(self, problem: Problem, mean: Array, *, negative_ratio: float, samples: int, threads: int) -> None:
        super().__init__(problem, mean, negative_ratio=negative_ratio)
        self._periods = [
            SampledLikelihood(positive, negative_ratio=negative_ratio, samples=samples) for positive in problem.positive
        ]
        self._scratch = cells.Scratch(*mean.shape[2:], longest=mean.shape[2])
        self._prior = problem.coupling.astype(np.float32), np.float32(problem.precision)
        cells_in_step = cells.CHUNK * sum(period.slots for period in self._periods)
        self._threads = threads = min(threads, 1 + cells_in_step // _CELLS_PER_THREAD)
        # The threads then end at nearly the same time.
        self._longest_first = sorted(range(len(self._periods)), key=lambda t: -self._periods[t].slots)
        self._pool = ThreadPoolExecutor(threads)
        self._blocks = -(-self.mean[0].size // chains.BLOCK)
        self._blocks_by_thread = np.array_split(np.arange(self._blocks), threads)

    def to_numpy(self, array: Array) -> Array:
        return array

    def _to_device(self, array: Array) -> Array:
        return np.ascontiguousarray(array, np.float32)

    def _zeros(self, shape: tuple[int, ...]) -> Array:
        return np.zeros(shape, np.float32)

    def _draw(self, generator: np.random.Generator, turn: int) -> None:
        # Fresh normal numbers for every coordinate would take longer than all the rest of this pass. Blocks read one
        # table from random places instead, so two coordinates share a number once in 2^18 times.
        size = min(_NOISE, 16 * self.mean.size)
        noise = standard_normal(generator, size + chains.BLOCK)
        offsets = generator.integers(size, size=(self._blocks, len(self.mean)))
        mean, curvature, sample = _flat(self.mean, self.curvature, self._sample)
        draw = partial(chains.draw, mean, curvature, self._prior, noise, offsets)
        self._over_blocks(lambda blocks: draw(blocks, sample, SIGNS[turn]))

    def _likelihood_derivatives(
        self, vectors: Array, generator: np.random.Generator, turn: int, *, curvature: bool
    ) -> None:
        self._over_cells(vectors, generator, cells.CURVATURE if curvature else cells.GRADIENT, _SHIFTS[turn])

    def _log_likelihood(self, vectors: Array, generator: np.random.Generator) -> float:
        return self._over_cells(vectors, generator, cells.VALUE)

    def _advance(self, rule: Rule) -> None:
        state, found = _flat(self.mean, self.velocity, self.curvature), _flat(self._sample, self._gradient, self._fresh)
        numbers = tuple(map(np.float32, rule))
        self._over_blocks(lambda blocks: chains.advance(state, found, self._prior, numbers, blocks))

    def _divergence(self) -> float:
        mean, curvature = _flat(self.mean, self.curvature)
        sums, variational = np.zeros(self._blocks), self.problem.variational
        self._over_blocks(lambda blocks: chains.divergence(mean, curvature, self._prior, variational, blocks, sums))
        return float(sums.sum())

    def _over_cells(self, vectors: Array, generator: np.random.Generator, wanted: int, shift: float = 0) -> float:
        uniform = [generator.random(period.slots) for period in self._periods]
        values = [np.zeros(period.chunks) for period in self._periods]
        side, part = (0, 0) if wanted == cells.VALUE else (None, slice(None))
        shares = -(-self._threads // len(self._periods))

        def work(task: tuple[int, ...]) -> None:
            t, share = task
            results = values[t], self._gradient[t, part], self._fresh[t, part]
            chunks, points = slice(share, None, shares), uniform[t] + shift
            points -= np.floor(points)
            self._periods[t].accumulate(vectors[t], side, points, results, wanted, chunks, self._scratch)

        self._run(work, product(self._longest_first, range(shares)))
        return float(sum(each.sum() for each in values))

    def _over_blocks(self, work: Callable[[Array], None]) -> None:
        self._run(work, self._blocks_by_thread)

    def _run(self, work: Callable[..., None], tasks: Iterable[object]) -> None:
        list((self._pool.map if self._threads > 1 else map)(work, tasks))


def _flat(*arrays: Array) -> tuple[Array, ...]:
    return tuple(array.reshape(len(array), -1) for array in arrays)
