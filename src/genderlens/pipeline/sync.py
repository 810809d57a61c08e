"""Publishes every stored result that MLflow lacks, and computes nothing."""

from dataclasses import dataclass

from genderlens.errors import GenderlensError
from genderlens.pipeline.lineage import is_coherent, lineage_of
from genderlens.pipeline.mlflow_store import TrackingError, tracking_errors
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
        stages = sorted(path.parent.name for path in workspace.root.glob(f"{ARTIFACTS}/*/{RECORD}"))
        stored = [
            (result, lineage_of(result.root, result.record)) for result in filter(None, map(publisher.result, stages))
        ]
        skipped = []
        try:
            with tracking_errors():
                publisher.store.end_abandoned()
            for result in publisher.outbox:
                publisher.send(result)
            for result, lineage in sorted(stored, key=lambda each: len(each[1])):
                if is_coherent(lineage) and all((result.root / path).exists() for path in _needed(lineage[-1].outputs)):
                    publisher.send(result)
                else:
                    skipped.append(result.record.stage)
        except TrackingError as error:
            raise GenderlensError(
                f"MLflow takes no runs ({error}). Nothing is lost: check MLFLOW_TRACKING_URI, and sync again."
            ) from None
        return Synced([run for runs in publisher.published.values() for run in runs], skipped, copy_studies(workspace))


def _needed(outputs: dict[str, str]) -> list[str]:
    """Huge vectors are not in DVC's cache, so no pull brings them, and no run needs them."""
    return [path for path in outputs if not path.endswith(".bin")]
