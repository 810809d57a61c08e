"""The slow half of an analysis of bias: counts and a fit, in sizes that suit the corpus."""

from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path

from genderlens.analysis.fit_cache import Fit, Shelf
from genderlens.analysis.options import validated
from genderlens.diachronic.counts import Counts
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.settings import PERIOD_KEYS, CountSettings, SmoothingSettings
from genderlens.diachronic.sizes import counting_sizes, fitting_sizes, require_change
from genderlens.pipeline.console import progress_bar, say
from genderlens.pipeline.environment import core_budget
from genderlens.report.bias_terms import span_name
from genderlens.storage import Json

COUNTS, SMOOTHING = "bias.counts", "bias.smoothing"
ALL_YEARS = {"first_year": 0, "last_year": 9999}


def fit_corpus(
    path: Path, given: dict[str, Json], shelf: Shelf, *, keep: Collection[str], check: Callable[[Counts], None]
) -> Fit:
    """A fit with the words in `keep`, from the shelf or new. `check` may refuse the counts before any fitting."""
    with shelf.held():
        if not (kept := shelf.find(keep)):
            counts, about = _count(path, given[COUNTS], keep=keep, scratch=shelf.work)
            absent = {*keep}.difference(counts.words)
            if not (kept := shelf.find(keep, absent=absent)):
                check(counts)
                sizes = fitting_sizes(sum(counts.tokens), counts.years)
                settings = validated(SMOOTHING, SmoothingSettings, sizes | given[SMOOTHING])
                _announce("Fitting", counts, about, settings)
                shelf.add(fit := Fit(counts, _fit(counts, settings, shelf.work), about), absent=absent)
                return fit
    check(kept.counts)
    _announce("Reusing the fit of", kept.counts, kept.about, SmoothingSettings(**kept.model.fit["settings"]))
    return kept


def _count(path: Path, given: Json, *, keep: Collection[str], scratch: Path) -> tuple[Counts, Json]:
    from genderlens.diachronic.counting import count_corpus

    dropped: Counter[str] = Counter()
    with progress_bar("count") as progress:
        settings = _count_settings(path, given)
        counts = count_corpus(path, settings, keep=keep, dropped=dropped, scratch=scratch, progress=progress)
    return counts, {"counting": settings.model_dump(mode="json"), "dropped": dict(dropped)}


def _fit(counts: Counts, settings: SmoothingSettings, checkpoints: Path) -> DynamicModel:
    from genderlens.diachronic.smoothing import fit_smoothing

    with progress_bar("fit") as progress:
        model, _ = fit_smoothing(
            counts, settings, threads=core_budget(None), progress=progress, checkpoints=checkpoints
        )
    return model


def _announce(action: str, counts: Counts, about: Json, settings: SmoothingSettings) -> None:
    for reason, number in about["dropped"].items():
        say(f"Left out: {reason} ({number:,}).")
    counting = CountSettings(**about["counting"])
    length, unit = (counting.period_months, "month") if counting.period_months else (counting.period_years, "year")
    each = "" if counting.period_starts else f" of {length} {unit}{'s' * (length > 1)}"
    say(
        f"{action} {sum(counts.tokens):,} tokens in {len(counts.years)} periods{each}, "
        f"{span_name(counts.years[0], counts.years[-1])}: {settings.method}, {len(counts.words):,} words, "
        f"{settings.dimensions} dimensions, diffusion {settings.diffusion:g} a year. --set changes each of these."
    )


def _count_settings(path: Path, given: Json) -> CountSettings:
    from genderlens.diachronic.counting import survey_corpus

    asked = validated(COUNTS, CountSettings, ALL_YEARS | given)
    survey = survey_corpus(path, date_column=asked.date_column, text_column=asked.text_column)
    tokens = {
        year: size for year, size in survey.tokens.items() if size and asked.first_year <= year <= asked.last_year
    }
    months = [month for month, size in survey.tokens_by_month.items() if size and int(month) in tokens]
    require_change(tokens, months, path, within=" within the chosen years" * bool(given.keys() & ALL_YEARS))
    sizes = counting_sizes(tokens, months)
    if given.keys() & PERIOD_KEYS:
        sizes = {key: value for key, value in sizes.items() if key not in PERIOD_KEYS} | {"first_year": min(tokens)}
    return validated(COUNTS, CountSettings, sizes | given)
