"""`genderlens bias`. Every input is checked before the fit, which takes most of the time."""

import json
import re
from argparse import Namespace
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from genderlens.cli.bias_fit import count, fit
from genderlens.cli.bias_output import keep_result, log_run, prepare_folder
from genderlens.cli.options import flattened, given_values, validated
from genderlens.diachronic.counts import Counts
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.nulls import judge_change
from genderlens.diachronic.pairs import ENGLISH_PAIRS, Pair, read_pairs, read_poles, usable_pairs
from genderlens.diachronic.settings import NullSettings, SmoothingSettings, TrajectorySettings
from genderlens.diachronic.sizes import fitting_sizes, measuring_sizes
from genderlens.diachronic.space import Space, isolated_words, require_words
from genderlens.diachronic.trajectories import measure_bias
from genderlens.diachronic.wordlists import listed_words, read_associations, read_occupations
from genderlens.diachronic.words import one_word
from genderlens.errors import InputError
from genderlens.pipeline.bias_metrics import bias_metrics
from genderlens.pipeline.console import say
from genderlens.pipeline.workspace import Workspace
from genderlens.report.bias_sentences import bias_warnings
from genderlens.report.bias_terms import span_name
from genderlens.report.terminal import format_bias
from genderlens.settings import Settings
from genderlens.storage import Json

_COUNTS, _SMOOTHING, _TRAJECTORIES, _NULLS = _GROUPS = (
    "bias.counts",
    "bias.smoothing",
    "bias.trajectories",
    "bias.nulls",
)


@dataclass(frozen=True)
class _Fitted:
    model: DynamicModel
    counts: Counts | None
    trajectories: TrajectorySettings
    settings: dict[str, Settings]
    corpus: Json


def bias(arguments: Namespace) -> None:
    words = _words(arguments.words)
    given = given_values(arguments.set, _GROUPS)
    given[_SMOOTHING] |= {"method": arguments.method} if arguments.method else {}
    validated(_SMOOTHING, SmoothingSettings, given[_SMOOTHING])
    validated(_TRAJECTORIES, TrajectorySettings, given[_TRAJECTORIES])
    nulls = validated(_NULLS, NullSettings, given[_NULLS])

    workspace = Workspace.find(Path.cwd())
    own = workspace.root / "data" / "pairs.tsv"
    table = arguments.pairs or (own if workspace.exists and own.is_file() else ENGLISH_PAIRS)
    pairs, poles = read_pairs(table), read_poles(table)
    occupations = read_occupations(arguments.occupations) if arguments.occupations else None
    tests = read_associations(arguments.weat) if arguments.weat else []
    corpus = Path(arguments.corpus)
    if arguments.output:
        prepare_folder(arguments.output, corpus=corpus)
    if corpus.suffix.lower() == ".npz":
        fitted = _load(corpus, given, words)
    else:
        fitted = _fit(arguments, given, words, pairs, listed=listed_words(occupations, tests))

    result = measure_bias(
        fitted.model, fitted.trajectories, pairs=pairs, words=words, occupations=occupations, tests=tests, poles=poles
    )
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
        words=[word for word in words if result["words"][word]["bias"]],
        estimator=fitted.trajectories.direction,
    )
    name = (corpus.name or corpus.resolve().name).encode(errors="replace").decode()
    result |= {"name": name, "corpus": {"name": name, **fitted.corpus}, "metrics": bias_metrics(result)}
    result["settings"] = flattened({**fitted.settings, _TRAJECTORIES: fitted.trajectories, _NULLS: nulls})
    result["warnings"] = list(bias_warnings(result))

    print(json.dumps(result, indent=1, allow_nan=False) if arguments.json else format_bias(result), flush=True)
    for warning in result["warnings"]:
        say(f"Warning: {warning}")
    if arguments.output:
        keep_result(arguments.output, result)
    if workspace.exists:
        lists = {"pairs": table, "occupations": arguments.occupations, "associations": arguments.weat}
        log_run(workspace, result, {"corpus": corpus} | {role: path for role, path in lists.items() if path})


def _words(lists: list[str]) -> list[str]:
    try:
        words = [one_word(word) for word in re.split("[,;]", ",".join(lists)) if word.strip()]
    except ValueError as error:
        raise InputError(f"--words: {error}. Separate words with commas, as in --words nurse,engineer.") from error
    if not words:
        raise InputError("--words names no word. Write it as in --words nurse,engineer.")
    return list(dict.fromkeys(words))


def _load(path: Path, given: dict[str, Json], words: list[str]) -> _Fitted:
    for group in (_COUNTS, _SMOOTHING):
        for key in given[group]:
            raise InputError(f"is fitted already, so {group}.{key} cannot change. Give the corpus instead.", file=path)
    model = DynamicModel.load(path)
    require_words(words, Space(model).rows)
    corpus = {"periods": len(model.years), "tokens": int(model.frequencies.sum()), "vocabulary": len(model.words)}
    return _Fitted(model, None, _trajectories(model, given), {}, corpus)


def _fit(
    arguments: Namespace, given: dict[str, Json], words: list[str], pairs: list[Pair], listed: set[str]
) -> _Fitted:
    dropped: Counter[str] = Counter()
    with TemporaryDirectory(prefix=".genderlens-", dir=arguments.output) as scratch:
        keep = {*words, *chain(*pairs), *listed}
        counts, counting = count(arguments.corpus, given[_COUNTS], keep=keep, scratch=Path(scratch), dropped=dropped)
    totals = dict(zip(counts.words, counts.frequencies.sum(axis=0).tolist(), strict=True))
    isolated = isolated_words(counts)
    informed = {word: total for word, total in totals.items() if total and word not in isolated}
    require_words(words, informed, occurring=totals)
    trajectories = _trajectories(counts, given)
    used = usable_pairs(pairs, informed, trajectories)

    years, tokens = counts.years, sum(counts.tokens)
    smoothing = validated(
        _SMOOTHING, SmoothingSettings, fitting_sizes(tokens, years[-1] - years[0]) | given[_SMOOTHING]
    )
    for reason, number in dropped.items():
        say(f"Left out: {reason} ({number:,}).")
    length = f"{counting.period_months} month(s)" if counting.period_months else f"{counting.period_years} year(s)"
    say(
        f"{tokens:,} tokens in {len(years)} periods{'' if counting.period_starts else f' of {length}'}, "
        f"{span_name(years[0], years[-1])}: {smoothing.method} of {len(totals):,} words in {smoothing.dimensions} "
        f"dimensions, with a diffusion of {smoothing.diffusion:g} a year. {len(used)} pairs have both words "
        f"{trajectories.min_pair_count} times, and a word is rare below {trajectories.min_ranked_count}. "
        "--set changes each of these."
    )
    model = fit(counts, smoothing, folder=arguments.output)
    corpus = {"periods": len(years), "tokens": tokens, "vocabulary": len(totals), "dropped": dict(dropped)}
    return _Fitted(model, counts, trajectories, {_COUNTS: counting, _SMOOTHING: smoothing}, corpus)


def _trajectories(source: Counts | DynamicModel, given: dict[str, Json]) -> TrajectorySettings:
    sizes = measuring_sizes(int(source.frequencies.sum()), source.years[-1] - source.years[0])
    return validated(_TRAJECTORIES, TrajectorySettings, sizes | given[_TRAJECTORIES])
