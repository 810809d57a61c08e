"""`genderlens add`."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory

from genderlens.analysis.bias import listed_in
from genderlens.corpus.dated_tables import Reading
from genderlens.errors import InputError
from genderlens.intake.addition import Addition, Options
from genderlens.intake.dated import add_dated_corpus
from genderlens.intake.languages import add_language
from genderlens.intake.texts import add_text_corpus
from genderlens.intake.vectors import add_vectors
from genderlens.intake.wordlists import add_word_list
from genderlens.pipeline.console import say
from genderlens.pipeline.workspace import Workspace
from genderlens.report.terminal import format_rows


def corpus(arguments: Namespace) -> None:
    reading = Reading(arguments.date_column, arguments.text_column)
    if arguments.language and (arguments.words or reading != Reading()):
        raise InputError(
            "--language adds running text, and --words and the columns are for dated texts. Give one kind."
        )
    words = listed_in(arguments.words) if arguments.words else []
    with _addition(arguments) as addition:
        if arguments.language:
            add_text_corpus(addition, arguments.path, code=arguments.language, name=arguments.name)
        else:
            add_dated_corpus(addition, arguments.path, name=arguments.name, reading=reading, words=words)


def language(arguments: Namespace) -> None:
    given = {key: getattr(arguments, key) for key in ("treebanks", "corpus", "nouns", "name", "wordlist_code")}
    with _addition(arguments) as addition:
        add_language(addition, arguments.code, **given)


def vectors(arguments: Namespace) -> None:
    lexicons = {role: path for role, path in (("evaluation", arguments.eval), ("training", arguments.train)) if path}
    with _addition(arguments) as addition:
        add_vectors(addition, arguments.path, name=arguments.name, code=arguments.language, lexicons=lexicons)


def wordlist(arguments: Namespace) -> None:
    with _addition(arguments) as addition:
        add_word_list(addition, arguments.path, kind=arguments.kind, code=arguments.language, name=arguments.name)


@contextmanager
def _addition(arguments: Namespace) -> Iterator[Addition]:
    workspace = Workspace.find(Path.cwd())
    workspace.refuse_foreign_files()
    options = Options(**{field.name: getattr(arguments, field.name) for field in fields(Options)})
    with TemporaryDirectory() as scratch, workspace.lock() if workspace.exists else nullcontext():
        yield (addition := Addition(workspace, options, scratch=Path(scratch)))
        print(f"Read:\n{format_rows(addition.preview)}", flush=True)
        for warning in addition.warnings:
            say(f"Warning: {warning}")
        written = addition.commit(dry_run=arguments.dry_run)
    if arguments.dry_run:
        print("Nothing was added.")
    else:
        print(f"Added{': ' * bool(written)}{', '.join(written)}. DVC versions data/ in data.dvc.")
        print(f"Next: genderlens run --study {addition.study}")
