"""The last step of every graph, which gathers the stages' records into the summary and writes the report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from genderlens.fingerprints import software
from genderlens.pipeline.graph import Graph, fetch
from genderlens.pipeline.records import Record, StageResults, producer
from genderlens.pipeline.stage import ARTIFACTS, DETAILS, RECORD, RESULTS, Context, Outcome, Stage, Step
from genderlens.storage import Json

if TYPE_CHECKING:
    from genderlens.report.section import Section

Sections = Sequence[Callable[[], type["Section"]]]

REPORT = "report"
REPORT_OUTPUTS = (
    "report.html",
    "summary.json",
    "figures",
    "tables",
    "genderlens-report.tex",
    "genderlens-references.bib",
)
_REPORT = Step(
    REPORT,
    inputs=["records", "files", "tables"],
    outputs=[*REPORT_OUTPUTS],
    description="Gather the summary, the figures, the tables and the HTML report",
)


def add_report(graph: Graph, sections: Sections, seeds: Mapping[str, Path]) -> None:
    """Add the stage that reports on all the others. It alone is given the catalogue's titles and names.

    The user's tables in data/ are compared with the `seeds`, which are those that genderlens ships.
    """
    stages = [stage for stage in graph.stages.values() if stage.step is not fetch]
    steps = {stage.step.name: stage.step for stage in stages}
    read = [each.path(name) for each in stages for name in each.outputs if name in (DETAILS, *each.step.reported)]
    datasets, languages = graph.catalogue.datasets, graph.catalogue.languages
    codes = [stage.arguments.get("language") for stage in stages]
    titles = {path: datasets[name].title for name, path in graph.datasets.items() if not datasets[name].builtin}
    paths = {path for stage in stages for own in stage.inputs.values() for path in own}
    tables = sorted(path for path in paths - titles.keys() if path.startswith("data/") and path.endswith(".tsv"))
    arguments = {
        "languages": {code: languages[code].name for code in codes if code in languages},
        "titles": {name: datasets[name].title for name in graph.datasets},
        "credits": [datasets[name].credits for name in graph.datasets],
        "sources": {stage.name: own for stage in stages if (own := _sources(stage, titles, tables))},
    }
    step = replace(
        _REPORT, function=partial(write_report, sections, steps, seeds=seeds), code=[write_report, *sections]
    )
    inputs = {"records": [stage.path(RECORD) for stage in stages], "files": read, "tables": tables}
    graph.add(step, step.name, inputs, arguments, folder=RESULTS)


def _sources(stage: Stage, titles: Mapping[str, str], tables: Sequence[str]) -> dict[str, list[Json]]:
    """Return the datasets and the user's tables that a stage reads, by role."""
    roles = {
        role: [
            {"title": titles[path]} if path in titles else {"table": path}
            for path in paths
            if path in (*titles, *tables)
        ]
        for role, paths in stage.inputs.items()
    }
    return {role: own for role, own in roles.items() if own}


def write_report(
    sections: Sections, steps: Mapping[str, Step], context: Context, *, seeds: Mapping[str, Path] | None = None
) -> Outcome:
    """Have each section add its keys to the summary, and write the report from that."""
    from genderlens.report.page import Report
    from genderlens.report.sources import count_sources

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
        "sources": count_sources(context.arguments.get("sources", {}), root, seeds or {}),
        "settings": dict(sorted(results.settings.items())),
        "dropped": {record.stage: record.dropped for record in records if record.dropped},
        "provenance": {"inputs": dict(sorted(inputs.items())), "stages": digests, **code},
    }
    Report(summary, [section()(summary, root / ARTIFACTS) for section in sections]).save(context.output)
    headline = {f"{each.stage}.{name}": each.metrics[name] for each in records for name in steps[each.step].headline}
    return Outcome(headline)
