"""Gives each study's first finding as soon as its own stages are done, while the other studies and the report go on."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from genderlens.pipeline.records import Record, StageResults
from genderlens.pipeline.stage import RECORD, Stage
from genderlens.workspace.layout import Workspace
from genderlens.workspace.report_step import REPORT


class FirstFindings:
    """These are the findings of the studies that have a stage among those `awaited`."""

    def __init__(self, workspace: Workspace, stages: Mapping[str, Stage], *, awaited: Collection[str]) -> None:
        self._workspace, self._stages = workspace, stages
        studies = workspace.studies if REPORT in awaited else {}
        own = {study: {stage.name for stage in self._stages_of(study)}.intersection(awaited) for study in studies}
        self._awaited = {study: names for study, names in own.items() if names}

    def finish(self, stage: str) -> None:
        """Note that a stage is up to date."""
        for names in self._awaited.values():
            names.discard(stage)

    def take(self) -> Iterator[str]:
        """Yield a line for each study that has been done since the last call."""
        for study in [study for study, names in self._awaited.items() if not names]:
            del self._awaited[study]
            with suppress(Exception):  # the stage `report` meets the same fault, and no computation is lost to it
                yield f"The {study} study is done. {self._first_finding(study)}".rstrip()

    def _stages_of(self, study: str) -> list[Stage]:
        steps = {step.name for step in self._workspace.studies[study].steps}
        return [stage for stage in self._stages.values() if stage.step.name in steps]

    def _first_finding(self, study: str) -> str:
        root, names = self._workspace.root, self._stages[REPORT].arguments
        records = [Record.load(root / stage.path(RECORD)) for stage in self._stages_of(study)]
        results = StageResults(root, records, names["titles"], names["languages"])
        kind = self._workspace.studies[study].section()
        section = kind({"settings": results.settings, **kind.summarise(results)})
        answers = (f"{each.question} {each.answer}" for each in section.answers())
        return next(answers, "") or next(filter(None, section.findings()), "")
