"""One spelling for a language's words, in its corpus, its treebanks and its word list alike."""

from dataclasses import replace
from typing import Annotated

import regex
from pydantic import Field

from genderlens.corpus.conllu import Sentence, Word
from genderlens.settings import Settings

_MARKS = regex.compile(r"\p{Mn}+")


class Spelling(Settings):
    letters: dict[Annotated[str, Field(pattern=r"^\S+$")], Annotated[str, Field(pattern=r"^\S*$")]] = {}
    """What to write for what, in this order: Romanian `ş` becomes `ș`."""
    strip_marks: bool = False
    """Then drop the marks that form no letter with their base, such as Hebrew niqqud and Russian stress."""

    def apply(self, text: str) -> str:
        """Respell text whose accents are composed."""
        for old, new in self.letters.items():
            text = text.replace(old, new)
        return _MARKS.sub("", text) if self.strip_marks else text

    def respell(self, sentence: Sentence) -> Sentence:
        """Respell forms, lemmas and comments."""
        if not (self.letters or self.strip_marks):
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
    """How many letters the two have in common at their start."""
    return next((at for at, letter in enumerate(first) if second[at : at + 1] != letter), len(first))
