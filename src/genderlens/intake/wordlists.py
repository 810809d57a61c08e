"""Adds a word list, whose kind its header tells."""

import re
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Literal

from genderlens.corpus.columns import MissingColumnsError
from genderlens.corpus.dated_tables import Reading
from genderlens.corpus.files import single_member
from genderlens.corpus.tables import leading_rows, read_table
from genderlens.diachronic.pairs import ENGLISH_PAIRS, GENDER_COLUMNS, read_pair_table
from genderlens.diachronic.wordlists import (
    OCCUPATION_COLUMNS,
    listed_words,
    read_associations,
    read_followed_words,
    read_occupations,
)
from genderlens.errors import InputError
from genderlens.intake.addition import Addition, dataset_name
from genderlens.intake.dated import check_pairs, check_words, follow
from genderlens.intake.nouns import known_language, take_nouns
from genderlens.intake.previews import coverage, read_dated_contents, read_text_contents
from genderlens.morphology.own_lexicon import LEXICON_COLUMNS
from genderlens.pipeline.catalogue import dataset_names
from genderlens.pipeline.datasets import is_at_hand
from genderlens.pipeline.graph_builder import PAIRS
from genderlens.report.names import some
from genderlens.storage import write_table

ListKind = Literal["nouns", "pairs", "words", "occupations", "associations"]

_HEADERS: dict[ListKind, tuple[tuple[str, ...], ...]] = {
    "nouns": LEXICON_COLUMNS,
    "occupations": OCCUPATION_COLUMNS,
    "pairs": GENDER_COLUMNS,
    "words": (("word", "words"),),
}
_TESTS = re.compile(r'\s*\{\s*"[^"]*"\s*:\s*[\[{]')


def add_word_list(
    addition: Addition, source: Path, *, kind: ListKind | None, code: str | None, name: str | None
) -> None:
    name = dataset_name(source, name, default="list")
    addition.preview["Kind"] = kind = kind or _recognise(source)
    if kind == "nouns":
        _add_nouns(addition, source, code)
        return
    addition.study = "bias"
    if kind == "pairs":
        _add_pairs(addition, source)
    elif kind == "words":
        words = follow(addition, read_followed_words(source))
        addition.preview["Words"] = some(words)
        if counts := _dated_words(addition):
            check_words(addition, words, counts, addition.params.bias.trajectories)
    else:
        occupations = read_occupations(source) if kind == "occupations" else None
        words = sorted(listed_words(occupations, [] if occupations else read_associations(source)))
        addition.add_file(name, source, kind)
        addition.settings[f"bias.{kind}"] = name
        counts, least = _dated_words(addition), addition.params.bias.trajectories.min_listed_count
        addition.preview["Words"] = coverage(words, counts, least) if counts else some(words)


def _recognise(source: Path) -> ListKind:
    with single_member(source) as member:
        if _TESTS.match(member.head()):
            return "associations"
    for kind, columns in _HEADERS.items():
        try:
            next(read_table(source, columns), None)
        except MissingColumnsError:
            continue
        return kind
    if all(sum(map(bool, row)) <= 1 for row in leading_rows(source)):
        return "words"
    raise InputError(
        "its header does not tell what it lists. Name the columns word and gender, male and female, or year, "
        "occupation and share. For the pairs of another axis give --as pairs, and for a bare list --as words.",
        file=source,
        line=1,
    )


def _add_nouns(addition: Addition, source: Path, code: str | None) -> None:
    corpora = addition.params.gender.corpora
    if not code:
        own = addition.own_languages()
        if len(own) != 1:
            raise InputError("lists nouns, which belong to one language. Give its code with --language.", file=source)
        (code,) = own
    language = known_language(addition, code)
    addition.preview["Language"] = language.name
    nouns = take_nouns(addition, source, code, language)
    if code not in corpora:
        addition.warnings.append(f"the study has no corpus of {language.name} yet, so these nouns are not used.")
    elif paths := _at_hand(addition, dataset_names(corpora[code])):
        gender = addition.params.gender
        found = read_text_contents(paths, language.spelling, limit=gender.max_words)
        addition.preview["Coverage"] = coverage(nouns, found.words, gender.skipgram.min_count)


def _add_pairs(addition: Addition, source: Path) -> None:
    pairs, poles = read_pair_table(source)
    earlier = addition.workspace.root / PAIRS
    is_own = earlier.exists() and earlier.read_bytes() != ENGLISH_PAIRS.read_bytes()
    addition.require_new(is_own, f"pairs of your own in {PAIRS}")
    addition.write(PAIRS, partial(write_table, rows=[poles, *pairs]))
    addition.preview |= {"Poles": "{} is negative, and {} is positive".format(*poles), "Pairs": f"{len(pairs)}"}
    if counts := _dated_words(addition):
        check_pairs(addition, pairs, counts, addition.params.bias.trajectories)


def _dated_words(addition: Addition) -> Counter[str]:
    """The counts of the main dated corpus's words, if it is at hand."""
    bias = addition.params.bias
    if not (paths := _at_hand(addition, [bias.corpus])):
        return Counter()
    reading, years = Reading(bias.counts.date_column, bias.counts.text_column), bias.counts
    return read_dated_contents(paths[0], reading, years=range(years.first_year, years.last_year + 1)).words


def _at_hand(addition: Addition, names: list[str]) -> list[Path]:
    """No corpus is downloaded, or generated, just for a preview."""
    datasets = {name: addition.catalogue.datasets[name] for name in names}
    if not all(is_at_hand(dataset, addition.downloads) for dataset in datasets.values()):
        addition.preview["Coverage"] = f"not shown, as {', '.join(names)} is not at hand"
        return []
    addition.preview["Corpus"] = ", ".join(dataset.title for dataset in datasets.values())
    return [addition.inputs.obtain(name, dataset) for name, dataset in datasets.items()]
