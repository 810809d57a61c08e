"""Lists and numbers as they stand in a sentence."""

from collections.abc import Iterable, Sequence


def plural(number: float, word: str) -> str:
    """Return the number with its noun, as in "1 core" and "1,000 cores"."""
    return f"{number:,.10g} {word}" if number == 1 else f"{number:,.10g} {word}s"


def in_words(items: Sequence[object], joint: str = "and") -> str:
    """Return the items as in "a, b and c"."""
    texts = list(map(str, items))
    return f" {joint} ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def some(items: Iterable[str], joint: str = "and", *, most: int = 6) -> str:
    """Return the items as in "a, b and 7 more"."""
    items = list(items)
    return in_words([*items[:most], f"{len(items) - most:,} more"] if len(items) > most else items, joint)
