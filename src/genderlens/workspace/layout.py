"""A workspace: a folder with params.yaml, dvc.yaml and flows/, and its embedded state."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from filelock import FileLock, Timeout

from genderlens.config.params_file import ParamsFile, Problems
from genderlens.config.schema import Params, params_model
from genderlens.console import say
from genderlens.datasets.catalogue import Catalogue, load_catalogue
from genderlens.errors import InputError
from genderlens.pipeline.dvc.data_folder import data_files, refuse_unsuitable_data
from genderlens.pipeline.dvc.files import HEADER, has_remote
from genderlens.pipeline.dvc.git import refuse_git_conflicts
from genderlens.pipeline.graph import Graph, fetch
from genderlens.pipeline.records import Record, StageResults, lineage_of
from genderlens.pipeline.stage import RECORD, RESULTS, STATE, Step
from genderlens.storage import Json, atomic
from genderlens.workspace.report_step import REPORT_OUTPUTS, add_report
from genderlens.workspace.study import Studies

if TYPE_CHECKING:
    from genderlens.report.page import Report
    from genderlens.tracking.publisher import Publisher
    from genderlens.tracking.runs import Remark, Run

FLOWS, CATALOGUE, PARSED_CODE = "flows/studies.py", "data/catalogue.yaml", "modules.json"

_HERE = Path(__file__).parent
_TEMPLATE_FILES = ("params.yaml", FLOWS, "prefect.toml", "prefect.yaml", ".dvcignore")
_RESULTS = (*REPORT_OUTPUTS, "metrics.json", "record.json")
_OURS_TO_WRITE = ("dvc.lock", "data.dvc", "artifacts/*", *(f"{RESULTS}/{name}" for name in _RESULTS))
_STAGE_OUTPUTS = (f"artifacts/*/{RECORD}", *(f"{RESULTS}/{name}" for name in _RESULTS))
_IGNORED = ("/.genderlens/", "/artifacts/", "/results/", "/dvc_plots/", "__pycache__/")


@dataclass(frozen=True)
class Workspace:
    """A workspace joins a folder with the studies that can run in it."""

    root: Path
    studies: Studies

    @classmethod
    def find(cls, start: Path, studies: Studies) -> Self:
        """Return the workspace that `start` lies in, or else the one to be laid out there."""
        found = [cls(folder, studies) for folder in (start.resolve(), *start.resolve().parents)]
        return next((workspace for workspace in found if workspace.exists), found[0])

    def require_existing(self) -> None:
        """Refuse a folder that has not been laid out."""
        if not self.exists:
            raise InputError("is no workspace. Go to the folder where `genderlens run` ran.", file=self.root)

    @property
    def exists(self) -> bool:
        """A folder is a workspace once it has the settings and the flows."""
        return (self.root / "params.yaml").is_file() and (self.root / FLOWS).is_file()

    @property
    def state(self) -> Path:
        """This folder holds what is no result, such as databases, logs and checkpoints."""
        return self.root / STATE

    @property
    def downloads(self) -> Path:
        """This folder keeps the public datasets, and is where the user puts those downloaded by hand."""
        return self.state / "downloads"

    @property
    def parsed_code(self) -> Path:
        """This file keeps what the stage `check` has parsed, which spares other processes that time."""
        return self.state / PARSED_CODE

    @property
    def steps(self) -> dict[str, Step]:
        """These are the steps of all studies, by name."""
        return {step.name: step for study in self.studies.values() for step in (fetch, *study.steps)}

    @property
    def defaults(self) -> Params:
        """These settings hold where params.yaml has no value."""
        settings: Json = {name: study.settings for name, study in self.studies.items()}
        return params_model(**settings)()

    def profile(self, name: str, *, former: bool = False) -> Json:
        """Return a profile's values by dotted key, or the `former` ones that an earlier release wrote."""
        tables = (study.former_profiles if former else study.profiles for study in self.studies.values())
        return {"profile": name} | {key: value for table in tables for key, value in table.get(name, {}).items()}

    @property
    def seeds(self) -> dict[str, Path]:
        """These are the files that data/ starts with, by their paths in the workspace."""
        return {name: seed for study in self.studies.values() for name, seed in study.seeds.items()}

    def is_as_shipped(self, name: str) -> bool:
        """Tell whether one of the files that a workspace starts with is still the package's own."""
        return (self.root / name).read_bytes() == (_template() / name).read_bytes()

    def data_files(self) -> dict[str, Path]:
        """Return the files that DVC versions, or will, by their paths in data/."""
        return data_files(self.root, default_ignore=_template() / ".dvcignore")

    def input_or_default(self, name: str) -> Path:
        """Return a file in data/, or before the workspace is laid out, the one that it will start with."""
        return path if self.exists and (path := self.root / name).is_file() else self.seeds[name]

    def catalogue(self) -> Catalogue:
        """Return the packaged catalogue with this workspace's additions."""
        return load_catalogue(self.root / CATALOGUE)

    def params_file(self, catalogue: Catalogue | None = None) -> ParamsFile:
        """Return this workspace's settings, or before it is laid out, those that it will start with."""
        known = catalogue or self.catalogue()

        def check(params: Params) -> Problems:
            for name, study in self.studies.items():
                yield from study.check_settings(params.at(name), known)

        return ParamsFile(self.root / "params.yaml", type(self.defaults), check, template=_template() / "params.yaml")

    def graph(self, params: Params, catalogue: Catalogue | None = None) -> Graph:
        """Return the stages that these settings call for."""
        key = next(filter(None, (study.date_setting for study in self.studies.values())), None)
        graph = Graph((catalogue or self.catalogue()).at_date(key and params.at(key)), date_setting=key)
        for name, study in sorted(self.studies.items(), key=lambda item: -item[1].priority):
            if name in params.studies:
                study.add_stages(graph, params.at(name))
        add_report(graph, [study.section for study in self.studies.values()], self.seeds)
        return graph

    def publisher(self, tags: Mapping[str, str] | None = None, *, label: str | None = None) -> "Publisher":
        """Return what sends this workspace's results to MLflow."""
        from genderlens.tracking.publisher import Publisher

        return Publisher(self.root, self.steps, self.describe_runs, tags, label=label, remarks=self.remarks)

    def describe_runs(self, root: Path, record: Record) -> list["Run"]:
        """Return the MLflow runs of a result whose files lie under `root`, as its study describes them."""
        from genderlens.tracking.runs import plain_run

        lineage = self._results(root, lineage_of(root, record))
        study = next(study for study in self.studies.values() if self.steps[record.step] in study.steps)
        return study.describe_runs(lineage, plain_run(lineage, self.steps))

    def remarks(self, root: Path) -> list["Remark"]:
        """Return what the results under `root` say of the MLflow runs of earlier ones."""
        results = self._results(root, [])
        return [remark for study in self.studies.values() for remark in study.remarks(results)]

    def _results(self, root: Path, records: list[Record]) -> StageResults:
        catalogue = self.catalogue()
        titles = {name: dataset.title for name, dataset in catalogue.datasets.items()}
        languages = {code: language.name for code, language in catalogue.languages.items()}
        return StageResults(root, records, titles, languages)

    def report(self) -> "Report":
        """Return the report of the last run."""
        from genderlens.report.page import Report

        return Report.load(self.root / RESULTS, [study.section() for study in self.studies.values()])

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep other runs out. The holder may enter again, and the lock ends with its process."""
        self.state.mkdir(parents=True, exist_ok=True)
        holder = self.state / "lock.pid"
        lock = FileLock(self.state / "lock", timeout=0, is_singleton=True, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            process = "unknown"
            with suppress(FileNotFoundError):
                process = holder.read_text()
            message = f"another run (process {process}) is using this workspace. Wait for it to end, or stop it."
            raise InputError(message, file=self.root) from None
        try:
            holder.write_text(str(os.getpid()))
            yield
        finally:
            if lock.lock_counter == 1:
                holder.unlink(missing_ok=True)
            lock.release()

    def refuse_foreign_files(self) -> None:
        """Refuse a folder in which the user's files, or git's rules, are in the way. Nothing is written.

        Files that have our names would be run, rewritten, or deleted by DVC as old outputs.
        """
        marks = {"dvc.yaml": HEADER.partition(" by ")[0], FLOWS: "genderlens"}
        foreign = [
            path
            for name, mark in marks.items()
            if (path := self.root / name).exists() and mark not in path.read_text("utf-8", "replace")
        ]
        if not any((self.root / name).exists() for name in marks):
            foreign += [path for pattern in _OURS_TO_WRITE for path in sorted(self.root.glob(pattern))]
        if foreign:
            raise InputError("was not written by genderlens. Move it away, or run in an empty folder.", file=foreign[0])
        self.refuse_dvc_conflicts(adds_data=not (self.root / "data.dvc").exists())

    def refuse_dvc_conflicts(self, *, adds_data: bool) -> None:
        """Refuse a folder in which DVC could not record the stages, or with `adds_data` a new version of data/."""
        dvc_files, outputs = ["dvc.yaml", "dvc.lock"], list(_STAGE_OUTPUTS)
        if adds_data:
            refuse_unsuitable_data(self.root)
            dvc_files, outputs = ["data.dvc", *dvc_files], ["data", *outputs]
        refuse_git_conflicts(self.root, dvc_files=dvc_files, outputs=outputs)

    def lay_out(self) -> None:
        """Add the files that a workspace lacks. None that exists is overwritten."""
        self.refuse_foreign_files()
        if not (self.root / "data").exists() and has_remote(self.root) and (self.root / "data.dvc").exists():
            say("Warning: data/ is missing, and starts from the defaults. For the study's own, `dvc pull` comes first.")
        for name in _TEMPLATE_FILES:
            _copy_if_missing(_template() / name, self.root / name)
        for name, seed in self.seeds.items():
            _copy_if_missing(seed, self.root / name)
        gitignore = self.root / ".gitignore"
        present = gitignore.read_text("utf-8", "replace").splitlines() if gitignore.exists() else []
        if missing := [pattern for pattern in _IGNORED if pattern not in present]:
            with gitignore.open("a", encoding="utf-8") as stream:
                stream.write(("\n" if present else "") + "\n".join(missing) + "\n")


def _template() -> Path:
    """A wheel carries the checkout's workspace files. An editable install finds them in the checkout."""
    return _HERE / "template" if (_HERE / "template").is_dir() else _HERE.parents[2]


def _copy_if_missing(source: Path, destination: Path) -> None:
    if not destination.exists():
        with atomic(destination) as scratch:
            shutil.copyfile(source, scratch)
