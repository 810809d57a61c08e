"""Calls DVC as a library, for a flow's fork server.

`dvc repro` parses all of dvc.yaml and dvc.lock for each stage, and then writes the whole lock again. Here DVC is handed
one stage's entries alone, so a stage costs the same in a graph of any size. DVC still decides whether it is stale.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from typing import Any
from unittest.mock import patch

from dvc.dependency import param
from dvc.dvcfile import ProjectFile
from dvc.exceptions import DvcException
from dvc.repo import Repo, lock_repo
from dvc.stage import run as stage_run
from dvc.stage.exceptions import StageCmdFailedError
from dvc.stage.loader import StageLoader
from dvc.stage.serialize import to_lockfile
from dvc.utils.serialize import dumps_yaml, parse_yaml

from genderlens.config.yamlfile import plain, write_if_changed
from genderlens.console import say
from genderlens.pipeline.dvc.commands import Reproduced
from genderlens.pipeline.dvc.files import adopt_hash, folder_files
from genderlens.pipeline.records import producer
from genderlens.storage import Json

_STAGES = "stages:\n"
_LOCK_START = f"schema: '2.0'\n{_STAGES}"
_AFTER_ENTRY = re.compile(r"^(?!   |  :|\n)", re.MULTILINE)


def load_modules(root: Path) -> None:
    """Import what DVC does only once it opens a repository, so that forked processes need not."""
    with suppress(DvcException, OSError):  # each stage will report it
        Repo(str(root)).close()


def reproduce(root: Path, name: str, run: Callable[[], int] | None = None) -> Reproduced:
    """Bring one stage up to date, and say what that took. `run` stands in for its command, and returns its status."""
    in_shell, commands = stage_run._run, []

    def execute(executable: str, command: str, **options: Any) -> None:
        commands.append(command)
        if run is None:
            in_shell(executable, command, **options)
            return
        _adopt_hashes(root, stage)
        if status := run():
            raise StageCmdFailedError(command, status)

    try:
        with _locked(root) as repo, repo.scm_context(quiet=True), patch.object(stage_run, "_run", execute):
            definition = _entry((root / "dvc.yaml").read_text("utf-8"), name, "dvc.yaml")
            locked = _entry(_read_lock(root), name, "dvc.lock")
            stage = StageLoader.load_stage(ProjectFile(repo, str(root / "dvc.yaml")), name, definition, locked)
            if not stage.reproduce():
                return "unchanged"
            _write_entry(root, name, plain(to_lockfile(stage)))
            repo.scm_context.track_file("dvc.lock")
    except (DvcException, OSError) as error:
        say(f"DVC failed to reproduce {name}: {error}")
        return "failed"
    return "computed" if commands else "restored"


def survey(root: Path, *, parents: bool = True) -> Json:
    """Return what `dvc status` does, and each stage's parents in the order of dvc.yaml; or else DVC's `error`."""
    try:
        with _locked(root) as repo:
            own = [stage for stage in repo.index.stages if stage.cmd and stage.relpath == "dvc.yaml"] if parents else []
            names = {stage.name for stage in own}
            graph = {stage.name: [*names & {each.addressing for each in repo.index.graph[stage]}] for stage in own}
            return {"status": repo.status(), "parents": graph}
    except (DvcException, OSError) as error:
        return {"error": str(error)}


@contextmanager
def _locked(root: Path) -> Iterator[Any]:
    """Yield the repository, under DVC's lock. DVC asks for a stage's settings ten times, and here parses them once."""
    read, known = param.read_param_file, {}

    def read_once(files: Any, path: str, keys: list[str] | None, *, flatten: bool) -> Any:
        if (key := (Path(path).read_bytes(), tuple(keys or ()), flatten)) not in known:
            known[key] = read(files, path, keys, flatten=flatten)
        return deepcopy(known[key])

    with (
        Repo(str(root), _wait_for_lock=True) as repo,
        lock_repo(repo),
        patch.object(param, "read_param_file", read_once),
    ):
        yield repo


def _adopt_hashes(root: Path, stage: Any) -> None:
    """Spare the stage hashing earlier stages' outputs again, but for a folder with files that DVC ignores."""
    for each in stage.deps:
        path, is_output = root / each.def_path, producer(each.def_path) and each.hash_info.name == "md5"
        if is_output and (path.is_file() or each.meta.nfiles == len(folder_files(path))):
            adopt_hash(path, each.hash_info.value)


def _read_lock(root: Path) -> str:
    """Return the text of dvc.lock, laid out as DVC does it."""
    text = path.read_text("utf-8") if (path := root / "dvc.lock").exists() else ""
    if re.match(rf"{re.escape(_LOCK_START)}  \S", text) and text.endswith("\n"):
        return text
    stages = parse_yaml(text, str(path)).get("stages")
    return dumps_yaml({"schema": "2.0", "stages": plain(stages)}) if stages else _LOCK_START


def _span(text: str, name: str) -> tuple[int, int]:
    """Return where a stage's lines begin and end, or else where they would be added."""
    heading = "\n" + dumps_yaml({"stages": {name: {"cmd": ""}}}).split("\n")[1] + "\n"
    first = text.index(_STAGES) + len(_STAGES)
    last = after.start() + 1 if (after := re.compile(r"\n[^ \n]").search(text, first - 1)) else len(text)
    if (start := text.find(heading, first - 1, last)) < 0:
        return last, last
    return start + 1, after.start() if (after := _AFTER_ENTRY.search(text, start + len(heading))) else last


def _entry(text: str, name: str, file: str) -> Json:
    start, end = _span(text, name)
    return dict(parse_yaml(text[start:end], file).get(name, {}))


def _write_entry(root: Path, name: str, entry: Json) -> None:
    """The lock is read again, since other stages have been recorded meanwhile."""
    start, end = _span(text := _read_lock(root), name)
    lines = dumps_yaml({"stages": entry}).removeprefix(_STAGES)
    write_if_changed(root / "dvc.lock", text[:start] + lines + text[end:])
