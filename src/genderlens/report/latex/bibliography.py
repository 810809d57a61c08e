"""What a paper with a report's results should cite, as BibTeX, and the citations in its methods paragraph."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from genderlens.report.citations import credited_works, key_of, mentions
from genderlens.report.latex.characters import declarations
from genderlens.report.latex.text import breakable, plain
from genderlens.report.sources import whole_title
from genderlens.storage import Json

_SOFTWARE = "genderlens"
_LONGEST_AUTHOR = 200


class CitedDataset(NamedTuple):
    """A dataset has an entry of its own, and then those of the papers that describe it."""

    title: str
    entries: list[str]

    @property
    def citation(self) -> str:
        return rf"~\citep{{{','.join(map(key_of, self.entries))}}}"


class Bibliography:
    """It holds genderlens, the works that the studies cite, and every dataset that has a credit."""

    def __init__(self, works: Iterable[str], credits: Sequence[Json], version: str | None) -> None:
        self._works, self._version = list(works), version
        self.datasets: list[CitedDataset] = []
        keys = {_SOFTWARE, *map(key_of, self._works)}
        described = ((whole_title(each["title"]), each["credit"], each["licence"]) for each in credits)
        for title, credit, licence in dict.fromkeys(described):
            if credit:
                keys.add(key := _new_key(title, keys))
                entry = _dataset_entry(key, title, credit, licence)
                self.datasets.append(CitedDataset(title, [entry, *credited_works(credit)]))

    def format(self) -> str:
        """Return the .bib file. If an entry has characters that pdflatex lacks, it declares their substitutes."""
        version = {"note": _field(f"Version {self._version}")} if self._version else {}
        title = "{genderlens}: Reproducible experiments on grammatical gender and gender bias in word embeddings"
        software = _misc(_SOFTWARE, author="{The genderlens contributors}", title=title, **version)
        entries = [software, *self._works, *(entry for dataset in self.datasets for entry in dataset.entries)]
        text = "\n\n".join({key_of(entry): entry for entry in entries}.values())
        declared = "\n  ".join(declarations(text))
        return (f"@preamble{{{{{declared}}}}}\n\n" if declared else "") + f"{text}\n"

    def cite_in(self, *paragraphs: str) -> str:
        """Return a text as LaTeX, with a citation for each work that it mentions and at each dataset's first name."""
        commands = {
            mention: rf"\cite{'p' if mention.startswith('(') else 't'}{{{key_of(entry)}}}"
            for entry in self._works
            for mention in mentions(entry)
        }
        after = {plain(each.title): each.citation for each in self.datasets}
        after[f"{_SOFTWARE} {self._version}"] = rf"~\citep{{{_SOFTWARE}}}"
        names = "|".join(map(re.escape, sorted(filter(None, {*commands, *after}), key=len, reverse=True)))

        def cite(paragraph: str) -> str:
            return "".join(
                commands.get(piece) or breakable(piece) + after.pop(piece, "") if place % 2 else breakable(piece)
                for place, piece in enumerate(re.split(rf"(?<!\w)({names})(?!\w)", plain(paragraph)))
            )

        return "\n\n".join(map(cite, paragraphs))


def _dataset_entry(key: str, title: str, credit: str, licence: str) -> str:
    """The credit stands as its author, unless BibTeX would cut that off, and its braces with it."""
    terms, fields = f"Licence: {licence}", {"title": _field(title), "howpublished": "Dataset", "year": "n.d."}
    if len((author := _field(credit)).encode()) <= _LONGEST_AUTHOR:
        return _misc(key, author=author, **fields, note=_field(terms))
    return _misc(key, key=key, **fields, note=_field(f"{credit}. {terms}"))


def _misc(name: str, /, **fields: str) -> str:
    return f"@misc{{{name},\n" + ",\n".join(f"  {field} = {{{value}}}" for field, value in fields.items()) + "\n}"


def _field(text: str) -> str:
    """BibTeX counts even escaped braces, and changes the case of all that is not within two."""
    escaped = re.sub(
        r"\\([{}])", lambda found: rf"\textbrace{'left' if found[1] == '{' else 'right'}{{}}", breakable(text)
    )
    return f"{{{{{escaped}}}}}"


def _new_key(title: str, taken: set[str]) -> str:
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    key = stem = "-".join(["data", *re.findall("[a-z0-9]+", letters)])[:60].rstrip("-")
    number = 1
    while key in taken:
        key = f"{stem}-{(number := number + 1)}"
    return key
