"""Reads a corpus, up to a number of words, into plain paragraphs, one on each line, or into checked CoNLL-U."""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from genderlens.corpus.conllu import MISSING, Sentence, format_conllu, part_of_speech
from genderlens.corpus.documents import read_annotated, read_documents
from genderlens.errors import InputError
from genderlens.pipeline.stage import Context, Outcome

_Document = Iterator[tuple[str, int]]
"""The text to write for each paragraph or sentence, and its number of words."""


def run(context: Context) -> Outcome:
    corpora = context.inputs["corpus"]
    include = context.arguments["include"]
    globs = [include] * len(corpora) if isinstance(include, str) else include
    annotated = context.arguments.get("annotated", False)
    left = context.params["gender.max_words"] or math.inf
    dropped: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    output = context.output / ("sentences.conllu" if annotated else "paragraphs.txt")
    with output.open("w", encoding="utf-8", newline="\n") as stream:
        for corpus, glob in zip(corpora, globs, strict=True):
            if left <= 0:
                break
            source = _Annotation(corpus) if annotated else _Text(corpus)
            documents = paragraphs = words = 0
            for document in source.documents(dropped, glob):
                documents += 1
                for text, size in document:
                    stream.write(text)
                    paragraphs += 1
                    words += size
                    if words >= left:
                        break
                if words >= left:
                    break
            if not words:
                raise InputError(source.empty, file=corpus)
            source.check()
            totals.update(documents=documents, paragraphs=paragraphs, words=words)
            left -= words
    return Outcome(dict(totals), dropped=dropped)


class _Text:
    empty = "holds no text. Give plain text, TEI with paragraphs in its body, or a dump with articles."

    def __init__(self, corpus: Path) -> None:
        self._corpus = corpus

    def documents(self, dropped: Counter[str], include: str) -> Iterator[_Document]:
        for document in read_documents(self._corpus, dropped, include=include):
            yield ((paragraph + "\n", paragraph.count(" ") + 1) for paragraph in document)

    def check(self) -> None:
        """Any text will do."""


class _Annotation:
    empty = "holds no sentence. Give CoNLL-U with lemmas and tags."

    def __init__(self, corpus: Path) -> None:
        self._corpus = corpus
        self._lacking = ["lemmas", "tags"]

    def documents(self, dropped: Counter[str], include: str) -> Iterator[_Document]:
        for document in read_annotated(self._corpus, dropped, include=include):
            yield map(self._entry, document)

    def check(self) -> None:
        if self._lacking:
            raise InputError(
                f"this CoNLL-U has no {' and no '.join(self._lacking)}. Annotate it, or list it in the catalogue as "
                "holding text.",
                file=self._corpus,
            )

    def _entry(self, sentence: Sentence) -> tuple[str, int]:
        if "lemmas" in self._lacking and any(word.lemma != MISSING for word in sentence.words):
            self._lacking.remove("lemmas")
        if "tags" in self._lacking and any(part_of_speech(word.tag) != MISSING for word in sentence.words):
            self._lacking.remove("tags")
        return format_conllu(Sentence(sentence.words, sentence.contractions)), len(sentence.words)
