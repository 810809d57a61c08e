"""The names by which people know results."""

from genderlens.storage import Json

ANNOTATORS = {
    "builtin": "built-in tagger",
    "distilled": "built-in tagger, distilled from Stanza",
    "stanza": "Stanza",
    "conllu": "ready CoNLL-U",
}


def run_name(about: Json) -> str:
    """As in `es/lemmata/w2`, or `es/lemmata/chosen` where each split chose among several windows."""
    window = "chosen" if "windows" in about else f"w{about['window']}"
    return f"{about['language']}/{about['condition']}/{window}"
