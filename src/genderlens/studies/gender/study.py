"""The gender study, as the engine is handed it."""

from typing import TYPE_CHECKING

from genderlens.pipeline.records import StageResults
from genderlens.pipeline.stage import steps_in
from genderlens.studies.gender.cost import study_cost
from genderlens.studies.gender.graph import SEEDS, add_stages, check_inputs
from genderlens.studies.gender.settings import FORMER_PROFILES, PROFILES, WITH_WORDNETS, GenderSettings
from genderlens.studies.gender.steps import annotation, experiments, lookup, nouns, own_vectors, verdicts, whorf
from genderlens.workspace.study import Sample, Study

if TYPE_CHECKING:
    from genderlens.report.section import Section
    from genderlens.tracking.runs import Remark, Run


def _section() -> type["Section"]:
    from genderlens.studies.gender.report.section import GenderSection

    return GenderSection


def _describe_runs(lineage: StageResults, run: "Run") -> list["Run"]:
    from genderlens.studies.gender.runs import describe_runs

    return describe_runs(lineage, run)


def _remarks(results: StageResults) -> list["Remark"]:
    from genderlens.studies.gender.runs import verdict_remarks

    return verdict_remarks(results)


GENDER = Study(
    GenderSettings,
    steps_in(annotation, nouns, experiments, verdicts, whorf, lookup, own_vectors),
    add_stages,
    _section,
    describe_runs=_describe_runs,
    remarks=_remarks,
    check_settings=GenderSettings.bad_references,
    check_inputs=check_inputs,
    cost=study_cost,
    profiles=PROFILES,
    former_profiles=FORMER_PROFILES,
    seeds=SEEDS,
    sample=Sample(["gender.corpora", "gender.vectors"], "a generated language", list(WITH_WORDNETS)),
    parts=GenderSettings.by_language,
    date_setting="gender.wikipedia_date",
)
