"""The rows of word2vec (text and binary), GloVe and fastText `.vec` files, streamed with their numbers unparsed."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, takewhile
from pathlib import Path

import numpy as np

from genderlens.corpus.decoding import marked_encoding, stated_code_page, unicode_encoding
from genderlens.embeddings.unpacking import unpacked_chunks
from genderlens.errors import InputError
from genderlens.progress import Progress, silent
from genderlens.storage import Array

Row = tuple[int, bytes, bytes]
"""The line (in a binary file, the place among the vectors), the token, and its numbers as stored."""

_EXPECTED = "Give word2vec (text or binary), GloVe or fastText .vec vectors"
_MISTAKES = {
    rb"\xba\x16\x4f\x2f": "this is a fastText model. Give the .vec file that comes with it.",
    rb"\x80[\x02-\x05]": (
        "this is a pickle, such as gensim's save() writes. Loading one can run code, so it is not read. "
        "Export the vectors with model.wv.save_word2vec_format(), and give that file."
    ),
    rb"\x93NUMPY": f"this is a NumPy array, which has no words. {_EXPECTED}.",
    rb"(?s).{257}ustar[\x00 ][0 ]": "this is a tar archive. Unpack it, and give the vector file in it.",
    rb"version https://git-lfs": "this is a Git LFS pointer. Get the file itself with `git lfs pull`.",
}
_HEADER = re.compile(rb"\s*([0-9]{1,12})[ \t]+([0-9]{1,9})[ \t]*(?:\r*\n|\r|\Z)")
# With a decimal comma too, so that such a file is known for text and refused for what it is.
_NUMBER = re.compile(rb"[-+]?(?:(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e[-+]?[0-9]+)?|nan|inf|infinity)", re.IGNORECASE)
_INTEGER = re.compile(rb"[-+]?[0-9]+")
_NOT_ASCII_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f\x7f-\xff]")
_SAMPLE_LINES = 25
_LONGEST_LINE = 1 << 24
_LONGEST_TOKEN = 1 << 14
_LARGEST_VALUE = 1e18  # its square still fits a float32


class VectorFile:
    """The format is recognised from the start of the file. `rows` may be used once."""

    def __init__(self, path: Path, *, progress: Progress = silent) -> None:
        self.path = path
        self._code_page = stated_code_page()
        self._chunks = _as_utf8(unpacked_chunks(path, progress=progress))
        head = next(self._chunks, b"").removeprefix(codecs.BOM_UTF8)
        for magic, mistake in _MISTAKES.items():
            if re.match(magic, head):
                raise InputError(mistake, file=path)
        header = _HEADER.match(head)
        self._head = head[header.end() :] if header else head
        self._first_line = len(header[0].splitlines()) + 1 if header else 1
        self._newline = b"\r" if b"\r" in head and b"\n" not in head else b"\n"
        sample = [fields for line in self._head.split(self._newline, 100)[:100] if (fields := line.split())]
        widths = [_trailing_numbers(fields) for fields in sample[:_SAMPLE_LINES]]
        if not widths:
            raise InputError(f"holds no vectors. {_EXPECTED}.", file=path)
        is_text = 2 * widths.count(0) < len(widths)
        self.binary = bool(header and not is_text and _NOT_ASCII_TEXT.search(self._head))
        self.declared_rows = int(header[1]) if header else None
        self.dimensions = int(header[2]) if header else Counter(widths).most_common(1)[0][0]
        if not (self.dimensions and (header or is_text)):
            message = f"its rows are not a word and then numbers, separated by spaces or tabs. {_EXPECTED}."
            raise InputError(message, file=path, line=1)
        self.has_column_names = not header and _are_column_names(sample[0], self.dimensions)
        if self.has_column_names:
            names = next(line for line in self._head.split(self._newline, 100) if line.split())
            self._head = self._head.replace(names, b"", 1)

    @property
    def format(self) -> str:
        return "word2vec binary" if self.binary else "GloVe" if self.declared_rows is None else "word2vec text"

    def rows(self) -> Iterator[Row]:
        """Iterate over the rows. Each one's length is checked, but its numbers only by `vector`."""
        return self._binary_rows() if self.binary else self._text_rows()

    def word(self, token: bytes) -> str | None:
        """Return the token as text, or None if it is neither UTF-8 nor in the stated encoding."""
        try:
            return token.decode()
        except UnicodeDecodeError:
            with suppress(UnicodeDecodeError):
                return token.decode(self._code_page or "utf-8")
        return None

    def vector(self, row: Row) -> Array:
        """Parse the row into a (dimensions,) vector, and refuse numbers that are malformed, huge or not finite."""
        place, token, numbers = row
        if self.binary:
            with np.errstate(invalid="ignore"):
                values = np.frombuffer(numbers, "<f4").astype(np.float64)
        else:
            fields = numbers.split()
            if len(fields) != self.dimensions:
                raise self._ragged(place, token, len(fields))
            for field in fields:
                if b"," in field or not _NUMBER.fullmatch(field):
                    problem = f"{_shown(field)} is not a number. Write numbers as in -0.25, between spaces or tabs."
                    raise self._error(place, f"in the vector of {_shown(token)}, {problem}")
            values = np.array([float(field) for field in fields])
        if (unusable := values[~(np.abs(values) < _LARGEST_VALUE)]).size:
            remedy = "The training diverged or the file is damaged: make it again, or leave the word out."
            raise self._error(place, f"the vector of {_shown(token)} holds {unusable[0]:g}. {remedy}")
        return values

    def _text_rows(self) -> Iterator[Row]:
        number, rows, rest = self._first_line - 1, 0, b""
        for chunk in chain([self._head], self._chunks):
            *lines, rest = (rest + chunk.replace(b"\t", b" ")).split(self._newline)
            for line in lines:
                number += 1
                if line := line.rstrip():
                    rows += 1
                    token, _, numbers = line.partition(b" ")
                    plain = line.count(b" ") == self.dimensions
                    yield (number, token, numbers) if plain else self._unusual_row(number, line)
            if len(rest) > _LONGEST_LINE:
                raise self._error(number + 1, f"this line is too long to be a word's vector. {_EXPECTED}.")
        if fields := rest.split():
            if len(fields) <= self.dimensions or rows + 1 < (self.declared_rows or 0):
                raise self._cut(number + 1)
            yield self._unusual_row(number + 1, rest)

    def _unusual_row(self, number: int, line: bytes) -> Row:
        """Parse a row with wider gaps, or whose token has spaces or is one."""
        fields = line.split()
        words, numbers = fields[: -self.dimensions], fields[-self.dimensions :]
        blank_token = len(fields) == self.dimensions and line[:1].isspace() and _NUMBER.fullmatch(fields[0])
        if not words and not blank_token:
            raise self._ragged(number, fields[0], len(fields) - 1)
        if len(words) > 1 and _NUMBER.fullmatch(words[-1]):
            named_number = _INTEGER.fullmatch(words[-1]) and not _INTEGER.fullmatch(numbers[0])  # Apollo 11
            if not named_number:
                raise self._ragged(number, fields[0], _trailing_numbers(fields))
        return number, b" ".join(words), b" ".join(numbers)

    def _binary_rows(self) -> Iterator[Row]:
        """The original tool ends each vector with a line feed, and gensim does not."""
        size = 4 * self.dimensions
        buffer, start, place = self._head, 0, 0
        separated = None
        while True:
            while len(buffer) - start <= _LONGEST_TOKEN + size + 1 and (chunk := next(self._chunks, b"")):
                buffer, start = buffer[start:] + chunk, 0
            place += 1
            space = buffer.find(b" ", start, start + _LONGEST_TOKEN)
            if space < 0 and len(buffer) - start > _LONGEST_TOKEN:
                raise self._misaligned(place)
            if space < 0 and not buffer[start:].strip():
                return
            if space < 0 or space + 1 + size > len(buffer):
                raise self._cut(place)
            if separated is None:
                separated = buffer[space + 1 + size : space + 2 + size] == b"\n"
            while separated and space + 1 + size != len(buffer) and not buffer.startswith(b"\n", space + 1 + size):
                if (space := buffer.find(b" ", space + 1, start + _LONGEST_TOKEN)) < 0:
                    raise self._misaligned(place)
            token = buffer[start:space].lstrip(b"\n")
            if not separated and not self._is_text(token):
                raise self._misaligned(place)
            start = space + 1 + size
            yield place, token, buffer[space + 1 : start]

    def _is_text(self, token: bytes) -> bool:
        try:
            token.decode()
        except UnicodeDecodeError as error:
            # word2vec cuts long words, even within a letter.
            if error.reason != "unexpected end of data" and self.word(token) is None:
                return False
        return b"\0" not in token

    def _error(self, place: int, message: str) -> InputError:
        if self.binary:
            return InputError(message, file=f"{self.path}, vector {place}")
        return InputError(message, file=self.path, line=place)

    def _ragged(self, line: int, token: bytes, found: int) -> InputError:
        source = "the other rows have" if self.declared_rows is None else "the header gives"
        remedy = "Mend or remove what is wrong, or make the file again."
        return self._error(line, f"{_shown(token)} has {found} numbers, and {source} {self.dimensions}. {remedy}")

    def _cut(self, place: int) -> InputError:
        return self._error(place, "the file ends in the middle of a vector. Replace it with a whole copy.")

    def _misaligned(self, place: int) -> InputError:
        causes = "The header is wrong, the word before has a space, or the file is damaged."
        problem = f"this is not a word and then {self.dimensions} 32-bit numbers."
        return self._error(place, f"{problem} {causes} Make it again, or save it as text.")


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Convert UTF-16 and UTF-32. Binary vectors have zeros too, but not in their first line."""
    first = next(chunks, b"")
    whole = chain([first], chunks)
    is_wide = marked_encoding(first) or b"\0" in first.lstrip().partition(b"\n")[0]
    if is_wide and not any(re.match(magic, first) for magic in _MISTAKES):
        encoding = unicode_encoding(first)
        if encoding != "utf-8-sig":
            return map(str.encode, codecs.iterdecode(whole, encoding, "replace"))
    return whole


def _are_column_names(fields: list[bytes], dimensions: int) -> bool:
    """Tell a row such as R's `V1 V2 V3`, which may name the column of words too, from a word and its numbers."""
    return len(fields) - dimensions in (0, 1) and not any(map(_NUMBER.fullmatch, fields))


def _trailing_numbers(fields: list[bytes]) -> int:
    """The first field is the token, even if it is a number."""
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, reversed(fields[1:])))


def _shown(text: bytes) -> str:
    return repr(text[:60].decode(errors="replace"))
