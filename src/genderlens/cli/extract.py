"""`genderlens extract`, which shows the text that either study would read."""

import sys
from argparse import Namespace
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from genderlens.config.arguments import Commands, add_command, add_encoding, add_text_column

if TYPE_CHECKING:
    from genderlens.workspace.layout import Workspace


def add_commands(commands: Commands) -> None:
    """Add the command to the parser."""
    extract = add_command(commands, "extract", _extract)
    kinds = "plain text, a table, TEI, Wikipedia or CoNLL-U: a file, a folder or an archive, or a dataset's name"
    extract.add_argument("file", metavar="FILE", help=kinds)
    add_text_column(extract)
    add_encoding(extract)


def _extract(arguments: Namespace, workspace: "Workspace") -> None:
    """Print the plain text of a corpus."""
    if Path(arguments.file).exists():  # a pipe is read as it comes
        _print_text(Path(arguments.file), arguments.text_column)
        return
    from genderlens.workspace.inputs import Inputs

    with TemporaryDirectory() as name:
        downloads = (workspace.state if workspace.exists else Path(name)) / "downloads"
        _, path = Inputs(workspace, downloads=downloads, scratch=Path(name)).locate(arguments.file, "dated")
        _print_text(path, arguments.text_column)


def _print_text(path: Path, text_column: str | None) -> None:
    from genderlens.corpus.document import Reading
    from genderlens.corpus.running.documents import read_documents
    from genderlens.report.reading import reading_lines

    reading = Reading(text_column=text_column)
    dropped, documents, paragraphs, words = Counter[str](), 0, 0, 0
    for documents, document in enumerate(read_documents(path, dropped, reading=reading), 1):
        if documents > 1:
            print()
        for paragraph in document:
            print(paragraph)
            paragraphs, words = paragraphs + 1, words + paragraph.count(" ") + 1
    sys.stdout.flush()
    print(f"Read: {documents} documents, {paragraphs} paragraphs, {words} words", file=sys.stderr)
    for line in reading_lines(reading.account.facts()):
        print(line, file=sys.stderr)
    for reason, count in dropped.most_common():
        print(f"Left out: {count} {reason}", file=sys.stderr)
