"""Groups the forms that differ only in agreement, and notes why each joined its group."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from scipy.cluster.hierarchy import DisjointSet

from genderlens.corpus.conllu import Word, part_of_speech
from genderlens.morphology.conditions import as_token, count_by, count_forms
from genderlens.morphology.leaks.alternations import CLOSED_CLASSES, Alternation, Pair, Paradigms, agreement
from genderlens.morphology.leaks.forms import Forms
from genderlens.morphology.leaks.settings import RepairSettings

_WELL_KNOWN = 5
_STRAY_SHARE = 0.05
_SHORTEST_FIRST_PART, _SHORTEST_REST, _FEWEST_FIRST_PARTS = 3, 4, 3
_FEWEST_ELIDED_FORMS, _FEWEST_ELIDED_WORDS = 2, 10


class Groups:
    """A weak link may add a form to a group, but never ties two firm groups: chains would run across words."""

    def __init__(self) -> None:
        self._sets = DisjointSet()
        self._firm: set[str] = set()
        self.reasons: dict[str, str] = {}
        """The kind of link that first drew each form into a group."""

    def link(self, first: str, second: str, reason: str, *, firm: bool) -> None:
        self._sets.add(first)
        self._sets.add(second)
        were_firm = [self._sets[form] in self._firm for form in (first, second)]
        if firm or not all(were_firm):
            self._sets.merge(first, second)
            self.reasons.setdefault(first, reason)
            self.reasons.setdefault(second, reason)
            if firm or any(were_firm):
                self._firm.add(self._sets[first])

    def subsets(self) -> list[set[str]]:
        return list(self._sets.subsets())


def group_forms(forms: Forms, gold: Mapping[Word, int], settings: RepairSettings) -> Groups:
    """Link the forms that are to share a token, on the best evidence first."""
    paradigms, invariant = Paradigms(_without_slips(gold)), _invariant_forms(gold, settings)
    groups = Groups()
    for reason, pairs in (
        ("paradigm", (pair for _, _, pair in paradigms.counterparts())),
        ("gap", paradigms.split_lemmas()),
    ):
        for pair in filter(invariant.isdisjoint, pairs):
            groups.link(*pair, reason, firm=True)

    candidates = forms.counts.keys() - invariant
    agreeing = {form for form in candidates if forms.agreeing_share(form) >= settings.agreeing_share}
    likely = agreeing | set(filter(forms.is_mistaken_for_noun, candidates))
    for pair in list(_first_parts(forms, gold, groups)):
        groups.link(*pair, "first_part", firm=True)
        likely.update(pair)
    alternations = _Alternations(paradigms.alternations(min_lemmas=settings.min_lemmas))
    links = []
    for form in likely:
        for other in alternations.counterparts(form, forms.genders[form] if form in agreeing else None):
            if other in likely or (form in agreeing and other in candidates):
                firm = other in likely and min(forms.counts[form], forms.counts[other]) >= _WELL_KNOWN
                links.append((firm, forms.counts[form] * forms.counts[other], form, other))
    for firm, _, form, other in sorted(links, reverse=True):
        groups.link(form, other, "alternation", firm=firm)
    for short, full in list(_elisions(forms, groups)):
        groups.link(short, full, "elision", firm=True)
        groups.reasons[short] = "elision"
    return groups


def _without_slips(gold: Mapping[Word, int]) -> dict[Word, int]:
    """Leave out a lemma that a well-known form has only once or seldom. One slip would tie two words together."""
    seen, readings = count_forms(gold), count_by(gold, _reading)

    def is_usual(word: Word) -> bool:
        total, count = seen[as_token(word.form)], readings[_reading(word)]
        return total < _WELL_KNOWN or count > max(1, _STRAY_SHARE * total)

    return {word: count for word, count in gold.items() if is_usual(word)}


def _reading(word: Word) -> str:
    return f"{as_token(word.form)} {as_token(word.lemma)} {part_of_speech(word.tag)}"


def _first_parts(forms: Forms, gold: Mapping[Word, int], groups: Groups) -> Iterator[Pair]:
    """Yield the words that are several forms of one determiner before the same rest: derselbe, dieselbe, dasselbe."""
    closed = {
        as_token(word.form) for word in gold if agreement(word.tag) and part_of_speech(word.tag) in CLOSED_CLASSES
    }
    group_of = {form: min(group) for group in groups.subsets() for form in group & closed}
    alike: defaultdict[Pair, list[str]] = defaultdict(list)
    for form in sorted(forms.lemmas):
        for cut in range(_SHORTEST_FIRST_PART, len(form) - _SHORTEST_REST + 1):
            if form[:cut] in group_of and forms.counts[form] >= _WELL_KNOWN and forms.noun_share(form) < 0.5:
                alike[group_of[form[:cut]], form[cut:]].append(form)
    for words in alike.values():
        yield from pairwise(words) if len(words) >= _FEWEST_FIRST_PARTS else ()


def _elisions(forms: Forms, groups: Groups) -> Iterator[Pair]:
    """Yield forms with those that have one more letter, if their own lemma is no word: unsre has the lemma unsr.

    The language must drop that letter from many words.
    """
    subsets = sorted(map(sorted, groups.subsets()))
    garbage: dict[str, tuple[int, str]] = {}
    for number, group in enumerate(subsets):
        lemmas = sum((forms.lemmas[form] for form in group if form in forms.lemmas), Counter[str]())
        if lemmas and (lemma := max(sorted(lemmas), key=lemmas.__getitem__)) not in forms.counts:
            garbage |= {form: (number, lemma) for form in group if form.startswith(lemma)}
    found: defaultdict[tuple[str, int, int], list[Pair]] = defaultdict(list)
    for number, group in enumerate(subsets):
        for full in filter(forms.counts.__contains__, group):
            for cut in range(_SHORTEST_FIRST_PART, len(full) - 1):
                other, lemma = garbage.get(short := full[:cut] + full[cut + 1 :], (number, ""))
                if other != number and cut == len(lemma) - 1:  # the letter is lost just before the stem's last
                    found[full[cut], other, number].append((short, full))
    regular = {key: pairs for key, pairs in found.items() if len(pairs) >= _FEWEST_ELIDED_FORMS}
    letters = Counter(letter for letter, _, _ in regular)
    for (letter, _, _), pairs in regular.items():
        yield from pairs if letters[letter] >= _FEWEST_ELIDED_WORDS else ()


def _invariant_forms(gold: Mapping[Word, int], settings: RepairSettings) -> set[str]:
    """Return the forms that the treebank knows well, and mostly as words that do not agree."""
    seen = count_forms(gold)
    agreeing = count_forms({word: count for word, count in gold.items() if agreement(word.tag)})
    well_known = (form for form, count in seen.items() if count >= _WELL_KNOWN)
    return {form for form in well_known if agreeing[form] < settings.agreeing_share * seen[form]}


class _Alternations:
    def __init__(self, alternations: Sequence[Alternation]) -> None:
        self._by_affix: defaultdict[tuple[str, bool], list[Alternation]] = defaultdict(list)
        for alternation in alternations:
            self._by_affix[alternation.old, alternation.at_end].append(alternation)

    def counterparts(self, form: str, genders: Collection[str] | None) -> Iterator[str]:
        """Yield what the form would alternate with, in one of these genders or in any."""
        for cut in range(len(form) + 1):
            for affix in ((form[cut:], True), (form[:cut], False)):
                for alternation in self._by_affix.get(affix, ()):
                    if (genders is None or alternation.gender in genders) and (other := alternation.apply(form)):
                        yield other
