"""Released functions whose successors take or return something else. Each adapter names its successor."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, get_args

from genderlens.config.arguments import Profile
from genderlens.corpus.decoding import Decoder
from genderlens.corpus.text import normalise
from genderlens.pipeline.records import Record
from genderlens.studies.bias.report.sentences import explained, worded, worded_nulls
from genderlens.studies.gender.report.sentences import with_reason, worded_vectors
from genderlens.studies.registry import BUILT_IN
from genderlens.workspace.layout import Workspace

_WORKSPACE = Workspace(Path(), BUILT_IN)
Study, STUDIES, Params = Literal["gender", "bias"], tuple(BUILT_IN), type(_WORKSPACE.defaults)
PROFILES = {name: _WORKSPACE.profile(name) for name in get_args(Profile)}
FORMER_VALUES = BUILT_IN["bias"].former_profiles


def _dates_and_texts(documents: Iterator[Any]) -> Iterator[Any]:
    return ((date, text) for text, date, _ in documents)


_SUCCESSORS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    # Readers now keep the metadata.
    "read_congress": ("corpus.dated.congress:congress_documents", _dates_and_texts),
    "read_dated_files": ("corpus.dated.folders:folder_documents", _dates_and_texts),
    "read_dated_table": ("corpus.dated.tables:table_documents", _dates_and_texts),
    "read_dated_texts": ("corpus.dated.documents:dated_documents", _dates_and_texts),
    "read_debates": ("corpus.dated.folders:debate_documents", _dates_and_texts),
    "read_sotu": ("corpus.dated.sotu:sotu_documents", lambda found: ((date.year, text) for text, date, _ in found)),
    # Science now returns numbers and codes, and the report puts them in words.
    "assess_vectors": ("probing.assessment:assess", worded_vectors),
    "compare_baselines": ("diachronic.measures.baselines:compare_baselines", explained),
    "correlate_occupations": ("diachronic.measures.associations:correlate_occupations", explained),
    "find_dimension": ("probing.assessment:find_dimension", worded_vectors),
    "judge": ("probing.verdict:judge_evidence", lambda verdicts: list(map(with_reason, verdicts))),
    "judge_change": ("diachronic.change.nulls:judge_change", worded_nulls),
    "measure_association": ("diachronic.measures.associations:measure_association", explained),
    "measure_bias": ("diachronic.measures.trajectories:measure_bias", worded),
    "probe_nouns": ("probing.assessment:probe_nouns", worded_vectors),
    "why_missing": ("diachronic.measures.space:Space.absence", lambda absence: explained(absence)["reason"]),
}


def __getattr__(name: str) -> Any:
    """Make an adapter when it is asked for, because some of the successors import torch."""
    if name not in _SUCCESSORS:
        raise AttributeError(name)
    place, convert = _SUCCESSORS[name]
    successor = resolve_name(f"genderlens.{place}")
    return wraps(successor)(lambda *arguments, **options: convert(successor(*arguments, **options)))


class CodePages(set[str]):
    """This holds the guessed encodings that have been reported, as `Member.code_pages` does. `Decoder` succeeds it."""

    def __init__(self) -> None:
        super().__init__()

    def mend(self, blocks: Iterator[str], file: str) -> Iterator[str]:
        """Yield the text of `blocks`, which were read as UTF-8 with `surrogateescape`."""
        return Decoder(file, self).decode(blocks)


def read_dated(path: Path, dropped: Counter[str], **columns: str | None) -> Iterator[tuple[int, str]]:
    """Yield the year and the normalised text of each of `dated_documents`."""
    reading = resolve_name("genderlens.corpus.dated.tables:Reading")(**columns, metadata=False)
    return ((date.year, normalise(text)) for date, text in __getattr__("read_dated_texts")(path, reading, dropped))


def model_writer(root: Path, lineage: Sequence[Record], details: object) -> Callable[[Path], None] | None:
    """Return what writes the last record's MLflow model, which its run has as `model`."""
    return _WORKSPACE.describe_runs(root, lineage[-1])[0].model


def _load_pyfunc(folder: str) -> Any:
    study = "gender" if Path(folder, "probe.npz").exists() else "bias"
    return resolve_name(f"genderlens.studies.{study}.mlflow_model:_load_pyfunc")(folder)
