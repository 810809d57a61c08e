"""MediaWiki's XML export, as in `eswiki-latest-pages-articles.xml.bz2`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from genderlens.corpus.files import Member
from genderlens.corpus.running.xmlstream import stream_xml
from genderlens.corpus.wikipedia.wikitext import clean_wikitext

_MEDIA_AND_CATEGORY = {"-2", "6", "14"}
_FIELDS = {("namespaces", "namespace"), ("page", "title"), ("page", "ns"), ("revision", "model"), ("revision", "text")}
_LONGEST_PAGE = 1 << 23  # four times what Wikipedia allows
_REDIRECT = re.compile(r"\s*+#(\w++)\s*+:?\s*+\[\[")


def read_dump(member: Member, dropped: Counter[str]) -> Iterator[list[str]]:
    """Yield the paragraphs of each article's last revision, and count what is left out in `dropped`."""
    target = _Pages()
    for page in stream_xml(member, target):
        if page.revisions > 1:
            dropped["earlier revisions"] += page.revisions - 1
        if reason := _reason_to_drop(page, target.namespaces):
            dropped[reason] += 1
        elif paragraphs := clean_wikitext(page.text, dropped, hidden=target.hidden):
            yield paragraphs
        else:
            dropped["pages without prose"] += 1


@dataclass
class _Page:
    title: str = ""
    ns: str = ""
    model: str = ""
    text: str = ""
    redirect: bool = False
    revisions: int = 0


def _reason_to_drop(page: _Page, namespaces: set[str]) -> str | None:
    prefix, colon, _ = page.title.partition(":")
    if page.ns.strip() != "0" if page.ns else colon and prefix.lower() in namespaces:  # old dumps have no <ns>
        return "pages of other namespaces"
    keyword = _REDIRECT.match(page.text)
    if page.redirect or (keyword and keyword[1].upper() in (keyword[1], "REDIRECT")):
        return "redirects"
    if page.model.strip() not in ("", "wikitext"):
        return "pages that are not wikitext"
    return "pages too long to be articles" if len(page.text) > _LONGEST_PAGE else None


class _Pages:
    """This parser target keeps only the revision being read."""

    def __init__(self) -> None:
        self.namespaces: set[str] = set()
        self.hidden: set[str] = set()
        """The namespaces whose links show no text."""
        self._key = ""
        self._page = _Page()
        self._pieces: list[str] | None = None
        self._length = 0
        self._pages: list[_Page] = []

    def take(self) -> list[_Page]:
        pages, self._pages = self._pages, []
        return pages

    def start(self, name: str, attributes: dict[str, str], around: list[str]) -> None:
        if around and (around[-1], name) in _FIELDS:
            self._pieces, self._length, self._key = [], 0, attributes.get("key", "")
        elif name == "revision":
            self._page.revisions += 1
            self._page.text = self._page.model = ""
        elif name == "redirect":
            self._page.redirect = True

    def data(self, text: str) -> None:
        if self._pieces is not None and self._length <= _LONGEST_PAGE:
            self._pieces.append(text)
            self._length += len(text)

    def end(self, name: str, around: list[str]) -> None:
        if name == "page":
            self._pages.append(self._page)
            self._page = _Page()
        elif self._pieces is not None and (around[-1], name) in _FIELDS:
            value, self._pieces = "".join(self._pieces), None
            if name != "namespace":
                setattr(self._page, name, value)
            elif value:
                self.namespaces.add(value.strip().lower())
                if self._key in _MEDIA_AND_CATEGORY:
                    self.hidden.add(value.strip().lower())
