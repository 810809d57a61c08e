"""The names by which people know results."""

from genderlens.storage import Json


def run_name(about: Json) -> str:
    """As in `es/lemmata/w2`."""
    return "{language}/{condition}/w{window}".format(**about)
