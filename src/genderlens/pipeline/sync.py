"""Publishes every stored result that MLflow lacks, and computes nothing."""

from dataclasses import dataclass

from genderlens.errors import GenderlensError
from genderlens.pipeline.lineage import is_coherent, lineage_of
from genderlens.pipeline.mlflow_store import TrackingError, tracking_errors
from genderlens.pipeline.outbox import Result
from genderlens.pipeline.stage import ARTIFACTS, RECORD
from genderlens.pipeline.studies_store import copy_studies
from genderlens.pipeline.tracking import Published, Publisher
from genderlens.pipeline.workspace import Workspace


@dataclass(frozen=True)
class Synced:
    runs: list[Published]
    skipped: list[str]
    """Stages whose files, or those of the stages before them, are missing or have been replaced."""
    studies: int


def sync(workspace: Workspace) -> Synced:
    with workspace.lock():
        publisher = Publisher(workspace)
        whole, skipped = _stored(workspace, publisher)
        try:
            with tracking_errors():
                publisher.store.end_abandoned()
            refused = publisher.send_all([*publisher.outbox, *whole])
        except TrackingError as error:
            raise GenderlensError(
                f"MLflow takes no runs ({error}). Nothing is lost: check MLFLOW_TRACKING_URI, and sync again."
            ) from None
        if refused:
            causes = "; ".join(f"{stage} ({cause})" for stage, cause in refused.items())
            raise GenderlensError(f"MLflow took all but {causes}. Nothing is lost: mend that, and sync again.")
        return Synced([run for runs in publisher.published.values() for run in runs], skipped, copy_studies(workspace))


def _stored(workspace: Workspace, publisher: Publisher) -> tuple[list[Result], list[str]]:
    """The results that can be published, each after those that it was made from, and the stages of the others."""
    stages = sorted(path.parent.name for path in workspace.root.glob(f"{ARTIFACTS}/*/{RECORD}"))
    lineages = [(each, lineage_of(each.root, each.record)) for each in filter(None, map(publisher.result, stages))]
    whole, skipped = [], []
    for result, lineage in sorted(lineages, key=lambda each: len(each[1])):
        # Huge vectors are not in DVC's cache, so no pull brings them, and no run needs them.
        needed = [path for path in result.record.outputs if not path.endswith(".bin")]
        if is_coherent(lineage) and all((result.root / path).exists() for path in needed):
            whole.append(result)
        else:
            skipped.append(result.record.stage)
    return whole, skipped
