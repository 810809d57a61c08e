"""`genderlens init`, `genderlens status` and `genderlens sync`. None of them computes."""

import json
from argparse import Namespace
from pathlib import Path

from genderlens.pipeline.console import say
from genderlens.pipeline.workspace import Workspace


def init(arguments: Namespace) -> None:
    workspace = Workspace.find(Path.cwd())
    workspace.params_file().validated()
    workspace.lay_out()
    print(f"Workspace: {workspace.root}")


def status(arguments: Namespace) -> None:
    from genderlens.pipeline.status import listed, study_status

    found = study_status(Workspace.existing(Path.cwd()))
    if arguments.json:
        print(json.dumps(found, indent=1, ensure_ascii=False))
        return
    stale, waiting = found["stale"], found["waiting"]
    state = f"{len(stale)} of {found['stages']} stages stale" if stale else f"all {found['stages']} stages up to date"
    print(f"Profile {found['profile']}: {state}" + (f", and {len(waiting)} after them." if waiting else "."))
    for stage, reasons in stale.items():
        print(f"  {stage}: {'; '.join(reasons)}" + " (has checkpoints)" * (stage in found["resumable"]))
    for stage, before in waiting.items():
        print(f"  {stage}: follows {listed(before)}")
    if found["unpublished"]:
        print(f"Kept for `genderlens sync`: {listed(found['unpublished'])}.")


def sync(arguments: Namespace) -> None:
    from genderlens.pipeline import sync

    workspace = Workspace.existing(Path.cwd())
    done = sync.sync(workspace)
    new = [run for run in done.runs if run.new]
    for run in new:
        say(f"Published {run.kind} {run.name}")
    if done.skipped:
        say(f"Warning: left out, as their files are missing or outdated: {', '.join(done.skipped)}.")
    elif not done.runs:
        say("No result is stored here. In a new clone, run `dvc pull` first.")
    print(f"MLflow: {len(new)} runs published, {len(done.runs) - len(new)} already there.")
    if done.studies:
        print(f"Optuna: {done.studies} studies copied.")
    if (report := workspace.root / "results" / "report.html").exists():
        print(f"Report: {report}")
