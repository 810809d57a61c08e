"""Bytes to text. Unicode is known by its marks or its shape. A code page is not, so it is never assumed in silence."""

import codecs
import re
import warnings
from collections.abc import Iterator
from itertools import islice

import regex

from genderlens.errors import InputError, InputWarning

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNMARKED = ("utf-16-le", "utf-16-be")
_PENALTIES = (
    {"cp1252": 0}
    | dict.fromkeys(("cp1250", "cp1251", *(f"cp{number}" for number in range(1253, 1258))), 1)
    | dict.fromkeys(("cp874", "cp932", "gb18030", "cp949", "big5hkscs"), 1)
    | dict.fromkeys(("cp1258", "iso8859-2", "koi8-r", "mac-roman", "cp850"), 3)
)
"""The code pages, each with the penalty that it starts from."""
_ALPHABETS = (
    *("áéíóúüñ", "àâæçéèêëîïôœùûüÿ", "àèéìíîòóù", "áàâãçéêíóôõúü", "àçèéíïòóúü", "äöüßé", "åäæéöø", "áæðéíóöúýþ"),
    *("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "ăâîşţ", "čćđšž", "áéíóöőúüű", "âçğıîöşûü"),
    *("ąčęėįšųūž", "āčēģīķļņšūž", "äõöüšž"),
)
"""The accented letters of languages. A short list of words has too few letter pairs to tell ñ from ń without them."""
_UNLIKELY = 0.8
"""The weight of each penalty: a rarer code page, accents that belong to no one language, and broken words."""
_SMOOTHING = 0.03
"""Added to all evidence, so that differences between traces of it decide nothing."""
_CLOSE = 0.88
"""A rival reading with this share of the best one's evidence leaves the file ambiguous."""
_BLOCKS_AHEAD = 16
_PLENTY = 100
"""With fewer words that are not ASCII, those around them help to tell the language."""
_BROKEN = regex.compile(
    r"[a-z][\p{Cyrillic}\p{Greek}\p{Hebrew}\p{Arabic}\p{Thai}]|[\p{Cyrillic}\p{Greek}\p{Hebrew}\p{Arabic}\p{Thai}][a-z]"
    r"|\p{L}[\p{S}\p{No}\p{Cc}¿¡§¶]\p{L}"
)
"""Two scripts in one word, or a symbol within it."""
_ACCENTED = re.compile("[\u00df-\u00f6\u00f8-\u017f]")
_UNDECODED = re.compile("[\udc80-\udcff]")
# Without the letters that two bytes of a code page, such as those of É», make by accident.
_VALID_UTF8 = re.compile("[\x80-\u017f\u0370-\ud7ff\ue000-\U0010ffff]")
_WORD = re.compile(rb"[A-Za-z\x80-\xff]{2,}|[\x80-\xff]")
_REMEDY = "Save it as UTF-8 (in Excel, as CSV UTF-8 or xlsx)."


def unicode_encoding(head: bytes) -> str:
    """Return the encoding of a file that starts with `head`. UTF-8 stands for any code page too."""
    if marked := next((encoding for mark, encoding in _MARKS if head.startswith(mark)), None):
        return marked
    if b"\0" in head:
        import chardet

        found = chardet.detect(head[: len(head) // 2 * 2], compat_names=False)["encoding"]
        if found in _UNMARKED:
            return str(found)
    return "utf-8-sig"


class CodePages:
    """This decodes the files of one corpus that are not UTF-8. A short file follows the earlier ones, if it can."""

    def __init__(self) -> None:
        self._used: list[str] = []

    def decode(self, blocks: Iterator[str], file: str) -> Iterator[str]:
        """Yield the text of `blocks`, which were read with `surrogateescape` and have line feeds for line ends."""
        line, page, is_unicode = 1, None, False
        for block in blocks:
            batch = [block]
            if _UNDECODED.search(block):
                batch += islice(blocks, 0 if page else _BLOCKS_AHEAD)
                text = "".join(batch)
                _require_one_encoding(text, is_unicode, file, line)
                chosen = page or self._choose(text, file, line)
                batch = [_recode(text, chosen, file, line)]
                if any(letter.isalpha() and not letter.isascii() for letter in set(batch[0])):
                    page = chosen  # the pages share their punctuation, so only letters settle it
            elif not block.isascii() and (valid := _VALID_UTF8.search(block)):
                if page:
                    raise _mixed(file, line + block.count("\n", 0, valid.start()))
                is_unicode = True
            if (place := batch[0].find("\0")) >= 0:
                raise InputError(f"this is not text. {_REMEDY}", file=file, line=line + batch[0].count("\n", 0, place))
            line += batch[0].count("\n")
            yield batch[0]

    def _choose(self, text: str, file: str, line: int) -> str:
        data = text.encode(errors="surrogateescape")
        rows = dict.fromkeys(row for row in data.split(b"\n") if not row.isascii())
        words = [word for row in rows for word in _WORD.findall(row)]
        unusual = sorted({word for word in words if not word.isascii()}, key=lambda word: (-max(word), word))
        evidence = _evidence(data, b" ".join(words if len(unusual) < _PLENTY else unusual))
        line += text.count("\n", 0, next(_UNDECODED.finditer(text)).start())
        if not evidence or "\0" in text:
            raise InputError(f"this is not text in a known encoding. {_REMEDY}", file=file, line=line)
        ranked = sorted(evidence, key=lambda page: -evidence[page])
        close = [page for page in ranked if evidence[page] >= _CLOSE * evidence[ranked[0]]]
        for page in self._used:
            if page in evidence and (page in close or data.decode(page) == data.decode(ranked[0])):
                return page
        for rival in close[1:]:
            for word in unusual:
                if (one := _shown(word, ranked[0])) != (other := _shown(word, rival)):
                    readings = f"{one} in {ranked[0]} is {other} in {rival}"
                    message = f"this is not UTF-8, and its code page is ambiguous: {readings}. {_REMEDY}"
                    raise InputError(message, file=file, line=line)
        self._used.append(ranked[0])
        examples = ", ".join(_shown(word, ranked[0]) for word in unusual[:3])
        message = f"{file}: this is not UTF-8, and was read as {ranked[0]}: {examples}. If those are misspelt, save it"
        warnings.warn(f"{message} as UTF-8.", InputWarning, stacklevel=1)
        return ranked[0]


def _evidence(data: bytes, sample: bytes) -> dict[str, float]:
    """Return, for each code page in which `data` is valid, how much its words in `sample` look like a language."""
    import chardet

    evidence: dict[str, float] = {}
    for page, penalty in _PENALTIES.items():
        try:
            data.decode(page)
        except UnicodeDecodeError:
            continue
        reading = sample.decode(page, "ignore").lower()
        found = chardet.detect(reading.encode(page, "ignore"), include_encodings=[page], no_match_encoding=None)
        letters = {*_ACCENTED.findall(reading)}
        if not any(letters <= {*alphabet} for alphabet in _ALPHABETS):
            penalty += 2
        if len(_BROKEN.findall(reading)) > len(reading.split()) // 50:
            penalty += 5
        if found["encoding"]:
            evidence[page] = (found["confidence"] + _SMOOTHING) * _UNLIKELY**penalty
    return evidence


def _require_one_encoding(text: str, is_unicode: bool, file: str, line: int) -> None:
    rows = [(number, row) for number, row in enumerate(text.split("\n"), line) if not row.isascii()]
    invalid = [number for number, row in rows if _UNDECODED.search(row)]
    valid = [number for number, row in rows if _VALID_UTF8.search(row) and not _UNDECODED.search(row)]
    if is_unicode or valid or len(_VALID_UTF8.findall(text)) > len(_UNDECODED.findall(text)):
        raise _mixed(file, valid[0] if valid and len(valid) < len(invalid) and not is_unicode else invalid[0])


def _mixed(file: str, line: int) -> InputError:
    message = "this line's encoding is not that of the others: only part of the file is UTF-8. Save it as UTF-8."
    return InputError(message, file=file, line=line)


def _recode(text: str, page: str, file: str, line: int) -> str:
    data = text.encode(errors="surrogateescape")
    try:
        return data.decode(page)
    except UnicodeDecodeError as error:
        line += data.count(b"\n", 0, error.start)
        raise InputError(f"this is neither UTF-8 nor {page}. {_REMEDY}", file=file, line=line) from error


def _shown(word: bytes, page: str) -> str:
    return repr(word[:40].decode(page, "replace"))
