"""The slow half of an analysis of bias: counts and a fit, in sizes that suit the corpus."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from genderlens.config.options import validated
from genderlens.console import progress_bar, say
from genderlens.corpus.account import Account
from genderlens.corpus.decoding import STATED_ENCODING
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.gendered_words import anchors_of
from genderlens.diachronic.measures.refits import vary
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.settings import REFITS, CountSettings, Refit, SmoothingSettings, deciding_values
from genderlens.diachronic.sizes import counting_sizes, fitting_sizes, require_change
from genderlens.errors import InputWarning
from genderlens.fingerprints import software
from genderlens.phrases import plural
from genderlens.pipeline.environment import core_budget
from genderlens.report.reading import reading_rows
from genderlens.report.terminal import format_rows
from genderlens.storage import Json
from genderlens.studies.bias.direct.cache import Fit, FitCache
from genderlens.studies.bias.direct.indexing import Indexed
from genderlens.studies.bias.report.terms import span_name
from genderlens.studies.bias.settings import ALL_YEARS, COUNTS, SMOOTHING

if TYPE_CHECKING:
    from genderlens.diachronic.counts.corpora import Survey


class Source(NamedTuple):
    """A corpus is counted from its index, which only n-grams lack."""

    path: Path
    checksum: str
    indexed: Indexed | None


def fit_corpus(
    source: Source, given: dict[str, Json], folder: Path, *, keep: Collection[str], check: Callable[[Counts], None]
) -> Fit:
    """Return a fit with the words in `keep`, new or from the cache in `folder`. `check` may refuse the counts first."""
    cache = FitCache(folder, _identity(source, given))
    with cache.held():
        if not (kept := cache.find(keep)):
            counts, about = _count(source, given[COUNTS], keep=keep, scratch=cache.work)
            absent = {*keep}.difference(counts.words)
            if not (kept := cache.find(keep, absent=absent)):
                check(counts)
                _say_read(about)
                _announce("Fitting", counts, about, settings := smoothing_settings(counts, given[SMOOTHING]))
                cache.add(fit := Fit(counts, _fit(counts, settings, cache.work), about), absent=absent)
                return fit
    check(kept.counts)
    _say_read(kept.about)
    _announce("Reusing the fit of", kept.counts, kept.about, SmoothingSettings(**kept.model.fit["settings"]))
    return kept


def refit_corpus(
    source: Source, given: dict[str, Json], folder: Path, fit: Fit, *, keep: Collection[str]
) -> dict[Refit, DynamicModel]:
    """Return the model of each of `REFITS`, new or from the cache in `folder`."""
    models, keep = {}, {*keep, *anchors_of(given[COUNTS].get("language"))}
    for refit in REFITS:
        counts, settings = vary(refit, fit.counts, smoothing_settings(fit.counts, given[SMOOTHING]), keep=keep)
        cache = FitCache(folder, _identity(source, given) | {"refit": [refit, counts.words, counts.years]})
        with cache.held():
            if not (kept := cache.find(())):
                say(f"Fitting again, with a change of {refit}.")
                cache.add(kept := Fit(counts, _fit(counts, settings, cache.work), fit.about), absent=())
        models[refit] = kept.model
    return models


def _identity(source: Source, given: dict[str, Json]) -> Json:
    corpus = source.indexed.key if source.indexed else [source.path.name, source.checksum, STATED_ENCODING.get()]
    return {"corpus": corpus, "given": [given[COUNTS], deciding_values(given[SMOOTHING])], **software(*FIT_CODE)}


def _count(source: Source, given: Json, *, keep: Collection[str], scratch: Path) -> tuple[Counts, Json]:
    from genderlens.diachronic.counts.corpora import count_corpus, survey_corpus
    from genderlens.diachronic.index.counting import count_index, survey_index

    path, index = source.path, source.indexed.index if source.indexed else None
    with progress_bar("count") as progress:
        settings = _count_settings(path, given, survey_index(index) if index else survey_corpus(path))
        anchors = anchors_of(settings.language)
        hooks: Json = {"scratch": scratch, "progress": progress}
        if index:
            counts, dropped, account = count_index(index, settings, keep=keep, anchors=anchors, source=path, **hooks)
        else:
            dropped, account = Counter[str](), Account()
            counts = count_corpus(path, settings, keep={*keep, *anchors}, dropped=dropped, account=account, **hooks)
    return counts, {"counting": settings.model_dump(mode="json"), "dropped": dict(dropped), "read": account.facts()}


def smoothing_settings(counts: Counts, given: Json) -> SmoothingSettings:
    """Return the settings that were given, and for the others those that suit the counts."""
    return validated(SMOOTHING, SmoothingSettings, fitting_sizes(sum(counts.tokens), counts.years) | given)


def _fit(counts: Counts, settings: SmoothingSettings, folder: Path) -> DynamicModel:
    from genderlens.diachronic.inference.smoothing import fit_smoothing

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


def _count_settings(path: Path, given: Json, survey: "Survey") -> CountSettings:
    asked = validated(COUNTS, CountSettings, ALL_YEARS | given)
    years = range(asked.first_year, asked.last_year + 1)
    tokens = {year: size for year, size in survey.tokens.items() if size and year in years}
    months = [month for month, size in survey.tokens_by_month.items() if size and int(month) in tokens]
    require_change(tokens, months, path, within=" within the chosen years" if given.keys() & ALL_YEARS else "")
    return validated(COUNTS, CountSettings, counting_sizes(tokens, months, given, documents=survey.documents))


FIT_CODE = (_count, _fit)
"""A fit rests on these functions, and on no wording."""
