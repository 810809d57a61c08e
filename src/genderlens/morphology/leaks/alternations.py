"""How a language's words change with agreement, as its treebank shows. No noun's gender is read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from genderlens.corpus.conllu import MISSING, Word, features, part_of_speech
from genderlens.morphology.conditions import as_token
from genderlens.morphology.spelling import shared_start

CLOSED_CLASSES = ("PRON", "DET", "NUM")

_GENDERS = ("Masc", "Fem", "Neut")
_SHORTEST_STEM = 3
_FEWEST_TOKENS = 3
_STRAY_SHARE = 0.05
_LEAST_LIKENESS = 0.4

Pair = tuple[str, str]


class Alternation(NamedTuple):
    """A word that has `old` at one end in this gender has `new` there in another form: `o` and `a` in negro, negra."""

    gender: str
    old: str
    new: str
    at_end: bool

    def apply(self, form: str) -> str | None:
        """Return the other form, or None if this one lacks `old` or would keep too short a stem."""
        if len(form) - len(self.old) < _SHORTEST_STEM:
            return None
        if self.at_end:
            return form.removesuffix(self.old) + self.new if form.endswith(self.old) else None
        return self.new + form.removeprefix(self.old) if form.startswith(self.old) else None


@cache
def agreement(tag: str) -> str | None:
    """Return the gender that a word takes from another, or None for nouns, names and forms that serve several."""
    gender = features(tag).get("Gender")
    return gender if gender in _GENDERS and part_of_speech(tag) not in ("NOUN", "PROPN") else None


@cache
def _cell(tag: str) -> str:
    """Remove gender from the tag. Animacy subdivides a gender, so it goes too."""
    return "|".join(part for part in tag.split("|") if not part.startswith(("Gender=", "Animacy=")))


class Paradigms:
    """Index the treebank's agreeing words by lemma, by all their other features, and by gender."""

    def __init__(self, treebank: Mapping[Word, int]) -> None:
        self._forms: defaultdict[Pair, defaultdict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        for word, count in treebank.items():
            if (gender := agreement(word.tag)) and word.lemma != MISSING:
                self._forms[as_token(word.lemma), _cell(word.tag)][gender][as_token(word.form)] += count

    def counterparts(self) -> Iterator[tuple[str, Pair, Pair]]:
        """Yield a lemma, two genders, and two of its forms that differ in nothing else.

        An adjective's or determiner's lemma is its masculine, so it is paired with the other genders' forms too.
        """
        for (lemma, cell), by_gender in self._forms.items():
            usual = {gender: _usual(by_gender.get(gender, Counter())) for gender in _GENDERS}
            for genders in combinations(_GENDERS, 2):
                for first, second in product(*map(usual.__getitem__, genders)):
                    if first != second:
                        yield lemma, genders, (first, second)
            if part_of_speech(cell) in ("ADJ", "DET") and _is_plain(cell):
                for gender in ("Fem", "Neut"):
                    yield from ((lemma, ("Masc", gender), (lemma, form)) for form in usual[gender] if form != lemma)

    def alternations(self, *, min_lemmas: int) -> list[Alternation]:
        """Return the alternations that at least `min_lemmas` lemmas show, each in both directions."""
        lemmas: defaultdict[Alternation, set[str]] = defaultdict(set)
        for lemma, genders, (first, second) in self.counterparts():
            if (stem := shared_start(first, second)) >= _SHORTEST_STEM:
                old, new, at_end = first[stem:], second[stem:], True
            elif _SHORTEST_STEM <= (stem := shared_start(first[::-1], second[::-1])) < min(len(first), len(second)):
                old, new, at_end = first[:-stem], second[:-stem], False
            else:
                continue
            lemmas[Alternation(genders[0], old, new, at_end)].add(lemma)
            lemmas[Alternation(genders[1], new, old, at_end)].add(lemma)
        return sorted(alternation for alternation, shown in lemmas.items() if len(shown) >= min_lemmas)

    def split_lemmas(self) -> Iterator[Pair]:
        """Yield each pronoun, determiner or numeral that has one gender only, with the lemma of its other.

        That lemma fills the gap: with the same features, it has the other gender and lacks this one. Of several, it
        is the nearest in spelling. Only personal pronouns may look quite unlike. A lemma that is also a form in
        another's paradigm neither has a gap nor fills one.
        """
        totals: defaultdict[Pair, Counter[str]] = defaultdict(Counter)
        genders: defaultdict[str, dict[str, set[str]]] = defaultdict(dict)
        for (lemma, cell), by_gender in self._forms.items():
            if (upos := part_of_speech(cell)) in CLOSED_CLASSES and not lemma[0].isdigit():
                totals[lemma, upos].update({gender: forms.total() for gender, forms in by_gender.items()})
                genders[cell][lemma] = set(by_gender)
        paired = {form for own, _, pair in self.counterparts() for form in pair if form != own}
        for ((lemma, upos), counts), (gender, other) in product(totals.items(), [("Masc", "Fem"), ("Fem", "Masc")]):
            has_one_gender = counts[gender] >= _FEWEST_TOKENS and counts[other] <= _STRAY_SHARE * counts[gender]
            if has_one_gender and lemma not in paired:
                candidates = [
                    (SequenceMatcher(None, lemma, partner).ratio(), _is_personal(cell), partner)
                    for cell, lemmas in genders.items()
                    if part_of_speech(cell) == upos and gender in lemmas.get(lemma, ())
                    for partner, own in lemmas.items()
                    if other in own and gender not in own and totals[partner, upos].total() >= _FEWEST_TOKENS
                    if partner not in paired
                ]
                likeness, personal, partner = max(candidates, default=(0.0, False, " "))
                if personal or (likeness >= _LEAST_LIKENESS and lemma[0] == partner[0]):
                    yield lemma, partner


def _is_plain(cell: str) -> bool:
    """Tell whether the word differs from its lemma in agreement alone: no participle, comparative or negation does."""
    own = features(cell)
    return "VerbForm" not in own and own.get("Degree", "Pos") == "Pos" and own.get("Polarity") != "Neg"


def _is_personal(cell: str) -> bool:
    own = features(cell)
    return part_of_speech(cell) == "PRON" and own.get("PronType") == "Prs" and own.get("Person") == "3"


def _usual(forms: Counter[str]) -> list[str]:
    """Return the forms, without those so rare that they may be slips of the pen or of the annotation."""
    return [form for form, count in forms.items() if count >= _STRAY_SHARE * forms.total()]
