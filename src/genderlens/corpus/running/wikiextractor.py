"""WikiExtractor's text output: articles between <doc> lines. Its JSON output is a table like any other."""

import html
import re
from collections import Counter
from collections.abc import Iterator

from genderlens.corpus.files import Member
from genderlens.corpus.markup import without_markup
from genderlens.corpus.text import normalise

OPENING = re.compile(r'\s*<doc((?: [\w-]+="[^\r\n]*)?)>[ \t]*[\r\n]')

_ATTRIBUTE = re.compile(r' ([\w-]+)="(.*?)"(?= [\w-]+="|\s*$)')  # a title's own quotes are not escaped


def read_articles(member: Member, dropped: Counter[str]) -> Iterator[tuple[int, dict[str, str], list[str]]]:
    """Yield each article's first line, its attributes and its paragraphs, without the line that repeats its title."""
    start, attributes, paragraphs = 1, dict[str, str](), list[str]()
    for number, line in enumerate(member.lines(), 1):
        opening = OPENING.match(line)
        if opening or line.strip() == "</doc>":
            if paragraphs:
                yield start, attributes, paragraphs
            elif attributes:
                dropped["pages without prose"] += 1
            found = _ATTRIBUTE.findall(opening[1]) if opening else []
            start, attributes, paragraphs = number, {key.lower(): html.unescape(value) for key, value in found}, []
        elif text := normalise(without_markup(line, dropped)):
            is_title = not paragraphs and text == normalise(attributes.get("title", ""))
            paragraphs += [] if is_title else [text]
    if paragraphs:
        yield start, attributes, paragraphs
