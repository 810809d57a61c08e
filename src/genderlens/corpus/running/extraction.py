"""Writes corpora, up to a number of words, as plain paragraphs, one on each line, or as checked CoNLL-U."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from genderlens.corpus.account import Account
from genderlens.corpus.conllu import MISSING, Sentence, format_conllu, part_of_speech
from genderlens.corpus.decoding import stated_encoding
from genderlens.corpus.document import Reading
from genderlens.corpus.running.documents import read_annotated, read_documents
from genderlens.errors import InputError

_NO_TEXT = "holds no text. Give plain text, TEI with paragraphs in its body, or a dump with articles."
_NO_SENTENCE = "holds no sentence. Give CoNLL-U with lemmas and tags."


class Source(NamedTuple):
    """A source is a corpus, with what its entry in the catalogue says of how to read it."""

    path: Path
    include: str = "*"
    encoding: str | None = None
    text_column: str | None = None

    def paragraphs(self, dropped: Counter[str], account: Account) -> Iterator[Iterator[str]]:
        """Yield each document as its paragraphs."""
        reading = Reading(text_column=self.text_column, account=account)
        return read_documents(self.path, dropped, include=self.include, reading=reading)

    def sentences(self, dropped: Counter[str]) -> Iterator[Iterator[Sentence]]:
        """Yield each file of CoNLL-U as its sentences."""
        return read_annotated(self.path, dropped, include=self.include)


def extract_corpus(
    corpora: Iterable[Source], output: Path, *, max_words: int | None, annotated: bool
) -> tuple[dict[str, int], Counter[str]]:
    """Return how much was written, and what was left out."""
    totals = {"documents": 0, "paragraphs": 0, "words": 0}
    dropped: Counter[str] = Counter()
    limit = max_words or math.inf
    with output.open("w", encoding="utf-8", newline="\n") as stream:
        for corpus in corpora:
            before, lacking = totals["words"], ["lemmas", "tags"] if annotated else []
            with stated_encoding(corpus.encoding):
                for document in corpus.sentences(dropped) if annotated else corpus.paragraphs(dropped, Account()):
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
                raise InputError(_NO_SENTENCE if annotated else _NO_TEXT, file=corpus.path)
            if lacking:
                remedy = "Annotate it, or list it in the catalogue as holding text."
                raise InputError(f"this CoNLL-U has no {' and no '.join(lacking)}. {remedy}", file=corpus.path)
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
        yield format_conllu(Sentence(part.words, part.contractions, amod=part.amod)), len(part.words)
