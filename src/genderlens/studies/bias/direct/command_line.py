"""The command that made a report, as the report may repeat it: without the paths of the user's machine."""

import os
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from genderlens.config.options import given_values
from genderlens.config.params_file import parse_assignments
from genderlens.studies.bias.direct.request import GROUPS
from genderlens.studies.bias.settings import COUNTS

_READING = ("language", "date_column", "text_column", "date_format", "encoding", "treebank", "no_cache")
"""`genderlens passages` takes these options as they are."""
_MEASURING = (
    *("category", "unit", "by", "control", "discover", "pairs", "ratings", "occupations", "weat", "robust", "method"),
    *("where", "metadata", "on", "set", "output"),
)
_PATHS = {"metadata", "treebank", "pairs", "ratings", "occupations", "weat", "output"}
_SHALLOW = 2
"""A folder such as / or /home has so few parts, and the way through it would tell where a user keeps things."""


class CommandLine(TypedDict):
    """This has the arguments of `genderlens bias` but for its words, and those that `genderlens passages` shares."""

    corpus: str
    bias: list[str]
    passages: list[str]
    shortened: list[str]
    """These paths lie far from the working folder, and are given by their last part alone."""


def command_line(arguments: Namespace) -> CommandLine:
    """Return the arguments that repeat a call of `genderlens bias` from the same working folder."""
    shortened: list[str] = []

    def path(text: str) -> str:
        if (near := _nearby(text)) is None:
            shortened.append(near := Path(text).name)
        return f"./{near}" if near.startswith("-") else near

    def shown(name: str, value: str) -> str:
        key, _, file = value.partition("=")
        if name == "category" or (name == "set" and key.strip() == "bias.groups.metadata"):
            return f"{key}={path(file.strip())}"
        return path(value) if name in _PATHS else value

    def options(name: str, given: object) -> Iterable[str]:
        option = f"--{name.replace('_', '-')}"
        if given is True:
            yield option
        elif given:
            for value in (shown(name, str(each)) for each in (given if isinstance(given, list) else [given])):
                yield from [f"{option}={value}"] if value.startswith("-") else [option, value]

    corpus = path(arguments.corpus)
    reading, measuring = (
        [part for name in names for part in options(name, getattr(arguments, name))] for names in (_READING, _MEASURING)
    )
    counting = options("set", [each for each in arguments.set if each.strip().startswith(COUNTS)])
    changes = parse_assignments(arguments.set)
    grouping = given_values({key: own for key, own in changes.items() if key.startswith(GROUPS)}, [GROUPS])[GROUPS]
    table = options("metadata", arguments.metadata or grouping.get("metadata"))
    searching = [*reading, *counting, *table, *options("on", arguments.on or grouping.get("join_on"))]
    if (arguments.by or grouping.get("by")) and not (arguments.words or arguments.category or arguments.discover):
        measuring += ["--discover"] if grouping.get("discover", True) else []  # it was implied, as no term was named
    return {"corpus": corpus, "bias": reading + measuring, "passages": searching, "shortened": sorted({*shortened})}


def _nearby(text: str) -> str | None:
    """Return a name or a relative path as it is, and an absolute path from the working folder, if it lies near that."""
    if not (path := Path(text).expanduser()).is_absolute():
        return text
    here, path = Path.cwd(), path.parent.resolve() / path.name
    shared = Path(os.path.commonpath([here, path]))
    is_near = len(shared.parts) > _SHALLOW or here == shared != Path(here.anchor)
    return os.path.relpath(path, here) if is_near else None
