"""The commands `bias`, `probe`, `dimension`, `adjectives` and `noun`, on files or on objects in memory."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import pandas as pd

from genderlens.api.results import AnyPath, BiasResults, Results
from genderlens.corpus.decoding import stated_encoding
from genderlens.errors import InputError
from genderlens.storage import Json
from genderlens.studies.bias.own_corpus import trace_bias
from genderlens.studies.gender.own_vectors import run_experiment
from genderlens.studies.gender.report.sentences import worded_vectors
from genderlens.studies.registry import current_workspace, installed_studies
from genderlens.workspace.inputs import provenance, shown_name
from genderlens.workspace.layout import Workspace

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


def bias(
    corpus: AnyPath | pd.DataFrame,
    words: str | Iterable[str],
    *,
    pairs: AnyPath | pd.DataFrame | None = None,
    occupations: AnyPath | pd.DataFrame | None = None,
    associations: AnyPath | None = None,
    settings: Mapping[str, Any] | None = None,
    cache: bool = True,
    encoding: str | None = None,
) -> BiasResults:
    """Follow `words` along the gender direction of dated texts.

    Args:
        corpus: A path, a dataset's name such as `sotu`, or a frame with the columns `year` (or `date`) and `text`.
        pairs: The columns `male` and `female`, or two that name other poles. By default, English pairs.
        occupations: The columns `year`, `occupation` and `share`, or `garg-occupations`.
        associations: A JSON file of association tests, or `weat`.
        settings: Changes by dotted key, such as `{"bias.counts.period_years": 5}`.
        cache: Whether to reuse an earlier fit, and keep this one.
        encoding: That of the files that are not UTF-8. By default it is guessed.
    """
    with (
        stated_encoding(encoding),
        _as_files(corpus=corpus, pairs=pairs, occupations=occupations, associations=associations) as files,
        trace_bias(
            current_workspace(),
            str(files["corpus"]),
            [words] if isinstance(words, str) else words,
            changes=settings or {},
            pairs=files.get("pairs"),
            lists={role: str(files[role]) for role in ("occupations", "associations") if role in files},
            keep=cache,
            may_exit=False,
        ) as (result, embeddings, *_),
    ):
        return BiasResults(result, embeddings)


def probe(
    vectors: "AnyPath | KeyedVectors",
    *,
    training: AnyPath | pd.DataFrame,
    evaluation: AnyPath | pd.DataFrame,
    settings: Mapping[str, Any] | None = None,
    encoding: str | None = None,
) -> Results:
    """Test whether word vectors predict nouns' gender. Both lexicons have the columns `word` and `gender`."""
    with stated_encoding(encoding), _as_files(vectors=vectors, evaluation=evaluation, training=training) as files:
        return _results("probe", files, settings or {})


def dimension(
    vectors: "AnyPath | KeyedVectors",
    *,
    evaluation: AnyPath | pd.DataFrame,
    settings: Mapping[str, Any] | None = None,
    encoding: str | None = None,
) -> Results:
    """Find the gender dimension of word vectors, and place the nouns of a lexicon on it."""
    with stated_encoding(encoding), _as_files(vectors=vectors, evaluation=evaluation) as files:
        return _results("dimension", files, settings or {})


def adjectives(
    corpus: AnyPath | pd.DataFrame,
    language: str,
    *,
    treebanks: AnyPath | Iterable[AnyPath] = (),
    wordnets: AnyPath | Iterable[AnyPath] = (),
    ratings: AnyPath | pd.DataFrame | None = None,
    text_column: str | None = None,
    settings: Mapping[str, Any] | None = None,
    encoding: str | None = None,
) -> dict[str, Any]:
    """Test whether feminine nouns for things attract feminine adjectives, and return what the command's --json prints.

    Args:
        corpus: Running text or CoNLL-U: a path, a dataset's name such as `eltec-es`, or a frame with the column `text`.
        treebanks: CoNLL-U to learn the language from. By default, the catalogue's.
        wordnets: By default the catalogue's, or else the language's wordnet from Wiktionary.
        ratings: The column `word`, and the one that `gender.adjectives.scale` names. By default, the Glasgow norms.
    """
    from genderlens.studies.gender.own_corpus import analyse_adjectives

    with stated_encoding(encoding), _as_files(corpus=corpus, ratings=ratings) as files:
        return analyse_adjectives(
            current_workspace(),
            str(files["corpus"]),
            language,
            treebanks=_paths(treebanks),
            wordnets=_paths(wordnets),
            ratings=str(files["ratings"]) if "ratings" in files else None,
            text_column=text_column,
            changes=settings or {},
        )


def noun(word: str, language: str, *, workspace: AnyPath = ".") -> dict[str, Any]:
    """Return a noun's label and its source, predictions, adjectives, neighbours and sentences, from a workspace."""
    from genderlens.studies.gender.noun_lookup import describe_nouns

    return describe_nouns(Workspace.find(Path(workspace).expanduser(), installed_studies()), [word], language)[0]


def _paths(given: AnyPath | Iterable[AnyPath]) -> list[Path]:
    return [Path(path).expanduser() for path in ([given] if isinstance(given, str | PathLike) else given)]


def _results(experiment: str, files: Mapping[str, Path], settings: Mapping[str, Any]) -> Results:
    result = worded_vectors(run_experiment(experiment, files, settings))
    vectors = {"name": shown_name(files["vectors"]), experiment: result}
    summary: Json = {"warnings": result["warnings"], "gender": {}, "bias": None, "credits": []}
    summary |= {"settings": result["settings"], "dropped": {}, "vectors": {"vectors": vectors}}
    summary["provenance"] = provenance(files.values(), run_experiment)
    return Results(summary, result)


@contextmanager
def _as_files(**given: Any) -> Iterator[dict[str, Path]]:
    """Objects go through the readers of files, so that both are checked alike and give the same result."""
    with TemporaryDirectory(prefix="genderlens-") as scratch:
        files = {role: Path(scratch, role) for role, value in given.items() if value is not None}
        for role, path in files.items():
            if isinstance(value := given[role], str | PathLike):
                files[role] = Path(value).expanduser()
            elif isinstance(value, pd.DataFrame):
                _write_frame(value, path)
            elif role == "vectors" and hasattr(value, "save_word2vec_format"):
                value.save_word2vec_format(str(path))
            else:
                other = "gensim's KeyedVectors" if role == "vectors" else "a pandas DataFrame"
                raise InputError(f"{role} cannot be a {type(value).__name__}. Give a path, or {other}.")
        yield files


def _write_frame(frame: pd.DataFrame, path: Path) -> None:
    """A named index, such as one of dates, is a column too."""
    named = any(name and name not in frame.columns for name in frame.index.names)
    frame.to_csv(path, index=named, errors="replace")
