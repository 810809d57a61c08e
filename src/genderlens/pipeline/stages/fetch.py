"""Gets and verifies a public dataset."""

import shutil

from genderlens.corpus.sotu import export_sotu
from genderlens.pipeline.catalogue import Dataset
from genderlens.pipeline.datasets import obtain
from genderlens.pipeline.stage import FETCHED, Context, Outcome
from genderlens.storage import link_or_copy


def run(context: Context) -> Outcome:
    dataset = Dataset(title=context.arguments["name"], **context.arguments["dataset"])
    huge = context.arguments["huge"]
    folder = context.output / FETCHED
    folder.mkdir()
    if dataset.builtin == "sotu":
        export_sotu(folder / "sotu.csv")
    else:
        source = obtain(dataset, context.state / "downloads", huge=huge, progress=context.progress)
        copy = link_or_copy if huge else shutil.copyfile
        if source.is_dir():
            (folder / source.name).mkdir()
            for part in source.iterdir():
                copy(part, folder / source.name / part.name)
        else:
            copy(source, folder / source.name)
    return Outcome({"bytes": sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())})
