"""The stages that the settings call for, and the datasets that they read. dvc.yaml is written from them."""

from collections.abc import Mapping, Sequence
from typing import Any

from genderlens.datasets.catalogue import Catalogue, Dataset
from genderlens.errors import InputError
from genderlens.pipeline.stage import ARTIFACTS, FETCHED, Context, Outcome, Stage, Step
from genderlens.storage import Json, copy_tree

Inputs = dict[str, list[str]]
"""Paths from the workspace's root, by role."""


class Graph:
    """Each study adds its stages to one graph."""

    def __init__(self, catalogue: Catalogue, *, date_setting: str | None = None) -> None:
        """`date_setting` is the key of params.yaml that chooses among a dataset's dated releases."""
        self.catalogue, self.date_setting = catalogue, date_setting
        self.stages: dict[str, Stage] = {}
        """Each stage follows its inputs. Stages that are ready start in this order."""
        self.datasets: dict[str, str] = {}
        """The datasets in use, each with the path that exists once it has been got."""

    def add(
        self,
        step: Step,
        name: str,
        inputs: Mapping[str, Sequence[str]] | None = None,
        arguments: Json | None = None,
        **changes: Any,
    ) -> Stage:
        """Add a stage, which reads those of `inputs` that its step declares. `changes` are fields of `Stage`."""
        read = {role: inputs[role] for role in step.inputs if inputs and role in inputs}
        declared = {"params": step.settings, "outputs": step.outputs, "threaded": step.threaded}
        fields = {"folder": f"{ARTIFACTS}/{name}", **declared, **changes}
        stage = Stage(step, name, inputs=read, arguments=arguments or {}, **fields)
        if self.stages.setdefault(name, stage) != stage:
            message = f"two stages would be named {name}. Rename the dataset or the language."
            raise InputError(message, file="data/catalogue.yaml")
        return stage

    def dataset(self, name: str) -> str:
        """Return the path of a dataset, and add the stage that fetches it unless it is the user's own."""
        dataset = self.catalogue.datasets[name]
        if not (path := dataset.path):
            arguments = {"name": name, **dataset.origin, "huge": dataset.is_huge}
            params = [self.date_setting] if self.date_setting and dataset.download and dataset.download.parts else []
            stage = self.add(fetch, f"fetch-{name}", {}, arguments, params=params, cached=not dataset.is_huge)
            path = stage.path(FETCHED)
        self.datasets[name] = path
        return path


@Step("fetch", outputs=[FETCHED], role="dataset", downloads=True)
def fetch(context: Context) -> Outcome:
    """Get and verify a public dataset."""
    from genderlens.corpus.dated.sotu import export_sotu
    from genderlens.datasets.store import obtain

    dataset, huge = Dataset(title=context.arguments["name"], **context.arguments["dataset"]), context.arguments["huge"]
    (folder := context.output / FETCHED).mkdir()
    if dataset.builtin == "sotu":
        export_sotu(folder / "sotu.csv")
    else:
        source = obtain(dataset, context.state / "downloads", huge=huge, progress=context.progress)
        copy_tree(source, folder / source.name, link=huge)
    return Outcome({"bytes": sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())})
