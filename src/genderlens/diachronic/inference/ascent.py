"""Takes steps until a fit has converged."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from genderlens.diachronic.inference.engine import MOMENTUM, TURNS, Engine
from genderlens.diachronic.settings import SmoothingSettings
from genderlens.errors import InputError
from genderlens.storage import Array

ROUND = 10
"""Steps between two looks at the objective."""

_PLATEAUS = 4
_FASTER = 3  # the multiple of the rate after a random start, which has further to go
_COARSE_FASTER = 2  # and that of a later coarse fit, whose noise the next fit takes out
_MOST_MOMENTUM, _MOMENTUM_DELAY = 0.9, 3
_SETTLING_STEPS = 20  # after a random start the rate rises, while curvature and axes are renewed at every step
_CURVATURE_STEPS = 4
_CURVATURE_BLEND = 0.5

Curve = list[dict[str, float]]


@dataclass
class Ascent:
    """An ascent records how far one part of a fit has come. With the engine's state, it is all that resuming needs."""

    part: int
    """Its place among the parts."""
    step: int = 0
    plateaus: int = 0
    converged: bool = False
    curve: Curve = field(default_factory=list)


class Fit(NamedTuple):
    mean: Array
    """(periods, 2, words, dimensions), with U then V."""
    nu: Array
    omega: Array
    """As in `DynamicModel`."""
    curve: Curve
    converged: bool


def random_vectors(words: int, settings: SmoothingSettings) -> Array:
    """Draw the (1, 2, words, dimensions) vectors that a fit starts from."""
    return 0.1 * np.random.default_rng(settings.seed).standard_normal((1, 2, words, settings.dimensions), np.float32)


def ascend(
    engine: Engine,
    ascent: Ascent,
    settings: SmoothingSettings,
    *,
    steps: int,
    random_start: bool = False,
    coarse: bool = False,
) -> Iterator[None]:
    """Take up to `steps` steps in all, and yield after each, having updated `ascent`.

    A round that gains less than the tolerance is a plateau, and halves the rate, which lets the steps' noise die
    down. From the fourth plateau on, the fit has converged once two rounds in a row change less than the tolerance:
    neither more steps nor shorter ones help. A `coarse` fit is only the start of another, so it ends with the first
    round that changes less than the tolerance.
    The objective is always estimated with the same random numbers, so that its changes are not noise.
    """

    def generator(step: int) -> np.random.Generator:
        return np.random.default_rng([settings.seed, ascent.part, step])

    first_rate = settings.learning_rate * (_FASTER if random_start else _COARSE_FASTER if coarse else 1)
    if ascent.step == 0:
        engine.measure_curvature(generator(0))
    while ascent.step < steps and not ascent.converged:
        step = ascent.step + 1
        # A fit that is about to be cut off lets its noise die down too.
        rate = first_rate / 2**ascent.plateaus * min(1, (steps - step + 1) / min(2 * ROUND, steps / 2))
        # On little text the curvature's own noise can keep the objective from settling, so it has to die down as well.
        blend = _CURVATURE_BLEND / 2 ** max(0, ascent.plateaus - _PLATEAUS) if step % _CURVATURE_STEPS == 0 else 0
        if settling := random_start and step <= _SETTLING_STEPS:
            rate, blend = rate * step / _SETTLING_STEPS, 1
        # From a fitted start the first steps are the longest, and with full momentum they would overshoot.
        momentum = MOMENTUM if random_start else min(_MOST_MOMENTUM, step / (step + _MOMENTUM_DELAY))
        cycle, turn = divmod(ascent.step, TURNS)
        engine.step(rate, blend, generator(1 + cycle), turn=turn, momentum=momentum)
        ends_round = step % ROUND == 0 or step == steps
        try:
            if settings.symmetry_breaking and ends_round:
                _break_symmetries(engine, early=ascent.plateaus < _PLATEAUS, random_start=random_start)
            # Not to the end, as the same random numbers give another draw in other axes.
            if random_start and len(engine.mean) == 1 and ascent.plateaus < _PLATEAUS and (ends_round or settling):
                engine.find_axes()
        except np.linalg.LinAlgError as error:  # the vectors have overflowed
            raise _diverged(step) from error
        ascent.step = step
        if ends_round:
            objective = engine.objective(generator(0)) / (engine.total or 1)
            if _judge(ascent, objective, settings.tolerance, coarse=coarse):
                engine.velocity /= 2  # or its noise would outlast the next round
        yield


def _break_symmetries(engine: Engine, *, early: bool, random_start: bool) -> None:
    """Balancing the means is exact for a mode. For a posterior it only serves to undo the chance of a random start."""
    if early and (random_start or not engine.problem.variational):
        engine.balance()
    if len(engine.mean) > 1:
        engine.break_symmetry()


def _diverged(step: int) -> InputError:
    return InputError(
        f"the fit diverged at step {step}. Lower bias.smoothing.learning_rate, or bring diffusion, prior_variance and "
        "negative_ratio nearer to their defaults."
    )


def _judge(ascent: Ascent, objective: float, tolerance: float, *, coarse: bool) -> bool:
    """Record the end of a round, and tell whether it is a plateau."""
    if not math.isfinite(objective):
        raise _diverged(ascent.step)
    ascent.curve.append({"step": ascent.step, "elbo": objective})
    gains = np.diff([point["elbo"] for point in ascent.curve[-3:]])
    if not len(gains) or ascent.step % ROUND or gains[-1] >= tolerance:
        return False
    ascent.plateaus += 1
    settled = np.abs(gains) < tolerance
    ascent.converged = bool(settled[-1] if coarse else ascent.plateaus >= _PLATEAUS and settled.all())
    return True
