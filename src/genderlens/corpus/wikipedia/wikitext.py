"""The prose of a page of wikitext, by rules that name no language. Time is linear in the page's length."""

import html
import re
from collections import Counter
from collections.abc import Collection

from genderlens.corpus.text import normalise
from genderlens.corpus.wikipedia.markup import BLANK, GAP, outermost, replace_spans, resolve_links
from genderlens.corpus.wikipedia.templates import resolve_templates

_NOT_PROSE = {
    tag: reason
    for reason, tags in {
        "references": "ref references",
        "formulas": "math chem ce score hiero",
        "galleries, maps and charts": "gallery imagemap timeline graph mapframe maplink",
        "pieces of code": "pre source syntaxhighlight code",
        "headings": "h1 h2 h3 h4 h5 h6",
        "page controls": "includeonly inputbox categorytree templatedata templatestyles indicator style script",
    }.items()
    for tag in tags.split()
}
_OPENING = re.compile(rf"<(?:!--|(nowiki|{'|'.join(_NOT_PROSE)})(?=[\s/>])([^<>]*+)>)", re.IGNORECASE | re.ASCII)
_CLOSING = {tag: re.compile(rf"</{tag}\s*+>", re.IGNORECASE) for tag in ["nowiki", *_NOT_PROSE]}
_LITERAL = {ord(character): f"&#{ord(character)};" for character in "'[]{}|<>=*#:!_"}
_TABLE = re.compile(r"\n[ \t:\x7f]*+(?:(?P<open>\{\|)|(?P<close>\|\}))")
_HTML_TABLE = re.compile(r"<(?:(?P<open>table\b)|(?P<close>/table\s*+>))", re.IGNORECASE)
_BREAKS = "br|hr|p|div|center|blockquote|poem|ul|ol|li|dl|dt|dd|table|caption|tr|td|th"
_STYLES = (
    "a|abbr|b|bdi|bdo|big|cite|data|del|dfn|em|font|i|ins|kbd|mark|noinclude|onlyinclude|q|rb|rp|rt|ruby|s|samp|"
    "section|small|span|strike|strong|sub|sup|time|tt|u|var|wbr"
)
_TAG = re.compile(rf"</?(?:({_BREAKS})|{_STYLES})(?:[\s/][^<>]*+)?>", re.IGNORECASE)
_SWITCH = re.compile(r"__[^\W\d_]++(?:_[^\W_]++){0,5}__")
_QUOTES = re.compile(r"(''+)")
_ENTITY = re.compile(r"&#?\w{1,32};")
_EMPTY_BRACKETS = re.compile(r"[(\[«“][ ,;:/'–-]*+\x7f[ ,;:/'–\x7f-]*+[)\]»”]")
_DANGLING = re.compile(r"(\()[ \x7f]*+(?<=\x7f)[ ,;:\x7f]*+|[,;]? \x7f[ \x7f]{0,20}+(?=[,.;:)])")
_LEFTOVER = re.compile(r"\[\[|\]\]|\{\{|\}\}|\||</?[A-Za-z][^<>]*+>|</?ref\b")
_LETTER = re.compile(r"[^\W\d_]")
_LIST_MARKS = "*#:;"
_FEWEST_WORDS_IN_AN_ITEM = 5
_LINK_ITEM = re.compile(r"\n[*#][*# \x7f']*+\[(?:https?:)?//[^\n]*+")


def clean_wikitext(text: str, dropped: Counter[str], *, hidden: Collection[str] = ()) -> list[str]:
    """Return the paragraphs, and count what is left out in `dropped`.

    `hidden` holds the wiki's own names for files and categories, in lower case.
    """
    text = resolve_templates(_remove_elements("\n" + text, dropped), dropped)
    for brackets in (_TABLE, _HTML_TABLE):
        if tables := outermost(brackets, text):
            dropped["tables"] += len(tables)
            text = replace_spans(text, tables, lambda start, stop: "\n" + GAP)
    text, count = _LINK_ITEM.subn("\n", text)
    if count:
        dropped["listed external links"] += count
    text = _TAG.sub(lambda tag: GAP + " " if tag[1] else GAP, resolve_links(text, dropped, hidden))
    return _paragraphs(_SWITCH.sub(GAP, text), dropped)


def _remove_elements(text: str, dropped: Counter[str]) -> str:
    """Remove comments and the elements whose content is no prose, and disarm the content of <nowiki>."""
    pieces = []
    position = 0
    never_closed = set()
    while opening := _OPENING.search(text, position):
        pieces.append(text[position : opening.start()])
        position = opening.end()
        if opening[1] is None:
            end = text.find("-->", position)
            position = len(text) if end < 0 else end + 3
            dropped["comments"] += 1
            continue
        tag = opening[1].lower()
        pieces.append(GAP)
        if not opening[2].rstrip().endswith("/"):
            if tag in never_closed or not (closing := _CLOSING[tag].search(text, position)):
                never_closed.add(tag)
                pieces.append(opening[0])
                continue
            if tag == "nowiki":
                pieces.append(text[position : closing.start()].translate(_LITERAL))
            position = closing.end()
        if tag != "nowiki":
            dropped[_NOT_PROSE[tag]] += 1
    pieces.append(text[position:])
    return "".join(pieces)


def _paragraphs(text: str, dropped: Counter[str]) -> list[str]:
    """Lines that follow each other make one paragraph, and a list item makes its own."""
    paragraphs: list[list[str]] = []
    continues = False
    for raw in text.split("\n"):
        line = raw.strip(BLANK)
        is_item = line.startswith(tuple(_LIST_MARKS))
        prose = line and _prose(line, dropped, is_item=is_item, indented=raw[0] == " ")
        if prose and continues and not is_item:
            paragraphs[-1].append(prose)
        elif prose:
            paragraphs.append([prose])
        continues = bool(prose) and not is_item
    return list(map(" ".join, paragraphs))


def _prose(line: str, dropped: Counter[str], *, is_item: bool, indented: bool) -> str:
    if line[0] == "=" and "=" in (line[1:2], line[-1]):
        reason = "headings"
    elif line.startswith(("|", "!", "{|")):
        reason = "rows of unclosed tables and templates"
    elif indented:
        reason = "preformatted lines"
    elif not _LETTER.search(line := _plain(line.lstrip(_LIST_MARKS + BLANK).removeprefix("----"))):
        reason = "lines without words"
    elif is_item and line.count(" ") + 1 < _FEWEST_WORDS_IN_AN_ITEM:
        reason = "short list items"
    elif _LEFTOVER.search(line):
        reason = "lines with broken markup"
    else:
        return line
    dropped[reason] += 1
    return ""


def _plain(line: str) -> str:
    if "''" in line:
        line = _remove_emphasis(line)
    if GAP in line:
        line = _DANGLING.sub(lambda mark: mark[1] or "", _EMPTY_BRACKETS.sub(GAP, line)).replace(GAP, "")
    if "&" in line:
        line = _ENTITY.sub(lambda entity: html.unescape(entity[0]), line)
    return normalise(line)


def _remove_emphasis(line: str) -> str:
    """Keep the apostrophe of an elision, as MediaWiki does: `l'''arte''` is `l'` and an italic word."""
    pieces = _QUOTES.split(line)
    runs = {place: len(pieces[place]) for place in range(1, len(pieces), 2)}
    for place, length in runs.items():
        pieces[place] = "'" if length == 4 or length > 5 else ""
    italics = sum(length == 2 or length >= 5 for length in runs.values())
    bolds = sum(length >= 3 for length in runs.values())
    if italics % 2 and bolds % 2:
        after_a_word = [place for place, length in runs.items() if length == 3 and pieces[place - 1][-1:].isalpha()]
        if after_a_word:  # elided words lead into a word, and are often a single letter
            elided = min(after_a_word, key=lambda at: (not pieces[at + 1][:1].isalnum(), pieces[at - 1][-2:-1].strip()))
            pieces[elided] = "'"
    return "".join(pieces)
