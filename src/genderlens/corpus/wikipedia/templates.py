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
_ROMAN = re.compile(r"[IVX]+")
_CENTURIES = {"s", "s-", "-s", "-s-"}  # French Wikipedia's, whose noun no shape reveals
_INTERWIKI = {"w", "wp", "wikipedia", "wikt", "wiktionary"}  # they take a link's target and label, on any wiki
_LABELS = {"text", "texte", "texto", "testo", "tekst", "текст", "label", "lt"}
_JOINT = re.compile(r"([^\W\d_]{1,4}|[-–—×±/]|\+/-)(?:\(-\))?")  # between the numbers of `10|to|20|km`
_WORD = re.compile(r"[^\W\d_]{3,}")
_LONGEST = 2000
_LONGEST_TITLE = 6  # words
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
    return _words(name, arguments)


def _words(name: str, arguments: str) -> str:
    """Return the words that a template in a sentence shows, by the shape of its arguments."""
    function = name.strip().lower()
    given, named = _arguments(arguments)
    values = list(filter(_is_words, given))
    if _ORDINAL.match(name):
        return " ".join([name, *values[:1]])
    if label := next((value for key, value in named.items() if key in _LABELS and _is_words(value)), ""):
        return label
    if not values:
        return _local_title(named)
    if _NUMBER.fullmatch(values[0]):
        return _date(values) or _several_numbers(given) or _quantity(values)
    if _ROMAN.fullmatch(values[0]):
        return _numbered(function, values)
    if len(values) == 2 and (function in _INTERWIKI or _is_label(*values)):
        return values[1]
    if len(values) > 2 and all(len(value) <= 2 for value in values) and not _LANGUAGE.fullmatch(values[0]):
        return ""  # a pronunciation, sound by sound
    return values[1] if len(values) > 1 and _LANGUAGE.fullmatch(values[0]) else values[0]


def _arguments(arguments: str) -> tuple[list[str], dict[str, str]]:
    """Return the positional arguments that are not empty, and the named ones."""
    positional, named = [], {}
    for argument in _ARGUMENT.findall(arguments):
        match = _NAMED.match(argument)
        if match and not match[1].strip().isdigit():
            named[match[1].strip(BLANK).lower()] = match[2].strip(BLANK)
        elif value := (match[2] if match else argument).strip(BLANK):
            positional.append(value)
    return positional, named


def _local_title(named: dict[str, str]) -> str:
    """Return the title that a link to another wiki gives under this wiki's language: `lang=en|trad=Mill|fr=Moulin`."""
    if not any(map(_LANGUAGE.fullmatch, named.values())):
        return ""
    titles = (value for key, value in named.items() if len(key) == 2 and key != "id" and _WORD.search(value))
    return next(filter(_is_words, titles), "")


def _is_label(target: str, label: str) -> bool:
    """Tell whether the second argument says the first again in other words, as a link's label does."""
    words = _WORD.findall(target.lower())
    repeats = [
        any(word.startswith(other) or other.startswith(word) for other in words)
        for word in _WORD.findall(label.lower())
    ]
    return len(words) <= _LONGEST_TITLE and bool(repeats) and all(repeats)


def _numbered(function: str, values: list[str]) -> str:
    """Return a Roman numeral with its noun, which is the template's name if an argument asks for it by its initial."""
    numeral, *options = values
    if function in _CENTURIES:
        return "Ier siècle" if numeral == "I" else f"{numeral}e siècle"
    initial = next((option for option in options if option.lower() == function[:1]), "")
    return f"{initial}{function[1:]} {numeral}" if initial and _WORD.fullmatch(function) else numeral


def _several_numbers(given: list[str]) -> str:
    """Return a range or a compound measure with its unit, as `10 to 20 km` and `6 ft 2 in`, or an empty string."""
    shown, rest = given[:1], given[1:]
    while len(rest) > 2 and (joint := _JOINT.fullmatch(rest[0])) and _NUMBER.fullmatch(rest[1]):
        shown += joint[1], rest[1]
        rest = rest[2:]
    return " ".join([*shown, rest[0]]) if len(shown) > 1 and _is_words(rest[0]) else ""


def _is_words(value: str) -> bool:
    return not (_NOT_WORDS.match(value) or FILE_NAME.search(value))


def _quantity(values: list[str]) -> str:
    """Return a number with its unit. Coordinates and the like give nothing."""
    return "" if len(values) > 1 and _NUMBER.fullmatch(values[1]) else " ".join(values[:2])


def _date(values: list[str]) -> str:
    """Return a day with its month and year, or an empty string. `10|to|2000|m` is none, as a unit follows."""
    has_year = len(values) > 2 and len(values[2]) == 4 and values[2].isdigit()
    has_unit = len(values) > 3 and _JOINT.fullmatch(values[1]) and values[3].isalpha() and len(values[3]) <= 3
    return " ".join(values[:3]) if has_year and not has_unit and not _NUMBER.fullmatch(values[1]) else ""
