"""The bias study, as the engine is handed it."""

from pathlib import Path
from typing import TYPE_CHECKING

from genderlens.config.yamlfile import write_if_changed
from genderlens.corpus.decoding import stated_encoding
from genderlens.datasets.catalogue import CORRECTIONS, Catalogue
from genderlens.diachronic.gendered_words import base_language
from genderlens.diachronic.pairs import DEFAULT_PAIRS, read_pairs
from genderlens.diachronic.wordlists import WordLists
from genderlens.pipeline.records import StageResults
from genderlens.pipeline.stage import steps_in
from genderlens.studies.bias import steps
from genderlens.studies.bias.cost import study_cost
from genderlens.studies.bias.graph import add_stages
from genderlens.studies.bias.settings import FORMER_PROFILES, PAIRS, PROFILES, BiasSettings, removes_agreement
from genderlens.workspace.study import Sample, Study

if TYPE_CHECKING:
    from genderlens.report.section import Section
    from genderlens.tracking.runs import Run


def _section() -> type["Section"]:
    from genderlens.studies.bias.report.section import BiasSection

    return BiasSection


def _describe_runs(lineage: StageResults, run: "Run") -> list["Run"]:
    from genderlens.studies.bias.runs import describe_runs

    return describe_runs(lineage, run)


def _check_inputs(bias: BiasSettings, catalogue: Catalogue, root: Path) -> None:
    read_pairs(root / PAIRS)
    for counts in (bias.of(corpus).counts for corpus in (bias.corpus, *bias.others)):
        for pattern, header in CORRECTIONS.items() if removes_agreement(counts, catalogue) else ():
            if not (table := root / pattern.format(base_language(counts.language))).exists():
                write_if_changed(table, header)
    for role, name in bias.word_lists.items():
        if path := (dataset := catalogue.datasets[name]).path:
            with stated_encoding(dataset.encoding):
                WordLists.read({role: root / path})


BIAS = Study(
    BiasSettings,
    steps_in(steps),
    add_stages,
    _section,
    describe_runs=_describe_runs,
    check_settings=BiasSettings.bad_references,
    check_inputs=_check_inputs,
    cost=study_cost,
    profiles=PROFILES,
    former_profiles=FORMER_PROFILES,
    seeds={PAIRS: DEFAULT_PAIRS},
    sample=Sample(
        ["bias.corpus", "bias.others"],
        "the State of the Union addresses",
        ["bias.occupations", "bias.associations", "bias.ratings"],
    ),
    priority=1,  # the dynamic fit is the longest stage
)
