"""The bands' coverage, the dating of a shift and the null tests' error rates, on generated corpora.

    python benchmarks/uncertainty.py [--only calibration coverage symmetry dating nulls] [--corpora N]

Every corpus has its own language and seed, and is fitted with the default settings in 8 dimensions.
"""

import zlib
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from genderlens.diachronic.change.nulls import TESTS, judge_change
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.inference.devices import single_threaded_libraries
from genderlens.diachronic.inference.smoothing import fit_smoothing
from genderlens.diachronic.measures.axis import Axis
from genderlens.diachronic.measures.bands import posterior_bands
from genderlens.diachronic.measures.space import Space
from genderlens.diachronic.measures.trajectories import measure_bias
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.settings import NullSettings, SmoothingSettings, TrajectorySettings
from genderlens.storage import Array
from genderlens.testing.dated_text import PAIRS, PLANTED, Language, Scenario

SMOOTHING = SmoothingSettings(dimensions=8, device="cpu")
MEASURES = TrajectorySettings()
WANDERING = Scenario(diffusion=SMOOTHING.diffusion)
BANDS = {
    "no change": Scenario(),
    "random walk": WANDERING,
    "random walk, a quarter of the text": replace(WANDERING, tokens=2000),
    "random walk, ten times the text": replace(WANDERING, tokens=80_000),
    "random walk, a hundred times the text": replace(WANDERING, tokens=800_000),
    "steady turn": Scenario(turn=2),
    "three times the prior's walk": Scenario(diffusion=3 * SMOOTHING.diffusion),
    "bursts": replace(WANDERING, bursts=0.05),
}
LONG = Scenario(periods=30, window=(0, 8))
NULLS = {
    "no change": LONG,
    "steady turn": replace(LONG, turn=2),
    "random walk": replace(LONG, diffusion=SMOOTHING.diffusion),
    "steady turn with bursts": replace(LONG, turn=2, bursts=0.1),
    "three times as fast in the window": replace(LONG, turn=2, window_turn=4),
    "five times as fast in the window": replace(LONG, turn=2, window_turn=8),
}


def corpora(name: str, scenario: Scenario, count: int) -> Iterator[tuple[Language, Counts]]:
    for number in range(count):
        generator = np.random.default_rng([zlib.crc32(name.encode()), number])
        language = Language.draw(scenario, generator)
        yield language, language.counts(generator)


def fitted(counts: Counts, **changes: object) -> DynamicModel:
    return fit_smoothing(counts, SMOOTHING.model_copy(update=changes))[0]


def truth(language: Language) -> dict[str, Array]:
    """The curves that the model gives from the expected counts of a thousand times the text."""
    return curves_of(fitted(language.expected_counts(times=1000), method="point", tolerance=1e-7))


def curves_of(model: DynamicModel) -> dict[str, Array]:
    axis = Axis(space := Space(model), PAIRS, MEASURES)
    units, turned = space.units(model.words[2 * len(PAIRS) :]), axis.directions @ axis.directions[-1]
    return {
        "bias": units @ axis.directions[-1],
        "own_bias": np.matvec(units, axis.directions),
        "similarity": np.vecdot(units, units[-1])[:-1],  # the last period's is 1 by definition
        "direction_similarity": turned[:-1],
        "direction_derivative": np.gradient(turned, model.years),
    }


def covered(model: DynamicModel, curves: dict[str, Array], scale: float) -> dict[str, float]:
    settings, rows = MEASURES.model_copy(update={"band_scale": scale}), range(2 * len(PAIRS), len(model.words))
    bands = vars(posterior_bands(model, settings, pairs=PAIRS, rows=rows))
    return {
        name: float(np.mean((bands[name][0, : len(true)] <= true) & (true <= bands[name][1, : len(true)])))
        for name, true in curves.items()
    }


def print_coverage(label: str, found: list[dict[str, float]]) -> None:
    """With the standard error over corpora, as the points of one corpus are far from independent."""
    shares = {name: 100 * np.array([each[name] for each in found]) for name in found[0]}
    cells = (f"{name} {x.mean():.1f} ± {x.std(ddof=1) / np.sqrt(len(x)):.1f}" for name, x in shares.items())
    print(f"{label}: {', '.join(cells)}", flush=True)


def calibration(count: int) -> None:
    """On corpora that change as the prior expects. They share no seed with `coverage`."""
    for tokens in (2000, 8000, 80_000):
        found = defaultdict(list)
        for language, counts in corpora(f"calibration {tokens}", replace(WANDERING, tokens=tokens), count // 10):
            model, curves = fitted(counts), truth(language)
            for scale in (1, 1.25, 1.5, 1.75, 2):
                found[scale].append(covered(model, curves, scale))
        for scale, each in found.items():
            print_coverage(f"{tokens:,} tokens a period, band_scale {scale}", each)


def coverage(count: int) -> None:
    for name, scenario in BANDS.items():
        found = defaultdict(list)
        for language, counts in corpora(name, scenario, count // 8):
            curves = truth(language)
            for method in ("smoothing", "point", "filtering") if scenario is WANDERING else ("smoothing",):
                found[method].append(covered(fitted(counts, method=method), curves, MEASURES.band_scale))
        for method, each in found.items():
            print_coverage(f"{name}, {method}", each)


def symmetry(count: int) -> None:
    """With much text, where the prior is too weak to remove the stretch of U against V on its own."""
    errors = defaultdict(list)
    for language, counts in corpora("symmetry", replace(WANDERING, tokens=800_000), count // 20):
        true = truth(language)["bias"]
        for on in (True, False):
            errors[on].append(curves_of(fitted(counts, symmetry_breaking=on))["bias"] - true)
    for on, each in errors.items():
        print(
            f"Symmetry breaking {'on' if on else 'off'}: bias is off by {np.sqrt(np.mean(np.square(each))):.3f} (rms)"
        )


def dating(count: int) -> None:
    """The step falls in any of the periods 3 to 12 of 16."""
    for tokens in (2000, 8000, 32_000):
        errors = []
        for step_at in range(3, 13):
            for _, counts in corpora(f"{tokens} {step_at}", Scenario(tokens=tokens, step_at=step_at), count // 20):
                found = measure_bias(fitted(counts), MEASURES, pairs=PAIRS, words=[PLANTED])["words"][PLANTED]
                errors.append(abs(found["shift_year"] - counts.years[step_at]))
        exact, near = (np.count_nonzero(np.less_equal(errors, most)) for most in (0, 1))
        print(f"{tokens:,} tokens a period: of {len(errors)}, {exact} exact and {near} within one period", flush=True)


def nulls(count: int) -> None:
    """How often each test gives p <= 0.05: for the direction, and for five words whose meaning has no window."""
    settings = NullSettings(window_start=1970, window_end=1970 + LONG.window[1], replicates=199)
    for name, scenario in NULLS.items():
        direction, words = [], []
        for _, counts in corpora(f"nulls, {name}", scenario, count // 2 if scenario.window_turn else count):
            about = {"pairs": PAIRS, "words": counts.words[9::20], "estimator": MEASURES.direction}
            found = judge_change(counts, fitted(counts), settings, **about)
            direction.append([found["direction"][test]["p_value"] for test in TESTS])
            words += [[each[test]["p_value"] for test in TESTS] for each in found["words"].values()]
        for label, values in (("direction", direction), ("words", words)):
            rates = zip(TESTS, np.less_equal(values, 0.05).mean(axis=0), strict=True)
            print(f"{name}, {label} ({len(values)}): {', '.join(f'{t} {rate:.1%}' for t, rate in rates)}", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (calibration, coverage, symmetry, dating, nulls)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--corpora", type=int, default=200, help="for each null; the other parts take fewer")
    arguments = parser.parse_args()
    with single_threaded_libraries():
        for name in arguments.only:
            parts[name](arguments.corpora)


if __name__ == "__main__":
    main()
