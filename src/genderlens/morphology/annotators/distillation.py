"""Distillation: Stanza annotates a sample of the corpus, and the built-in tagger learns from it."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from genderlens.corpus.conllu import format_conllu
from genderlens.errors import InputError
from genderlens.morphology.annotators.stanza_annotator import StanzaAnnotator, cut_paragraph
from genderlens.progress import Progress, silent
from genderlens.storage import atomic


def sample_paragraphs(text: Path, words: int, *, progress: Progress = silent) -> Iterator[str]:
    """Yield evenly spaced paragraphs of an extracted text, with `words` words to within a paragraph, or all of it.

    A paragraph is taken whenever the sample has fallen behind its share of the words read. Nothing is random.
    """
    total = sum(size for _, size in _paragraphs(text))
    read = taken = 0
    for paragraph, size in _paragraphs(text):
        if taken * total <= words * read:
            yield paragraph
            taken += size
            progress(read + size, total)
        read += size


def distil(
    teacher: StanzaAnnotator,
    text: Path,
    output: Path,
    *,
    words: int,
    dropped: Counter[str],
    progress: Progress = silent,
) -> dict[str, int]:
    """Write the annotated sample as CoNLL-U, and return its size. Its `# text` comments teach the tokeniser."""
    totals = {"sentences": 0, "tokens": 0, "contractions_split": 0}
    with atomic(output) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as stream:
        for sentence in teacher.annotate(sample_paragraphs(text, words, progress=progress), dropped):
            stream.write(format_conllu(sentence))
            totals["sentences"] += 1
            totals["tokens"] += len(sentence.words)
            totals["contractions_split"] += len(sentence.contractions)
        if not totals["tokens"]:
            raise InputError("holds no words for Stanza to annotate. Give a corpus with text.", file=text)
    return totals


def _paragraphs(text: Path) -> Iterator[tuple[str, int]]:
    """Yield each paragraph and its number of words. A very long one is cut, or it might be the whole sample."""
    with text.open(encoding="utf-8") as stream:
        for line in stream:
            for piece in cut_paragraph(line.strip()):
                yield piece, piece.rstrip().count(" ") + 1
