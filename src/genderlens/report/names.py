"""The names by which people know results."""

from collections.abc import Iterable, Sequence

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

    The same embedding from another seed is `es/lemmata/w2/r1`, and a user's own vectors are `vectors/NAME`.
    """
    if "vectors" in about:
        return f"vectors/{about['vectors']}"
    window = "chosen" if "windows" in about else f"w{about['window']}"
    return f"{about['language']}/{about['condition']}/{window}" + (f"/r{about['repeat']}" if "repeat" in about else "")


def setting_of(language: str, condition: str, *, animates: bool = False) -> str:
    """The words that open a verdict."""
    nouns = ", over all nouns including animates" if animates else ""
    return f"{in_language(language)} {_CONDITIONS[condition]} ({condition}){nouns}"


def in_language(name: str) -> str:
    return f"In the {name}" if name.endswith(" language") else f"In {name}"


def in_words(items: Sequence[str], joint: str = "and") -> str:
    """As in "a, b and c"."""
    return f" {joint} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def some(items: Iterable[str], joint: str = "and", *, most: int = 6) -> str:
    """As in "a, b and 7 more"."""
    items = list(items)
    return in_words([*items[:most], *[f"{len(items) - most:,} more"] * (len(items) > most)], joint)
