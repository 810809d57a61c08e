"""A language's conventions: one spelling for its corpus, treebanks and word list, and what its nouns need."""

import re
import unicodedata
from dataclasses import replace
from itertools import chain
from typing import Annotated, Self

import regex
from pydantic import Field

from genderlens.corpus.conllu import Sentence, Word
from genderlens.morphology.letters import DOTLESS_LOWER, Casing, casing, to_plain_letters
from genderlens.settings import Settings

_MARKS = regex.compile(r"\p{Mn}+")
_INNER_ACCENT = re.compile("[\u0300\u0301](?=[^\\W\\d_])")


class Spelling(Settings):
    letters: dict[Annotated[str, Field(pattern=r"^\S+$")], Annotated[str, Field(pattern=r"^\S*$")]] = {}
    """What to write for what, in this order: Romanian `ş` becomes `ș`."""
    strip_marks: bool = False
    """Then drop the marks that form no letter with their base, such as Hebrew niqqud and Russian stress."""
    plain_letters: bool = True
    """Before both, write ligatures, positional and wide forms as their plain letters, and drop tatweel."""
    dotless_i: bool = False
    """`I` is the capital of `ı`, and `İ` that of `i`, as in Turkish."""

    @property
    def casing(self) -> Casing:
        return casing(dotless_i=self.dotless_i)

    def for_tokens(self) -> Self:
        """Return this spelling with the capitals lowered that `str.lower`, and so `as_token`, would get wrong."""
        return self.model_copy(update={"letters": self.letters | DOTLESS_LOWER}) if self.dotless_i else self

    def describe(self) -> str:
        """Say what this spelling changes beyond the default, or return an empty string."""
        changes = [f"{old} is written {new}" if new else f"{old} is dropped" for old, new in self.letters.items()]
        if self.strip_marks:
            changes.append("marks that form no letter are dropped")
        if self.dotless_i:
            changes.append("I is the capital of ı, and İ of i")
        return "; ".join(changes)

    def apply(self, text: str) -> str:
        """Respell text whose accents are composed."""
        if self.plain_letters:
            text = to_plain_letters(text)
        for old, new in self.letters.items():
            text = text.replace(old, new)
        return _MARKS.sub("", text) if self.strip_marks else text

    def respell(self, sentence: Sentence) -> Sentence:
        """Respell forms, lemmas and comments."""
        written = (form for form, _, _ in sentence.contractions)
        whole = "\n".join(chain(sentence.comments, written, *sentence.words))
        if self.apply(whole) == whole:
            return sentence
        return replace(
            sentence,
            words=[Word(self.word(form), self.word(lemma), tag) for form, lemma, tag in sentence.words],
            contractions=[each._replace(form=self.word(each.form)) for each in sentence.contractions],
            comments=list(map(self.apply, sentence.comments)),
        )

    def word(self, text: str) -> str:
        """Respell a form or a lemma. One that would vanish stays as it is."""
        return self.apply(text) or text


def shared_start(first: str, second: str) -> int:
    """Count the letters that the two have in common at their start."""
    return next((at for at, letter in enumerate(first) if second[at : at + 1] != letter), len(first))


class NounConventions(Settings):
    stress_accents: bool = False
    """The word list marks stress inside a word (Italian `àlbero`). A final accent is real spelling."""
    written_as: dict[str, str] = {}
    """Entries of the word list that texts spell in another way."""
    optional_letters: str = ""
    """Letters that a word may be written with or without, except at its ends, as Hebrew vowel letters are."""
    alternating_neuters: bool = False
    """Neuters are tagged masculine in the singular and feminine in the plural, as in Romanian."""
    genderless_plurals: bool = False
    """Agreement in the plural does not tell the gender, so that of a noun without a singular is arbitrary."""

    def unstressed(self, word: str) -> str:
        """Remove the accents inside a word, if the word list uses them to mark stress."""
        if not self.stress_accents:
            return word
        return unicodedata.normalize("NFC", _INNER_ACCENT.sub("", unicodedata.normalize("NFD", word)))

    def skeleton(self, word: str) -> str:
        """Return what a word's spellings have in common: it has no stress marks or optional letters inside."""
        word = self.unstressed(word)
        inner = "".join(letter for letter in word[1:-1] if letter not in self.optional_letters)
        return word[:1] + inner + word[1:][-1:]
