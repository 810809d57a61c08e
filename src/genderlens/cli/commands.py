"""A command of the parser. Its handler is named, not imported, so that --help answers at once."""

from argparse import ArgumentParser
from typing import Any


def add_command(commands: Any, name: str, handler: str, summary: str) -> ArgumentParser:
    """`handler` is MODULE:FUNCTION in this package."""
    parser: ArgumentParser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    parser.set_defaults(handler=handler)
    return parser
