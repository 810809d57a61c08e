"""What a run on huge corpora will cost: downloads, disk and time, from the catalogue's approximate sizes."""

import math
import shutil

from genderlens.config.schema import Params
from genderlens.phrases import plural
from genderlens.pipeline.environment import core_budget
from genderlens.pipeline.graph import Graph
from genderlens.pipeline.stage import ARTIFACTS
from genderlens.workspace.layout import Workspace


def describe_cost(workspace: Workspace, params: Params, graph: Graph) -> list[str]:
    """Return lines for the user, or none if the run is a small one."""
    datasets = [graph.catalogue.datasets[name] for name in graph.datasets]
    if not (params.profile == "paper" or any(each.is_huge for each in datasets)):
        return []
    cores = core_budget(params.cores)
    costs = [workspace.studies[name].cost(params.at(name), graph.catalogue, cores) for name in params.studies]
    download = 1e6 * sum(each.approximate.megabytes for each in datasets if each.is_public)
    streamed = 1e6 * sum(each.approximate.megabytes for each in datasets if each.shards)
    disk = download - streamed + sum(cost.disk for cost in costs)
    seconds = {work: time for cost in costs for work, time in cost.seconds.items()}
    each_work = ", ".join(f"{work} {_duration(time)}" for work, time in seconds.items())
    lines = [
        f"Profile {params.profile}: the whole {' and '.join(params.studies)} study, estimated from approximate sizes.",
        f"  Download: about {_gigabytes(download)}, for {sum(cost.words for cost in costs) / 1e6:,.0f} million words",
        f"  Disk: about {_gigabytes(disk)}",
        f"  Time: about {_duration(sum(seconds.values()))} on {plural(cores, 'core')}, besides the download "
        f"({each_work})",
    ]
    if memory := max(cost.memory for cost in costs):
        lines.append(f"  Memory: up to {_gigabytes(memory)} for the largest input of a stage")
    to_come = disk - sum(path.stat().st_size for path in (workspace.root / ARTIFACTS).rglob("*") if path.is_file())
    if (free := shutil.disk_usage(workspace.root).free) < to_come:
        lines.append(
            f"Warning: only {_gigabytes(free)} of disk is free, and about {_gigabytes(to_come)} is still to be "
            f"written. Make room, or {', or '.join(cost.remedy for cost in costs)}."
        )
    return lines


def _gigabytes(size: float) -> str:
    return f"{size / 1e9:,.{1 if size < 1e10 else 0}f} GB"


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{math.ceil(seconds / 60)} min"
