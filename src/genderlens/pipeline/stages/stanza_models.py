"""Gets Stanza's models of one language."""

import shutil
from importlib.metadata import version

from genderlens.morphology.annotators.stanza_download import download_models
from genderlens.morphology.annotators.stanza_models import INDEX
from genderlens.pipeline.stage import Context, Outcome


def run(context: Context) -> Outcome:
    code = context.arguments["stanza_code"]
    # DVC clears a stage's outputs before it runs, so the download is kept apart. Languages are fetched side by side.
    kept = context.state / "downloads" / f"stanza-{version('stanza')}" / context.arguments["language"]
    files = download_models(kept, code, context.params["gender.stanza.package"])
    for path in (kept / INDEX, *files):
        copy = context.output / "models" / path.relative_to(kept)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return Outcome({"models": len(files), "bytes": sum(path.stat().st_size for path in files)})
