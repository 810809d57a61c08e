"""The folder of `genderlens bias -o`: a report, the model, and the result."""

from pathlib import Path
from tempfile import TemporaryFile

from genderlens.console import progress_bar
from genderlens.diachronic.embeddings import MODEL_FILE, RESULT_FILE, RESULT_FORMAT, DynamicEmbeddings
from genderlens.diachronic.measures.explorer_index import build_explorer_index
from genderlens.errors import InputError
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.report.summary import summary_of


def prepare_folder(folder: Path, *, corpus: Path | None = None) -> None:
    """Make the folder. Refuse one that lies in the corpus, or whose model or report is not ours."""
    if corpus and corpus.is_dir() and folder.resolve().is_relative_to(corpus.resolve()):
        message = "lies in the corpus, whose next reading would take it in. Give -o another folder."
        raise InputError(message, file=folder)
    if (folder / RESULT_FILE).exists():
        RESULT_FORMAT.read(folder / RESULT_FILE)
    else:
        for path in (folder / MODEL_FILE, folder / "report.html"):
            if path.exists() and not (corpus and path.samefile(corpus)):
                message = f"holds a {path.name} that this command did not write. Give -o another folder."
                raise InputError(message, file=folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        message = f"cannot be written to as a folder ({error.strerror}). Give -o another."
        raise InputError(message, file=folder) from error


def keep_result(folder: Path, result: BiasResult, embeddings: DynamicEmbeddings, *, corpus: Path | None = None) -> None:
    """Write the result, its model and its report. Files that no earlier call wrote stay."""
    from genderlens.report.page import Report
    from genderlens.studies.bias.report.section import BiasSection

    with progress_bar("explorer") as progress:
        index = build_explorer_index(embeddings.model, embeddings.settings, pairs=embeddings.pairs, progress=progress)
    earlier = RESULT_FORMAT.read(folder / RESULT_FILE).get("files", []) if (folder / RESULT_FILE).exists() else []
    # The figures and tables of an earlier call go, lest they be taken for this one's.
    for path in (*folder.glob("tables/*"), *folder.glob("figures/*")):
        if path.relative_to(folder).as_posix() in earlier:
            path.unlink()
    RESULT_FORMAT.write(folder / RESULT_FILE, {**result, "files": earlier})
    if not corpus or (folder / MODEL_FILE).resolve() != corpus.resolve():
        embeddings.model.save(folder / MODEL_FILE)
    files = Report(summary := summary_of(result), [BiasSection(summary, index=index)]).write_page(folder)
    RESULT_FORMAT.write(folder / RESULT_FILE, {**result, "files": files})
