"""Finds or makes the index of a corpus that a command names, lemmatised if its language has gender."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from genderlens.config.options import validated
from genderlens.console import progress_bar, say
from genderlens.corpus.decoding import STATED_ENCODING
from genderlens.datasets.catalogue import MERGES, OVERRIDES, Language
from genderlens.diachronic.gendered_words import base_language, sexed_words
from genderlens.diachronic.index.store import CorpusIndex
from genderlens.diachronic.pairs import Pair
from genderlens.diachronic.settings import PERIOD_KEYS, READING_KEYS, CountSettings
from genderlens.errors import InputError
from genderlens.fingerprints import digest, software
from genderlens.morphology.spelling import NounConventions
from genderlens.pipeline.environment import core_budget
from genderlens.storage import Json
from genderlens.studies.bias.direct.cache import IndexCache
from genderlens.studies.bias.settings import ALL_YEARS, COUNTS, removes_agreement
from genderlens.workspace.inputs import Inputs, corpus_checksum


class GrammarFiles(NamedTuple):
    """A language's agreement is learned from these files. One that the catalogue lacks has no `entry`."""

    code: str
    entry: Language | None
    training: list[Path]
    gold: list[Path]
    overrides: Path | None
    merges: Path | None

    @property
    def paths(self) -> list[Path]:
        """Return every file."""
        return [*self.training, *self.gold, *filter(None, (self.overrides, self.merges))]


@dataclass(frozen=True)
class Indexed:
    """The `key` names the corpus, and all that decided how it was read."""

    index: CorpusIndex
    key: str


def find_grammar(inputs: Inputs, given: Json, treebanks: Sequence[Path]) -> GrammarFiles | None:
    """Return the user's treebanks, or else the catalogue's for the language of the `given` settings of counts."""
    settings = validated(COUNTS, CountSettings, ALL_YEARS | given)
    code = base_language(settings.language)
    if treebanks and not code:
        raise InputError("--treebank needs the code of its language. Add it, as in --language ca.")
    for path in treebanks:
        if not path.exists():
            raise InputError("no such file or folder. Check the path.", file=path)
    entry = inputs.catalogue.languages.get(code)
    if treebanks and not settings.keep_agreement:
        training, gold = list(treebanks), list[Path]()
    elif entry and removes_agreement(settings, inputs.catalogue):
        training, gold = inputs.treebanks(entry)
    else:
        return None
    tables = (inputs.table(name.format(code)) for name in (OVERRIDES, MERGES))
    return GrammarFiles(code, entry, training, gold, *tables)


def locate_metadata(inputs: Inputs, argument: str | None, keys: Sequence[str] | None) -> Path | None:
    """Return the table that is to be joined to the documents, if one is named."""
    if keys and not argument:
        raise InputError("--on names the key of a second table. Give that table with --metadata FILE.")
    return inputs.locate(argument, "metadata")[1] if argument else None


def open_index(
    path: Path,
    checksum: str,
    given: Json,
    folder: Path,
    *,
    include: str = "*",
    keep: Collection[str] = (),
    pairs: Sequence[Pair] = (),
    grammar: GrammarFiles | None = None,
) -> Indexed | None:
    """Return the index from the cache in `folder`, or a new one, or None for n-grams, which have no running text."""
    from genderlens.diachronic.counts.periods import Periods

    asked = validated(COUNTS, CountSettings, ALL_YEARS | given)
    reading = {key: value for key, value in given.items() if key in (*READING_KEYS, *ALL_YEARS)}
    months = not PERIOD_KEYS.isdisjoint(given) and Periods(asked).needs_months
    identity: Json = {"file": [path.name, checksum], "reading": [reading, include, months, STATED_ENCODING.get()]}
    build: Callable[..., None] = _index
    if grammar:
        sexed = sexed_words(grammar.code, pairs)
        about = [grammar.entry and grammar.entry.model_dump(), *map(corpus_checksum, grammar.paths)]
        identity |= {"grammar": about, "sexed": sorted(sexed), **software(_lemmatise)}
        build = partial(_lemmatise, grammar=grammar, sexed=sexed)
    else:
        identity |= software(_index)
    if not (grammar and grammar.entry):  # they change the counts of their parts
        identity["hyphenated"] = sorted(word for word in chain(keep, *pairs) if "-" in word)
    cache = IndexCache(folder, identity)
    with cache.held():
        if not (index := cache.find()):
            from genderlens.corpus.dated.documents import Kind, recognise_dated

            if recognise_dated(path) is Kind.NGRAMS:
                return None
            options = {"include": include, "keep": keep, "given": given}
            index = cache.add(partial(build, path, settings=asked, options=options))
    return Indexed(index, digest(identity))


def _index(path: Path, folder: Path, *, settings: CountSettings, options: Json) -> None:
    from genderlens.diachronic.index.building import index_corpus

    with progress_bar("read"):  # nothing tells how much is still to come
        index_corpus(path, folder, settings, **options)


def _lemmatise(
    path: Path,
    folder: Path,
    *,
    settings: CountSettings,
    options: Json,
    grammar: GrammarFiles,
    sexed: Collection[str],
) -> None:
    from genderlens.diachronic.index.building import index_corpus
    from genderlens.diachronic.index.lemmatising import NeutralWords
    from genderlens.morphology.leaks.neutral_text import read_grammar

    code, entry, training, gold, overrides, merges = grammar
    spelling, nouns = (entry.spelling, entry.nouns) if entry else (None, NounConventions())
    read = read_grammar(code, spelling, nouns, training=training, gold=gold, overrides=overrides, merges=merges)
    if not read.has_gender:
        say("The treebank has no masculine and feminine nouns, so the words stay as they are written.")
        index_corpus(path, folder, settings, **options)
        return
    with progress_bar("remove agreement") as progress:
        new_coder = partial(NeutralWords, grammar=read, sexed=sexed, processes=core_budget(None), progress=progress)
        index_corpus(path, folder, settings, new_coder=new_coder, **options)


INDEX_CODE = (_index,)
"""An index of written words rests on this function, and on no wording."""
