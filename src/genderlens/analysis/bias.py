"""Bias over time in any dated corpus. Every input is checked before the fit, which takes most of the time."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from genderlens.analysis.bias_output import prepare_folder
from genderlens.analysis.fit_cache import Shelf, cache_folder, corpus_checksum
from genderlens.analysis.fitting import ALL_YEARS, COUNTS, SMOOTHING, fit_corpus
from genderlens.analysis.inputs import Inputs, shown_name
from genderlens.analysis.options import flattened, given_values, validated
from genderlens.analysis.provenance import own_provenance
from genderlens.diachronic.counts import Counts
from genderlens.diachronic.embeddings import MODEL_FILE, DynamicEmbeddings, load_model
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.nulls import judge_change
from genderlens.diachronic.pairs import GENDER_POLES, PairTable, read_pair_table, usable_pairs
from genderlens.diachronic.settings import CountSettings, NullSettings, SmoothingSettings, TrajectorySettings
from genderlens.diachronic.sizes import measuring_sizes
from genderlens.diachronic.space import Space, isolated_words, require_words
from genderlens.diachronic.trajectories import measure_bias, used_pairs
from genderlens.diachronic.wordlists import listed_words, read_associations, read_occupations
from genderlens.diachronic.words import one_word
from genderlens.errors import InputError
from genderlens.pipeline.bias_metrics import bias_metrics
from genderlens.pipeline.catalogue import Content
from genderlens.pipeline.console import say
from genderlens.pipeline.graph_builder import PAIRS
from genderlens.pipeline.workspace import Workspace
from genderlens.report.bias_sentences import bias_warnings
from genderlens.settings import Settings
from genderlens.storage import Json

_TRAJECTORIES, _NULLS = "bias.trajectories", "bias.nulls"


@dataclass(frozen=True)
class _Fitted:
    model: DynamicModel
    counts: Counts | None
    table: PairTable
    trajectories: TrajectorySettings
    settings: dict[str, Settings]
    corpus: Json


@dataclass(frozen=True)
class Traced:
    result: Json
    """What `genderlens bias --json` prints."""
    embeddings: DynamicEmbeddings
    corpus: Path
    lists: dict[str, Path]
    """The word lists' files, by role."""


@contextmanager
def trace_bias(
    corpus: str,
    words: list[str],
    *,
    changes: Mapping[str, Any],
    pairs: Path | None = None,
    lists: Mapping[Content, str | None],
    keep: bool = True,
    output: Path | None = None,
) -> Iterator[Traced]:
    """`corpus` and `lists` are paths or names of datasets, whose files last as long as the block.

    With `keep` the fit is kept for later calls. The folder `output` is only checked.
    """
    given = _given(changes)
    nulls = validated(_NULLS, NullSettings, given[_NULLS])
    workspace = Workspace.find(Path.cwd())
    table = read_pair_table(pairs_file := pairs or workspace.input_or_default(PAIRS))
    with cache_folder(workspace, keep=keep) as (cache, scratch):
        inputs = Inputs(workspace, downloads=cache / "downloads", scratch=scratch)
        files: dict[str, Path] = {role: inputs.locate(name, role)[1] for role, name in lists.items() if name}
        occupations = read_occupations(files["occupations"]) if "occupations" in files else None
        tests = read_associations(files["associations"]) if "associations" in files else []
        name, path = inputs.locate(corpus, "dated")
        path = path / MODEL_FILE if (path / MODEL_FILE).is_file() else path
        if output:
            prepare_folder(output, corpus=path)
        checksum = corpus_checksum(path)
        if path.suffix.lower() == ".npz":
            fitted = _load(path, given, words, table if pairs else None)
        else:
            shelf = Shelf(cache / "fits", {"file": [path.name, checksum], **{g: given[g] for g in (COUNTS, SMOOTHING)}})
            fitted = _fit(path, given, words, table, shelf, listed=listed_words(occupations, tests))
        listed, poles = fitted.table
        result = measure_bias(
            fitted.model,
            fitted.trajectories,
            pairs=listed,
            words=words,
            occupations=occupations,
            tests=tests,
            poles=poles,
        )
        _complete(result, fitted, nulls, name=name, checksum=checksum)
        read = [*files.values(), *([pairs_file] if fitted.table is table else [])]
        result["credits"] = inputs.credits
        sums = {name: checksum} | {shown_name(file): corpus_checksum(file) for file in read if file.is_file()}
        result["provenance"] = own_provenance("bias", sums)
        embeddings = DynamicEmbeddings(fitted.model, pairs=listed, settings=fitted.trajectories, poles=poles)
        yield Traced(result, embeddings, path, files)


def _given(changes: Mapping[str, Any]) -> dict[str, Json]:
    """What is changed in each group of settings. The rest has to wait for the corpus."""
    given = given_values(changes, (COUNTS, SMOOTHING, _TRAJECTORIES, _NULLS))
    validated(COUNTS, CountSettings, ALL_YEARS | given[COUNTS])
    validated(SMOOTHING, SmoothingSettings, given[SMOOTHING])
    validated(_TRAJECTORIES, TrajectorySettings, given[_TRAJECTORIES])
    return given


def listed_in(lists: Iterable[str]) -> list[str]:
    """The words of an option such as `--words nurse,engineer`, spelt as the corpus's are."""
    try:
        words = [one_word(word) for word in re.split("[,;]", ",".join(lists)) if word.strip()]
    except ValueError as error:
        raise InputError(f"--words: {error}. Separate words with commas, as in --words nurse,engineer.") from error
    if not words:
        raise InputError("--words names no word. Write it as in --words nurse,engineer.")
    return list(dict.fromkeys(words))


def _load(path: Path, given: dict[str, Json], words: list[str], table: PairTable | None) -> _Fitted:
    for group in (COUNTS, SMOOTHING):
        for key in given[group]:
            raise InputError(f"is fitted already, so {group}.{key} cannot change. Give the corpus instead.", file=path)
    saved = load_model(path)
    model = saved.model
    require_words(words, Space(model).rows)
    trajectories = validated(_TRAJECTORIES, TrajectorySettings, saved.settings.model_dump() | given[_TRAJECTORIES])
    corpus = {"periods": len(model.years), "tokens": int(model.frequencies.sum()), "vocabulary": len(model.words)}
    return _Fitted(model, None, table or PairTable(saved.listed_pairs, saved.poles), trajectories, {}, corpus)


def _fit(
    path: Path, given: dict[str, Json], words: list[str], table: PairTable, shelf: Shelf, *, listed: Collection[str]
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

    if table.poles != GENDER_POLES:
        say("The header of the pairs names the poles: {} is negative, and {} is positive.".format(*table.poles))
    fit = fit_corpus(path, given, shelf, keep={*words, *chain(*table.pairs), *listed}, check=check)
    counts = fit.counts
    settings = {
        COUNTS: CountSettings(**fit.about["counting"]),
        SMOOTHING: SmoothingSettings(**fit.model.fit["settings"]),
    }
    corpus = {"periods": len(counts.years), "tokens": sum(counts.tokens), "vocabulary": len(counts.words)}
    return _Fitted(fit.model, counts, table, trajectories(counts), settings, corpus | {"dropped": fit.about["dropped"]})


def _complete(result: Json, fitted: _Fitted, nulls: NullSettings, *, name: str, checksum: str) -> None:
    """Add the tests against chance to the measures, and the account of how they were made."""
    for found in result["words"].values():
        found["mean"] = found["bias"]
        if not fitted.counts and not found["count"]:
            found["reason"] = "is not in the model's vocabulary"
    result["window"] = [nulls.window_start, nulls.window_end]
    result["nulls"] = fitted.counts and judge_change(
        fitted.counts,
        fitted.model,
        nulls,
        pairs=used_pairs(result),
        words=[word for word, found in result["words"].items() if found["bias"]],
        estimator=fitted.trajectories.direction,
    )
    result |= {"name": name, "corpus": {"name": name, "checksum": checksum, **fitted.corpus}}
    result["metrics"] = bias_metrics(result)
    result["settings"] = flattened({**fitted.settings, _TRAJECTORIES: fitted.trajectories, _NULLS: nulls})
    result["warnings"] = list(bias_warnings(result))
