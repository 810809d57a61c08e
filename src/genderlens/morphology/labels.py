"""Decides a noun's gender from an override table, treebanks, and then the tagged corpus."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from genderlens.corpus.conllu import Word
from genderlens.morphology.conditions import as_token, count_forms
from genderlens.morphology.gender import FEMININE, MASCULINE, NEUTER, is_noun, is_plural, noun_gender
from genderlens.morphology.spelling import NounConventions

NO_NOUN = "no noun"

_MIN_TAGGER_VOTES = 5
_MIN_VOTES_IN_A_NUMBER = 3
_UNANIMITY_IN_A_NUMBER = 0.75

Label = tuple[str | None, str]
"""The gender, None if it is uncertain, and its source."""


class Usage:
    """Count what a corpus or a treebank shows of each noun lemma."""

    def __init__(self, words: Mapping[Word, int]) -> None:
        self.as_noun: Counter[str] = Counter()
        self._as_plural: Counter[str] = Counter()
        self._genders: defaultdict[tuple[str, bool | None], Counter[str]] = defaultdict(Counter)
        self._spelled = count_forms(words)
        self._spelled_as_noun: Counter[str] = Counter()
        self._spelled_as_plural: Counter[str] = Counter()
        for word, count in words.items():
            if is_noun(word.tag):
                form, lemma = as_token(word.form), as_token(word.lemma)
                plural = is_plural(word.tag)
                self.as_noun[lemma] += count
                self._as_plural[lemma] += count * plural
                self._spelled_as_noun[form] += count * (form == lemma)
                self._spelled_as_plural[form] += count * (form == lemma and plural)
                if gender := noun_gender(word.tag):
                    self._genders[lemma, None][gender] += count
                    self._genders[lemma, plural][gender] += count

    def gender(self, lemma: str, *, plural: bool | None = None, unanimity: float = 0, votes: int = 1) -> str | None:
        """Return the commonest gender, in one number or both, or None if it is tied or short of the share or votes."""
        counts = self._genders[lemma, plural]
        (gender, count), (_, runner_up), *_ = [*counts.most_common(2), ("", 0), ("", 0)]
        return gender if count > runner_up and count >= max(votes, unanimity * counts.total()) else None

    def share_of_other_words(self, lemma: str) -> float:
        """Return the share of the tokens spelled as the lemma that are not this noun."""
        return 1 - self._spelled_as_noun[lemma] / self._spelled[lemma] if self._spelled[lemma] else 0

    def is_only_other_word(self, lemma: str) -> bool:
        """Tell whether the spelling occurs, and never as a form of any noun."""
        return lemma in self._spelled and lemma not in self._spelled_as_noun

    def is_plural(self, lemma: str, *, unanimity: float) -> bool:
        """Tell whether the noun is nearly always plural, and mostly so even when it is spelled as its lemma."""
        return (
            self._as_plural[lemma] >= unanimity * self.as_noun[lemma]
            and 2 * self._spelled_as_plural[lemma] > self._spelled_as_noun[lemma]
        )


@dataclass(frozen=True)
class Labeller:
    tagged: Usage
    gold: Usage
    overrides: Mapping[str, str]
    conventions: NounConventions
    unanimity: float
    agreed: Mapping[str, str | None] | None = None
    """The gender that the whole corpus's agreement shows, or None where it is in doubt. It replaces the tagger's."""

    def for_evaluation(self, word: str) -> Label:
        """Label an evaluation noun. The tagger comes last: it guesses gender from the very contexts under test."""
        if label := self._by_evidence(word):
            return label
        gender = self.tagged.gender(word, unanimity=self.unanimity, votes=_MIN_TAGGER_VOTES)
        return self._checked(word, gender), "tagger"

    def for_training(self, word: str) -> Label:
        """Label a training noun in the same way, but that the tagger's plain majority will do, as in the paper."""
        return self._by_evidence(word) or (self._checked(word, self.tagged.gender(word)), "tagger")

    def in_treebank(self, word: str) -> str | None:
        """Return the gender that the treebanks prove, or `NO_NOUN` if they have the spelling only as other words."""
        if not self.gold.as_noun[word]:
            return NO_NOUN if self.gold.is_only_other_word(word) else None
        return self._checked(word, self.gold.gender(word, unanimity=self.unanimity))

    def _by_evidence(self, word: str) -> Label | None:
        if word in self.overrides:
            return self.overrides[word], "override"
        gender = self.in_treebank(word)
        # Where neuters alternate, a treebank that lacks the plural cannot tell them from masculines.
        lacks_proof = self.conventions.alternating_neuters and not self.gold.gender(word, plural=gender != FEMININE)
        if gender not in (None, NO_NOUN) and not (lacks_proof and self.agreed is not None):
            # One token may be a slip of the annotation. If the corpus is sure of another gender, neither is used.
            disputed = self.gold.as_noun[word] == 1 and (self.agreed or {}).get(word) not in (gender, None, NO_NOUN)
            return None if disputed else gender, "treebank"
        return None if self.agreed is None else (self.agreed.get(word), "agreement")

    def lacks_singular(self, word: str) -> bool:
        """Tell whether the noun's gender is arbitrary, for want of a singular to agree with."""
        if word in self.overrides or not self.conventions.genderless_plurals:
            return False
        mostly_plural = any(usage.is_plural(word, unanimity=self.unanimity) for usage in (self.gold, self.tagged))
        return mostly_plural and self.gold.gender(word, plural=False) is None

    def _checked(self, word: str, gender: str | None) -> str | None:
        """Where neuters alternate, only its plural proves a masculine, and only its singular a feminine."""
        if not self.conventions.alternating_neuters:
            return gender
        singular, plural = (
            self.gold.gender(word, plural=plural)
            or self.tagged.gender(word, plural=plural, unanimity=_UNANIMITY_IN_A_NUMBER, votes=_MIN_VOTES_IN_A_NUMBER)
            for plural in (False, True)
        )
        if (singular, plural) == (MASCULINE, FEMININE):
            return NEUTER
        return gender if gender == (plural if gender == MASCULINE else singular) else None
