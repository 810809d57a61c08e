"""The sentences of any dated corpus that have a term: what the command and the Python API share."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from genderlens.config.options import given_values
from genderlens.console import say
from genderlens.diachronic.gendered_words import choose_pairs
from genderlens.diachronic.index.metadata import Filters, Metadata
from genderlens.diachronic.index.passages import find_passages
from genderlens.diachronic.index.store import HEADER, CorpusIndex
from genderlens.diachronic.terms import Term, parse_term
from genderlens.errors import InputError
from genderlens.pipeline.stage import ARTIFACTS
from genderlens.storage import Json
from genderlens.studies.bias.direct.indexing import find_grammar, locate_metadata, open_index
from genderlens.studies.bias.settings import COUNTS, PAIRS
from genderlens.studies.bias.steps import INDEX
from genderlens.workspace.inputs import Inputs, cache_folder, corpus_checksum
from genderlens.workspace.layout import Workspace

_YEARS = re.compile(r"([0-9]{1,4})?(\s*[-–—:]\s*)?([0-9]{1,4})?")


def parse_years(text: str) -> tuple[int | None, int | None]:
    """Read `1900-1910`, `1900`, `1900-` or `-1910`. Both ends count."""
    if not (found := _YEARS.fullmatch(text.strip())) or not (found[1] or found[3]) or (found[3] and not found[2]):
        raise InputError(f"--years {text!r} is no year, and no span of years. Write it as in --years 1900-1910.")
    first, last = (int(year) if year else None for year in (found[1], found[3] if found[2] else found[1]))
    return first, last


def search_corpus(
    workspace: Workspace,
    corpus: str,
    term: str,
    *,
    years: tuple[int | None, int | None] = (None, None),
    near: str | None = None,
    where: Filters,
    metadata: str | None = None,
    keys: Sequence[str] = (),
    limit: int | None = None,
    changes: Mapping[str, Any],
    treebanks: Sequence[Path] = (),
    keep: bool = True,
) -> Json:
    """Return the `term`, the `count` of sentences that meet the conditions, and up to `limit` of those `passages`."""
    given = given_values(changes, [COUNTS])[COUNTS]
    language, (first, last) = given.get("language"), years
    sought, other = _term(term, language), None if near is None else _term(near, language)
    if first is not None and last is not None and first > last:
        raise InputError(f"the years {first} to {last} run backwards. Give the earlier one first.")
    if limit is not None and limit < 1:
        raise InputError(f"the limit cannot be {limit}. Give 1 or more, or leave it out.")
    with cache_folder(workspace, keep=keep) as (cache, scratch):
        inputs = Inputs(workspace, downloads=cache / "downloads", scratch=scratch)
        joined = locate_metadata(inputs, metadata, keys)
        name, staged = corpus, workspace.root / ARTIFACTS / f"index-{corpus}" / INDEX
        if workspace.exists and not (given or Path(corpus).exists()) and (staged / HEADER).is_file():
            index = CorpusIndex(staged)
            say(f"Searching {corpus} as the last run read it, from {index.years.min()} to {index.years.max()}.")
        else:
            grammar = find_grammar(inputs, given, treebanks)
            pairs = choose_pairs(workspace.input_or_default(PAIRS), language).pairs if grammar else []
            name, path = inputs.locate(corpus, "dated")
            reading: Json = {"include": inputs.include(corpus), "pairs": pairs, "grammar": grammar}
            if not (found := open_index(path, corpus_checksum(path), given, cache, **reading)):
                raise InputError("these are n-grams, which have no sentences. Give running text.", file=path)
            index = found.index
        documents = Metadata(index, name, joined, keys).passing(where)
        documents &= (index.years >= (first or 0)) & (index.years <= (9999 if last is None else last))
        count, passages = find_passages(index, sought, near=other, documents=documents, limit=limit)
    result: Json = {"corpus": name, "term": sought.key, "count": count, "passages": passages}
    if not count and sought.is_word and sought.key not in index.forms:
        result["near_matches"] = get_close_matches(sought.key, index.codes[1])
    return result


def _term(text: str, language: str | None) -> Term:
    try:
        return parse_term(text, language)
    except ValueError as error:
        raise InputError(f"{error}. Write it as in nurse, 'prime minister' or 'teacher|teachers'.") from error
