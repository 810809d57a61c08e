"""The slow half of an analysis of bias: counts and a fit, in sizes that suit the corpus."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from genderlens.config.options import validated
from genderlens.console import progress_bar, say
from genderlens.corpus.account import Account
from genderlens.corpus.dated.strays import require_no_strays
from genderlens.corpus.decoding import STATED_ENCODING
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.settings import CountSettings, SmoothingSettings, deciding_values
from genderlens.diachronic.sizes import counting_sizes, fitting_sizes, require_change
from genderlens.errors import InputWarning
from genderlens.fingerprints import software
from genderlens.phrases import plural
from genderlens.pipeline.environment import core_budget
from genderlens.report.reading import reading_rows
from genderlens.report.terminal import format_rows
from genderlens.storage import Json
from genderlens.studies.bias.fit_cache import Fit, FitCache
from genderlens.studies.bias.report.terms import span_name

COUNTS, SMOOTHING = "bias.counts", "bias.smoothing"
ALL_YEARS = {"first_year": 0, "last_year": 9999}


def fit_corpus(
    path: Path,
    checksum: str,
    given: dict[str, Json],
    folder: Path,
    *,
    keep: Collection[str],
    check: Callable[[Counts], None],
) -> Fit:
    """Return a fit with the words in `keep`, new or from the cache in `folder`. `check` may refuse the counts first."""
    hyphenated = sorted(word for word in keep if "-" in word)  # they change the counts of their parts
    deciding = [given[COUNTS], deciding_values(given[SMOOTHING]), STATED_ENCODING.get(), hyphenated]
    identity = {"file": [path.name, checksum], "given": deciding, **software(*FIT_CODE)}
    cache = FitCache(folder, identity)
    with cache.held():
        if not (kept := cache.find(keep)):
            counts, about = _count(path, given[COUNTS], keep=keep, scratch=cache.work)
            absent = {*keep}.difference(counts.words)
            if not (kept := cache.find(keep, absent=absent)):
                check(counts)
                _say_read(about)
                announce = partial(_announce, "Fitting", counts, about)
                model = _fit(counts, given[SMOOTHING], cache.work, announce=announce)
                cache.add(fit := Fit(counts, model, about), absent=absent)
                return fit
    check(kept.counts)
    _say_read(kept.about)
    _announce("Reusing the fit of", kept.counts, kept.about, SmoothingSettings(**kept.model.fit["settings"]))
    return kept


def _count(path: Path, given: Json, *, keep: Collection[str], scratch: Path) -> tuple[Counts, Json]:
    from genderlens.diachronic.counts.corpora import count_corpus

    dropped, account = Counter[str](), Account()
    with progress_bar("count") as progress:
        settings = _count_settings(path, given)
        hooks: Json = {"scratch": scratch, "progress": progress, "account": account}
        counts = count_corpus(path, settings, keep=keep, dropped=dropped, **hooks)
    return counts, {"counting": settings.model_dump(mode="json"), "dropped": dict(dropped), "read": account.facts()}


def smoothing_settings(counts: Counts, given: Json) -> SmoothingSettings:
    """Return the settings that were given, and for the others those that suit the counts."""
    return validated(SMOOTHING, SmoothingSettings, fitting_sizes(sum(counts.tokens), counts.years) | given)


def _fit(counts: Counts, given: Json, folder: Path, *, announce: Callable[[SmoothingSettings], None]) -> DynamicModel:
    from genderlens.diachronic.inference.smoothing import fit_smoothing

    announce(settings := smoothing_settings(counts, given))
    with progress_bar("fit") as progress:
        model, _ = fit_smoothing(counts, settings, threads=core_budget(None), progress=progress, checkpoints=folder)
    return model


def _say_read(about: Json) -> None:
    say(f"Read:\n{format_rows(reading_rows(about['read']))}")
    for reason, number in about["dropped"].items():
        say(f"Left out: {reason} ({number:,}).")
    for warning in about["read"]["warnings"]:  # a kept fit has read nothing this time
        warnings.warn(warning, InputWarning, stacklevel=1)


def _announce(action: str, counts: Counts, about: Json, settings: SmoothingSettings) -> None:
    counting = CountSettings(**about["counting"])
    length, unit = (counting.period_months, "month") if counting.period_months else (counting.period_years, "year")
    each = "" if counting.period_starts else f" of {plural(length, unit)}"
    say(
        f"{action} {sum(counts.tokens):,} tokens in {len(counts.years)} periods{each}, "
        f"{span_name(counts.years[0], counts.years[-1])}: {settings.method}, {len(counts.words):,} words, "
        f"{settings.dimensions} dimensions, diffusion {settings.diffusion:g} a year. --set changes each of these."
    )


def _count_settings(path: Path, given: Json) -> CountSettings:
    from genderlens.diachronic.counts.corpora import reading_for, survey_corpus

    asked = validated(COUNTS, CountSettings, ALL_YEARS | given)
    reading = reading_for(asked)
    survey = survey_corpus(path, reading=reading)
    require_no_strays(reading.account, given)
    years = range(asked.first_year, asked.last_year + 1)
    tokens = {year: size for year, size in survey.tokens.items() if size and year in years}
    months = [month for month, size in survey.tokens_by_month.items() if size and int(month) in tokens]
    require_change(tokens, months, path, within=" within the chosen years" if given.keys() & ALL_YEARS else "")
    return validated(COUNTS, CountSettings, counting_sizes(tokens, months, given))


FIT_CODE = (_count, _fit)
"""A fit rests on these functions, and on no wording."""
