"""A graph in the making: its stages, and the datasets that they read."""

from genderlens.errors import InputError
from genderlens.pipeline.catalogue import Catalogue
from genderlens.pipeline.dvcfile import UncachedStage
from genderlens.pipeline.stage import FETCHED, Stage
from genderlens.storage import Json

CONCEPTS = "data/concepts.tsv"
PAIRS = "data/pairs.tsv"

_SYNTHETIC_FILES = {"corpus": "corpus.txt", "train": "train.conllu", "test": "test.conllu", "wordlist": "wordlist.tsv"}


def overrides_path(language: str) -> str:
    return f"data/overrides/{language}.tsv"


def merges_path(language: str) -> str:
    return f"data/merges/{language}.tsv"


def own_nouns_path(language: str) -> str:
    return f"data/nouns/{language}.tsv"


class GraphBuilder:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.stages: dict[str, Stage] = {}
        """Each after its inputs. Ready stages start in this order, so the long dynamic fit comes early."""
        self.datasets: dict[str, Stage | None] = {}
        """The datasets in use, each with the stage that provides it unless it is the user's own or sharded."""

    def add(self, stage: Stage) -> Stage:
        if self.stages.setdefault(stage.name, stage) != stage:
            raise InputError(
                f"two stages would be named {stage.name}. Rename the dataset or the language.",
                file="data/catalogue.yaml",
            )
        return stage

    def dated(self, name: str) -> tuple[dict[str, list[str]], Json]:
        """The inputs and arguments by which the stage `count` reaches a dated corpus. It fetches shards itself."""
        if shards := self.catalogue.datasets[name].shards:
            self.datasets[name] = None
            return {}, {"shards": shards.model_dump()}
        return {"corpus": [self.dataset(name, "corpus")]}, {}

    def dataset(self, name: str, role: str) -> str:
        """Add the stage that provides a dataset, and return the path to depend on."""
        dataset = self.catalogue.datasets[name]
        if dataset.path:
            self.datasets[name] = None
            return dataset.path
        if dataset.builtin == "synthetic":
            output = _SYNTHETIC_FILES[role]
            stage = Stage(
                f"generate-{name}",
                "generate",
                "Generate a synthetic language whose truth is known",
                inputs={"concepts": [CONCEPTS]},
                params=["gender.synthetic"],
                outputs=list(_SYNTHETIC_FILES.values()),
            )
        else:
            output = FETCHED
            stage = (UncachedStage if dataset.is_huge else Stage)(
                f"fetch-{name}",
                "fetch",
                "Get and verify a public dataset",
                params=["gender.wikipedia_date"] if dataset.download and dataset.download.parts else [],
                arguments={"name": name, **dataset.origin, "huge": dataset.is_huge},
                outputs=[output],
            )
        self.datasets[name] = self.add(stage)
        return stage.path(output)
