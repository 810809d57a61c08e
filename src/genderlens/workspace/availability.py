"""Finds out, before any stage runs, which of a run's datasets are out of reach."""

from collections.abc import Callable, Collection
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from multiprocessing.pool import ThreadPool
from pathlib import Path
from threading import Semaphore

from genderlens.console import progress_bar, say
from genderlens.datasets.catalogue import Dataset
from genderlens.datasets.store import is_local, obtain, why_unavailable
from genderlens.errors import InputError, UnavailableError
from genderlens.pipeline.graph import Graph
from genderlens.workspace.layout import Workspace

_WIKIMEDIA_CONNECTIONS = 2
_POLL_SECONDS = 0.2


def missing_datasets(workspace: Workspace, graph: Graph, *, download: Collection[str] = ()) -> dict[str, str]:
    """Return what to say of each dataset that is out of reach, by its name.

    Those named in `download` are downloaded and verified now, since only that shows whether they can be had. The others
    are only asked for, and their stages download them.
    """
    store, wanted = workspace.downloads, _still_to_fetch(workspace, graph)
    now = [name for name, each in wanted.items() if name in download and each.download and not is_local(each, store)]
    if now:
        say(f"Downloading {', '.join(now)}.")

    def why_missing(name: str, dataset: Dataset) -> str | None:
        return _why_not_downloaded(name, dataset, store) if name in now else why_unavailable(dataset, store)

    return _ask(wanted, why_missing)


def newest_export(workspace: Workspace, graph: Graph) -> str | None:
    """Return the date of Wikimedia's newest export, if the run has to download one and the settings name none.

    An export starts on the first of the month, and lists its parts once it is complete.
    """
    store, used = workspace.downloads, {name: graph.catalogue.datasets[name] for name in graph.datasets}
    undated = [name for name, own in used.items() if own.download and own.download.needs_date]
    undated = [name for name in undated if not is_local(used[name], store)]
    if not undated:
        return None
    first = datetime.now(UTC).date().replace(day=1)
    current = graph.catalogue.at_date(first.isoformat()).datasets
    if _ask({name: current[name] for name in undated}, lambda _, dataset: why_unavailable(dataset, store)):
        first = (first - timedelta(days=1)).replace(day=1)
    return first.isoformat()


def _still_to_fetch(workspace: Workspace, graph: Graph) -> dict[str, Dataset]:
    wanted = {}
    for name, path in graph.datasets.items():
        dataset, is_there = graph.catalogue.datasets[name], (workspace.root / path).exists()
        if dataset.path and not is_there:
            raise InputError(f"the dataset {name} is not there. Mend its path in data/catalogue.yaml.", file=path)
        if dataset.is_public and not is_there:
            wanted[name] = dataset
    return wanted


def _why_not_downloaded(name: str, dataset: Dataset, store: Path) -> str | None:
    try:
        with progress_bar(f"download {name}") as progress:
            obtain(dataset, store, huge=dataset.is_huge, progress=progress)
    except UnavailableError as error:
        return str(error)
    return None


def _ask(datasets: dict[str, Dataset], why_missing: Callable[[str, Dataset], str | None]) -> dict[str, str]:
    """Ask about all at once. This pool's threads are daemons, so Ctrl-C does not wait for their downloads."""
    if not datasets:
        return {}
    connections = Semaphore(_WIKIMEDIA_CONNECTIONS)

    def ask(name: str, dataset: Dataset) -> str | None:
        with connections if dataset.is_huge else nullcontext():
            return why_missing(name, dataset)

    with ThreadPool(len(datasets)) as pool:
        answers = pool.starmap_async(ask, datasets.items(), chunksize=1)
        while not answers.ready():
            answers.wait(_POLL_SECONDS)  # Python acts on Ctrl-C only when the main thread wakes
    return {name: reason for name, reason in zip(datasets, answers.get(), strict=True) if reason}
