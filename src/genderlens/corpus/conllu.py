"""CoNLL-U, the format of Universal Dependencies treebanks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from genderlens.corpus.files import read_lines
from genderlens.corpus.text import normalise
from genderlens.errors import InputError

MISSING = "_"
NO_SPACE = "SpaceAfter=No"
EMPTY_NODES = "empty nodes"
"""The reason under which `dropped` counts them."""

_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_HEAD = re.compile(r"[1-9][0-9]{0,8}")
_COMMENT = re.compile(r"#\s*(\w+)\s*=(.+)")
_MOST_ROWS = 100_000
_CACHED_WORDS = 1 << 16


class Word(NamedTuple):
    """A syntactic word has a tag, which is its part of speech and then its features: `NOUN|Gender=Fem|Number=Sing`."""

    form: str
    lemma: str = MISSING
    tag: str = MISSING


class Contraction(NamedTuple):
    """One written token stands for the words `start` to `stop` - 1, as `del` does for `de el`."""

    form: str
    start: int
    stop: int


@dataclass
class Sentence:
    words: list[Word] = field(default_factory=list)
    contractions: list[Contraction] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    rows: list[str] = field(default_factory=list, compare=False, repr=False)
    """The lines of its words, ranges and empty nodes as they were read, with all ten columns."""
    amod: dict[int, int] = field(default_factory=dict, compare=False, repr=False)
    """The place of each adjectival modifier, with that of its head. No other syntax outlives `rows`."""

    @property
    def forms(self) -> list[str]:
        return [word.form for word in self.words]

    @property
    def text(self) -> str:
        """Return the `# text` comment, or else the tokens with a space after each that its row does not deny one."""
        if stated := self.comment("text"):
            return stated
        tokens = [token for token, _ in self.tokens()]
        if not self.rows:
            return " ".join(tokens)
        miscs = (self.rows[place].rpartition("\t")[2].split("|") for place in self.token_rows())
        spaced = (token if NO_SPACE in misc else f"{token} " for token, misc in zip(tokens, miscs, strict=True))
        return "".join(spaced).rstrip()

    def comment(self, key: str) -> str:
        """Return the value of the comment `# key = value`, or an empty string."""
        matches = map(_COMMENT.match, self.comments)
        return normalise(next((match[2] for match in matches if match and match[1] == key), ""))

    def spaces(self) -> list[bool]:
        """Tell for each token whether `text` has a space or its end after it. It is empty if they do not agree."""
        runs, tokens = self.text.split(), ["".join(token.split()) for token, _ in self.tokens()]
        if "".join(runs) != "".join(tokens):
            return []
        gaps = set(accumulate(map(len, runs)))
        return [end in gaps for end in accumulate(map(len, tokens))]

    def token_rows(self) -> Iterator[int]:
        """Yield the place in `rows` of each written token: a range, or a word outside the ranges."""
        covered = 0
        for place, row in enumerate(self.rows):
            first, dash, last = row.partition("\t")[0].strip().partition("-")
            if dash:
                covered = int(last)
            if dash or (first.isdigit() and int(first) > covered):
                yield place

    def without_rows(self) -> "Sentence":
        """Return the sentence without its `rows`, which take much memory. A `# text` comment keeps their spacing."""
        if not self.comment("text") and any(NO_SPACE in row for row in self.rows):
            return replace(self, comments=[*self.comments, f"# text = {self.text}"], rows=[])
        return replace(self, rows=[])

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
    """Return the `NOUN` of a tag such as `NOUN|Gender=Fem`."""
    return tag.partition("|")[0]


def features(tag: str) -> dict[str, str]:
    """Return the features of a tag such as `NOUN|Gender=Fem`, each value under its name."""
    return dict(feature.partition("=")[::2] for feature in tag.split("|")[1:])


def read_conllu(path: Path, dropped: Counter[str] | None = None) -> Iterator[Sentence]:
    """Yield the sentences of a file, without their `rows`. Empty nodes are left out, and counted in `dropped`."""
    sentences = parse_conllu(read_lines(path), path, Counter() if dropped is None else dropped)
    return (sentence.without_rows() for sentence in sentences)


def parse_conllu(lines: Iterable[str], file: str | Path, dropped: Counter[str]) -> Iterator[Sentence]:
    """Yield sentences as `read_conllu` does but with their `rows`, from lines that messages place in `file`."""
    sentence = Sentence()
    words, rows = sentence.words, sentence.rows
    number = start = 0
    for number, raw in enumerate(lines, 1):
        line = raw.strip()
        if not line:
            start = number
            if words or sentence.contractions:
                yield _complete(sentence, file, number)
                sentence = Sentence()
                words, rows = sentence.words, sentence.rows
        elif number - start > _MOST_ROWS:
            message = f"this sentence has over {_MOST_ROWS:,} lines. Put an empty line between sentences."
            raise InputError(message, file=file, line=start + 1)
        elif line[0] == "#":
            sentence.comments.append(line)
        elif len(cells := line.split("\t")) == 10 and cells[0] == str(len(words) + 1):
            if cells[7].startswith("amod") and _HEAD.fullmatch(cells[6]):
                sentence.amod[len(words)] = int(cells[6]) - 1
            words.append(_word(cells[1], cells[2], cells[3], cells[5]))
            rows.append(line)
        else:
            if not _add_row(sentence, cells, file, number):
                dropped[EMPTY_NODES] += 1
            rows.append(line)
    if words or sentence.contractions:
        yield _complete(sentence, file, number)


def format_conllu(sentence: Sentence) -> str:
    """Return the sentence's comments, forms, lemmas, tags and `amod` as CoNLL-U, with the empty line that ends it."""
    rows = [f"{at}\t{form}\t{lemma}\t{_columns(tag)}" for at, (form, lemma, tag) in enumerate(sentence.words, 1)]
    for place, head in sentence.amod.items():
        rows[place] = "\t".join([*rows[place].split("\t")[:6], str(head + 1), "amod", MISSING, MISSING])
    for form, start, stop in sentence.contractions:
        rows[start] = "\t".join([f"{start + 1}-{stop}", form, *[MISSING] * 8]) + "\n" + rows[start]
    return "\n".join(sentence.comments + rows) + "\n\n"


@lru_cache(maxsize=_CACHED_WORDS)
def _columns(tag: str) -> str:
    upos, _, feats = tag.partition("|")
    return "\t".join([upos, MISSING, feats or MISSING, *[MISSING] * 4])


@lru_cache(maxsize=_CACHED_WORDS)
def _word(*cells: str) -> Word:
    joined = "-".join(cells)
    is_clean = all(cells) and " " not in joined and normalise(joined) == joined
    form, lemma, upos, feats = cells if is_clean else (normalise(cell) or MISSING for cell in cells)
    return Word(form, lemma, upos if feats == MISSING else f"{upos}|{feats}")


def _add_row(sentence: Sentence, cells: list[str], file: str | Path, number: int) -> bool:
    """Add a word or a contraction to the sentence. Return False for an empty node."""

    def refuse(message: str) -> InputError:
        return InputError(message, file=file, line=number)

    if len(cells) != 10:
        raise refuse(f"CoNLL-U has 10 columns and this line has {len(cells)}. Separate the columns with tabs.")
    match = _ID.fullmatch(cells[0].strip())
    if match is None:
        raise refuse(f"{cells[0][:40]!r} is not a word number. Write it as 3, 3-4 or 3.1.")
    first, separator, last = match.groups()
    if separator == ".":
        return False
    position = len(sentence.words)
    if int(first) != position + 1:
        raise refuse(f"word {first} stands where word {position + 1} should. Put an empty line between sentences.")
    word = _word(cells[1], cells[2], cells[3], cells[5])
    if not separator:
        sentence.words.append(word)
    elif sentence.contractions and position < sentence.contractions[-1].stop:
        raise refuse(f"the range {first}-{last} overlaps the one before it. Mend one of them.")
    else:
        sentence.contractions.append(Contraction(word.form, position, int(last)))
    return True


def _complete(sentence: Sentence, file: str | Path, number: int) -> Sentence:
    for form, start, stop in sentence.contractions:
        if not start < stop <= len(sentence.words):
            message = f"the sentence ends without words {start + 1}-{stop} of {form!r}. Add them, or mend the range."
            raise InputError(message, file=file, line=number)
    sentence.amod = {place: head for place, head in sentence.amod.items() if head < len(sentence.words)}
    return sentence
