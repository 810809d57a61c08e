"""Writes corpora, up to a number of words, as plain paragraphs, one on each line, or as checked CoNLL-U."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from genderlens.corpus.conllu import MISSING, Sentence, format_conllu, part_of_speech
from genderlens.corpus.running.documents import read_annotated, read_documents
from genderlens.errors import InputError

_NO_TEXT = "holds no text. Give plain text, TEI with paragraphs in its body, or a dump with articles."
_NO_SENTENCE = "holds no sentence. Give CoNLL-U with lemmas and tags."


def extract_corpus(
    corpora: Iterable[tuple[Path, str]], output: Path, *, max_words: int | None, annotated: bool
) -> tuple[dict[str, int], Counter[str]]:
    """Return how much was written, and what was left out. Each corpus comes with a glob for the files to read."""
    totals = {"documents": 0, "paragraphs": 0, "words": 0}
    dropped: Counter[str] = Counter()
    limit = max_words or math.inf
    with output.open("w", encoding="utf-8", newline="\n") as stream:
        for corpus, include in corpora:
            before, lacking = totals["words"], ["lemmas", "tags"] if annotated else []
            for document in (read_annotated if annotated else read_documents)(corpus, dropped, include=include):
                totals["documents"] += 1
                for text, words in _entries(document, lacking):
                    stream.write(text)
                    totals["paragraphs"] += 1
                    totals["words"] += words
                    if totals["words"] >= limit:
                        break
                if totals["words"] >= limit:
                    break
            if totals["words"] == before:
                raise InputError(_NO_SENTENCE if annotated else _NO_TEXT, file=corpus)
            if lacking:
                remedy = "Annotate it, or list it in the catalogue as holding text."
                raise InputError(f"this CoNLL-U has no {' and no '.join(lacking)}. {remedy}", file=corpus)
            if totals["words"] >= limit:
                break
    return totals, dropped


def _entries(document: Iterable[str | Sentence], lacking: list[str]) -> Iterator[tuple[str, int]]:
    """Yield each paragraph or sentence with its number of words, and strike from `lacking` what a sentence has."""
    for part in document:
        if isinstance(part, str):
            yield part + "\n", part.count(" ") + 1
            continue
        if "lemmas" in lacking and any(word.lemma != MISSING for word in part.words):
            lacking.remove("lemmas")
        if "tags" in lacking and any(part_of_speech(word.tag) != MISSING for word in part.words):
            lacking.remove("tags")
        yield format_conllu(Sentence(part.words, part.contractions)), len(part.words)
