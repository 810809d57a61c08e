"""The stages that the settings call for. dvc.yaml is written from them."""

from collections.abc import Iterable

from genderlens.pipeline.catalogue import Catalogue
from genderlens.pipeline.graph_bias import add_bias_study
from genderlens.pipeline.graph_builder import GraphBuilder
from genderlens.pipeline.graph_gender import add_language
from genderlens.pipeline.graph_vectors import add_vectors
from genderlens.pipeline.graph_verdicts import add_verdicts
from genderlens.pipeline.settings import Params
from genderlens.pipeline.stage import ATLAS, DETAILS, RECORD, Stage


class Graph(GraphBuilder):
    def __init__(self, params: Params, catalogue: Catalogue) -> None:
        super().__init__(catalogue.at_date(params.gender.wikipedia_date))
        if "bias" in params.studies:
            add_bias_study(self, params.bias)
        languages = params.gender.corpora if "gender" in params.studies else {}
        for code in languages:
            add_language(self, params.gender, code)
        if languages:
            add_verdicts(self, params.gender)
        for name, nouns in params.gender.vectors.items() if "gender" in params.studies else ():
            add_vectors(self, name, nouns)
        self._add_report(languages)

    def _add_report(self, languages: Iterable[str]) -> None:
        stages = [stage for stage in self.stages.values() if stage.step != "fetch"]
        self.add(
            Stage(
                "report",
                "report",
                "Gather the summary, the figures, the tables and the HTML report",
                inputs={
                    "records": [stage.path(RECORD) for stage in stages],
                    "details": [stage.path(DETAILS) for stage in stages if DETAILS in stage.outputs],
                    "atlases": [stage.path(ATLAS) for stage in stages if ATLAS in stage.outputs],
                    "lexicons": [stage.path("lexicon.json") for stage in stages if stage.step == "lexicon"],
                },
                arguments={
                    "languages": {code: self.catalogue.languages[code].name for code in languages},
                    "titles": {name: self.catalogue.datasets[name].title for name in self.datasets},
                    "credits": [self.catalogue.datasets[name].credits for name in self.datasets],
                },
                outputs=["report.html", "summary.json", "figures", "tables"],
            )
        )
