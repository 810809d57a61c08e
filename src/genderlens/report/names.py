"""The names by which people know results."""

from genderlens.storage import Json

ANNOTATORS = {
    "builtin": "built-in tagger",
    "distilled": "built-in tagger, distilled from Stanza",
    "stanza": "Stanza",
    "conllu": "ready CoNLL-U",
}
_CONDITIONS = {
    "forms": "as written",
    "lemmata": "lemmatised, leaks and all",
    "nouns": "with only the nouns lemmatised",
    "not_nouns": "with all but the nouns lemmatised",
    "neutral": "lemmatised and with its leaks repaired",
}


def run_name(about: Json) -> str:
    """As in `es/lemmata/w2`, or `es/lemmata/chosen` where each split chose among several windows.

    The same embedding from another seed is `es/lemmata/w2/r1`.
    """
    window = "chosen" if "windows" in about else f"w{about['window']}"
    return f"{about['language']}/{about['condition']}/{window}" + (f"/r{about['repeat']}" if "repeat" in about else "")


def setting_of(language: str, condition: str, *, animates: bool = False) -> str:
    """The words that open a verdict."""
    nouns = ", over all nouns including animates" if animates else ""
    return f"{in_language(language)} {_CONDITIONS[condition]} ({condition}){nouns}"


def in_language(name: str) -> str:
    return f"In the {name}" if name.endswith(" language") else f"In {name}"
