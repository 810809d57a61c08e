"""`genderlens add`, which hands each kind of data to the study that takes it."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from genderlens.config.arguments import (
    Commands,
    add_columns,
    add_command,
    add_encoding,
    add_group,
    add_keys,
    add_set,
    add_text_column,
    reading_changes,
)

if TYPE_CHECKING:
    from genderlens.workspace.addition import Addition
    from genderlens.workspace.layout import Workspace


def add_commands(commands: Commands) -> None:
    """Add the commands to the parser."""
    kinds = add_group(commands, "add", "add your corpus, language, vectors, word list or metadata to the study")
    add = (corpus := add_command(kinds, "corpus", _corpus)).add_argument
    add("path", type=Path, metavar="PATH", help="a file, a folder or an archive")
    add("--language", metavar="CODE", help="for the gender study; with --words, that of dated texts")
    add("--words", action="append", metavar="A,B", help="the words to follow in dated texts")
    add_columns(corpus)
    add_set(corpus, "choose a setting of bias.counts yourself, as in bias.counts.last_year=2019")

    add = (language := add_command(kinds, "language", _language)).add_argument
    add("code", metavar="CODE", help="its ISO code, such as ca")
    about = "a treebank's folder or archive, or its .conllu files"
    add("--treebank", type=Path, nargs="+", action="extend", required=True, metavar="PATH", help=about)
    add("--corpus", type=Path, metavar="PATH", help="running text (default: the treebank's own)")
    add_text_column(language)
    add("--nouns", type=Path, metavar="LEXICON", help="inanimate nouns, with the columns word and gender")
    about = "in the Open Multilingual Wordnet's format (default: its wordnet from Wiktionary)"
    add("--wordnet", type=Path, nargs="+", action="extend", default=[], metavar="FILE", help=about)
    add("--name", help="its name in the report (default: that of the code)")
    add("--wordlist-code", metavar="CODE", help="its code in NorthEuraLex (default: ISO 639-3)")

    add = (vectors := add_command(kinds, "vectors", _vectors)).add_argument
    add("path", type=Path, metavar="VECTORS", help="word2vec, GloVe or fastText .vec")
    add("--language", metavar="CODE", help="test them on the nouns of this language of the study")
    add("--train", type=Path, metavar="LEXICON", help="or learn from these nouns")
    add("--eval", type=Path, metavar="LEXICON", help="and test on these")

    add = (wordlist := add_command(kinds, "wordlist", _wordlist)).add_argument
    add("path", type=Path, metavar="FILE")
    choices = ["nouns", "translations", "ratings", "pairs", "words", "category", "occupations", "associations"]
    add("--as", dest="kind", choices=choices, help="default: what its header tells")
    add("--language", metavar="CODE", help="of nouns (default: your only language)")
    add("--scale", metavar="COLUMN", help="of ratings: the column to use (default: gender)")

    add = (metadata := add_command(kinds, "metadata", _metadata)).add_argument
    add("path", type=Path, metavar="TABLE", help="with a row for each speaker, country or the like")
    add("--corpus", metavar="NAME", help="the dated corpus that it describes (default: the main one)")
    add("--by", metavar="COLUMN", help="compare the groups that this column names")
    add_keys(metadata)

    for kind in (corpus, vectors, wordlist, metadata):
        kind.add_argument("--name", help="its name in the settings (default: from the file's)")
    for kind in (corpus, language, vectors, wordlist, metadata):
        for option in ("title", "licence", "credit"):
            kind.add_argument(f"--{option}", metavar="TEXT", help="for the report")
        add_encoding(kind)
        kind.add_argument("--dry-run", action="store_true", help="only show what was read")
        kind.add_argument("--replace", action="store_true", help="replace what you added under this name")
        kind.add_argument("--beside", action="store_true", help="keep the profile's sample data in the study")
        kind.add_argument("--in-place", action="store_true", help="copy nothing: DVC hashes the files where they are")


def _corpus(arguments: Namespace, workspace: "Workspace") -> None:
    """Add dated texts, or with --language a language's running text."""
    from genderlens.config.options import given_values
    from genderlens.config.params_file import parse_assignments
    from genderlens.studies.bias.adding import add_dated_corpus
    from genderlens.studies.bias.settings import COUNTS
    from genderlens.studies.gender.adding.languages import add_text_corpus

    path, name = arguments.path, arguments.name
    if arguments.language and not (arguments.words or arguments.date_column or arguments.date_format or arguments.set):
        with _addition(arguments, workspace, "gender") as addition:
            add_text_corpus(addition, path, code=arguments.language, name=name, text_column=arguments.text_column)
    else:
        given = given_values(parse_assignments(arguments.set) | reading_changes(arguments, COUNTS), [COUNTS])
        with _addition(arguments, workspace, "bias") as addition:
            add_dated_corpus(addition, path, name=name, counting=given[COUNTS], words=arguments.words or [])


def _language(arguments: Namespace, workspace: "Workspace") -> None:
    """Add a language of Universal Dependencies."""
    from genderlens.studies.gender.adding.languages import add_language

    given = {key: getattr(arguments, key) for key in ("corpus", "nouns", "name", "wordlist_code", "text_column")}
    with _addition(arguments, workspace, "gender") as addition:
        add_language(addition, arguments.code, treebanks=arguments.treebank, wordnets=arguments.wordnet, **given)


def _vectors(arguments: Namespace, workspace: "Workspace") -> None:
    """Add word vectors that were trained elsewhere."""
    from genderlens.studies.gender.adding.vectors import add_vectors

    lexicons = {role: path for role, path in (("evaluation", arguments.eval), ("training", arguments.train)) if path}
    with _addition(arguments, workspace, "gender") as addition:
        add_vectors(addition, arguments.path, name=arguments.name, code=arguments.language, lexicons=lexicons)


def _wordlist(arguments: Namespace, workspace: "Workspace") -> None:
    """Add nouns, translations, ratings, pairs, words to follow, a category, occupations or WEATs."""
    from genderlens.morphology.wordlists import LEXICON_COLUMNS
    from genderlens.semantics.translations import CONCEPT_COLUMNS
    from genderlens.studies.bias.adding import add_word_list, kind_of_list
    from genderlens.studies.gender.adding.nouns import add_nouns
    from genderlens.studies.gender.adding.wordnets import add_ratings, add_translations, language_columns
    from genderlens.workspace.addition import dataset_name

    name = dataset_name(source := arguments.path, arguments.name, default="list")
    translations = (CONCEPT_COLUMNS, list(language_columns(workspace.catalogue())))
    kind = arguments.kind or ("ratings" if arguments.scale else None)
    kind = kind or kind_of_list(source, nouns=LEXICON_COLUMNS, translations=translations)
    with _addition(
        arguments, workspace, "gender" if kind in ("nouns", "translations", "ratings") else "bias"
    ) as addition:
        addition.preview["Kind"] = kind
        if kind == "nouns":
            add_nouns(addition, source, arguments.language)
        elif kind == "ratings":
            add_ratings(addition, source, name=name, scale=arguments.scale)
        elif kind == "translations":
            add_translations(addition, source)
        else:
            add_word_list(addition, source, kind=kind, name=name)


def _metadata(arguments: Namespace, workspace: "Workspace") -> None:
    """Add a table that gives the documents of a dated corpus further columns."""
    from genderlens.studies.bias.adding import add_metadata

    given = {"name": arguments.name, "corpus": arguments.corpus, "keys": arguments.on, "by": arguments.by}
    with _addition(arguments, workspace, "bias") as addition:
        add_metadata(addition, arguments.path, **given)


@contextmanager
def _addition(arguments: Namespace, workspace: "Workspace", study: str) -> Iterator["Addition"]:
    from genderlens.console import say
    from genderlens.report.terminal import format_rows
    from genderlens.workspace.addition import Addition, Options

    workspace.refuse_foreign_files()
    options = Options(**{field.name: getattr(arguments, field.name) for field in fields(Options)})
    with TemporaryDirectory() as scratch, workspace.lock() if workspace.exists else nullcontext():
        yield (addition := Addition(workspace, options, scratch=Path(scratch)))
        print(f"Read:\n{format_rows(addition.preview)}", flush=True)
        for warning in addition.warnings:
            say(f"Warning: {warning}")
        written = ", ".join(addition.commit(dry_run=arguments.dry_run))
    if arguments.dry_run:
        print("Nothing was added.")
    else:
        print(f"Added: {written}." if written else "Added.", "DVC versions data/ in data.dvc.")
        print(f"Next: genderlens run --study {study}")
