"""Builds the command line's parser. Nothing here is slow to import, so that --help answers at once."""

from argparse import ArgumentParser, _SubParsersAction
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


def add_json_and_set(command: ArgumentParser, example: str) -> None:
    """Add the options of an analysis that needs no workspace."""
    command.add_argument("--json", action="store_true", help="print the result as one JSON object")
    add_set(command, f"change a setting for this call alone, as in {example}")
