"""The folder of `genderlens bias -o`: a report, the model, and the result."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from genderlens.diachronic.embeddings import MODEL_FILE, RESULT_FILE, RESULT_FORMAT, DynamicEmbeddings
from genderlens.errors import InputError
from genderlens.report.folder import OutputFolder
from genderlens.report.latex.document import DOCUMENT, REFERENCES
from genderlens.report.page import PAGE, Report
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.report.figures import ANSWER_FIGURE_NAMES, FIGURE_NAMES
from genderlens.studies.bias.report.summary import summary_of

if TYPE_CHECKING:
    from genderlens.studies.bias.direct.shared_parts import Call

# What a report may hold, by the word list that it needs. The files must be known before there is a result.
_FIGURES = FIGURE_NAMES | {None: [*ANSWER_FIGURE_NAMES, *FIGURE_NAMES[None]]}
_TABLES = {
    None: [
        *("axis", "axis-periods", "changes", "change-curves", "refits", "quotes", "pair-quotes"),
        *("groups", "group-changes", "group-levels", "group-curves", "group-sizes"),
        *("differing", "differing-quotes", "changing", "changing-quotes"),
        *("bias-results", "word-changes", "published", "most-female", "most-male", "most-shifted", "neighbours"),
        *("pairs", "direction", "trajectories", "nulls", "word-nulls", "relative-norm"),
        *("read", "left-out", "settings", "input-hashes", "versions"),
    ],
    "occupations": ["census", "occupations"],
    "associations": ["weat"],
}


def output_names(lists: Collection[str] = ()) -> list[str]:
    """Return the files that a call may write, given the roles of its word lists."""
    names = [MODEL_FILE, PAGE, DOCUMENT, REFERENCES, RESULT_FILE]
    for role in (None, *lists):
        names += [f"figures/{name}.{suffix}" for name in _FIGURES[role] for suffix in ("png", "pdf", "svg")]
        names += [f"tables/{name}.{suffix}" for name in _TABLES[role] for suffix in ("csv", "tex")]
    return names


def prepare_folder(folder: Path, *, corpus: Path | None = None, lists: Collection[str] = ()) -> None:
    """Make the folder. Refuse one that lies in the corpus, or in which a user's file would be overwritten."""
    if corpus and corpus.is_dir() and folder.resolve().is_relative_to(corpus.resolve()):
        message = "lies in the corpus, whose next reading would take it in. Give -o another folder."
        raise InputError(message, file=folder)
    _output(folder).check([name for name in output_names(lists) if name != MODEL_FILE or _saves_model(folder, corpus)])


def keep_result(
    folder: Path,
    result: BiasResult,
    embeddings: DynamicEmbeddings,
    *,
    corpus: Path | None = None,
    cache: Path | None = None,
    call: "Call | None" = None,
) -> None:
    """Write the result, its model and its report. They replace only what an earlier call wrote, if it is unchanged.

    The folder `cache` keeps the parts of the report that a call with other terms can reuse. The explorer quotes the
    text of the `call`, and repeats its command.
    """
    from genderlens.studies.bias.direct.shared_parts import CachingSection, indexing_for_explorer

    with TemporaryDirectory(prefix="genderlens-") as scratch, _output(folder).writing() as new:
        summary, cache = summary_of(result), cache or Path(scratch)
        with ThreadPoolExecutor(1) as pool, indexing_for_explorer(embeddings, cache) as indexing:
            saving = pool.submit(embeddings.model.save, new / MODEL_FILE) if _saves_model(folder, corpus) else None
            files = Report(summary, [CachingSection(summary, indexing, cache, call)]).write_page(new)
        if saving:
            saving.result()
        RESULT_FORMAT.write(new / RESULT_FILE, {**result, "files": files})


def _output(folder: Path) -> OutputFolder:
    return OutputFolder(folder, RESULT_FILE, RESULT_FORMAT, first=MODEL_FILE)


def _saves_model(folder: Path, corpus: Path | None) -> bool:
    """A model that is itself the corpus stays as it is."""
    return not corpus or (folder / MODEL_FILE).resolve() != corpus.resolve()
