"""What an analysis of bias leaves behind: a folder with its report, and an MLflow run."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryFile

from genderlens.diachronic.atlas import chart_words
from genderlens.diachronic.embeddings import MODEL_FILE, RESULT_FILE, RESULT_FORMAT, DynamicEmbeddings
from genderlens.errors import InputError
from genderlens.pipeline.bias_metrics import direction_curve
from genderlens.pipeline.console import progress_bar
from genderlens.pipeline.workspace import Workspace
from genderlens.report.bias_sentences import direction_sentences
from genderlens.report.summary import new_summary
from genderlens.storage import Json


def prepare_folder(folder: Path, *, corpus: Path | None = None) -> None:
    if corpus and corpus.is_dir() and folder.resolve().is_relative_to(corpus.resolve()):
        raise InputError(
            "lies in the corpus, whose next reading would take it in. Give -o another folder.", file=folder
        )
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
        raise InputError(
            f"cannot be written to as a folder ({error.strerror}). Give -o another.", file=folder
        ) from error


def keep_result(folder: Path, result: Json, embeddings: DynamicEmbeddings, *, corpus: Path | None = None) -> None:
    """The figures and tables of an earlier call go, lest they be taken for this one's. Other files stay."""
    from genderlens.report.page import write_page

    with progress_bar("explorer") as progress:
        atlas = chart_words(embeddings.model, embeddings.settings, pairs=embeddings.pairs, progress=progress)
    earlier = RESULT_FORMAT.read(folder / RESULT_FILE).get("files", []) if (folder / RESULT_FILE).exists() else []
    for path in (*folder.glob("tables/*"), *folder.glob("figures/*")):
        if path.relative_to(folder).as_posix() in earlier:
            path.unlink()
    RESULT_FORMAT.write(folder / RESULT_FILE, result | {"files": earlier})
    if not corpus or (folder / MODEL_FILE).resolve() != corpus.resolve():
        embeddings.model.save(folder / MODEL_FILE)
    files = write_page(folder, bias_summary(result), atlases={result["corpus"]["name"]: atlas})
    RESULT_FORMAT.write(folder / RESULT_FILE, result | {"files": files})


def bias_summary(result: Json) -> Json:
    """The result as a report takes it."""
    return new_summary(
        bias=result,
        alone=True,
        warnings=result["warnings"],
        settings=result["settings"],
        credits=result.get("credits", []),
        dropped={"count": result["corpus"].get("dropped", {})},
        **({"provenance": result["provenance"]} if "provenance" in result else {}),
    )


def log_run(workspace: Workspace, result: Json, inputs: Mapping[str, Path]) -> None:
    from genderlens.pipeline.command_runs import log_result
    from genderlens.pipeline.runs import stepped_curves
    from genderlens.report.bias_figures import bias_figures

    name = f"{result['name']}/{int(result['years'][0])}-{int(result['years'][-1])}"
    pairs = " ".join(f"{pair['male']}/{pair['female']}" for pair in result["pairs"] if pair["used"])
    logged = {
        **result["metrics"],
        "tokens": result["corpus"]["tokens"],
        "settings": result["settings"]
        | {"corpus": result["name"], "bias.words": list(result["words"]), "pairs": pairs},
        "sentence": " ".join(direction_sentences(result)),
    }
    log_result(
        workspace,
        "dynamic-bias",
        logged,
        name=name,
        inputs=inputs,
        checksums={"corpus": result["corpus"]["checksum"]},
        curves=stepped_curves(direction_curve(result)),
        figures=lambda: bias_figures(name, result),
    )
