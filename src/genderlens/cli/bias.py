"""`genderlens bias`. Every input is checked before the fit, which takes most of the time."""

import json
import re
from argparse import Namespace
from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from genderlens.cli.bias_cache import Shelf, cache_folder, corpus_checksum
from genderlens.cli.bias_fit import ALL_YEARS, COUNTS, SMOOTHING, fit_corpus
from genderlens.cli.bias_inputs import Inputs
from genderlens.cli.bias_output import keep_result, log_run, prepare_folder
from genderlens.cli.options import flattened, given_values, validated
from genderlens.diachronic.counts import Counts
from genderlens.diachronic.embeddings import MODEL_FILE, load_model
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.nulls import judge_change
from genderlens.diachronic.pairs import ENGLISH_PAIRS, GENDER_POLES, Pair, PairTable, read_pair_table, usable_pairs
from genderlens.diachronic.settings import CountSettings, NullSettings, SmoothingSettings, TrajectorySettings
from genderlens.diachronic.sizes import measuring_sizes
from genderlens.diachronic.space import Space, isolated_words, require_words
from genderlens.diachronic.trajectories import measure_bias
from genderlens.diachronic.wordlists import listed_words, read_associations, read_occupations
from genderlens.diachronic.words import one_word
from genderlens.errors import InputError
from genderlens.pipeline.bias_metrics import bias_metrics
from genderlens.pipeline.catalogue import Content
from genderlens.pipeline.console import say
from genderlens.pipeline.workspace import Workspace
from genderlens.report.bias_sentences import bias_warnings
from genderlens.report.terminal import format_bias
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


def bias(arguments: Namespace) -> None:
    words = _words(arguments.words)
    given = _given(arguments)
    nulls = validated(_NULLS, NullSettings, given[_NULLS])
    workspace = Workspace.find(Path.cwd())
    own = workspace.root / "data" / "pairs.tsv"
    pairs_file = arguments.pairs or (own if workspace.exists and own.is_file() else ENGLISH_PAIRS)
    table = read_pair_table(pairs_file)

    with cache_folder(workspace, keep=not arguments.no_cache) as (cache, scratch):
        inputs = Inputs(workspace, downloads=cache / "downloads", scratch=scratch)
        named: dict[Content, str | None] = {"occupations": arguments.occupations, "associations": arguments.weat}
        lists: dict[str, Path] = {role: inputs.locate(name, role)[1] for role, name in named.items() if name}
        occupations = read_occupations(lists["occupations"]) if "occupations" in lists else None
        tests = read_associations(lists["associations"]) if "associations" in lists else []
        name, corpus = inputs.locate(arguments.corpus, "dated")
        corpus = corpus / MODEL_FILE if (corpus / MODEL_FILE).is_file() else corpus
        if arguments.output:
            prepare_folder(arguments.output, corpus=corpus)
        checksum = corpus_checksum(corpus)
        if corpus.suffix.lower() == ".npz":
            fitted = _load(corpus, given, words, table if arguments.pairs else None)
        else:
            shelf = Shelf(
                cache / "fits", {"file": [corpus.name, checksum], **{g: given[g] for g in (COUNTS, SMOOTHING)}}
            )
            fitted = _fit(corpus, given, words, table, shelf, listed=listed_words(occupations, tests))

        pairs, poles = fitted.table
        result = measure_bias(
            fitted.model,
            fitted.trajectories,
            pairs=pairs,
            words=words,
            occupations=occupations,
            tests=tests,
            poles=poles,
        )
        _complete(result, fitted, nulls, name=name, checksum=checksum)
        print(json.dumps(result, indent=1, allow_nan=False) if arguments.json else format_bias(result), flush=True)
        for warning in result["warnings"]:
            say(f"Warning: {warning}")
        if arguments.output:
            keep_result(arguments.output, result, fitted.model, corpus=corpus)
        if workspace.exists:
            log_run(workspace, result, lists)


def _given(arguments: Namespace) -> dict[str, Json]:
    """What the options set, in each group of settings. The rest has to wait for the corpus."""
    given = given_values(arguments.set, (COUNTS, SMOOTHING, _TRAJECTORIES, _NULLS))
    given[SMOOTHING] |= {"method": arguments.method} if arguments.method else {}
    validated(COUNTS, CountSettings, ALL_YEARS | given[COUNTS])
    validated(SMOOTHING, SmoothingSettings, given[SMOOTHING])
    validated(_TRAJECTORIES, TrajectorySettings, given[_TRAJECTORIES])
    return given


def _words(lists: list[str]) -> list[str]:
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
        pairs=[Pair(pair["male"], pair["female"]) for pair in result["pairs"] if pair["used"]],
        words=[word for word, found in result["words"].items() if found["bias"]],
        estimator=fitted.trajectories.direction,
    )
    result |= {"name": name, "corpus": {"name": name, "checksum": checksum, **fitted.corpus}}
    result["metrics"] = bias_metrics(result)
    result["settings"] = flattened({**fitted.settings, _TRAJECTORIES: fitted.trajectories, _NULLS: nulls})
    result["warnings"] = list(bias_warnings(result))
