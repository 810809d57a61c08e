"""The commands that the explorer offers: one follows a further term, and one prints a term's sentences."""

from collections.abc import Iterator

from genderlens.diachronic.settings import READING_KEYS
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult

_UNKNOWN = "CORPUS"


def explorer_commands(bias: BiasResult, summary: Json) -> Json:
    """Return the arguments to which the script adds a term, and what the corpus is made of.

    The `origin` of a report is a `workspace`, the `command` that the summary has, or else `python`.
    """
    corpus, source, settings = bias["corpus"]["name"], _source(bias), bias["settings"]
    found: Json = {"corpus": corpus, "shortened": [], "search": list(_joining(settings))}
    if command := summary.get("command"):
        found |= {"origin": "command", "corpus": command["corpus"], "shortened": command["shortened"]}
        found |= {"follow": command["bias"], "search": command["passages"]}
    elif summary.get("alone"):
        found |= {"origin": "python", "search": list(_reading(settings)), "shortened": [corpus]}
    else:
        # Naming the study would take any other out of the report, and leaving it out would add those that have not run.
        only = all(key.startswith("bias.") for key in summary["settings"])
        key = f"bias.others.{corpus}.words" if corpus in summary.get("bias_others", {}) else "bias.words"
        found |= {"origin": "workspace", "follow": ["--study", "bias"] if only else [], "key": key}
    filters = selection["where"] if (selection := bias.get("selection")) else {}
    found["where"] = [[column, value] for column, values in filters.items() for value in values]
    found["corpus"] = _UNKNOWN if source == "model" else found["corpus"]
    return {"commands": found | {"source": source, "quotes": settings.get("bias.change.quotes")}}


def _source(bias: BiasResult) -> str:
    """A result of the first release does not tell, and is taken to be of text."""
    if "selection" not in bias or bias["selection"]:
        return "text"
    return "n-grams" if bias["resampling"] else "model"


def _reading(settings: Json) -> Iterator[str]:
    for key in READING_KEYS:
        if value := settings.get(f"bias.counts.{key}"):
            yield f"--{key.replace('_', '-')}={value}"


def _joining(settings: Json) -> Iterator[str]:
    """Yield the options that give the documents their further columns."""
    if table := settings.get("bias.groups.metadata"):
        yield f"--metadata={table}"
        yield from (f"--on={key}" for key in settings.get("bias.groups.join_on", ()))
