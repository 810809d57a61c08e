"""The MLflow runs that show a stage's curve while it is computed. Publishing the result completes the same run."""

from collections.abc import Mapping, Sequence

from genderlens.pipeline.mlflow_store import LIVE_TAG, OpenRun, Store
from genderlens.pipeline.runs import KINDS, stepped_curves
from genderlens.pipeline.stage import Stage
from genderlens.report.names import run_name


def publishing_stage(stage: Stage) -> str:
    """The stage whose run holds this one's curve."""
    return f"bias-{stage.corpus}" if stage.step == "smooth" else stage.name


class LiveRuns:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.open: dict[str, OpenRun] = {}
        """By publishing stage."""

    def add(self, stage: Stage, rows: Sequence[Mapping[str, float]], tags: Mapping[str, str]) -> None:
        if (name := publishing_stage(stage)) not in self.open:
            kind = KINDS["bias" if stage.step == "smooth" else stage.step]
            own = {**tags, "kind": kind, "dvc.stage": name, LIVE_TAG: "true"}
            title = stage.corpus or run_name(stage.arguments)
            self.open[name] = self._store.start(self._store.experiment(kind), title, own)
        points = [(key, *point) for key, curve in stepped_curves(rows).items() for point in curve]
        self._store.log_points(self.open[name], points)

    def end(self, name: str, status: str) -> None:
        """A run that ends with no result stays, as its curve may tell why. One whose result is elsewhere goes."""
        if run := self.open.get(name):
            self._store.client.set_terminated(run.id, status)
            if status == "FINISHED":
                self._store.client.delete_run(run.id)
            del self.open[name]
