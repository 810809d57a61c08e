"""`genderlens bias`. It imports its libraries when it runs, so that --help answers at once."""

import json
import warnings
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from genderlens.config.arguments import (
    Commands,
    add_columns,
    add_command,
    add_encoding,
    add_json_and_set,
    reading_changes,
)
from genderlens.errors import InputWarning

if TYPE_CHECKING:
    from genderlens.workspace.layout import Workspace


def add_commands(commands: Commands) -> None:
    """Add the command to the parser."""
    add = (bias := add_command(commands, "bias", _bias)).add_argument
    kinds = "a table with the columns year and text, a folder or archive of dated files or of TEI"
    add("corpus", metavar="CORPUS", help=f"{kinds}, a name from the catalogue (un-debates, sotu), or a saved model")
    add("--words", action="append", required=True, metavar="A,B", help="the words to trace")
    pairs = "word pairs under a header that names the two poles (default: data/pairs.tsv, or English pairs)"
    add("--pairs", type=Path, metavar="FILE", help=pairs)
    for option, name, what in (
        ("--occupations", "garg-occupations", "correlate occupations' bias with a table of year, occupation and share"),
        ("--weat", "weat", "run the word embedding association tests of a JSON file"),
    ):
        add(option, nargs="?", const=name, metavar="FILE", help=f"{what} (without FILE: the published)")
    add("--method", choices=["smoothing", "filtering", "point"], help="default: smoothing")
    add("-o", "--output", type=Path, metavar="FOLDER", help="write a report, figures, tables and the model here")
    add("--no-cache", action="store_true", help="reuse no earlier fit, and keep none for later calls")
    add("--language", metavar="CODE", help="of the texts, for its capitals and its names of months")
    add_columns(bias)
    add_encoding(bias)
    add_json_and_set(bias, "bias.counts.period_years=5")


def _bias(arguments: Namespace, workspace: "Workspace") -> None:
    """Trace words along the gender direction of any dated corpus."""
    from genderlens.config.params_file import parse_assignments
    from genderlens.console import say
    from genderlens.studies.bias.own_corpus import trace_bias
    from genderlens.studies.bias.report.tables import format_bias

    method = {"bias.smoothing.method": arguments.method} if arguments.method else {}
    changes = parse_assignments(arguments.set) | method | reading_changes(arguments, "bias.counts")
    with trace_bias(
        workspace,
        arguments.corpus,
        arguments.words,
        changes=changes,
        pairs=arguments.pairs,
        lists={"occupations": arguments.occupations, "associations": arguments.weat},
        keep=not arguments.no_cache,
        output=arguments.output,
    ) as (result, embeddings, corpus, lists):
        print(json.dumps(result, indent=1, allow_nan=False) if arguments.json else format_bias(result), flush=True)
        for warning in result["warnings"]:  # each is said once, and those about the corpus came before the fit
            warnings.warn(warning, InputWarning, stacklevel=1)
        if arguments.output:
            from genderlens.studies.bias.output import keep_result

            keep_result(arguments.output, result, embeddings, corpus=corpus)
            say(f"Report: {arguments.output / 'report.html'}, with figures/ and tables/ beside it")
        elif not arguments.json:
            say("Add -o FOLDER for the figures, the tables and a report.")
        if workspace.exists:
            from genderlens.studies.bias.runs import bias_run

            run = bias_run(result, embeddings.model.save)
            workspace.publisher().publish_command("dynamic-bias", run, lists, corpus=result["corpus"]["checksum"])
