"""`genderlens bias`."""

import json
from argparse import Namespace
from pathlib import Path

from genderlens.analysis.bias import listed_in, trace_bias
from genderlens.analysis.bias_output import keep_result, log_run
from genderlens.pipeline.console import say
from genderlens.pipeline.params import parse_assignments
from genderlens.pipeline.workspace import Workspace
from genderlens.report.terminal import format_bias


def bias(arguments: Namespace) -> None:
    method = {"bias.smoothing.method": arguments.method} if arguments.method else {}
    with trace_bias(
        arguments.corpus,
        listed_in(arguments.words),
        changes=parse_assignments(arguments.set) | method,
        pairs=arguments.pairs,
        lists={"occupations": arguments.occupations, "associations": arguments.weat},
        keep=not arguments.no_cache,
        output=arguments.output,
    ) as traced:
        result = traced.result
        print(json.dumps(result, indent=1, allow_nan=False) if arguments.json else format_bias(result), flush=True)
        for warning in result["warnings"]:
            say(f"Warning: {warning}")
        if arguments.output:
            keep_result(arguments.output, result, traced.embeddings, corpus=traced.corpus)
            say(f"Report: {arguments.output / 'report.html'}, with figures/ and tables/ beside it")
        elif not arguments.json:
            say("Add -o FOLDER for the figures, the tables and a report.")
        if (workspace := Workspace.find(Path.cwd())).exists:
            log_run(workspace, result, traced.lists)
