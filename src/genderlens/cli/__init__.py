"""The command line. Results go to standard output, and progress to standard error.

Each command imports its libraries when it runs, so that --help answers at once.
"""

import io
import os
import signal
import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from genderlens.cli import add, extract, workspace
from genderlens.errors import GenderlensError
from genderlens.pipeline.environment import configure
from genderlens.studies.bias import commands as bias
from genderlens.studies.gender import commands as gender


def build_parser() -> ArgumentParser:
    """Return the parser of all commands."""
    parser = ArgumentParser("genderlens", description="Experiments on grammatical gender and on gender bias over time.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (workspace, add, extract, gender, bias):
        module.add_commands(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Return the exit status: 0 done, 2 bad input or settings, 1 anything else."""
    arguments = build_parser().parse_args(argv)
    configure()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, as CoNLL-U requires
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        from genderlens.console import input_warnings
        from genderlens.corpus.decoding import stated_encoding
        from genderlens.studies.registry import current_workspace

        with input_warnings(), stated_encoding(getattr(arguments, "encoding", None)):
            arguments.handler(arguments, current_workspace())
        sys.stdout.flush()
    except GenderlensError as error:
        print(f"Error: {error}", file=sys.stderr)
        return error.exit_status
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 1
    return 0
