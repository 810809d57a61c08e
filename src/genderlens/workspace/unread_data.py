"""Tells the user of files in data/ that the study does not read, before DVC copies them with the rest."""

import shutil

from rich.filesize import decimal

from genderlens.console import say
from genderlens.errors import InputError
from genderlens.phrases import plural, some
from genderlens.pipeline.dvc.cache import Cache
from genderlens.pipeline.graph import Graph
from genderlens.workspace.layout import CATALOGUE, Workspace

_REMEDY = "To keep a file out, move it, or name it in .dvcignore."


def announce_unread_data(workspace: Workspace, graph: Graph) -> None:
    """Name the files that DVC has yet to version and the study does not read. Refuse them if the disk has no room."""
    read = [CATALOGUE, *workspace.seeds, *(each.path for each in graph.catalogue.datasets.values() if each.path)]
    read += [path for stage in graph.stages.values() for paths in stage.inputs.values() for path in paths]
    known = {workspace.root / path for path in read}
    files = {name: path for name, path in workspace.data_files().items() if known.isdisjoint([path, *path.parents])}
    versioned = Cache(workspace.root).versioned_data() if files else set()
    if not (sizes := {name: path.stat().st_size for name, path in files.items() if name not in versioned}):
        return
    total, largest = sum(sizes.values()), sorted(sizes, key=lambda name: -sizes[name])
    names = some((f"data/{name}" for name in largest), most=3)
    found = f"data/ holds {plural(len(sizes), 'file')} of {decimal(total)} that the study does not read: {names}"
    if total > shutil.disk_usage(workspace.root).free:
        raise InputError(f"{found}. DVC copies all of data/ into its cache, and the disk has no room. {_REMEDY}")
    say(f"Warning: {found}. DVC copies all of data/ into its cache, and `dvc push` uploads it. {_REMEDY}")
