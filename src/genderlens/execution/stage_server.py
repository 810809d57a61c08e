"""The fork server of one flow run. Each stage gets a process that has DVC, the graph and its libraries at hand."""

import json
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path

import psutil

from genderlens.console import say
from genderlens.errors import GenderlensError
from genderlens.execution.stage_command import planned_stages
from genderlens.pipeline.dvc.commands import Change, Reproduced, changes_in, failure
from genderlens.pipeline.environment import ELSEWHERE, THREADS_VARIABLE
from genderlens.pipeline.fork_server import ForkServer, Job, serve
from genderlens.storage import Json
from genderlens.workspace.layout import Workspace

_SHARED_MODULES = {
    "numba": ["numba"],
    "optuna": ["optuna"],
    "pyarrow": ["pyarrow.parquet"],
    "scipy": ["scipy.linalg", "scipy.sparse", "scipy.special"],
    "torch": ["torch"],
}
"""These are slow to import, and many stages use them. The server imports each once a stage's fingerprint names it."""
_CLOCK_ERROR_SECONDS = 2


class StageServer(ForkServer):
    """A flow asks DVC for everything through this."""

    def __init__(self, workspace: Workspace) -> None:
        self._root = workspace.root
        super().__init__(
            ["genderlens", "stage-server"], folder=self._root, log=workspace.state / "logs" / "fork-server.log"
        )

    def reproduce(self, stage: str, read: Callable[[str], None], *, threads: int) -> Reproduced:
        """Bring one stage up to date, and say what that took. `read` is given each line that is printed."""
        result: Reproduced | None = self.call({"stage": stage, "threads": threads}, read)
        if result is None:
            read("Its process ended early. If no error is shown, it was killed, perhaps for want of memory.\n")
        return result or "failed"

    def survey(self, *, parents: bool = True) -> tuple[dict[str, set[str]], dict[str, list[Change]]]:
        """Return each stage's parents, and the stages that are stale themselves with the files that changed."""
        lines: list[str] = []
        found = self.call({"parents": parents}, lines.append) or {"error": "".join(lines)}
        if "error" in found:
            raise failure(self._root, "status", found["error"])
        return {name: set(own) for name, own in found["parents"].items()}, changes_in(found["status"])


def serve_stages(workspace: Workspace, command_line: Callable[[Sequence[str]], int]) -> None:
    """Be the server that `StageServer` starts. `command_line` runs a genderlens command, and returns its status."""
    from genderlens.pipeline.dvc import in_process

    started = psutil.Process().create_time() - _CLOCK_ERROR_SECONDS
    packages = {"genderlens", *(study.settings.__module__.partition(".")[0] for study in workspace.studies.values())}

    def reproduce(stage: str, threads: int) -> Reproduced:
        os.environ[THREADS_VARIABLE] = str(threads)
        is_outdated = _is_edited_since(started, packages)  # then the command runs in a shell, with the code as it is
        return in_process.reproduce(
            workspace.root, stage, None if is_outdated else partial(command_line, ["stage", stage])
        )

    def prepare(request: Json) -> Job:
        if "stage" not in request:
            return partial(in_process.survey, workspace.root, **request)
        with suppress(GenderlensError, OSError, ImportError, LookupError, ValueError):  # the stage will report it
            stage = planned_stages(workspace)[1][request["stage"]]
            if request["threads"] != ELSEWHERE:
                for library in json.loads((workspace.root / stage.fingerprint_path).read_bytes())["libraries"]:
                    _load(library)
        return partial(reproduce, **request)

    in_process.load_modules(workspace.root)
    serve(prepare)


@cache
def _load(library: str) -> None:
    if library not in _SHARED_MODULES:
        return
    started = time.process_time()
    for module in _SHARED_MODULES[library]:
        import_module(module)
    if library == "numba":  # it fills its tables on the first call of any compiled function
        import_module("numba.core.registry").cpu_target.target_context.refresh()
    say(f"importing {library} for the stages: {time.process_time() - started:.1f} s of processor time")


def _is_edited_since(moment: float, packages: set[str]) -> bool:
    """Tell whether a module that this process has imported from these packages is no longer what its file holds."""
    own = (module for name, module in sys.modules.items() if name.partition(".")[0] in packages)
    files = (Path(module.__file__) for module in own if module.__file__)
    return any(not file.exists() or file.stat().st_mtime > moment for file in files)
