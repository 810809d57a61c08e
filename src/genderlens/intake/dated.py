"""Adds a dated corpus to the bias study, with sizes that suit it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from genderlens.analysis.options import validated
from genderlens.corpus.dated_tables import Reading
from genderlens.diachronic.pairs import Pair, read_pairs, usable_pairs
from genderlens.diachronic.periods import Periods
from genderlens.diachronic.settings import CountSettings, TrajectorySettings
from genderlens.diachronic.sizes import counting_sizes, fitting_sizes, measuring_sizes, require_change
from genderlens.errors import InputError
from genderlens.intake.addition import Addition, dataset_name
from genderlens.intake.previews import Contents, coverage, read_dated_contents
from genderlens.pipeline.bias_settings import BiasSettings
from genderlens.pipeline.graph_builder import PAIRS
from genderlens.report.bias_terms import span_name
from genderlens.report.names import some
from genderlens.storage import Json


def add_dated_corpus(
    addition: Addition, source: Path, *, name: str | None, reading: Reading, words: Sequence[str]
) -> None:
    name = dataset_name(source, name, default="corpus")
    found = read_dated_contents(source, reading)
    sizes, periods = _sizes(found, reading, source)
    bias, addition.study = addition.params.bias, "bias"
    settings = {f"bias.{group}.{key}": value for group, own in sizes.items() for key, value in own.items()}
    if bias.corpus == name or addition.gives_way(bias.corpus):
        addition.settings |= {"bias.corpus": name, **settings}
    else:
        addition.settings[f"bias.others.{name}"] = sizes
    addition.add_file(name, source, "dated", settings=settings)
    addition.preview |= found.rows() | {
        "Model": (
            f"{len(periods)} periods, {span_name(periods[0], periods[-1])}; {sizes['counts']['vocabulary']:,} words in "
            f"{sizes['smoothing']['dimensions']} dimensions"
        )
    }
    if found.words:
        measuring = TrajectorySettings(**sizes["trajectories"])
        check_pairs(addition, read_pairs(addition.workspace.input_or_default(PAIRS)), found.words, measuring)
        check_words(addition, follow(addition, words), found.words, measuring)
    else:
        follow(addition, words)


def follow(addition: Addition, words: Sequence[str]) -> list[str]:
    """Add words to follow, which take the place of the default ones. Returns all that will be."""
    earlier = addition.params.bias.words
    if not words:
        return earlier
    kept = [] if earlier == BiasSettings().words or addition.options.replace else earlier
    addition.settings["bias.words"] = followed = list(dict.fromkeys([*kept, *words]))
    return followed


def check_pairs(
    addition: Addition, pairs: Sequence[Pair], counts: Mapping[str, int], settings: TrajectorySettings
) -> None:
    try:
        used = usable_pairs(pairs, counts, settings)
    except InputError as error:
        addition.preview["Pairs"] = "too few are frequent enough"
        addition.warnings.append(f"{error} `genderlens add wordlist FILE` takes pairs.")
    else:
        listed = some(map("/".join, used))
        addition.preview["Pairs"] = (
            f"{len(used)} of {len(pairs)} occur {settings.min_pair_count} times or more: {listed}"
        )


def check_words(
    addition: Addition, words: Sequence[str], counts: Mapping[str, int], settings: TrajectorySettings
) -> None:
    addition.preview["Words to follow"] = coverage(words, counts, settings.min_ranked_count)
    if not any(counts.get(word) for word in words):
        addition.warnings.append("none of the words to follow occurs. Name others with `genderlens add wordlist FILE`.")


def _sizes(found: Contents, reading: Reading, source: Path) -> tuple[dict[str, Json], list[float]]:
    """By group of settings, with the starts of the periods that have text."""
    months = [date.time for date in found.by_date] if all(date.month for date in found.by_date) else []
    require_change(found.by_year, months, source)
    counts: Json = {"period_years": 1, "period_months": None, "period_starts": None}
    counts |= {"date_column": reading.date_column, "text_column": reading.text_column}
    counts |= counting_sizes(found.by_year, months)
    periods = Periods(validated("bias.counts", CountSettings, counts))
    starts = sorted({periods.starts[periods.index(date.time)] for date in found.by_date})
    tokens = found.by_date.total()
    return {
        "counts": counts,
        "smoothing": fitting_sizes(tokens, starts),
        "trajectories": measuring_sizes(tokens, starts[-1] - starts[0]),
    }, starts
