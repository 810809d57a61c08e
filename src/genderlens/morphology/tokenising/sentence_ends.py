"""Which marks end a sentence: those that Unicode calls terminal, as far as the treebank agrees, and its own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import regex

from genderlens.corpus.conllu import Sentence

BEGINS, CONTINUES, ENDS, ENDS_UNSPACED, CLOSES = range(5)
"""What a token does to the sentence, by its first character."""

_ALWAYS = ".!?…"
_CANDIDATE = regex.compile(r"[[\p{Po}|]--\p{Quotation_Mark}]", regex.VERSION1)
_FEWEST_CASES = 3
_FEWEST_OPENINGS = 10
_MOSTLY = 0.75
_SELDOM = 0.05


@dataclass(frozen=True)
class SentenceEnds:
    """The defaults are the rules of tagger files before version 3."""

    ending: str = _ALWAYS
    """These end a sentence if a space follows."""
    unspaced: str = ""
    """These end it even if none does, as `。` and `।` do."""
    closing: str = "\"'’”»)]"
    """These belong to the sentence that has just ended."""
    continuing: str = ",;:"
    """No sentence begins with these."""
    capitalised: bool = True
    """Nor does any begin with a small letter."""

    @classmethod
    def learn(cls, sentences: Sequence[Sentence]) -> Self:
        """Start from Unicode's terminal marks, and add or remove those that the treebank mostly uses otherwise."""
        usual, terminal = cls(), set(_ALWAYS + _beyond_ascii(r"\p{Sentence_Terminal}"))
        closing = usual.closing + _beyond_ascii(r"\p{Pe}")
        forms = [sentence.forms for sentence in sentences if sentence.words]
        # A sentence's last token is that before any closing marks.
        lasts = [next((form for form in reversed(each) if form[0] not in closing), "") for each in forms]
        next_is_small = [each[0][0].islower() for each in forms[1:]]
        breaks = list(zip(lasts, [*next_is_small, False], strict=False))
        small = [is_small for last, is_small in breaks if last[:1] in terminal]
        capitalised = len(small) < _FEWEST_OPENINGS or sum(small) < _MOSTLY * len(small)
        ends = Counter(last[0] for last, is_small in breaks if last and not (is_small and capitalised))
        for mark, count in Counter(form[0] for each in forms for form in each).items():
            if count >= _FEWEST_CASES and mark not in _ALWAYS and _CANDIDATE.match(mark):
                # Many treebanks cut at `;` or `:`. That counts only where it stands for `?` or `.`, as in Greek.
                is_needed = mark not in usual.continuing or min(ends["."], ends["?"]) < _SELDOM * ends[mark]
                if ends[mark] >= _MOSTLY * count and is_needed:
                    terminal.add(mark)
                elif ends[mark] < (1 - _MOSTLY) * count:
                    terminal.discard(mark)
        unspaced = terminal.intersection(_beyond_ascii(r"\p{Sentence_Break=STerm}"))
        continuing = set(usual.continuing + _beyond_ascii(r"\p{Terminal_Punctuation}")) - terminal
        return cls(_in_order(terminal - unspaced), _in_order(unspaced), closing, _in_order(continuing), capitalised)

    def roles(self, tokens: Sequence[str]) -> list[int]:
        """Return what each token does to the sentence."""
        firsts = [token[0] for token in tokens]
        roles = {first: CONTINUES if self.capitalised and first.islower() else BEGINS for first in set(firsts)}
        return list(map((roles | self._roles).__getitem__, firsts))

    @cached_property
    def _roles(self) -> dict[str, int]:
        marks = {CONTINUES: self.continuing, CLOSES: self.closing, ENDS: self.ending, ENDS_UNSPACED: self.unspaced}
        return {mark: role for role, own in marks.items() for mark in own}


UNLEARNED = SentenceEnds()


@cache
def _beyond_ascii(unicode_property: str) -> str:
    return "".join(regex.findall(unicode_property, "".join(map(chr, range(0x80, 0x20000)))))


def _in_order(marks: set[str]) -> str:
    return "".join(sorted(marks))
