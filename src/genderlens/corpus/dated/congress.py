"""The Congressional Record as Gentzkow, Shapiro and Taddy parsed it: speeches in one file, their dates in another."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from genderlens.corpus.account import Account
from genderlens.corpus.dated.dates import Date, parse_date
from genderlens.corpus.document import Document
from genderlens.corpus.files import Member, unzipped_members
from genderlens.errors import InputError

_FILE = re.compile(r"(speeches|descr)_([0-9]{3})\.txt", re.IGNORECASE)
_HEADER = re.compile(r"(?:speakerid\|)?speech_id\|")
_PHRASES = re.compile(r"by(?:party|speaker)_2gram_[0-9]{3}\.txt")
_BYTE_ORDER_MARK = "\ufeff".encode().decode("latin-1")
_BLOCK_BYTES = 1 << 20


def is_congress(member: Member) -> bool:
    """Tell by its header or its name whether a file belongs to the Congressional Record."""
    return bool(_HEADER.match(member.head()) or _PHRASES.fullmatch(member.path.name))


class _Dates:
    """This finds each speech's month. Speeches are numbered in order, so runs of ids store 17 million compactly."""

    def __init__(self, member: Member) -> None:
        lines = _lines(member)
        names = next(lines, "").strip().split("|")
        if "date" not in names or not names[0].endswith("speech_id"):
            message = "the header does not name speech_id and date. Replace the file with the published one."
            raise InputError(message, file=member.label, line=1)
        column = names.index("date")
        runs: list[tuple[int, int, Date]] = []
        for line in lines:
            cells = line.split("|", column + 1)
            with suppress(ValueError, IndexError):  # the speech is then counted as one without a date
                speech, date = int(cells[0]), parse_date(cells[column])
                if runs and runs[-1][1:] == (speech - 1, date):
                    runs[-1] = runs[-1][0], speech, date
                elif date.month:
                    runs.append((speech, speech, date))
        self._runs = sorted(runs)
        self._starts = [run[0] for run in self._runs]

    def of(self, speech: int) -> Date | None:
        place = bisect_right(self._starts, speech) - 1
        return self._runs[place][2] if place >= 0 and speech <= self._runs[place][1] else None


def congress_documents(
    path: Path, dropped: Counter[str], *, metadata: bool = True, account: Account | None = None
) -> Iterator[Document]:
    """Yield the speeches of a folder or archive. Where a Congress is in both editions, the bound one is read."""
    account = account or Account()
    dates: dict[tuple[int, str], _Dates] = {}
    editions: dict[int, list[str]] = {}
    for kind, congress, edition, member in _files(path):
        if kind == "descr":
            dates[congress, edition] = _Dates(member)
        else:
            editions.setdefault(congress, []).append(edition)
    chosen = {
        congress: min(found, key=lambda edition: ((congress, edition) not in dates, edition.lower().count("daily")))
        for congress, found in editions.items()
    }
    if dates.keys().isdisjoint(chosen.items()):
        problem = "holds no speeches_NNN.txt with the descr_NNN.txt that dates it"
        remedy = "Give the folder or the zip file of the Congressional Record that has both."
        raise InputError(f"{problem}. {remedy}", file=path)
    for kind, congress, edition, member in _files(path):
        if kind == "speeches" and chosen.get(congress) == edition:
            del chosen[congress]
            speakers = _speakers(path, congress, edition) if metadata else {}
            for document in _speeches(member, dates.get((congress, edition)), speakers, dropped):
                account.document(document.date.year, member.label, "descr_NNN.txt")
                yield document
            account.file(member, "Congressional Record", encoding="Latin-1")
        elif kind == "speeches":
            dropped["files of a Congress that is read in another edition"] += 1


def _files(path: Path) -> Iterator[tuple[str, int, str, Member]]:
    for member in unzipped_members(path):
        if name := _FILE.fullmatch(member.path.name):
            yield name[1].lower(), int(name[2]), _edition(member), member


def _edition(member: Member) -> str:
    return member.label.rpartition(member.path.name)[0]


def _speakers(path: Path, congress: int, edition: str) -> dict[str, dict[str, str]]:
    """Return what the descriptions and the map of speakers say of each speech of one Congress, by its id.

    Where both have a column the map is believed, because the descriptions often say only Unknown or None.
    """
    speeches: dict[str, dict[str, str]] = {}
    descriptions, speaker_map = f"descr_{congress:03}.txt", f"{congress:03}_speakermap.txt"
    for member in unzipped_members(path):
        name = member.path.name.lower()
        if name in (descriptions, speaker_map) and _edition(member) == edition:
            lines = _lines(member)
            header = next(lines, "").removeprefix(_BYTE_ORDER_MARK).strip().split("|")
            for cells in (dict(zip(header, line.strip().split("|"), strict=False)) for line in lines):
                known = speeches.get(speech := cells.get("speech_id", ""), {})
                speeches[speech] = known | cells if name == speaker_map else cells | known
    return speeches


def _speeches(
    member: Member, dates: _Dates | None, speakers: dict[str, dict[str, str]], dropped: Counter[str]
) -> Iterator[Document]:
    for line in _lines(member):
        speech, _, text = line.partition("|")
        if speech.isdecimal() and dates and (date := dates.of(int(speech[:20]))):
            yield Document(text, date, speakers.get(speech, {}))
        elif line.strip() and not speech.endswith("speech_id"):
            dropped["speeches without a date"] += 1


def _lines(member: Member) -> Iterator[str]:
    for block in member.blocks(_BLOCK_BYTES):
        yield from block[:-1].decode("latin-1").split("\n")
