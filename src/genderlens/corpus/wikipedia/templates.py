"""Templates cannot be expanded without the wiki. Those that stand for words in a sentence show it by their shape."""

import re
from collections import Counter

from genderlens.corpus.wikipedia.markup import BLANK, FILE_NAME, GAP, outermost

_BRACES = re.compile(r"\{(?P<open>\{)|\}(?P<close>\})")
_ARGUMENT = re.compile(r"(?:\[\[[^\[\]]*+\]\]|[^|])++")
_NAMED = re.compile(r"([^=<\[]*+)=(.*)")
_NUMBER = re.compile(r"[-−+]?\d[\d\s.,]*")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[A-Za-z]{2,4})?")
_NOT_WORDS = re.compile(r"#|/|\[(?!\[)|\d+px$|\W*$")  # colours, pronunciations, sizes and punctuation
_SENTENCE_FOLLOWS = re.compile(r"'*+[ ,]++[^\s{\x7f]")
_SHOW_THEIR_ARGUMENT = {"formatnum", "lc", "uc", "lcfirst", "ucfirst"}
_CHARACTERS = {"'": "&#39;", "’": "’", "=": "&#61;", "nbsp": " ", "ndash": "–", "mdash": "—"}
_BEFORE_A_WORD = re.compile(r"""(?:[\s(\[|=/’–—-]|&nbsp;|<br ?/?>|[^']'(?!'))(?:''++|["«“„‘]|<\w+>)*+\Z""")
_ORDINAL = re.compile(r"\d|[IVX]{2}")  # {{2e}} and {{XIXe siècle}} show their own names
_LONGEST = 2000
_DEEPEST = 3


def resolve_templates(text: str, dropped: Counter[str], depth: int = 0) -> str:
    """Keep the text of a template that stands where a word would, and drop the others.

    One on a line of its own is a box or a notice. One that clings to the word before it is a footnote.
    """
    pieces: list[str] = []
    position = 0
    in_sentence = depth > 0
    for start, stop in outermost(_BRACES, text):
        before = text[position:start]
        _, newline, line = before.rpartition("\n")
        in_sentence = (in_sentence and not newline) or bool(line.strip(BLANK + "*#:;'"))
        shown = ""
        if stop - start < _LONGEST and depth < _DEEPEST and "\n" not in (call := text[start + 2 : stop - 2]):
            if in_sentence:
                for_a_word = bool(_BEFORE_A_WORD.search(before[-20:]))
            else:
                for_a_word = bool(_SENTENCE_FOLLOWS.match(text, stop))
            shown = _shown(call, for_a_word, depth)
        if shown:
            in_sentence = True
        else:
            dropped["templates"] += 1
            shown = " " if before[-1:].isalnum() and text[stop : stop + 1].isalnum() else ""
        pieces += before, GAP, shown, GAP
        position = stop
    pieces.append(text[position:])
    return "".join(pieces)


def _shown(call: str, for_a_word: bool, depth: int) -> str:
    if "{{" in call:
        call = resolve_templates(call, Counter(), depth + 1)
    name, _, arguments = call.partition("|")
    function, colon, value = name.partition(":")
    function = function.strip().lower()
    if colon:
        return value.strip() if function in _SHOW_THEIR_ARGUMENT else ""
    if function in _CHARACTERS:
        return _CHARACTERS[function]
    if not for_a_word or "://" in arguments:
        return ""
    if not arguments and _ORDINAL.match(name):
        return name
    values = [value for value in map(_positional, _ARGUMENT.findall(arguments)) if _is_words(value)]
    if len(values) > 1 and _LANGUAGE.fullmatch(values[0]):
        del values[0]
    return _quantity(values) if values and _NUMBER.fullmatch(values[0]) else "".join(values[:1])


def _positional(argument: str) -> str:
    if named := _NAMED.match(argument):
        argument = named[2] if named[1].strip().isdigit() else ""
    return argument.strip(BLANK)


def _is_words(value: str) -> bool:
    return not (_NOT_WORDS.match(value) or FILE_NAME.search(value))


def _quantity(values: list[str]) -> str:
    """Return a number with its unit, or a day with its month and year. Coordinates and the like give nothing."""
    if len(values) > 1 and _NUMBER.fullmatch(values[1]):
        return ""
    is_date = len(values) > 2 and len(values[2]) == 4 and values[2].isdigit()
    return " ".join(values[: 3 if is_date else 2])
