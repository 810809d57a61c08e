"""The commands `bias`, `passages`, `probe`, `dimension`, `adjectives` and `noun`, on files or on objects in memory."""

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
from genderlens.studies.bias.direct.own_corpus import trace_bias
from genderlens.studies.bias.direct.passages import search_corpus
from genderlens.studies.bias.direct.request import Request
from genderlens.studies.gender.own_vectors import run_experiment
from genderlens.studies.gender.report.sentences import worded_vectors
from genderlens.studies.registry import current_workspace, installed_studies
from genderlens.workspace.inputs import provenance, shown_name
from genderlens.workspace.layout import Workspace

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


def bias(
    corpus: AnyPath | pd.DataFrame,
    words: str | Iterable[str] = (),
    *,
    categories: Mapping[str, AnyPath | Iterable[str]] | None = None,
    unit: str | None = None,
    by: str | None = None,
    controls: str | Iterable[str] = (),
    where: Mapping[str, Any] | None = None,
    metadata: AnyPath | pd.DataFrame | None = None,
    on: str | Iterable[str] = (),
    discover: bool = False,
    language: str | None = None,
    treebanks: AnyPath | Iterable[AnyPath] = (),
    pairs: AnyPath | pd.DataFrame | None = None,
    ratings: AnyPath | pd.DataFrame | None = None,
    occupations: AnyPath | pd.DataFrame | None = None,
    associations: AnyPath | None = None,
    robust: bool = False,
    settings: Mapping[str, Any] | None = None,
    cache: bool = True,
    encoding: str | None = None,
) -> BiasResults:
    """Follow `words`, which may be phrases or forms merged with `|`, along the gender direction of dated texts.

    Args:
        corpus: A path, a dataset's name such as `sotu`, or a frame with the columns `year` (or `date`) and `text`.
        categories: Lists of terms, or their files, by name. Each gets one curve and one test.
        unit: The column that names what was sampled, such as the speaker. By default, each document.
        by: The column whose values are the groups to compare.
        controls: The columns to hold fixed between the groups.
        where: A value, or a list of them, for each of some columns. Only those documents are tested and quoted.
        metadata: A second table, or `un-regions`, whose columns the documents get.
        on: Its keys, each as `COLUMN` or `COLUMN=ITS_COLUMN`. By default, the columns that both have.
        discover: Whether to search the vocabulary for words that differ or change, as `by` does without any term.
        language: The texts' code. It chooses the pairs, and removes agreement if the language has gender.
        treebanks: CoNLL-U to learn that language from. By default, the catalogue's.
        pairs: The columns `male` and `female`, or two that name other poles. By default, the language's pairs.
        ratings: The columns `word` and `gender`, or `glasgow-norms`. By default those, if they need no download.
        occupations: The columns `year`, `occupation` and `share`, or `garg-occupations`.
        associations: A JSON file of association tests, or `weat`.
        robust: Whether to fit three more times, and mark the findings that survive.
        settings: Changes by dotted key, such as `{"bias.counts.period_years": 5}`.
        cache: Whether to reuse an earlier fit, and keep this one.
        encoding: That of the files that are not UTF-8. By default it is guessed.
    """
    grouping = {"by": by, "controls": _texts(controls), "where": _filters(where), "join_on": _texts(on)}
    options = {f"bias.groups.{key}": value for key, value in (grouping | {"discover": discover}).items()}
    options |= {"bias.counts.language": language, "bias.change.unit": unit, "bias.change.robustness": robust}
    listed = {
        name: Path(own).expanduser() if isinstance(own, str | PathLike) else list(own)
        for name, own in (categories or {}).items()
    }
    tables = {"pairs": pairs, "ratings": ratings, "occupations": occupations, "associations": associations}
    with stated_encoding(encoding), _as_files(corpus=corpus, metadata=metadata, **tables) as files:
        request = Request(
            str(files["corpus"]),
            _texts(words),
            listed,
            {**(settings or {}), **{key: value for key, value in options.items() if value}},
            pairs=files.get("pairs"),
            lists={role: str(files[role]) for role in ("occupations", "associations") if role in files},
            ratings=str(files["ratings"]) if "ratings" in files else None,
            treebanks=_paths(treebanks),
            metadata=str(files["metadata"]) if "metadata" in files else None,
        )
        with trace_bias(current_workspace(), request, keep=cache, may_exit=False) as traced:
            return BiasResults(traced.result, traced.embeddings)


def passages(
    corpus: AnyPath | pd.DataFrame,
    term: str,
    *,
    years: int | tuple[int | None, int | None] | None = None,
    near: str | None = None,
    where: Mapping[str, Any] | None = None,
    metadata: AnyPath | pd.DataFrame | None = None,
    on: str | Iterable[str] = (),
    limit: int | None = None,
    language: str | None = None,
    treebanks: AnyPath | Iterable[AnyPath] = (),
    settings: Mapping[str, Any] | None = None,
    cache: bool = True,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Return the sentences that have a term, in the order of time: their `date`, `year`, `text` and metadata.

    Args:
        years: One year, or the first and the last.
        near: Another term that the sentence must have.
        where: A value, or a list of them, for each of some columns.
        metadata: A second table, whose columns `where` may name. It is joined `on` these keys, as in `bias`.
        limit: The most sentences, which are then spread evenly.
    """
    with stated_encoding(encoding), _as_files(corpus=corpus, metadata=metadata) as files:
        found = search_corpus(
            current_workspace(),
            str(files["corpus"]),
            term,
            years=(years[0], years[1]) if isinstance(years, tuple | list) else (years, years),
            near=near,
            where=_filters(where),
            metadata=str(files["metadata"]) if "metadata" in files else None,
            keys=_texts(on),
            limit=limit,
            changes={**(settings or {}), **({"bias.counts.language": language} if language else {})},
            treebanks=_paths(treebanks),
            keep=cache,
        )["passages"]
    frame = pd.DataFrame(found, columns=["date", "year", "text"])
    cells = pd.DataFrame([passage["metadata"] for passage in found])
    return frame.join(cells.drop(columns=frame.columns, errors="ignore"))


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


def _filters(where: Mapping[str, Any] | None) -> dict[str, list[str]]:
    return {
        column: list(map(str, values if pd.api.types.is_list_like(values) else [values]))
        for column, values in (where or {}).items()
    }


def _texts(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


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
