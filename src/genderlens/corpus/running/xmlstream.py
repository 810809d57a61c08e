"""Parses XML as it streams by, and refuses what would exhaust memory."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Protocol, TypeVar
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, XMLParser

from genderlens.corpus.files import Member
from genderlens.corpus.limits import DEEPEST
from genderlens.errors import InputError

_Item = TypeVar("_Item")
_LONGEST_TOKEN = 1 << 23


class Target(Protocol[_Item]):
    """A target is told of each element, by its local name and those of the elements `around` it, outermost first."""

    def start(self, name: str, attributes: dict[str, str], around: list[str]) -> None: ...

    def end(self, name: str, around: list[str]) -> None: ...

    def data(self, text: str) -> None: ...

    def take(self) -> list[_Item]:
        """Hand over what is finished."""


def stream_xml(member: Member, target: Target[_Item]) -> Iterator[_Item]:
    """Parse a file in chunks, and after each yield the items that `target` has finished."""
    parser = XMLParser(target=SimpleNamespace(data=target.data))
    expat = parser.parser
    around: list[str] = []

    def refuse(message: str) -> InputError:
        return InputError(message, file=member.label, line=expat.CurrentLineNumber)

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(around) > DEEPEST:
            raise refuse(f"the XML nests over {DEEPEST} elements. Close those that were left open.")
        name = tag.rpartition("}")[2]
        target.start(name, attributes, around)
        around.append(name)

    expat.ordered_attributes = False
    expat.StartElementHandler = start
    expat.EndElementHandler = lambda tag: target.end(around.pop(), around)
    fed = reached = 0
    try:
        for chunk in member.chunks():
            parser.feed(chunk)
            fed += len(chunk)
            if (place := expat.CurrentByteIndex) not in (-1, reached):
                reached, fed = place, 0
            elif fed > _LONGEST_TOKEN:
                raise refuse("an XML tag or comment runs on for megabytes. Close it, or remove it.")
            yield from target.take()
        parser.close()
    except ParseError as error:
        cause = ErrorString(error.code)
        raise refuse(f"the XML is malformed ({cause}). Mend it, or take the file out of the corpus.") from error
    except DefusedXmlException as error:
        remedy = "If you trust it, expand them first (xmllint --noent --dropdtd)."
        raise refuse(f"the XML declares entities, which can exhaust memory. {remedy}") from error
    except (LookupError, ValueError) as error:
        message = f"the XML's encoding cannot be read ({error}). Save it as UTF-8."
        raise InputError(message, file=member.label, line=1) from error
    yield from target.take()
