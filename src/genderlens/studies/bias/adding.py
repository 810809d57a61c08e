"""Adds a dated corpus to the bias study, with sizes that suit it, or its metadata, or a word list."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from genderlens.config.options import validated
from genderlens.corpus.dated.strays import require_no_strays
from genderlens.corpus.decoding import stated_encoding
from genderlens.corpus.files import single_member
from genderlens.corpus.tables.columns import MissingColumnsError
from genderlens.corpus.tables.lists import leading_rows, read_table
from genderlens.diachronic.counts.corpora import reading_for
from genderlens.diachronic.counts.periods import Periods
from genderlens.diachronic.gendered_words import choose_pairs
from genderlens.diachronic.groups.grouping import group_documents
from genderlens.diachronic.index.building import index_corpus
from genderlens.diachronic.index.metadata import Metadata
from genderlens.diachronic.pairs import (
    DEFAULT_PAIRS,
    ENGLISH_PAIRS,
    GENDER_COLUMNS,
    Pair,
    read_pair_table,
    usable_pairs,
)
from genderlens.diachronic.settings import READING_KEYS, CountSettings, GroupSettings, TrajectorySettings
from genderlens.diachronic.sizes import counting_sizes, fitting_sizes, measuring_sizes, require_change
from genderlens.diachronic.terms import parse_term
from genderlens.diachronic.wordlists import OCCUPATION_COLUMNS, TERM_COLUMN, WordLists, read_followed_words
from genderlens.errors import InputError
from genderlens.phrases import in_words, some
from genderlens.storage import Json, write_table
from genderlens.studies.bias.direct.request import GROUPS, listed_in
from genderlens.studies.bias.report.terms import span_name
from genderlens.studies.bias.settings import ALL_YEARS, COUNTS, PAIRS, BiasSettings
from genderlens.workspace.addition import Addition, dataset_name
from genderlens.workspace.previews import Contents, coverage, read_dated_contents

_HEADERS = {"occupations": OCCUPATION_COLUMNS, "pairs": GENDER_COLUMNS, "words": (TERM_COLUMN,)}
_TESTS = re.compile(r'\s*\{\s*"[^"]*"\s*:\s*[\[{]')


def add_dated_corpus(
    addition: Addition, source: Path, *, name: str | None, counting: Json, words: Sequence[str]
) -> None:
    """Add dated texts as the main corpus if that is sample data or has this name, and else as a further one.

    `counting` has the values of `bias.counts` that the user gave, and `words` the lists of --words.
    """
    name = dataset_name(source, name, default="corpus")
    asked = validated(COUNTS, CountSettings, ALL_YEARS | counting)
    followed = _follow(addition, [term.key for term in listed_in(words, asked.language)] if words else [])
    pairs = choose_pairs(addition.workspace.input_or_default(PAIRS), asked.language).pairs
    found = _contents(source, asked, keep={*followed, *chain(*pairs)})
    require_no_strays(found.account, counting)
    sizes, periods = _sizes(found, counting, source)
    bias = addition.params.of(BiasSettings)
    settings = {f"bias.{group}.{key}": value for group, own in sizes.items() for key, value in own.items()}
    if bias.corpus == name or addition.replaces_sample("bias.corpus", bias.corpus):
        addition.settings |= {"bias.corpus": name, **settings}
    else:
        addition.settings[f"bias.others.{name}"] = sizes
    addition.add_file(name, source, "dated", settings=settings)
    size = f"{sizes['counts']['vocabulary']:,} words in {sizes['smoothing']['dimensions']} dimensions"
    addition.preview |= found.rows()
    addition.preview["Model"] = f"{len(periods)} periods, {span_name(periods[0], periods[-1])}; {size}"
    if found.words:
        measuring = TrajectorySettings(**sizes["trajectories"])
        _check_pairs(addition, pairs, found.words, measuring)
        _check_words(addition, followed, found.words, measuring)


def add_metadata(
    addition: Addition, source: Path, *, name: str | None, corpus: str | None, keys: list[str], by: str | None
) -> None:
    """Join a table to the main corpus or a further one, and show how well it fits if that corpus is at hand."""
    name, bias = dataset_name(source, name, default="metadata"), addition.params.of(BiasSettings)
    if (corpus := corpus or bias.corpus) not in (corpora := [bias.corpus, *bias.others]):
        raise InputError(f"the study has no dated corpus {corpus!r}. Give --corpus {in_words(corpora, 'or')}.")
    own, chosen = bias.of(corpus), {"metadata": name, "join_on": keys} | ({"by": by} if by else {})
    addition.require_new(own.groups.metadata is not None, f"a table of metadata for {corpus}")
    groups = validated(GROUPS, GroupSettings, own.groups.model_dump() | chosen)
    for path in addition.at_hand([corpus]):
        dataset = addition.catalogue.datasets[corpus]
        with TemporaryDirectory() as folder:
            with stated_encoding(dataset.encoding):
                index = index_corpus(path, Path(folder), own.counts, include=dataset.include)
            metadata = Metadata(index, corpus, source, groups.join_on)
            addition.preview["Documents with a row"] = (
                f"{len(index.years) - metadata.unmatched.total():,} of {len(index.years):,}"
            )
            addition.preview["Keys without a row"] = some(map(repr, metadata.unmatched)) or "none"
            addition.preview["Columns"] = some(metadata.names, most=20)
            if groups.by:
                addition.preview["Groups"] = some(group_documents(metadata, groups, own.change.unit).names)
    addition.add_file(name, source, "metadata")
    prefix = GROUPS if corpus == bias.corpus else f"bias.others.{corpus}.groups"
    addition.settings |= {f"{prefix}.{key}": value for key, value in chosen.items()}


def add_word_list(addition: Addition, source: Path, *, kind: Any, name: str) -> None:
    """Add a list of `pairs`, `words`, `occupations` or `associations`, or a `category`, and show its coverage."""
    language = addition.params.of(BiasSettings).counts.language
    if kind == "pairs":
        _add_pairs(addition, source, language)
    elif kind in ("words", "category"):
        words = read_followed_words(source, language)
        words = _follow(addition, words) if kind == "words" else _add_category(addition, name, words)
        addition.preview["Words"] = some(words)
        if counts := _dated_words(addition, words):
            _check_words(addition, words, counts, addition.params.of(BiasSettings).trajectories)
    else:
        words = sorted(WordLists.read({kind: source}, language).words)
        addition.add_file(name, source, kind)
        addition.settings[f"bias.{kind}"] = name
        counts = _dated_words(addition, words)
        least = addition.params.of(BiasSettings).trajectories.min_listed_count
        addition.preview["Words"] = coverage(words, counts, least) if counts else some(words)


def kind_of_list(source: Path, **others: Sequence[Sequence[str]]) -> str:
    """Tell a word list's kind from its header. `others` are further kinds, each with its columns."""
    with single_member(source) as member:
        if _TESTS.match(member.head()):
            return "associations"
    for kind, columns in (others | _HEADERS).items():
        try:
            next(read_table(source, columns), None)
        except MissingColumnsError:
            continue
        return kind
    if all(sum(map(bool, row)) <= 1 for row in leading_rows(source)):
        return "words"
    raise InputError(
        "its header does not tell what it lists. Name the columns word and gender, male and female, concept and "
        "languages' codes, or year, occupation and share. For the pairs of another axis give --as pairs, and for a "
        "bare list --as words.",
        file=source,
        line=1,
    )


def _add_pairs(addition: Addition, source: Path, language: str | None) -> None:
    pairs, poles = read_pair_table(source, language)
    earlier = addition.workspace.root / PAIRS
    is_own = earlier.exists() and not _has_packaged_pairs(earlier)
    addition.require_new(is_own, f"pairs of your own in {PAIRS}")
    addition.write(PAIRS, partial(write_table, rows=[poles, *pairs]))
    addition.preview |= {"Poles": "{} is negative, and {} is positive".format(*poles), "Pairs": f"{len(pairs)}"}
    if counts := _dated_words(addition, chain(*pairs)):
        _check_pairs(addition, pairs, counts, addition.params.of(BiasSettings).trajectories)


def _has_packaged_pairs(file: Path) -> bool:
    return file.read_bytes() in (DEFAULT_PAIRS.read_bytes(), ENGLISH_PAIRS.read_bytes())


def _dated_words(addition: Addition, new: Iterable[str]) -> Counter[str]:
    """Count the main dated corpus's words, if it is at hand, as they will be once the study has the `new` ones."""
    bias = addition.params.of(BiasSettings)
    if not (paths := addition.at_hand([bias.corpus])):
        return Counter()
    with stated_encoding((dataset := addition.catalogue.datasets[bias.corpus]).encoding):
        return _contents(paths[0], bias.counts, keep={*bias.words, *new}, include=dataset.include).words


def _contents(path: Path, settings: CountSettings, *, keep: Collection[str], include: str = "*") -> Contents:
    years = range(settings.first_year, settings.last_year + 1)
    return read_dated_contents(path, replace(reading_for(settings), include=include), years=years, keep=keep)


def _follow(addition: Addition, words: Sequence[str]) -> list[str]:
    """Add words to follow, which take the place of the default ones. Return all that will be followed."""
    earlier = addition.params.of(BiasSettings).words
    if not words:
        return earlier
    kept = [] if earlier == BiasSettings().words or addition.options.replace else earlier
    addition.settings["bias.words"] = followed = list(dict.fromkeys([*kept, *words]))
    return followed


def _add_category(addition: Addition, name: str, words: list[str]) -> list[str]:
    earlier = addition.params.of(BiasSettings).categories
    addition.require_new(name in earlier, f"a category named {name}", ", or another --name")
    addition.settings["bias.categories"] = earlier | {name: words}
    return words


def _check_pairs(addition: Addition, pairs: Sequence[Pair], counts: Counter[str], settings: TrajectorySettings) -> None:
    try:
        used = usable_pairs(pairs, counts, settings)
    except InputError as error:
        addition.preview["Pairs"] = "too few are frequent enough"
        addition.warnings.append(f"{error} `genderlens add wordlist FILE` takes pairs.")
    else:
        least, listed = settings.min_pair_count, some(map("/".join, used))
        addition.preview["Pairs"] = f"{len(used)} of {len(pairs)} occur {least} times or more: {listed}"


def _check_words(addition: Addition, words: Sequence[str], counts: Counter[str], settings: TrajectorySettings) -> None:
    single = [word for word in words if parse_term(word).is_word]
    addition.preview["Words to follow"] = coverage(single, counts, settings.min_ranked_count)
    if single == list(words) and not any(counts.get(word) for word in words):
        addition.warnings.append("none of the words to follow occurs. Name others with `genderlens add wordlist FILE`.")


def _sizes(found: Contents, given: Json, source: Path) -> tuple[dict[str, Json], list[float]]:
    """Return the sizes by group of settings, and the starts of the periods that have text."""
    months = [date.time for date in found.by_date] if all(date.month for date in found.by_date) else []
    require_change(found.by_year, months, source)
    counts: Json = {"period_years": 1, "period_months": None, "period_starts": None}
    counts |= dict.fromkeys(READING_KEYS) | counting_sizes(found.by_year, months, given, documents=found.documents)
    periods = Periods(validated(COUNTS, CountSettings, counts))
    starts = sorted({periods.starts[periods.index(date.time)] for date in found.by_date})
    tokens = found.by_date.total()
    smoothing, trajectories = fitting_sizes(tokens, starts), measuring_sizes(tokens, starts[-1] - starts[0])
    return {"counts": counts, "smoothing": smoothing, "trajectories": trajectories}, starts
