"""Learns from a treebank the spelling in which its lemmas meet the words as people write them."""

from collections import Counter
from collections.abc import Collection, Iterable

import regex

from genderlens.corpus.conllu import MISSING, Sentence
from genderlens.morphology.spelling import Spelling

_MARK = regex.compile(r"\p{Mn}")
_RARE = 0.01  # of the distinct words
_STRAY = 0.05  # how often forms may show a letter of the lemmas alone, as a share of how often those do
_FEWEST_LEMMAS = 3

_Entry = tuple[str, str]
"""A form and its lemma."""


def learn_spelling(sentences: Iterable[Sentence]) -> Spelling:
    """Find whether marks are optional, whether the alphabet has a dotless i, and which letters only lemmas use."""
    pairs = {(form, lemma) for sentence in sentences for form, lemma, _ in sentence.words if lemma != MISSING}
    dotless_i = sum("ı" in form for form, _ in pairs) > _RARE * len(pairs)
    spelling = Spelling(strip_marks=_marks_are_optional(pairs), dotless_i=dotless_i)
    lower = spelling.casing.lower
    respelled = {(lower(spelling.word(form)), lower(spelling.word(lemma))) for form, lemma in pairs}
    letters = _letters_of_lemmas(respelled)
    upper = spelling.casing.upper
    capitals = {upper(old): upper(new) for old, new in letters.items() if len(upper(old)) == 1}
    return spelling.model_copy(update={"letters": capitals | letters})


def _marks_are_optional(entries: Collection[_Entry]) -> bool:
    """Tell whether hardly any word is written with marks, or most words lack those that their lemmas have."""
    if sum(bool(_MARK.search(form)) for form, _ in entries) < _RARE * len(entries):
        return True
    written = [bool(_MARK.search(form)) for form, lemma in entries if _MARK.search(lemma)]
    return 2 * sum(written) < len(written)


def _letters_of_lemmas(entries: Collection[_Entry]) -> dict[str, str]:
    """Map each character that lemmas have and forms lack to what most of those forms have in its place, if anything."""
    in_forms = Counter(letter for form, _ in entries for letter in set(form))
    in_lemmas = Counter(letter for _, lemma in entries for letter in set(lemma))
    letters = {}
    for letter, count in sorted(in_lemmas.items()):
        if in_forms[letter] > _STRAY * count or letter.isspace() or letter.isdigit():
            continue
        own = [(form, lemma) for form, lemma in entries if letter in lemma and lemma.strip(letter)]
        lemmas = {lemma for _, lemma in own}
        fits = {(new, lemma) for form, lemma in own for new in ("", *form) if lemma.replace(letter, new) in form}
        votes = Counter(new for new, _ in fits if not new.isspace())
        # Dropping a lemma's first or last letter fits whenever replacing it does, so a letter needs only half as many.
        best = max(sorted(votes), key=lambda new: votes[new] * (2 if new else 1), default="")
        if votes[best] >= max(_FEWEST_LEMMAS, len(lemmas) / 2):
            letters[letter] = best
    return letters
