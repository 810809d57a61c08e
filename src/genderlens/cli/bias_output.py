"""What `genderlens bias` leaves behind: the files of -o, and an MLflow run. Matplotlib loads only for these."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryFile

from genderlens.diachronic.embeddings import MODEL_FILE, RESULT_FILE, RESULT_FORMAT
from genderlens.diachronic.model import DynamicModel
from genderlens.errors import InputError
from genderlens.pipeline.bias_metrics import direction_curve
from genderlens.pipeline.console import say
from genderlens.pipeline.workspace import Workspace
from genderlens.report.bias_sentences import direction_sentences
from genderlens.report.bias_tables import bias_tables
from genderlens.storage import Json, write_csv


def prepare_folder(folder: Path, *, corpus: Path) -> None:
    if corpus.is_dir() and folder.resolve().is_relative_to(corpus.resolve()):
        raise InputError(
            "lies in the corpus, whose next reading would take it in. Give -o another folder.", file=folder
        )
    if (folder / RESULT_FILE).exists():
        RESULT_FORMAT.read(folder / RESULT_FILE)
    elif (folder / MODEL_FILE).exists() and not (folder / MODEL_FILE).samefile(corpus):
        raise InputError(f"holds a {MODEL_FILE} that this command did not write. Give -o another folder.", file=folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(
            f"cannot be written to as a folder ({error.strerror}). Give -o another.", file=folder
        ) from error


def keep_result(folder: Path, result: Json, model: DynamicModel, *, corpus: Path) -> None:
    """The figures and tables of an earlier call go, lest they be taken for this one's. Other files stay."""
    from genderlens.report.bias_figures import bias_figures

    earlier = RESULT_FORMAT.read(folder / RESULT_FILE).get("files", []) if (folder / RESULT_FILE).exists() else []
    tables = {f"tables/{table.name}.csv": table.rows for table in bias_tables(result) if table.rows}
    figures = {f"figures/{name}.png": figure for name, figure in bias_figures(result["name"], result).items()}
    for path in (*folder.glob("tables/*.csv"), *folder.glob("figures/*.png")):
        if path.relative_to(folder).as_posix() in earlier:
            path.unlink()
    RESULT_FORMAT.write(folder / RESULT_FILE, result | {"files": [*figures, *tables]})
    if (folder / MODEL_FILE).resolve() != corpus.resolve():
        model.save(folder / MODEL_FILE)
    for name, rows in tables.items():
        write_csv(folder / name, rows)
    (folder / "figures").mkdir(exist_ok=True)
    for name, figure in figures.items():
        figure.savefig(folder / name, metadata={"Software": None})
    say(f"Wrote {RESULT_FILE}, {MODEL_FILE}, figures/ and tables/ in {folder}")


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
