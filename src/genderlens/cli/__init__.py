"""The command line. Results go to standard output, and progress to standard error."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from genderlens.cli.parser import build_parser
from genderlens.errors import GenderlensError
from genderlens.pipeline.environment import configure


def main(argv: Sequence[str] | None = None) -> int:
    """Return the exit status: 0 done, 2 bad input or settings, 1 anything else."""
    arguments = build_parser().parse_args(argv)
    configure()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, as CoNLL-U requires
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    module, function = arguments.handler.split(":")
    from genderlens.pipeline.console import input_warnings

    try:
        with input_warnings():
            getattr(import_module(f"genderlens.cli.{module}"), function)(arguments)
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
