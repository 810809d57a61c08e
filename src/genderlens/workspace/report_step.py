"""The last step of every graph, which gathers the stages' records into the summary and writes the report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from genderlens.fingerprints import software
from genderlens.pipeline.graph import Graph, fetch
from genderlens.pipeline.records import Record, StageResults, producer
from genderlens.pipeline.stage import ARTIFACTS, DETAILS, RECORD, RESULTS, Context, Outcome, Step

if TYPE_CHECKING:
    from genderlens.report.section import Section

Sections = Sequence[Callable[[], type["Section"]]]

REPORT = "report"
_REPORT = Step(
    REPORT,
    inputs=["records", "files"],
    outputs=["report.html", "summary.json", "figures", "tables"],
    description="Gather the summary, the figures, the tables and the HTML report",
)


def add_report(graph: Graph, sections: Sections) -> None:
    """Add the stage that reports on all the others. It alone is given the catalogue's titles and names."""
    stages = [stage for stage in graph.stages.values() if stage.step is not fetch]
    steps = {stage.step.name: stage.step for stage in stages}
    read = [each.path(name) for each in stages for name in each.outputs if name in (DETAILS, *each.step.reported)]
    datasets, languages = graph.catalogue.datasets, graph.catalogue.languages
    codes = [stage.arguments.get("language") for stage in stages]
    arguments = {
        "languages": {code: languages[code].name for code in codes if code in languages},
        "titles": {name: datasets[name].title for name in graph.datasets},
        "credits": [datasets[name].credits for name in graph.datasets],
    }
    step = replace(_REPORT, function=partial(write_report, sections, steps), code=[write_report, *sections])
    inputs = {"records": [stage.path(RECORD) for stage in stages], "files": read}
    graph.add(step, step.name, inputs, arguments, folder=RESULTS)


def write_report(sections: Sections, steps: Mapping[str, Step], context: Context) -> Outcome:
    """Have each section add its keys to the summary, and write the report from that."""
    from genderlens.report.page import Report

    root, records = context.state.parent, [Record.load(path) for path in context.inputs["records"]]
    results = StageResults(root, records, context.arguments["titles"], context.arguments["languages"])
    parts = [section().summarise(results) for section in sections]
    digests = {record.stage: record.digest for record in records}
    # The inputs are the files that no stage computed. One outside the workspace goes by its name alone.
    inputs = {
        Path(path).name if Path(path).is_absolute() else path: f"md5:{md5}"
        for record in records
        for path, md5 in record.inputs.items()
        if producer(path) not in digests
    }
    code = software(*(entry for record in records for entry in steps[record.step].code))
    summary = {
        "warnings": [warning for part in parts for warning in part.pop("warnings", ())],
        **{key: value for part in parts for key, value in part.items()},
        "credits": context.arguments["credits"],
        "settings": dict(sorted(results.settings.items())),
        "dropped": {record.stage: record.dropped for record in records if record.dropped},
        "provenance": {"inputs": dict(sorted(inputs.items())), "stages": digests, **code},
    }
    Report(summary, [section()(summary, root / ARTIFACTS) for section in sections]).save(context.output)
    headline = {f"{each.stage}.{name}": each.metrics[name] for each in records for name in steps[each.step].headline}
    return Outcome(headline)
