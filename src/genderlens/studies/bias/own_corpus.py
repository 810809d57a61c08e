"""Bias over time in any dated corpus. Every input is checked before the fit, which takes most of the time."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, cast

from genderlens.config.options import given_values, validated
from genderlens.config.schema import flatten
from genderlens.console import say
from genderlens.datasets.catalogue import Content
from genderlens.diachronic.counts.matrices import Counts, isolated_words
from genderlens.diachronic.embeddings import MODEL_FILE, DynamicEmbeddings, load_model
from genderlens.diachronic.measures.space import Space, require_words
from genderlens.diachronic.memory import require_band_memory, require_null_memory
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.pairs import GENDER_POLES, PairTable, read_pair_table, usable_pairs
from genderlens.diachronic.settings import CountSettings, NullSettings, SmoothingSettings, TrajectorySettings
from genderlens.diachronic.sizes import measuring_sizes
from genderlens.diachronic.wordlists import WordLists
from genderlens.diachronic.words import one_word
from genderlens.errors import InputError
from genderlens.memory import memory_errors
from genderlens.settings import Settings
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult, Corpus, analyse_bias, bias_metrics
from genderlens.studies.bias.fitting import ALL_YEARS, COUNTS, FIT_CODE, SMOOTHING, fit_corpus, smoothing_settings
from genderlens.studies.bias.interrupts import exit_on_interrupt
from genderlens.studies.bias.output import prepare_folder
from genderlens.studies.bias.report.summary import complete
from genderlens.studies.bias.settings import PAIRS
from genderlens.studies.bias.steps import corpus_sizes
from genderlens.workspace.inputs import Inputs, cache_folder, corpus_checksum, provenance
from genderlens.workspace.layout import Workspace

_TRAJECTORIES, _NULLS = "bias.trajectories", "bias.nulls"


class _Fitted(NamedTuple):
    model: DynamicModel
    counts: Counts | None
    table: PairTable
    trajectories: TrajectorySettings
    settings: dict[str, Settings]
    corpus: Json


@contextmanager
def trace_bias(
    workspace: Workspace,
    corpus: str,
    words: Iterable[str],
    *,
    changes: Mapping[str, Any],
    pairs: Path | None = None,
    lists: Mapping[Content, str | None],
    keep: bool = True,
    output: Path | None = None,
    may_exit: bool = True,
) -> Iterator[tuple[BiasResult, DynamicEmbeddings, Path, dict[str, Path]]]:
    """Yield the result, the model, and the files of the corpus and the lists, which last as long as the block.

    `corpus` and `lists` are paths or names of datasets, and each of `words` may list several. With `keep` the fit is
    kept for later calls. The folder `output` is only checked. With `may_exit`, Ctrl-C ends the process if the block
    does not stop soon.
    """
    given = _given(changes)
    nulls = validated(_NULLS, NullSettings, given[_NULLS])
    words = listed_in(words, language := given[COUNTS].get("language"))
    table = read_pair_table(pairs_file := pairs or workspace.input_or_default(PAIRS), language)
    with (
        cache_folder(workspace, keep=keep) as (cache, scratch),
        exit_on_interrupt(scratch) if may_exit else nullcontext(),
        memory_errors("bias.counts.vocabulary or bias.smoothing.dimensions"),
    ):
        inputs = Inputs(workspace, downloads=cache / "downloads", scratch=scratch)
        files: dict[str, Path] = {role: inputs.locate(name, role)[1] for role, name in lists.items() if name}
        listed, (name, path) = WordLists.read(files, language), inputs.locate(corpus, "dated")
        path = path / MODEL_FILE if (path / MODEL_FILE).is_file() else path
        if output:
            prepare_folder(output, corpus=path, lists=files)
        checksum = corpus_checksum(path)
        if path.suffix.lower() == ".npz":
            fitted = _load(path, given, words, table if pairs else None)
        else:
            fitted = _fit(path, checksum, given, words, table, cache / "fits", listed.words)
        model, counts, used, measuring, settings, sizes = fitted
        analysis = analyse_bias(model, counts, measuring, nulls, pairs=used, words=words, lists=listed)
        about = cast(Corpus, {"name": name, "checksum": checksum, **sizes})
        flat = flatten({**settings, _TRAJECTORIES: measuring, _NULLS: nulls})
        result = complete(analysis, name=name, corpus=about, metrics=bias_metrics(analysis), settings=flat)
        read = [*files.values(), *([pairs_file] if used is table else [])]
        origin = provenance(filter(Path.is_file, read), *FIT_CODE, analyse_bias, known={name: checksum})
        embeddings = DynamicEmbeddings(model, pairs=used.pairs, settings=measuring, poles=used.poles)
        yield result | {"credits": inputs.credits, "provenance": origin}, embeddings, path, files


def _given(changes: Mapping[str, Any]) -> dict[str, Json]:
    """Check and return what is changed in each group of settings. The rest has to wait for the corpus."""
    given = given_values(changes, (COUNTS, SMOOTHING, _TRAJECTORIES, _NULLS))
    validated(COUNTS, CountSettings, ALL_YEARS | given[COUNTS])
    validated(SMOOTHING, SmoothingSettings, given[SMOOTHING])
    validated(_TRAJECTORIES, TrajectorySettings, given[_TRAJECTORIES])
    return given


def listed_in(lists: Iterable[str], language: str | None = None) -> list[str]:
    """Return the words of an option such as `--words nurse,engineer`, spelt as the corpus's are."""
    try:
        words = [one_word(word, language) for word in re.split("[,;]", ",".join(lists)) if word.strip()]
    except ValueError as error:
        raise InputError(f"--words: {error}. Separate words with commas, as in --words nurse,engineer.") from error
    if not words:
        raise InputError("--words names no word. Write it as in --words nurse,engineer.")
    return list(dict.fromkeys(words))


def _load(path: Path, given: dict[str, Json], words: list[str], table: PairTable | None) -> _Fitted:
    for group in (COUNTS, SMOOTHING):
        for key in sorted(given[group].keys() - {"language"}):
            raise InputError(f"is fitted already, so {group}.{key} cannot change. Give the corpus instead.", file=path)
    saved = load_model(path)
    model = saved.model
    require_words(words, Space(model).rows)
    trajectories = validated(_TRAJECTORIES, TrajectorySettings, saved.settings.model_dump() | given[_TRAJECTORIES])
    corpus = {"periods": len(model.years), "tokens": int(model.frequencies.sum()), "vocabulary": len(model.words)}
    return _Fitted(model, None, table or PairTable(saved.listed_pairs, saved.poles), trajectories, {}, corpus)


def _fit(
    path: Path, checksum: str, given: dict[str, Json], words: list[str], table: PairTable, cache: Path, listed: set[str]
) -> _Fitted:
    def trajectories(counts: Counts) -> TrajectorySettings:
        sizes = measuring_sizes(int(counts.frequencies.sum()), counts.years[-1] - counts.years[0])
        return validated(_TRAJECTORIES, TrajectorySettings, sizes | given[_TRAJECTORIES])

    def check(counts: Counts) -> None:
        totals = dict(zip(counts.words, counts.frequencies.sum(axis=0).tolist(), strict=True))
        isolated = isolated_words(counts)
        informed = {word: total for word, total in totals.items() if total and word not in isolated}
        require_words(words, informed, occurring=totals)
        usable_pairs(table.pairs, informed, trajectories(counts))
        sizes = len(counts.years), smoothing_settings(counts, given[SMOOTHING]).dimensions
        require_band_memory(*sizes, trajectories(counts))
        require_null_memory(
            *sizes, NullSettings(**given[_NULLS]), words=len({*words, *chain(*table.pairs)} & {*informed})
        )

    if table.poles != GENDER_POLES:
        say("The header of the pairs names the poles: {} is negative, and {} is positive.".format(*table.poles))
    fit = fit_corpus(path, checksum, given, cache, keep={*words, *chain(*table.pairs), *listed}, check=check)
    counts, counting = fit.counts, CountSettings(**fit.about["counting"])
    settings = {COUNTS: counting, SMOOTHING: SmoothingSettings(**fit.model.fit["settings"] | given[SMOOTHING])}
    corpus = corpus_sizes(counts) | {key: fit.about[key] for key in ("dropped", "read")}
    return _Fitted(fit.model, counts, table, trajectories(counts), settings, corpus)
