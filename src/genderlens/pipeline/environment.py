"""Environment variables, which must be set before the libraries that read them are imported."""

import atexit
import gc
import os
import sysconfig
from pathlib import Path

THREADS_VARIABLE = "GENDERLENS_THREADS"
"""Set by a flow for each stage that it starts: the stage's share of the core budget."""
ELSEWHERE = 0
"""The share of a stage that a cluster computes."""

_NO_TELEMETRY = {
    "DO_NOT_TRACK": "true",
    "DVC_NO_ANALYTICS": "true",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
}
_THREAD_POOLS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def configure() -> None:
    """Ready this process and its children: telemetry off, and this installation's commands first on the path."""
    for name, value in _NO_TELEMETRY.items():
        os.environ.setdefault(name, value)
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)
    if not path.startswith(scripts + os.pathsep):
        os.environ["PATH"] = scripts + os.pathsep + path
    if mirror := os.environ.get("GENDERLENS_MIRROR"):
        os.environ["GENDERLENS_MIRROR"] = str(Path(mirror).expanduser().resolve())
    # Libraries get one thread, so results do not depend on the machine. Stages thread their own work.
    os.environ.update(dict.fromkeys(_THREAD_POOLS, "1"))
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # huge pages for torch's large temporaries
    collect_less_garbage()


def collect_less_garbage() -> None:
    """Scan less often for garbage, and not at exit: annotation and heavy imports make millions of small objects."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def core_budget(cores: int | None) -> int:
    """Return the setting `cores`, or else the number that this process may use."""
    return cores or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
