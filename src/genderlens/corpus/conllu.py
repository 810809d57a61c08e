"""CoNLL-U, the format of Universal Dependencies treebanks."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from genderlens.corpus.files import read_lines
from genderlens.corpus.text import normalise
from genderlens.errors import InputError

MISSING = "_"
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")


class Word(NamedTuple):
    """A syntactic word. Its tag is the part of speech, then the features: `NOUN|Gender=Fem|Number=Sing`."""

    form: str
    lemma: str = MISSING
    tag: str = MISSING


class Contraction(NamedTuple):
    """A written token that stands for the words `start` to `stop` - 1, as `del` does for `de el`."""

    form: str
    start: int
    stop: int


@dataclass
class Sentence:
    words: list[Word] = field(default_factory=list)
    contractions: list[Contraction] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    @property
    def forms(self) -> list[str]:
        return [word.form for word in self.words]

    def tokens(self) -> Iterator[tuple[str, list[str]]]:
        """Yield each token as it is written, with the forms of its words."""
        forms = self.forms
        position = 0
        for token, start, stop in self.contractions:
            yield from ((form, [form]) for form in forms[position:start])
            yield token, forms[start:stop]
            position = stop
        yield from ((form, [form]) for form in forms[position:])


def part_of_speech(tag: str) -> str:
    return tag.partition("|")[0]


def features(tag: str) -> dict[str, str]:
    return dict(feature.partition("=")[::2] for feature in tag.split("|")[1:])


def read_conllu(path: Path, dropped: Counter[str] | None = None) -> Iterator[Sentence]:
    """Yield the sentences of a file. Empty nodes are left out, and counted in `dropped`."""
    sentence = Sentence()
    number = 0
    for number, raw in enumerate(read_lines(path), 1):
        line = raw.strip()
        if line.startswith("#"):
            sentence.comments.append(line)
        elif line:
            is_empty_node = not _add_row(sentence, line, path, number)
            if is_empty_node and dropped is not None:
                dropped["empty nodes"] += 1
        elif sentence.words:
            yield _complete(sentence, path, number)
            sentence = Sentence()
    if sentence.words:
        yield _complete(sentence, path, number)


def format_conllu(sentence: Sentence) -> str:
    """The sentence as CoNLL-U, with the empty line that ends it."""
    lines = list(sentence.comments)
    contractions = {contraction.start: contraction for contraction in sentence.contractions}
    for position, word in enumerate(sentence.words):
        if contraction := contractions.get(position):
            lines.append("\t".join([f"{position + 1}-{contraction.stop}", contraction.form, *[MISSING] * 8]))
        upos, _, feats = word.tag.partition("|")
        cells = [str(position + 1), word.form, word.lemma, upos, MISSING, feats or MISSING]
        lines.append("\t".join(cells + [MISSING] * 4))
    return "\n".join(lines) + "\n\n"


def _add_row(sentence: Sentence, line: str, path: Path, number: int) -> bool:
    """Add a word or a contraction to the sentence; false for an empty node."""

    def refuse(message: str) -> InputError:
        return InputError(message, file=path, line=number)

    cells = line.split("\t")
    if len(cells) != 10:
        raise refuse(f"CoNLL-U has 10 columns and this line has {len(cells)}. Separate the columns with tabs.")
    match = _ID.fullmatch(cells[0].strip())
    if match is None:
        raise refuse(f"{cells[0]!r} is not a word number. Write it as 3, 3-4 or 3.1.")
    first, separator, last = match.groups()
    if separator == ".":
        return False
    position = len(sentence.words)
    if int(first) != position + 1:
        raise refuse(f"word {first} stands where word {position + 1} should. Put an empty line between sentences.")
    form, lemma, upos, _, feats = (normalise(cell) or MISSING for cell in cells[1:6])
    if separator:
        sentence.contractions.append(Contraction(form, position, int(last)))
    else:
        sentence.words.append(Word(form, lemma, upos if feats == MISSING else f"{upos}|{feats}"))
    return True


def _complete(sentence: Sentence, path: Path, number: int) -> Sentence:
    for form, start, stop in sentence.contractions:
        if not start < stop <= len(sentence.words):
            raise InputError(
                f"the sentence ends without words {start + 1}-{stop} of {form!r}. Add them, or mend the range.",
                file=path,
                line=number,
            )
    return sentence
