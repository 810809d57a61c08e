"""Adds word vectors that were trained elsewhere to the gender study."""

from collections.abc import Mapping
from pathlib import Path

from genderlens.console import progress_bar
from genderlens.embeddings.own_vectors import find_vectors
from genderlens.errors import InputError
from genderlens.phrases import some
from genderlens.storage import Json
from genderlens.studies.gender.adding.nouns import known_language, listed_nouns, own_languages
from genderlens.studies.gender.own_vectors import load_nouns
from genderlens.studies.gender.settings import GenderSettings
from genderlens.workspace.addition import Addition, dataset_name

_SIZE = "{words:,} words in {dimensions} dimensions ({format})"


def add_vectors(
    addition: Addition, source: Path, *, name: str | None, code: str | None, lexicons: Mapping[str, Path]
) -> None:
    """Add vectors, to be tested on the nouns of the language `code`, or on `training` and `evaluation` lexicons."""
    if len(lexicons) != (0 if code else 2):
        raise InputError("vectors need nouns to be tested on. Give either --language, or both --train and --eval.")
    name = dataset_name(source, name, default="vectors")
    nouns = _on_language(addition, source, code) if code else _on_lexicons(addition, source, name, lexicons)
    addition.add_file(name, source, "vectors")
    addition.settings[f"gender.vectors.{name}"] = nouns


def _on_language(addition: Addition, source: Path, code: str) -> Json:
    language = known_language(addition, code)
    if code not in addition.params.of(GenderSettings).corpora:
        raise InputError(
            f"{language.name}'s nouns come from its corpus, and the study has none. Add one with `genderlens add "
            f"corpus FILE --language {code}`, or give --train and --eval."
        )
    listed = listed_nouns(addition, code, language)
    with progress_bar("vectors") as progress:
        found = find_vectors(source, listed, progress=progress)
    addition.warnings += found.warnings
    addition.preview["Vectors"] = _SIZE.format(words=found.rows, dimensions=found.dimensions, format=found.format)
    if listed and not found.vectors:
        remedy = f"Check its language: it has words such as {some(map(repr, found.examples))}."
        raise InputError(f"has no vector for any of the {language.name} nouns. {remedy}", file=source)
    if listed:
        lacking = f"; not {some(found.missing)}" if found.missing else ""
        addition.preview["Evaluation nouns"] = f"{len(found.vectors):,} of {len(listed):,} have a vector{lacking}"
    return {"language": code}


def _on_lexicons(addition: Addition, source: Path, name: str, lexicons: Mapping[str, Path]) -> Json:
    account = load_nouns({"vectors": source, **lexicons}).account
    addition.preview["Vectors"] = _SIZE.format(**account["vectors"])
    for role, path in lexicons.items():
        nouns, feminine = account[role]["nouns"], account[role]["feminine"]
        addition.preview[f"{role.title()} nouns"] = f"{nouns:,} have a vector ({feminine:,} feminine)"
        addition.add_file(f"{name}-{role}", path, "lexicon", title=f"The {role} nouns of {name}")
    addition.settings["gender.corpora"] = own_languages(addition)
    return {role: f"{name}-{role}" for role in lexicons}
