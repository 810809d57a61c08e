"""Writes a run's children to the workspace's own database, all in one transaction.

MLflow's client takes four transactions and some 25 ms for each run, and a sweep has 45. The rows are those that the
client would write, and their tables are MLflow's own definitions.
"""

import math
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from uuid import uuid4

from genderlens.storage import Json
from genderlens.tracking.runs import Run

_LONGEST_VALUE = 6000  # the client cuts longer ones


class Child(NamedTuple):
    run: Run
    tags: Mapping[str, str]
    time: int
    """When it starts and ends, in milliseconds."""


def is_plain(run: Run) -> bool:
    """Tell whether a run has only names and numbers, none of which the client would have to convert."""
    extras = run.children or run.files or run.datasets or run.model or run.figures is not dict
    short = all(len(str(value)) <= _LONGEST_VALUE for value in (*run.params.values(), *run.tags.values()))
    return not extras and short and all(math.isfinite(value) for _, _, value in run.points)


def insert_children(uri: str, experiment: str, location: str, children: Iterable[Child]) -> None:
    """Add finished runs to an experiment whose files lie at `location`."""
    from mlflow.store.tracking.dbmodels.models import SqlLatestMetric, SqlMetric, SqlParam, SqlRun, SqlTag
    from sqlalchemy import NullPool, create_engine, insert

    rows: defaultdict[type, list[Json]] = defaultdict(list)
    now = int(time.time() * 1000)
    for run, tags, moment in children:
        own: Json = {"run_uuid": (identity := uuid4().hex)}
        about = {"name": run.name, "experiment_id": int(experiment), "artifact_uri": f"{location}/{identity}/artifacts"}
        unknown = {"source_type": "UNKNOWN", "user_id": "unknown"}
        blank = dict.fromkeys(("source_name", "entry_point_name", "source_version"), "")
        rows[SqlRun].append(
            own | about | unknown | blank | {"status": "FINISHED", "start_time": moment, "end_time": moment}
        )
        for table, values in ((SqlTag, {**tags, "mlflow.runName": run.name}), (SqlParam, run.params)):
            rows[table] += [own | {"key": key, "value": str(value)} for key, value in values.items()]
        points = [
            own | {"key": key, "step": step, "value": float(value), "timestamp": now, "is_nan": False}
            for key, step, value in sorted(set(run.points))
        ]
        rows[SqlMetric] += points
        rows[SqlLatestMetric] += {point["key"]: point for point in points}.values()
    with create_engine(uri, poolclass=NullPool, connect_args={"timeout": 60}).begin() as connection:
        for target, own_rows in rows.items():
            if own_rows:
                connection.execute(insert(target), own_rows)
