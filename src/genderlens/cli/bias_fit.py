"""The slow half of `genderlens bias`: counts and a fit, in sizes that suit the corpus."""

import hashlib
import shutil
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from genderlens.cli.options import validated
from genderlens.corpus.sotu import export_sotu
from genderlens.diachronic.counting import count_corpus, survey_corpus
from genderlens.diachronic.counts import Counts
from genderlens.diachronic.embeddings import MODEL_FILE
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.settings import CountSettings, SmoothingSettings
from genderlens.diachronic.sizes import counting_sizes
from genderlens.diachronic.space import isolated_words
from genderlens.errors import InputError
from genderlens.pipeline.console import progress_bar, say
from genderlens.pipeline.environment import core_budget
from genderlens.storage import Json

_ALL_YEARS = {"first_year": 0, "last_year": 9999}
_PERIOD_KEYS = {"period_years", "period_months", "period_starts"}


def count(
    name: str, given: Json, *, keep: Collection[str], scratch: Path, dropped: Counter[str]
) -> tuple[Counts, CountSettings]:
    """Count the corpus, with the `given` settings and suitable ones for the rest."""
    path = Path(name)
    if name == "sotu" and not path.is_file():
        export_sotu(path := scratch / "sotu.csv")
    elif path.is_fifo():  # it is read more than once
        with path.open("rb") as pipe, (path := scratch / path.name).open("wb") as copy:
            shutil.copyfileobj(pipe, copy)
    settings = _count_settings(path, given)
    with progress_bar("count") as progress:
        counts = count_corpus(path, settings, keep=keep, dropped=dropped, scratch=scratch, progress=progress)
    return counts, settings


def fit(counts: Counts, settings: SmoothingSettings, *, folder: Path | None) -> DynamicModel:
    """In a folder, a fit of the same counts and settings is resumed, or reused if it was finished."""
    from genderlens.diachronic.smoothing import fit_smoothing

    digest = _digest(counts, settings)
    if folder and (folder / MODEL_FILE).exists():
        earlier = DynamicModel.load(folder / MODEL_FILE)
        if earlier.fit.get("inputs") == digest:
            say(f"Reusing {folder / MODEL_FILE}, which was fitted to the same counts with the same settings.")
            return earlier
        del earlier
    checkpoints = folder and folder / ".checkpoints" / digest
    with progress_bar("fit") as progress:
        model, _ = fit_smoothing(
            counts, settings, threads=core_budget(None), progress=progress, checkpoints=checkpoints
        )
    model = replace(model, fit=model.fit | {"inputs": digest, "isolated": sorted(isolated_words(counts))})
    if folder:
        model.save(folder / MODEL_FILE)
        shutil.rmtree(folder / ".checkpoints", ignore_errors=True)
    return model


def _count_settings(path: Path, given: Json) -> CountSettings:
    asked = validated("bias.counts", CountSettings, _ALL_YEARS | given)
    survey = survey_corpus(path, date_column=asked.date_column, text_column=asked.text_column)
    tokens = {
        year: size for year, size in survey.tokens.items() if size and asked.first_year <= year <= asked.last_year
    }
    months = [month for month, size in survey.tokens_by_month.items() if size and int(month) in tokens]
    if len(tokens) < 2 and len(months) < 2:
        within = " within the chosen years" if given.keys() & _ALL_YEARS else ""
        found = f"a single period, {min(tokens)}" if tokens else "no period"
        raise InputError(
            f"has text{within} in {found}, and change needs two periods. Give texts from at least two years, or "
            "dates with months.",
            file=path,
        )
    sizes = counting_sizes(tokens, months)
    if given.keys() & _PERIOD_KEYS:
        sizes = {key: value for key, value in sizes.items() if key not in _PERIOD_KEYS} | {"first_year": min(tokens)}
    return validated("bias.counts", CountSettings, sizes | given)


def _digest(counts: Counts, settings: SmoothingSettings) -> str:
    digest = hashlib.sha256(
        repr((counts.words, counts.years, settings.model_dump(exclude={"checkpoint_seconds"}))).encode()
    )
    for matrix in counts.positive:
        for part in (matrix.indptr, matrix.indices, matrix.data):
            digest.update(part.tobytes())
    return digest.hexdigest()[:16]
