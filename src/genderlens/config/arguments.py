"""Builds the command line's parser. Nothing here is slow to import, so that --help answers at once."""

from argparse import ArgumentParser, Namespace, _SubParsersAction
from collections.abc import Callable
from typing import Literal, TypeAlias

Profile = Literal["quick", "embedded", "multilingual", "paper"]
"""Each study says what a profile means for its data and its sizes. A profile touches no other key."""
Commands: TypeAlias = "_SubParsersAction[ArgumentParser]"


def add_command(commands: Commands, name: str, handler: Callable[..., None]) -> ArgumentParser:
    """Add a command whose handler takes the arguments and the workspace. The handler's docstring is its help."""
    summary = handler.__doc__ or name
    parser = commands.add_parser(name, help=summary[0].lower() + summary[1:].removesuffix("."), description=summary)
    parser.set_defaults(handler=handler)
    return parser


def add_group(commands: Commands, name: str, summary: str) -> Commands:
    """Add a command that has commands of its own."""
    return commands.add_parser(name, help=summary).add_subparsers(title="commands", metavar="COMMAND", required=True)


def add_set(command: ArgumentParser, purpose: str) -> None:
    """Add the option that changes settings."""
    command.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=f"{purpose}; may be repeated")


def add_keys(command: ArgumentParser) -> None:
    """Add the option that says what a table of metadata is joined on."""
    about = "the key of the metadata, or COLUMN=ITS_COLUMN; may be repeated (default: the columns that both have)"
    command.add_argument("--on", action="append", default=[], metavar="COLUMN", help=about)


def add_encoding(command: ArgumentParser) -> None:
    """Add the option of every command that reads users' text."""
    command.add_argument("--encoding", help="that of the files that are not UTF-8, such as cp1252 (default: a guess)")


def add_text_column(command: ArgumentParser) -> None:
    """Add the option that names a table's column of texts."""
    command.add_argument("--text-column", metavar="NAME", help="of a table, if it has none of the usual names")


def add_columns(command: ArgumentParser) -> None:
    """Add the options that say where a table has its texts and dates, and how the dates are written."""
    add_text_column(command)
    command.add_argument("--date-column", metavar="NAME", help="the same for its dates")
    command.add_argument("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%y, or unix, unix_ms or excel")


def reading_changes(arguments: Namespace, group: str) -> dict[str, str]:
    """Return, as settings of `group`, what was given of the options of `add_columns` and of --language."""
    keys = ("date_column", "text_column", "date_format", "language")
    return {f"{group}.{key}": getattr(arguments, key) for key in keys if getattr(arguments, key)}


def add_json_and_set(command: ArgumentParser, example: str) -> None:
    """Add the options of an analysis that needs no workspace."""
    command.add_argument("--json", action="store_true", help="print the result as one JSON object")
    add_set(command, f"change a setting for this call alone, as in {example}")
