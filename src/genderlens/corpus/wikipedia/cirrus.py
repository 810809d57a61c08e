"""CirrusSearch dumps: JSON lines in pairs, an indexing order and then a page whose `text` is already plain."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from genderlens.corpus.files import Member
from genderlens.corpus.text import normalise
from genderlens.corpus.wikipedia.markup import outermost, remove_addresses, replace_spans
from genderlens.errors import InputError

_FOOTNOTES = re.compile(r"[.!?»”\")] [↑^] ")
_FORMULA = ("{\\displaystyle", "{\\textstyle")
_BRACES = re.compile(r"\\[{}]|(?P<open>\{)|(?P<close>\})")
_WHOLE = re.compile(r"-?[0-9]+(?:\.0)?")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_cirrus(member: Member, dropped: Counter[str]) -> Iterator[list[str]]:
    """Yield each article as one paragraph, and count what is left out in `dropped`."""
    for number, line in enumerate(member.lines(), 1):
        if line.isspace() or "namespace" not in (page := _parse(line, member.label, number)):
            continue
        if page["namespace"] not in (0, "0"):
            dropped["pages of other namespaces"] += 1
        elif page.get("page_type") == "redirect":  # the key `redirect` lists the pages that lead to this one
            dropped["redirects"] += 1
        elif page.get("content_model") not in (None, "wikitext"):
            dropped["pages that are not wikitext"] += 1
        elif text := _prose(page.get("text") or "", dropped):
            yield [text]
        else:
            dropped["pages without prose"] += 1


def _parse(line: str, label: str, number: int) -> dict[str, Any]:
    try:
        page: dict[str, Any] = json.loads(line)
    except (ValueError, RecursionError) as error:
        message = "this line is not a whole JSON object. Give a CirrusSearch dump, with one object on each line."
        raise InputError(message, file=label, line=number) from error
    is_entry = isinstance(page, dict) and page.keys() & {"index", "namespace"}
    if not is_entry or not isinstance(page.get("text") or "", str):
        message = 'this is not a CirrusSearch page, which has "namespace" and "text". Give a dump, or plain text.'
        raise InputError(message, file=label, line=number)
    if not _WHOLE.fullmatch(namespace := str(page.get("namespace", 0))):
        message = f"the namespace {namespace[:40]!r} is not a whole number. Give articles the namespace 0."
        raise InputError(message, file=label, line=number)
    return page


def _prose(text: str, dropped: Counter[str]) -> str:
    if notes := _FOOTNOTES.search(text):
        dropped["lists of references"] += 1
        text = text[: notes.start() + 1]
    if "style" in text and (spans := [span for span in outermost(_BRACES, text) if text.startswith(_FORMULA, span[0])]):
        dropped["formulas"] += len(spans)
        text = replace_spans(text, spans, lambda start, stop: " ")
    return normalise(_SURROGATE.sub("\ufffd", remove_addresses(text, dropped)))
