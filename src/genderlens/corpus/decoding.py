"""Bytes to text. UTF-8 and marked Unicode are known. Any other encoding is stated, or guessed with a warning."""

import codecs
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice

from genderlens.errors import InputError, InputWarning

_MARKS = {"UTF-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "UTF-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)}
_UNMARKED = ("utf-16-le", "utf-16-be")
_WINDOWS = (*(f"cp{number}" for number in (*range(1250, 1259), 874, 932, 949)), "gb18030", "big5hkscs")
_CANDIDATES = (*_WINDOWS, "iso8859-2", "koi8-r", "mac-roman", "cp850")
"""With all of its encodings to choose from, chardet misreads far more short lists of words."""
_CONTEXT, _BLOCKS_AHEAD = 1 << 16, 32
"""The detector is given this many characters before the first byte that is not UTF-8, and blocks after it."""
_UNDECODED = re.compile("[\udc80-\udcff]")
# Without the letters that two bytes of a code page, such as those of É», make by accident.
_VALID_UTF8 = re.compile("[\x80-\u017f\u0370-\ud7ff\ue000-\U0010ffff]")
_REMEDY = "Name its encoding with --encoding, or save it as UTF-8 (in Excel, as CSV UTF-8 or xlsx)."
_NOT_TEXT = f"this is not text in a known encoding. {_REMEDY}"
_MIXED = "this line's encoding is not that of the others: only part of the file is UTF-8. Save it as UTF-8."

STATED_ENCODING: ContextVar[str | None] = ContextVar("encoding", default=None)


@contextmanager
def stated_encoding(name: str | None) -> Iterator[None]:
    """Read the files that are not UTF-8 or marked Unicode in this encoding, within the block. None has it guessed."""
    token = STATED_ENCODING.set(None if name is None else codec_name(name))
    try:
        yield
    finally:
        STATED_ENCODING.reset(token)


def codec_name(name: str) -> str:
    """Return Python's own name for an encoding of text, and refuse any other name."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"{name!r} is no known encoding. Give one such as cp1252, iso8859-2 or utf-16-le.") from None
    return codecs.lookup(name).name


def stated_code_page() -> str | None:
    """Return the stated encoding, unless it is UTF-16 or UTF-32, which `unicode_encoding` applies."""
    stated = STATED_ENCODING.get()
    return None if stated and stated.startswith(("utf-16", "utf-32")) else stated


def marked_encoding(head: bytes) -> str | None:
    """Return UTF-16 or UTF-32 if a file that starts with `head` has its byte-order mark."""
    return next((encoding for encoding, marks in _MARKS.items() if head.startswith(marks)), None)


def unicode_encoding(head: bytes) -> str:
    """Return the encoding of a file that starts with `head`. UTF-8 stands for any code page too."""
    if (marked := marked_encoding(head)) or b"\0" not in head:
        return marked or "utf-8-sig"
    if (stated := STATED_ENCODING.get()) in (*_UNMARKED, "utf-32-le", "utf-32-be"):
        return str(stated)
    return _guess(head[: len(head) // 2 * 2], _UNMARKED) or "utf-8-sig"


def _guess(sample: bytes, candidates: tuple[str, ...]) -> str | None:
    import chardet

    return chardet.detect(sample, include_encodings=candidates, no_match_encoding=None, compat_names=False)["encoding"]


def _first_undecoded(block: str) -> int | None:
    """Encoding finds a surrogate several times as fast as a search does."""
    try:
        block.encode()
    except UnicodeEncodeError as error:
        return error.start
    return None


class Decoder:
    """This finishes decoding one file. `reported` holds the guesses that its folder has already been warned of."""

    def __init__(self, file: str, reported: set[str]) -> None:
        self.encoding: str | None = None
        self._file, self._reported, self._line = file, reported, 1

    def decode(self, blocks: Iterator[str], opened_as: str = "utf-8-sig") -> Iterator[str]:
        """Yield the text of `blocks`, which have line feeds for line ends, and surrogates for what is not UTF-8."""
        self.encoding, code_page, is_unicode = opened_as.replace("utf-8-sig", "UTF-8"), None, False
        for block in blocks:
            if not code_page and (stray := _first_undecoded(block)) is not None:
                block += "".join(islice(blocks, _BLOCKS_AHEAD))
                # Repeated lines add no evidence, and would keep later ones from the detector.
                lines = dict.fromkeys(block[max(stray - _CONTEXT, 0) :].split("\n"))
                page = stated_code_page() or _guess("\n".join(lines).encode(errors="surrogateescape"), _CANDIDATES)
                if is_unicode or page is None:
                    raise self._error(_MIXED if page else _NOT_TEXT, block.count("\n", 0, stray))
                self.encoding, code_page = page, codecs.getincrementaldecoder(page)()
            if (place := block.find("\0")) >= 0:
                raise self._error(_NOT_TEXT, block.count("\n", 0, place))
            text = self._recode(block, code_page, self.encoding) if code_page else block
            if self.encoding not in {"UTF-8", *_MARKS, STATED_ENCODING.get(), *self._reported}:
                self._report(self.encoding, text)
            is_unicode = is_unicode or (not block.isascii() and bool(_VALID_UTF8.search(block)))
            self._line += block.count("\n")
            yield text
        if code_page and code_page.getstate()[0]:
            raise self._error(f"this is not valid {self.encoding}. {_REMEDY}", 0)

    def _recode(self, block: str, code_page: codecs.IncrementalDecoder, name: str) -> str:
        rows = [(number, row) for number, row in enumerate(block.split("\n")) if not row.isascii()]
        invalid = [number for number, row in rows if _UNDECODED.search(row)]
        valid = [number for number, row in rows if _VALID_UTF8.search(row) and not _UNDECODED.search(row)]
        # In the code pages of East Asia, a short line is often valid UTF-8 by accident.
        has_utf8_line = valid and not "中".encode(name, "ignore")
        if has_utf8_line or len(_VALID_UTF8.findall(block)) > len(_UNDECODED.findall(block)):
            raise self._error(_MIXED, invalid[0] if not valid or 0 < len(invalid) <= len(valid) else valid[0])
        try:
            return code_page.decode(block.encode(errors="surrogateescape"))
        except UnicodeDecodeError as error:
            row = error.object.count(b"\n", 0, error.start)
            raise self._error(f"this is not valid {name}. {_REMEDY}", row) from error

    def _report(self, encoding: str, text: str) -> None:
        self._reported.add(encoding)
        words = sorted(dict.fromkeys(re.findall(r'[^\s,;"]{1,30}', text)), key=str.isascii)
        guess = f"this is not UTF-8, and was read as {encoding}: {', '.join(map(repr, words[:3]))}"
        remedy = "If those are misspelt, give --encoding. Files beside it with the same guess are not named."
        warnings.warn(f"{self._file}: {guess}. {remedy}", InputWarning, stacklevel=1)

    def _error(self, message: str, row: int) -> InputError:
        return InputError(message, file=self._file, line=self._line + row)
