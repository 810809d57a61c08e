"""What a corpus turned out to hold, so that users can check that it was read as they meant."""

import warnings
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import TypedDict

from genderlens.corpus.files import Member
from genderlens.errors import InputWarning
from genderlens.storage import Json


class Facts(TypedDict):
    """This is an account as results store it."""

    files: dict[str, int]
    """How many were read, by format."""
    encodings: dict[str, int]
    texts: list[str]
    dates: list[str]
    """The columns, or other places, that texts and dates came from."""
    others: list[str]
    """The columns that gave neither."""
    documents: int
    years: list[int]
    """The first and the last, or none if the documents have no dates."""
    warnings: list[str]


@dataclass
class Account:
    """Readers enter here what they read. What they leave out, they count in a `dropped` of its own."""

    files: Counter[str] = field(default_factory=Counter)
    encodings: Counter[str] = field(default_factory=Counter)
    sources: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The names of columns and other places, under `texts`, `dates` and `others`."""
    years: Counter[int] = field(default_factory=Counter)
    """The number of documents by year."""
    places: dict[int, str] = field(default_factory=dict)
    """Where each year was first met."""
    warnings: dict[str, str] = field(default_factory=dict)
    """The first warning of each kind."""

    def file(self, member: Member, kind: str, *, encoding: str | None = None) -> None:
        """Enter a file that has been read as this format. A reader that decodes it itself gives the `encoding`."""
        self.files[kind] += 1
        declared = "as the XML declares" if member.path.suffix.lower() in (".xml", ".tei") else None
        if encoding := encoding or member.encoding or declared:
            self.encodings[encoding] += 1

    def document(self, year: int, place: str, source: str) -> None:
        """Enter a document, whose date came from `source`."""
        self.years[year] += 1
        self.places.setdefault(year, place)
        self.sources["dates"].add(source)

    def warn(self, kind: str, message: str) -> None:
        """Warn, unless an earlier file of the corpus had this kind of fault."""
        if kind not in self.warnings:
            self.warnings[kind] = message
            warnings.warn(message, InputWarning, stacklevel=1)

    def state(self) -> Json:
        """Return, as JSON, all that `facts` rests on."""
        sources = {role: sorted(names) for role, names in self.sources.items()}
        counts = {"files": self.files, "encodings": self.encodings, "years": list(self.years.items())}
        return counts | {"sources": sources, "warnings": list(self.warnings.items())}

    def resume(self, state: Json) -> None:
        """Take over the `state` of the process that did the reading."""
        self.files, self.encodings, self.years = (Counter(dict(state[key])) for key in ("files", "encodings", "years"))
        self.sources.update({role: set(names) for role, names in state["sources"].items()})
        self.warnings = dict(state["warnings"])

    def facts(self) -> Facts:
        """Return the account as plain values, in an order that does not depend on that of the files."""
        texts, dates = self.sources["texts"], self.sources["dates"]
        return {
            "files": dict(sorted(self.files.items())),
            "encodings": dict(sorted(self.encodings.items())),
            "texts": sorted(texts),
            "dates": sorted(dates),
            "others": sorted(self.sources["others"] - texts - dates),
            "documents": self.years.total(),
            "years": [min(self.years), max(self.years)] if self.years else [],
            "warnings": list(self.warnings.values()),
        }
