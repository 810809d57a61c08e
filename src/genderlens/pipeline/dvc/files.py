"""Writes dvc.yaml, reads dvc.lock, and mends what a killed DVC leaves of its locks."""

import hashlib
import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import psutil

from genderlens.config.yamlfile import format_yaml, read_plain_yaml
from genderlens.console import say
from genderlens.datasets.checksums import checksum
from genderlens.pipeline.stage import ARTIFACTS, CHECK, CURVE, METRICS, RECORD, STATE, Stage
from genderlens.storage import Json

HEADER = "# Generated from params.yaml by `genderlens run` and `genderlens fetch`. Edit params.yaml, not this file.\n"

_from_dvc: dict[Path, tuple[object, str]] = {}


class LockedStage(NamedTuple):
    """When a stage last ran, its inputs had these hashes and its keys of params.yaml had these values."""

    inputs: dict[str, str]
    params: Json


def format_dvcfile(stages: Collection[Stage]) -> str:
    """Return the text of dvc.yaml. DVC's templates cannot list dependencies, so the file is generated."""
    check = {
        "desc": "Check the settings, and fingerprint the code of each stage so that DVC sees it change",
        "cmd": f"genderlens stage {CHECK}",
        "always_changed": True,
        "outs": [{f"{ARTIFACTS}/{CHECK}": {"persist": True, "cache": False}}],
    }
    plots = [
        {stage.name: {"template": "linear", "x": plot[0], "y": {stage.path(CURVE): plot[1]}}}
        for stage in stages
        if (plot := stage.step.plot)
    ]
    entries = {CHECK: check} | {stage.name: _entry(stage) for stage in stages}
    return HEADER + format_yaml({"stages": entries, "plots": plots})


def format_entry(stage: Stage) -> str:
    """Return one stage's lines of dvc.yaml."""
    return format_yaml({"stages": {stage.name: _entry(stage)}}).partition("\n")[2]


def _entry(stage: Stage) -> Json:
    outputs = [path if stage.cached else {path: {"cache": False}} for path in map(stage.path, stage.outputs)]
    entry = {
        "desc": stage.step.description,
        "cmd": f"genderlens stage {stage.name}",
        "deps": list(dict.fromkeys([stage.fingerprint_path, *chain(*stage.inputs.values())])),
        "params": list(stage.params),
        "outs": [*outputs, *([stage.path(CURVE)] if stage.step.plot else []), stage.path(RECORD)],
        "metrics": [stage.path(METRICS)],
    }
    return {key: value for key, value in entry.items() if value}


def declared_stages(root: Path) -> list[str]:
    """Return the names of the stages in dvc.yaml."""
    return list(read_plain_yaml(root / "dvc.yaml")["stages"])


def locked_stages(root: Path) -> dict[str, LockedStage]:
    """Return what dvc.lock holds of each stage, or nothing if DVC has yet to run here."""
    if not all((root / name).exists() for name in (".dvc", "dvc.yaml", "dvc.lock")):
        return {}
    return {
        name: LockedStage(
            {each["path"]: each.get("md5") for each in entry.get("deps", [])},
            entry.get("params", {}).get("params.yaml", {}),
        )
        for name, entry in read_plain_yaml(root / "dvc.lock").get("stages", {}).items()
    }


def recorded_outputs(root: Path) -> dict[str, str]:
    """Return the hash that dvc.lock or data.dvc holds for each output, by its path."""
    entries: list[Json] = []
    if (lock := root / "dvc.lock").exists():
        entries += read_plain_yaml(lock).get("stages", {}).values()
    if (pointer := root / "data.dvc").exists():
        entries.append(read_plain_yaml(pointer))
    return {each["path"]: each["md5"] for entry in entries for each in entry.get("outs", []) if "md5" in each}


def object_path(cache: Path, md5: str) -> Path:
    """Return where DVC's cache keeps the object with this hash."""
    return cache / "files" / "md5" / md5[:2] / md5[2:]


def is_recorded(root: Path, file: Path) -> bool:
    """Tell whether dvc.lock has a file with this content. It is not parsed, as another DVC may be writing it."""
    return (lock := root / "dvc.lock").exists() and dvc_hash(file) in lock.read_text("utf-8", "replace")


def has_remote(root: Path) -> bool:
    """Tell whether DVC has somewhere to pull from."""
    return any(b"remote" in path.read_bytes() for path in root.glob(".dvc/config*"))


def dvc_hash(content: Path | str) -> str:
    """Return the `md5` that dvc.lock would hold for a text, a file, or a folder with nothing that DVC ignores."""
    if isinstance(content, str):
        return hashlib.md5(content.encode(), usedforsecurity=False).hexdigest()
    if content in _from_dvc and (known := _from_dvc[content])[0] == _stamp(content):
        return known[1]
    if not content.is_dir():
        return checksum(content, "md5").removeprefix("md5:")
    return dvc_hash(folder_listing(folder_files(content))) + ".dir"


def adopt_hash(path: Path, md5: str) -> None:
    """Have `dvc_hash` return the hash that DVC has just found for a file or a folder, until anything in it changes."""
    _from_dvc[path] = _stamp(path), md5


def _stamp(path: Path) -> object:
    files = folder_files(path) if path.is_dir() else {"": path}
    return {name: ((own := file.stat()).st_ino, own.st_size, own.st_ctime_ns) for name, file in files.items()}


def folder_files(folder: Path) -> dict[str, Path]:
    """Return every file in a folder, by its path there."""
    return {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if file.is_file()}


def folder_listing(files: Mapping[str, Path]) -> str:
    """Return the text that stands for a folder with these files in DVC's cache."""
    return json.dumps([{"md5": dvc_hash(files[name]), "relpath": name} for name in sorted(files)])


def release_dead_locks(root: Path) -> None:
    """Remove DVC's lock if no DVC holds it. DVC itself goes by process ids, which a restarted container uses again."""
    with suppress(FileNotFoundError):
        path = root / ".dvc" / "tmp" / "rwlock"
        try:
            held = json.loads(path.read_bytes())
        except ValueError:
            held = {}
        holders = [*held.get("write", {}).values(), *(each for own in held.get("read", {}).values() for each in own)]
        if not any(_is_dvc(holder["pid"]) for holder in holders):
            path.unlink()


def _is_dvc(pid: int) -> bool:
    try:
        return any(Path(word).name in ("dvc", __package__) for word in psutil.Process(pid).cmdline())
    except psutil.AccessDenied:
        return True
    except psutil.Error:
        return False


def restore_spare_lock(root: Path) -> None:
    """Restore a dvc.lock that was cut short under the first release, whose runs kept a spare copy until they ended."""
    lock, spare = root / "dvc.lock", root / STATE / "dvc.lock.spare"
    if spare.exists() and lock.exists() and not lock.read_bytes().endswith(b"\n"):
        spare.replace(lock)
        say("dvc.lock: was cut short, and is restored")
    spare.unlink(missing_ok=True)
