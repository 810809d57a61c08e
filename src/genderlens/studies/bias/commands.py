"""`genderlens bias` and `passages`. Each imports its libraries when it runs, so that --help answers at once."""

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
    add_keys,
    reading_changes,
)
from genderlens.errors import InputWarning

if TYPE_CHECKING:
    from genderlens.workspace.layout import Workspace


def add_commands(commands: Commands) -> None:
    """Add the commands to the parser."""
    kinds = "a table with the columns year and text, a folder or archive of dated files or of TEI"
    kinds += ", or a name from the catalogue (eltec-en, un-debates, sotu)"
    add = (bias := add_command(commands, "bias", _bias)).add_argument
    add("corpus", metavar="CORPUS", help=f"{kinds}; or a saved model")
    terms = "the terms to follow: words, phrases, or forms merged as in teacher|teachers"
    add("--words", action="append", default=[], metavar="A,B", help=terms)
    add("--category", action="append", default=[], metavar="NAME=FILE", help="follow a list of terms as one")
    add("--unit", metavar="COLUMN", help="what was sampled, such as the speaker (default: the document)")
    add("--by", metavar="COLUMN", help="compare the groups that this column names")
    add("--control", action="append", default=[], metavar="COLUMN", help="hold this fixed between the groups")
    about = "search the vocabulary for words that differ or change (the default of --by without terms)"
    add("--discover", action="store_true", help=about)
    pairs = "word pairs under a header that names the two poles (default: data/pairs.tsv, or the language's)"
    add("--pairs", type=Path, metavar="FILE", help=pairs)
    for option, name, what in (
        ("--ratings", "glasgow-norms", "check the axis against people's ratings, even if they must be downloaded"),
        ("--occupations", "garg-occupations", "correlate occupations' bias with a table of year, occupation and share"),
        ("--weat", "weat", "run the word embedding association tests of a JSON file"),
    ):
        add(option, nargs="?", const=name, metavar="FILE", help=f"{what} (without FILE: the published)")
    add("--robust", action="store_true", help="fit three more times, and mark the findings that survive")
    add("--method", choices=["smoothing", "filtering", "point"], help="default: smoothing")
    add("-o", "--output", type=Path, metavar="FOLDER", help="write a report, figures, tables and the model here")

    add = (passages := add_command(commands, "passages", _passages)).add_argument
    add("corpus", metavar="CORPUS", help=kinds)
    add("term", metavar="TERM", help="a word, a phrase, or forms merged as in teacher|teachers")
    add("--years", metavar="FIRST-LAST", help="such as 1900-1910, or 1900 alone")
    add("--near", metavar="TERM", help="only sentences that also have this term")
    add("--limit", type=int, metavar="NUMBER", help="print no more, spread evenly over time (default: all)")

    for command in (bias, passages):
        add = command.add_argument
        about = "test and quote only these documents; may be repeated"
        add("--where", action="append", default=[], metavar="COLUMN=VALUE", help=about)
        add("--metadata", metavar="TABLE", help="a second table, or un-regions, whose columns the documents get")
        add_keys(command)
        add("--language", metavar="CODE", help="of the texts: takes its casing and pairs, and removes its agreement")
        about = "a treebank to learn the language from (default: the catalogue's)"
        add("--treebank", type=Path, nargs="+", action="extend", default=[], metavar="PATH", help=about)
        add("--no-cache", action="store_true", help="reuse nothing of an earlier call, and keep nothing for later ones")
        add_columns(command)
        add_encoding(command)
        add_json_and_set(command, "bias.counts.last_year=2019")


def _bias(arguments: Namespace, workspace: "Workspace") -> None:
    """Trace words along the gender direction of any dated corpus, and compare its groups."""
    from genderlens.config.params_file import parse_assignments
    from genderlens.console import say
    from genderlens.diachronic.index.metadata import parse_filters
    from genderlens.studies.bias.direct.own_corpus import trace_bias
    from genderlens.studies.bias.direct.request import Request, parse_categories
    from genderlens.studies.bias.report.terminal import format_bias

    options = {
        "smoothing.method": arguments.method,
        "change.unit": arguments.unit,
        "change.robustness": arguments.robust,
        "groups.by": arguments.by,
        "groups.controls": arguments.control,
        "groups.where": parse_filters(arguments.where),
        "groups.join_on": arguments.on,
        "groups.discover": arguments.discover,
    }
    changes = parse_assignments(arguments.set) | {f"bias.{key}": value for key, value in options.items() if value}
    request = Request(
        arguments.corpus,
        arguments.words,
        parse_categories(arguments.category),
        changes | reading_changes(arguments, "bias.counts"),
        pairs=arguments.pairs,
        lists={"occupations": arguments.occupations, "associations": arguments.weat},
        ratings=arguments.ratings,
        treebanks=arguments.treebank,
        metadata=arguments.metadata,
    )
    with trace_bias(workspace, request, keep=not arguments.no_cache, output=arguments.output) as traced:
        result, embeddings, corpus, lists, fitted, cache = traced
        print(json.dumps(result, indent=1, allow_nan=False) if arguments.json else format_bias(result), flush=True)
        for warning in result["warnings"]:  # each is said once, and those about the corpus came before the fit
            warnings.warn(warning, InputWarning, stacklevel=1)
        if arguments.output:
            from genderlens.studies.bias.direct.output import keep_result
            from genderlens.studies.bias.direct.shared_parts import Call

            keep_result(arguments.output, result, embeddings, corpus=corpus, cache=cache, call=Call(arguments, fitted))
            say(f"Report: {arguments.output / 'report.html'}, with figures/ and tables/ beside it")
        elif not arguments.json:
            say("Add -o FOLDER for the figures, the tables and a report.")
        if workspace.exists:
            from genderlens.studies.bias.runs import bias_run

            run = bias_run(result, embeddings.model.save)
            workspace.publisher().publish_command("dynamic-bias", run, lists, corpus=result["corpus"]["checksum"])


def _passages(arguments: Namespace, workspace: "Workspace") -> None:
    """Print the sentences of a dated corpus that have a term."""
    from genderlens.config.params_file import parse_assignments
    from genderlens.console import say
    from genderlens.diachronic.index.metadata import parse_filters
    from genderlens.studies.bias.direct.passages import parse_years, search_corpus
    from genderlens.studies.bias.report.quotes import format_passage, found_sentence

    found = search_corpus(
        workspace,
        arguments.corpus,
        arguments.term,
        years=(None, None) if arguments.years is None else parse_years(arguments.years),
        near=arguments.near,
        where=parse_filters(arguments.where),
        metadata=arguments.metadata,
        keys=arguments.on,
        limit=arguments.limit,
        changes=parse_assignments(arguments.set) | reading_changes(arguments, "bias.counts"),
        treebanks=arguments.treebank,
        keep=not arguments.no_cache,
    )
    if arguments.json:
        print(json.dumps(found, indent=1, ensure_ascii=False))
    elif found["passages"]:
        print("\n".join(map(format_passage, found["passages"])), flush=True)
    say(found_sentence(found))
